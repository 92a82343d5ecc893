/* SPDX-License-Identifier: MIT */

#include "app/sidebar/weft-incident-row.h"

#include "analysis/incidents/weft-incident-words.h"
#include "app/sidebar/weft-severity-icon.h"
#include "app/widgets/weft-cause-bar.h"
#include "config.h"

#include <glib/gi18n.h>

/* Of the cause, while the row is closed */
#define MOST_LINES 4

struct _WeftIncidentRow
{
  GtkListBoxRow parent_instance;

  /* Template */
  GtkImage *severity;
  GtkLabel *headline;
  WeftCauseBar *bar;
  GtkLabel *outline;
  GtkLabel *cause;
  AdwBin *details_place;
};

G_DEFINE_FINAL_TYPE (WeftIncidentRow, weft_incident_row, GTK_TYPE_LIST_BOX_ROW)

/* "Priority inversion · 4 times · 120 ms lost" */
static char *
dup_outline (const WeftIncident *incident, const WeftTrace *trace)
{
  GString *text = g_string_new (weft_delay_cause_get_title (incident->delay.cause));

  if (incident->count > 1)
    g_string_append_printf (g_string_append (text, " · "),
                            ngettext ("%u time", "%u times", incident->count), incident->count);
  if (incident->cost > 0)
    g_string_append_printf (
        g_string_append (text, " · "), _ ("%s lost"),
        weft_format_duration (incident->cost, weft_trace_get_clock (trace)).text);
  return g_string_free (text, FALSE);
}

WeftIncidentRow *
weft_incident_row_new (const WeftIncident *incident, const WeftTrace *trace)
{
  g_autofree char *headline = NULL, *cause = NULL, *sentence = NULL, *outline = NULL;
  g_autoptr (GArray) parts = NULL;
  WeftIncidentRow *self;

  g_return_val_if_fail (incident != NULL && trace != NULL, NULL);

  headline = weft_incident_dup_headline (incident, trace);
  cause = weft_incident_dup_cause (incident, trace);
  /* Translators: the cause is a clause, such as "it waited 5 ms for a CPU" */
  sentence = g_strdup_printf (_ ("Why: %s"), cause);
  outline = dup_outline (incident, trace);

  parts = weft_incident_list_parts (incident);

  self = g_object_new (WEFT_TYPE_INCIDENT_ROW, NULL);
  gtk_label_set_text (self->headline, headline);
  gtk_label_set_text (self->outline, outline);
  gtk_label_set_text (self->cause, sentence);
  weft_cause_bar_show (self->bar, (const WeftLostPart *) parts->data, parts->len);
  weft_image_show_severity (self->severity, incident->harm.severity);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, headline,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, sentence, -1);
  weft_incident_row_set_details (self, NULL);
  return self;
}

void
weft_incident_row_set_details (WeftIncidentRow *self, GtkWidget *details)
{
  g_return_if_fail (WEFT_IS_INCIDENT_ROW (self));
  g_return_if_fail (details == NULL || GTK_IS_WIDGET (details));

  /* The keys must keep working when the button that has the focus goes. */
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->details_place)) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self));
  adw_bin_set_child (self->details_place, details);
  gtk_widget_set_visible (GTK_WIDGET (self->details_place), details != NULL);
  gtk_label_set_lines (self->cause, details != NULL ? -1 : MOST_LINES);
  gtk_label_set_ellipsize (self->cause,
                           details != NULL ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END);
  (details != NULL ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (GTK_WIDGET (self),
                                                                              "weft-open");
  gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_EXPANDED,
                               details != NULL, -1);
}

static void
weft_incident_row_class_init (WeftIncidentRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (WEFT_TYPE_CAUSE_BAR);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-incident-row.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentRow, severity);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentRow, headline);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentRow, bar);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentRow, outline);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentRow, cause);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentRow, details_place);
}

static void
weft_incident_row_init (WeftIncidentRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
