/* SPDX-License-Identifier: MIT */

#include "record/devices/weft-device-plan.h"

#include "base/weft-error.h"
#include "base/weft-time.h"

#include <glib/gi18n.h>

#define PROGRESS_INTERVAL (200 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  const WeftDevicePlan *plan;
  const WeftDeviceClient *client;
  WeftRecordJob *job;
  const char *const *arguments;
  gint64 ring;

  WeftSpool *spool;
  WeftDeviceLink *link;
} Course;

static void
course_clear (Course *self)
{
  g_clear_pointer (&self->link, weft_device_link_free);
  g_clear_pointer (&self->spool, weft_spool_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Course, course_clear)

static gboolean
launch (Course *self, GError **error)
{
  const WeftDevicePlan *plan = self->plan;

  course_clear (self);
  self->spool = weft_spool_new (plan->ring_is_here ? self->ring : 0);
  self->link = weft_device_client_run (self->client, self->job, plan->record, self->arguments,
                                       plan->stop != NULL ? WEFT_OUTPUT_MESSAGES : plan->output,
                                       self->spool, error);
  return self->link != NULL;
}

static gboolean
wait_for_start (Course *self, GError **error)
{
  while (self->link->script_id == 0 && weft_spool_get_size (self->spool) == 0)
    {
      if (self->link->has_ended)
        return weft_device_client_fail (self->client, _ ("The device could not start tracing"),
                                        self->link->messages->str, error);
      if (g_cancellable_set_error_if_cancelled (weft_record_job_get_cancellable (self->job), error)
          || !weft_device_link_read (self->link, error))
        return FALSE;
    }
  return TRUE;
}

static void
tell_progress (Course *self)
{
  gint64 size = weft_spool_get_size (self->spool), n_lost = self->link->n_lost;

  if (self->plan->tells_each_loss)
    n_lost = MAX (n_lost, 0);
  else if (self->ring > 0)
    n_lost = -1; /* what a ring overwrote is not missed */
  weft_record_job_set_progress (self->job, size > 0 ? size : -1, n_lost);
}

/* Reads the rest of a trace, which must be whole. */
static gboolean
receive (Course *self, WeftDeviceLink *link, const WeftSpool *spool, GError **error)
{
  if (!weft_device_link_finish (link, error))
    return FALSE;
  if (link->is_complete && weft_spool_get_size (spool) > 0)
    return TRUE;
  return weft_device_client_fail (self->client,
                                  weft_spool_get_size (spool) > 0
                                      ? _ ("Only part of the trace arrived. Check the connection")
                                      : _ ("The device sent no trace"),
                                  link->messages->str, error);
}

static gboolean
stop (Course *self, GError **error)
{
  if (self->plan->stop != NULL)
    {
      g_autoptr (WeftDeviceLink) guard = g_steal_pointer (&self->link);
      g_autofree char *id = g_strdup_printf ("%" G_GINT64_FORMAT, guard->script_id);
      g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
      g_auto (GStrv) arguments = NULL;

      g_strv_builder_add (builder, id);
      g_strv_builder_addv (builder, (const char **) self->arguments);
      arguments = g_strv_builder_end (builder);
      self->link = weft_device_client_run (self->client, self->job, self->plan->stop,
                                           (const char *const *) arguments, self->plan->output,
                                           self->spool, error);
      /* The guard stays connected meanwhile, or it would throw the trace away. */
      return self->link != NULL && receive (self, self->link, self->spool, error);
    }
  return receive (self, self->link, self->spool, error);
}

static gboolean
save_numbered (Course *self, WeftSpool *spool, GError **error)
{
  return weft_record_job_save (self->job, FALSE, NULL, weft_spool_write, spool, error);
}

static gboolean
save_copy_of_ring (Course *self, GError **error)
{
  g_autoptr (WeftSpool) spool = weft_spool_new (0);
  g_autoptr (WeftDeviceLink) link = weft_device_client_run (
      self->client, self->job, self->plan->save, self->arguments, self->plan->output, spool, error);

  return link != NULL && receive (self, link, spool, error) && save_numbered (self, spool, error);
}

static gboolean
save_ring (Course *self, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (!self->plan->ring_is_here && self->plan->save == NULL)
    return stop (self, error) && save_numbered (self, self->spool, error) && launch (self, error);

  /* The ring is still there, so the recording can go on. */
  if (!(self->plan->ring_is_here ? save_numbered (self, self->spool, &failure)
                                 : save_copy_of_ring (self, &failure)))
    weft_record_job_notify (self->job, _ ("Could not save: %s"), failure->message);
  return TRUE;
}

static gboolean
record_until_stop (Course *self, GError **error)
{
  gint64 next_progress = 0;

  for (WeftRecordRequest request;
       (request = weft_record_job_wait (self->job, 0)) != WEFT_RECORD_STOP;)
    {
      if (self->link->has_ended)
        return weft_device_client_fail (
            self->client,
            _ ("The recording ended early: the connection was lost, or the device’s tracer quit"),
            self->link->messages->str, error);
      if (!(request == WEFT_RECORD_SAVE ? save_ring (self, error)
                                        : weft_device_link_read (self->link, error)))
        return FALSE;
      if (g_get_monotonic_time () >= next_progress)
        {
          tell_progress (self);
          next_progress = g_get_monotonic_time () + PROGRESS_INTERVAL;
        }
    }
  return stop (self, error);
}

gboolean
weft_device_plan_follow (const WeftDevicePlan *plan, const WeftDeviceClient *client,
                         WeftRecordJob *job, const char *const *arguments, GError **error)
{
  g_auto (Course) self = { plan, client, job, arguments };
  g_autoptr (GError) failure = NULL;

  g_return_val_if_fail (plan != NULL && client != NULL && job != NULL && arguments != NULL, FALSE);

  self.ring = weft_record_job_get_options (job)->ring;
  if (!launch (&self, error) || !wait_for_start (&self, error)
      || !weft_record_job_started (job, error))
    return FALSE;

  record_until_stop (&self, &failure);
  if (self.link != NULL)
    {
      tell_progress (&self);
      if (plan->output == WEFT_OUTPUT_DUMP && self.ring == 0 && self.link->n_lost > 0)
        weft_record_job_notify (job, _ ("The device’s buffer filled up, so the start is missing. "
                                        "Record for a shorter time, or fewer categories"));
    }
  if (weft_spool_get_size (self.spool) > 0
      && !weft_record_job_save (job, TRUE, NULL, weft_spool_write, self.spool, error))
    return FALSE;
  return weft_propagate_if_error (g_steal_pointer (&failure), error);
}

guint
weft_size_device_buffer (const WeftRecordOptions *options, guint per_second, guint least,
                         guint most)
{
  gint64 time;

  g_return_val_if_fail (options != NULL && least <= most, 0);

  time = options->ring > 0 ? options->ring : options->duration;
  return time > 0 ? (guint) CLAMP ((time / WEFT_SECOND + 1) * per_second, least, most) : most;
}
