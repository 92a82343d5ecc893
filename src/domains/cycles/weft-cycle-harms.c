/* SPDX-License-Identifier: MIT */

/* Judges each thread that keeps a rhythm by its own period and its own usual latency. */

#include "analysis/weft-holders.h"
#include "analysis/weft-priority.h"
#include "domains/cycles/weft-cycles-domain.h"

#include <glib/gi18n.h>

/* A wake-up is a spike at this many times the usual latency, and half the period. */
#define SPIKE_RATIO 10
/* The rhythm of an ordinary thread that is slower than a display's is likely a poll's. */
#define LONGEST_ORDINARY_PERIOD (35 * WEFT_MS)
/* One that is often late has no deadline, or else nobody minds. */
#define MOST_LATE_SHARE 4
/* One whose usual cycle fills this part of its period is producing something, as a game's loop is.
 */
#define LEAST_WORKING_SHARE 20
/* A producer that overruns so often in a row has dropped its rate, however small each overrun is.
 */
#define LEAST_LATE_STRETCH 5
#define MOST_NAMED 3

typedef struct
{
  WeftHarmSearch *search;
  const WeftCycle *cycles;
  guint n;
  WeftUrgency urgency;
  gboolean is_users; /* the deadline is the user's word */
  gint64 usual_latency;
  gboolean is_regular; /* nearly all cycles begin a period after one that was on time */
  guint n_late_stretches;
  guint n_working;
} Series;

static WeftWork
get_work (const WeftCycle *cycle)
{
  return (WeftWork){ cycle->row.range, cycle->row.thread,
                     weft_slice_row_get_subject (&cycle->row) };
}

/* A sleep within a cycle ends with a timer too, and so seems to begin another. It shows where the
 * loop's own timer then comes back on the old beat. */
static gboolean
ends_inner_sleep (const Series *self, guint index)
{
  const WeftCycle *cycle = &self->cycles[index];

  return index > 0 && index + 1 < self->n && cycle->interval / 2 >= cycle->period
         && cycle->interval <= WEFT_LONGEST_SLEEP_IN_CYCLE
         && weft_cycle_get_lateness (cycle - 1) == 0
         && !weft_is_on_the_beat (cycle->interval, cycle->period)
         && weft_is_on_the_beat (cycle->interval + cycle[1].interval, cycle->period);
}

static gboolean
began_as_expected (const Series *self, guint index)
{
  const WeftCycle *cycle = &self->cycles[index];

  return index == 0 || ABS (cycle->interval - cycle->period) <= cycle->period / 10
         || weft_cycle_get_lateness (cycle - 1) > 0
         || (self->urgency == WEFT_URGENCY_REAL_TIME
             && (ends_inner_sleep (self, index) || ends_inner_sleep (self, index - 1)));
}

static void
survey (Series *self)
{
  g_autofree gint64 *latencies = g_new (gint64, self->n);
  guint n_regular = 0;

  for (guint i = 0; i < self->n; i++)
    {
      const WeftCycle *cycle = &self->cycles[i];

      latencies[i] = cycle->latency;
      n_regular += began_as_expected (self, i);
      self->n_late_stretches += weft_cycle_get_lateness (cycle) > 0
                                && (i == 0 || weft_cycle_get_lateness (cycle - 1) == 0);
      self->n_working += weft_range_length (cycle->row.range) - MAX (cycle->latency, 0)
                         >= cycle->period / LEAST_WORKING_SHARE;
    }
  qsort (latencies, self->n, sizeof *latencies, weft_compare_times);
  self->usual_latency = latencies[self->n / 2];
  self->is_regular = n_regular >= self->n - self->n / 20;
}

static gboolean
is_urgent (const Series *self)
{
  return self->is_users || self->urgency == WEFT_URGENCY_REAL_TIME;
}

static gboolean
is_producer (const Series *self)
{
  return self->is_regular && self->n_working > self->n / 2
         && self->urgency != WEFT_URGENCY_BACKGROUND;
}

static WeftLoopKind
get_kind (const Series *self)
{
  return !is_producer (self) ? WEFT_LOOP_POLL
         : is_urgent (self)  ? WEFT_LOOP_URGENT_PRODUCER
                             : WEFT_LOOP_PRODUCER;
}

static gboolean
has_deadline (const Series *self)
{
  return is_urgent (self)
         || (!self->search->knows_subject && self->cycles->period <= LONGEST_ORDINARY_PERIOD);
}

/* Gives the last of them, or NULL. */
static const WeftCycle *
add_normal_works (const Series *self, guint index, WeftHarm *harm)
{
  const WeftCycle *cycle = &self->cycles[index], *normal = NULL;

  for (guint i = 1; i <= WEFT_NORMAL_WORK_REACH && harm->n_normal < WEFT_MAX_NORMAL_WORKS; i++)
    {
      const WeftCycle *other = i <= index ? cycle - i : i < self->n ? self->cycles + i : cycle;

      if (other != cycle && weft_range_length (other->row.range) <= other->period)
        harm->normal[harm->n_normal++] = get_work (normal = other);
    }
  return normal;
}

static gboolean
is_real_time_in (const WeftTrace *trace, const WeftCycle *cycle)
{
  return weft_priority_is_real_time (
      trace, weft_thread_find_priority (trace, cycle->row.thread, cycle->row.range.start));
}

static gboolean
is_in_late_stretch (const Series *self, guint index)
{
  guint n = 0;

  for (guint i = index - MIN (index, LEAST_LATE_STRETCH - 1);
       i < MIN (index + LEAST_LATE_STRETCH, self->n) && n < LEAST_LATE_STRETCH; i++)
    n = weft_cycle_get_lateness (&self->cycles[i]) > 0 ? n + 1 : 0;
  return n == LEAST_LATE_STRETCH;
}

/* `cycle` is, or begins as, the one at `index`. */
static void
add_miss (Series *self, guint index, const WeftCycle *cycle, WeftHarmCondition needs)
{
  const WeftTrace *trace = self->search->trace;
  WeftHarm harm = weft_harm_new (trace, WEFT_HARM_MISSED_PERIOD, get_work (cycle));
  const WeftCycle *normal;

  harm.cost = weft_cycle_get_lateness (cycle);
  harm.allowed = cycle->period;
  harm.is_last = cycle->is_last;
  harm.is_inferred = cycle->is_inferred;
  /* One cycle alone may have been boosted. */
  harm.was_demoted = index > 1 && is_real_time_in (trace, self->cycles)
                     && is_real_time_in (trace, self->cycles + 1)
                     && !is_real_time_in (trace, cycle);
  if (is_urgent (self) && !cycle->is_inferred
      && weft_overrun_is_critical (harm.cost, cycle->period))
    harm.severity = WEFT_SEVERITY_CRITICAL;
  if (!has_deadline (self)
      || (!is_urgent (self) && !(is_producer (self) && is_in_late_stretch (self, index))
          && harm.cost < MAX (self->search->budget, cycle->period / (is_producer (self) ? 2 : 1))))
    return;

  normal = add_normal_works (self, index, &harm);
  harm.needs = needs == WEFT_HARM_IF_AWAKE
                       && weft_cycle_waited_for_thread (
                           trace, cycle, normal,
                           index + 1 < self->n ? &self->cycles[index + 1] : NULL, get_kind (self))
                   ? WEFT_HARM_ALWAYS
                   : needs;
  weft_harm_search_add (self->search, &harm);
}

/* Whether the thread that it preempted was still waiting halfway through, as in a livelock. */
static gboolean
starves_another (const WeftTrace *trace, const WeftCycle *cycle)
{
  WeftRange range = cycle->row.range;
  WeftSpan span;

  return weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_THREAD, cycle->row.thread },
                         range.start + MAX (cycle->latency, 0), &span)
         && span.state == WEFT_STATE_RUNNING && weft_span_find_on_cpu (trace, &span, &span)
         && weft_span_get (trace, span.track, span.index - 1, &span)
         && weft_thread_id_is_real (span.thread)
         && weft_thread_get_urgency (trace, span.thread, range.start) != WEFT_URGENCY_BACKGROUND
         && weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_THREAD, span.thread },
                            range.start + weft_range_length (range) / 2, &span)
         && span.state == WEFT_STATE_PREEMPTED && span.range.start <= range.start + cycle->period;
}

static WeftHarmCondition
get_condition (const Series *self, const WeftCycle *cycle)
{
  const WeftTrace *trace = self->search->trace;

  /* A thread that has left its loop may go on to write its results. */
  if (cycle->is_last)
    return is_urgent (self)
                   && (cycle->row.range.end == weft_trace_get_range (trace).end
                       || starves_another (trace, cycle))
               ? WEFT_HARM_IF_AWAKE
               : WEFT_HARM_IF_HELD_UP;
  return self->is_users                           ? WEFT_HARM_ALWAYS
         : is_urgent (self) || is_producer (self) ? WEFT_HARM_IF_AWAKE
                                                  : WEFT_HARM_IF_HELD_UP;
}

static void
add_sleep_as_miss (Series *self, guint index)
{
  const WeftCycle *cycle = &self->cycles[index];
  WeftCycle whole = cycle[-1];

  whole.row.range.end = cycle->row.range.end;
  whole.row.slice = WEFT_NO_SLICE;
  add_miss (self, index - 1, &whole, WEFT_HARM_ALWAYS);
}

/* A wake-up off the beat shows a late interrupt if a thread had that CPU and no interrupt came, or
 * other interrupts had it. Otherwise the thread may have chosen to sleep longer. */
static gboolean
was_interrupt_late (const WeftTrace *trace, const WeftCycle *cycle, WeftRange delay)
{
  WeftLaneId lane = cycle->cpu != WEFT_NO_CPU
                        ? weft_trace_get_cpu_handlers (trace, cycle->cpu, FALSE)
                        : WEFT_NO_LANE;
  WeftTrackView handlers;
  WeftStateSummary sum;
  WeftSpan run;

  if (lane == WEFT_NO_LANE || weft_is_on_the_beat (cycle->interval, cycle->period))
    return FALSE;
  handlers = weft_trace_view_lane (trace, lane);
  sum = weft_state_track_sum (&handlers, delay);
  return sum.time[WEFT_STATE_RUNNING] > weft_range_length (delay) / 2
         || (sum.runs <= 1
             && weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_CPU, cycle->cpu }, delay.start,
                                &run)
             && run.state == WEFT_STATE_RUNNING && run.range.end >= delay.end);
}

static void
check_latency (Series *self, guint index)
{
  const WeftCycle *cycle = &self->cycles[index];
  WeftRange range = { cycle->row.range.start, cycle->row.range.start + cycle->latency };
  WeftRange delay = { range.start - cycle->interval + cycle->period, range.start };
  gboolean began_late = self->is_regular && weft_range_length (delay) > cycle->period / 2
                        && index > 0 && cycle[-1].row.range.end < delay.start
                        && was_interrupt_late (self->search->trace, cycle, delay);
  WeftHarm harm;

  if (!began_late && is_producer (self) && ends_inner_sleep (self, index))
    add_sleep_as_miss (self, index);
  range.start = began_late ? delay.start : range.start;
  if (weft_range_length (range) <= cycle->period / 2
      || weft_range_length (range) / SPIKE_RATIO <= self->usual_latency)
    return;

  harm = weft_harm_new (self->search->trace, WEFT_HARM_LATENCY_SPIKE,
                        (WeftWork){ range, cycle->row.thread });
  harm.allowed = self->usual_latency;
  harm.cost -= self->usual_latency;
  harm.cpu = cycle->cpu;
  harm.timer_fired = began_late ? delay.end : 0;
  if (weft_overrun_is_critical (harm.cost, cycle->period))
    harm.severity = WEFT_SEVERITY_CRITICAL;
  weft_harm_search_add (self->search, &harm);
}

static void
tell_of_hidden_overruns (WeftHarmSearch *search)
{
  const char *gap = _ ("A deadline thread that used up its runtime looks like one that yielded. "
                       "Record the timer’s interrupts, such as “irq_vectors”, to tell them apart");

  if (!g_ptr_array_find_with_equal_func (search->gaps, gap, g_str_equal, NULL))
    g_ptr_array_add (search->gaps, g_strdup (gap));
}

static void
judge (WeftHarmSearch *search, const GArray *cycles, gboolean is_users)
{
  Series self = { search, (const WeftCycle *) cycles->data, cycles->len, .is_users = is_users };
  const WeftCycle *middle = &self.cycles[self.n / 2];

  self.urgency =
      weft_thread_get_urgency (search->trace, middle->row.thread, middle->row.range.start);
  survey (&self);
  if (!is_users && self.urgency != WEFT_URGENCY_REAL_TIME
      && self.n_late_stretches > self.n / MOST_LATE_SHARE)
    return;

  g_hash_table_add (search->judged, GUINT_TO_POINTER (middle->row.thread));
  if (middle->may_hide_overrun)
    tell_of_hidden_overruns (search);
  for (guint i = 0; i < self.n; i++)
    {
      const WeftCycle *cycle = &self.cycles[i];
      gint64 late = weft_cycle_get_lateness (cycle);

      if (has_deadline (&self))
        weft_harm_search_count (search,
                                &(WeftJudgedWork){ WEFT_HARM_MISSED_PERIOD, get_work (cycle),
                                                   cycle->row.process, .late = late });
      if (late > 0)
        add_miss (&self, i, cycle, get_condition (&self, cycle));
      else if (self.urgency == WEFT_URGENCY_REAL_TIME && cycle->latency != WEFT_UNKNOWN)
        check_latency (&self, i);
    }
}

/* Gives the number of threads that had cycles. */
static guint
judge_by_deadlines (WeftHarmSearch *search)
{
  const GArray *deadlines = weft_markers_get_options (search->markers)->deadlines;
  g_autoptr (GHashTable) used = g_hash_table_new (NULL, NULL);
  guint n_judged = 0;

  for (WeftThreadId thread = 0;
       deadlines->len > 0 && thread < weft_trace_count_threads (search->trace); thread++)
    {
      const WeftDeadline *deadline = weft_harm_search_find_deadline (search, thread);
      g_autoptr (GArray) cycles = g_array_new (FALSE, FALSE, sizeof (WeftCycle));

      if (deadline != NULL && deadline->allowed > 0)
        weft_thread_find_cycles (search->trace, thread, deadline->allowed, cycles);
      if (cycles->len == 0)
        continue;
      judge (search, cycles, TRUE);
      g_hash_table_add (used, (gpointer) deadline);
      n_judged++;
    }

  for (guint i = 0; i < deadlines->len; i++)
    {
      const WeftDeadline *deadline = &g_array_index (deadlines, WeftDeadline, i);

      if (deadline->allowed > 0 && !g_hash_table_contains (used, deadline))
        weft_harm_search_add_unused_deadline (search, deadline->thread);
    }
  return n_judged;
}

/* With no deadline, an overrun of theirs would pass in silence. */
static void
tell_of_unjudged_threads (WeftHarmSearch *search)
{
  const WeftTrace *trace = search->trace;
  g_autoptr (GString) names = g_string_new (NULL);
  guint n = 0;

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (weft_trace_is_thread (trace, thread)
        && weft_trace_view_thread (trace, thread).length >= WEFT_LEAST_SPANS_FOR_RHYTHM
        && weft_thread_get_urgency (trace, thread, WEFT_TIME_MAX) == WEFT_URGENCY_REAL_TIME
        && weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX) != NULL
        && !g_hash_table_contains (search->judged, GUINT_TO_POINTER (thread)) && n++ < MOST_NAMED)
      g_string_append_printf (names, "%s“%s”", n > 1 ? ", " : "",
                              weft_harm_search_quote (search, weft_trace_get_thread_name (
                                                                  trace, thread, WEFT_TIME_MAX)));
  if (n > MOST_NAMED)
    g_string_append (names, ", …");
  if (n > 0)
    g_ptr_array_add (
        search->gaps,
        g_strdup_printf (ngettext ("No rhythm was found in the real-time thread %s, so its work "
                                   "was not judged. Give it a deadline",
                                   "No rhythm was found in the real-time threads %s, so their work "
                                   "was not judged. Give each a deadline",
                                   n),
                         names->str));
}

void
weft_find_cycle_harms (WeftHarmSearch *search)
{
  g_autoptr (GPtrArray) threads = weft_cycles_split_by_thread (search->trace);
  guint n_judged = 0;

  for (guint i = 0; i < threads->len; i++)
    {
      WeftThreadId thread = g_array_index ((GArray *) threads->pdata[i], WeftCycle, 0).row.thread;

      if (weft_harm_search_find_deadline (search, thread) != NULL
          || g_hash_table_contains (search->judged, GUINT_TO_POINTER (thread)))
        continue;
      judge (search, threads->pdata[i], FALSE);
      n_judged++;
    }

  n_judged += judge_by_deadlines (search);
  if (!search->knows_subject)
    tell_of_unjudged_threads (search);
  if (n_judged > 0)
    weft_harm_search_add_checked (
        search, g_strdup_printf (ngettext ("the cycles of %u periodic thread",
                                           "the cycles of %u periodic threads", n_judged),
                                 n_judged));
}
