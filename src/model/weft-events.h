/* SPDX-License-Identifier: MIT */

/* Walking the events of one type through their index, and adding events to a trace. An iterator
 * borrows its trace, and is for one thread at a time. */

#pragma once

#include "model/weft-trace.h"
#include "store/weft-packed-column.h"

#define WEFT_ANY_EVENT_TYPE G_MAXUINT
/* A stored event is its time, its place, and a word with all the rest. */
#define WEFT_EVENT_WORDS 3

typedef struct
{
  const WeftTrace *trace;
  guint type;
  guint64 next;
  guint64 end;
  guint64 block_end; /* `next` is in a block that has the type for as long as it is below this */
  guint64 entry;     /* the entry in the type's index for the next block */
  guint64 unpacked_end;
  gboolean is_rare; /* then only the last word, which has the type, is unpacked */
  guint64 words[WEFT_EVENT_WORDS][WEFT_UNPACKED_ROWS];
  /* What weft_event_iter_next() found */
  guint64 index;
  WeftEvent event;
} WeftEventIter;

/* Over the events of `type` in `range`, both ends included. The type may be WEFT_ANY_EVENT_TYPE, or
 * one that the trace does not have. */
WeftEventIter weft_event_iter (const WeftTrace *trace, guint type, WeftRange range);
gboolean weft_event_iter_next (WeftEventIter *self);

/* Whether that CPU was still being recorded in the second half of `range`. A state that seems to
 * last until the trace ends may only mean that its CPU's buffer filled up first. */
gboolean weft_trace_cpu_saw_end (const WeftTrace *trace, guint cpu, WeftRange range);

#define WEFT_EVENT_TYPE_SHIFT WEFT_THREAD_BITS
#define WEFT_EVENT_CONTEXT_SHIFT (WEFT_EVENT_TYPE_SHIFT + 16)
#define WEFT_EVENT_CPU_SHIFT (WEFT_EVENT_CONTEXT_SHIFT + 2)

/* Consecutive events waiting to be added to a trace. Several buffers can be packed in parallel, and
 * are then added in order. Starts zeroed. */
typedef struct
{
  guint64 first; /* the index that its first event will have */
  guint64 (*rows)[WEFT_EVENT_WORDS];
  gsize length;
  gsize capacity;
  GArray *blocks;  /* filled by weft_event_buffer_pack() */
  GArray *tallies; /* likewise */
} WeftEventBuffer;

void weft_event_buffer_clear (WeftEventBuffer *self);
void weft_event_buffer_reserve (WeftEventBuffer *self, gsize n_more);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftEventBuffer, weft_event_buffer_clear)

/* Fills one of a buffer's rows. */
static inline void
weft_event_encode (const WeftEvent *event, guint64 *row)
{
  row[0] = (guint64) event->time;
  row[1] = event->place;
  row[2] = ((event->thread + WEFT_THREAD_BIAS) & WEFT_NO_THREAD)
           | (guint64) event->type << WEFT_EVENT_TYPE_SHIFT
           | (guint64) event->context << WEFT_EVENT_CONTEXT_SHIFT
           | (guint64) event->cpu << WEFT_EVENT_CPU_SHIFT;
}

static inline void
weft_event_buffer_add (WeftEventBuffer *self, const WeftEvent *event)
{
  if (G_UNLIKELY (self->length == self->capacity))
    weft_event_buffer_reserve (self, 1);
  weft_event_encode (event, self->rows[self->length++]);
}

/* Packs the whole blocks that it has. Any thread may call it. */
void weft_event_buffer_pack (WeftEventBuffer *self, WeftTrace *trace);
/* For the thread that builds the trace. The buffer has been packed, and is empty afterwards. */
void weft_trace_add_events (WeftTrace *self, WeftEventBuffer *buffer);
