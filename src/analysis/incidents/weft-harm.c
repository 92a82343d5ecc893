/* SPDX-License-Identifier: MIT */

#include "analysis/incidents/weft-harm.h"

#include "analysis/flame/weft-flame.h"
#include "analysis/incidents/weft-backlog.h"

#include <glib/gi18n.h>

WeftHarm
weft_harm_new (const WeftTrace *trace, WeftHarmKind kind, WeftWork work)
{
  return (WeftHarm){ kind,
                     WEFT_SEVERITY_WARNING,
                     work,
                     weft_trace_get_thread_process (trace, work.thread),
                     weft_range_length (work.range),
                     .cpu = WEFT_NO_CPU };
}

WeftWork
weft_work_of_slice (const WeftTrace *trace, const WeftSpan *slice)
{
  g_autoptr (GArray) parts = weft_span_list_why_parts (trace, slice);

  return (WeftWork){ slice->range,
                     parts->len > 0 ? g_array_index (parts, WeftWhyPart, 0).thread : WEFT_NO_THREAD,
                     weft_subject_of_span (slice) };
}

static gboolean
is_app_frame (const WeftTrace *trace, const WeftSpan *slice)
{
  WeftLane lane = weft_trace_get_lane (trace, slice->track.index);

  return lane.owner_type == WEFT_OWNER_PROCESS
         && weft_lane_kind_has_flag (lane.kind, WEFT_SLICES_HAVE_DEADLINES);
}

WeftWhy *
weft_work_explain (const WeftWork *self, WeftTrace *trace, GCancellable *cancellable)
{
  g_autoptr (GArray) parts = NULL;
  g_autoptr (WeftWhy) why = NULL;
  WeftSpan slice;

  g_return_val_if_fail (self != NULL && trace != NULL, NULL);

  if (self->thread == WEFT_NO_THREAD)
    return NULL;
  if (self->slice.kind != WEFT_SUBJECT_SPAN
      || !weft_span_get (trace, self->slice.track, self->slice.index, &slice))
    return weft_why_new (trace, self->thread, self->range, cancellable);
  parts = weft_span_list_why_parts (trace, &slice);
  why = parts->len > 0 ? weft_why_new_for_parts (trace, parts, cancellable) : NULL;
  if (why != NULL && is_app_frame (trace, &slice) && weft_why_parts_follow_backlog (parts, why))
    return weft_why_new_for_parts (trace, parts, cancellable);
  return g_steal_pointer (&why);
}

void
weft_work_add_flame_parts (const WeftWork *self, const WeftTrace *trace, double scale,
                           GArray *flame_parts)
{
  g_autoptr (GArray) parts = NULL;
  WeftSpan slice;

  if (self->slice.kind == WEFT_SUBJECT_SPAN
      && weft_span_get (trace, self->slice.track, self->slice.index, &slice))
    parts = weft_span_list_why_parts (trace, &slice);
  else if (weft_thread_id_is_real (self->thread))
    g_array_append_vals (flame_parts, &(WeftFlamePart){ self->thread, self->range, scale }, 1);

  for (guint i = 0; parts != NULL && i < parts->len; i++)
    {
      const WeftWhyPart *part = &g_array_index (parts, WeftWhyPart, i);

      if (weft_thread_id_is_real (part->thread))
        g_array_append_vals (flame_parts, &(WeftFlamePart){ part->thread, part->range, scale }, 1);
    }
}

void
weft_harm_search_add (WeftHarmSearch *self, const WeftHarm *harm)
{
  WeftRange unobserved;

  g_return_if_fail (harm != NULL && harm->kind < WEFT_N_HARM_KINDS);

  if (!weft_trace_find_unobserved_range (self->trace, harm->work.range.start, &unobserved)
      || unobserved.start >= harm->work.range.end)
    g_array_append_vals (self->harms, harm, 1);
}

const char *
weft_harm_search_quote (WeftHarmSearch *self, const char *name)
{
  char *printable = weft_dup_printable_name (name);

  g_ptr_array_add (self->quoted, printable);
  return printable;
}

void
weft_harm_search_add_checked (WeftHarmSearch *self, char *phrase)
{
  g_return_if_fail (phrase != NULL);

  g_ptr_array_add (self->checked, phrase);
}

void
weft_harm_search_add_unused_deadline (WeftHarmSearch *self, const char *name)
{
  g_return_if_fail (name != NULL);

  self->has_unused_deadline = TRUE;
  g_ptr_array_add (
      self->gaps,
      g_strdup_printf (
          _ ("Your deadline for “%s” was not checked: no slices or cycles were found for it"),
          weft_harm_search_quote (self, name)));
}

const WeftDeadline *
weft_harm_search_find_deadline (const WeftHarmSearch *self, WeftThreadId thread)
{
  const char *name = weft_trace_get_thread_name (self->trace, thread, WEFT_TIME_MAX);

  const GArray *deadlines = weft_markers_get_options (self->markers)->deadlines;

  for (guint i = 0; i < deadlines->len; i++)
    if (g_strcmp0 (g_array_index (deadlines, WeftDeadline, i).thread, name) == 0)
      return &g_array_index (deadlines, WeftDeadline, i);
  return NULL;
}

const char *
weft_harm_kind_get_name (WeftHarmKind kind)
{
  static const char *const names[WEFT_N_HARM_KINDS] = {
    [WEFT_HARM_LATE_FRAME] = "late-frame",
    [WEFT_HARM_MISSED_PERIOD] = "missed-period",
    [WEFT_HARM_SLOW_STARTUP] = "slow-startup",
    [WEFT_HARM_LATENCY_SPIKE] = "latency-spike",
    [WEFT_HARM_STALL] = "stall",
    [WEFT_HARM_SYSTEM] = "system",
  };

  g_return_val_if_fail (kind < WEFT_N_HARM_KINDS, NULL);

  return names[kind];
}
