/* SPDX-License-Identifier: MIT */

#include "analysis/weft-why-words.h"

#include "analysis/weft-facts.h"
#include "model/weft-task.h"

#include <glib/gi18n.h>
#include <math.h>

/* NULL if the wording for a thread also fits a task. */
static char *
dup_task_cause (const WeftReason *self, const char *link, const char *culprit, const char *worker)
{
  g_autofree char *reason = weft_dup_task_block_reason (self->detail);

  if (self->cause == WEFT_CAUSE_RAN)
    return g_strdup_printf (_ ("%s ran on %s"), link, worker);
  if (self->cause == WEFT_CAUSE_WORKER_BUSY)
    return g_strdup_printf (_ ("%s was ready while its worker ran %s"), link, culprit);
  if (self->state == WEFT_STATE_WOKEN && self->cause == WEFT_CAUSE_UNKNOWN)
    return g_strdup_printf (_ ("%s was ready, and no worker took it"), link);
  if (self->state == WEFT_STATE_BLOCKED
      && (self->cause == WEFT_CAUSE_UNKNOWN || self->cause == WEFT_CAUSE_NOT_WOKEN))
    return g_strdup_printf (_ ("%s waited for %s"), link, reason);
  return NULL;
}

static char *
dup_cause (const WeftReason *self, const WeftTrace *trace)
{
  g_autofree char *link = weft_dup_thread_name (trace, self->thread);
  g_autofree char *culprit = weft_dup_thread_name (trace, self->culprit);
  g_autofree char *detail = self->detail != NULL ? weft_dup_printable_name (self->detail) : NULL;

  g_autofree char *worker = weft_dup_thread_name (trace, self->worker);
  char *of_task = !weft_trace_is_thread (trace, self->thread)
                      ? dup_task_cause (self, link, culprit, worker)
                      : NULL;

  if (of_task != NULL)
    return of_task;

  switch (self->cause)
    {
    case WEFT_CAUSE_RAN:
      return g_strdup_printf (_ ("%s ran"), link);
    case WEFT_CAUSE_CPU_HELD:
      return g_strdup_printf (_ ("%s was ready while %s held CPU %u"), link, culprit, self->cpu);
    case WEFT_CAUSE_CPU_IDLE:
      return g_strdup_printf (_ ("%s was ready while CPU %u was idle or in interrupts"), link,
                              self->cpu);
    case WEFT_CAUSE_THROTTLED:
      return g_strdup_printf (
          _ ("%s had yielded or used up its runtime, and waited for its next period"), link);
    case WEFT_CAUSE_LATE_TIMER:
      if (detail == NULL && self->culprit == WEFT_NO_THREAD)
        return g_strdup_printf (_ ("the timer of %s was due, and its interrupt was late"), link);
      return g_strdup_printf (_ ("the timer of %s was due while %s held CPU %u"), link,
                              detail != NULL ? detail : culprit, self->cpu);
    case WEFT_CAUSE_HANDLER:
      return g_strdup_printf (_ ("%s lost CPU %u to an interrupt (%s)"), link, self->cpu, detail);
    case WEFT_CAUSE_REMOTE_WAKER:
      return g_strdup_printf (_ ("%s slept, and without sched_waking its waker is unknown"), link);
    case WEFT_CAUSE_TIMER:
      return g_strdup_printf (_ ("%s waited for a timer"), link);
    case WEFT_CAUSE_DISK:
      return g_strdup_printf (_ ("%s waited for device %s"), link, detail);
    case WEFT_CAUSE_INTERRUPT:
      return detail != NULL ? g_strdup_printf (_ ("%s waited for an interrupt (%s)"), link, detail)
                            : g_strdup_printf (_ ("%s waited for an interrupt"), link);
    case WEFT_CAUSE_GPU:
      return g_strdup (_ ("the frame was drawn, and waited for the GPU or the display"));
    case WEFT_CAUSE_LOST_EVENTS:
      return g_strdup_printf (_ ("events were lost, so what %s waited for is unknown"), link);
    default:
      break;
    }

  if (!weft_trace_has_runs (trace))
    return g_strdup_printf (_ ("%s ran or waited"), link);
  if (detail != NULL)
    return g_strdup_printf (_ ("%s was blocked in %s"), link, detail);
  if (self->cause == WEFT_CAUSE_NOT_WOKEN)
    return g_strdup_printf (_ ("%s slept, and the trace has no wake-up for it"), link);
  return g_strdup_printf (weft_state_is_waiting (self->state)
                              ? _ ("%s was ready, and what held its CPU is unknown")
                              : _ ("the trace does not say what %s did"),
                          link);
}

static char *
dup_wait (const WeftWaitLink *wait, const WeftTrace *trace, gboolean is_queued)
{
  g_autofree char *waiter = weft_dup_thread_name (trace, wait->waiter);
  g_autofree char *holder = weft_dup_thread_name (trace, wait->holder);
  g_autofree char *name = weft_dup_printable (wait->name != NULL ? wait->name : "");

  return g_strdup_printf (_ (is_queued                        ? wait->kind->queued
                             : wait->holder != WEFT_NO_THREAD ? wait->kind->with_holder
                                                              : wait->kind->without_holder),
                          waiter, name, holder);
}

/* The first and the last wait on the way say most, and then comes `cause`, unless the chain ends at
 * the last. */
static char *
dup_chain (const WeftReason *self, const WeftTrace *trace, const char *cause)
{
  const WeftWaitLink *last = self->wait;
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *text = NULL;

  if (last != NULL)
    {
      WeftWaitLink first = weft_wait_link_resolve (last);
      gboolean is_one = last->outer == NULL || weft_wait_links_match (&first, last);
      gboolean is_queued = self->cause == WEFT_CAUSE_QUEUED;

      g_ptr_array_add (parts, dup_wait (&first, trace, is_one && is_queued));
      if (!is_one)
        g_ptr_array_add (parts, dup_wait (last, trace, is_queued));
    }
  if (last == NULL || last->waiter != self->thread)
    g_ptr_array_add (parts, g_strdup (cause));
  g_ptr_array_add (parts, NULL);
  text = g_strjoinv ("; ", (char **) parts->pdata);

  return self->is_unsure
             ? g_strdup_printf (_ ("%s (unsure: the waker may have been an interrupt)"), text)
             : g_steal_pointer (&text);
}

char *
weft_reason_dup_text (const WeftReason *self, const WeftTrace *trace)
{
  return weft_share_dup_text (&(WeftShare){ .reason = *self }, trace);
}

char *
weft_share_dup_text (const WeftShare *self, const WeftTrace *trace)
{
  static const char *const cores[WEFT_N_CPU_CLASSES] = { NULL, N_ ("on a little core"),
                                                         N_ ("on a middle core"),
                                                         N_ ("on a big core") };
  g_autofree char *cause = dup_cause (&self->reason, trace);
  g_autoptr (GString) text = g_string_new (cause);
  g_autofree char *slice = self->slice != NULL ? weft_dup_printable_name (self->slice) : NULL;

  /* After the name of whoever held the CPU, a slice would read as that thread's. */
  if (slice != NULL && !weft_state_is_waiting (self->reason.state))
    g_string_append_printf (g_string_append (text, ", "), _ ("in “%s”"), slice);
  if (self->function != NULL)
    g_string_append_printf (g_string_append (text, ", "), _ ("mostly in %s"), self->function);
  if (self->cpu_class != WEFT_CPU_CLASS_NONE)
    g_string_append_printf (text, ", %s", _ (cores[self->cpu_class]));
  if (self->khz > 0)
    g_string_append_printf (
        g_string_append (text, self->cpu_class != WEFT_CPU_CLASS_NONE ? " " : ", "),
        _ ("at %.0f MHz"), self->khz / 1000);
  return dup_chain (&self->reason, trace, text->str);
}

static char *
dup_largest_share (const WeftWhy *self)
{
  const WeftShare *share =
      self->shares->len > 0 ? &g_array_index (self->shares, WeftShare, 0) : NULL;
  g_autofree char *cause = NULL;
  double percent;

  if (share == NULL)
    return g_strdup (_ ("no time passed"));
  cause = weft_share_dup_text (share, self->trace);
  if (self->shares->len == 1)
    return g_steal_pointer (&cause);

  percent = CLAMP (round (100.0 * (double) share->time / (double) weft_range_length (self->range)),
                   1, 99);
  return g_strdup_printf (percent > 50 ? _ ("for %.0f %% of it, %s")
                                       : _ ("for the largest part, %.0f %%, %s"),
                          percent, cause);
}

char *
weft_why_dup_verdict (const WeftWhy *self)
{
  g_autofree char *share = dup_largest_share (self);
  g_autofree char *name = weft_dup_thread_name (self->trace, self->thread);
  g_autofree char *place = NULL;

  if (self->blocked_in == NULL
      || g_array_index (self->shares, WeftShare, 0).reason.thread == self->thread)
    return g_steal_pointer (&share);
  place = g_strdup_printf (_ ("%s blocked in %s"), name, self->blocked_in);
  return g_strjoin (". ", share, place, NULL);
}

/* The state that the thread was in throughout, or else unknown. */
static WeftState
get_whole_state (const WeftWhy *self)
{
  WeftSpan span;

  return weft_span_find (self->trace, (WeftTrackId){ WEFT_TRACK_THREAD, self->thread },
                         self->range.start, &span)
                 && span.range.end >= self->range.end
                 && weft_trace_trusts_off_cpu (self->trace, self->range)
             ? span.state
             : WEFT_STATE_UNKNOWN;
}

char *
weft_why_dup_sentence_about (const WeftWhy *self, const char *subject)
{
  g_autofree char *verdict = weft_why_dup_verdict (self);

  return g_strdup_printf (
      _ ("%s took %s: %s."), subject,
      weft_format_duration (weft_range_length (self->range), weft_trace_get_clock (self->trace))
          .text,
      verdict);
}

char *
weft_why_dup_sentence (const WeftWhy *self)
{
  g_autofree char *name = weft_dup_thread_name (self->trace, self->thread);
  g_autofree char *verdict = weft_why_dup_verdict (self);
  WeftLabel duration =
      weft_format_duration (weft_range_length (self->range), weft_trace_get_clock (self->trace));

  WeftState state = get_whole_state (self);

  if (!weft_trace_is_thread (self->trace, self->thread) && state == WEFT_STATE_WOKEN)
    return g_strdup_printf (_ ("%s waited %s for a worker: %s."), name, duration.text, verdict);

  switch (state)
    {
    case WEFT_STATE_RUNNING:
      return g_strdup_printf (_ ("%s ran for all of the %s."), name, duration.text);
    case WEFT_STATE_WOKEN:
    case WEFT_STATE_PREEMPTED:
      return g_strdup_printf (_ ("%s waited %s for a CPU: %s."), name, duration.text, verdict);
    case WEFT_STATE_SLEEPING:
      return g_strdup_printf (_ ("%s slept for %s: %s."), name, duration.text, verdict);
    case WEFT_STATE_BLOCKED:
      return g_strdup_printf (_ ("%s was blocked for %s: %s."), name, duration.text, verdict);
    default:
      return weft_why_dup_sentence_about (self, name);
    }
}
