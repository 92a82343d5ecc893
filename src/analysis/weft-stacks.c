/* SPDX-License-Identifier: MIT */

#include "analysis/weft-stacks.h"

#include "base/weft-symbol.h"

/* Other CPUs' events may come between an event and its stack, but not many. */
#define MAX_EVENTS_BETWEEN 4096

const char *
weft_stack_kind_get_name (WeftStackKind kind)
{
  static const char *const names[WEFT_N_STACK_KINDS] = { "kstack", "ustack", "jstack" };

  return names[kind];
}

gboolean
weft_event_is_stack_of_kind (const WeftTrace *trace, const WeftEvent *event, WeftStackKind kind)
{
  return event->cpu == WEFT_NO_CPU
         && g_str_equal (weft_trace_get_event_type_name (trace, event->type),
                         weft_stack_kind_get_name (kind));
}

static WeftText
drop_offset (WeftText symbol)
{
  const char *offset = weft_text_find (symbol, "+0x");

  return offset != NULL ? weft_text_between (symbol.data, offset) : symbol;
}

/* "=> schedule+0x10/0x80", or from trace-cmd "=> schedule (ffffffff81001000)". */
static WeftText
parse_ftrace_frame (WeftText line)
{
  line = weft_text_trim (line);
  return drop_offset (weft_text_split (&line, ' '));
}

/* "ffffffff81001000 spin+0x10 (vmlinux)". A name may hold spaces, and so may its file. */
static WeftText
parse_perf_frame (WeftText line, WeftStackKind *kind)
{
  WeftText address = weft_text_split (&line, ' ');
  const char *file = weft_text_find (line, " (");

  *kind = (address.length == 16 && address.data[0] == 'f')
                  || weft_text_find (line, "([kernel") != NULL
                  || weft_text_find (line, "vmlinux") != NULL
              ? WEFT_STACK_KERNEL
              : WEFT_STACK_USER;
  if (weft_text_find (line, "+0x") != NULL)
    return drop_offset (line);
  return file != NULL ? weft_text_between (line.data, file) : line;
}

gboolean
weft_event_append_frames (const WeftTrace *trace, const WeftEvent *event, WeftStackKind wanted,
                          GString *frames, GError **error)
{
  g_autofree char *text = weft_trace_dup_event_text (trace, event, error);
  gboolean is_user =
      g_str_equal (weft_trace_get_event_type_name (trace, event->type), "user_stack");
  WeftText rest = weft_text_of (text != NULL ? text : "");

  if (event->cpu == WEFT_NO_CPU)
    {
      weft_text_split (&rest, '\n');
      if (weft_event_is_stack_of_kind (trace, event, wanted))
        g_string_append_len (frames, rest.data, (gssize) rest.length);
      return text != NULL;
    }

  for (gboolean first = TRUE; rest.length > 0; first = FALSE)
    {
      WeftText line = weft_text_trim (weft_text_split (&rest, '\n')), name;
      WeftStackKind kind = is_user ? WEFT_STACK_USER : WEFT_STACK_KERNEL;

      if (weft_text_take (&line, "=>"))
        name = parse_ftrace_frame (line);
      else if (!first)
        name = parse_perf_frame (line, &kind);
      else
        continue;

      if (kind == wanted && name.length > 0)
        g_string_append_printf (frames, "%s%.*s", frames->len > 0 ? "\n" : "", (int) name.length,
                                name.data);
    }
  return text != NULL;
}

static gboolean
has_stack (const WeftTrace *trace, guint64 index)
{
  return weft_trace_count_stacks_before (trace, index + 1)
         > weft_trace_count_stacks_before (trace, index);
}

static char *
dup_readable (const char *frames)
{
  g_auto (GStrv) lines = g_strsplit (frames, "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    {
      g_autofree char *raw = *line;

      *line = weft_dup_readable_symbol (raw);
    }
  return g_strjoinv ("\n", lines);
}

char *
weft_dup_attached_frames (const WeftTrace *trace, guint64 index, WeftStackKind kind)
{
  g_autoptr (GString) frames = g_string_new (NULL);
  guint64 end = MIN (weft_trace_count_events (trace), index + MAX_EVENTS_BETWEEN);
  gboolean goes_by_thread = weft_trace_has_trait (trace, WEFT_TRAIT_FOREIGN_KERNEL);
  WeftEvent first = weft_trace_get_event (trace, index);

  for (guint64 i = index; i < end && frames->len == 0; i++)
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
      if (has_stack (trace, i))
        weft_event_append_frames (trace, &event, kind, frames, NULL);
    }
  return frames->len > 0 ? dup_readable (frames->str) : NULL;
}

/* DTrace takes these in probes of their own, so they are the thread's last records before the
 * switch. Those that have the time of a call are that call's. */
static char *
dup_frames_before_switch (const WeftTrace *trace, guint64 index, gint64 since, WeftStackKind kind)
{
  WeftThreadId thread = weft_trace_get_event (trace, index).thread;
  WeftEvent stack = { .time = WEFT_UNKNOWN };
  g_autoptr (GString) frames = g_string_new (NULL);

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
      else if (!has_stack (trace, i))
        break;
      else if (weft_event_is_stack_of_kind (trace, &event, kind))
        stack = event;
    }

  if (stack.time != WEFT_UNKNOWN)
    weft_event_append_frames (trace, &stack, kind, frames, NULL);
  return frames->len > 0 ? dup_readable (frames->str) : NULL;
}

char *
weft_dup_leaving_frames (const WeftTrace *trace, guint64 index, gint64 since, WeftStackKind kind)
{
  char *frames = weft_dup_attached_frames (trace, index, kind);

  return frames == NULL && weft_trace_has_trait (trace, WEFT_TRAIT_FOREIGN_KERNEL)
             ? dup_frames_before_switch (trace, index, since, kind)
             : frames;
}
