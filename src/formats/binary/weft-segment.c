/* SPDX-License-Identifier: MIT */

#include "formats/binary/weft-segment.h"

WeftSegment *
weft_segment_new (const WeftRecording *recording, const WeftExtent *extent)
{
  WeftSegment *self = g_new0 (WeftSegment, 1);

  self->ref_count = 1;
  self->recording = recording;
  self->extent = extent;
  pthread_mutex_init (&self->lock, NULL);
  return self;
}

WeftSegment *
weft_segment_ref (WeftSegment *self)
{
  atomic_fetch_add (&self->ref_count, 1);
  return self;
}

void
weft_segment_unref (gpointer data)
{
  WeftSegment *self = data;

  if (atomic_fetch_sub (&self->ref_count, 1) > 1)
    return;

  pthread_mutex_destroy (&self->lock);
  g_clear_error (&self->error);
  g_free (self->bytes);
  g_free (self);
}

static void
load_and_unlock (WeftSegment *self)
{
  if (self->bytes == NULL && self->error == NULL)
    self->bytes = weft_recording_read_extent (self->recording, self->extent, FALSE, &self->error);
  pthread_mutex_unlock (&self->lock);
}

gboolean
weft_segment_load (WeftSegment *self)
{
  pthread_mutex_lock (&self->lock);
  load_and_unlock (self);
  return self->bytes != NULL;
}

void
weft_segment_prefetch (WeftSegment *self)
{
  if (pthread_mutex_trylock (&self->lock) == 0)
    load_and_unlock (self);
}
