/* SPDX-License-Identifier: MIT */

#include "analysis/weft-stacks.h"

#include "base/weft-symbol.h"

/* Other CPUs' events may come between an event and its stack, but not many. */
#define MAX_EVENTS_BETWEEN 4096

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

/* NULL if the event has no such frames. */
static char *
dup_readable (const WeftTrace *trace, guint64 event, WeftStackKind kind)
{
  const WeftStack *stack = weft_trace_find_stack (trace, event);

  return stack != NULL && stack->innermost[kind] != 0
             ? dup_lines (trace, stack->innermost[kind], weft_dup_readable_symbol)
             : NULL;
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

/* DTrace takes these in probes of their own, so they are the thread's last records before the
 * switch. Those that have the time of a call are that call's. */
static char *
dup_frames_before_switch (const WeftTrace *trace, guint64 index, gint64 since, WeftStackKind kind)
{
  WeftThreadId thread = weft_trace_get_event (trace, index).thread;
  WeftEvent stack = { .time = WEFT_UNKNOWN };
  guint64 stack_index = 0;

  for (guint64 i = index; i-- > index - MIN (index, MAX_EVENTS_BETWEEN);)
    {
      WeftEvent event = weft_trace_get_event (trace, i);

      if (event.time < since || event.time < stack.time)
        break;
      if (event.thread != thread)
        continue;
      if (stack.time != WEFT_UNKNOWN)
        {
          if (g_str_equal (weft_trace_get_event_type_name (trace, event.type), "e"))
            return NULL;
        }
      else if (weft_trace_find_stack (trace, i) == NULL)
        break;
      else if (weft_event_is_stack_of_kind (trace, &event, kind))
        {
          stack = event;
          stack_index = i;
        }
    }

  return stack.time != WEFT_UNKNOWN ? dup_readable (trace, stack_index, kind) : NULL;
}

char *
weft_dup_leaving_frames (const WeftTrace *trace, guint64 index, gint64 since, WeftStackKind kind)
{
  char *frames = weft_dup_attached_frames (trace, index, kind);

  return frames == NULL && weft_trace_has_trait (trace, WEFT_TRAIT_FOREIGN_KERNEL)
             ? dup_frames_before_switch (trace, index, since, kind)
             : frames;
}
