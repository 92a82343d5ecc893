/* SPDX-License-Identifier: MIT */

#include "app/weft-tasks-pane.h"

#include "config.h"

struct _WeftTasksPane
{
  AdwBin parent_instance;

  /* Template */
  GtkStack *stack;
};

G_DEFINE_FINAL_TYPE (WeftTasksPane, weft_tasks_pane, ADW_TYPE_BIN)

/* The pages are named for their tables. */
static const struct
{
  const WeftTable *table;
  const char *sort_column;
} pages[] = {
  { &weft_tasks_table, "execution_ns" },
  { &weft_task_labels_table, "execution_ns" },
  { &weft_task_workers_table, "running_ns" },
  { &weft_task_counts_table, "most" },
};

static WeftTableView *
get_page (WeftTasksPane *self, gsize index)
{
  return WEFT_TABLE_VIEW (gtk_stack_get_child_by_name (self->stack, pages[index].table->name));
}

WeftTasksPane *
weft_tasks_pane_new (WeftGraph *graph)
{
  WeftTasksPane *self = g_object_new (WEFT_TYPE_TASKS_PANE, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      weft_table_view_set_table (get_page (self, i), pages[i].table, pages[i].sort_column);
      g_signal_connect_object (weft_table_view_get_rows (get_page (self, i)), "row-activated",
                               G_CALLBACK (weft_graph_show), graph, G_CONNECT_SWAPPED);
    }
  return self;
}

void
weft_tasks_pane_show (WeftTasksPane *self, WeftTrace *trace, WeftRange range)
{
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    weft_table_view_show (get_page (self, i), trace, range);
}

WeftTableView *
weft_tasks_pane_get_table (WeftTasksPane *self)
{
  return WEFT_TABLE_VIEW (gtk_stack_get_visible_child (self->stack));
}

static void
weft_tasks_pane_class_init (WeftTasksPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (WEFT_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-tasks-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftTasksPane, stack);
}

static void
weft_tasks_pane_init (WeftTasksPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
