/* SPDX-License-Identifier: MIT */

#include "app/sidebar/weft-marker-row.h"

#include "config.h"
#include "model/weft-time-display.h"

#include <glib/gi18n.h>

#define MEMBER_INDENT 14

struct _WeftMarkerRow
{
  AdwBin parent_instance;

  GtkWidget *stripe;
  GtkLabel *title;
  GtkLabel *cost;
  GtkLabel *sentence;
  GtkButton *expander;
  GtkActionable *edit;
  GtkActionable *remove;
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
  gtk_widget_set_tooltip_text (self->stripe, weft_severity_get_title (marker->severity));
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
               weft_marker_kind_get_title (finding->marker.kind));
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
offer (GtkActionable *button, const char *action, const char *id)
{
  gtk_actionable_set_action_target (button, "s", id);
  gtk_actionable_set_action_name (button, action);
  gtk_widget_set_visible (GTK_WIDGET (button), TRUE);
}

void
weft_marker_row_show_note (WeftMarkerRow *self, const char *id, const char *title,
                           const char *subtitle, WeftHue hue)
{
  g_autofree char *printable = weft_dup_printable_name (title);

  show (self, printable, subtitle, weft_hue_get_name (hue));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), title);
  offer (self->edit, "notes.edit", id);
  offer (self->remove, "markers.delete", id);
}

static void
weft_marker_row_class_init (WeftMarkerRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-marker-row.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftMarkerRow, stripe);
  gtk_widget_class_bind_template_child (widget_class, WeftMarkerRow, title);
  gtk_widget_class_bind_template_child (widget_class, WeftMarkerRow, cost);
  gtk_widget_class_bind_template_child (widget_class, WeftMarkerRow, sentence);
  gtk_widget_class_bind_template_child (widget_class, WeftMarkerRow, expander);
  gtk_widget_class_bind_template_child (widget_class, WeftMarkerRow, edit);
  gtk_widget_class_bind_template_child (widget_class, WeftMarkerRow, remove);
}

static void
weft_marker_row_init (WeftMarkerRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
