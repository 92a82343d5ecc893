/* SPDX-License-Identifier: MIT */

#include "formats/binary/weft-merge.h"

#include "base/weft-error.h"
#include "base/weft-heap.h"
#include "formats/binary/weft-ring-page.h"

#define PREFETCH_DISTANCE 320
/* Over a year. */
#define LONGEST_PAUSE (G_GUINT64_CONSTANT (1) << 55)
#define MAX_AHEAD 8
/* Streams read fewer extents ahead when there are many of them. */
#define TOTAL_AHEAD 64

typedef struct
{
  WeftRingPage page;
  const WeftStream *stream;
  const char *bytes;   /* of the current segment */
  guint64 place;       /* likewise */
  guint32 lost;        /* before the next event */
  guint64 listed_turn; /* in which the current segment was last given out */

  WeftSegment *segment;
  gsize page_offset;
  guint64 page_time;
  gboolean has_had_page;
  GQueue ahead;
  guint n_asked;
} Cursor;

struct _WeftMerge
{
  const WeftRecording *recording;
  Cursor *cursors;
  WeftHeap heap;
  guint n_ahead;
  guint64 size_read;
  GError *error;

  /* This turn's */
  guint64 turn;
  WeftMerged *merged;
  WeftBatch *batch;
};

WeftMerge *
weft_merge_new (const WeftRecording *recording)
{
  WeftMerge *self = g_new0 (WeftMerge, 1);

  self->recording = recording;
  self->cursors = g_new0 (Cursor, recording->streams->len);
  self->n_ahead = CLAMP (TOTAL_AHEAD / MAX (recording->streams->len, 1), 1, MAX_AHEAD);
  return self;
}

void
weft_merge_free (WeftMerge *self)
{
  for (guint i = 0; i < self->recording->streams->len; i++)
    {
      g_clear_pointer (&self->cursors[i].segment, weft_segment_unref);
      g_queue_clear_full (&self->cursors[i].ahead, weft_segment_unref);
    }
  weft_heap_clear (&self->heap);
  g_clear_error (&self->error);
  g_free (self->cursors);
  g_free (self);
}

static void
report (WeftMerge *self, const Cursor *cursor, WeftProblemKind kind, guint64 events)
{
  const WeftExtent *extent = cursor->segment->extent;
  guint64 offset = extent->offset + (extent->packed_size == 0 ? cursor->page_offset : 0);

  weft_batch_add_problem (self->batch,
                          (WeftProblem){ kind, WEFT_WHERE_OFFSET, (gint64) offset, 1, events });
}

static void
report_damage (WeftMerge *self, Cursor *cursor)
{
  report (self, cursor, WEFT_PROBLEM_BAD_PAGE, 0);
  cursor->lost = WEFT_LOST_UNCOUNTED;
  cursor->page.next = cursor->page.end;
}

static void
ask_ahead (WeftMerge *self, Cursor *cursor)
{
  const WeftStream *stream = cursor->stream;

  for (; cursor->ahead.length < self->n_ahead && cursor->n_asked < stream->n_extents;
       cursor->n_asked++)
    {
      WeftSegment *segment = weft_segment_new (
          self->recording, &g_array_index (self->recording->extents, WeftExtent,
                                           stream->first_extent + cursor->n_asked));

      g_queue_push_tail (&cursor->ahead, segment);
      g_ptr_array_add (self->merged->wanted, weft_segment_ref (segment));
    }
}

static gboolean
next_segment (WeftMerge *self, Cursor *cursor)
{
  for (;;)
    {
      g_clear_pointer (&cursor->segment, weft_segment_unref);
      if ((cursor->segment = g_queue_pop_head (&cursor->ahead)) == NULL)
        return FALSE;

      ask_ahead (self, cursor);
      self->size_read += cursor->segment->extent->size;
      cursor->page_offset = 0;
      cursor->listed_turn = 0;
      if (weft_segment_load (cursor->segment))
        break;

      if (self->error == NULL
          && !g_error_matches (cursor->segment->error, WEFT_ERROR, WEFT_ERROR_DAMAGED))
        self->error = g_error_copy (cursor->segment->error);
      report_damage (self, cursor);
    }
  cursor->bytes = cursor->segment->bytes;
  cursor->place = cursor->segment->extent->place;
  return TRUE;
}

/* 0 if there is no page there. */
static guint64
get_page_time (const WeftKernel *kernel, const WeftSegment *segment, gsize offset)
{
  return offset + kernel->data_offset <= segment->extent->size ? weft_get_unsigned (
             segment->bytes + offset + kernel->timestamp_offset, 8, kernel->big_endian)
                                                               : 0;
}

/* A page whose neighbours are in order, but whose own time is not between theirs, is damaged.
 * Believing it would stretch the trace over years. */
static gboolean
is_out_of_place (const WeftKernel *kernel, Cursor *cursor, guint64 time)
{
  gsize offset = cursor->page_offset + cursor->stream->page_size;
  guint64 next = get_page_time (kernel, cursor->segment, offset);
  guint64 after_next = get_page_time (kernel, cursor->segment, offset + cursor->stream->page_size);
  WeftSegment *following = g_queue_peek_head (&cursor->ahead);

  if (next == 0 && following != NULL && weft_segment_load (following))
    next = get_page_time (kernel, following, 0);
  if (next == 0)
    return cursor->has_had_page && time - cursor->page_time > LONGEST_PAUSE;
  return cursor->page_time <= next && (time < cursor->page_time || time > MAX (next, after_next));
}

static void
note_loss (WeftMerge *self, Cursor *cursor, guint64 commit, WeftText after_records)
{
  const WeftKernel *kernel = &self->recording->kernel;
  guint64 count =
      commit & WEFT_RING_LOST_COUNTED && after_records.length >= kernel->long_size
          ? weft_get_unsigned (after_records.data, kernel->long_size, kernel->big_endian)
          : 0;

  count = count < WEFT_LOST_UNCOUNTED ? count : 0;
  report (self, cursor, cursor->has_had_page ? WEFT_PROBLEM_LOST_EVENTS : WEFT_PROBLEM_OVERWRITTEN,
          count);
  cursor->lost = weft_add_lost (cursor->lost, count);
}

static void
open_page (WeftMerge *self, Cursor *cursor)
{
  const WeftKernel *kernel = &self->recording->kernel;
  WeftText page = { cursor->bytes + cursor->page_offset,
                    MIN (cursor->stream->page_size,
                         cursor->segment->extent->size - cursor->page_offset) };
  guint64 time = get_page_time (kernel, cursor->segment, cursor->page_offset);
  guint64 commit = page.length >= kernel->data_offset ? weft_get_unsigned (
                       page.data + kernel->commit_offset, kernel->long_size, kernel->big_endian)
                                                      : 0;
  gsize length = commit & WEFT_RING_LENGTH_MASK;
  WeftText records = weft_text_after (page, MIN (kernel->data_offset, page.length));

  cursor->page = (WeftRingPage){ records.data, records.data + MIN (length, records.length), time,
                                 kernel->big_endian };
  /* Recorders pad a stream's end with zeros; in its middle they are a hole. */
  if (commit == 0
      && (time != 0
          || (cursor->ahead.length == 0
              && get_page_time (kernel, cursor->segment, cursor->page_offset + page.length) == 0)))
    return;

  if (commit == 0 || length > cursor->stream->page_size - kernel->data_offset
      || is_out_of_place (kernel, cursor, time))
    {
      report_damage (self, cursor);
      return;
    }
  if (commit & WEFT_RING_LOST)
    note_loss (self, cursor, commit, weft_text_after (records, MIN (length, records.length)));
  if (length > records.length && !cursor->stream->is_cut)
    report (self, cursor, WEFT_PROBLEM_TRUNCATED, 0);
  cursor->page_time = time;
  cursor->has_had_page = TRUE;
}

static gboolean
next_page (WeftMerge *self, Cursor *cursor)
{
  cursor->page_offset += cursor->stream->page_size;
  if ((cursor->segment == NULL || cursor->page_offset >= cursor->segment->extent->size)
      && !next_segment (self, cursor))
    return FALSE;
  open_page (self, cursor);
  return TRUE;
}

static gboolean
is_at_cut (const Cursor *cursor)
{
  return cursor->page.end == cursor->bytes + cursor->segment->extent->size
         && cursor->segment->extent->size % cursor->stream->page_size != 0;
}

/* The time of the stream's next event, or -1 at its end. `step` is the one just taken. */
static gint64
settle (WeftMerge *self, Cursor *cursor, WeftRingStep step)
{
  const WeftTimeShift *shift = &self->recording->time_shift;

  for (;; step = weft_ring_page_step (&cursor->page))
    {
      if (G_LIKELY (step == WEFT_RING_EVENT))
        {
          guint64 time = shift->is_needed
                             ? weft_time_shift_apply (shift, cursor->stream->cpu, cursor->page.time)
                             : cursor->page.time;

          if (G_LIKELY (time < WEFT_TIME_MAX))
            return (gint64) time;
        }
      if (step == WEFT_RING_DAMAGED && is_at_cut (cursor))
        cursor->lost = WEFT_LOST_UNCOUNTED;
      else if (step != WEFT_RING_END)
        report_damage (self, cursor);

      if (!next_page (self, cursor))
        break;
    }

  if (cursor->lost > 0 || cursor->stream->is_cut || cursor->stream->has_dropped)
    weft_batch_lose_tail (self->batch, cursor->stream->cpu, cursor->stream->instance);
  return -1;
}

static void
start (WeftMerge *self)
{
  const GArray *streams = self->recording->streams;

  for (guint i = 0; i < streams->len; i++)
    {
      Cursor *cursor = &self->cursors[i];
      gint64 time;

      cursor->stream = &g_array_index (streams, WeftStream, i);
      ask_ahead (self, cursor);
      time = settle (self, cursor, WEFT_RING_END);
      if (time >= 0)
        weft_heap_push (&self->heap,
                        (WeftHeapEntry){ time, (guint64) cursor->stream->cpu << 32 | i, cursor });
    }
}

/* Takes the earliest stream's events for as long as they lie in one page and before all others. */
G_ALWAYS_INLINE static inline void
take_run (WeftMerge *self, gboolean big_endian)
{
  Cursor *cursor = self->heap.entries[0].data;
  gboolean is_shifted = self->recording->time_shift.is_needed;
  guint64 until =
      is_shifted ? 0 : (guint64) MIN (weft_heap_get_second_time (&self->heap), WEFT_TIME_MAX);
  gint64 time = self->heap.entries[0].time;
  WeftRecord *record = self->batch->records + self->batch->n_records;
  const WeftRecord *end = self->batch->records + self->merged->capacity;
  WeftText *payload = self->merged->payloads + self->batch->n_records;
  WeftRingPage page = cursor->page;
  guint32 lost = cursor->lost;
  WeftRingStep step;

  if (G_UNLIKELY (cursor->listed_turn != self->turn))
    g_ptr_array_add (self->merged->segments, weft_segment_ref (cursor->segment));
  cursor->listed_turn = self->turn;
  page.big_endian = big_endian;
  do
    {
      record->time = time;
      record->place = cursor->place + (guint64) (page.record - cursor->bytes);
      record->lost = lost;
      record->cpu = (guint16) cursor->stream->cpu;
      record->instance = (guint8) cursor->stream->instance;
      *payload++ = page.payload;
      /* The processor cannot follow this many streams by itself. */
      __builtin_prefetch (page.next + PREFETCH_DISTANCE);
      step = weft_ring_page_step (&page);
      time = (gint64) page.time;
      lost = 0;
    }
  while (++record < end && step == WEFT_RING_EVENT && page.time < until);

  self->batch->n_records = (gsize) (record - self->batch->records);
  cursor->page = page;
  cursor->lost = 0;
  if (G_UNLIKELY (step != WEFT_RING_EVENT || is_shifted || page.time >= WEFT_TIME_MAX))
    time = settle (self, cursor, step);
  if (time >= 0)
    weft_heap_retime_first (&self->heap, time);
  else
    weft_heap_pop (&self->heap);
}

gboolean
weft_merge_next (WeftMerge *self, WeftMerged *merged, WeftBatch *batch, GError **error)
{
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  if (self->error != NULL || (self->turn > 0 && self->heap.length == 0))
    return FALSE;

  self->merged = merged;
  self->batch = batch;
  g_ptr_array_set_size (merged->segments, 0);
  g_ptr_array_set_size (merged->wanted, 0);
  if (self->turn++ == 0)
    start (self);

  while (batch->capacity < merged->capacity)
    weft_batch_grow (batch);
  while (batch->n_records < merged->capacity && self->heap.length > 0)
    if (self->recording->kernel.big_endian)
      take_run (self, TRUE);
    else
      take_run (self, FALSE);
  batch->progress = (double) self->size_read / (double) MAX (self->recording->total_size, 1);
  return TRUE;
}
