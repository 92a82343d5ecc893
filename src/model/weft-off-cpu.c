/* SPDX-License-Identifier: MIT */

#include "model/weft-off-cpu.h"

#include "model/weft-trace-private.h"

guint64
weft_trace_count_off_cpu (const WeftTrace *self)
{
  return weft_column_length (&self->root->off_cpu);
}

const WeftOffCpu *
weft_trace_get_off_cpu (const WeftTrace *self, guint64 index)
{
  return weft_trace_row (self, off_cpu, WeftOffCpu, index);
}

guint64
weft_trace_seek_off_cpu (const WeftTrace *self, WeftThreadId thread, gint64 time)
{
  guint64 low = 0, high = weft_trace_count_off_cpu (self);

  while (low < high)
    {
      guint64 middle = low + (high - low) / 2;
      const WeftOffCpu *off = weft_trace_get_off_cpu (self, middle);

      if (off->thread < thread || (off->thread == thread && off->end < time))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const WeftOffCpu *
weft_trace_find_off_cpu (const WeftTrace *self, WeftThreadId thread, gint64 time)
{
  const WeftOffCpu *found = NULL;

  /* One may end as the next begins, and one at a thread's exit lasts no time. */
  for (guint64 i = weft_trace_seek_off_cpu (self, thread, time);
       i < weft_trace_count_off_cpu (self); i++)
    {
      const WeftOffCpu *off = weft_trace_get_off_cpu (self, i);

      if (off->thread != thread || off->start > time)
        break;
      if (off->end > time || off->start == time)
        found = off;
    }
  return found;
}
