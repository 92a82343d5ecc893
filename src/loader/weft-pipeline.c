/* SPDX-License-Identifier: MIT */

#include "loader/weft-pipeline.h"

#include <pthread.h>

#define SLOTS_PER_THREAD 3

typedef struct
{
  WeftBatch batch;
  gboolean parsed;
} Slot;

/* No thread has a stage of its own: each takes whatever is most urgent, so the cores stay busy
 * however the work divides between the stages. The lock is a pthread mutex because
 * ThreadSanitizer cannot see through GMutex. */
typedef struct
{
  WeftReader *reader;
  WeftPipelineClient client;
  GCancellable *cancellable;

  pthread_mutex_t lock;
  pthread_cond_t changed;
  Slot *slots;
  guint n_slots;
  guint64 n_claimed;
  guint64 n_committed;
  gboolean claiming;
  gboolean committing;
  gboolean exhausted;
  GError *read_error;
  GError *commit_error;
} Pipeline;

/* Both are entered and left with the lock held. */

static void
commit_next (Pipeline *self, Slot *slot)
{
  GError *error = NULL;

  self->committing = TRUE;
  pthread_mutex_unlock (&self->lock);
  if (self->reader->format->settle != NULL)
    self->reader->format->settle (self->reader, &slot->batch);
  self->client.commit (self->client.data, &slot->batch, &error);
  pthread_mutex_lock (&self->lock);

  self->committing = FALSE;
  self->commit_error = error;
  self->n_committed++;
  slot->parsed = FALSE;
  pthread_cond_broadcast (&self->changed);
}

static void
read_next (Pipeline *self, Slot *slot)
{
  const WeftFormat *format = self->reader->format;
  GError *error = NULL;
  gboolean claimed;

  self->claiming = TRUE;
  pthread_mutex_unlock (&self->lock);
  weft_batch_reset (&slot->batch);
  /* The first batch is always read: the bytes of a pipe that was cancelled at once are in it. */
  claimed =
      (self->n_claimed == 0 || !g_cancellable_set_error_if_cancelled (self->cancellable, &error))
      && format->claim (self->reader, &slot->batch, &error);
  pthread_mutex_lock (&self->lock);

  self->claiming = FALSE;
  self->exhausted = !claimed;
  self->read_error = error;
  self->n_claimed += claimed != FALSE;
  pthread_cond_broadcast (&self->changed);
  if (!claimed)
    return;

  pthread_mutex_unlock (&self->lock);
  format->parse (self->reader, &slot->batch);
  self->client.assist (self->client.data);
  pthread_mutex_lock (&self->lock);
  slot->parsed = TRUE;
}

static gpointer
work (gpointer data)
{
  Pipeline *self = data;

  pthread_mutex_lock (&self->lock);
  while (self->commit_error == NULL && !(self->exhausted && self->n_committed == self->n_claimed))
    {
      Slot *oldest = &self->slots[self->n_committed % self->n_slots];

      if (!self->committing && oldest->parsed)
        commit_next (self, oldest);
      else if (!self->claiming && !self->exhausted
               && self->n_claimed - self->n_committed < self->n_slots)
        read_next (self, &self->slots[self->n_claimed % self->n_slots]);
      else
        pthread_cond_wait (&self->changed, &self->lock);
    }
  pthread_mutex_unlock (&self->lock);
  return NULL;
}

gboolean
weft_pipeline_run (WeftReader *reader, guint n_threads, WeftPipelineClient client,
                   GCancellable *cancellable, GError **error)
{
  Pipeline self = { reader,
                    client,
                    cancellable,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .changed = PTHREAD_COND_INITIALIZER,
                    .n_slots = n_threads * SLOTS_PER_THREAD };
  g_autofree Slot *slots = g_new0 (Slot, self.n_slots);
  g_autofree pthread_t *helpers = g_new (pthread_t, n_threads);
  guint n_helpers = 0;

  self.slots = slots;
  for (guint i = 0; i < self.n_slots; i++)
    weft_batch_init (&slots[i].batch);

  while (n_helpers + 1 < n_threads && pthread_create (&helpers[n_helpers], NULL, work, &self) == 0)
    n_helpers++;
  work (&self);
  while (n_helpers > 0)
    pthread_join (helpers[--n_helpers], NULL);

  for (guint i = 0; i < self.n_slots; i++)
    weft_batch_clear (&slots[i].batch);
  if (self.commit_error == NULL && self.read_error == NULL)
    return TRUE;

  if (self.commit_error != NULL)
    g_clear_error (&self.read_error);
  g_propagate_error (error, self.commit_error != NULL ? self.commit_error : self.read_error);
  return FALSE;
}
