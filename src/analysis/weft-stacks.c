/* SPDX-License-Identifier: MIT */

#include "analysis/weft-stacks.h"

#include "base/weft-symbol.h"

#include <glib/gi18n.h>

/* Other CPUs' events may come between an event and its stack, but not many. */
#define MAX_EVENTS_BETWEEN 4096
#define OUTLINED_FRAMES 6

gboolean
weft_event_is_stack_of_kind (const WeftTrace *trace, const WeftEvent *event, WeftStackKind kind)
{
  return event->cpu == WEFT_NO_CPU
         && g_str_equal (weft_trace_get_event_type_name (trace, event->type),
                         weft_stack_kind_get_name (kind));
}

static char *
dup_lines (const WeftTrace *trace, WeftFrameId innermost, char *(*dup_name) (const char *) )
{
  GString *lines = g_string_new (NULL);

  for (WeftFrameId id = innermost; id != 0; id = weft_trace_get_frame (trace, id).caller)
    {
      g_autofree char *name = dup_name (weft_trace_get_frame (trace, id).name);

      g_string_append (g_string_append (lines, id != innermost ? "\n" : ""), name);
    }
  return g_string_free (lines, FALSE);
}

char *
weft_dup_frames (const WeftTrace *trace, WeftFrameId innermost)
{
  return dup_lines (trace, innermost, g_strdup);
}

char *
weft_dup_whole_stack (const WeftTrace *trace, const WeftStack *stack)
{
  GString *lines = g_string_new (NULL);

  for (WeftStackKind kind = 0; kind < WEFT_N_STACK_KINDS; kind++)
    for (WeftFrameId id = stack->innermost[kind]; id != 0;
         id = weft_trace_get_frame (trace, id).caller)
      g_string_append (g_string_append (lines, lines->len > 0 ? "\n" : ""),
                       weft_trace_get_frame (trace, id).name);
  return g_string_free (lines, FALSE);
}

char *
weft_dup_readable_frames (const WeftTrace *trace, WeftFrameId innermost)
{
  return innermost != 0 ? dup_lines (trace, innermost, weft_dup_readable_symbol) : NULL;
}

/* NULL if the event has no such frames. */
static char *
dup_readable (const WeftTrace *trace, guint64 event, WeftStackKind kind)
{
  const WeftStack *stack = weft_trace_find_stack (trace, event);

  return stack != NULL ? weft_dup_readable_frames (trace, stack->innermost[kind]) : NULL;
}

char *
weft_dup_attached_frames (const WeftTrace *trace, guint64 index, WeftStackKind kind)
{
  char *frames = NULL;
  guint64 end = MIN (weft_trace_count_events (trace), index + MAX_EVENTS_BETWEEN);
  gboolean goes_by_thread = weft_trace_has_trait (trace, WEFT_TRAIT_FOREIGN_KERNEL);
  WeftEvent first = weft_trace_get_event (trace, index);

  for (guint64 i = index; i < end && frames == NULL; i++)
    {
      WeftEvent event = weft_trace_get_event (trace, i);

      if (goes_by_thread ? event.thread != first.thread : event.cpu != first.cpu)
        continue;
      if (goes_by_thread ? event.time != first.time
                         : i > index
                               && weft_record_kind_for_event (
                                      weft_trace_get_event_type_name (trace, event.type))
                                      != WEFT_RECORD_STACK)
        break;
      frames = dup_readable (trace, i, kind);
    }
  return frames;
}

char *
weft_dup_sample_outline (const WeftTrace *trace, guint64 event)
{
  g_autofree char *frames = weft_dup_whole_stack (trace, weft_trace_find_stack (trace, event));
  g_auto (GStrv) lines = g_strsplit (frames, "\n", OUTLINED_FRAMES + 1);
  g_autofree char *type = weft_dup_printable_name (
      weft_trace_get_event_type_name (trace, weft_trace_get_event (trace, event).type));
  GString *text = g_string_new (NULL);

  g_string_printf (text, _ ("Sample of %s"), type);
  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_autofree char *name = weft_dup_printable_name (i < OUTLINED_FRAMES ? lines[i] : "…");

      g_string_append (g_string_append_c (text, '\n'), name);
    }
  return g_string_free (text, FALSE);
}

/* What every thread that sleeps, or that wakes another, passes through. */
static const char *const scheduler_functions[] = {
  "__schedule",
  "schedule",
  "__sched_text_start",
  "context_switch",
  "finish_task_switch",
  "__switch_to",
  "preempt_schedule",
  "preempt_schedule_common",
  "try_to_wake_up",
  "ttwu_do_wakeup",
  "ttwu_do_activate",
  "default_wake_function",
  NULL,
};

static gboolean
is_tracing_function (const char *name)
{
  return g_str_has_prefix (name, "perf_trace_") || g_str_has_prefix (name, "trace_event_")
         || g_str_has_prefix (name, "__traceiter_") || g_str_has_prefix (name, "trace_sched_")
         || g_str_has_prefix (name, "event_trigger") || g_str_has_prefix (name, "stacktrace_");
}

WeftFrameId
weft_skip_scheduler_frames (const WeftTrace *trace, WeftFrameId innermost)
{
  for (WeftFrameId id = innermost; id != 0; id = weft_trace_get_frame (trace, id).caller)
    {
      const char *name = weft_trace_get_frame (trace, id).name;

      if (!is_tracing_function (name) && !g_strv_contains (scheduler_functions, name))
        return id;
    }
  return innermost;
}
