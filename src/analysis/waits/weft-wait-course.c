/* SPDX-License-Identifier: MIT */

#include "analysis/waits/weft-wait-course.h"

#include "analysis/cpus/weft-tally.h"

typedef struct
{
  WeftWaitCourse course;
  GArray *times; /* of gint64, for each occupant */
  GHashTable *places;
  gint64 longest;
} Search;

static void
add_stay (Search *self, const WeftTrace *trace, guint cpu, WeftRange stay)
{
  WeftOccupantReader reader = weft_occupant_reader (trace, cpu);

  for (WeftRange part = stay; part.start < stay.end; part = (WeftRange){ part.end, stay.end })
    {
      gboolean is_idle = weft_occupant_reader_read_run (&reader, &part).kind == WEFT_OCCUPANT_IDLE;
      WeftOccupant occupant = weft_occupant_reader_read (&reader, &part);
      gint64 *time =
          weft_array_ensure (self->times, self->places, weft_occupant_get_key (&occupant));

      self->course.idle += is_idle ? weft_range_length (part) : 0;
      *time += weft_range_length (part);
      if (*time > self->longest)
        self->course.holder = occupant;
      self->longest = MAX (self->longest, *time);
    }
}

/* Of the nearest run in that direction, unless something unknown lies between. */
static guint
find_cpu_of_run (const WeftCpuWait *wait, const WeftTrace *trace, int step)
{
  WeftSpan span = { { WEFT_TRACK_THREAD, wait->thread }, wait->index };

  while (weft_span_get (trace, span.track, span.index + (guint64) step, &span)
         && span.state != WEFT_STATE_UNKNOWN)
    if (span.state == WEFT_STATE_RUNNING)
      return span.cpu;
  return WEFT_NO_CPU;
}

WeftWaitCourse
weft_cpu_wait_follow (const WeftCpuWait *self, const WeftTrace *trace)
{
  g_autoptr (GArray) times = g_array_new (FALSE, TRUE, sizeof (gint64));
  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL);
  Search search = { { self->cpu, find_cpu_of_run (self, trace, -1),
                      find_cpu_of_run (self, trace, 1), .holder.kind = WEFT_OCCUPANT_UNKNOWN },
                    times,
                    places };
  WeftRange rest = self->range;

  for (WeftMove move;
       weft_trace_find_move (trace, self->thread, rest.start, &move) && move.time <= rest.end;
       rest.start = move.time)
    {
      if (search.course.n_moves++ == 0)
        search.course.first_cpu = move.from_cpu;
      add_stay (&search, trace, move.from_cpu, (WeftRange){ rest.start, move.time });
    }
  add_stay (&search, trace, self->cpu, rest);
  return search.course;
}
