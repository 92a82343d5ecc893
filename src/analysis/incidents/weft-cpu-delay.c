/* SPDX-License-Identifier: MIT */

/* Why a ready thread had no CPU: other threads, a quota, or a kernel that did not reschedule. */

#include "analysis/incidents/weft-delay-private.h"

#include "analysis/weft-holders.h"
#include "analysis/weft-priority.h"
#include "model/weft-events.h"
#include "model/weft-field-list.h"

/* No idle state takes longer to leave, and no shorter wait is taken for throttling. */
#define LONGEST_IDLE_EXIT (2 * WEFT_MS)
/* From the timer that refills a quota until the thread runs. */
#define UNTHROTTLE_DELAY (500 * WEFT_US)
/* Likewise on a CPU that stayed idle, where nothing else would explain the wait. */
#define LONGEST_UNTHROTTLE_DELAY (5 * WEFT_MS)
/* The default period of cpu.max */
#define QUOTA_PERIOD (100 * WEFT_MS)
#define MOST_CPUS_SEARCHED 64
/* The fair server's timer is sought this far back. */
#define SERVER_REACH (200 * WEFT_MS)
#define MOST_RUNS_SEARCHED 16
/* From an unlock until its thread, which has lost its boost, is switched out. */
#define UNBOOST_DELAY (100 * WEFT_US)

static gboolean
is_timer_of (const WeftTrace *trace, const WeftEvent *expiry, const char *function)
{
  g_autofree char *text = weft_trace_dup_event_text (trace, expiry, NULL);

  return text != NULL && strstr (text, function) != NULL;
}

/* Throttling has no event, but a throttled thread runs again just after one of these timers. */
static const char *
find_quota (const WeftTrace *trace, const WeftSpan *wait, gint64 reach)
{
  static const char *const timers[][2] = { { "sched_cfs_period_timer", "cpu.max" },
                                           { "sched_rt_period_timer", "sched_rt_runtime_us" } };
  WeftEventIter iter = weft_event_iter (
      trace, weft_trace_find_event_type (trace, "hrtimer_expire_entry"),
      (WeftRange){ MAX (wait->range.end - reach, wait->range.start), wait->range.end });

  while (weft_event_iter_next (&iter))
    for (gsize i = 0; i < G_N_ELEMENTS (timers); i++)
      if (is_timer_of (trace, &iter.event, timers[i][0]))
        return timers[i][1];
  return NULL;
}

/* The threads of a throttled group are all let go at once. Gives the one of them that ran for most
 * of their time before that, if it is another than the one that waited. */
static WeftThreadId
find_quota_user (const WeftTrace *trace, const WeftSpan *wait, gint64 reach)
{
  WeftThreadId user = WEFT_NO_THREAD;
  gint64 most = 0, total = 0, refill = wait->range.end - reach;

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    {
      WeftTrackView view = weft_trace_view_thread (trace, thread);
      WeftSpan span;
      gint64 time;

      if (!weft_trace_is_thread (trace, thread)
          || !weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_THREAD, thread }, refill, &span)
          || !weft_state_is_waiting (span.state)
          || span.range.start > wait->range.start + weft_range_length (wait->range) / 2
          || span.range.end > wait->range.end + LONGEST_IDLE_EXIT)
        continue;
      time = weft_state_track_sum (&view, (WeftRange){ refill - QUOTA_PERIOD, refill })
                 .time[WEFT_STATE_RUNNING];
      total += time;
      user = time > most ? thread : user;
      most = MAX (most, time);
    }
  return user != wait->thread && most > total / 3 * 2 ? user : WEFT_NO_THREAD;
}

/* For most of `range`. */
static gboolean
was_idle (const WeftTrace *trace, guint cpu, WeftRange range)
{
  WeftTrackView view;

  if (cpu >= weft_trace_count_cpus (trace))
    return FALSE;
  view = weft_trace_view_cpu (trace, cpu);
  return weft_state_track_sum (&view, range).time[WEFT_STATE_SLEEPING]
         > weft_range_length (range) / 4 * 3;
}

static gboolean
has_idle_cpu (const WeftTrace *trace, const WeftSpan *wait)
{
  for (guint cpu = 0; cpu < MIN (weft_trace_count_cpus (trace), MOST_CPUS_SEARCHED); cpu++)
    if (cpu != wait->cpu && was_idle (trace, cpu, wait->range))
      return TRUE;
  return FALSE;
}

static void
examine_wait (WeftDelaySorter *self, const WeftStep *step)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, step->reason.thread };
  gboolean is_long;
  gint64 reach;

  if (weft_track_id_equal (self->wait.track, track) && self->wait.range.start <= step->range.start
      && step->range.start < self->wait.range.end)
    return;
  if (!weft_span_find (self->trace, track, step->range.start, &self->wait))
    self->wait = (WeftSpan){ track, .range = step->range };

  is_long = weft_range_length (self->wait.range) > LONGEST_IDLE_EXIT;
  self->priority = weft_thread_find_priority (self->trace, track.index, step->range.start);
  reach = is_long && was_idle (self->trace, self->wait.cpu, self->wait.range) ? CLAMP (
              weft_range_length (self->wait.range) / 4, UNTHROTTLE_DELAY, LONGEST_UNTHROTTLE_DELAY)
                                                                              : UNTHROTTLE_DELAY;
  self->quota = is_long ? find_quota (self->trace, &self->wait, reach) : NULL;
  self->quota_user =
      self->quota != NULL ? find_quota_user (self->trace, &self->wait, reach) : WEFT_NO_THREAD;
  self->had_server = -1;
  self->had_idle_cpu = is_long && has_idle_cpu (self->trace, &self->wait);
}

/* Goes back from `run` to the last run of a real-time thread on its CPU. Gives that thread if it
 * was made to leave, which only throttling does in favour of an ordinary one. */
static WeftThreadId
find_ousted_thread (const WeftTrace *trace, WeftSpan run)
{
  WeftSpan after;

  for (guint i = 0; i < MOST_RUNS_SEARCHED && weft_span_get (trace, run.track, run.index - 1, &run)
                    && run.state == WEFT_STATE_RUNNING;
       i++)
    if (weft_priority_is_real_time (trace, run.value.of_cpu.priority))
      return weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_THREAD, run.thread }, run.range.end,
                             &after)
                     && after.state == WEFT_STATE_PREEMPTED
                     && after.range.end > run.range.end + LONGEST_IDLE_EXIT
                     && after.cpu == run.track.index
                 ? run.thread
                 : WEFT_NO_THREAD;
  return WEFT_NO_THREAD;
}

static gboolean
has_server_timer (const WeftTrace *trace, guint cpu, gint64 time)
{
  WeftEventIter iter =
      weft_event_iter (trace, weft_trace_find_event_type (trace, "hrtimer_expire_entry"),
                       (WeftRange){ time - SERVER_REACH, time });

  while (weft_event_iter_next (&iter))
    if (iter.event.cpu == cpu && is_timer_of (trace, &iter.event, "dl_task_timer"))
      return TRUE;
  return FALSE;
}

/* From Linux 6.12 on, the fair server stands in for sched_rt_runtime_us. */
static void
blame_real_time_quota (WeftDelaySorter *self, WeftDelay *delay, WeftThreadId ousted, gint64 time)
{
  if (self->had_server < 0)
    self->had_server = has_server_timer (self->trace, delay->cpu, time);
  *delay = (WeftDelay){ WEFT_DELAY_THROTTLED,
                        ousted != delay->thread ? ousted : WEFT_NO_THREAD,
                        self->had_server ? "fair_server" : "sched_rt_runtime_us / fair_server",
                        .thread = delay->thread,
                        .cpu = delay->cpu,
                        .is_unsure = !self->had_server };
}

/* Whether an event of `name` in `range` gives `thread` a priority that is no lower than `least`. */
static gboolean
has_priority_event (const WeftTrace *trace, const char *name, const char *tid_field,
                    const char *priority_field, WeftRange range, WeftThreadId thread, int least)
{
  g_autoptr (WeftFieldList) fields = weft_field_list_new ();
  WeftEventIter iter = weft_event_iter (trace, weft_trace_find_event_type (trace, name), range);

  while (weft_event_iter_next (&iter))
    if (weft_field_list_read (fields, trace, &iter.event, NULL)
        && weft_field_list_get_number (fields, "", tid_field) == weft_trace_get_tid (trace, thread))
      {
        gint64 priority = weft_field_list_get_number (fields, "", priority_field);

        if (priority != WEFT_UNKNOWN && !weft_priority_is_lower (trace, (int) priority, least))
          return TRUE;
      }
  return FALSE;
}

/* A holder loses its boost as it wakes the stronger thread that it had it from. */
static gboolean
ends_by_waking_stronger (const WeftTrace *trace, const WeftSpan *run, int priority)
{
  guint64 end = weft_trace_count_wakeups_before (trace, run->range.end + 1);

  for (guint64 i = weft_trace_count_wakeups_before (trace, run->range.end - UNBOOST_DELAY); i < end;
       i++)
    {
      WeftWakeup wakeup = weft_trace_get_wakeup (trace, i);

      if (wakeup.waker == run->thread && wakeup.context == WEFT_CONTEXT_TASK
          && weft_priority_is_lower (trace, priority,
                                     weft_thread_find_priority (trace, wakeup.thread, wakeup.time)))
        return TRUE;
    }
  return FALSE;
}

/* A run has the priority that it began with, which inheritance or the thread itself may raise. */
static void
sort_weaker_holder (WeftDelaySorter *self, const WeftSpan *run, WeftDelay *delay)
{
  const WeftTrace *trace = self->trace;

  delay->is_boosted = has_priority_event (trace, "sched_pi_setprio", "pid", "newprio", run->range,
                                          run->thread, self->priority)
                      || has_priority_event (trace, "sched_switch", "prev_pid", "prev_prio",
                                             (WeftRange){ run->range.end, run->range.end },
                                             run->thread, self->priority);
  if (!delay->is_boosted && !weft_trace_has_event (trace, "sched_pi_setprio")
      && ends_by_waking_stronger (trace, run, self->priority))
    delay->is_boosted = delay->is_unsure = TRUE;
  if (!delay->is_boosted)
    delay->cause = WEFT_DELAY_PREEMPTION_OFF;
}

static void
sort_held_cpu (WeftDelaySorter *self, const WeftStep *step, WeftDelay *delay)
{
  const WeftTrace *trace = self->trace;
  WeftSpan run = { .value.of_cpu.priority = WEFT_NO_PRIORITY };
  gboolean is_real_time = weft_priority_is_real_time (trace, self->priority);
  int holder;

  weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_CPU, delay->cpu }, step->range.start, &run);
  holder = run.value.of_cpu.priority;
  delay->culprit = step->reason.culprit;
  delay->cause = WEFT_DELAY_CPU_CONTENTION;

  /* A weaker thread keeps a real-time one waiting only if the scheduler does not get to choose. */
  if (is_real_time && weft_priority_is_lower (trace, holder, self->priority)
      && !weft_trace_has_trait (trace, WEFT_TRAIT_HARMONY_KERNEL))
    {
      gboolean is_fair = !weft_priority_is_real_time (trace, holder);
      WeftThreadId ousted = is_fair ? find_ousted_thread (trace, run) : WEFT_NO_THREAD;

      if (ousted == WEFT_NO_THREAD && run.range.start <= self->wait.range.start)
        sort_weaker_holder (self, &run, delay);
      else if (ousted != WEFT_NO_THREAD
               || (is_fair && weft_range_length (self->wait.range) > LONGEST_IDLE_EXIT))
        blame_real_time_quota (self, delay, ousted, step->range.start);
    }
  else if (step->depth > 0 && weft_priority_is_lower (trace, self->priority, self->victim_priority)
           && weft_priority_is_lower (trace, holder, self->victim_priority))
    delay->cause = WEFT_DELAY_PRIORITY_INVERSION;
  else if (self->had_idle_cpu && !is_real_time
           && !weft_priority_is_lower (trace, self->priority, holder))
    delay->cause = WEFT_DELAY_PLACEMENT;
}

void
weft_delay_sorter_sort_cpu_wait (WeftDelaySorter *self, const WeftStep *step, WeftDelay *delay)
{
  examine_wait (self, step);
  if (self->quota != NULL)
    {
      delay->cause = WEFT_DELAY_THROTTLED;
      delay->name = self->quota;
      delay->culprit = self->quota_user;
    }
  else if (step->reason.cause == WEFT_CAUSE_CPU_HELD)
    sort_held_cpu (self, step, delay);
  else if (weft_range_length (step->range) <= LONGEST_IDLE_EXIT)
    delay->cause = WEFT_DELAY_IDLE_EXIT;
  else if (self->wait.state == WEFT_STATE_PREEMPTED)
    {
      /* It left a CPU that then had nothing to do. */
      delay->cause = WEFT_DELAY_THROTTLED;
      delay->is_unsure = TRUE;
    }
  else
    delay->is_ready = TRUE;
}
