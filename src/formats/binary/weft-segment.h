/* SPDX-License-Identifier: MIT */

/* An extent in memory. It is asked for ahead of time, and whichever thread gets to it first reads
 * and unpacks it, which is how packed chunks come to be unpacked in parallel. */

#pragma once

#include "formats/binary/weft-recording.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct
{
  atomic_int ref_count;
  const WeftRecording *recording;
  const WeftExtent *extent;

  pthread_mutex_t lock;
  char *bytes; /* once loaded, either this or the error is set */
  GError *error;
} WeftSegment;

WeftSegment *weft_segment_new (const WeftRecording *recording, const WeftExtent *extent);
WeftSegment *weft_segment_ref (WeftSegment *self);
void weft_segment_unref (gpointer self);

/* Returns whether it has its bytes, after waiting for another thread that is loading it. */
gboolean weft_segment_load (WeftSegment *self);
/* Loads it unless another thread is at it. */
void weft_segment_prefetch (WeftSegment *self);
