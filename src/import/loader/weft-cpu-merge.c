/* SPDX-License-Identifier: MIT */

#include "import/loader/weft-cpu-merge.h"

#include "base/weft-radix-sort.h"

/* With its records, a batch of this size stays in a core's cache. */
#define BATCH_EVENTS 1536
/* Every batch looks at every CPU. */
#define BATCH_EVENTS_FOR_A_CPU 8
#define TYPICAL_EVENT_SIZE 40
/* Bounds a batch when page timestamps are corrupt or the clock stands still. */
#define MOST_EVENTS_OF_A_CPU 32768

/* A record is sorted by its time within the batch. The value has, from the top, the number of its
 * part, its index there, and this flag. */
#define LONGEST_SPAN G_MAXUINT32
#define IS_MERGED 1

/* The results of reading a batch, from which the next is planned. */
typedef struct
{
  gsize n_read;
  gint64 latest;    /* of the events that were kept */
  gint64 next_time; /* of any CPU */
  gint64 horizon;
} ReadStats;

/* A run of CPUs that one thread reads. */
typedef struct
{
  _Alignas(WEFT_CACHE_LINE) WeftBatch batch;
  /* One of each for every record */
  WeftCpuNote *notes;
  WeftSortItem *items;
  gsize capacity;
  gint64 earliest;
  gboolean is_disordered;
  ReadStats stats;
} Part;

struct _WeftCpuMerge
{
  WeftReader *reader;
  WeftCpuDecoding *first_phase;
  guint n_parts;
  guint part_shift;
  gsize batch_events;

  const WeftCpuBatch *last; /* that was planned */
  gint64 span;
  gint64 latest;
};

struct _WeftCpuBatch
{
  WeftCpuMerge *merge;
  gboolean starts_cpus;
  WeftRange range;
  Part *parts;

  GArray *items;   /* all parts', and as many spare ones */
  GArray *records; /* of WeftMergedRecord */

  WeftMergedBatch merged;
  guint64 first_event;
};

WeftCpuMerge *
weft_cpu_merge_new (WeftReader *reader, WeftCpuDecoding *first_phase, guint n_threads,
                    gsize batch_size)
{
  WeftCpuMerge *self;
  guint n_cpus;
  guint n_parts;

  g_return_val_if_fail (reader != NULL, NULL);
  g_return_val_if_fail (reader->cpus != NULL, NULL);
  g_return_val_if_fail (n_threads > 0, NULL);

  self = g_new (WeftCpuMerge, 1);
  n_cpus = reader->cpus->len;
  n_parts = CLAMP (n_cpus, 1, n_threads);
  *self = (WeftCpuMerge){ reader,
                          first_phase,
                          n_parts,
                          32 - g_bit_storage (n_parts - 1),
                          batch_size > 0 ? batch_size / TYPICAL_EVENT_SIZE + 1
                                         : MAX (BATCH_EVENTS, n_cpus * BATCH_EVENTS_FOR_A_CPU),
                          .span = WEFT_US };
  return self;
}

void
weft_cpu_merge_free (WeftCpuMerge *self)
{
  g_free (self);
}

WeftCpuBatch *
weft_cpu_batch_new (WeftCpuMerge *merge)
{

  WeftCpuBatch *self = g_new0 (WeftCpuBatch, 1);

  self->merge = merge;
  self->parts = g_aligned_alloc0 (merge->n_parts, sizeof (Part), WEFT_CACHE_LINE);
  for (guint i = 0; i < merge->n_parts; i++)
    weft_batch_init (&self->parts[i].batch);

  self->items = g_array_new (FALSE, FALSE, sizeof (WeftSortItem));
  self->records = g_array_new (FALSE, FALSE, sizeof (WeftMergedRecord));

  return self;
}

void
weft_cpu_batch_free (WeftCpuBatch *self)
{
  for (guint i = 0; i < self->merge->n_parts; i++)
    {
      weft_batch_clear (&self->parts[i].batch);
      g_free (self->parts[i].notes);
      g_free (self->parts[i].items);
    }
  g_aligned_free (self->parts);

  g_array_unref (self->items);
  g_array_unref (self->records);

  g_free (self);
}

static void
merge_stats (ReadStats *self, ReadStats other)
{
  self->n_read += other.n_read;
  self->latest = MAX (self->latest, other.latest);
  self->next_time = MIN (self->next_time, other.next_time);
  self->horizon = MIN (self->horizon, other.horizon);
}

/* The window's length adapts to the event rate, and the horizon limits it in a sudden burst. */
guint
weft_cpu_batch_plan (WeftCpuBatch *self)
{
  WeftCpuMerge *merge = self->merge;
  const WeftCpuBatch *last = merge->last;
  ReadStats stats = { 0, merge->latest, WEFT_TIME_MAX, WEFT_TIME_MAX };
  double growth;

  g_assert (merge->span > 0 && merge->span <= LONGEST_SPAN);

  merge->last = self;
  self->starts_cpus = last == NULL;
  if (self->starts_cpus)
    return merge->n_parts;

  for (guint i = 0; i < merge->n_parts; i++)
    merge_stats (&stats, last->parts[i].stats);
  if (stats.next_time == WEFT_TIME_MAX)
    return 0;

  growth = MIN ((double) merge->batch_events / (double) (stats.n_read + 1), 2);
  if (!last->starts_cpus && (growth < 1 || weft_range_length (last->range) == merge->span))
    merge->span =
        MIN ((gint64) ((double) weft_range_length (last->range) * growth) + 1, LONGEST_SPAN);

  merge->latest = stats.latest;
  self->range.start = MAX (stats.next_time, stats.latest);
  self->range.end =
      self->range.start
      + CLAMP (MIN (stats.horizon, WEFT_TIME_MAX - 1) - self->range.start, 0, merge->span);
  return merge->n_parts;
}

/* Handles out-of-order records: those from `first` on that are earlier than `time`. */
G_NO_INLINE static void
take_late_records (Part *self, gsize first, gint64 time, gboolean keeps_them)
{
  WeftRecord *run = self->batch.records + first, *end = self->batch.records + self->batch.n_records;
  const WeftRecord *in_time = run;

  self->is_disordered = TRUE;
  self->earliest = MIN (self->earliest, run->time);
  while (!keeps_them && in_time < end && in_time->time < time)
    in_time++;
  memmove (run, in_time, (gsize) (end - in_time) * sizeof *run);
  self->batch.n_records -= (gsize) (in_time - run);
}

/* For the records from `first` on, none of which is to be sorted before `time`. Returns the last
 * one's time.  */
static gint64
decode_run (WeftCpuBatch *self, Part *part, gsize first, gint64 time)
{
  const WeftRecord *record = part->batch.records + first;
  WeftCpuNote *note = part->notes + first;
  WeftSortItem *item = part->items + first, *end = part->items + part->batch.n_records;
  guint32 value = (guint32) (part - self->parts) << self->merge->part_shift | (guint32) first * 2;
  gint64 start = self->range.start;

  if (self->merge->first_phase != NULL)
    weft_cpu_decoding_feed (self->merge->first_phase, record, (gsize) (end - item), note);
  else
    memset (note, 0, (gsize) (end - item) * sizeof *note);

  for (; item < end; item++, record++, note++, value += 2)
    {
      time = MAX (time, record->time);
      *item =
          (WeftSortItem){ (guint32) (time - start), value + (note->flags != WEFT_CPU_IS_LOCAL) };
    }
  return time;
}

static void
read_cpu (WeftCpuBatch *self, Part *part, WeftCpuReader *cpu)
{
  WeftBatch *batch = &part->batch;
  gsize first_of_cpu = batch->n_records, n_read = 0;
  gint64 time = self->range.start;

  part->earliest = MIN (part->earliest, cpu->next_time);
  while (cpu->next_time <= self->range.end && n_read < MOST_EVENTS_OF_A_CPU)
    {
      gsize first = batch->n_records;

      self->merge->reader->format->read_cpu (cpu, self->range.end, batch);
      n_read += batch->n_records - first;
      if (part->capacity < batch->capacity)
        {
          part->capacity = batch->capacity;
          part->items = g_renew (WeftSortItem, part->items, part->capacity);
          part->notes = g_renew (WeftCpuNote, part->notes, part->capacity);
        }

      if (G_UNLIKELY (batch->records[first].time < time))
        take_late_records (part, first, time, self->merge->first_phase == NULL);
      if (batch->n_records > first)
        time = decode_run (self, part, first, time);
    }

  /* Always merge a CPU's first event: its writer is also that of the local events after it. */
  if (batch->n_records > first_of_cpu)
    part->items[first_of_cpu].value |= IS_MERGED;

  part->stats.n_read += n_read;
  part->stats.latest = MAX (part->stats.latest, time);
}

void
weft_cpu_batch_read (WeftCpuBatch *self, guint number)
{
  const WeftReader *reader = self->merge->reader;
  Part *part = &self->parts[number];
  guint n_cpus = reader->cpus->len, n_parts = self->merge->n_parts;

  weft_batch_reset (&part->batch);

  part->is_disordered = FALSE;
  part->earliest = WEFT_TIME_MAX;
  part->stats = (ReadStats){ 0, 0, WEFT_TIME_MAX, WEFT_TIME_MAX };

  for (guint i = n_cpus * number / n_parts; i < n_cpus * (number + 1) / n_parts; i++)
    {
      WeftCpuReader *cpu = reader->cpus->pdata[i];

      if (self->starts_cpus)
        reader->format->start_cpu (cpu, &part->batch);
      else if (cpu->next_time <= self->range.end)
        read_cpu (self, part, cpu);
      merge_stats (&part->stats,
                   (ReadStats){ 0, 0, cpu->next_time, MAX (cpu->horizon, cpu->next_time) });
    }
}

static void
list_merged_records (WeftCpuBatch *self, const WeftSortItem *sorted)
{
  WeftMergedRecord *first = (WeftMergedRecord *) self->records->data, *merged = first;
  guint shift = self->merge->part_shift;
  const Part *parts = self->parts;

  for (guint32 i = 0, n = (guint32) self->merged.n_events; i < n; i++)
    {
      guint32 value = sorted[i].value, index = (value & ((1U << shift) - 1)) / 2;
      const Part *part = &parts[value >> shift];

      /* Branch-free, because which events are merged cannot be predicted. */
      *merged = (WeftMergedRecord){ &part->batch.records[index], &part->notes[index] };
      merged->note->position = i;
      merged += value & IS_MERGED;
    }
  self->merged.records = first;
  self->merged.n_records = (gsize) (merged - first);
}

void
weft_cpu_batch_sort (WeftCpuBatch *self, WeftBatch *batch)
{
  WeftMergedBatch *merged = &self->merged;
  WeftSortItem *items;
  guint n;

  g_array_set_size (self->items, 0);
  for (const Part *part = self->parts; part < self->parts + self->merge->n_parts; part++)
    {
      g_array_append_vals (batch->problems, part->batch.problems->data, part->batch.problems->len);
      g_array_append_vals (batch->lost_tails, part->batch.lost_tails->data,
                           part->batch.lost_tails->len);
      g_array_append_vals (self->items, part->items, (guint) part->batch.n_records);
    }

  *merged = (WeftMergedBatch){ .n_events = n = self->items->len };
  if (n == 0)
    return;

  items = (WeftSortItem *) g_array_set_size (self->items, n * 2)->data;
  items = weft_radix_sort (items, items + n, n, (guint32) weft_range_length (self->range));
  merged->range =
      (WeftRange){ self->range.start + items[0].key, self->range.start + items[n - 1].key };
  g_array_set_size (self->records, n);

  list_merged_records (self, items);

  for (; self->merge->first_phase == NULL && batch->n_records < n; batch->n_records++)
    *weft_batch_prepare (batch) = *merged->records[batch->n_records].record;
}

gboolean
weft_cpu_batch_commit (WeftCpuBatch *self, WeftDecoding *decoding, gint64 *earliest)
{
  gboolean is_disordered = FALSE;

  self->first_event = weft_decoding_feed_merged (decoding, &self->merged);

  *earliest = WEFT_TIME_MAX;
  for (const Part *part = self->parts; part < self->parts + self->merge->n_parts; part++)
    {
      *earliest = MIN (*earliest, part->earliest);
      is_disordered |= part->is_disordered;
    }
  return !is_disordered;
}

void
weft_cpu_batch_list_events (WeftCpuBatch *self, WeftEventBuffer *events)
{
  weft_event_buffer_reserve (events, self->merged.n_events);
  events->first = self->first_event;
  events->length = self->merged.n_events;

  for (const Part *part = self->parts; part < self->parts + self->merge->n_parts; part++)
    {
      guint64 (*rows)[WEFT_EVENT_WORDS] = events->rows;
      const WeftRecord *record = part->batch.records;
      const WeftCpuNote *note = part->notes;
      const WeftSortItem *item = part->items;
      WeftThreadId writer = WEFT_NO_THREAD;

      for (gsize n = part->batch.n_records; n > 0; n--, record++, note++, item++)
        {
          WeftThreadId noted_writer = note->writer;

          writer = item->value & IS_MERGED ? noted_writer : writer;
          weft_event_encode (
              &(WeftEvent){ record->time, record->place,
                            record->tid == 0 ? WEFT_IDLE_THREAD : writer,
                            atomic_load_explicit (&record->type->number, memory_order_relaxed) - 1,
                            record->cpu, record->context },
              rows[note->position]);
        }
    }
}
