/* SPDX-License-Identifier: MIT */

#include "app/dialogs/weft-export-dialog.h"

#include "app/dialogs/weft-form.h"
#include "app/weft-settings.h"
#include "base/weft-error.h"
#include "config.h"
#include "model/weft-task.h"
#include "timeline/weft-navigation.h"

#include <glib/gi18n.h>

#define MEBIBYTE (1 << 20)

#define WEFT_TYPE_EXPORT_DIALOG (weft_export_dialog_get_type ())
G_DECLARE_FINAL_TYPE (WeftExportDialog, weft_export_dialog, WEFT, EXPORT_DIALOG, WeftForm)

/* In the order of the combo rows' items. The last of each is offered only if the selection suits
 * it. */
enum
{
  TIME_WHOLE,
  TIME_IN_VIEW,
  TIME_SELECTED
};
enum
{
  ROWS_ALL,
  ROWS_SHOWN,
  ROWS_SELECTED
};

struct _WeftExportDialog
{
  WeftForm parent_instance;

  /* Template */
  AdwComboRow *format;
  AdwComboRow *time;
  AdwComboRow *rows;
  GtkWidget *notes_row;
  GtkSwitch *with_notes;
  GtkSwitch *replaces_names;
  GtkWidget *json_options;
  GtkSpinButton *max_size;
  GtkSwitch *distinct;

  WeftDocument *document;
  WeftExportBar *bar;
  GFile *input;
};

G_DEFINE_FINAL_TYPE (WeftExportDialog, weft_export_dialog, WEFT_TYPE_FORM)

static GArray *
list_one (gint64 number)
{
  return g_array_append_val (g_array_new (FALSE, FALSE, sizeof number), number);
}

/* Returns the label of the choice, or NULL if no filter can express the selection. */
static const char *
pick_selected_row (const WeftView *view, WeftFilter *filter)
{
  const WeftSelection *selection = &view->selection;
  WeftGroupId group = selection->group;

  if (selection->kind == WEFT_SELECTION_TRACK || selection->kind == WEFT_SELECTION_SPAN
      || (selection->kind == WEFT_SELECTION_RANGE && selection->has_track))
    {
      WeftTrackId owner = weft_track_get_pinnable (view->trace, selection->track);

      if (owner.type == WEFT_TRACK_CPU)
        {
          filter->cpus = list_one (owner.index);
          return _ ("The Selected CPU");
        }
      if (owner.type == WEFT_TRACK_THREAD)
        {
          filter->threads = g_hash_table_new (NULL, NULL);
          g_hash_table_add (filter->threads, GUINT_TO_POINTER (owner.index));
          return _ ("The Selected Row");
        }
      group = weft_group_of_track (view->trace, owner);
    }
  else if (selection->kind != WEFT_SELECTION_HEADING)
    return NULL;

  if (!weft_group_is_process (group) || weft_trace_get_pid (view->trace, group) == WEFT_UNKNOWN)
    return NULL;
  filter->pids = list_one (weft_trace_get_pid (view->trace, group));
  return _ ("The Selected Process");
}

static GHashTable *
list_shown (const WeftRows *rows, WeftTrackType type)
{
  GHashTable *set = g_hash_table_new (NULL, NULL);
  GHashTableIter iter;
  gpointer index;

  for (g_hash_table_iter_init (&iter, rows->row_of_track[type]);
       g_hash_table_iter_next (&iter, &index, NULL);)
    g_hash_table_add (set, index);
  return set;
}

static gboolean
is_offered (WeftExportDialog *self, WeftConversionFormat format)
{
  const WeftExportFormat *about = weft_export_format_get (format);

  return about->get_unsupported_reason == NULL
         || about->get_unsupported_reason (weft_document_get_view (self->document)->trace) == NULL;
}

static WeftConversionFormat
get_format (WeftExportDialog *self)
{
  guint n_before = adw_combo_row_get_selected (self->format);

  for (WeftConversionFormat format = 0; format < weft_count_export_formats (); format++)
    if (is_offered (self, format) && n_before-- == 0)
      return format;
  return WEFT_AS_CHROME_JSON;
}

static gboolean
save (WeftForm *form, GError **error)
{
  WeftExportDialog *self = WEFT_EXPORT_DIALOG (form);
  const WeftView *view = weft_document_get_view (self->document);
  g_autoptr (WeftExportJob) job = weft_export_job_new (view->trace, view->markers, self->input);

  gtk_spin_button_update (self->max_size);
  job->conversion.format = get_format (self);
  job->conversion.max_size = (guint64) gtk_spin_button_get_value_as_int (self->max_size) * MEBIBYTE;
  job->conversion.distinct = gtk_switch_get_active (self->distinct);
  job->conversion.with_notes = gtk_switch_get_active (self->with_notes);
  if (gtk_switch_get_active (self->replaces_names))
    weft_export_job_replace_names (job, view, weft_document_get_row_options (self->document),
                                   weft_document_get_selected_incident (self->document));

  if (adw_combo_row_get_selected (self->time) == TIME_IN_VIEW)
    job->filter.range = weft_view_get_range (view);
  else if (adw_combo_row_get_selected (self->time) == TIME_SELECTED)
    weft_view_get_selected_range (view, &job->filter.range);

  if (adw_combo_row_get_selected (self->rows) == ROWS_SELECTED)
    pick_selected_row (view, &job->filter);
  else if (adw_combo_row_get_selected (self->rows) == ROWS_SHOWN)
    {
      job->filter.threads = list_shown (view->rows, WEFT_TRACK_THREAD);
      job->conversion.lanes = list_shown (view->rows, WEFT_TRACK_LANE);
      if (g_hash_table_size (job->filter.threads) == 0
          && job->conversion.format != WEFT_AS_CHROME_JSON && weft_trace_has_runs (view->trace))
        return weft_fail (error, WEFT_ERROR_USAGE, _ ("No thread is shown"));
    }

  /* Hidden first, or it would be modal beside the file chooser. */
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  weft_export_bar_begin (self->bar, self->document, g_steal_pointer (&job));
  return TRUE;
}

static void
changed_cb (WeftExportDialog *self)
{
  WeftConversionFormat format = self->document != NULL ? get_format (self) : WEFT_AS_CHROME_JSON;

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->format),
                               _ (weft_export_format_get (format)->purpose));
  gtk_widget_set_sensitive (self->json_options, format == WEFT_AS_CHROME_JSON);
  gtk_widget_set_sensitive (self->notes_row, weft_export_format_get (format)->holds_markers
                                                 && !gtk_switch_get_active (self->replaces_names));
}

static void
offer_formats (WeftExportDialog *self)
{
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  for (WeftConversionFormat format = 0; format < weft_count_export_formats (); format++)
    if (is_offered (self, format))
      gtk_string_list_append (titles, _ (weft_export_format_get (format)->title));
  adw_combo_row_set_model (self->format, G_LIST_MODEL (titles));
}

/* NULL ends `choices` early. */
static void
offer (AdwComboRow *row, const char *const *choices)
{
  g_autoptr (GtkStringList) list = gtk_string_list_new (choices);

  adw_combo_row_set_model (row, G_LIST_MODEL (list));
}

void
weft_ask_export (WeftDocument *document, WeftExportBar *bar)
{
  WeftExportDialog *self;
  const WeftView *view;
  WeftRange range;
  gboolean has_range;
  g_auto (WeftFilter) selected = WEFT_FILTER_ALL;

  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (WEFT_IS_EXPORT_BAR (bar));

  self = g_object_new (WEFT_TYPE_EXPORT_DIALOG, NULL);
  view = weft_document_get_view (document);
  has_range = weft_view_get_selected_range (view, &range) && weft_range_length (range) > 0;

  self->document = g_object_ref (document);
  self->bar = g_object_ref (bar);
  self->input = g_object_ref (weft_document_get_file (document));

  offer_formats (self);
  offer (self->time, (const char *[]){ _ ("The Whole Trace"), _ ("The Range in View"),
                                       has_range ? _ ("The Selected Range") : NULL, NULL });
  offer (self->rows, (const char *[]){ _ ("All Rows"), _ ("The Rows Shown"),
                                       pick_selected_row (view, &selected), NULL });
  if (has_range && view->selection.kind == WEFT_SELECTION_RANGE)
    adw_combo_row_set_selected (self->time, TIME_SELECTED);
  gtk_spin_button_set_value (self->max_size, (double) WEFT_DEFAULT_MAX_SIZE / MEBIBYTE);
  gtk_switch_set_active (self->replaces_names,
                         g_settings_get_boolean (weft_get_settings (), "share-replaces-names"));
  changed_cb (self);

  weft_form_present (WEFT_FORM (self), GTK_WIDGET (bar));
  gtk_widget_grab_focus (GTK_WIDGET (self->format));
}

static void
weft_export_dialog_finalize (GObject *object)
{
  WeftExportDialog *self = WEFT_EXPORT_DIALOG (object);

  g_object_unref (self->document);
  g_object_unref (self->bar);
  g_object_unref (self->input);
  G_OBJECT_CLASS (weft_export_dialog_parent_class)->finalize (object);
}

static void
weft_export_dialog_class_init (WeftExportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weft_export_dialog_finalize;
  WEFT_FORM_CLASS (klass)->save = save;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-export-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftExportDialog, format);
  gtk_widget_class_bind_template_child (widget_class, WeftExportDialog, time);
  gtk_widget_class_bind_template_child (widget_class, WeftExportDialog, rows);
  gtk_widget_class_bind_template_child (widget_class, WeftExportDialog, notes_row);
  gtk_widget_class_bind_template_child (widget_class, WeftExportDialog, with_notes);
  gtk_widget_class_bind_template_child (widget_class, WeftExportDialog, replaces_names);
  gtk_widget_class_bind_template_child (widget_class, WeftExportDialog, json_options);
  gtk_widget_class_bind_template_child (widget_class, WeftExportDialog, max_size);
  gtk_widget_class_bind_template_child (widget_class, WeftExportDialog, distinct);
  gtk_widget_class_bind_template_callback (widget_class, changed_cb);
}

static void
weft_export_dialog_init (WeftExportDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
