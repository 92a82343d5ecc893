/* SPDX-License-Identifier: MIT */

#include "app/dialogs/weft-limits-dialog.h"

#include "analysis/weft-rhythm.h"
#include "app/dialogs/weft-form.h"
#include "app/weft-settings.h"
#include "base/weft-error.h"
#include "config.h"
#include "model/weft-time-display.h"
#include "notes/weft-note-entries.h"

#include <glib/gi18n.h>

#define MOST_SUGGESTIONS 3

#define WEFT_TYPE_LIMITS_DIALOG (weft_limits_dialog_get_type ())
G_DECLARE_FINAL_TYPE (WeftLimitsDialog, weft_limits_dialog, WEFT, LIMITS_DIALOG, WeftForm)

struct _WeftLimitsDialog
{
  WeftForm parent_instance;

  /* Template */
  GtkEditable *budget;
  GtkEditable *frames;
  GtkEditable *period;
  GtkEditable *offset;
  GtkSwitch *grid;
  GtkBox *suggestions;

  WeftNotebook *notebook;
  WeftTrace *trace;
};

G_DEFINE_FINAL_TYPE (WeftLimitsDialog, weft_limits_dialog, WEFT_TYPE_FORM)

static void
show_length (WeftLimitsDialog *self, GtkEditable *row, gint64 length)
{
  g_autofree char *ticks = g_strdup_printf ("%" G_GINT64_FORMAT, length);

  if (length > 0)
    gtk_editable_set_text (row,
                           weft_trace_get_clock (self->trace) == WEFT_CLOCK_TICKS
                               ? ticks
                               : weft_format_exact (length, length, WEFT_CLOCK_NANOSECONDS).text);
}

static gboolean
read_length (WeftLimitsDialog *self, GtkEditable *row, gint64 *length, GError **error)
{
  return *gtk_editable_get_text (row) == '\0'
         || weft_parse_duration (gtk_editable_get_text (row), weft_trace_get_clock (self->trace),
                                 length, error);
}

static gboolean
save (WeftForm *form, GError **error)
{
  WeftLimitsDialog *self = WEFT_LIMITS_DIALOG (form);
  g_autoptr (WeftMarkerOptions) options = weft_marker_options_new ();
  gboolean has_grid = gtk_switch_get_active (self->grid);

  if (*gtk_editable_get_text (self->frames) != '\0')
    options->frames = gtk_editable_get_chars (self->frames, 0, -1);
  if (!read_length (self, self->budget, &options->budget, error)
      || !read_length (self, self->period, &options->period, error)
      || (has_grid
          && !weft_parse_time (gtk_editable_get_text (self->offset),
                               weft_trace_get_range (self->trace).start,
                               weft_trace_get_clock (self->trace), &options->offset, error)))
    return FALSE;
  /* If the user did not change the budget, it keeps following the preferences. */
  if (weft_trace_get_clock (self->trace) == WEFT_CLOCK_NANOSECONDS
      && options->budget == g_settings_get_int64 (weft_get_settings (), "wait-budget-ns"))
    options->budget = 0;
  if (options->period == 0 && (has_grid || options->frames != NULL))
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("Late frames and the grid need a period"));

  weft_notebook_put (self->notebook, WEFT_SECTION_SETTINGS, WEFT_SETTING_LIMITS,
                     weft_marker_options_to_entry (options));
  return TRUE;
}

static void
take_suggestion_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WeftLimitsDialog *self = WEFT_LIMITS_DIALOG (widget);
  const char *name;
  gint64 period;

  g_variant_get (parameter, "(&sx)", &name, &period);
  gtk_editable_set_text (self->frames, name);
  show_length (self, self->period, period);
}

static void
suggest (WeftLimitsDialog *self, const WeftRhythm *rhythm)
{
  g_autofree char *name = weft_dup_printable_name (rhythm->name);
  g_autofree char *label = g_strdup_printf (
      _ ("Use “%s”, every %s"), name,
      weft_format_duration (rhythm->period, weft_trace_get_clock (self->trace)).text);
  GtkWidget *button = gtk_button_new_with_label (label);

  gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))),
                           PANGO_ELLIPSIZE_MIDDLE);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(sx)", rhythm->name, rhythm->period);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "limits.take-suggestion");
  gtk_box_append (self->suggestions, button);
}

void
weft_ask_limits (GtkWidget *parent, WeftDocument *document)
{
  WeftLimitsDialog *self;
  g_autoptr (WeftMarkerOptions) options = NULL;
  const GArray *rhythms;
  WeftClock clock;

  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (GTK_IS_WIDGET (parent));

  self = g_object_new (WEFT_TYPE_LIMITS_DIALOG, NULL);
  options = weft_document_dup_marker_options (document);
  rhythms = weft_document_get_rhythms (document);

  self->notebook = g_object_ref (weft_document_get_notebook (document));
  self->trace = weft_trace_ref (weft_document_get_loaded_trace (document));
  clock = weft_trace_get_clock (self->trace);
  show_length (self, self->budget, weft_marker_options_get_budget (options, clock));
  show_length (self, self->period, options->period);
  gtk_editable_set_text (self->frames, options->frames != NULL ? options->frames : "");
  gtk_switch_set_active (self->grid, options->offset != WEFT_UNKNOWN);
  gtk_editable_set_text (self->offset,
                         options->offset != WEFT_UNKNOWN
                             ? weft_trace_format_time (self->trace, options->offset).text
                             : "+0");
  for (guint i = 0; rhythms != NULL && i < MIN (rhythms->len, MOST_SUGGESTIONS); i++)
    suggest (self, &g_array_index (rhythms, WeftRhythm, i));

  weft_form_present (WEFT_FORM (self), parent);
  gtk_widget_grab_focus (GTK_WIDGET (self->budget));
}

static void
weft_limits_dialog_finalize (GObject *object)
{
  g_object_unref (WEFT_LIMITS_DIALOG (object)->notebook);
  weft_trace_unref (WEFT_LIMITS_DIALOG (object)->trace);

  G_OBJECT_CLASS (weft_limits_dialog_parent_class)->finalize (object);
}

static void
weft_limits_dialog_class_init (WeftLimitsDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weft_limits_dialog_finalize;
  WEFT_FORM_CLASS (klass)->save = save;
  gtk_widget_class_install_action (widget_class, "limits.take-suggestion", "(sx)",
                                   take_suggestion_cb);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-limits-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftLimitsDialog, budget);
  gtk_widget_class_bind_template_child (widget_class, WeftLimitsDialog, frames);
  gtk_widget_class_bind_template_child (widget_class, WeftLimitsDialog, period);
  gtk_widget_class_bind_template_child (widget_class, WeftLimitsDialog, offset);
  gtk_widget_class_bind_template_child (widget_class, WeftLimitsDialog, grid);
  gtk_widget_class_bind_template_child (widget_class, WeftLimitsDialog, suggestions);
  gtk_widget_class_bind_template_callback (widget_class, weft_form_submit);
}

static void
weft_limits_dialog_init (WeftLimitsDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
