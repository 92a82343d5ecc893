/* SPDX-License-Identifier: MIT */

/* The kernel's own count of the runnable threads on each CPU, from sched_update_nr_running. It
 * shows an imbalance also where the threads' states cannot be trusted. */

#include "analysis/incidents/weft-harm.h"
#include "analysis/waits/weft-lost-time.h"
#include "analysis/weft-load.h"
#include "domains/sched/weft-sched-domain.h"
#include "import/decode/weft-decoder.h"

#include <glib/gi18n.h>

/* In budgets */
#define WINDOW 20
#define LEAST_WINDOWS 2

typedef struct
{
  WeftLaneWriter lanes[WEFT_MAX_CPUS];
} Counts;

static void
read_event (gpointer state, WeftScope *scope, const char *name, const WeftFieldList *fields)
{
  WeftLaneWriter *lanes = ((Counts *) state)->lanes;
  guint64 cpu = (guint64) weft_field_list_get_number (fields, "", "cpu");
  gint64 count = weft_field_list_get_number (fields, "", "nr_running");

  if (cpu >= scope->n_cpus || count < 0 || count > G_MAXUINT16)
    return;
  if (lanes[cpu].stored == NULL)
    lanes[cpu] =
        weft_lane_writer (scope->trace, WEFT_LANE_COUNTER, WEFT_OWNER_CPU, (guint32) cpu,
                          weft_trace_intern (scope->trace, weft_text_of (WEFT_COUNTER_RUNNABLE)));
  weft_lane_writer_sample (&lanes[cpu], scope->trace, scope->record->time, weft_number_of (count));
}

const WeftDecoder weft_nr_running_decoder = {
  .state_size = sizeof (Counts),
  .events = WEFT_LIST (char, "sched_update_nr_running"),
  .read_event = read_event,
};

/* At `time`, so many more CPUs are idle, and so many more threads queue. */
typedef struct
{
  gint64 time;
  int idle, queued;
} Change;

static void
list_changes (const WeftTrace *trace, WeftLaneId lane, GArray *changes)
{
  WeftTrackView view = weft_trace_view_lane (trace, lane);
  WeftRangeIter iter = weft_range_iter (&view, WEFT_RANGE_ALL, WEFT_RESOLUTION_ITEMS);
  int last = 1;

  for (WeftPiece piece; weft_range_iter_next (&iter, &piece);)
    {
      double value = weft_counter_value (piece.value);
      int count = value >= 0 && value <= G_MAXUINT16 ? (int) value : 1;
      Change change = { piece.range.start, (count == 0) - (last == 0),
                        MAX (count, 1) - MAX (last, 1) };

      g_array_append_val (changes, change);
      last = count;
    }
}

typedef struct
{
  WeftRange range;
  gint64 wasted; /* the time that idle CPUs could have given */
} Stretch;

static void
judge (WeftHarmSearch *search, const Stretch *stretch, gint64 window)
{

  WeftHarm harm;
  WeftLoad load;

  if (weft_range_length (stretch->range) < LEAST_WINDOWS * window)
    return;

  /* The counts do not say who queued, but a pool that did most of the work must have. */
  load = weft_trace_measure_load (search->trace, stretch->range);
  harm =
      weft_harm_new (search->trace, WEFT_HARM_SYSTEM, (WeftWork){ stretch->range, WEFT_NO_THREAD });
  if (load.n_peers > 1 && load.top_share > 0.5)
    harm.name = weft_trace_get_thread_name (search->trace, load.top, WEFT_TIME_MAX);
  harm.cost = stretch->wasted;
  harm.cpu = WEFT_NO_CPU;
  harm.known_delay = (WeftDelay){ WEFT_DELAY_PLACEMENT, WEFT_NO_THREAD, NULL,       harm.cost,
                                  stretch->range,       WEFT_NO_THREAD, WEFT_NO_CPU };
  weft_harm_search_add (search, &harm);
}

/* Adds a window in which at least half a CPU was wasted to the stretch, or else ends that. */
static void
end_window (WeftHarmSearch *search, Stretch *stretch, const Stretch *window, gint64 length)
{

  if (window->wasted < weft_range_length (window->range) / 2)
    {
      judge (search, stretch, length);
      *stretch = (Stretch){ { window->range.end, window->range.end } };
      return;
    }
  stretch->range.end = window->range.end;
  stretch->wasted = weft_add_times (stretch->wasted, window->wasted);
}

static void
sweep (WeftHarmSearch *search, const Change *changes, guint n)
{

  gint64 length = WINDOW * MIN (search->budget, WEFT_TIME_MAX / WINDOW / LEAST_WINDOWS);
  Stretch window = { { changes->time, changes->time } }, stretch = window;
  int idle = 0, queued = 0;

  for (const Change *change = changes; change < changes + n; change++)
    {
      double wasted = (double) MIN (idle, queued) * (double) (change->time - window.range.end);

      window.wasted =
          weft_add_times (window.wasted, (gint64) MIN (wasted, (double) WEFT_TIME_MAX / 2));
      window.range.end = change->time;
      if (weft_range_length (window.range) >= length)
        {
          end_window (search, &stretch, &window, length);
          window = (Stretch){ { change->time, change->time } };
        }
      idle += change->idle;
      queued += change->queued;
    }
  judge (search, &stretch, length);
}

void
weft_find_imbalance_harms (WeftHarmSearch *search)
{
  g_autoptr (GArray) changes = g_array_new (FALSE, FALSE, sizeof (Change));

  for (WeftLaneId id = 0; id < weft_trace_count_lanes (search->trace); id++)
    {
      WeftLane lane = weft_trace_get_lane (search->trace, id);

      if (lane.owner_type == WEFT_OWNER_CPU && g_strcmp0 (lane.name, WEFT_COUNTER_RUNNABLE) == 0)
        list_changes (search->trace, id, changes);
    }
  if (changes->len == 0)
    return;

  g_array_sort (changes, weft_compare_times);
  sweep (search, (const Change *) changes->data, changes->len);
  weft_harm_search_add_checked (search, g_strdup (_ ("the balance of the run queues")));
}
