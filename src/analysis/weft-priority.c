/* SPDX-License-Identifier: MIT */

#include "analysis/weft-priority.h"

#include "analysis/weft-holders.h"
#include "model/weft-kernel-threads.h"

#include <glib/gi18n.h>

/* Linux's own numbers: RT 99 is 0, and nice 0 is 120. */
#define FIRST_FAIR 100
#define NICE_0 120
#define LAST_FAIR 139
#define BACKGROUND_NICE 5

#define HARMONY_BACKGROUND 10
#define HARMONY_NORMAL 20
#define HARMONY_LAST_FAIR 40

/* A thread's state is at most this far from one of its runs. */
#define MOST_SPANS_TO_A_RUN 3

int
weft_thread_find_priority (const WeftTrace *trace, WeftThreadId thread, gint64 time)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, thread };
  WeftTrackView view;
  guint64 index;
  WeftSpan run;

  if (!weft_thread_id_is_real (thread) || !weft_trace_is_thread (trace, thread))
    return WEFT_NO_PRIORITY;

  view = weft_trace_view_thread (trace, thread);
  index = MAX (weft_track_view_count_before (&view, MIN (time, WEFT_TIME_MAX - 1) + 1), 1) - 1;
  for (int step = 1; step >= -1; step -= 2)
    for (int i = 0; i <= MOST_SPANS_TO_A_RUN; i++)
      if (weft_span_get (trace, track, index + (guint64) (i * step), &run)
          && run.state == WEFT_STATE_RUNNING)
        return weft_span_find_priority (trace, &run);
  return WEFT_NO_PRIORITY;
}

gint64
weft_thread_find_last_run (const WeftTrace *trace, WeftThreadId thread, gint64 time)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, thread };
  WeftSpan span;

  if (!weft_thread_id_is_real (thread) || !weft_span_find (trace, track, time, &span))
    return WEFT_UNKNOWN;
  for (int i = 0; i < MOST_SPANS_TO_A_RUN && weft_span_get (trace, track, span.index - 1, &span);
       i++)
    if (span.state == WEFT_STATE_RUNNING)
      return span.range.start;
  return WEFT_UNKNOWN;
}

static gboolean
has_linux_scale (const WeftTrace *trace)
{
  return !weft_trace_has_trait (trace,
                                WEFT_TRAIT_HIGH_PRIORITY_IS_URGENT | WEFT_TRAIT_FOREIGN_KERNEL);
}

gboolean
weft_priority_is_real_time (const WeftTrace *trace, int priority)
{
  if (weft_trace_has_trait (trace, WEFT_TRAIT_HARMONY_KERNEL))
    return weft_priority_is_lower (trace, HARMONY_LAST_FAIR, priority);
  return has_linux_scale (trace) && priority != WEFT_NO_PRIORITY && priority < FIRST_FAIR;
}

WeftSchedulingClass
weft_thread_find_class (const WeftTrace *trace, WeftThreadId thread)
{
  WeftTrackView view;
  int priority;

  if (!weft_thread_id_is_real (thread)
      || (view = weft_trace_view_thread (trace, thread)).length == 0)
    return WEFT_CLASS_UNKNOWN;

  priority =
      weft_thread_find_priority (trace, thread, weft_track_view_get_start (&view, view.length / 2));
  if (weft_priority_is_real_time (trace, priority))
    return priority < 0 ? WEFT_CLASS_DEADLINE : WEFT_CLASS_REAL_TIME;
  return priority != WEFT_NO_PRIORITY
                 && (has_linux_scale (trace)
                     || weft_trace_has_trait (trace, WEFT_TRAIT_HARMONY_KERNEL))
             ? WEFT_CLASS_FAIR
             : WEFT_CLASS_UNKNOWN;
}

WeftUrgency
weft_thread_get_urgency (const WeftTrace *trace, WeftThreadId thread, gint64 time)
{
  const char *name = weft_trace_get_thread_name (trace, thread, time);
  int priority = weft_thread_find_priority (trace, thread, time);

  if (weft_comm_is_housekeeper (name) || weft_comm_is_recorder (name))
    return WEFT_URGENCY_BACKGROUND;
  if (weft_priority_is_real_time (trace, priority))
    return WEFT_URGENCY_REAL_TIME;
  if (priority != WEFT_NO_PRIORITY && weft_trace_has_trait (trace, WEFT_TRAIT_HARMONY_KERNEL))
    return priority <= HARMONY_BACKGROUND ? WEFT_URGENCY_BACKGROUND
           : priority > HARMONY_NORMAL    ? WEFT_URGENCY_RAISED
                                          : WEFT_URGENCY_NORMAL;
  if (priority == WEFT_NO_PRIORITY || !has_linux_scale (trace))
    return WEFT_URGENCY_NORMAL;
  return priority >= NICE_0 + BACKGROUND_NICE ? WEFT_URGENCY_BACKGROUND
         : priority < NICE_0                  ? WEFT_URGENCY_RAISED
                                              : WEFT_URGENCY_NORMAL;
}

WeftLabel
weft_format_priority (const WeftTrace *trace, int priority)
{
  WeftLabel label = { "" };

  if (priority == WEFT_NO_PRIORITY)
    return label;
  if (!has_linux_scale (trace) || priority < WEFT_DEADLINE_PRIORITY || priority > LAST_FAIR)
    g_snprintf (label.text, sizeof label.text, _ ("priority %d"), priority);
  else if (priority == WEFT_DEADLINE_PRIORITY)
    g_strlcpy (label.text, "deadline", sizeof label.text);
  else
    g_snprintf (label.text, sizeof label.text, priority < FIRST_FAIR ? "RT %d" : "nice %d",
                priority < FIRST_FAIR ? FIRST_FAIR - 1 - priority : priority - NICE_0);
  return label;
}
