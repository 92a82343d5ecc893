/* SPDX-License-Identifier: MIT */

/* Facts about the states of threads and CPUs: a span, a row, or a range of time. */

#include "analysis/weft-facts.h"
#include "analysis/weft-holders.h"
#include "analysis/weft-priority.h"
#include "analysis/weft-statistics.h"
#include "analysis/weft-wake-links.h"
#include "model/weft-task.h"
#include "model/weft-time-display.h"

#include <glib/gi18n.h>

#define MAX_LISTED_CPUS 32
#define MAX_LISTED_TASKS 4

static char *
dup_waker (const WeftTrace *trace, const WeftSpan *woken)
{
  WeftWakeup wakeup = weft_span_get_wakeup (trace, woken);
  const char *detail = weft_trace_get_wakeup_detail (trace, woken->value.of_thread.cause);
  g_autofree char *cause = detail != NULL ? weft_dup_printable_name (detail) : NULL;
  g_autofree char *waker = weft_dup_thread_title (trace, wakeup.waker);
  guint64 address = weft_trace_get_wakeup_address (trace, woken->value.of_thread.cause);
  g_autofree char *hex = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address);
  guint cpu = wakeup.cpu;

  if (weft_thread_id_is_real (wakeup.waker) && cause != NULL)
    return g_strdup_printf (address != 0 ? _ ("%s on CPU %u, through %s at %s")
                                         : _ ("%s on CPU %u, through %s"),
                            waker, cpu, cause, hex);
  if (weft_thread_id_is_real (wakeup.waker))
    return g_strdup_printf (wakeup.context == WEFT_CONTEXT_TASK
                                ? _ ("%s on CPU %u")
                                : _ ("%s, or an interrupt that landed on it, on CPU %u"),
                            waker, cpu);
  if (wakeup.context == WEFT_CONTEXT_SOFTIRQ)
    return cause != NULL ? g_strdup_printf (_ ("The %s softirq on CPU %u"), cause, cpu)
                         : g_strdup_printf (_ ("A softirq on CPU %u"), cpu);
  if (wakeup.context == WEFT_CONTEXT_IRQ)
    return cause != NULL ? g_strdup_printf (_ ("An interrupt (%s) on CPU %u"), cause, cpu)
                         : g_strdup_printf (_ ("An interrupt on CPU %u"), cpu);
  return g_strdup_printf (_ ("No known thread, on CPU %u"), cpu);
}

static const char *
explain_inexact (const WeftTrace *trace, const WeftSpan *span)
{
  if (span->state == WEFT_STATE_UNKNOWN && span->index > 0
      && weft_trace_has_trait (trace, WEFT_TRAIT_NO_END_STATES))
    return _ ("This format does not record why a thread left its CPU");
  if (span->state == WEFT_STATE_UNKNOWN)
    return _ ("The trace does not say what happened here");
  if (span->index + 1 == weft_trace_view_track (trace, span->track).length)
    return _ ("It goes on past the last event that was read");
  if (!span->value.exact)
    return _ ("Its start or end is inferred, because a switch is missing");
  if (weft_trace_has_problem (trace, WEFT_PROBLEM_SHIFTED_STATES))
    return _ ("This kernel prints the wrong state letters");
  return _ ("A CPU was not being recorded, and the thread may have run there");
}

static const char *
get_state_title (WeftTrackId track, WeftState state)
{
  return track.type == WEFT_TRACK_CPU && state == WEFT_STATE_SLEEPING
             ? _ ("Idle")
             : weft_state_get_title (state);
}

static char *
dup_track_title (const WeftTrace *trace, WeftTrackId track, gint64 time)
{
  return track.type == WEFT_TRACK_CPU ? g_strdup_printf (_ ("CPU %u"), track.index)
                                      : weft_dup_thread_title (trace, track.index);
}

/* Both as people set it and as the kernel's events have it: "RT 70 (prio 29)". */
static void
add_priority (WeftFacts *self, const WeftTrace *trace, int priority)
{
  WeftLabel label = weft_format_priority (trace, priority);
  g_autofree char *plain = g_strdup_printf (_ ("priority %d"), priority);

  if (priority != WEFT_NO_PRIORITY)
    weft_facts_take (self, _ ("Priority"),
                     g_str_equal (label.text, plain)
                         ? g_strdup_printf ("%d", priority)
                         : g_strdup_printf ("%s (prio %d)", label.text, priority));
}

static WeftState
find_state_after (const WeftTrace *trace, const WeftSpan *run)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, run->thread };
  WeftSpan span;

  return weft_thread_id_is_real (run->thread)
                 && weft_span_find (trace, track, run->range.start, &span)
                 && span.state == WEFT_STATE_RUNNING && span.range.end == run->range.end
                 && weft_span_get (trace, track, span.index + 1, &span)
             ? span.state
             : WEFT_STATE_UNKNOWN;
}

/* `letters` are the switch's `prev_state`. */
static const char *
explain_end (WeftState next, const char *letters)
{
  switch (next)
    {
    case WEFT_STATE_PREEMPTED:
      return g_str_has_suffix (letters, "+") ? _ ("Was preempted")
                                             : _ ("Was preempted, or yielded");
    case WEFT_STATE_SLEEPING:
      return *letters == 'I' ? _ ("Ran out of work, and slept") : _ ("Went to sleep");
    case WEFT_STATE_BLOCKED:
      return _ ("Blocked uninterruptibly");
    case WEFT_STATE_STOPPED:
      return *letters == 'P' ? _ ("Was parked") : _ ("Was stopped");
    case WEFT_STATE_GONE:
      return _ ("Exited");
    default:
      return _ ("Left the CPU");
    }
}

static void
add_run (WeftFacts *self, const WeftTrace *trace, const WeftSpan *run)
{
  const char *letters = weft_trace_get_end_state (trace, run->value);
  g_autofree char *printable = letters != NULL ? weft_dup_printable_name (letters) : NULL;
  WeftSpan next;

  add_priority (self, trace, run->value.of_cpu.priority);
  if (letters == NULL)
    return;

  weft_facts_take (self, _ ("At its end"),
                   g_strdup_printf (_ ("%s (state %s)"),
                                    explain_end (find_state_after (trace, run), letters),
                                    printable));
  if (weft_span_get (trace, run->track, run->index + 1, &next) && next.state != WEFT_STATE_UNKNOWN)
    {
      weft_facts_take (self, _ ("Next on the CPU"),
                       next.state == WEFT_STATE_RUNNING ? weft_dup_thread_title (trace, next.thread)
                                                        : g_strdup (_ ("Nothing; it went idle")));
      weft_facts_make_last_minor (self);
    }
}

static void
add_meaning (WeftFacts *self, WeftState state)
{
  static const char *const meanings[WEFT_N_STATES] = {
    [WEFT_STATE_WOKEN] = N_ ("It has been woken, and waits for a CPU"),
    [WEFT_STATE_PREEMPTED] = N_ ("It lost its CPU with work to do, and waits for one"),
    [WEFT_STATE_SLEEPING] = N_ ("It waits for something, such as a lock, a timer or input"),
    [WEFT_STATE_BLOCKED] = N_ ("It sleeps uninterruptibly, often for I/O or a kernel lock"),
    [WEFT_STATE_STOPPED] = N_ ("It is stopped by a signal or a debugger, or parked"),
  };

  if (meanings[state] == NULL)
    return;
  weft_facts_add (self, _ ("State"), _ (meanings[state]));
  weft_facts_make_last_minor (self);
}

static void
add_blocked_reason (WeftFacts *self, const WeftTrace *trace, WeftStateValue blocked)
{
  const char *reason = weft_trace_get_string (trace, blocked.of_blocked.reason);

  if (reason != NULL)
    weft_facts_take (self, _ ("Blocked in function"), weft_dup_printable_name (reason));
  if (blocked.of_blocked.io_wait != WEFT_IO_WAIT_UNKNOWN)
    weft_facts_add (self, _ ("Waiting for I/O"),
                    blocked.of_blocked.io_wait == WEFT_IO_WAIT_YES ? _ ("Yes") : _ ("No"));
}

static void
add_carried (WeftFacts *self, const WeftTrace *trace, const WeftSpan *run)
{
  g_autoptr (GString) titles = g_string_new (NULL);
  gint64 time = run->range.start;

  for (guint n = 0; time < run->range.end && n <= MAX_LISTED_TASKS;)
    {
      WeftThreadId task = weft_trace_find_worker_task (trace, run->thread, time, &time);
      g_autofree char *title = weft_dup_thread_title (trace, task);

      if (task != WEFT_NO_THREAD)
        g_string_append_printf (titles, "%s%s", titles->len > 0 ? ", " : "",
                                n++ < MAX_LISTED_TASKS ? title : "…");
    }
  if (titles->len > 0)
    weft_facts_add (self, _ ("Tasks that it ran"), titles->str);
}

static WeftFacts *
facts_of_state (const WeftTrace *trace, const WeftSpan *span)
{
  WeftTrackId subject = weft_thread_id_is_real (span->thread)
                            ? (WeftTrackId){ WEFT_TRACK_THREAD, span->thread }
                            : span->track;
  g_autofree char *name = dup_track_title (trace, subject, span->range.start);
  WeftLabel duration =
      weft_format_duration (weft_range_length (span->range), weft_trace_get_clock (trace));
  WeftFacts *self = weft_facts_new (g_strdup_printf ("%s · %s · %s%s", name,
                                                     get_state_title (span->track, span->state),
                                                     span->exact ? "" : "≈", duration.text));
  WeftSpan other = *span;

  weft_facts_add_times (self, trace, span->range);
  if (subject.type == WEFT_TRACK_THREAD && span->cpu != WEFT_NO_CPU)
    weft_facts_take (self, span->state == WEFT_STATE_RUNNING ? _ ("Runs on") : _ ("Waits for"),
                     g_strdup_printf (_ ("CPU %u"), span->cpu));
  weft_facts_add_process (self, trace, span->thread);
  if (span->track.type == WEFT_TRACK_THREAD)
    add_meaning (self, span->state);

  if (span->state == WEFT_STATE_RUNNING
      && (span->track.type == WEFT_TRACK_CPU || weft_span_find_on_cpu (trace, span, &other)))
    add_run (self, trace, &other);
  if (span->state == WEFT_STATE_RUNNING)
    add_carried (self, trace, span);
  if (span->state == WEFT_STATE_BLOCKED)
    add_blocked_reason (self, trace, span->value);
  if (weft_state_is_waiting (span->state))
    add_priority (self, trace, weft_span_find_priority (trace, span));
  if (weft_state_value_is_queued (span->value))
    {
      weft_facts_add_cpu_holders (self, trace, span);
      weft_facts_add_queues (self, trace, span);
    }
  if (span->state != WEFT_STATE_PREEMPTED && weft_span_find_woken (trace, span, &other)
      && (span->state != WEFT_STATE_RUNNING || other.range.end == span->range.start))
    {
      weft_facts_take (self, _ ("Woken by"), dup_waker (trace, &other));
      if (span->state == WEFT_STATE_RUNNING)
        weft_facts_take (self, _ ("Wake-up latency"),
                         weft_dup_duration (trace, weft_range_length (other.range), other.exact));
    }

  if (!span->exact)
    weft_facts_add (self, _ ("Not exact"), explain_inexact (trace, span));
  return self;
}

WeftFacts *
weft_facts_of_span (const WeftTrace *trace, const WeftSpan *span)
{
  WeftFacts *self;

  WEFT_FOREACH (domain, weft_domains)
    if (domain->facts_of_span != NULL && (self = domain->facts_of_span (trace, span)) != NULL)
      return self;
  return span->track.type == WEFT_TRACK_LANE ? weft_facts_of_lane_span (trace, span)
                                             : facts_of_state (trace, span);
}

static WeftFacts *
facts_of_moment (const WeftTrace *trace, gint64 time)
{
  WeftFacts *self = weft_facts_new (g_strdup (weft_trace_format_time (trace, time).text));
  WeftSpan run;

  for (WeftTrackId cpu = { WEFT_TRACK_CPU, 0 };
       cpu.index < MIN (weft_trace_count_cpus (trace), MAX_LISTED_CPUS)
       && weft_span_find (trace, cpu, time, &run);
       cpu.index++)
    {
      g_autofree char *label = dup_track_title (trace, cpu, time);

      weft_facts_take (self, label,
                       run.state == WEFT_STATE_RUNNING
                           ? weft_dup_thread_title (trace, run.thread)
                           : g_strdup (get_state_title (cpu, run.state)));
    }
  return self;
}

static WeftFacts *
facts_of_stretch (const WeftTrace *trace, WeftRange range)
{
  WeftClock clock = weft_trace_get_clock (trace);
  WeftFacts *self = weft_facts_new (g_strdup_printf (
      _ ("Range of %s"), weft_format_duration (weft_range_length (range), clock).text));
  double running = 0, known = 0;

  weft_facts_add_times (self, trace, range);
  weft_facts_add (self, _ ("Events"),
                  weft_format_count (weft_trace_count_events_before (trace, range.end + 1)
                                     - weft_trace_count_events_before (trace, range.start))
                      .text);

  for (guint cpu = 0; cpu < weft_trace_count_cpus (trace); cpu++)
    {
      WeftTrackView view = weft_trace_view_cpu (trace, cpu);
      WeftStateSummary sum = weft_state_track_sum (&view, range);

      running += (double) sum.time[WEFT_STATE_RUNNING];
      known += (double) (sum.time[WEFT_STATE_RUNNING] + sum.time[WEFT_STATE_SLEEPING]);
    }
  if (known > 0)
    weft_facts_take (self, _ ("CPUs busy"),
                     g_strdup_printf (_ ("%.1f %% of the recorded time"), 100 * running / known));
  return self;
}

WeftFacts *
weft_facts_of_range (const WeftTrace *trace, WeftRange range)
{
  g_return_val_if_fail (trace != NULL, NULL);
  g_return_val_if_fail (range.start <= range.end, NULL);

  return range.start == range.end ? facts_of_moment (trace, range.start)
                                  : facts_of_stretch (trace, range);
}

static void
add_state_times (WeftFacts *self, const WeftTrace *trace, WeftTrackId track,
                 const WeftStateSummary *sum)
{
  double total = 0;

  for (WeftState state = 0; state < WEFT_N_STATES; state++)
    total += (double) sum->time[state];
  /* Unknown comes last. */
  for (guint i = 1; i <= WEFT_N_STATES; i++)
    {
      WeftState state = i % WEFT_N_STATES;

      if (sum->time[state] > 0)
        weft_facts_take (
            self, get_state_title (track, state),
            g_strdup_printf (
                _ ("%s (%.1f %%)"),
                weft_format_duration (sum->time[state], weft_trace_get_clock (trace)).text,
                100 * (double) sum->time[state] / total));
    }
}

WeftFacts *
weft_facts_of_track (const WeftTrace *trace, WeftTrackId track, WeftRange range)
{
  WeftClock clock;
  WeftStatistics statistics;
  WeftFacts *self;

  g_return_val_if_fail (trace != NULL, NULL);

  clock = weft_trace_get_clock (trace);
  WEFT_FOREACH (domain, weft_domains)
    if (domain->facts_of_track != NULL && (self = domain->facts_of_track (trace, track)) != NULL)
      return self;
  if (track.type == WEFT_TRACK_LANE)
    return weft_facts_of_lane (trace, track.index);
  self = weft_facts_new (dup_track_title (trace, track, WEFT_TIME_MAX));

  if (track.type == WEFT_TRACK_THREAD)
    weft_facts_add_process (self, trace, track.index);
  if (!weft_statistics_measure (trace, track, range, &statistics))
    return self;

  add_state_times (self, trace, track, &statistics.sum);
  weft_facts_add (
      self, track.type == WEFT_TRACK_THREAD ? _ ("Times on a CPU") : _ ("Switches to a thread"),
      weft_format_count (statistics.sum.runs).text);
  if (track.type == WEFT_TRACK_THREAD)
    weft_facts_add (self, _ ("Migrations"), weft_format_count (statistics.sum.migrations).text);
  if (statistics.has_peak)
    weft_facts_take (
        self, track.type == WEFT_TRACK_THREAD ? _ ("Worst wait for a CPU") : _ ("Longest run"),
        weft_dup_duration (trace, statistics.sum.peak, statistics.peak_is_exact));
  if (statistics.sum.inexact_time > 0)
    weft_facts_add (self, _ ("Time that is not exact"),
                    weft_format_duration (statistics.sum.inexact_time, clock).text);
  return self;
}
