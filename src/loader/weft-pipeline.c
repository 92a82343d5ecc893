/* SPDX-License-Identifier: MIT */

#include "loader/weft-pipeline.h"

#include <pthread.h>
#include <sched.h>

/* Enough that the other threads can parse on while the next batch to commit is late. */
#define BATCHES_PER_THREAD 2
#define BUSY_WAIT_USEC 500

typedef struct
{
  WeftBatch batch;
  gboolean is_parsed;
} Slot;

/* The lock is a pthread mutex because ThreadSanitizer cannot see through GMutex. */
typedef struct
{
  WeftReader *reader;
  WeftPipelineClient client;
  GCancellable *cancellable;
  Slot *ring;
  guint n_slots;

  pthread_mutex_t lock;
  pthread_cond_t changed;
  _Atomic guint n_changes;
  guint64 n_claimed;
  guint64 n_committed;
  gboolean claiming;
  gboolean exhausted;
  GError *read_error;
  GError *commit_error;
} Pipeline;

/* All of these are entered and left with the lock held. */

static void
announce (Pipeline *self)
{
  self->n_changes++;
  pthread_cond_broadcast (&self->changed);
}

/* Waking a core takes about as long as the wait for a batch, so a thread does not sleep at once. */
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

static void
commit (Pipeline *self, Slot *slot)
{
  GError *error = NULL;

  pthread_mutex_unlock (&self->lock);
  if (self->reader->format->settle != NULL)
    self->reader->format->settle (self->reader, &slot->batch);
  self->client.commit (self->client.data, &slot->batch, &error);
  pthread_mutex_lock (&self->lock);

  slot->is_parsed = FALSE;
  self->commit_error = error;
  self->n_committed++;
  announce (self);
}

static gboolean
can_claim (const Pipeline *self)
{
  return !self->claiming && !self->exhausted && self->n_claimed - self->n_committed < self->n_slots;
}

static void
claim_and_parse (Pipeline *self)
{
  const WeftFormat *format = self->reader->format;
  Slot *slot = &self->ring[self->n_claimed % self->n_slots];
  /* The first batch is always read: the bytes of a pipe that was cancelled at once are in it. */
  GCancellable *cancellable = self->n_claimed > 0 ? self->cancellable : NULL;
  GError *error = NULL;
  gboolean claimed;

  self->claiming = TRUE;
  pthread_mutex_unlock (&self->lock);
  weft_batch_reset (&slot->batch);
  claimed = !g_cancellable_set_error_if_cancelled (cancellable, &error)
            && format->claim (self->reader, &slot->batch, &error);
  pthread_mutex_lock (&self->lock);

  self->claiming = FALSE;
  self->exhausted = !claimed;
  self->read_error = error;
  self->n_claimed += claimed;
  announce (self);
  if (!claimed)
    return;

  pthread_mutex_unlock (&self->lock);
  format->parse (self->reader, &slot->batch);
  pthread_mutex_lock (&self->lock);
  slot->is_parsed = TRUE;
  announce (self);
}

static void
assist (Pipeline *self)
{
  pthread_mutex_unlock (&self->lock);
  self->client.assist (self->client.data);
  pthread_mutex_lock (&self->lock);
}

/* These two are entered without the lock. */

static gpointer
help (gpointer data)
{
  Pipeline *self = data;

  pthread_mutex_lock (&self->lock);
  while (self->commit_error == NULL && !self->exhausted)
    if (self->client.has_chore (self->client.data))
      assist (self);
    else if (can_claim (self))
      claim_and_parse (self);
    else
      await_change (self);
  pthread_mutex_unlock (&self->lock);
  return NULL;
}

/* One thread commits every batch, so that the decoders' state stays in one core's cache. */
static void
lead (Pipeline *self)
{
  pthread_mutex_lock (&self->lock);
  while (self->commit_error == NULL && !(self->exhausted && self->n_committed == self->n_claimed))
    {
      Slot *next = &self->ring[self->n_committed % self->n_slots];

      if (next->is_parsed)
        commit (self, next);
      else if (can_claim (self))
        claim_and_parse (self);
      else
        await_change (self);
    }
  pthread_mutex_unlock (&self->lock);
}

gboolean
weft_pipeline_run (WeftReader *reader, guint n_threads, WeftPipelineClient client,
                   GCancellable *cancellable, GError **error)
{
  guint n_slots = n_threads > 1 ? n_threads * BATCHES_PER_THREAD : 1;
  g_autofree Slot *ring = g_new0 (Slot, n_slots);
  Pipeline self = { reader,
                    client,
                    cancellable,
                    ring,
                    n_slots,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .changed = PTHREAD_COND_INITIALIZER };
  g_autofree pthread_t *helpers = g_new (pthread_t, n_threads);
  guint n_helpers = 0;

  for (guint i = 0; i < n_slots; i++)
    weft_batch_init (&ring[i].batch);
  while (n_helpers + 1 < n_threads && pthread_create (&helpers[n_helpers], NULL, help, &self) == 0)
    n_helpers++;
  lead (&self);
  while (n_helpers > 0)
    pthread_join (helpers[--n_helpers], NULL);
  for (guint i = 0; i < n_slots; i++)
    weft_batch_clear (&ring[i].batch);

  if (self.commit_error == NULL && self.read_error == NULL)
    return TRUE;

  if (self.commit_error != NULL)
    g_clear_error (&self.read_error);
  g_propagate_error (error, self.commit_error != NULL ? self.commit_error : self.read_error);
  return FALSE;
}
