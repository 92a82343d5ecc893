/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-stream-cursor.h"

#include "base/weft-error.h"
/* Over a year. */
#define LONGEST_PAUSE (G_GUINT64_CONSTANT (1) << 55)
void
weft_stream_cursor_clear (WeftStreamCursor *self)
{
  g_free (self->current.bytes);
  g_free (self->following.bytes);
}

static void
report (const WeftStreamCursor *self, WeftBatch *batch, WeftProblemKind kind, guint64 events)
{
  const WeftExtent *extent = self->current.extent;
  guint64 offset = extent->offset + (extent->packed_size == 0 ? self->page_offset : 0);

  weft_batch_add_problem (batch,
                          (WeftProblem){ kind, WEFT_WHERE_OFFSET, (gint64) offset, 1, events });
}

static void
report_damage (WeftStreamCursor *self, WeftBatch *batch)
{
  report (self, batch, WEFT_PROBLEM_BAD_PAGE, 0);
  self->lost = WEFT_LOST_UNCOUNTED;
  self->page.next = self->page.end;
}

/* 0 if there is no page there. */
static guint64
get_page_time (const WeftKernel *kernel, WeftLoadedExtent loaded, gsize offset)
{
  return loaded.bytes != NULL && offset + kernel->data_offset <= loaded.extent->size
             ? weft_get_unsigned (loaded.bytes + offset + kernel->timestamp_offset, 8,
                                  kernel->big_endian)
             : 0;
}

static inline guint64
shift_time (const WeftStreamCursor *self, guint64 time)
{
  const WeftTimeShift *shift = &self->shared->recording->time_shift;

  return shift->is_needed ? weft_time_shift_apply (shift, self->stream->cpu, time) : time;
}

static void
load_following (WeftStreamCursor *self)
{
  const WeftRecording *recording = self->shared->recording;
  guint page_size = self->stream->page_size;
  g_autoptr (GError) error = NULL;
  guint64 last_time;
  const WeftExtent *extent;

  self->following = (WeftLoadedExtent){ 0 };
  self->horizon = WEFT_TIME_MAX;
  if (self->n_loaded == self->stream->n_extents)
    return;

  extent = &g_array_index (recording->extents, WeftExtent,
                           self->stream->first_extent + self->n_loaded++);
  self->following =
      (WeftLoadedExtent){ extent, weft_recording_read_extent (recording, extent, FALSE, &error) };
  self->shared->size_read += extent->size;
  /* A last page that is only padding has no time. */
  last_time = get_page_time (&recording->kernel, self->following,
                             (gsize) (MAX (extent->size, 1) - 1) / page_size * page_size);
  if (last_time != 0)
    self->horizon = (gint64) MIN (shift_time (self, last_time), WEFT_TIME_MAX);

  if (error != NULL && !g_error_matches (error, WEFT_ERROR, WEFT_ERROR_DAMAGED)
      && atomic_compare_exchange_strong (&self->shared->error, &(GError *){ NULL }, error))
    error = NULL;
}

static gboolean
next_extent (WeftStreamCursor *self, WeftStreamSink sink)
{
  for (;;)
    {
      g_ptr_array_add (sink.spent, self->current.bytes);
      self->current = self->following;
      self->page_offset = 0;
      load_following (self);
      if (self->current.extent == NULL || self->current.bytes != NULL)
        return self->current.extent != NULL;
      report_damage (self, sink.batch);
    }
}

/* A page whose neighbours are in order, but whose own time is not between theirs, is damaged.
 * Believing it would stretch the trace over years. */
static gboolean
has_bad_timestamp (const WeftStreamCursor *self, guint64 time)
{
  const WeftKernel *kernel = &self->shared->recording->kernel;
  gsize offset = self->page_offset + self->stream->page_size;
  guint64 next = get_page_time (kernel, self->current, offset);
  guint64 after_next = get_page_time (kernel, self->current, offset + self->stream->page_size);

  if (next == 0)
    next = get_page_time (kernel, self->following, 0);
  if (next == 0)
    return self->has_had_page && time - self->page_time > LONGEST_PAUSE;
  return self->page_time <= next && (time < self->page_time || time > MAX (next, after_next));
}

static void
note_loss (WeftStreamCursor *self, WeftBatch *batch, guint64 commit, WeftText after_records)
{
  const WeftKernel *kernel = &self->shared->recording->kernel;
  guint64 count =
      commit & WEFT_RING_LOST_COUNTED && after_records.length >= kernel->long_size
          ? weft_get_unsigned (after_records.data, kernel->long_size, kernel->big_endian)
          : 0;

  count = count < WEFT_LOST_UNCOUNTED ? count : 0;
  report (self, batch, self->has_had_page ? WEFT_PROBLEM_LOST_EVENTS : WEFT_PROBLEM_OVERWRITTEN,
          count);
  self->lost = weft_add_lost (self->lost, count);
}

static void
open_page (WeftStreamCursor *self, WeftBatch *batch)
{
  const WeftKernel *kernel = &self->shared->recording->kernel;
  WeftText page = { self->current.bytes + self->page_offset,
                    MIN (self->stream->page_size, self->current.extent->size - self->page_offset) };
  guint64 time = get_page_time (kernel, self->current, self->page_offset);
  guint64 commit = page.length >= kernel->data_offset ? weft_get_unsigned (
                       page.data + kernel->commit_offset, kernel->long_size, kernel->big_endian)
                                                      : 0;
  gsize length = kernel->is_hongmeng ? commit : commit & WEFT_RING_LENGTH_MASK;
  WeftText records = weft_text_after (page, MIN (kernel->data_offset, page.length));

  self->page =
      weft_ring_page_of (kernel, (WeftText){ records.data, MIN (length, records.length) }, time);
  /* Recorders pad a stream's end with zeros; in its middle they are a hole. */
  if (commit == 0
      && (time != 0
          || (self->following.extent == NULL
              && get_page_time (kernel, self->current, self->page_offset + page.length) == 0)))
    return;

  if (commit == 0 || length > self->stream->page_size - kernel->data_offset
      || has_bad_timestamp (self, time))
    {
      report_damage (self, batch);
      return;
    }
  if (commit & WEFT_RING_LOST)
    note_loss (self, batch, commit, weft_text_after (records, MIN (length, records.length)));
  if (length > records.length && !self->stream->is_cut)
    report (self, batch, WEFT_PROBLEM_TRUNCATED, 0);
  self->page_time = time;
  self->has_had_page = TRUE;
}

static gboolean
next_page (WeftStreamCursor *self, WeftStreamSink sink)
{
  self->page_offset += self->stream->page_size;
  if ((self->current.extent == NULL || self->page_offset >= self->current.extent->size)
      && !next_extent (self, sink))
    return FALSE;
  open_page (self, sink.batch);
  return TRUE;
}

static gboolean
is_at_truncation (const WeftStreamCursor *self)
{
  return self->page.end == self->current.bytes + self->current.extent->size
         && self->current.extent->size % self->stream->page_size != 0;
}

void
weft_stream_cursor_settle (WeftStreamCursor *self, WeftRingStep step, WeftStreamSink sink)
{
  for (;; step = weft_ring_page_step (&self->page))
    {
      if (step == WEFT_RING_EVENT
          && (self->time = (gint64) MIN (shift_time (self, self->page.time), WEFT_TIME_MAX))
                 < WEFT_TIME_MAX)
        return;

      if (step == WEFT_RING_DAMAGED && is_at_truncation (self))
        self->lost = WEFT_LOST_UNCOUNTED;
      else if (step != WEFT_RING_END)
        report_damage (self, sink.batch);
      if (!next_page (self, sink))
        break;
    }

  self->time = WEFT_TIME_MAX;
  if (self->lost > 0 || self->stream->is_cut || self->stream->has_dropped)
    weft_batch_lose_tail (sink.batch, self->stream->cpu, self->stream->instance);
}

void
weft_stream_cursor_start (WeftStreamCursor *self, WeftStreamSink sink)
{
  load_following (self);
  weft_stream_cursor_settle (self, WEFT_RING_END, sink);
}
