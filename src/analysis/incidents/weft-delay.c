/* SPDX-License-Identifier: MIT */

#include "analysis/incidents/weft-delay.h"

#include "analysis/weft-holders.h"
#include "analysis/weft-priority.h"
#include "model/weft-events.h"
#include "model/weft-field-list.h"
#include "model/weft-kernel-threads.h"

#include <glib/gi18n.h>

/* No idle state takes longer to leave, and no shorter wait is taken for throttling. */
#define LONGEST_IDLE_EXIT (2 * WEFT_MS)
/* From the timer that refills a quota until the thread runs. */
#define UNTHROTTLE_DELAY (500 * WEFT_US)
/* From a page fault until its thread sleeps for the page. */
#define FAULT_LEAD (500 * WEFT_US)
/* The default period of cpu.max */
#define QUOTA_PERIOD (100 * WEFT_MS)
#define MOST_CPUS_SEARCHED 64
/* The fair server's timer is sought this far back. */
#define SERVER_REACH (200 * WEFT_MS)
#define MOST_RUNS_SEARCHED 16
/* One piece of work may wait for any number of different locks. */
#define MOST_DELAYS_SEARCHED 256

static const struct
{
  const char *name, *title;
} causes[WEFT_N_DELAY_CAUSES] = {
  [WEFT_DELAY_UNKNOWN] = { "unknown", N_ ("Unknown") },
  [WEFT_DELAY_OWN_WORK] = { "own-work", N_ ("Its own work") },
  [WEFT_DELAY_SLEEP] = { "sleep", N_ ("Sleep or another thread") },
  [WEFT_DELAY_CPU_CONTENTION] = { "cpu-contention", N_ ("Waiting for a CPU") },
  [WEFT_DELAY_PRIORITY_INVERSION] = { "priority-inversion", N_ ("Priority inversion") },
  [WEFT_DELAY_LOCK] = { "lock", N_ ("Lock") },
  [WEFT_DELAY_BINDER] = { "binder", N_ ("Binder call") },
  [WEFT_DELAY_IO] = { "io", N_ ("I/O") },
  [WEFT_DELAY_GPU] = { "gpu", N_ ("GPU") },
  [WEFT_DELAY_INTERRUPTS] = { "interrupts", N_ ("Interrupts") },
  [WEFT_DELAY_PREEMPTION_OFF] = { "preemption-off", N_ ("Preemption off") },
  [WEFT_DELAY_THROTTLED] = { "throttled", N_ ("Throttling") },
  [WEFT_DELAY_SLOW_CORE] = { "slow-core", N_ ("Slow core") },
  [WEFT_DELAY_IDLE_EXIT] = { "idle-exit", N_ ("Leaving idle") },
  [WEFT_DELAY_MEMORY] = { "memory", N_ ("Memory") },
  [WEFT_DELAY_PLACEMENT] = { "placement", N_ ("Placement") },
};

const char *
weft_delay_cause_get_name (WeftDelayCause cause)
{
  g_return_val_if_fail (cause < WEFT_N_DELAY_CAUSES, NULL);

  return causes[cause].name;
}

const char *
weft_delay_cause_get_title (WeftDelayCause cause)
{
  g_return_val_if_fail (cause < WEFT_N_DELAY_CAUSES, NULL);

  return _ (causes[cause].title);
}

WeftDelayCause
weft_delay_cause_from_name (const char *name)
{
  WeftDelayCause cause = 0;

  while (cause < WEFT_N_DELAY_CAUSES && g_strcmp0 (causes[cause].name, name) != 0)
    cause++;
  return cause;
}

void
weft_delays_add (GArray *delays, WeftDelay delay, WeftRange range)
{
  WeftDelay *like = (WeftDelay *) delays->data;
  guint i = delays->len - MIN (delays->len, MOST_DELAYS_SEARCHED);

  while (i < delays->len
         && (like[i].cause != delay.cause || like[i].culprit != delay.culprit
             || like[i].thread != delay.thread || g_strcmp0 (like[i].name, delay.name) != 0))
    i++;
  delay.longest = range;
  delay.time = weft_range_length (range);
  if (i == delays->len)
    {
      g_array_append_val (delays, delay);
      return;
    }

  delay.time += like[i].time;
  if (weft_range_length (range) > weft_range_length (like[i].longest))
    like[i] = delay;
  like[i].time = delay.time;
}

typedef struct
{
  const WeftTrace *trace;
  const WeftWhy *why;
  int victim_priority;

  /* What is known of the last wait for a CPU, which many steps may share */
  WeftSpan wait;
  int priority;
  const char *quota;
  WeftThreadId quota_user;
  gboolean had_idle_cpu;
  int had_server; /* -1 until it is needed */
} Sorter;

static gboolean
is_timer_of (const WeftTrace *trace, const WeftEvent *expiry, const char *function)
{
  g_autofree char *text = weft_trace_dup_event_text (trace, expiry, NULL);

  return text != NULL && strstr (text, function) != NULL;
}

/* Throttling has no event, but a throttled thread runs again just after one of these timers. */
static const char *
find_quota (const WeftTrace *trace, const WeftSpan *wait)
{
  static const char *const timers[][2] = { { "sched_cfs_period_timer", "cpu.max" },
                                           { "sched_rt_period_timer", "sched_rt_runtime_us" } };
  WeftEventIter iter =
      weft_event_iter (trace, weft_trace_find_event_type (trace, "hrtimer_expire_entry"),
                       (WeftRange){ wait->range.end - UNTHROTTLE_DELAY, wait->range.end });

  while (weft_event_iter_next (&iter))
    for (gsize i = 0; i < G_N_ELEMENTS (timers); i++)
      if (is_timer_of (trace, &iter.event, timers[i][0]))
        return timers[i][1];
  return NULL;
}

/* The threads of a throttled group are all let go at once. Gives the one of them that ran for most
 * of their time before that, if it is another than the one that waited. */
static WeftThreadId
find_quota_user (const WeftTrace *trace, const WeftSpan *wait)
{
  WeftThreadId user = WEFT_NO_THREAD;
  gint64 most = 0, total = 0, refill = wait->range.end - UNTHROTTLE_DELAY;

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

static gboolean
has_idle_cpu (const WeftTrace *trace, const WeftSpan *wait)
{
  for (guint cpu = 0; cpu < MIN (weft_trace_count_cpus (trace), MOST_CPUS_SEARCHED); cpu++)
    {
      WeftTrackView view = weft_trace_view_cpu (trace, cpu);

      if (cpu != wait->cpu
          && weft_state_track_sum (&view, wait->range).time[WEFT_STATE_SLEEPING]
                 > weft_range_length (wait->range) / 4 * 3)
        return TRUE;
    }
  return FALSE;
}

static void
examine_wait (Sorter *self, const WeftStep *step)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, step->reason.thread };
  gboolean is_long;

  if (weft_track_id_equal (self->wait.track, track) && self->wait.range.start <= step->range.start
      && step->range.start < self->wait.range.end)
    return;
  if (!weft_span_find (self->trace, track, step->range.start, &self->wait))
    self->wait = (WeftSpan){ track, .range = step->range };

  is_long = weft_range_length (self->wait.range) > LONGEST_IDLE_EXIT;
  self->priority = weft_thread_find_priority (self->trace, track.index, step->range.start);
  self->quota = is_long ? find_quota (self->trace, &self->wait) : NULL;
  self->quota_user =
      self->quota != NULL ? find_quota_user (self->trace, &self->wait) : WEFT_NO_THREAD;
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
blame_real_time_quota (Sorter *self, WeftDelay *delay, WeftThreadId ousted, gint64 time)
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

static void
sort_held_cpu (Sorter *self, const WeftStep *step, WeftDelay *delay)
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
        delay->cause = WEFT_DELAY_PREEMPTION_OFF;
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

static void
sort_wait (Sorter *self, const WeftStep *step, WeftDelay *delay)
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
}

static gboolean
follows_page_fault (const WeftTrace *trace, const WeftSpan *blocked)
{
  WeftEventIter iter =
      weft_event_iter (trace, weft_trace_find_event_type (trace, "page_fault_user"),
                       (WeftRange){ blocked->range.start - FAULT_LEAD, blocked->range.start });

  while (weft_event_iter_next (&iter))
    if (iter.event.thread == blocked->thread)
      return TRUE;
  return FALSE;
}

static gboolean
has_any_word (const char *text, const char *const *words)
{
  WEFT_FOREACH (word, words)
    if (text != NULL && strstr (text, word) != NULL)
      return TRUE;
  return FALSE;
}

/* By the kernel function that it slept in. */
static WeftDelayCause
sort_blocked_reason (const char *function)
{
  if (has_any_word (function, WEFT_LIST (char, "fence", "kgsl", "kbase")))
    return WEFT_DELAY_GPU;
  if (has_any_word (function,
                    WEFT_LIST (char, "reclaim", "compact", "fault", "swap", "alloc_pages")))
    return WEFT_DELAY_MEMORY;
  if (has_any_word (function, WEFT_LIST (char, "mutex", "rwsem", "down_read", "down_write")))
    return WEFT_DELAY_LOCK;
  return has_any_word (function, WEFT_LIST (char, "msleep", "usleep")) ? WEFT_DELAY_SLEEP
                                                                       : WEFT_DELAY_UNKNOWN;
}

static void
sort_blocked (Sorter *self, const WeftStep *step, WeftDelay *delay)
{
  const WeftTrace *trace = self->trace;
  WeftSpan span;

  if (!weft_trace_is_thread (trace, step->reason.thread)
      || !weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_THREAD, step->reason.thread },
                          step->range.start, &span))
    return;

  delay->name = step->reason.detail;
  delay->cause = sort_blocked_reason (weft_trace_get_string (trace, span.value.of_blocked.reason));
  if (step->reason.cause != WEFT_CAUSE_DISK && span.value.of_blocked.io_wait != WEFT_IO_WAIT_YES)
    return;

  delay->is_page_fault = follows_page_fault (trace, &span);
  delay->cause = delay->is_page_fault ? WEFT_DELAY_MEMORY : WEFT_DELAY_IO;
  WEFT_FOREACH (domain, weft_domains)
    if (domain->find_device_user != NULL && step->reason.cause == WEFT_CAUSE_DISK
        && delay->culprit == WEFT_NO_THREAD)
      delay->culprit = domain->find_device_user (trace, &span, delay->name);
}

static void
sort_run (Sorter *self, const WeftStep *step, WeftDelay *delay)
{
  WeftProcessId process = weft_trace_get_thread_process (self->trace, step->reason.thread);

  delay->cause = WEFT_DELAY_OWN_WORK;
  if (step->depth == 0)
    return;
  delay->culprit = step->reason.thread;
  if (process == WEFT_NO_PROCESS
      || process != weft_trace_get_thread_process (self->trace, self->why->thread))
    delay->cause = WEFT_DELAY_SLEEP;
}

static WeftDelay
sort_step (Sorter *self, const WeftStep *step)
{
  const WeftReason *reason = &step->reason;
  WeftDelay delay = WEFT_DELAY_OF (WEFT_DELAY_UNKNOWN, reason->thread);

  delay.cpu = reason->cpu;
  delay.is_unsure = reason->is_unsure;
  delay.is_blocked = reason->state == WEFT_STATE_BLOCKED;
  if (reason->cause == WEFT_CAUSE_RAN)
    sort_run (self, step, &delay);
  else if (reason->cause == WEFT_CAUSE_CPU_HELD || reason->cause == WEFT_CAUSE_CPU_IDLE)
    sort_wait (self, step, &delay);
  else if (reason->cause == WEFT_CAUSE_HANDLER)
    {
      delay.cause = WEFT_DELAY_INTERRUPTS;
      delay.name = reason->detail;
    }
  else if (reason->cause == WEFT_CAUSE_THROTTLED)
    {
      delay.cause = WEFT_DELAY_THROTTLED;
      delay.name = "sched_runtime";
    }
  else if (reason->cause == WEFT_CAUSE_GPU)
    delay.cause = WEFT_DELAY_GPU;
  else if (reason->cause == WEFT_CAUSE_WORKER_BUSY)
    {
      delay.cause = WEFT_DELAY_CPU_CONTENTION;
      delay.culprit = reason->culprit;
    }
  else if (reason->cause == WEFT_CAUSE_LOST_EVENTS)
    return delay;
  else if (reason->state == WEFT_STATE_SLEEPING || reason->cause == WEFT_CAUSE_TIMER)
    delay.cause = WEFT_DELAY_SLEEP;
  else if (reason->state == WEFT_STATE_BLOCKED)
    sort_blocked (self, step, &delay);

  /* A doubtful waker that was itself only asleep says nothing of the wait. */
  if (step->depth > 0 && reason->is_unsure && delay.culprit == WEFT_NO_THREAD && delay.name == NULL
      && (delay.cause == WEFT_DELAY_SLEEP || delay.cause == WEFT_DELAY_UNKNOWN))
    return WEFT_DELAY_OF (WEFT_DELAY_UNKNOWN, self->why->thread);
  return delay;
}

/* What a lock's holder or a call's server does is the lock's or the call's time, unless the
 * scheduler kept it from running when it should have. */
static WeftDelay
apply_waits (WeftDelay delay, const WeftWaitLink *wait)
{
  const WeftWaitLink *first;

  if (wait == NULL || delay.cause == WEFT_DELAY_PRIORITY_INVERSION
      || delay.cause == WEFT_DELAY_THROTTLED)
    return delay;

  for (first = wait; first->outer != NULL;)
    first = first->outer;
  /* In a queue for one lock, those that passed it on were waiting too. */
  while (wait != first
         && (wait->kind != first->kind || wait->name == NULL
             || g_strcmp0 (wait->name, first->name) != 0))
    wait = wait->outer;
  return (WeftDelay){ weft_delay_cause_from_name (wait->kind->name), wait->holder, wait->name,
                      .thread = first->waiter, .cpu = WEFT_NO_CPU };
}

/* A thread reclaims memory as it runs, and spins for a lock whose holder is running. If `wait` is
 * such, this adds `range` up to its end. Gives the time from which the rest is still to be added.
 */
static gint64
add_inner_wait (GArray *delays, const WeftTrace *trace, WeftDelay run, WeftRange range,
                const WeftWait *wait)
{
  WeftDelay inner = WEFT_DELAY_OF (WEFT_DELAY_UNKNOWN, run.thread);
  WeftRange part;

  if (wait == NULL || wait->range.end <= range.start)
    return range.start;
  inner.cause = weft_delay_cause_from_name (weft_lane_kind_get_info (wait->kind)->wait->name);
  if (inner.cause != WEFT_DELAY_MEMORY && inner.cause != WEFT_DELAY_LOCK)
    return range.start;

  inner.name = weft_trace_get_string (trace, wait->name);
  inner.culprit = wait->holder;
  part = weft_range_intersect (range, wait->range);
  weft_delays_add (delays, run, (WeftRange){ range.start, part.start });
  weft_delays_add (delays, inner, part);
  return part.end;
}

static void
add_run (GArray *delays, const WeftTrace *trace, WeftDelay run, WeftRange range)
{
  const WeftWait *wait = weft_trace_find_wait (trace, run.thread, range.start);
  guint64 next = weft_trace_count_waits_until (trace, run.thread, range.start);

  for (range.start = add_inner_wait (delays, trace, run, range, wait);
       next < weft_trace_count_waits (trace)
       && (wait = weft_trace_get_wait (trace, next))->thread == run.thread
       && wait->range.start < range.end;
       next++)
    range.start = add_inner_wait (delays, trace, run, range, wait);
  weft_delays_add (delays, run, range);
}

void
weft_delays_add_why (GArray *delays, const WeftWhy *why)
{
  Sorter sorter;

  g_return_if_fail (delays != NULL && why != NULL);

  sorter = (Sorter){ why->trace, why,
                     weft_thread_find_priority (why->trace, why->thread, why->range.start) };
  for (guint i = 0; i < why->steps->len; i++)
    {
      const WeftStep *step = &g_array_index (why->steps, WeftStep, i);
      WeftDelay delay = apply_waits (sort_step (&sorter, step), step->reason.wait);

      if (step->reason.cause == WEFT_CAUSE_LATE_TIMER)
        weft_delays_add_late_timer (delays, why->trace, step->reason.thread, step->reason.cpu,
                                    step->range);
      else if (delay.cause == WEFT_DELAY_OWN_WORK)
        add_run (delays, why->trace, delay, step->range);
      else
        weft_delays_add (delays, delay, step->range);
    }
}

void
weft_delays_add_late_timer (GArray *delays, const WeftTrace *trace, WeftThreadId thread, guint cpu,
                            WeftRange range)
{
  g_return_if_fail (cpu < weft_trace_count_cpus (trace));

  for (WeftRange part = range; part.start < range.end; part = (WeftRange){ part.end, range.end })
    {
      WeftDelay delay = WEFT_DELAY_OF (WEFT_DELAY_UNKNOWN, thread);
      WeftReason reason = weft_cut_late_timer (trace, cpu, &part);

      delay.cpu = cpu;
      delay.is_timer_late = TRUE;
      delay.name = reason.detail;
      if (reason.detail != NULL)
        delay.cause = WEFT_DELAY_INTERRUPTS;
      else if (reason.culprit == WEFT_IDLE_THREAD)
        delay.cause = WEFT_DELAY_IDLE_EXIT;
      else if (reason.culprit != WEFT_NO_THREAD)
        {
          delay.cause = WEFT_DELAY_PREEMPTION_OFF;
          delay.culprit = reason.culprit;
        }
      weft_delays_add (delays, delay, part);
    }
}
