/* SPDX-License-Identifier: MIT */

#include "app/weft-table-view.h"

#include "app/weft-compat.h"
#include "app/weft-lazy-list.h"
#include "app/weft-refresher.h"
#include "config.h"
#include "graph/weft-view.h"
#include "tables/weft-table-rows.h"

#include <glib/gi18n.h>

#define COLUMN_INDEX "weft-column-index"
#define TEXT_CHARACTERS 18
#define NUMBER_CHARACTERS 9

typedef struct
{
  const WeftTable *table;
  WeftTrace *trace;
  WeftFilter filter;
  guint sort_column;
  GtkSortType direction;
  WeftTableRows *rows;
} Job;

struct _WeftTableView
{
  AdwBin parent_instance;

  GtkColumnView *column_view;

  WeftRefresher refresher;
  WeftLazyList *list;
  const WeftTable *table;
  WeftTrace *trace;
  WeftRange range;
  GtkColumnViewColumn *sort_column;
  gboolean stale;
  WeftTableRows *rows;
};

G_DEFINE_FINAL_TYPE (WeftTableView, weft_table_view, ADW_TYPE_BIN)

static guint row_activated_signal;

static guint
get_column_index (gpointer column_or_factory)
{
  return GPOINTER_TO_UINT (g_object_get_data (column_or_factory, COLUMN_INDEX));
}

static gpointer
prepare (gpointer owner)
{
  WeftTableView *self = owner;
  Job job = { self->table, self->trace, { .range = self->range } };
  GtkColumnViewColumn *column = weft_column_view_get_sort (self->column_view, &job.direction);

  if (!self->stale || self->trace == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return NULL;

  self->stale = FALSE;
  weft_trace_ref (job.trace);
  job.sort_column = column != NULL ? get_column_index (column) : 0;
  return g_memdup2 (&job, sizeof job);
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->rows = weft_table_rows_new (job->table, job->trace, &job->filter, cancellable);
  weft_table_rows_sort (job->rows, job->sort_column, job->direction == GTK_SORT_DESCENDING);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftTableView *self = owner;

  weft_lazy_list_reset (self->list, 0);
  g_clear_pointer (&self->rows, weft_table_rows_free);
  self->rows = g_steal_pointer (&((Job *) data)->rows);
  weft_lazy_list_reset (self->list, weft_table_rows_count (self->rows));
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->rows, weft_table_rows_free);
  weft_trace_unref (job->trace);
  g_free (job);
}

static void
invalidate (WeftTableView *self)
{
  self->stale = TRUE;
  weft_refresher_queue (&self->refresher);
}

static void
sort_changed_cb (WeftTableView *self)
{
  GtkSortType direction;
  GtkColumnViewColumn *column = weft_column_view_get_sort (self->column_view, &direction);
  gboolean is_new = column != NULL && column != self->sort_column;
  WeftCellType type = is_new ? self->table->columns[get_column_index (column)].type : WEFT_CELL_ID;

  /* Of amounts, the greatest is what people look for. */
  self->sort_column = column;
  if ((type == WEFT_CELL_DURATION || type == WEFT_CELL_COUNT) && direction == GTK_SORT_ASCENDING)
    gtk_column_view_sort_by_column (self->column_view, column, GTK_SORT_DESCENDING);
  else
    invalidate (self);
}

void
weft_table_view_show (WeftTableView *self, WeftTrace *trace, WeftRange range)
{
  /* The old rows name threads by their indices in the old trace. */
  if (trace != self->trace)
    {
      weft_refresher_stop (&self->refresher);
      weft_lazy_list_reset (self->list, 0);
    }
  weft_set_trace (&self->trace, trace);
  self->range = range;
  invalidate (self);
}

static void
setup_cell_cb (WeftTableView *self, GtkListItem *item, GtkListItemFactory *factory)
{
  gboolean is_text = self->table->columns[get_column_index (factory)].type == WEFT_CELL_TEXT;

  gtk_list_item_set_child (item,
                           g_object_new (GTK_TYPE_INSCRIPTION, "xalign", is_text ? 0.0 : 1.0,
                                         "nat-chars", is_text ? TEXT_CHARACTERS : NUMBER_CHARACTERS,
                                         "min-chars", NUMBER_CHARACTERS, "text-overflow",
                                         GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, NULL));
}

static void
bind_cell_cb (WeftTableView *self, GtkListItem *item, GtkListItemFactory *factory)
{
  g_autofree char *text = weft_table_rows_format_cell (
      self->rows, gtk_list_item_get_position (item), get_column_index (factory));

  gtk_inscription_set_text (GTK_INSCRIPTION (gtk_list_item_get_child (item)), text);
}

static void
add_column (WeftTableView *self, guint index, gboolean sorted)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkColumnViewColumn) column =
      gtk_column_view_column_new (_ (self->table->columns[index].title), factory);
  g_autoptr (GtkSorter) sorter = weft_column_sorter_new (column);

  g_object_set_data (G_OBJECT (factory), COLUMN_INDEX, GUINT_TO_POINTER (index));
  g_object_set_data (G_OBJECT (column), COLUMN_INDEX, GUINT_TO_POINTER (index));
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (setup_cell_cb), self);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cell_cb), self);

  gtk_column_view_column_set_sorter (column, sorter);
  gtk_column_view_column_set_resizable (column, TRUE);
  gtk_column_view_column_set_expand (column, self->table->columns[index].type == WEFT_CELL_TEXT);
  gtk_column_view_append_column (self->column_view, column);
  if (self->table->columns[index].type != WEFT_CELL_TEXT)
    weft_column_view_align_last_title_to_end (self->column_view);
  if (sorted)
    gtk_column_view_sort_by_column (self->column_view, column, GTK_SORT_DESCENDING);
}

void
weft_table_view_set_table (WeftTableView *self, const WeftTable *table, const char *sort_column)
{
  self->table = table;
  for (guint i = 0; i < table->n_columns; i++)
    if (table->columns[i].title != NULL)
      add_column (self, i, g_str_equal (table->columns[i].name, sort_column));
}

static void
activate_cb (WeftTableView *self, guint position)
{
  WeftRowSubject subject = weft_table_rows_get_subject (self->rows, position);
  WeftSelection selection = { subject.span != WEFT_NO_SPAN ? WEFT_SELECTION_SPAN
                                                           : WEFT_SELECTION_TRACK,
                              .track = subject.track, .index = subject.span };

  g_signal_emit (self, row_activated_signal, 0, &selection);
}

static void
weft_table_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (weft_table_view_parent_class)->map (widget);
  weft_refresher_queue (&WEFT_TABLE_VIEW (widget)->refresher);
}

static void
weft_table_view_dispose (GObject *object)
{
  WeftTableView *self = WEFT_TABLE_VIEW (object);

  weft_refresher_stop (&self->refresher);
  weft_set_trace (&self->trace, NULL);
  if (self->list != NULL)
    {
      g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->column_view), self);
      weft_lazy_list_reset (self->list, 0);
    }
  g_clear_object (&self->list);
  g_clear_pointer (&self->rows, weft_table_rows_free);

  G_OBJECT_CLASS (weft_table_view_parent_class)->dispose (object);
}

static void
weft_table_view_class_init (WeftTableViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_table_view_dispose;
  widget_class->map = weft_table_view_map;

  row_activated_signal =
      g_signal_new ("row-activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-table-view.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftTableView, column_view);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
}

static void
weft_table_view_init (WeftTableView *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };
  g_autoptr (GtkSingleSelection) selection =
      g_object_new (GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, NULL);

  weft_refresher_init (&self->refresher, &funcs, self);
  self->list = weft_lazy_list_new ();
  gtk_single_selection_set_model (selection, G_LIST_MODEL (self->list));

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_column_view_set_model (self->column_view, GTK_SELECTION_MODEL (selection));
  g_signal_connect_swapped (gtk_column_view_get_sorter (self->column_view), "changed",
                            G_CALLBACK (sort_changed_cb), self);
}
