/* SPDX-License-Identifier: MIT */

#include "analysis/weft-facts.h"
#include "analysis/weft-holders.h"
#include "analysis/weft-statistics.h"
#include "analysis/weft-wake-links.h"
#include "model/weft-cpu-info.h"
#include "model/weft-description.h"
#include "model/weft-task.h"
#include "model/weft-time-display.h"

#include <glib/gi18n.h>

#define MAX_LISTED_CPUS 32
#define MAX_LISTED_TASKS 4

#define MAX_FACTS 200
#define LONGEST_LABEL 64

static void
clear_fact (gpointer data)
{
  g_free (((WeftFact *) data)->label);
  g_free (((WeftFact *) data)->value);
}

WeftFacts *
weft_facts_new (char *title)
{
  WeftFacts *self = g_new (WeftFacts, 1);

  self->title = weft_shorten (title, WEFT_LONGEST_LINE);
  self->facts = g_array_new (FALSE, FALSE, sizeof (WeftFact));
  g_array_set_clear_func (self->facts, clear_fact);
  return self;
}

void
weft_facts_free (WeftFacts *self)
{
  g_free (self->title);
  g_array_unref (self->facts);
  g_free (self);
}

void
weft_facts_take (WeftFacts *self, const char *label, char *value)
{
  g_autofree char *shown = weft_shorten (value, WEFT_LONGEST_PARAGRAPH);
  WeftFact fact;

  if (self->facts->len > MAX_FACTS)
    return;

  fact =
      self->facts->len < MAX_FACTS
          ? (WeftFact){ weft_shorten (g_strdup (label), LONGEST_LABEL), g_steal_pointer (&shown) }
          : (WeftFact){ g_strdup ("…"), g_strdup (_ ("The rest is not shown")) };
  g_array_append_val (self->facts, fact);
}

void
weft_facts_add (WeftFacts *self, const char *label, const char *value)
{
  weft_facts_take (self, label, g_strdup (value));
}

void
weft_facts_make_last_minor (WeftFacts *self)
{
  g_array_index (self->facts, WeftFact, self->facts->len - 1).is_minor = TRUE;
}

char *
weft_facts_to_string (const WeftFacts *self, gboolean brief)
{
  GString *text;

  g_return_val_if_fail (self != NULL, NULL);

  text = g_string_new (self->title);
  for (guint i = 0; i < self->facts->len; i++)
    if (!brief || !g_array_index (self->facts, WeftFact, i).is_minor)
      g_string_append_printf (text, "\n%s: %s", g_array_index (self->facts, WeftFact, i).label,
                              g_array_index (self->facts, WeftFact, i).value);
  return g_string_free (text, FALSE);
}

static const char *
get_process_name (const WeftTrace *trace, WeftThreadId thread)
{
  const char *name =
      weft_trace_get_process_name (trace, weft_trace_get_thread_process (trace, thread));

  return name != NULL && *name == '/' ? strrchr (name, '/') + 1 : name;
}

/* Android names a main thread with only the last 15 characters of its package. */
static const char *
get_name (const WeftTrace *trace, WeftThreadId thread)
{
  const char *name = weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX);
  const char *process = get_process_name (trace, thread);

  return name != NULL && process != NULL && strlen (name) == WEFT_COMM_SIZE - 1
                 && g_str_has_suffix (process, name)
             ? process
             : name;
}

char *
weft_dup_row_name (const WeftTrace *trace, WeftThreadId thread)
{
  const char *name = get_name (trace, thread);

  if (thread == WEFT_IDLE_THREAD)
    return g_strdup (_ ("idle"));
  return weft_dup_printable_name (name != NULL && *name != '\0' ? name : _ ("(no name)"));
}

WeftLabel
weft_format_thread_id (const WeftTrace *trace, WeftThreadId thread)
{
  gint64 id = weft_trace_get_own_id (trace, thread);
  WeftLabel label = { "" };

  if (id != WEFT_UNKNOWN && thread != WEFT_IDLE_THREAD)
    g_snprintf (label.text, sizeof label.text, "%s%" G_GINT64_FORMAT,
                weft_trace_is_thread (trace, thread) ? "" : "#", id);
  return label;
}

/* NULL if it is unknown, or says no more than the thread's own name. */
static char *
dup_process_of (const WeftTrace *trace, WeftThreadId thread)
{
  const char *process = get_process_name (trace, thread), *name = get_name (trace, thread);

  return process != NULL && (name == NULL || !g_str_has_prefix (process, name))
             ? weft_dup_printable_name (process)
             : NULL;
}

static char *
dup_thread_label (const WeftTrace *trace, WeftThreadId thread, gboolean with_id)
{
  g_autofree char *name = weft_dup_row_name (trace, thread);
  g_autofree char *process = NULL;
  WeftLabel id = weft_format_thread_id (trace, thread);

  if (*id.text == '#')
    return with_id ? g_strdup_printf (_ ("%s (task %s)"), name, id.text + 1)
                   : g_steal_pointer (&name);

  process = dup_process_of (trace, thread);
  with_id &= *id.text != '\0';
  if (with_id && process != NULL)
    return g_strdup_printf ("%s (%s, %s)", name, id.text, process);
  return with_id || process != NULL ? g_strdup_printf ("%s (%s)", name, with_id ? id.text : process)
                                    : g_steal_pointer (&name);
}

char *
weft_dup_thread_title (const WeftTrace *trace, WeftThreadId thread)
{
  return dup_thread_label (trace, thread, TRUE);
}

char *
weft_dup_thread_name (const WeftTrace *trace, WeftThreadId thread)
{
  return dup_thread_label (trace, thread, weft_trace_thread_shares_name (trace, thread));
}

char *
weft_dup_cpu_title (const WeftTrace *trace, guint cpu)
{
  g_autofree char *number = g_strdup_printf (_ ("CPU %u"), cpu);

  return g_strjoin (" · ", number,
                    weft_cpu_class_get_title (weft_trace_get_cpu_info (trace, cpu).cpu_class),
                    NULL);
}

char *
weft_dup_trace_outline (const WeftTrace *trace)
{
  guint n_cpus = weft_trace_count_cpus (trace);
  guint64 n_events = weft_trace_count_events (trace);
  g_autofree char *cpus = g_strdup_printf (ngettext ("%u CPU", "%u CPUs", n_cpus), n_cpus);
  g_autofree char *events = g_strdup_printf (ngettext ("%s event", "%s events", n_events),
                                             weft_format_count (n_events).text);

  return g_strdup_printf ("%s%s%s · %s", n_cpus > 0 ? cpus : "", n_cpus > 0 ? " · " : "",
                          weft_format_duration (weft_range_length (weft_trace_get_range (trace)),
                                                weft_trace_get_clock (trace))
                              .text,
                          events);
}

void
weft_facts_add_times (WeftFacts *self, const WeftTrace *trace, WeftRange range)
{
  WeftClock clock = weft_trace_get_clock (trace);

  weft_facts_add (self, _ ("Start"), weft_trace_format_time (trace, range.start).text);
  weft_facts_add (self, _ ("End"), weft_trace_format_time (trace, range.end).text);
  weft_facts_make_last_minor (self);
  weft_facts_add (
      self, _ ("Duration"),
      weft_format_exact (weft_range_length (range), weft_range_length (range), clock).text);
  weft_facts_make_last_minor (self);
}

const char *
weft_trace_get_caveat (const WeftTrace *trace)
{
  if (!weft_trace_has_runs (trace))
    return _ ("There are no sched_switch events, so what ran is unknown");
  return !weft_trace_has_wakeups (trace)
             ? _ ("There are no wake-up events, so the wait after waking counts as sleep")
             : NULL;
}

static void
add_system (WeftFacts *self, const WeftTrace *trace)
{
  g_autoptr (GArray) system = weft_trace_list_system_facts (trace);

  for (guint i = 0; i < system->len; i++)
    {
      const WeftSystemFact *fact = &g_array_index (system, WeftSystemFact, i);

      weft_facts_take (self, weft_system_fact_get_title (fact),
                       weft_dup_printable_name (fact->value));
    }
}

WeftFacts *
weft_facts_of_trace (const WeftTrace *trace)
{
  WeftFacts *self;

  g_return_val_if_fail (trace != NULL, NULL);

  self = weft_facts_new (weft_dup_trace_outline (trace));
  weft_facts_add_times (self, trace, weft_trace_get_range (trace));
  weft_facts_add (self, _ ("Format"), weft_trace_get_format (trace));
  weft_facts_add (self, _ ("Threads"), weft_format_count (weft_trace_count_tids (trace)).text);
  if (weft_trace_has_tasks (trace))
    weft_facts_add (self, _ ("Tasks"), weft_format_count (weft_trace_count_tasks (trace)).text);
  if (weft_trace_get_clock (trace) == WEFT_CLOCK_TICKS)
    weft_facts_add (self, _ ("Clock"),
                    _ ("Counts ticks, of a length that the trace does not state"));
  add_system (self, trace);

  if (weft_trace_get_caveat (trace) != NULL)
    weft_facts_add (self, _ ("Note"), weft_trace_get_caveat (trace));
  return self;
}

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

void
weft_facts_add_process (WeftFacts *self, const WeftTrace *trace, WeftThreadId thread)
{
  WeftProcessId process = weft_trace_get_thread_process (trace, thread);
  const char *name = weft_trace_get_process_name (trace, process);
  g_autofree char *printable = weft_dup_printable_name (name != NULL ? name : _ ("(no name)"));

  if (process == WEFT_NO_PROCESS)
    return;
  weft_facts_take (self, _ ("Process"),
                   weft_trace_get_pid (trace, process) != WEFT_UNKNOWN
                       ? g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", printable,
                                          weft_trace_get_pid (trace, process))
                       : g_steal_pointer (&printable));
  weft_facts_make_last_minor (self);
}

static void
add_run (WeftFacts *self, const WeftTrace *trace, const WeftSpan *run)
{
  const char *letters = weft_trace_get_end_state (trace, run->value);

  if (run->value.of_cpu.priority != WEFT_NO_PRIORITY)
    weft_facts_take (self, _ ("Priority"),
                     g_strdup_printf ("%d", (int) run->value.of_cpu.priority));
  if (letters != NULL)
    weft_facts_take (self, _ ("Left as"), weft_dup_printable_name (letters));
}

char *
weft_dup_duration (const WeftTrace *trace, gint64 duration, gboolean exact)
{
  return g_strconcat (exact ? "" : "≈",
                      weft_format_duration (duration, weft_trace_get_clock (trace)).text, NULL);
}

static void
add_holder (WeftFacts *self, const WeftTrace *trace, const WeftSpan *wait)
{
  WeftHolding holding = weft_wait_measure_holding (trace, wait, WEFT_HOLDS_EXACT);
  int priority = weft_span_find_priority (trace, wait);
  g_autofree char *holder = NULL, *duration = NULL;

  if (priority != WEFT_NO_PRIORITY)
    weft_facts_take (self, _ ("Priority"), g_strdup_printf ("%d", priority));
  if (holding.longest.time == 0)
    return;

  holder = weft_dup_thread_title (trace, holding.longest.thread);
  duration = weft_dup_duration (trace, holding.longest.time, wait->exact);
  weft_facts_take (self, _ ("CPU held by"),
                   g_strdup_printf (_ ("%s, at priority %d, for %s of it"), holder,
                                    holding.longest.priority, duration));
}

static void
add_blocked_reason (WeftFacts *self, const WeftTrace *trace, WeftStateValue blocked)
{
  const char *reason = weft_trace_get_string (trace, blocked.of_blocked.reason);

  if (reason != NULL)
    weft_facts_take (self, _ ("Blocked in"), weft_dup_printable_name (reason));
  if (blocked.of_blocked.io_wait != WEFT_IO_WAIT_UNKNOWN)
    weft_facts_add (self, _ ("Waiting for I/O"),
                    blocked.of_blocked.io_wait == WEFT_IO_WAIT_YES ? _ ("yes") : _ ("no"));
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
    weft_facts_add (self, _ ("Carries"), titles->str);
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
    weft_facts_take (self, span->state == WEFT_STATE_RUNNING ? _ ("CPU") : _ ("Queued on CPU"),
                     g_strdup_printf ("%u", span->cpu));
  weft_facts_add_process (self, trace, span->thread);

  if (span->state == WEFT_STATE_RUNNING
      && (span->track.type == WEFT_TRACK_CPU || weft_span_find_on_cpu (trace, span, &other)))
    add_run (self, trace, &other);
  if (span->state == WEFT_STATE_RUNNING)
    add_carried (self, trace, span);
  if (span->state == WEFT_STATE_BLOCKED)
    add_blocked_reason (self, trace, span->value);
  if (weft_state_is_waiting (span->state))
    add_holder (self, trace, span);
  if (span->state != WEFT_STATE_PREEMPTED && weft_span_find_woken (trace, span, &other)
      && (span->state != WEFT_STATE_RUNNING || other.range.end == span->range.start))
    {
      weft_facts_take (self, _ ("Woken by"), dup_waker (trace, &other));
      if (span->state == WEFT_STATE_RUNNING)
        weft_facts_take (self, _ ("Waited"),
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
                     g_strdup_printf (_ ("%.1f %% of their known time"), 100 * running / known));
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

  for (guint i = 1; i <= WEFT_N_STATES; i++)
    {
      WeftState state = i % WEFT_N_STATES;

      if (statistics.sum.time[state] > 0)
        weft_facts_add (self, get_state_title (track, state),
                        weft_format_duration (statistics.sum.time[state], clock).text);
    }
  weft_facts_add (self, _ ("Switches"), weft_format_count (statistics.sum.runs).text);
  if (statistics.has_peak)
    weft_facts_take (self, track.type == WEFT_TRACK_THREAD ? _ ("Worst wait") : _ ("Longest run"),
                     weft_dup_duration (trace, statistics.sum.peak, statistics.peak_is_exact));
  if (statistics.sum.inexact_time > 0)
    weft_facts_add (self, _ ("Not exact"),
                    weft_format_duration (statistics.sum.inexact_time, clock).text);
  return self;
}

const char *
weft_thread_get_state_title (const WeftTrace *trace, WeftThreadId thread, WeftState state)
{
  static const char *const titles[WEFT_N_STATES] = {
    [WEFT_STATE_WOKEN] = N_ ("Ready"),
    [WEFT_STATE_PREEMPTED] = N_ ("Worker preempted"),
    [WEFT_STATE_SLEEPING] = N_ ("Worker asleep in the kernel"),
  };

  return weft_trace_get_task (trace, thread) != NULL && titles[state] != NULL
             ? _ (titles[state])
             : weft_state_get_title (state);
}
