/* SPDX-License-Identifier: MIT */

#include "analysis/incidents/weft-delay-private.h"

#include "analysis/weft-holders.h"
#include "analysis/weft-priority.h"
#include "model/weft-events.h"
#include "model/weft-kernel-threads.h"
#include "model/weft-off-cpu.h"

#include <glib/gi18n.h>

/* From a page fault until its thread sleeps for the page. */
#define FAULT_LEAD (500 * WEFT_US)
#define MOST_FRAMES_SEARCHED 8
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
  [WEFT_DELAY_PREEMPTION_OFF] = { "preemption-off", N_ ("Preemption or interrupts off") },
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

static WeftDelayCause
get_wait_cause (const WeftWait *wait)
{
  return weft_delay_cause_from_name (weft_lane_kind_get_info (wait->kind)->wait->name);
}

/* A thread whose reclaim freed too little is made to sleep, as for a cgroup's memory.high. */
static const WeftWait *
find_reclaim_before (const WeftTrace *trace, const WeftStep *step)
{
  const WeftWait *wait;
  WeftSpan span;
  guint64 n;

  if (step->reason.state != WEFT_STATE_BLOCKED || !weft_trace_is_thread (trace, step->reason.thread)
      || !weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_THREAD, step->reason.thread },
                          step->range.start, &span)
      || (n = weft_trace_count_waits_until (trace, span.thread, span.range.start)) == 0)
    return NULL;
  wait = weft_trace_get_wait (trace, n - 1);
  return wait->thread == span.thread && span.range.start - wait->range.end < FAULT_LEAD
                 && get_wait_cause (wait) == WEFT_DELAY_MEMORY
             ? wait
             : NULL;
}

static void
blame_reclaim (const WeftTrace *trace, const WeftStep *step, WeftDelay *delay)
{
  const WeftWait *reclaim = find_reclaim_before (trace, step);

  if (reclaim == NULL)
    return;
  delay->cause = WEFT_DELAY_MEMORY;
  delay->name = weft_trace_get_string (trace, reclaim->name);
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

/* The first frames say how it waited. */
WeftDelayCause
weft_delay_cause_from_stack (const WeftTrace *trace, const WeftSpan *span)
{
  const WeftOffCpu *off = weft_trace_find_off_cpu (trace, span->thread, span->range.start);
  WeftFrameId id = off != NULL ? off->frames[WEFT_STACK_KERNEL] : 0;
  WeftDelayCause cause = WEFT_DELAY_UNKNOWN;

  for (guint i = 0; id != 0 && i < MOST_FRAMES_SEARCHED && cause == WEFT_DELAY_UNKNOWN; i++)
    {
      WeftFrame frame = weft_trace_get_frame (trace, id);

      cause = has_any_word (frame.name, WEFT_LIST (char, "io_schedule"))
                  ? WEFT_DELAY_IO
                  : sort_blocked_reason (frame.name);
      id = frame.caller;
    }
  return cause;
}

static void
sort_blocked (WeftDelaySorter *self, const WeftStep *step, WeftDelay *delay)
{
  const WeftTrace *trace = self->trace;
  WeftSpan span;

  if (!weft_trace_is_thread (trace, step->reason.thread)
      || !weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_THREAD, step->reason.thread },
                          step->range.start, &span))
    return;

  delay->name = step->reason.detail;
  delay->cause = sort_blocked_reason (weft_trace_get_string (trace, span.value.of_blocked.reason));
  if (span.value.of_blocked.reason == 0)
    delay->cause = weft_delay_cause_from_stack (trace, &span);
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
sort_run (WeftDelaySorter *self, const WeftStep *step, WeftDelay *delay)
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
sort_step (WeftDelaySorter *self, const WeftStep *step)
{
  const WeftReason *reason = &step->reason;
  WeftDelay delay = WEFT_DELAY_OF (WEFT_DELAY_UNKNOWN, reason->thread);

  delay.cpu = reason->cpu;
  delay.is_unsure = reason->is_unsure;
  delay.is_blocked = reason->state == WEFT_STATE_BLOCKED;
  if (reason->cause == WEFT_CAUSE_RAN)
    sort_run (self, step, &delay);
  else if (reason->cause == WEFT_CAUSE_CPU_HELD || reason->cause == WEFT_CAUSE_CPU_IDLE)
    weft_delay_sorter_sort_cpu_wait (self, step, &delay);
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
    {
      delay.cause = WEFT_DELAY_SLEEP;
      delay.ended_by_network = g_strcmp0 (reason->detail, "NET_RX") == 0;
    }
  else if (reason->state == WEFT_STATE_BLOCKED)
    sort_blocked (self, step, &delay);
  if (delay.cause == WEFT_DELAY_SLEEP || delay.cause == WEFT_DELAY_UNKNOWN)
    blame_reclaim (self->trace, step, &delay);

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
  WeftWaitLink first;

  if (wait == NULL || delay.cause == WEFT_DELAY_PRIORITY_INVERSION
      || delay.cause == WEFT_DELAY_THROTTLED)
    return delay;

  first = weft_wait_link_resolve (wait);
  return (WeftDelay){ weft_delay_cause_from_name (first.kind->name), first.holder, first.name,
                      .thread = first.waiter, .cpu = WEFT_NO_CPU };
}

static gboolean
slept_for_lock (const WeftTrace *trace, WeftThreadId thread, gint64 time)
{
  const WeftOffCpu *off = weft_trace_find_off_cpu (trace, thread, time);
  WeftFrameId id = off != NULL ? off->frames[WEFT_STACK_USER] : 0;

  for (guint i = 0; id != 0 && i < MOST_FRAMES_SEARCHED; i++)
    {
      if (has_any_word (
              weft_trace_get_frame (trace, id).name,
              WEFT_LIST (char, "mutex_lock", "lll_lock_wait", "rwlock_rdlock", "rwlock_wrlock")))
        return TRUE;
      id = weft_trace_get_frame (trace, id).caller;
    }
  return off != NULL && off->state == WEFT_STATE_BLOCKED
         && weft_delay_cause_from_stack (trace, &(WeftSpan){ .thread = thread, .range = { time } })
                == WEFT_DELAY_LOCK;
}

/* With no events of locks, a stack can still show one. Its holder is whoever ended the wait. */
static WeftDelay
apply_stack (WeftDelay delay, const WeftWhy *why, const WeftStep *step)
{
  if (step->depth == 1 && (delay.cause == WEFT_DELAY_OWN_WORK || delay.cause == WEFT_DELAY_SLEEP)
      && slept_for_lock (why->trace, why->thread, step->range.start))
    return (WeftDelay){ WEFT_DELAY_LOCK,    step->reason.thread,          .thread = why->thread,
                        .cpu = WEFT_NO_CPU, .is_unsure = delay.is_unsure, .is_blocked = TRUE };
  return delay;
}

/* What the thread that sends SIGCONT did until then is no part of the story. */
static WeftDelay
apply_stop (WeftDelay delay, const WeftWhy *why, const WeftStep *step)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, why->thread };
  WeftSpan span;

  if ((step->depth == 0 && step->reason.state != WEFT_STATE_STOPPED)
      || !weft_span_find (why->trace, track, step->range.start, &span)
      || span.state != WEFT_STATE_STOPPED)
    return delay;
  delay = WEFT_DELAY_OF (WEFT_DELAY_SLEEP, why->thread);
  delay.is_stopped = TRUE;
  if (weft_span_get (why->trace, track, span.index + 1, &span) && span.has_wakeup
      && weft_thread_id_is_real (weft_span_get_wakeup (why->trace, &span).waker))
    delay.culprit = weft_span_get_wakeup (why->trace, &span).waker;
  return delay;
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
  inner.cause = get_wait_cause (wait);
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
  WeftDelaySorter sorter;

  g_return_if_fail (delays != NULL && why != NULL);

  sorter =
      (WeftDelaySorter){ why->trace, why,
                         weft_thread_find_priority (why->trace, why->thread, why->range.start) };
  for (guint i = 0; i < why->steps->len; i++)
    {
      const WeftStep *step = &g_array_index (why->steps, WeftStep, i);
      WeftDelay delay = apply_waits (sort_step (&sorter, step), step->reason.wait);

      delay = apply_stop (apply_stack (delay, why, step), why, step);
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
