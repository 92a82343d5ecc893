/* SPDX-License-Identifier: MIT */

#include "record/weft-record-job.h"

#include "base/weft-time.h"
#include "record/weft-host.h"

#include <glib/gi18n.h>

/* The duration and the command are looked at this often. */
#define CHECK_INTERVAL (20 * G_TIME_SPAN_MILLISECOND)

struct _WeftRecordJob
{
  WeftRecordOptions *options;
  WeftRecordNewsFunc func;
  gpointer data;
  GCancellable *cancellable;
  _Atomic gboolean has_started, wants_stop, wants_save;

  gint64 deadline; /* on the monotonic clock, or 0 */
  GSubprocess *command;
  gboolean is_stopping;
  guint n_saved;
};

WeftRecordJob *
weft_record_job_new (const WeftRecordOptions *options, WeftRecordNewsFunc func, gpointer data)
{
  WeftRecordJob *self = g_new0 (WeftRecordJob, 1);

  self->options = weft_record_options_copy (options);
  if (options->late_thread != NULL && options->ring == 0)
    self->options->ring = WEFT_DEFAULT_RING;
  self->func = func;
  self->data = data;
  self->cancellable = g_cancellable_new ();
  return self;
}

void
weft_record_job_free (WeftRecordJob *self)
{
  weft_record_options_free (self->options);
  g_object_unref (self->cancellable);
  g_clear_object (&self->command);
  g_free (self);
}

const WeftRecordOptions *
weft_record_job_get_options (WeftRecordJob *self)
{
  return self->options;
}

GCancellable *
weft_record_job_get_cancellable (WeftRecordJob *self)
{
  return self->cancellable;
}

static void
tell (WeftRecordJob *self, const WeftRecordNews *news)
{
  if (self->func != NULL)
    self->func (news, self->data);
}

void
weft_record_job_ask (WeftRecordJob *self, WeftRecordRequest request)
{
  g_return_if_fail (self != NULL && request != WEFT_RECORD_GO_ON);

  if (request == WEFT_RECORD_SAVE)
    {
      self->wants_save = self->has_started && self->options->ring > 0;
      return;
    }
  self->wants_stop = TRUE;
  if (!self->has_started)
    g_cancellable_cancel (self->cancellable);
}

gboolean
weft_record_job_started (WeftRecordJob *self, GError **error)
{
  g_return_val_if_fail (self != NULL && !self->has_started, FALSE);

  self->has_started = TRUE;
  if (self->options->duration > 0)
    self->deadline = g_get_monotonic_time () + self->options->duration / WEFT_US;
  tell (self, &(WeftRecordNews){ WEFT_RECORD_NEWS_STARTED });
  return self->options->command == NULL
         || (self->command =
                 weft_host_run_as_user ((const char *const *) self->options->command, error))
                != NULL;
}

static void
check_command (WeftRecordJob *self)
{
  /* GLib reaps it on a thread of its own, and then it has no id. */
  if (self->command == NULL || g_subprocess_get_identifier (self->command) != NULL)
    return;
  if (g_subprocess_get_if_exited (self->command)
      && g_subprocess_get_exit_status (self->command) != 0)
    weft_record_job_notify (self, _ ("The command exited with status %d"),
                            g_subprocess_get_exit_status (self->command));
  g_clear_object (&self->command);
  self->wants_stop = TRUE;
}

void
weft_record_job_stop (WeftRecordJob *self)
{
  g_return_if_fail (self != NULL);

  if (!self->is_stopping)
    tell (self, &(WeftRecordNews){ WEFT_RECORD_NEWS_STOPPING });
  self->is_stopping = TRUE;
}

WeftRecordRequest
weft_record_job_wait (WeftRecordJob *self, gint64 timeout)
{
  gint64 end = g_get_monotonic_time () + timeout;

  g_return_val_if_fail (self != NULL, WEFT_RECORD_STOP);

  for (;;)
    {
      gint64 now = g_get_monotonic_time ();

      check_command (self);
      if (atomic_exchange (&self->wants_save, FALSE))
        return WEFT_RECORD_SAVE;
      if (self->wants_stop || (self->deadline != 0 && now >= self->deadline))
        weft_record_job_stop (self);
      if (self->is_stopping)
        return WEFT_RECORD_STOP;
      if (now >= end)
        return WEFT_RECORD_GO_ON;
      g_usleep ((gulong) MIN (end - now, CHECK_INTERVAL));
    }
}

void
weft_record_job_set_progress (WeftRecordJob *self, gint64 bytes, gint64 lost_events)
{
  tell (self, &(WeftRecordNews){ WEFT_RECORD_NEWS_PROGRESS, bytes, lost_events });
}

void
weft_record_job_notify (WeftRecordJob *self, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  tell (self, &(WeftRecordNews){ WEFT_RECORD_NEWS_NOTICE, .text = text });
}

static gboolean
write_nothing (FILE *out, gpointer data, GError **error)
{
  return TRUE;
}

gboolean
weft_record_job_check_output (WeftRecordJob *self, GError **error)
{
  GFile *output = self->options->output;
  g_autofree char *name = g_file_get_parse_name (output);
  g_autoptr (WeftDraft) draft = NULL;

  if (weft_file_is_stream (output))
    return TRUE;
  if (weft_check_replaceable (output, error))
    draft = weft_draft_write (output, write_nothing, NULL, NULL, error);
  if (draft == NULL)
    g_prefix_error (error, "%s: ", name);
  return draft != NULL;
}

/* "trace.dat" gives "trace-1.dat", or the first such name that is free. */
static GFile *
choose_numbered_file (WeftRecordJob *self)
{
  g_autoptr (GFile) folder = g_file_get_parent (self->options->output);
  g_autofree char *name = g_file_get_basename (self->options->output);
  const char *dot = strrchr (name + 1, '.'), *suffix = dot != NULL ? dot : "";

  for (;;)
    {
      g_autofree char *numbered = g_strdup_printf (
          "%.*s-%u%s", (int) (strlen (name) - strlen (suffix)), name, ++self->n_saved, suffix);
      g_autoptr (GFile) file = g_file_get_child (folder, numbered);

      if (!g_file_query_exists (file, NULL))
        return g_steal_pointer (&file);
    }
}

gboolean
weft_record_job_save (WeftRecordJob *self, gboolean is_last, const char *reason,
                      WeftWriteFunc write, gpointer data, GError **error)
{
  g_autoptr (GFile) file = NULL;

  g_return_val_if_fail (self != NULL && self->options->output != NULL && write != NULL, FALSE);

  file = is_last ? g_object_ref (self->options->output) : choose_numbered_file (self);
  if (!weft_save_private (file, write, data, error))
    {
      g_autofree char *name = g_file_get_parse_name (file);

      g_prefix_error (error, "%s: ", name);
      return FALSE;
    }
  weft_host_give_to_user (file);
  tell (self, &(WeftRecordNews){ WEFT_RECORD_NEWS_SAVED, .text = (char *) reason, .file = file });
  return TRUE;
}
