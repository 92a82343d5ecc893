/* SPDX-License-Identifier: MIT */

#include "import/common/weft-staging.h"

#include "base/weft-json.h"

#define BATCH_EVENTS 2048
#define CAPACITY_STEP 4096
#define MOST_UNCHECKED_BYTES ((gsize) 1 << 20)
/* Cancellation is checked after moving this many events. */
#define MERGE_STEP 65536
/* A run this short is likely to be sorted already. */
#define SHORT_RUN 32

/* The scan's share of the reported progress. */
#define SCAN_SHARE 0.5

gboolean
weft_staging_init (WeftStaging *self, const WeftReadOptions *options, GError **error)
{
  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (options != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  *self = (WeftStaging){ .batch_size = options->batch_size > 0 ? MAX (options->batch_size / 64, 1)
                                                               : BATCH_EVENTS,

                         .progress = -1 };
  if (weft_arena_init (&self->bodies, error) && weft_arena_init (&self->order, error))
    self->events = weft_arena_at (&self->order, 0);
  else
    weft_staging_clear (self, FALSE);
  return self->events != NULL;
}

void
weft_staging_clear (WeftStaging *self, gboolean keeps_bodies)
{
  weft_arena_clear (&self->order);
  self->events = NULL;
  g_clear_error (&self->failure);
  if (!keeps_bodies)
    weft_arena_clear (&self->bodies);
}

const WeftStagedPart *
weft_staging_begin_parse (WeftStaging *self, const WeftBatch *batch)
{
  const WeftStagedPart *part = batch->scratch;

  if (part->n_events == 0)
    {
      weft_arena_prefault (&self->bodies);
      weft_arena_prefault (&self->order);
    }
  return part;
}

gboolean
weft_staging_make_room (WeftStaging *self)
{
  self->check_at = self->bodies.used + self->order.used + MOST_UNCHECKED_BYTES;
  return !g_cancellable_set_error_if_cancelled (self->cancellable, &self->failure)
         && weft_arena_make_room (&self->bodies, &self->failure)
         && weft_arena_make_room (&self->order, &self->failure)
         /* Enough memory must remain to decode the events. */
         && (self->n_unchecked % 4096 != 1 || weft_check_memory_left (1, &self->failure));
}

void
weft_staging_grow (WeftStaging *self)
{
  weft_arena_alloc (&self->order, CAPACITY_STEP * sizeof *self->events);
  self->capacity += CAPACITY_STEP;
}

WeftText
weft_staging_keep (WeftStaging *self, WeftText text)
{
  if (text.data != NULL)
    text.data =
        memcpy (weft_arena_at (&self->bodies, weft_arena_alloc (&self->bodies, text.length + 1)),
                text.data, text.length);
  return text;
}

/* How many of the events are no later than `time`. */
static gsize
count_until (const WeftStagedEvent *events, gsize n, gint64 time)
{
  gsize low = 0;

  for (gsize high = n; low < high;)
    if (events[low + (high - low) / 2].time <= time)
      low += (high - low) / 2 + 1;
    else
      high = low + (high - low) / 2;
  return low;
}

static gboolean
must_stop (const WeftStaging *self, gsize n_moved)
{
  return n_moved >= MERGE_STEP && g_cancellable_is_cancelled (self->cancellable);
}

/* Only the part in which the two sorted halves overlap is moved. */
static void
merge (WeftStaging *self, WeftStagedEvent *events, gsize middle, gsize n)
{
  gsize settled = count_until (events, middle, events[middle].time), n_left = middle - settled;
  const WeftStagedEvent *left = self->spare, *left_end = left + n_left;
  WeftStagedEvent *out = events + settled, *right = events + middle;

  for (gsize i = 0; i < n_left && !must_stop (self, i); i += MERGE_STEP)
    memcpy (self->spare + i, out + i, MIN (n_left - i, MERGE_STEP) * sizeof *out);

  while (left < left_end && right < events + n)
    {
      if (must_stop (self, n))
        return;
      for (guint i = 0; i < MERGE_STEP && left < left_end && right < events + n; i++)
        {
          gboolean takes_right = right->time < left->time;

          *out++ = *(takes_right ? right : left);
          right += takes_right;
          left += !takes_right;
        }
    }
  memcpy (out, left, (gsize) (left_end - left) * sizeof *out);
}

/* Fast on typical input, which is long runs that are already sorted. */
void
weft_staging_sort (WeftStaging *self, WeftStagedEvent *events, gsize n)
{
  gsize middle = n / 2, n_rising = 1;

  while (n <= SHORT_RUN && n_rising < n && events[n_rising - 1].time <= events[n_rising].time)
    n_rising++;
  if (n_rising >= n || must_stop (self, n))
    return;
  weft_staging_sort (self, events, middle);
  weft_staging_sort (self, events + middle, n - middle);
  if (events[middle].time < events[middle - 1].time)
    merge (self, events, middle, n);
}

static void
end_scan (WeftStaging *self, const WeftStagingFuncs *funcs, gpointer reader, WeftBatch *batch)
{
  if (funcs->before_sorting != NULL)
    funcs->before_sorting (reader, batch);
  /* Drop only as many events as is needed to have room for sorting. */
  while (self->n_events > 0
         && !weft_arena_make_room_for (&self->order, self->n_events / 2 * sizeof *self->events,
                                       self->failure == NULL ? &self->failure : NULL))
    self->n_events /= 2;
  self->spare = self->events + self->capacity;
  weft_staging_sort (self, self->events, self->n_events);
  self->is_sorted = TRUE;
  if (funcs->after_sorting != NULL && !g_cancellable_is_cancelled (self->cancellable))
    funcs->after_sorting (reader, batch);

  /* Any of these steps may have been left half done. */
  if (g_cancellable_is_cancelled (self->cancellable))
    self->n_events = 0;
}

static void
part_free (gpointer data)
{
  WeftStagedPart *part = data;

  g_string_chunk_free (part->texts);
  g_string_free (part->buffer, TRUE);
  g_free (part);
}

static WeftStagedPart *
reset_part (WeftBatch *batch)
{
  WeftStagedPart *part = batch->scratch;

  if (part == NULL)
    {
      batch->scratch = part = g_new0 (WeftStagedPart, 1);
      batch->scratch_free = part_free;
      part->texts = g_string_chunk_new (16384);
      part->buffer = g_string_new (NULL);
    }
  g_string_chunk_clear (part->texts);
  part->n_events = 0;
  part->is_last = FALSE;
  return part;
}

gboolean
weft_staging_claim (WeftStaging *self, const WeftStagingFuncs *funcs, gpointer reader,
                    WeftBatch *batch, GError **error)
{
  WeftStagedPart *part = reset_part (batch);

  if (!self->is_sorted)
    {
      batch->progress = -1;
      self->n_unchecked = 0;
      if (!weft_staging_has_room (self) || !funcs->scan (reader, batch, &self->failure))
        end_scan (self, funcs, reader, batch);
      self->progress = MAX (self->progress, batch->progress);
      batch->progress = self->progress >= 0 ? self->progress * SCAN_SHARE : -1;
      return TRUE;
    }

  if (self->n_claimed == self->n_events)
    {
      if (self->failure != NULL)
        g_propagate_error (error, g_steal_pointer (&self->failure));
      return FALSE;
    }

  part->events = self->events + self->n_claimed;
  part->n_events = MIN (self->batch_size, self->n_events - self->n_claimed);
  self->n_claimed += part->n_events;
  part->is_last = self->n_claimed == self->n_events;
  batch->progress =
      SCAN_SHARE + (1 - SCAN_SHARE) * (double) self->n_claimed / (double) self->n_events;
  return TRUE;
}

WeftRecord *
weft_batch_add_record (WeftBatch *batch, gint64 time, guint64 place, WeftRecordType *type)
{
  WeftRecord *record = weft_batch_prepare (batch);

  *record = (WeftRecord){ time, place, type, .tid = -1, .pid = -1, .cpu = WEFT_NO_CPU };
  batch->n_records++;
  return record;
}

WeftProgramRecord *
weft_batch_add_extra (WeftBatch *batch, WeftPhase phase)
{
  WeftRecord *record = weft_batch_prepare (batch);

  *record = record[-1];
  record->program.phase = phase;
  record->program.is_extra = TRUE;
  record->program.args = (WeftText){ 0 };
  batch->n_records++;
  return &record->program;
}

void
weft_batch_add_flow (WeftBatch *batch, WeftPhase phase, guint64 id)
{
  WeftProgramRecord *flow = weft_batch_add_extra (batch, phase);

  flow->id = id;
  flow->binding = WEFT_BIND_LAST;
}

void
weft_batch_add_samples (WeftBatch *batch)
{
  WeftProgramRecord event = batch->records[batch->n_records - 1].program;
  WeftStagedPart *part = batch->scratch;
  WeftText key, value;

  batch->records[batch->n_records - 1].program.phase = WEFT_PHASE_NONE;
  while (event.args.data != NULL && weft_json_take_member (&event.args, &key, &value))
    {
      WeftNumber number = weft_json_get_number (value);
      WeftProgramRecord *sample;

      if (number.type == WEFT_NUMBER_NONE)
        continue;

      sample = weft_batch_add_extra (batch, WEFT_PHASE_COUNTER);
      weft_program_record_set_value (sample, number);
      g_string_append_len (g_string_truncate (part->buffer, 0), event.name.data,
                           (gssize) event.name.length);
      g_string_append (part->buffer, event.name.length > 0 ? " " : "");
      weft_json_unescape (&key, FALSE, part->buffer);
      sample->name = weft_text_of (g_string_chunk_insert (part->texts, part->buffer->str));
    }
}
