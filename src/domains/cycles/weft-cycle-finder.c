/* SPDX-License-Identifier: MIT */

#include "analysis/weft-rhythm.h"
#include "domains/cycles/weft-cycles-domain.h"
#include "model/weft-kernel-threads.h"

#define LEAST_CYCLES 20
/* A thread is tried on this much of its track, so that most cost the load next to nothing. */
#define SAMPLED_SPANS 384
/* Anything slower is a poll. */
#define LONGEST_PERIOD (110 * WEFT_MS)
#define WAKERS_TRIED 4
#define ANY_WAKER WEFT_IDLE_THREAD

typedef struct
{
  gint64 time;
  gint64 latency;
  gint64 slept_since;
  WeftThreadId waker; /* WEFT_NO_THREAD for an interrupt */
  guint cpu;
} Activation;

/* The wake-ups that end a plain sleep. One for a lock or for I/O lies within a cycle. */
static GArray *
list_activations (const WeftTrace *trace, WeftThreadId thread, guint64 first, guint64 end)
{
  GArray *activations = g_array_new (FALSE, FALSE, sizeof (Activation));
  WeftSpan sleep = { 0 }, span;

  for (guint64 i = first;
       i < end && weft_span_get (trace, (WeftTrackId){ WEFT_TRACK_THREAD, thread }, i, &span);
       i++, sleep = span)
    {
      WeftWakeup wakeup;

      if (!span.has_wakeup || sleep.state != WEFT_STATE_SLEEPING
          || weft_trace_find_wait (trace, thread, sleep.range.start) != NULL)
        continue;
      wakeup = weft_span_get_wakeup (trace, &span);
      if (wakeup.waker != WEFT_NO_THREAD
          && weft_comm_serves_softirqs (
              weft_trace_get_thread_name (trace, wakeup.waker, wakeup.time)))
        wakeup.waker = WEFT_NO_THREAD;
      g_array_append_vals (activations,
                           &(Activation){ span.range.start, weft_range_length (span.range),
                                          sleep.range.start, wakeup.waker, wakeup.cpu },
                           1);
    }
  return activations;
}

static gboolean
is_from (const Activation *self, WeftThreadId waker)
{
  return waker == ANY_WAKER || self->waker == waker;
}

static gint64
measure_period (const GArray *activations, WeftThreadId waker)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (gint64));
  gint64 period;

  for (guint i = 0; i < activations->len; i++)
    if (is_from (&g_array_index (activations, Activation, i), waker))
      g_array_append_val (times, g_array_index (activations, Activation, i).time);
  period = times->len >= LEAST_CYCLES ? weft_find_steady_period (times) : 0;
  return period <= LONGEST_PERIOD ? period : 0;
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
find_beat (const GArray *sample, WeftThreadId *waker)
{
  WeftThreadId choices[2 + WAKERS_TRIED] = { WEFT_NO_THREAD, ANY_WAKER };
  gint64 longest = -1;

  for (guint i = 0; i < WAKERS_TRIED; i++)
    choices[2 + i] = g_array_index (sample, Activation, sample->len / 2 + i).waker;
  for (gsize i = 0; i < G_N_ELEMENTS (choices); i++)
    {
      gint64 sleep = get_mean_sleep (sample, choices[i]);

      if (sleep > 2 * longest && measure_period (sample, choices[i]) > 0)
        {
          *waker = choices[i];
          longest = sleep;
        }
    }
  return longest >= 0;
}

static void
add_cycles (const GArray *activations, WeftThreadId waker, WeftCycle cycle, gint64 least_interval,
            GArray *cycles)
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
          cycle.row.range = (WeftRange){ last->time, next->slept_since };
          cycle.latency = last->latency;
          cycle.cpu = last->waker == WEFT_NO_THREAD ? last->cpu : WEFT_NO_CPU;
          g_array_append_val (cycles, cycle);
          cycle.interval = next->time - last->time;
        }
      last = next;
    }
}

void
weft_thread_find_cycles (const WeftTrace *trace, WeftThreadId thread, gint64 period, GArray *cycles)
{
  guint64 length = weft_trace_view_thread (trace, thread).length;
  guint64 first = (MAX (length, SAMPLED_SPANS) - SAMPLED_SPANS) / 2;
  g_autoptr (GArray) sample = list_activations (trace, thread, first, first + SAMPLED_SPANS);
  g_autoptr (GArray) all = NULL;
  WeftCycle cycle = {
    { { 0 }, thread, weft_trace_get_thread_process (trace, thread), WEFT_NO_SLICE }, period
  };
  WeftThreadId waker = ANY_WAKER;
  gboolean is_steady = sample->len >= LEAST_CYCLES && find_beat (sample, &waker);
  gint64 own_period;

  if (!is_steady && period == 0)
    return;

  all = list_activations (trace, thread, 0, length);
  own_period = is_steady ? measure_period (all, waker) : 0;
  if (period == 0)
    cycle.period = own_period;
  if (cycle.period > 0)
    add_cycles (all, own_period > 0 ? waker : ANY_WAKER, cycle, own_period / 4, cycles);
}
