/* SPDX-License-Identifier: MIT */

#include "model/weft-wait.h"

#include "model/weft-trace-private.h"

guint64
weft_trace_count_waits (const WeftTrace *self)
{
  return weft_column_length (&self->root->waits);
}

const WeftWait *
weft_trace_get_wait (const WeftTrace *self, guint64 index)
{
  return weft_trace_row (self, waits, WeftWait, index);
}

/* `number` is 1 + the index of the last wait that began by `time`; so is the result, or 0. */
static guint32
find_open (const WeftTrace *self, guint32 number, WeftThreadId thread, gint64 time)
{
  if (number == 0 || weft_trace_get_wait (self, number - 1)->thread != thread)
    return 0;
  while (number != 0 && weft_trace_get_wait (self, number - 1)->range.end <= time)
    number = weft_trace_get_wait (self, number - 1)->outer;
  return number;
}

guint64
weft_trace_count_waits_until (const WeftTrace *self, WeftThreadId thread, gint64 time)
{
  guint32 low = 0, high = (guint32) weft_column_length (&self->root->waits);

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;
      const WeftWait *wait = weft_trace_get_wait (self, middle);

      if (wait->thread < thread || (wait->thread == thread && wait->range.start <= time))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const WeftWait *
weft_trace_find_wait (const WeftTrace *self, WeftThreadId thread, gint64 time)
{
  guint32 number =
      find_open (self, (guint32) weft_trace_count_waits_until (self, thread, time), thread, time);

  return number != 0 ? weft_trace_get_wait (self, number - 1) : NULL;
}

static int
compare_waits (gconstpointer first, gconstpointer second)
{
  const WeftWait *a = first, *b = second;

  return a->thread != b->thread             ? WEFT_COMPARE (a->thread, b->thread)
         : a->range.start != b->range.start ? WEFT_COMPARE (a->range.start, b->range.start)
                                            : WEFT_COMPARE (b->range.end, a->range.end);
}

gboolean
weft_trace_store_waits (WeftTrace *self, GArray *waits, GError **error)
{
  g_return_val_if_fail (weft_column_length (&self->root->waits) == 0, FALSE);

  g_array_sort (waits, compare_waits);
  for (guint i = 0; i < waits->len; i++)
    {
      WeftWait wait = g_array_index (waits, WeftWait, i);

      if (!weft_arena_make_room (&self->arena, error))
        return FALSE;
      wait.outer = find_open (self, i, wait.thread, wait.range.start);
      weft_trace_append (self, waits, WeftWait, wait);
    }
  return TRUE;
}
