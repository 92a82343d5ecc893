/* SPDX-License-Identifier: MIT */

#include "import/loader/weft-pipeline.h"

#include <pthread.h>
#include <sched.h>

#define BUSY_WAIT_USEC 500

typedef struct _Pipeline Pipeline;

typedef struct
{
  Pipeline *pipeline;
  guint slot;
  pthread_t thread;
} Worker;

/* The lock is a pthread mutex because ThreadSanitizer cannot see through GMutex. */
struct _Pipeline
{
  const WeftPipelineFuncs *funcs;
  gpointer data;
  GCancellable *cancellable;
  gint64 *stage_times;
  Worker *workers;
  guint max_workers;

  pthread_mutex_t lock;
  pthread_cond_t changed;
  _Atomic guint n_changes;
  guint n_workers;
  guint64 n_tickets;             /* each thread takes one before it claims */
  guint64 n_past[WEFT_N_STAGES]; /* how many tickets have left each of the ordered stages */
  gboolean is_ending;            /* no more is claimed */
  GError *claim_error;
  GError *commit_error;

  /* The batch that is being read */
  guint read_slot;
  guint n_parts;
  guint n_parts_started;
  guint n_parts_read;
};

/* All of these are entered and left with the lock held. */

static void
broadcast_change (Pipeline *self)
{
  self->n_changes++;
  pthread_cond_broadcast (&self->changed);
}

/* Spins before sleeping, since a wake-up takes about as long as the usual wait for a batch. */
static void
await_change (Pipeline *self)
{
  gint64 deadline = g_get_monotonic_time () + BUSY_WAIT_USEC;
  guint seen = self->n_changes;

  pthread_mutex_unlock (&self->lock);
  while (self->n_changes == seen && g_get_monotonic_time () < deadline)
    sched_yield ();
  pthread_mutex_lock (&self->lock);
  if (self->n_changes == seen)
    pthread_cond_wait (&self->changed, &self->lock);
}

/* The lock is released from begin_stage() to end_stage(). */
static gint64
begin_stage (Pipeline *self)
{
  pthread_mutex_unlock (&self->lock);
  return self->stage_times != NULL ? g_get_monotonic_time () : 0;
}

static void
end_stage (Pipeline *self, WeftStage stage, gint64 start)
{
  gint64 end = self->stage_times != NULL ? g_get_monotonic_time () : 0;

  pthread_mutex_lock (&self->lock);
  if (self->stage_times != NULL)
    self->stage_times[stage] += end - start;
}

static void
run_stage (Pipeline *self, WeftStage stage, void (*func) (gpointer data, guint slot), guint slot)
{
  gint64 start = begin_stage (self);

  func (self->data, slot);
  end_stage (self, stage, start);
}

static void
leave_stage (Pipeline *self, WeftStage stage)
{
  self->n_past[stage]++;
  broadcast_change (self);
}

static void
read_part (Pipeline *self)
{
  guint slot = self->read_slot, part = self->n_parts_started++;
  gint64 start = begin_stage (self);

  self->funcs->read (self->data, slot, part);
  end_stage (self, WEFT_STAGE_READ, start);
  if (++self->n_parts_read == self->n_parts)
    leave_stage (self, WEFT_STAGE_READ);
}

/* Waits until `n_tickets` have left `stage`, and helps with reading meanwhile. The thread that
 * commits next does not help, so that it can start at once. */
static void
await_turn (Pipeline *self, WeftStage stage, guint64 n_tickets)
{
  while (self->n_past[stage] < n_tickets)
    if (self->n_parts_started < self->n_parts
        && (stage != WEFT_STAGE_COMMIT || self->n_past[stage] + 1 < n_tickets))
      read_part (self);
    else
      await_change (self);
}

/* FALSE if there is no batch. Either way, the next ticket may claim afterwards. */
static gboolean
claim_and_read (Pipeline *self, guint slot, guint64 ticket)
{
  /* The first batch is always read: the bytes of a pipe that was cancelled at once are in it. */
  GCancellable *cancellable = ticket > 0 ? self->cancellable : NULL;
  gboolean has_claimed;
  GError *error = NULL;
  guint n_parts = 0;

  await_turn (self, WEFT_STAGE_READ, ticket);
  if ((has_claimed = !self->is_ending))
    {
      gint64 start = begin_stage (self);

      has_claimed = !g_cancellable_set_error_if_cancelled (cancellable, &error)
                    && self->funcs->claim (self->data, slot, &n_parts, &error);
      end_stage (self, WEFT_STAGE_CLAIM, start);
      self->claim_error = error;
      self->is_ending |= !has_claimed;
    }

  if (n_parts == 0)
    {
      leave_stage (self, WEFT_STAGE_READ);
      return has_claimed;
    }

  self->read_slot = slot;
  self->n_parts = n_parts;
  self->n_parts_started = self->n_parts_read = 0;
  broadcast_change (self);
  await_turn (self, WEFT_STAGE_READ, ticket + 1);
  return TRUE;
}

/* FALSE if the batch is dropped, because an earlier one failed. */
static gboolean
commit (Pipeline *self, guint slot, guint64 ticket)
{
  gboolean is_wanted;

  await_turn (self, WEFT_STAGE_COMMIT, ticket);
  if ((is_wanted = self->commit_error == NULL))
    {
      gint64 start = begin_stage (self);
      GError *error = NULL;

      self->funcs->commit (self->data, slot, &error);
      end_stage (self, WEFT_STAGE_COMMIT, start);
      self->commit_error = error;
      self->is_ending |= error != NULL;
    }
  leave_stage (self, WEFT_STAGE_COMMIT);
  return is_wanted;
}

static gpointer work (gpointer data);

static void
add_worker (Pipeline *self)
{
  Worker *worker = &self->workers[self->n_workers];

  *worker = (Worker){ self, self->n_workers };
  if (pthread_create (&worker->thread, NULL, work, worker) == 0)
    self->n_workers++;
}

static void
take_batch (Pipeline *self, guint slot)
{
  guint64 ticket = self->n_tickets++;

  if (!claim_and_read (self, slot, ticket))
    return;
  if (self->n_workers < self->max_workers && !self->is_ending)
    add_worker (self);

  run_stage (self, WEFT_STAGE_PARSE, self->funcs->parse, slot);
  if (!commit (self, slot, ticket))
    return;
  run_stage (self, WEFT_STAGE_PACK, self->funcs->pack, slot);
  await_turn (self, WEFT_STAGE_PUBLISH, ticket);
  run_stage (self, WEFT_STAGE_PUBLISH, self->funcs->publish, slot);
  leave_stage (self, WEFT_STAGE_PUBLISH);
}

/* This one is entered without the lock. */
static gpointer
work (gpointer data)
{
  const Worker *worker = data;
  Pipeline *self = worker->pipeline;

  pthread_mutex_lock (&self->lock);
  while (!self->is_ending)
    take_batch (self, worker->slot);
  pthread_mutex_unlock (&self->lock);
  return NULL;
}

gboolean
weft_pipeline_run (const WeftPipelineFuncs *funcs, gpointer data, guint n_threads,
                   gint64 *stage_times, GCancellable *cancellable, GError **error)
{
  g_autofree Worker *workers = g_new (Worker, n_threads);
  Pipeline self = { funcs,
                    data,
                    cancellable,
                    stage_times,
                    workers,
                    n_threads,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .changed = PTHREAD_COND_INITIALIZER,
                    .n_workers = 1 };

  g_return_val_if_fail (funcs != NULL, FALSE);
  g_return_val_if_fail (n_threads > 0, FALSE);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  workers[0] = (Worker){ &self };
  work (&workers[0]);
  for (guint i = 1; i < self.n_workers; i++)
    pthread_join (workers[i].thread, NULL);

  g_assert (self.n_parts_read == self.n_parts);
  if (self.commit_error == NULL && self.claim_error == NULL)
    return TRUE;
  if (self.commit_error != NULL)
    g_clear_error (&self.claim_error);
  g_propagate_error (error, self.commit_error != NULL ? self.commit_error : self.claim_error);
  return FALSE;
}
