/* SPDX-License-Identifier: MIT */

#include "export/weft-kernel-lines.h"

#include "export/weft-ftrace-text.h"
#include "model/weft-kernel-threads.h"

const char *
weft_spell_end_state (const WeftTrace *trace, WeftThreadId thread, gint64 time)
{
  WeftSpan span, earlier;

  if (thread == WEFT_IDLE_THREAD)
    return "R";
  if (!weft_trace_is_thread (trace, thread))
    return NULL;
  if (!weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_THREAD, thread }, time, &span))
    return weft_trace_get_thread_life (trace, thread).end <= time ? "X" : NULL;

  /* It may have been woken at that very time. */
  while (span.range.start == time && weft_span_get (trace, span.track, span.index - 1, &earlier)
         && earlier.state != WEFT_STATE_RUNNING)
    span = earlier;

  switch (span.state)
    {
    case WEFT_STATE_PREEMPTED:
      return "R";
    case WEFT_STATE_SLEEPING:
    case WEFT_STATE_WOKEN:
      return "S";
    case WEFT_STATE_BLOCKED:
      return "D";
    case WEFT_STATE_STOPPED:
      return "T";
    case WEFT_STATE_GONE:
      return "X";
    default:
      return NULL;
    }
}

void
weft_set_task_fields (WeftFieldList *fields, const char *prefix, const char *comm, gint64 pid,
                      int priority, gboolean for_chrome)
{
  g_autoptr (GString) name = g_string_new (NULL);

  weft_append_comm (name, comm, for_chrome);
  weft_field_list_set_text (fields, prefix, "comm", name->str);
  weft_field_list_set_number (fields, prefix, "pid", pid);
  weft_field_list_set_number (fields, prefix, "prio",
                              priority == WEFT_NO_PRIORITY ? WEFT_DEFAULT_PRIORITY
                              : for_chrome                 ? MAX (priority, 0)
                                                           : priority);
}

/* A reader tells from idle's name how the kernel's priorities rank. */
void
weft_set_idle_fields (WeftFieldList *fields, const char *prefix, const WeftTrace *trace, guint cpu)
{
  g_autofree char *name = weft_trace_has_trait (trace, WEFT_TRAIT_HARMONY_KERNEL)
                              ? g_strdup_printf (WEFT_HARMONY_IDLE "%u", cpu)
                          : weft_trace_has_trait (trace, WEFT_TRAIT_HIGH_PRIORITY_IS_URGENT)
                              ? g_strdup (WEFT_NUTTX_IDLE)
                              : g_strdup_printf ("swapper/%u", cpu);

  weft_field_list_set_text (fields, prefix, "comm", name);
  weft_field_list_set_number (fields, prefix, "pid", 0);
  weft_field_list_set_number (fields, prefix, "prio", WEFT_DEFAULT_PRIORITY);
}
