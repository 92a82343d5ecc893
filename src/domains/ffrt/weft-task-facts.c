/* SPDX-License-Identifier: MIT */

/* Facts about FFRT tasks. */

#include "analysis/weft-facts.h"
#include "analysis/weft-wake-links.h"
#include "domains/ffrt/weft-ffrt-domain.h"
#include "domains/ffrt/weft-task-mark.h"
#include "domains/ffrt/weft-task-statistics.h"

#include <glib/gi18n.h>

static void
add_run (WeftFacts *self, const WeftTrace *trace, const WeftSpan *part)
{
  WeftTrackView states = weft_trace_view_track (trace, part->track);
  WeftSpan run = *part;
  gint64 off_cpu;

  weft_task_span_widen (trace, &run);
  off_cpu = weft_range_length (run.range)
            - weft_state_track_sum (&states, run.range).time[WEFT_STATE_RUNNING];

  weft_facts_take (self, _ ("Worker"),
                   weft_dup_thread_title (trace, part->value.of_task_run.worker));
  if (part->state == WEFT_STATE_RUNNING)
    weft_facts_take (self, _ ("CPU"), g_strdup_printf ("%u", part->cpu));
  if (off_cpu > 0)
    {
      weft_facts_take (self, _ ("Whole run"),
                       weft_dup_duration (trace, weft_range_length (run.range), run.exact));
      weft_facts_take (self, _ ("Off the CPU"), weft_dup_duration (trace, off_cpu, run.exact));
    }
}

static void
add_waker (WeftFacts *self, const WeftTrace *trace, const WeftSpan *ready)
{
  WeftThreadId writer = weft_trace_get_wakeup_writer (trace, ready->value.of_thread.cause);
  g_autofree char *waker = weft_dup_thread_title (trace, weft_span_get_wakeup (trace, ready).waker);
  g_autofree char *worker = weft_dup_thread_title (trace, writer);

  weft_facts_take (self, _ ("Made ready by"),
                   writer != weft_span_get_wakeup (trace, ready).waker
                       ? g_strdup_printf (_ ("%s, on %s"), waker, worker)
                       : g_steal_pointer (&waker));
}

WeftFacts *
weft_facts_of_task_span (const WeftTrace *trace, const WeftSpan *span)
{
  gboolean is_pending = weft_task_span_is_pending (trace, span);
  g_autofree char *name = weft_dup_thread_title (trace, span->thread);
  g_autofree char *duration =
      weft_dup_duration (trace, weft_range_length (span->range), span->exact || is_pending);
  WeftFacts *self = weft_facts_new (g_strjoin (
      " · ", name,
      is_pending ? _ ("Submitted") : weft_thread_get_state_title (trace, span->thread, span->state),
      duration, NULL));
  WeftSpan ready;

  weft_facts_add_times (self, trace, span->range);
  weft_facts_add_process (self, trace, span->thread);
  if (span->state == WEFT_STATE_BLOCKED)
    weft_facts_take (
        self, _ ("Waits for"),
        weft_ffrt_dup_block_reason (weft_trace_get_string (trace, span->value.of_blocked.reason)));
  if (weft_task_state_is_run (span->state))
    add_run (self, trace, span);
  else if (weft_span_find_woken (trace, span, &ready))
    add_waker (self, trace, &ready);

  if (!span->exact && !is_pending)
    weft_facts_add (self, _ ("Not exact"),
                    span->index + 1 == weft_trace_view_track (trace, span->track).length
                        ? _ ("It goes on past the last event that was read")
                        : _ ("Marks or events are missing here"));
  return self;
}

WeftFacts *
weft_facts_of_task (const WeftTrace *trace, WeftThreadId task)
{
  g_autoptr (GArray) workers = g_array_new (FALSE, FALSE, sizeof (WeftThreadId));
  WeftTaskStatistics measured = weft_task_measure (trace, task, workers);
  WeftFacts *self = weft_facts_new (weft_dup_thread_title (trace, task));

  weft_facts_add_process (self, trace, task);
  weft_facts_add (self, _ ("Outcome"), weft_task_fate_get_title (weft_task_get_fate (trace, task)));
  weft_facts_take (self, _ ("On a CPU"), weft_dup_duration (trace, measured.on_cpu, TRUE));
  weft_facts_take (self, _ ("On a worker"), weft_dup_duration (trace, measured.execution, TRUE));
  weft_facts_take (self, _ ("Blocked or ready again"),
                   weft_dup_duration (trace, measured.wait, TRUE));
  weft_facts_take (self, _ ("Longest wait for a worker"),
                   weft_dup_duration (trace, measured.longest_ready, TRUE));
  weft_facts_add (self, _ ("Times blocked"),
                  weft_format_count (weft_trace_get_task (trace, task)->n_block_marks).text);
  weft_facts_add (self, _ ("Workers used"), weft_format_count (workers->len).text);
  return self;
}
