/* SPDX-License-Identifier: MIT */

#include "app/dialogs/weft-deadline-dialog.h"

#include "analysis/weft-rhythm.h"
#include "analysis/weft-slice-walk.h"
#include "app/dialogs/weft-form.h"
#include "base/weft-error.h"
#include "config.h"
#include "notes/weft-incident-notes.h"
#include "timeline/weft-navigation.h"

#include <glib/gi18n.h>

#define WEFT_TYPE_DEADLINE_DIALOG (weft_deadline_dialog_get_type ())
G_DECLARE_FINAL_TYPE (WeftDeadlineDialog, weft_deadline_dialog, WEFT, DEADLINE_DIALOG, WeftForm)

struct _WeftDeadlineDialog
{
  WeftForm parent_instance;

  /* Template */
  AdwComboRow *kind;
  GtkEditable *name;
  GtkEditable *allowed;
  GtkSwitch *none;

  WeftNotebook *notebook;
  WeftTrace *trace;
};

G_DEFINE_FINAL_TYPE (WeftDeadlineDialog, weft_deadline_dialog, WEFT_TYPE_FORM)

static gboolean
check_name (WeftDeadlineDialog *self, WeftDeadlineKind kind, const char *name, GError **error)
{
  if (*name == '\0')
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("A deadline needs a name"));
  if (kind == WEFT_DEADLINE_OF_SLICE)
    return TRUE;
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (self->trace); thread++)
    if (g_strcmp0 (weft_trace_get_thread_name (self->trace, thread, WEFT_TIME_MAX), name) == 0)
      return TRUE;
  return weft_fail (error, WEFT_ERROR_USAGE, _ ("No thread is called “%s”"), name);
}

static gboolean
read_allowed (WeftDeadlineDialog *self, gint64 *allowed, GError **error)
{
  *allowed = 0;
  return gtk_switch_get_active (self->none)
         || (weft_parse_duration (gtk_editable_get_text (self->allowed),
                                  weft_trace_get_clock (self->trace), allowed, error)
             && ((*allowed > 0 && *allowed <= WEFT_TIME_MAX)
                 || weft_fail (error, WEFT_ERROR_USAGE, _ ("A deadline must be more than 0"))));
}

static gboolean
save (WeftForm *form, GError **error)
{
  WeftDeadlineDialog *self = WEFT_DEADLINE_DIALOG (form);
  WeftDeadlineKind kind = adw_combo_row_get_selected (self->kind);
  const char *name = gtk_editable_get_text (self->name);
  g_autofree char *key = weft_deadline_key_new (kind, name);
  g_autofree char *before =
      weft_notes_dup_entry (weft_notebook_get_notes (self->notebook), WEFT_SECTION_SETTINGS, key);
  gint64 allowed;

  if (!check_name (self, kind, name, error) || !read_allowed (self, &allowed, error))
    return FALSE;
  weft_notebook_replace (self->notebook, WEFT_SECTION_SETTINGS, key, before,
                         weft_deadline_to_entry (allowed));
  return TRUE;
}

static void
kind_changed_cb (WeftDeadlineDialog *self)
{
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->allowed),
                                 adw_combo_row_get_selected (self->kind) == WEFT_DEADLINE_OF_THREAD
                                     ? _ ("Period, Such as 1ms or 250us")
                                     : _ ("Limit, Such as 5ms"));
}

/* Of the selected slice that a program marked, or else of the selected thread. */
static char *
dup_selections_key (const WeftView *view)
{
  const char *name = NULL;
  WeftSpan span;

  if (weft_view_get_selected_span (view, &span) && span.track.type == WEFT_TRACK_LANE
      && span.state == WEFT_STATE_RUNNING
      && weft_lane_kind_is_marked (weft_trace_get_lane (view->trace, span.track.index).kind))
    name = weft_trace_get_string (view->trace, span.value.of_slice.name);
  if (name != NULL)
    {
      WeftText stem = weft_slice_name_get_stem (weft_text_of (name));
      g_autofree char *slice = g_strndup (stem.data, stem.length);

      return weft_deadline_key_new (WEFT_DEADLINE_OF_SLICE, slice);
    }
  name =
      weft_trace_get_thread_name (view->trace, weft_view_get_selected_thread (view), WEFT_TIME_MAX);
  return weft_deadline_key_new (WEFT_DEADLINE_OF_THREAD, name != NULL ? name : "");
}

static void
show_allowed (WeftDeadlineDialog *self, gint64 allowed)
{
  g_autofree char *ticks = g_strdup_printf ("%" G_GINT64_FORMAT, allowed);

  if (allowed > 0)
    gtk_editable_set_text (self->allowed,
                           weft_trace_get_clock (self->trace) == WEFT_CLOCK_TICKS
                               ? ticks
                               : weft_format_exact (allowed, allowed, WEFT_CLOCK_NANOSECONDS).text);
}

void
weft_ask_deadline (GtkWidget *parent, WeftDocument *document, const char *key, gint64 suggested)
{
  g_autofree char *own_key = NULL;
  WeftDeadlineDialog *self;
  const char *name = "";
  gint64 stored;

  g_return_if_fail (GTK_IS_WIDGET (parent));
  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (weft_document_get_notebook (document) != NULL);

  self = g_object_new (WEFT_TYPE_DEADLINE_DIALOG, NULL);
  self->notebook = g_object_ref (weft_document_get_notebook (document));
  self->trace = weft_trace_ref (weft_document_get_loaded_trace (document));
  if (key == NULL)
    key = own_key = dup_selections_key (weft_document_get_view (document));
  stored = weft_notes_get_deadline (weft_notebook_get_notes (self->notebook), key);

  adw_combo_row_set_selected (self->kind,
                              MIN (weft_deadline_key_parse (key, &name), WEFT_DEADLINE_OF_SLICE));
  kind_changed_cb (self);
  gtk_editable_set_text (self->name, name);
  show_allowed (self, stored != WEFT_UNKNOWN ? stored : suggested);
  gtk_switch_set_active (self->none, stored == 0);
  /* Under another name it would be a second deadline, and not a change of this one. */
  gtk_widget_set_sensitive (GTK_WIDGET (self->kind), own_key != NULL || stored == WEFT_UNKNOWN);
  gtk_widget_set_sensitive (GTK_WIDGET (self->name), own_key != NULL || stored == WEFT_UNKNOWN);

  weft_form_present (WEFT_FORM (self), parent);
  gtk_widget_grab_focus (*name == '\0' ? GTK_WIDGET (self->name)
                         : stored == 0 ? GTK_WIDGET (self->none)
                                       : GTK_WIDGET (self->allowed));
}

static void
weft_deadline_dialog_finalize (GObject *object)
{
  g_object_unref (WEFT_DEADLINE_DIALOG (object)->notebook);
  weft_trace_unref (WEFT_DEADLINE_DIALOG (object)->trace);

  G_OBJECT_CLASS (weft_deadline_dialog_parent_class)->finalize (object);
}

static void
weft_deadline_dialog_class_init (WeftDeadlineDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weft_deadline_dialog_finalize;
  WEFT_FORM_CLASS (klass)->save = save;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-deadline-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftDeadlineDialog, kind);
  gtk_widget_class_bind_template_child (widget_class, WeftDeadlineDialog, name);
  gtk_widget_class_bind_template_child (widget_class, WeftDeadlineDialog, allowed);
  gtk_widget_class_bind_template_child (widget_class, WeftDeadlineDialog, none);
  gtk_widget_class_bind_template_callback (widget_class, kind_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, weft_form_submit);
}

static void
weft_deadline_dialog_init (WeftDeadlineDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
