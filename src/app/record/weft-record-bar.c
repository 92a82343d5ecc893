/* SPDX-License-Identifier: MIT */

#include "app/record/weft-record-bar.h"

#include "app/record/weft-record-dialog.h"
#include "app/record/weft-record-failure.h"
#include "app/record/weft-record-guard.h"
#include "app/record/weft-record-log.h"
#include "app/record/weft-recordings.h"
#include "app/weft-compat.h"
#include "app/window/weft-recent.h"
#include "config.h"
#include "document/weft-actions.h"

#include <glib/gi18n.h>

struct _WeftRecordBar
{
  AdwBin parent_instance;

  /* Template */
  GtkWidget *light, *save_now, *stop, *afterwards;
  GtkLabel *title, *status;
  WeftRecordLog *log;

  GSimpleActionGroup *actions;
  GObject *dialog, *question; /* weak */

  /* While it records */
  WeftRecorder *recorder;
  WeftRecordGuard *guard;
  WeftRecordOptions *options;
  GFile *last_saved;
  gboolean closes_window;
};

G_DEFINE_FINAL_TYPE (WeftRecordBar, weft_record_bar, ADW_TYPE_BIN)

/* NULL once it is destroyed. The recording is then finished unseen. */
static GtkWindow *
get_window (WeftRecordBar *self)
{
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));

  return root != NULL && gtk_widget_get_realized (GTK_WIDGET (root)) ? GTK_WINDOW (root) : NULL;
}

static char *
dup_title (WeftRecordBar *self, WeftRecorderState state)
{
  g_autofree char *thread = NULL;

  if (state == WEFT_RECORDER_CONNECTING)
    return g_strdup (_ ("Starting…"));
  if (state == WEFT_RECORDER_FINISHING)
    return g_strdup (_ ("Saving…"));
  if (state == WEFT_RECORDER_DONE)
    return g_strdup (self->last_saved != NULL ? _ ("Recorded") : _ ("Nothing Was Recorded"));
  if (self->options->late_thread == NULL)
    return g_strdup (_ ("Recording"));
  thread = g_utf8_make_valid (self->options->late_thread, -1);
  return g_strdup_printf (_ ("Watching “%s”"), thread);
}

static void
update_cb (WeftRecordBar *self)
{
  WeftRecorderState state = weft_recorder_get_state (self->recorder);
  g_autofree char *title = dup_title (self, state);
  g_autofree char *status = weft_recorder_dup_status (self->recorder);
  gboolean is_done = state == WEFT_RECORDER_DONE, has_ring = self->options->ring > 0;

  if (get_window (self) == NULL)
    return;
  if (!g_str_equal (title, gtk_label_get_text (self->title)))
    {
      gtk_label_set_text (self->title, title);
      weft_announce (GTK_WIDGET (self), title);
    }
  g_object_set (self->status, "label", state != WEFT_RECORDER_CONNECTING ? status : "", NULL);
  (weft_recorder_get_lost_events (self->recorder) > 0
       ? gtk_widget_add_css_class
       : gtk_widget_remove_css_class) (GTK_WIDGET (self->status), "warning");
  gtk_widget_set_visible (self->light, state == WEFT_RECORDER_RECORDING);
  gtk_widget_set_visible (self->save_now, has_ring && !is_done);
  gtk_widget_set_visible (self->stop, !is_done);
  gtk_widget_set_visible (self->afterwards, is_done);
  weft_enable_action (self->actions, "start", is_done);
  weft_enable_action (self->actions, "stop", state <= WEFT_RECORDER_RECORDING);
  weft_enable_action (self->actions, "save-now", has_ring && state == WEFT_RECORDER_RECORDING);
}

static void
notice_cb (WeftRecordBar *self, const char *text)
{
  if (get_window (self) != NULL)
    weft_record_log_add_notice (self->log, text);
}

static void
saved_cb (WeftRecordBar *self, GFile *file, const char *caught)
{
  g_set_object (&self->last_saved, file);
  if (get_window (self) != NULL && (caught != NULL || !g_file_equal (file, self->options->output)))
    weft_record_log_add_catch (self->log, file, caught);
}

static void
show_outcome (WeftRecordBar *self, GFile *file, const GError *error)
{
  g_autofree char *uri = file != NULL ? g_file_get_uri (file) : NULL;

  if (self->question != NULL)
    weft_close_message (self->question);
  if (error == NULL && self->closes_window)
    {
      gtk_window_close (get_window (self));
      return;
    }
  gtk_widget_set_visible (GTK_WIDGET (self),
                          file != NULL || gtk_widget_get_visible (GTK_WIDGET (self->log)));
  if (file != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.open-recent", "s", uri);
  if (error != NULL)
    weft_show_record_failure (GTK_WIDGET (get_window (self)),
                              file != NULL ? _ ("The Recording Ended Early") : _ ("Cannot Record"),
                              error);
}

static void
finished_cb (GObject *recorder, GAsyncResult *result, gpointer data)
{
  g_autoptr (WeftRecordBar) self = data;
  g_autoptr (GFile) file = g_steal_pointer (&self->last_saved);
  g_autoptr (GError) error = NULL;

  weft_recorder_run_finish (self->recorder, result, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_clear_error (&error);
  /* It is to be found again even if the window closes before it is loaded. */
  if (file != NULL)
    weft_recent_add (file);
  g_clear_pointer (&self->guard, weft_record_guard_free);
  g_clear_pointer (&self->options, weft_record_options_free);
  g_clear_object (&self->recorder);
  if (get_window (self) != NULL)
    show_outcome (self, file, error);
}

static void
chosen_cb (WeftRecordBar *self, const WeftRecordOptions *options)
{
  g_return_if_fail (self->recorder == NULL);

  self->options = weft_record_options_copy (options);
  self->recorder = weft_recorder_new (options);
  self->guard = weft_record_guard_new (get_window (self), self->recorder);
  self->closes_window = FALSE;
  g_signal_connect_swapped (self->recorder, "changed", G_CALLBACK (update_cb), self);
  g_signal_connect_swapped (self->recorder, "notice", G_CALLBACK (notice_cb), self);
  g_signal_connect_swapped (self->recorder, "saved", G_CALLBACK (saved_cb), self);
  weft_recorder_run_async (self->recorder, finished_cb, g_object_ref (self));

  weft_record_log_clear (self->log);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  update_cb (self);
}

static void
start_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeftRecordBar *self = data;

  if (self->dialog == NULL || !gtk_widget_get_visible (GTK_WIDGET (self->dialog)))
    {
      g_set_weak_pointer (&self->dialog, G_OBJECT (weft_record_dialog_new (get_window (self))));
      g_signal_connect_object (self->dialog, "chosen", G_CALLBACK (chosen_cb), self,
                               G_CONNECT_SWAPPED);
    }
  gtk_window_present (GTK_WINDOW (self->dialog));
}

static void
stop_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_recorder_stop (WEFT_RECORD_BAR (self)->recorder);
}

static void
save_now_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_recorder_save (WEFT_RECORD_BAR (self)->recorder);
}

static void
show_folder_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_recordings_show (GTK_WIDGET (get_window (self)));
}

static void
dismiss_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_set_visible (widget, FALSE);
}

GActionGroup *
weft_record_bar_get_actions (WeftRecordBar *self)
{
  g_return_val_if_fail (WEFT_IS_RECORD_BAR (self), NULL);

  return G_ACTION_GROUP (self->actions);
}

static void
answered_cb (WeftRecordBar *self, const char *response)
{
  g_clear_weak_pointer (&self->question);
  if (!g_str_equal (response, "stop") || self->recorder == NULL)
    return;
  self->closes_window = TRUE;
  weft_recorder_stop (self->recorder);
}

gboolean
weft_record_bar_blocks_close (WeftRecordBar *self)
{
  g_return_val_if_fail (WEFT_IS_RECORD_BAR (self), FALSE);

  if (self->recorder == NULL)
    return FALSE;
  if (self->question != NULL || self->closes_window)
    return TRUE;

  g_set_weak_pointer (
      &self->question,
      weft_show_message (
          GTK_WIDGET (self), _ ("Stop Recording?"),
          _ ("The recording is saved before the window closes. You will find it among the recent "
             "traces."),
          (const char *[]){ "close", _ ("_Cancel"), "stop", _ ("_Stop and Close"), NULL }));
  g_signal_connect_object (self->question, "response", G_CALLBACK (answered_cb), self,
                           G_CONNECT_SWAPPED);
  return TRUE;
}

/* A window that is destroyed has not asked. */
static void
weft_record_bar_unrealize (GtkWidget *widget)
{
  if (WEFT_RECORD_BAR (widget)->recorder != NULL)
    weft_recorder_stop (WEFT_RECORD_BAR (widget)->recorder);

  GTK_WIDGET_CLASS (weft_record_bar_parent_class)->unrealize (widget);
}

static void
weft_record_bar_dispose (GObject *object)
{
  WeftRecordBar *self = WEFT_RECORD_BAR (object);

  g_clear_weak_pointer (&self->dialog);
  g_clear_weak_pointer (&self->question);
  g_clear_object (&self->actions);

  G_OBJECT_CLASS (weft_record_bar_parent_class)->dispose (object);
}

static void
weft_record_bar_class_init (WeftRecordBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_record_bar_dispose;
  widget_class->unrealize = weft_record_bar_unrealize;
  gtk_widget_class_install_action (widget_class, "bar.dismiss", NULL, dismiss_cb);

  g_type_ensure (WEFT_TYPE_RECORD_LOG);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-record-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftRecordBar, light);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordBar, save_now);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordBar, stop);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordBar, afterwards);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordBar, title);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordBar, status);
  gtk_widget_class_bind_template_child (widget_class, WeftRecordBar, log);
}

static void
weft_record_bar_init (WeftRecordBar *self)
{
  static const GActionEntry actions[] = {
    { "start", start_cb },
    { "stop", stop_cb },
    { "save-now", save_now_cb },
    { "show-folder", show_folder_cb },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), actions, G_N_ELEMENTS (actions),
                                   self);
  weft_enable_action (self->actions, "stop", FALSE);
  weft_enable_action (self->actions, "save-now", FALSE);
}
