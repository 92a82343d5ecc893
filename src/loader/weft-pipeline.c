/* SPDX-License-Identifier: MIT */

#include "loader/weft-pipeline.h"

#include <pthread.h>
#include <sched.h>

/* A second batch gives a thread something to do while its first waits for its turn. */
#define BATCHES_PER_THREAD 2
#define BUSY_WAIT_USEC 500

/* Each thread takes its own batches through every stage, so their records never move between
 * cores. The lock is a pthread mutex because ThreadSanitizer cannot see through GMutex. */
typedef struct
{
  WeftReader *reader;
  WeftPipelineClient client;
  GCancellable *cancellable;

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

typedef struct
{
  WeftBatch batch;
  guint64 turn;
} Slot;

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

  self->commit_error = error;
  self->n_committed++;
  announce (self);
}

static gboolean
claim_and_parse (Pipeline *self, Slot *slot)
{
  const WeftFormat *format = self->reader->format;
  GError *error = NULL;
  gboolean claimed;

  self->claiming = TRUE;
  slot->turn = self->n_claimed;
  pthread_mutex_unlock (&self->lock);
  weft_batch_reset (&slot->batch);
  /* The first batch is always read: the bytes of a pipe that was cancelled at once are in it. */
  claimed = (slot->turn == 0 || !g_cancellable_set_error_if_cancelled (self->cancellable, &error))
            && format->claim (self->reader, &slot->batch, &error);
  pthread_mutex_lock (&self->lock);

  self->claiming = FALSE;
  self->exhausted = !claimed;
  self->read_error = error;
  self->n_claimed++;
  announce (self);
  if (!claimed)
    return FALSE;

  pthread_mutex_unlock (&self->lock);
  format->parse (self->reader, &slot->batch);
  pthread_mutex_lock (&self->lock);
  return TRUE;
}

static void
assist (Pipeline *self)
{
  pthread_mutex_unlock (&self->lock);
  self->client.assist (self->client.data);
  pthread_mutex_lock (&self->lock);
}

/* A thread that always has a second batch in hand would never come to its chores. */
static guint
get_batch_limit (const Pipeline *self)
{
  return self->client.has_chore (self->client.data) ? 1 : BATCHES_PER_THREAD;
}

static gpointer
work (gpointer data)
{
  Pipeline *self = data;
  Slot slots[BATCHES_PER_THREAD];
  guint64 n_parsed = 0, n_done = 0;

  for (guint i = 0; i < BATCHES_PER_THREAD; i++)
    weft_batch_init (&slots[i].batch);

  pthread_mutex_lock (&self->lock);
  while (self->commit_error == NULL && !(self->exhausted && n_done == n_parsed))
    if (n_done < n_parsed && slots[n_done % BATCHES_PER_THREAD].turn == self->n_committed)
      {
        commit (self, &slots[n_done++ % BATCHES_PER_THREAD]);
        /* Only with no batch in hand, for the other threads would have to wait for it. */
        if (n_done == n_parsed)
          assist (self);
      }
    else if (!self->claiming && !self->exhausted && n_parsed - n_done < get_batch_limit (self))
      n_parsed += claim_and_parse (self, &slots[n_parsed % BATCHES_PER_THREAD]);
    else
      await_change (self);
  pthread_mutex_unlock (&self->lock);

  for (guint i = 0; i < BATCHES_PER_THREAD; i++)
    weft_batch_clear (&slots[i].batch);
  return NULL;
}

gboolean
weft_pipeline_run (WeftReader *reader, guint n_threads, WeftPipelineClient client,
                   GCancellable *cancellable, GError **error)
{
  Pipeline self = { reader, client, cancellable, .lock = PTHREAD_MUTEX_INITIALIZER,
                    .changed = PTHREAD_COND_INITIALIZER };
  g_autofree pthread_t *helpers = g_new (pthread_t, n_threads);
  guint n_helpers = 0;

  while (n_helpers + 1 < n_threads && pthread_create (&helpers[n_helpers], NULL, work, &self) == 0)
    n_helpers++;
  work (&self);
  while (n_helpers > 0)
    pthread_join (helpers[--n_helpers], NULL);

  if (self.commit_error == NULL && self.read_error == NULL)
    return TRUE;

  if (self.commit_error != NULL)
    g_clear_error (&self.read_error);
  g_propagate_error (error, self.commit_error != NULL ? self.commit_error : self.read_error);
  return FALSE;
}
