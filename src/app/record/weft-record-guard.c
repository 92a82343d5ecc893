/* SPDX-License-Identifier: MIT */

#include "app/record/weft-record-guard.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

static const int signals[] = { SIGHUP, SIGINT, SIGTERM };

struct _WeftRecordGuard
{
  GtkApplication *application;
  WeftRecorder *recorder;
  guint cookie;
  guint sources[G_N_ELEMENTS (signals)];
  int caught;
};

static gboolean
signal_cb (gpointer data)
{
  WeftRecordGuard *self = data;

  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    if (self->sources[i] == g_source_get_id (g_main_current_source ()))
      self->caught = signals[i];
  weft_recorder_stop (self->recorder);
  return G_SOURCE_CONTINUE;
}

/* As under nohup. */
static gboolean
is_ignored (int number)
{
  struct sigaction action;

  return sigaction (number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

WeftRecordGuard *
weft_record_guard_new (GtkWindow *window, WeftRecorder *recorder)
{
  WeftRecordGuard *self;

  g_return_val_if_fail (GTK_IS_WINDOW (window), NULL);
  g_return_val_if_fail (WEFT_IS_RECORDER (recorder), NULL);

  self = g_new0 (WeftRecordGuard, 1);
  self->application = g_object_ref (gtk_window_get_application (window));
  self->recorder = g_object_ref (recorder);
  g_application_hold (G_APPLICATION (self->application));
  self->cookie = gtk_application_inhibit (self->application, window, GTK_APPLICATION_INHIBIT_LOGOUT,
                                          _ ("A trace is being recorded"));
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    if (!is_ignored (signals[i]))
      self->sources[i] = g_unix_signal_add (signals[i], signal_cb, self);
  return self;
}

void
weft_record_guard_free (WeftRecordGuard *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    g_clear_handle_id (&self->sources[i], g_source_remove);
  /* The guard of another window may catch it in turn. */
  if (self->caught != 0)
    raise (self->caught);
  if (self->cookie != 0)
    gtk_application_uninhibit (self->application, self->cookie);
  g_application_release (G_APPLICATION (self->application));
  g_object_unref (self->recorder);
  g_object_unref (self->application);
  g_free (self);
}
