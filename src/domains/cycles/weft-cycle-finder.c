/* SPDX-License-Identifier: MIT */

#include "analysis/weft-priority.h"
#include "analysis/weft-rhythm.h"
#include "domains/cycles/weft-cycles-domain.h"
#include "model/weft-events.h"
#include "model/weft-kernel-threads.h"

/* A thread is tried on this much of its track, so that most cost the load next to nothing. */
#define SAMPLED_SPANS 384
/* There are few of these, and a stretch of overruns must not hide the rhythm. */
#define SAMPLED_REAL_TIME_SPANS 6144
/* Anything slower is a poll. */
#define LONGEST_PERIOD (110 * WEFT_MS)
#define LONGEST_REAL_TIME_PERIOD (550 * WEFT_MS)
/* A thread that leaves its loop has other work to do, so only a very long last cycle counts. */
#define LEAST_LAST_PERIODS 10
#define LEAST_UNFINISHED_CYCLE (100 * WEFT_MS)
#define LEAST_LAST_CYCLE (500 * WEFT_MS)
#define WAKERS_TRIED 4
#define ANY_WAKER WEFT_IDLE_THREAD
/* Interrupts, but not the softirqs that bring a socket's data. */
#define HARD_INTERRUPT (WEFT_NO_THREAD + 1)

typedef struct
{
  gint64 time;
  gint64 latency;
  gint64 slept_since;
  WeftThreadId waker; /* WEFT_NO_THREAD for an interrupt */
  guint cpu;
  gboolean is_from_softirq;
  gboolean is_inner; /* it lies within a cycle */
} Activation;

/* Where the trace has no wake-ups, a run begins a cycle if the thread had left of its own accord.
 */
static void
add_run_as_activation (GArray *activations, WeftPiece sleep, WeftPiece run)
{
  WeftState before = (WeftStateValue){ sleep.value }.state;

  if (sleep.index > 0 && (WeftStateValue){ run.value }.state == WEFT_STATE_RUNNING
      && (before == WEFT_STATE_SLEEPING || before == WEFT_STATE_UNKNOWN))
    g_array_append_vals (activations,
                         &(Activation){ run.range.start, WEFT_UNKNOWN, sleep.range.start,
                                        WEFT_NO_THREAD, WEFT_NO_CPU },
                         1);
}

/* The wake-ups that end a plain sleep. One for a lock or for I/O lies within a cycle. */
static GArray *
list_activations (const WeftTrace *trace, WeftThreadId thread, guint64 first, guint64 end)
{
  GArray *activations = g_array_new (FALSE, FALSE, sizeof (Activation));
  gboolean has_wakeups = weft_trace_has_wakeups (trace);
  WeftTrackId track = { WEFT_TRACK_THREAD, thread };
  WeftTrackView view = weft_trace_view_track (trace, track);
  WeftRangeIter iter = weft_range_iter (
      &view,
      (WeftRange){ first < view.length ? weft_track_view_get_start (&view, first) : 0,
                   WEFT_TIME_MAX },
      WEFT_RESOLUTION_ITEMS);

  for (WeftPiece sleep = { 0 }, piece; weft_range_iter_next (&iter, &piece) && piece.index < end;
       sleep = piece)
    {
      WeftWakeup wakeup;
      WeftSpan span;

      if (!has_wakeups)
        add_run_as_activation (activations, sleep, piece);
      if ((WeftStateValue){ sleep.value }.state != WEFT_STATE_SLEEPING
          || !weft_span_get (trace, track, piece.index, &span) || !span.has_wakeup
          || weft_trace_find_wait (trace, thread, sleep.range.start) != NULL)
        continue;
      wakeup = weft_span_get_wakeup (trace, &span);
      if (wakeup.waker != WEFT_NO_THREAD
          && weft_comm_serves_softirqs (
              weft_trace_get_thread_name (trace, wakeup.waker, wakeup.time)))
        wakeup.waker = WEFT_NO_THREAD;
      g_array_append_vals (activations,
                           &(Activation){ span.range.start, weft_range_length (span.range),
                                          sleep.range.start, wakeup.waker, wakeup.cpu,
                                          wakeup.context == WEFT_CONTEXT_SOFTIRQ },
                           1);
    }
  return activations;
}

static gboolean
is_from (const Activation *self, WeftThreadId waker)
{
  if (waker == HARD_INTERRUPT)
    return self->waker == WEFT_NO_THREAD && !self->is_from_softirq;
  return waker == ANY_WAKER || (self->waker == waker && !self->is_inner);
}

static gint64
measure_period (const GArray *activations, WeftThreadId waker, gboolean is_real_time)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (gint64));
  const Activation *all = (const Activation *) activations->data;
  gint64 period;

  for (guint i = 0; i < activations->len; i++)
    if (is_from (&all[i], waker))
      {
        g_array_append_vals (times, &all[i].time, 1);
        g_array_append_vals (ends,
                             i + 1 < activations->len ? &all[i + 1].slept_since : &all[i].time, 1);
      }
  period = times->len >= WEFT_LEAST_CYCLES ? weft_find_loop_period (times, ends, is_real_time) : 0;
  return period <= (is_real_time ? LONGEST_REAL_TIME_PERIOD : LONGEST_PERIOD) ? period : 0;
}

static gint64
get_mean_sleep (const GArray *activations, WeftThreadId waker)
{
  gint64 total = 0, n = 0;

  for (const Activation *one = (const Activation *) activations->data;
       one < (const Activation *) activations->data + activations->len; one++)
    if (is_from (one, waker))
      {
        total += one->time - one->slept_since;
        n++;
      }
  return total / MAX (n, 1);
}

/* The beat comes from a timer or a device, or from every wake-up, or from one thread. If several
 * are steady, a cycle begins after the long sleep. */
static gboolean
find_beat (const GArray *sample, gboolean is_real_time, WeftThreadId *waker)
{
  WeftThreadId choices[3 + WAKERS_TRIED] = { WEFT_NO_THREAD, ANY_WAKER, HARD_INTERRUPT };
  gint64 longest = -1;

  for (guint i = 0; i < WAKERS_TRIED; i++)
    choices[3 + i] = g_array_index (sample, Activation, sample->len / 2 + i).waker;
  for (gsize i = 0; i < G_N_ELEMENTS (choices); i++)
    {
      gint64 sleep = get_mean_sleep (sample, choices[i]);

      if (sleep > 2 * longest && measure_period (sample, choices[i], is_real_time) > 0)
        {
          *waker = choices[i];
          longest = sleep;
        }
    }
  return longest >= 0;
}

/* Half of a typical long one. */
static gint64
find_least_long_sleep (const GArray *activations)
{
  g_autofree gint64 *sleeps = g_new (gint64, activations->len);

  for (guint i = 0; i < activations->len; i++)
    sleeps[i] = g_array_index (activations, Activation, i).time
                - g_array_index (activations, Activation, i).slept_since;
  qsort (sleeps, activations->len, sizeof *sleeps, weft_compare_times);
  return sleeps[activations->len - 1 - activations->len / 8] / 2;
}

/* A control loop may also sleep within each cycle, as for a reply from a bus. Its beat is then the
 * end of the long sleep, or of a short one that an overrun left. */
static void
mark_inner_wakeups (GArray *activations)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (gint64));
  Activation *all = (Activation *) activations->data, *end = all + activations->len;
  gint64 least = find_least_long_sleep (activations), period, last = 0;

  for (const Activation *one = all; one < end; one++)
    if (one->waker == WEFT_NO_THREAD && one->time - one->slept_since >= least)
      g_array_append_vals (times, &one->time, 1);
  if ((period = weft_find_steady_period (times)) == 0)
    return;

  for (Activation *one = all; one < end; one++)
    if (one->waker != WEFT_NO_THREAD)
      continue;
    else if (one->time - last >= period - period / 10
             && (one->time - one->slept_since >= least
                 || (last != 0 && weft_is_on_the_beat (one->time - last, period))))
      last = one->time;
    else
      one->is_inner = TRUE;
}

static void
begin_cycle (WeftCycle *cycle, const Activation *activation, gint64 end)
{
  cycle->row.range = (WeftRange){ activation->time, end };
  cycle->latency = activation->latency;
  cycle->cpu = activation->waker == WEFT_NO_THREAD ? activation->cpu : WEFT_NO_CPU;
}

/* A watchdog, a crash or the user often ends the trace within the cycle that matters. */
static void
add_last_cycle (const WeftTrace *trace, const Activation *last, WeftCycle cycle, GArray *cycles)
{
  WeftTrackView view = weft_trace_view_thread (trace, cycle.row.thread);
  WeftRangeIter iter =
      weft_range_iter (&view, (WeftRange){ last->time, WEFT_TIME_MAX }, WEFT_RESOLUTION_ITEMS);
  gint64 end = last->time;
  guint cpu = WEFT_NO_CPU;

  for (WeftPiece piece; weft_range_iter_next (&iter, &piece); end = piece.range.end)
    {
      WeftState state = (WeftStateValue){ piece.value }.state;

      if (piece.range.start > last->time
          && (state == WEFT_STATE_SLEEPING || state == WEFT_STATE_UNKNOWN
              || state == WEFT_STATE_STOPPED || state == WEFT_STATE_GONE))
        break;
      if (state == WEFT_STATE_RUNNING || weft_state_is_waiting (state))
        cpu = (WeftStateValue){ piece.value }.of_thread.cpu;
    }

  begin_cycle (&cycle, last, end);
  cycle.is_last = TRUE;
  /* After an exec, it is another program. */
  if (g_strcmp0 (weft_trace_get_thread_name (trace, cycle.row.thread, last->time),
                 weft_trace_get_thread_name (trace, cycle.row.thread, end))
          == 0
      && end - last->time >= (end == view.end ? LEAST_UNFINISHED_CYCLE : LEAST_LAST_CYCLE)
      && (end - last->time) / LEAST_LAST_PERIODS >= cycle.period
      && (end < view.end || weft_trace_cpu_saw_end (trace, cpu, cycle.row.range)))
    g_array_append_val (cycles, cycle);
}

static void
add_cycles (const WeftTrace *trace, const GArray *activations, WeftThreadId waker, WeftCycle cycle,
            gint64 least_interval, GArray *cycles)
{
  const Activation *last = NULL;

  for (guint i = 0; i < activations->len; i++)
    {
      const Activation *next = &g_array_index (activations, Activation, i);

      /* One that comes far too early is part of the cycle. */
      if (!is_from (next, waker) || (last != NULL && next->time - last->time < least_interval))
        continue;
      if (last != NULL)
        {
          begin_cycle (&cycle, last, next->slept_since);
          g_array_append_val (cycles, cycle);
          cycle.interval = next->time - last->time;
        }
      last = next;
    }
  if (last != NULL)
    add_last_cycle (trace, last, cycle, cycles);
}

/* A loop that overruns goes on by its next beat. One that sleeps through beats, at a steady
 * interval, has changed its rate. */
static void
find_slower_rates (WeftCycle *cycles, guint n)
{
  for (guint i = 0; i + 2 < n; i++)
    {
      gint64 interval = cycles[i + 1].interval,
             least_sleep = cycles[i].period + cycles[i].period / 5;

      if (ABS (cycles[i + 2].interval - interval) <= interval / 10
          && interval - weft_range_length (cycles[i].row.range) > least_sleep
          && interval - weft_range_length (cycles[i + 1].row.range) > least_sleep)
        cycles[i].is_at_slower_rate = cycles[i + 1].is_at_slower_rate = TRUE;
    }
  /* The last of them is followed by the usual interval, or by none. */
  for (guint i = n; i-- > 1;)
    if (cycles[i - 1].is_at_slower_rate
        && weft_range_length (cycles[i].row.range)
               < weft_range_length (cycles[i - 1].row.range) / 4 * 5)
      cycles[i].is_at_slower_rate = TRUE;
}

void
weft_thread_find_cycles (const WeftTrace *trace, WeftThreadId thread, gint64 period, GArray *cycles)
{
  guint64 length = weft_trace_view_thread (trace, thread).length;
  gboolean is_real_time = weft_thread_find_class (trace, thread) >= WEFT_CLASS_REAL_TIME;
  guint64 n_sampled = is_real_time ? SAMPLED_REAL_TIME_SPANS : SAMPLED_SPANS;
  guint64 first = (MAX (length, n_sampled) - n_sampled) / 2;
  g_autoptr (GArray) sample = list_activations (trace, thread, first, first + n_sampled);
  g_autoptr (GArray) all = NULL;
  WeftCycle cycle = {
    { { 0 }, thread, weft_trace_get_thread_process (trace, thread), WEFT_NO_SLICE }, period
  };
  WeftThreadId waker = ANY_WAKER;
  gboolean is_steady = sample->len >= WEFT_LEAST_CYCLES && find_beat (sample, is_real_time, &waker);
  /* Without sched_waking, a thread's wake-up from another CPU looks like an interrupt's. */
  gboolean has_inner_sleeps = !is_steady && is_real_time && sample->len >= 2 * WEFT_LEAST_CYCLES
                              && weft_trace_has_event (trace, "sched_waking");
  gint64 own_period;

  if (has_inner_sleeps)
    {
      mark_inner_wakeups (sample);
      waker = WEFT_NO_THREAD;
      is_steady = has_inner_sleeps = measure_period (sample, waker, is_real_time) > 0;
    }
  if (!is_steady && weft_thread_find_class (trace, thread) == WEFT_CLASS_DEADLINE)
    weft_find_yielding_cycles (trace, cycle, cycles);
  if (cycles->len > 0 || (!is_steady && period == 0))
    return;

  all = list_activations (trace, thread, 0, length);
  if (has_inner_sleeps)
    mark_inner_wakeups (all);
  own_period = is_steady ? measure_period (all, waker, is_real_time) : 0;
  if (period == 0)
    cycle.period = own_period;
  if (cycle.period > 0)
    add_cycles (trace, all, own_period > 0 ? waker : ANY_WAKER, cycle, own_period / 4, cycles);
  if (period == 0 && cycles->len > 0)
    find_slower_rates (&g_array_index (cycles, WeftCycle, 0), cycles->len);
}
