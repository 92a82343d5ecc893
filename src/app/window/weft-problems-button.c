/* SPDX-License-Identifier: MIT */

#include "app/window/weft-problems-button.h"

#include "config.h"

#include <glib/gi18n.h>

struct _WeftProblemsButton
{
  AdwBin parent_instance;

  AdwButtonContent *content;
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (WeftProblemsButton, weft_problems_button, ADW_TYPE_BIN)

/* Rows are reused, so that an open list does not flicker while the trace loads. */
static void
show_problem (WeftProblemsButton *self, int index, const WeftTrace *trace,
              const WeftProblem *problem)
{
  g_autofree char *message = weft_problem_dup_message (problem);
  g_autofree char *escaped = g_markup_escape_text (message, -1);
  g_autofree char *extent = weft_trace_dup_problem_extent (trace, problem);

  if (gtk_list_box_get_row_at_index (self->list, index) == NULL)
    gtk_list_box_append (self->list, adw_action_row_new ());
  g_object_set (gtk_list_box_get_row_at_index (self->list, index), "title", escaped, "subtitle",
                extent != NULL ? extent : "", NULL);
}

void
weft_problems_button_show (WeftProblemsButton *self, const WeftTrace *trace, gboolean is_brief)
{
  g_autoptr (GArray) problems = trace != NULL ? weft_trace_list_problems (trace) : NULL;
  guint count = problems != NULL ? problems->len : 0;
  g_autofree char *label =
      g_strdup_printf (is_brief ? "%u" : ngettext ("%u Problem", "%u Problems", count), count);
  GtkListBoxRow *surplus;

  g_return_if_fail (WEFT_IS_PROBLEMS_BUTTON (self));

  for (guint i = 0; i < count; i++)
    show_problem (self, (int) i, trace, &g_array_index (problems, WeftProblem, i));
  while ((surplus = gtk_list_box_get_row_at_index (self->list, (int) count)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (surplus));

  adw_button_content_set_label (self->content, label);
  gtk_widget_set_visible (GTK_WIDGET (self), count > 0);
}

static void
weft_problems_button_class_init (WeftProblemsButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-problems-button.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftProblemsButton, content);
  gtk_widget_class_bind_template_child (widget_class, WeftProblemsButton, list);
}

static void
weft_problems_button_init (WeftProblemsButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
