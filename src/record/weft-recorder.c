/* SPDX-License-Identifier: MIT */

#include "record/weft-recorder.h"

#include "base/weft-handover.h"
#include "base/weft-number.h"
#include "base/weft-time.h"
#include "record/devices/weft-device-targets.h"
#include "record/tracefs/weft-tracefs-target.h"

#include <glib/gi18n.h>
#include <signal.h>

#define TICK_MS 250
/* A second stop that comes sooner is taken for a slip. */
#define PATIENCE (2 * G_TIME_SPAN_SECOND)

struct _WeftRecorder
{
  GObject parent_instance;

  WeftRecordJob *job;
  GAsyncQueue *news; /* of WeftRecordNews, from the job's thread */
  guint tick;

  WeftRecorderState state;
  gint64 start, end; /* on the monotonic clock; 0 until then */
  gint64 size, lost_events;
};

G_DEFINE_FINAL_TYPE (WeftRecorder, weft_recorder, G_TYPE_OBJECT)

enum
{
  CHANGED,
  NOTICE,
  SAVED,
  N_SIGNALS,
};

static guint signals[N_SIGNALS];

static const WeftTarget *const targets[WEFT_N_TARGET_KINDS] = {
  [WEFT_TARGET_LOCAL] = &weft_tracefs_target, [WEFT_TARGET_SSH] = &weft_tracefs_target,
  [WEFT_TARGET_ADB] = &weft_adb_target,       [WEFT_TARGET_HDC] = &weft_hdc_target,
  [WEFT_TARGET_MACOS] = &weft_macos_target,
};

static void
news_free (gpointer data)
{
  WeftRecordNews *news = data;

  g_free (news->text);
  g_clear_object (&news->file);
  g_free (news);
}

static void
news_cb (const WeftRecordNews *news, gpointer queue)
{
  WeftRecordNews *copy = g_memdup2 (news, sizeof *news);

  copy->text = g_strdup (news->text);
  copy->file = news->file != NULL ? g_object_ref (news->file) : NULL;
  weft_handover ();
  g_async_queue_push (queue, copy);
}

static void
take_news (WeftRecorder *self, const WeftRecordNews *news)
{
  weft_handover ();
  switch (news->kind)
    {
    case WEFT_RECORD_NEWS_STARTED:
      self->state = MAX (self->state, WEFT_RECORDER_RECORDING);
      self->start = g_get_monotonic_time ();
      break;
    case WEFT_RECORD_NEWS_STOPPING:
      self->state = MAX (self->state, WEFT_RECORDER_FINISHING);
      self->end = self->end != 0 ? self->end : g_get_monotonic_time ();
      break;
    case WEFT_RECORD_NEWS_PROGRESS:
      self->size = news->bytes;
      self->lost_events = news->lost_events;
      break;
    case WEFT_RECORD_NEWS_NOTICE:
      g_signal_emit (self, signals[NOTICE], 0, news->text);
      break;
    case WEFT_RECORD_NEWS_SAVED:
      g_signal_emit (self, signals[SAVED], 0, news->file, news->text);
      break;
    }
}

static gboolean
tick_cb (gpointer data)
{
  WeftRecorder *self = data;

  for (WeftRecordNews *news; (news = g_async_queue_try_pop (self->news)) != NULL; news_free (news))
    take_news (self, news);
  g_signal_emit (self, signals[CHANGED], 0);
  return G_SOURCE_CONTINUE;
}

static gpointer
record_in_thread (gpointer data)
{
  g_autoptr (GTask) task = data;
  WeftRecordJob *job = g_task_get_task_data (task);
  const WeftRecordOptions *options = weft_record_job_get_options (job);
  GError *error = NULL;
  gboolean is_recorded = weft_record_options_check (options, &error)
                         && weft_record_job_check_output (job, &error)
                         && targets[options->target]->record (job, &error);

  weft_handover ();
  if (is_recorded)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
  return NULL;
}

static void
recorded_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  WeftRecorder *self = WEFT_RECORDER (source);
  g_autoptr (GTask) task = data;
  GError *error = NULL;

  weft_handover ();
  g_clear_handle_id (&self->tick, g_source_remove);
  self->state = WEFT_RECORDER_DONE;
  self->end = self->end != 0 ? self->end : g_get_monotonic_time ();
  tick_cb (self);
  if (g_task_propagate_boolean (G_TASK (result), &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
weft_recorder_run_async (WeftRecorder *self, GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) work = NULL;

  g_return_if_fail (WEFT_IS_RECORDER (self));
  g_return_if_fail (self->tick == 0 && self->state != WEFT_RECORDER_DONE);

  self->tick = g_timeout_add (TICK_MS, tick_cb, self);
  work = g_task_new (self, NULL, recorded_cb, g_task_new (self, NULL, callback, data));
  g_task_set_task_data (work, self->job, NULL);
  /* No thread of a pool: it lasts for hours, and the helper raises its priority. */
  g_thread_unref (g_thread_new ("weft-record", record_in_thread, g_steal_pointer (&work)));
}

gboolean
weft_recorder_run_finish (WeftRecorder *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

void
weft_recorder_stop (WeftRecorder *self)
{
  g_return_if_fail (WEFT_IS_RECORDER (self));

  if (self->state == WEFT_RECORDER_FINISHING && g_get_monotonic_time () - self->end > PATIENCE)
    g_cancellable_cancel (weft_record_job_get_cancellable (self->job));
  if (self->state >= WEFT_RECORDER_FINISHING)
    return;
  self->state = WEFT_RECORDER_FINISHING;
  self->end = g_get_monotonic_time ();
  weft_record_job_ask (self->job, WEFT_RECORD_STOP);
  g_signal_emit (self, signals[CHANGED], 0);
}

void
weft_recorder_save (WeftRecorder *self)
{
  g_return_if_fail (WEFT_IS_RECORDER (self));

  weft_record_job_ask (self->job, WEFT_RECORD_SAVE);
}

WeftRecorderState
weft_recorder_get_state (WeftRecorder *self)
{
  g_return_val_if_fail (WEFT_IS_RECORDER (self), WEFT_RECORDER_DONE);

  return self->state;
}

gint64
weft_recorder_get_elapsed (WeftRecorder *self)
{
  g_return_val_if_fail (WEFT_IS_RECORDER (self), 0);

  return self->start != 0
             ? MAX ((self->end != 0 ? self->end : g_get_monotonic_time ()) - self->start, 0)
                   * WEFT_US
             : 0;
}

gint64
weft_recorder_get_size (WeftRecorder *self)
{
  g_return_val_if_fail (WEFT_IS_RECORDER (self), -1);

  return self->size;
}

gint64
weft_recorder_get_lost_events (WeftRecorder *self)
{
  g_return_val_if_fail (WEFT_IS_RECORDER (self), -1);

  return self->lost_events;
}

char *
weft_recorder_dup_status (WeftRecorder *self)
{
  guint seconds = (guint) (weft_recorder_get_elapsed (self) / WEFT_SECOND);
  GString *status = g_string_new (NULL);

  g_string_printf (status, "%u:%02u", seconds / 60, seconds % 60);
  if (self->size >= 0)
    {
      g_autofree char *size = g_format_size ((guint64) self->size);

      g_string_append_printf (status, " · %s", size);
    }
  if (self->lost_events == 0)
    g_string_append_printf (status, " · %s", _ ("no events lost"));
  else if (self->lost_events > 0)
    g_string_append_printf (
        g_string_append (status, " · "),
        ngettext ("%s event lost", "%s events lost", (gulong) self->lost_events),
        weft_format_count ((guint64) self->lost_events).text);
  return g_string_free (status, FALSE);
}

static void
weft_recorder_finalize (GObject *object)
{
  WeftRecorder *self = WEFT_RECORDER (object);

  weft_handover ();
  weft_record_job_free (self->job);
  g_async_queue_unref (self->news);
  G_OBJECT_CLASS (weft_recorder_parent_class)->finalize (object);
}

static void
weft_recorder_class_init (WeftRecorderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_recorder_finalize;

  signals[CHANGED] = g_signal_new ("changed", WEFT_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
  signals[NOTICE] = g_signal_new ("notice", WEFT_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[SAVED] = g_signal_new ("saved", WEFT_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 2, G_TYPE_FILE, G_TYPE_STRING);
}

static void
weft_recorder_init (WeftRecorder *self)
{
  self->news = g_async_queue_new_full (news_free);
  self->size = self->lost_events = -1;
}

/* A tool that has died must give an error on its pipe, and not end Weft. */
static WeftRecordJob *
job_new (const WeftRecordOptions *options, WeftRecordNewsFunc func, gpointer data)
{
  signal (SIGPIPE, SIG_IGN);
  return weft_record_job_new (options, func, data);
}

WeftRecorder *
weft_recorder_new (const WeftRecordOptions *options)
{
  WeftRecorder *self;

  g_return_val_if_fail (options != NULL && options->output != NULL, NULL);

  self = g_object_new (WEFT_TYPE_RECORDER, NULL);
  self->job = job_new (options, news_cb, self->news);
  return self;
}

static void
cancelled_cb (GCancellable *cancellable, gpointer job)
{
  weft_record_job_ask (job, WEFT_RECORD_STOP);
}

GStrv
weft_list_target_events (const WeftRecordOptions *options, GCancellable *cancellable,
                         GError **error)
{
  g_autoptr (WeftRecordJob) job = NULL;
  gulong handler = 0;
  GStrv events;

  g_return_val_if_fail (options != NULL, NULL);

  if (!weft_record_options_check (
          &(WeftRecordOptions){ options->target, options->address, weft_presets }, error))
    return NULL;
  job = job_new (options, NULL, NULL);
  if (cancellable != NULL)
    handler = g_cancellable_connect (cancellable, G_CALLBACK (cancelled_cb), job, NULL);
  events = targets[options->target]->list_events (job, error);
  g_cancellable_disconnect (cancellable, handler);
  return events;
}
