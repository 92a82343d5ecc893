/* SPDX-License-Identifier: MIT */

#include "import/perf/weft-perf-merge.h"

#include "base/weft-error.h"
#include "base/weft-heap.h"

#include <glib/gi18n.h>

#define MAX_OPEN_RUNS 65536
/* The windows share this, within the two sizes that follow. */
#define WINDOW_BUDGET ((gsize) 1 << 20)
#define LARGEST_WINDOW ((gsize) 64 << 10)
#define SMALLEST_WINDOW ((gsize) 4 << 10)

typedef struct
{
  WeftPerfRecord record;
  WeftPerfSpan rest; /* what follows the record */
  WeftPerfWindow window;
} Cursor;

struct _WeftPerfMerge
{
  const WeftPerfFile *file;
  const WeftPerfRun *next_run, *end_of_runs;
  WeftHeap open; /* of Cursor */
  gboolean has_given_first;
  guint64 n_bytes_given;
};

static int
compare_runs (gconstpointer first, gconstpointer second)
{
  const WeftPerfRun *a = first, *b = second;

  return a->time != b->time ? WEFT_COMPARE (a->time, b->time)
                            : WEFT_COMPARE (a->span.start, b->span.start);
}

WeftPerfMerge *
weft_perf_merge_new (WeftPerfFile *file)
{
  WeftPerfMerge *self = g_new0 (WeftPerfMerge, 1);

  g_array_sort (file->runs, compare_runs);
  self->file = file;
  self->next_run = &g_array_index (file->runs, WeftPerfRun, 0);
  self->end_of_runs = self->next_run + file->runs->len;
  return self;
}

static void
cursor_free (Cursor *self)
{
  weft_perf_window_clear (&self->window);
  g_free (self);
}

void
weft_perf_merge_free (WeftPerfMerge *self)
{
  for (gsize i = 0; i < self->open.length; i++)
    cursor_free (self->open.entries[i].data);
  weft_heap_clear (&self->open);
  g_free (self);
}

static inline gboolean
peek (const WeftPerfMerge *self, Cursor *cursor)
{
  WeftText bytes = weft_perf_window_peek (&cursor->window, cursor->rest.start);

  cursor->record.size = 0;
  if (bytes.length < WEFT_PERF_HEADER_SIZE)
    return FALSE;
  weft_perf_record_init (&cursor->record, bytes, cursor->rest.start, self->file->big_endian);
  return weft_perf_record_is_whole (&cursor->record);
}

/* The first read may show that the record is larger than the window. */
G_NO_INLINE static gboolean
refill (const WeftPerfMerge *self, Cursor *cursor, GError **error)
{
  gsize share = CLAMP (WINDOW_BUDGET / (self->open.length + 1), SMALLEST_WINDOW, LARGEST_WINDOW);

  for (guint i = 0; i < 2; i++)
    {
      if (!weft_perf_window_move (&cursor->window, &self->file->stores, cursor->rest.start,
                                  MIN (CLAMP (cursor->record.size, share, WEFT_PERF_LARGEST_RECORD),
                                       cursor->rest.end - cursor->rest.start),
                                  FALSE, error))
        return FALSE;
      if (peek (self, cursor))
        return TRUE;
    }
  return weft_fail (error, WEFT_ERROR_CHANGED, _ ("The file has changed since it was opened"));
}

static inline gboolean
advance (const WeftPerfMerge *self, Cursor *cursor, GError **error)
{
  gint64 time = cursor->record.time;

  if (!peek (self, cursor) && !refill (self, cursor, error))
    return FALSE;
  if (!weft_perf_record_identify (&cursor->record, &self->file->events))
    return weft_fail (error, WEFT_ERROR_CHANGED, _ ("The file has changed since it was opened"));
  if (cursor->record.time == WEFT_UNKNOWN)
    cursor->record.time = time;
  cursor->rest.start += cursor->record.size;
  return TRUE;
}

G_NO_INLINE static gboolean
open_run (WeftPerfMerge *self, GError **error)
{
  const WeftPerfRun *run = self->next_run++;
  Cursor *cursor;

  if (self->open.length == MAX_OPEN_RUNS)
    return weft_fail (error, WEFT_ERROR_LIMIT,
                      _ ("Too many events are out of order to be sorted in memory"));

  cursor = g_memdup2 (&(Cursor){ .record.time = run->time, .rest = run->span }, sizeof *cursor);
  weft_heap_push (&self->open, (WeftHeapEntry){ run->time, run->span.start, cursor });
  return advance (self, cursor, error);
}

static inline gboolean
is_next_run_due (const WeftPerfMerge *self)
{
  return self->next_run < self->end_of_runs
         && (self->open.length == 0
             || weft_heap_entry_precedes (
                 &(WeftHeapEntry){ self->next_run->time, self->next_run->span.start },
                 self->open.entries));
}

const WeftPerfRecord *
weft_perf_merge_next (WeftPerfMerge *self, GError **error)
{
  Cursor *cursor;

  if (self->has_given_first)
    {
      cursor = self->open.entries[0].data;
      if (cursor->rest.start >= cursor->rest.end)
        cursor_free (weft_heap_pop (&self->open));
      else if (advance (self, cursor, error))
        weft_heap_retime_first (&self->open, cursor->record.time);
      else
        return NULL;
    }
  if (is_next_run_due (self) && !open_run (self, error))
    return NULL;
  if (!(self->has_given_first = self->open.length > 0))
    return NULL;

  cursor = self->open.entries[0].data;
  self->n_bytes_given += cursor->record.size;
  return &cursor->record;
}

double
weft_perf_merge_get_progress (const WeftPerfMerge *self)
{
  return (double) self->n_bytes_given / (double) MAX (self->file->n_bytes, 1);
}
