/* SPDX-License-Identifier: MIT */

#include "app/dialogs/weft-share-dialog.h"

#include "analysis/incidents/weft-incident-words.h"
#include "app/dialogs/weft-form.h"
#include "app/weft-compat.h"
#include "app/weft-export.h"
#include "app/weft-settings.h"
#include "config.h"
#include "document/weft-refresher.h"
#include "model/weft-time-display.h"
#include "report/weft-shared-file.h"
#include "timeline/weft-navigation.h"

#include <glib/gi18n.h>

#define MOST_OFFERED_INCIDENTS 50
/* Of each kind of disclosure: in its subtitle, and when it is opened. */
#define FIRST_ITEMS 6
#define MOST_ITEMS 300
#define ITEMS_MARGIN 12

#define WEFT_TYPE_SHARE_DIALOG (weft_share_dialog_get_type ())
G_DECLARE_FINAL_TYPE (WeftShareDialog, weft_share_dialog, WEFT, SHARE_DIALOG, WeftForm)

/* In the order of the combo row's items. The last two are offered only if a time is selected. */
enum
{
  TIME_WHOLE,
  TIME_IN_VIEW,
  TIME_AROUND_SELECTION,
  TIME_SELECTED,
};

typedef struct
{
  WeftSharing *sharing;
  WeftSharedFile *file;
  GError *error;
} Job;

struct _WeftShareDialog
{
  WeftForm parent_instance;

  /* Template */
  GtkLabel *purpose;
  AdwComboRow *format;
  AdwComboRow *time;
  GtkEditable *message;
  AdwExpanderRow *incidents;
  GtkWidget *view_row;
  GtkSwitch *with_view;
  GtkSwitch *with_notes;
  GtkSwitch *with_system;
  GtkSwitch *replaces_names;
  GtkSpinner *spinner;
  GtkLabel *size;
  GtkLabel *status;
  GtkListBox *disclosure;

  WeftDocument *document;
  WeftSharing *suggested; /* NULL until the rows are filled in */
  GPtrArray *checks;      /* a GtkCheckButton for each incident that is offered */
  WeftRefresher refresher;
  WeftSharedFile *file; /* of the present choices, once it is written */
};

G_DEFINE_FINAL_TYPE (WeftShareDialog, weft_share_dialog, WEFT_TYPE_FORM)

static WeftRange
get_range (WeftShareDialog *self)
{
  const WeftView *view = &self->suggested->view;
  guint time = adw_combo_row_get_selected (self->time);
  WeftRange range = { 0 };

  if (time == TIME_SELECTED)
    weft_view_get_selected_range (view, &range);
  return time == TIME_WHOLE     ? WEFT_RANGE_ALL
         : time == TIME_IN_VIEW ? weft_view_get_range (view)
                                : range;
}

static gpointer
prepare (gpointer owner)
{
  WeftShareDialog *self = owner;
  WeftSharing *sharing = weft_sharing_copy (self->suggested);

  sharing->format = adw_combo_row_get_selected (self->format);
  sharing->message = gtk_editable_get_chars (self->message, 0, -1);
  sharing->range = get_range (self);
  sharing->with_view = gtk_switch_get_active (self->with_view);
  sharing->with_notes = gtk_switch_get_active (self->with_notes);
  sharing->with_system = gtk_switch_get_active (self->with_system);
  sharing->replaces_names = gtk_switch_get_active (self->replaces_names);
  g_ptr_array_set_size (sharing->incidents, 0);
  for (guint i = 0; i < self->checks->len; i++)
    if (gtk_check_button_get_active (self->checks->pdata[i]))
      g_ptr_array_add (sharing->incidents, g_object_get_data (self->checks->pdata[i], "incident"));
  return g_memdup2 (&(Job){ sharing }, sizeof (Job));
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->file = weft_shared_file_new (job->sharing, cancellable, &job->error);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_error (&job->error);
  g_clear_pointer (&job->file, weft_shared_file_unref);
  weft_sharing_free (job->sharing);
  g_free (job);
}

static GtkWidget *
disclosure_row_new (const WeftDisclosure *disclosure, WeftDisclosureKind kind)
{
  g_autofree char *title = weft_disclosure_dup_title (disclosure, kind);
  g_autofree char *first =
      weft_shorten (weft_disclosure_dup_items (disclosure, kind, FIRST_ITEMS, " · "), 80);
  g_autofree char *subtitle = g_markup_escape_text (first, -1);
  g_autofree char *items = weft_disclosure_dup_items (disclosure, kind, MOST_ITEMS, "\n");
  GtkWidget *row = g_object_new (ADW_TYPE_EXPANDER_ROW, "title", title, "subtitle", subtitle, NULL);
  GtkWidget *label = g_object_new (
      GTK_TYPE_LABEL, "label", items, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
      PANGO_WRAP_WORD_CHAR, "max-width-chars", 20, "margin-start", ITEMS_MARGIN, "margin-end",
      ITEMS_MARGIN, "margin-top", ITEMS_MARGIN / 2, "margin-bottom", ITEMS_MARGIN / 2, NULL);

  gtk_widget_add_css_class (label, "caption");
  adw_expander_row_add_row (ADW_EXPANDER_ROW (row), label);
  return row;
}

static void
show_file (WeftShareDialog *self, const WeftSharedFile *file)
{
  g_autofree char *size = g_format_size (file->size);
  g_autofree char *status = g_strconcat (file->notices, *file->notices != '\0' ? "\n" : "",
                                         _ ("Besides times and IDs, its reader gets these:"), NULL);

  gtk_label_set_text (self->size, size);
  gtk_label_set_text (self->status, status);
  for (WeftDisclosureKind kind = 0; kind < WEFT_N_DISCLOSURE_KINDS; kind++)
    if (weft_disclosure_count (file->disclosure, kind) > 0)
      gtk_list_box_append (self->disclosure, disclosure_row_new (file->disclosure, kind));
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftShareDialog *self = owner;
  Job *job = data;
  GtkListBoxRow *row;

  if (outdated)
    return;
  while ((row = gtk_list_box_get_row_at_index (self->disclosure, 0)) != NULL)
    gtk_list_box_remove (self->disclosure, GTK_WIDGET (row));

  self->file = g_steal_pointer (&job->file);
  if (self->file != NULL)
    show_file (self, self->file);
  else
    gtk_label_set_text (self->status, job->error->message);
  gtk_spinner_stop (self->spinner);
  gtk_widget_set_sensitive (GTK_WIDGET (self->disclosure), TRUE);
  gtk_widget_set_visible (GTK_WIDGET (self->disclosure),
                          gtk_list_box_get_row_at_index (self->disclosure, 0) != NULL);
  weft_form_set_ready (WEFT_FORM (self), self->file != NULL);
}

/* Nothing can be saved until the user can see what is in it. */
static void
typed_cb (WeftShareDialog *self)
{
  if (self->suggested == NULL)
    return;
  g_clear_pointer (&self->file, weft_shared_file_unref);
  weft_form_set_ready (WEFT_FORM (self), FALSE);
  gtk_widget_set_sensitive (GTK_WIDGET (self->disclosure), FALSE);
  gtk_label_set_text (self->size, "");
  gtk_spinner_start (self->spinner);
  weft_refresher_queue (&self->refresher);
}

static void
count_incidents (WeftShareDialog *self)
{
  g_autofree char *subtitle = NULL;
  guint n = 0;

  for (guint i = 0; i < self->checks->len; i++)
    n += gtk_check_button_get_active (self->checks->pdata[i]);
  subtitle = g_strdup_printf (_ ("%u of %u"), n, self->suggested->view.incidents->entries->len);
  adw_expander_row_set_subtitle (self->incidents, subtitle);
}

static void
changed_cb (WeftShareDialog *self)
{
  static const char *const purposes[WEFT_N_SHARED_FORMATS] = {
    [WEFT_SHARE_HTML] = N_ ("One page that needs no network and no Weft"),
    [WEFT_SHARE_MARKDOWN] = N_ ("Text for a bug tracker, with no pictures"),
    [WEFT_SHARE_EXCERPT] = N_ ("A small trace that opens in Weft at this view"),
  };
  WeftSharedFormat format = adw_combo_row_get_selected (self->format);
  gboolean is_report = format != WEFT_SHARE_EXCERPT;

  if (self->suggested == NULL)
    return;
  gtk_label_set_text (self->purpose, _ (purposes[format]));
  gtk_widget_set_visible (GTK_WIDGET (self->time), !is_report);
  gtk_widget_set_visible (GTK_WIDGET (self->message), is_report);
  gtk_widget_set_visible (GTK_WIDGET (self->incidents), is_report && self->checks->len > 0);
  gtk_widget_set_visible (self->view_row, is_report);
  if (self->checks->len > 0)
    count_incidents (self);

  weft_refresher_stop (&self->refresher);
  typed_cb (self);
}

static void
file_chosen_cb (gpointer data, GFile *file)
{
  WeftShareDialog *self = data;
  gboolean is_excerpt = adw_combo_row_get_selected (self->format) == WEFT_SHARE_EXCERPT;

  if (self->file == NULL || weft_document_get_file (self->document) == NULL)
    return;
  weft_export (self->document, file,
               (WeftExport){ weft_shared_file_write, weft_shared_file_ref (self->file),
                             (GDestroyNotify) weft_shared_file_unref,
                             is_excerpt ? _ ("The excerpt was saved") : _ ("The report was saved"),
                             _ ("The file cannot be saved") });
  gtk_window_destroy (GTK_WINDOW (self));
}

/* The name is not made of the trace's, which may say more than the file does. */
static gboolean
save (WeftForm *form, GError **error)
{
  WeftShareDialog *self = WEFT_SHARE_DIALOG (form);
  WeftSharedFormat format = adw_combo_row_get_selected (self->format);
  g_autofree char *name = g_strconcat (format == WEFT_SHARE_EXCERPT ? C_ ("file name", "excerpt")
                                                                    : C_ ("file name", "report"),
                                       weft_shared_format_get_suffix (format), NULL);

  weft_choose_file_to_save (GTK_WIDGET (self), _ ("Share"), name, file_chosen_cb, self);
  return FALSE;
}

static void
offer_incident (WeftShareDialog *self, const WeftSharing *sharing, const WeftIncident *incident)
{
  const WeftTrace *trace = sharing->view.trace;
  g_autofree char *headline = weft_incident_dup_headline (incident, trace);
  g_autofree char *title = g_markup_escape_text (headline, -1);
  g_autofree char *subtitle =
      g_strdup_printf ("%s · %s", weft_severity_get_title (incident->harm.severity),
                       weft_trace_format_time (trace, incident->harm.work.range.start).text);
  GtkWidget *check = g_object_new (GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, "active",
                                   g_ptr_array_find (sharing->incidents, incident, NULL), NULL);
  AdwActionRow *row =
      g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, NULL);

  adw_action_row_add_prefix (row, check);
  adw_action_row_set_activatable_widget (row, check);
  adw_expander_row_add_row (self->incidents, GTK_WIDGET (row));
  g_object_set_data (G_OBJECT (check), "incident", (gpointer) incident);
  g_signal_connect_swapped (check, "toggled", G_CALLBACK (changed_cb), self);
  g_ptr_array_add (self->checks, check);
}

static void
offer_incidents (WeftShareDialog *self, const WeftSharing *sharing)
{
  const GPtrArray *entries =
      sharing->view.incidents != NULL ? sharing->view.incidents->entries : NULL;

  for (guint i = 0; entries != NULL && i < entries->len; i++)
    if (i < MOST_OFFERED_INCIDENTS
        || g_ptr_array_find (sharing->incidents, entries->pdata[i], NULL))
      offer_incident (self, sharing, entries->pdata[i]);
}

/* NULL ends `choices` early. */
static void
offer (AdwComboRow *row, const char *const *choices, guint chosen)
{
  g_autoptr (GtkStringList) list = gtk_string_list_new (choices);

  adw_combo_row_set_model (row, G_LIST_MODEL (list));
  adw_combo_row_set_selected (row, chosen);
}

void
weft_ask_sharing (GtkWidget *parent, WeftDocument *document, WeftSharing *sharing)
{
  WeftShareDialog *self;
  WeftRange range = { 0 };
  gboolean has_time;

  g_return_if_fail (GTK_IS_WIDGET (parent));
  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (sharing != NULL);

  self = g_object_new (WEFT_TYPE_SHARE_DIALOG, NULL);
  self->document = g_object_ref (document);
  has_time = weft_view_get_selected_range (&sharing->view, &range);

  offer (self->format, (const char *[]){ _ ("Web Page"), _ ("Markdown"), _ ("Excerpt"), NULL },
         sharing->format);
  offer (self->time,
         (const char *[]){ _ ("The Whole Trace"), _ ("The Range in View"),
                           has_time ? _ ("Around the Selection") : NULL,
                           weft_range_length (range) > 0 ? _ ("The Selected Range") : NULL, NULL },
         has_time ? TIME_AROUND_SELECTION : TIME_IN_VIEW);
  offer_incidents (self, sharing);
  gtk_switch_set_active (self->with_view, sharing->with_view);
  g_settings_bind (weft_get_settings (), "share-system", self->with_system, "active",
                   G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_NO_SENSITIVITY);
  g_settings_bind (weft_get_settings (), "share-replaces-names", self->replaces_names, "active",
                   G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_NO_SENSITIVITY);

  self->suggested = sharing;
  changed_cb (self);
  weft_form_present (WEFT_FORM (self), parent);
  gtk_widget_grab_focus (GTK_WIDGET (self->format));
}

static void
weft_share_dialog_dispose (GObject *object)
{
  WeftShareDialog *self = WEFT_SHARE_DIALOG (object);

  weft_refresher_stop (&self->refresher);
  g_clear_pointer (&self->suggested, weft_sharing_free);
  g_clear_pointer (&self->file, weft_shared_file_unref);
  g_clear_pointer (&self->checks, g_ptr_array_unref);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (weft_share_dialog_parent_class)->dispose (object);
}

static void
weft_share_dialog_class_init (WeftShareDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_share_dialog_dispose;
  WEFT_FORM_CLASS (klass)->save = save;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-share-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftShareDialog, purpose);
  gtk_widget_class_bind_template_child (widget_class, WeftShareDialog, format);
  gtk_widget_class_bind_template_child (widget_class, WeftShareDialog, time);
  gtk_widget_class_bind_template_child (widget_class, WeftShareDialog, message);
  gtk_widget_class_bind_template_child (widget_class, WeftShareDialog, incidents);
  gtk_widget_class_bind_template_child (widget_class, WeftShareDialog, view_row);
  gtk_widget_class_bind_template_child (widget_class, WeftShareDialog, with_view);
  gtk_widget_class_bind_template_child (widget_class, WeftShareDialog, with_notes);
  gtk_widget_class_bind_template_child (widget_class, WeftShareDialog, with_system);
  gtk_widget_class_bind_template_child (widget_class, WeftShareDialog, replaces_names);
  gtk_widget_class_bind_template_child (widget_class, WeftShareDialog, spinner);
  gtk_widget_class_bind_template_child (widget_class, WeftShareDialog, size);
  gtk_widget_class_bind_template_child (widget_class, WeftShareDialog, status);
  gtk_widget_class_bind_template_child (widget_class, WeftShareDialog, disclosure);
  gtk_widget_class_bind_template_callback (widget_class, changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, typed_cb);
}

static void
weft_share_dialog_init (WeftShareDialog *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  self->checks = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}
