/* SPDX-License-Identifier: MIT */

#include "app/sidebar/weft-marker-row.h"

#include "app/sidebar/weft-severity-icon.h"
#include "config.h"
#include "model/weft-time-display.h"

#include <glib/gi18n.h>

#define MEMBER_INDENT 14

struct _WeftMarkerRow
{
  AdwBin parent_instance;

  GtkWidget *stripe;
  GtkImage *severity;
  GtkLabel *title;
  GtkLabel *cost;
  GtkLabel *sentence;
  GtkButton *expander;
};

G_DEFINE_FINAL_TYPE (WeftMarkerRow, weft_marker_row, ADW_TYPE_BIN)

static void
show (WeftMarkerRow *self, const char *title, const char *sentence, const char *color)
{
  g_autofree char *style = g_strconcat ("weft-", color, NULL);

  gtk_label_set_text (self->title, title);
  gtk_label_set_text (self->sentence, sentence);
  gtk_widget_set_css_classes (self->stripe, (const char *[]){ "weft-stripe", style, NULL });
}

static void
show_marker (WeftMarkerRow *self, const WeftTrace *trace, const WeftMarker *marker,
             const char *title)
{
  g_autofree char *sentence = weft_marker_dup_sentence (marker, trace);

  show (self, title, sentence,
        marker->note_id != NULL ? weft_hue_get_name (marker->hue)
                                : weft_severity_get_name (marker->severity));
  gtk_label_set_text (self->cost,
                      marker->cost > 0
                          ? weft_format_duration (marker->cost, weft_trace_get_clock (trace)).text
                          : "");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->cost), _ ("The time that this cause cost"));
  weft_image_show_severity (self->severity, marker->severity);
  gtk_widget_set_visible (GTK_WIDGET (self->severity), marker->note_id == NULL);
}

void
weft_marker_row_show_finding (WeftMarkerRow *self, const WeftFindings *findings, guint entry,
                              gboolean is_expanded)
{
  const WeftFinding *finding = &g_array_index (findings->entries, WeftFinding, entry);
  g_autofree char *label =
      g_strdup_printf (is_expanded ? _ ("All %s, worst first") : _ ("The worst of %s"),
                       weft_format_count (finding->count).text);

  show_marker (self, weft_markers_get_trace (findings->markers), &finding->marker,
               weft_marker_get_title (&finding->marker));
  if (finding->count > 1 && finding->marker.cost > 0)
    {
      g_autofree char *sum = g_strconcat ("Σ ", gtk_label_get_text (self->cost), NULL);

      gtk_label_set_text (self->cost, sum);
    }
  gtk_widget_set_margin_start (GTK_WIDGET (self), 0);
  gtk_widget_set_visible (GTK_WIDGET (self->expander), finding->count > 1);
  g_object_set (gtk_button_get_child (self->expander), "label", label, "icon-name",
                is_expanded ? "pan-down-symbolic" : "pan-end-symbolic", NULL);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->expander), "u", entry);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->expander), "findings.expand");
}

void
weft_marker_row_show_member (WeftMarkerRow *self, const WeftTrace *trace, const WeftMarker *marker)
{
  show_marker (self, trace, marker, weft_trace_format_time (trace, marker->range.start).text);
  gtk_widget_set_margin_start (GTK_WIDGET (self), MEMBER_INDENT);
  gtk_widget_set_visible (GTK_WIDGET (self->expander), FALSE);
}

static void
weft_marker_row_class_init (WeftMarkerRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-marker-row.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftMarkerRow, stripe);
  gtk_widget_class_bind_template_child (widget_class, WeftMarkerRow, severity);
  gtk_widget_class_bind_template_child (widget_class, WeftMarkerRow, title);
  gtk_widget_class_bind_template_child (widget_class, WeftMarkerRow, cost);
  gtk_widget_class_bind_template_child (widget_class, WeftMarkerRow, sentence);
  gtk_widget_class_bind_template_child (widget_class, WeftMarkerRow, expander);
}

static void
weft_marker_row_init (WeftMarkerRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
