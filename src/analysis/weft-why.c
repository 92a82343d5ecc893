/* SPDX-License-Identifier: MIT */

#include "analysis/weft-why-private.h"

#include "analysis/weft-devices.h"
#include "analysis/weft-holders.h"
#include "analysis/weft-wake-links.h"
#include "model/weft-kernel-threads.h"
#include "model/weft-task.h"

/* Shorter runs are not searched for interrupts, so that a thread's whole life is quick to explain.
 */
#define SHORTEST_SPLIT_RUN WEFT_MS

/* One thread in the chain of wakers. Its time explains the sleep that it ended. */
typedef struct
{
  WeftThreadId thread;
  WeftRange rest;
  guint64 index; /* of the span under way at the start of `rest` */
  /* Only wake-ups before this one are followed, so no trace can cause a loop. */
  guint64 wakeup;
  gboolean is_unsure;
  const WeftWaitLink *wait;
} Link;

typedef struct
{
  WeftWhy *why;
  const WeftTrace *trace;
  GArray *chain;
  gboolean has_wakings; /* or wake-ups that are always written where the waker runs */
} Walk;

static Link *
get_link (const Walk *self)
{
  return &g_array_index (self->chain, Link, self->chain->len - 1);
}

/* Explains the present link's time up to `end`. */
static void
add_step (Walk *self, gint64 end, WeftReason reason)
{
  Link *link = get_link (self);
  GArray *steps = self->why->steps;
  WeftStep *last = steps->len > 0 ? &g_array_index (steps, WeftStep, steps->len - 1) : NULL;
  WeftStep step = { { link->rest.start, MIN (end, link->rest.end) }, self->chain->len - 1, reason };

  if (step.range.end <= step.range.start)
    return;
  step.reason.thread = link->thread;
  step.reason.is_unsure = link->is_unsure;
  if (step.reason.wait == NULL)
    step.reason.wait = link->wait;
  if (last != NULL && last->depth == step.depth && weft_reasons_equal (&last->reason, &step.reason))
    last->range.end = step.range.end;
  else
    g_array_append_val (steps, step);
  link->rest.start = step.range.end;
}

static WeftReason
blameless (WeftState state, WeftCause cause, const char *detail)
{
  return (WeftReason){ .culprit = WEFT_NO_THREAD,
                       .worker = WEFT_NO_THREAD,
                       .state = state,
                       .cause = cause,
                       .cpu = WEFT_NO_CPU,
                       .detail = detail };
}

static void
push_link (Walk *self, WeftThreadId thread, WeftRange range, guint64 wakeup, gboolean is_unsure)
{
  WeftTrackView view = weft_trace_view_thread (self->trace, thread);
  Link link = {
    thread, range,     MAX (weft_track_view_count_before (&view, range.start + 1), 1) - 1,
    wakeup, is_unsure, self->chain->len > 0 ? get_link (self)->wait : NULL
  };

  g_array_append_val (self->chain, link);
}

/* Up to `end`, a task's time is explained by what its worker did. */
static void
follow_worker (Walk *self, WeftThreadId worker, gint64 end)
{
  Link *link = get_link (self);
  WeftRange range = { link->rest.start, MIN (end, link->rest.end) };

  if (range.end <= range.start)
    return;
  link->rest.start = range.end;
  push_link (self, worker, range, link->wakeup, link->is_unsure);
}

/* Explains the next part of the wait, and comes back for the rest. */
static void
explain_ready_task (Walk *self, const WeftSpan *ready, gint64 end)
{
  WeftReason reason = blameless (ready->state, WEFT_CAUSE_UNKNOWN, NULL);
  gint64 until;
  WeftSpan run;

  if (!weft_span_get (self->trace, ready->track, ready->index + 1, &run)
      || run.state != WEFT_STATE_RUNNING)
    {
      add_step (self, end, reason);
      return;
    }

  reason.worker = run.value.of_task_run.worker;
  reason.culprit =
      weft_trace_find_worker_task (self->trace, reason.worker, get_link (self)->rest.start, &until);
  reason.cause = WEFT_CAUSE_WORKER_BUSY;
  if (until < end && end == ready->range.end)
    get_link (self)->index = ready->index;
  if (reason.culprit != WEFT_NO_THREAD)
    add_step (self, MIN (until, end), reason);
  else
    follow_worker (self, reason.worker, MIN (until, end));
}

static void
explain_wait (Walk *self, const WeftSpan *wait, gint64 end)
{
  const Link *link = get_link (self);
  WeftHolderWalk walk;
  WeftHold hold;

  if (end <= link->rest.start)
    return;
  if (!weft_trace_is_thread (self->trace, wait->thread))
    {
      explain_ready_task (self, wait, end);
      return;
    }

  if (!weft_state_value_is_queued (wait->value))
    {
      add_step (self, end,
                blameless (wait->state,
                           wait->state == WEFT_STATE_PREEMPTED ? WEFT_CAUSE_THROTTLED
                                                               : WEFT_CAUSE_UNKNOWN,
                           NULL));
      return;
    }

  walk = weft_holder_walk (self->trace, wait,
                           (WeftRange){ link->rest.start, MIN (end, link->rest.end) },
                           WEFT_HOLDS_EXACT);
  while (weft_holder_walk_next (&walk, &hold))
    {
      WeftReason reason = blameless (
          wait->state, hold.thread == WEFT_IDLE_THREAD ? WEFT_CAUSE_CPU_IDLE : WEFT_CAUSE_UNKNOWN,
          NULL);

      reason.cpu = hold.cpu;
      if (weft_thread_id_is_real (hold.thread))
        {
          reason.cause = WEFT_CAUSE_CPU_HELD;
          reason.culprit = hold.thread;
        }
      else if (hold.handler != NULL)
        {
          reason.cause = WEFT_CAUSE_HANDLER;
          reason.detail = hold.handler;
        }
      add_step (self, hold.range.end, reason);
    }
}

static void
explain_run (Walk *self, const WeftSpan *run)
{
  const Link *link = get_link (self);
  WeftRange rest = { link->rest.start, MIN (run->range.end, link->rest.end) };
  gboolean reports_handlers = weft_range_length (rest) >= SHORTEST_SPLIT_RUN
                              && !weft_comm_serves_softirqs (
                                  weft_trace_get_thread_name (self->trace, run->thread, rest.start))
                              && weft_handlers_matter (self->trace, run->cpu, rest);

  for (WeftRange part = rest; part.start < rest.end; part = (WeftRange){ part.end, rest.end })
    {
      const char *handler =
          reports_handlers ? weft_cut_at_handler (self->trace, run->cpu, &part) : NULL;
      WeftReason reason =
          blameless (run->state, handler != NULL ? WEFT_CAUSE_HANDLER : WEFT_CAUSE_RAN, handler);

      if (handler != NULL)
        reason.cpu = run->cpu;
      else
        reason.culprit = run->thread;
      if (!weft_trace_is_thread (self->trace, run->thread))
        reason.worker = run->value.of_task_run.worker;
      add_step (self, part.end, reason);
    }
}

/* The runtime's timer thread wakes it, and is not to blame. */
static gboolean
is_sleeping_task (const Walk *self, const WeftSpan *sleep)
{
  return sleep->state == WEFT_STATE_BLOCKED
         && !weft_trace_is_thread (self->trace, sleep->track.index)
         && g_strcmp0 (weft_trace_get_string (self->trace, sleep->value.of_blocked.reason),
                       WEFT_REASON_SLEEP)
                == 0;
}

static guint
hash_wait (gconstpointer wait)
{
  return weft_text_hash ((WeftText){ wait, sizeof (WeftWaitLink) });
}

static gboolean
waits_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (WeftWaitLink)) == 0;
}

/* Like waits are one, so that their steps add up to one share. */
static const WeftWaitLink *
intern_wait (Walk *self, const WeftWait *wait)
{
  WeftWaitLink key = { weft_lane_kind_get_info (wait->kind)->wait,
                       weft_trace_get_string (self->trace, wait->name), get_link (self)->wait,
                       wait->thread, wait->holder };
  gpointer kept = g_hash_table_lookup (self->why->waits, &key);

  if (kept == NULL)
    g_hash_table_add (self->why->waits, kept = g_memdup2 (&key, sizeof key));
  return kept;
}

gboolean
weft_wait_links_match (const WeftWaitLink *a, const WeftWaitLink *b)
{
  /* Two calls of one name are still two calls. */
  return a == b
         || (a->kind == b->kind && a->kind->queued == NULL && a->name != NULL
             && g_strcmp0 (a->name, b->name) == 0);
}

WeftWaitLink
weft_wait_link_resolve (const WeftWaitLink *last)
{
  const WeftWaitLink *first = last;

  while (first->outer != NULL)
    first = first->outer;
  while (!weft_wait_links_match (last, first))
    last = last->outer;
  return (WeftWaitLink){ first->kind, first->name, NULL, first->waiter, last->holder };
}

/* With no wake-up to lead there, a thread is followed only once, so that a deadlock ends. */
static gboolean
can_follow (const Walk *self, WeftThreadId thread)
{
  for (guint i = 0; i < self->chain->len; i++)
    if (g_array_index (self->chain, Link, i).thread == thread)
      return FALSE;
  return weft_thread_id_is_real (thread);
}

static WeftReason
explain_without_waker (Walk *self, const WeftSpan *sleep, const WeftSpan *woken)
{
  const char *detail =
      woken != NULL ? weft_trace_get_wakeup_detail (self->trace, woken->value.of_thread.cause)
                    : NULL;
  gboolean is_blocked = sleep->state == WEFT_STATE_BLOCKED;
  gboolean is_task = !weft_trace_is_thread (self->trace, sleep->track.index);
  g_autofree char *device =
      is_blocked && !is_task ? weft_span_dup_awaited_device (self->trace, sleep, NULL) : NULL;
  const char *reason =
      is_blocked ? weft_trace_get_string (self->trace, sleep->value.of_blocked.reason) : NULL;

  if (device != NULL)
    return blameless (sleep->state, WEFT_CAUSE_DISK,
                      g_string_chunk_insert_const (self->why->texts, device));
  if (weft_detail_is_timer (detail) || is_sleeping_task (self, sleep))
    return blameless (sleep->state, WEFT_CAUSE_TIMER, NULL);
  if (woken != NULL && weft_trace_has_trait (self->trace, WEFT_TRAIT_FOREIGN_KERNEL))
    return blameless (sleep->state, WEFT_CAUSE_UNKNOWN, NULL);
  if (woken != NULL && reason == NULL
      && weft_comm_serves_softirqs (
          weft_trace_get_thread_name (self->trace, sleep->thread, sleep->range.end)))
    return blameless (sleep->state, WEFT_CAUSE_INTERRUPT, detail);
  if (woken != NULL && reason == NULL && !self->has_wakings
      && weft_span_get_wakeup (self->trace, woken).context != WEFT_CONTEXT_SOFTIRQ
      && weft_detail_may_be_ipi (detail))
    return blameless (sleep->state, WEFT_CAUSE_REMOTE_WAKER, NULL);
  if (woken != NULL && reason == NULL
      && weft_span_get_wakeup (self->trace, woken).context != WEFT_CONTEXT_TASK)
    return blameless (sleep->state, WEFT_CAUSE_INTERRUPT, detail);
  return blameless (sleep->state,
                    woken == NULL && sleep->state != WEFT_STATE_UNKNOWN ? WEFT_CAUSE_NOT_WOKEN
                                                                        : WEFT_CAUSE_UNKNOWN,
                    reason);
}

/* `next` is the index of the span after the sleep. */
static void
explain_sleep (Walk *self, const WeftSpan *sleep, guint64 next)
{
  Link *link = get_link (self);
  WeftRange range = { link->rest.start, MIN (sleep->range.end, link->rest.end) };
  const WeftWait *wait = weft_trace_find_wait (self->trace, link->thread, range.start);
  const WeftWaitLink *wait_link = wait != NULL ? intern_wait (self, wait) : link->wait;
  WeftWakeup wakeup = { .context = WEFT_CONTEXT_TASK, .index = link->wakeup };
  WeftThreadId waker = WEFT_NO_THREAD;
  WeftSpan woken;
  gboolean was_woken = weft_span_get (self->trace, sleep->track, next, &woken) && woken.has_wakeup;

  if (wait != NULL)
    add_step (self, MIN (wait->queued_until, range.end),
              (WeftReason){ .culprit = wait->holder,
                            .worker = WEFT_NO_THREAD,
                            .state = sleep->state,
                            .cause = WEFT_CAUSE_QUEUED,
                            .cpu = WEFT_NO_CPU,
                            .wait = wait_link });
  if ((range.start = link->rest.start) >= range.end)
    return;

  if (was_woken)
    {
      wakeup = weft_span_get_wakeup (self->trace, &woken);
      waker = weft_wakeup_find_waker (self->trace, &wakeup, &range.start);
    }
  if (!weft_thread_id_is_real (waker) && wait != NULL && can_follow (self, wait->holder))
    {
      waker = wait->holder;
      wakeup = (WeftWakeup){ .context = WEFT_CONTEXT_TASK, .index = link->wakeup };
    }
  else if (!weft_thread_id_is_real (waker) || waker == link->thread || wakeup.index >= link->wakeup
           || is_sleeping_task (self, sleep))
    range.start = range.end;

  if (range.start > link->rest.start)
    {
      WeftReason reason = explain_without_waker (self, sleep, was_woken ? &woken : NULL);

      reason.wait = wait_link;
      add_step (self, range.start, reason);
    }
  if (range.start < range.end)
    {
      link->rest.start = range.end;
      push_link (self, waker, range, wakeup.index,
                 link->is_unsure
                     || (wakeup.context == WEFT_CONTEXT_UNKNOWN
                         && (wait == NULL || wait->holder != waker)));
      get_link (self)->wait = wait_link;
    }
}

/* From the first time within `range` at which a CPU was not observed to the last. */
static gboolean
find_unobserved_part (const WeftTrace *trace, WeftRange range, WeftRange *part)
{
  WeftRange blind;

  if (!weft_trace_find_unobserved_range (trace, range.start, part) || part->start >= range.end)
    return FALSE;
  while (part->end < range.end && weft_trace_find_unobserved_range (trace, part->end, &blind)
         && blind.start < range.end)
    part->end = blind.end;
  part->end = MIN (part->end, range.end);
  return TRUE;
}

static void
explain_span (Walk *self, const WeftSpan *span, guint64 next)
{
  WeftRange blind;

  if (span->state == WEFT_STATE_RUNNING)
    {
      explain_run (self, span);
      return;
    }
  if (weft_task_state_is_run (span->state) && !weft_trace_is_thread (self->trace, span->thread))
    {
      follow_worker (self, span->value.of_task_run.worker, span->range.end);
      return;
    }

  if (weft_trace_has_problem (self->trace, WEFT_PROBLEM_SHIFTED_STATES))
    {
      add_step (self, span->range.end, blameless (WEFT_STATE_UNKNOWN, WEFT_CAUSE_UNKNOWN, NULL));
      return;
    }

  /* The thread may have been woken, and have run, while events were not recorded. */
  if (find_unobserved_part (self->trace, span->range, &blind))
    {
      if (weft_state_is_waiting (span->state))
        explain_wait (self, span, blind.start);
      add_step (self, blind.start, blameless (span->state, WEFT_CAUSE_LOST_EVENTS, NULL));
      add_step (self, blind.end, blameless (WEFT_STATE_UNKNOWN, WEFT_CAUSE_LOST_EVENTS, NULL));
      if (weft_state_is_waiting (span->state))
        add_step (self, span->range.end,
                  blameless (WEFT_STATE_UNKNOWN, WEFT_CAUSE_LOST_EVENTS, NULL));
    }
  if (weft_state_is_waiting (span->state))
    explain_wait (self, span, span->range.end);
  else
    explain_sleep (self, span, next);
}

/* A finished task's worker wakes those that waited for it. */
static void
explain_after_life (Walk *self)
{
  const Link *link = get_link (self);
  WeftTrackId track = { WEFT_TRACK_THREAD, link->thread };
  WeftSpan last;

  if (self->chain->len > 1 && !weft_trace_is_thread (self->trace, link->thread)
      && weft_span_get (self->trace, track, link->index - 1, &last)
      && last.state == WEFT_STATE_RUNNING)
    follow_worker (self, last.value.of_task_run.worker, link->rest.end);
  else
    add_step (self, link->rest.end, blameless (WEFT_STATE_UNKNOWN, WEFT_CAUSE_UNKNOWN, NULL));
}

static void
advance (Walk *self)
{
  Link *link = get_link (self);
  WeftSpan span;

  if (link->rest.start >= link->rest.end)
    g_array_set_size (self->chain, self->chain->len - 1);
  else if (!weft_span_get (self->trace, (WeftTrackId){ WEFT_TRACK_THREAD, link->thread },
                           link->index, &span))
    explain_after_life (self);
  else if (link->rest.start < span.range.start)
    /* The time before a thread's birth is its parent's. */
    explain_span (self,
                  &(WeftSpan){ span.track, .range = { link->rest.start, span.range.start },
                               .state = WEFT_STATE_UNKNOWN },
                  link->index + weft_task_span_is_pending (self->trace, &span));
  else
    explain_span (self, &span, ++link->index);
}

WeftReason
weft_cut_late_timer (const WeftTrace *trace, guint cpu, WeftRange *part)
{
  WeftReason reason = blameless (WEFT_STATE_SLEEPING, WEFT_CAUSE_LATE_TIMER,
                                 weft_cut_at_handler (trace, cpu, part));
  WeftSpan run;

  reason.cpu = cpu;
  if (reason.detail == NULL
      && weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_CPU, cpu }, part->start, &run)
      && run.range.end > part->start)
    {
      part->end = MIN (part->end, run.range.end);
      reason.culprit = run.state == WEFT_STATE_RUNNING    ? run.thread
                       : run.state == WEFT_STATE_SLEEPING ? WEFT_IDLE_THREAD
                                                          : WEFT_NO_THREAD;
    }
  return reason;
}

static void
explain_late_timer (Walk *self, guint cpu)
{
  const Link *link = get_link (self);

  while (link->rest.start < link->rest.end)
    {
      WeftRange part = link->rest;
      WeftReason reason = weft_cut_late_timer (self->trace, cpu, &part);

      if (reason.culprit == WEFT_IDLE_THREAD)
        reason.culprit = WEFT_NO_THREAD;
      add_step (self, part.end, reason);
    }
}

static gboolean
explain_part (Walk *self, const WeftWhyPart *part, GCancellable *cancellable)
{
  WeftStep gpu = { part->range, 0, blameless (WEFT_STATE_UNKNOWN, WEFT_CAUSE_GPU, NULL) };

  gpu.reason.thread = self->why->thread;
  if (part->thread == WEFT_NO_THREAD)
    g_array_append_val (self->why->steps, gpu);
  else
    push_link (self, part->thread, part->range, G_MAXUINT64, FALSE);
  if (part->is_late_timer)
    explain_late_timer (self, part->cpu);
  while (self->chain->len > 0 && !g_cancellable_is_cancelled (cancellable))
    advance (self);
  return self->chain->len == 0;
}

WeftWhy *
weft_why_new_for_parts (WeftTrace *trace, const GArray *parts, GCancellable *cancellable)
{
  g_autoptr (WeftWhy) self = NULL;
  g_autoptr (GArray) chain = g_array_new (FALSE, FALSE, sizeof (Link));
  const WeftWhyPart *first;
  Walk walk;

  g_return_val_if_fail (trace != NULL, NULL);
  g_return_val_if_fail (parts != NULL && parts->len > 0, NULL);

  first = &g_array_index (parts, WeftWhyPart, 0);
  self = g_atomic_rc_box_new (WeftWhy);
  *self = (WeftWhy){ weft_trace_ref (trace),
                     first->thread,
                     { first->range.start, first[parts->len - 1].range.end },
                     g_array_new (FALSE, FALSE, sizeof (WeftStep)),
                     g_array_new (FALSE, FALSE, sizeof (WeftShare)),
                     g_string_chunk_new (64),
                     g_hash_table_new_full (hash_wait, waits_equal, g_free, NULL) };
  walk = (Walk){ self, trace, chain,
                 weft_trace_has_event (trace, "sched_waking")
                     || weft_trace_has_trait (trace, WEFT_TRAIT_HARMONY_KERNEL) };
  for (guint i = 0; i < parts->len; i++)
    if (!explain_part (&walk, &first[i], cancellable))
      return NULL;
  weft_why_sum_shares (self);
  return g_steal_pointer (&self);
}

WeftWhy *
weft_why_new (WeftTrace *trace, WeftThreadId thread, WeftRange range, GCancellable *cancellable)
{
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (WeftWhyPart));

  g_return_val_if_fail (weft_thread_id_is_real (thread), NULL);

  g_array_append_vals (parts, &(WeftWhyPart){ thread, range }, 1);
  return weft_why_new_for_parts (trace, parts, cancellable);
}

WeftWhy *
weft_why_ref (WeftWhy *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftWhy *self = data;

  g_array_unref (self->steps);
  g_array_unref (self->shares);
  g_string_chunk_free (self->texts);
  g_hash_table_unref (self->waits);
  weft_trace_unref (self->trace);
}

void
weft_why_unref (WeftWhy *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
