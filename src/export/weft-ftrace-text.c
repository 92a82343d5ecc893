/* SPDX-License-Identifier: MIT */

#include "export/weft-ftrace-text.h"

#include "import/text/weft-systrace-page.h"
#include "model/weft-kernel-threads.h"

/* Readers look only so far for the tid after a name. */
#define LONGEST_COMM 64

WeftFtracePrefix
weft_ftrace_prefix (const WeftTrace *trace, const WeftKernelLine *line)
{
  return (WeftFtracePrefix){ line->thread == WEFT_IDLE_THREAD
                                 ? "<idle>"
                                 : weft_trace_get_thread_name (trace, line->thread, line->time),
                             MAX (weft_trace_get_tid (trace, line->thread), 0),
                             weft_trace_get_thread_pid (trace, line->thread),
                             line->cpu,
                             line->context,
                             line->time,
                             weft_trace_get_clock (trace) };
}

void
weft_append_one_line (GString *out, WeftText text)
{
  for (gsize i = 0; i < text.length; i++)
    g_string_append_c (out,
                       (guchar) text.data[i] < ' ' && text.data[i] != '\t' ? ' ' : text.data[i]);
}

void
weft_append_comm (GString *out, const char *name, gboolean as_one_word)
{
  const char *end;

  if (name == NULL || *name == '\0')
    name = "<...>";
  g_utf8_validate_len (name, strnlen (name, LONGEST_COMM), &end);
  for (const char *p = name; p < end; p++)
    g_string_append_c (out,
                       (guchar) *p < ' ' || (as_one_word && (*p == ' ' || *p == '=')) ? '_' : *p);
}

static void
append_padded_comm (GString *out, const WeftFtracePrefix *prefix)
{
  gsize start = g_string_append_c (out, ' ')->len;

  weft_append_comm (out, prefix->comm, prefix->for_chrome);
  /* A long name that holds a whole prefix would be read as one. */
  if (out->len - start >= WEFT_COMM_SIZE)
    g_strdelimit (out->str + start, ":", '_');
  else
    g_string_insert_len (out, (gssize) start, "               ",
                         (gssize) (WEFT_COMM_SIZE - 1 - (out->len - start)));
}

/* The scheduler writes its events with interrupts off. Readers treat flags that say otherwise as
 * a placeholder, so such flags are how a line says that its context is unknown. */
static const char *
get_flags (const WeftFtracePrefix *prefix, const char *event)
{
  static const char *const flags[] = { "", ".... ", "..s. ", "d.h. " };

  if (prefix->context == WEFT_CONTEXT_TASK && g_str_has_prefix (event, "sched_"))
    return "d... ";
  return flags[prefix->for_chrome ? MAX (prefix->context, WEFT_CONTEXT_TASK) : prefix->context];
}

void
weft_append_ftrace_prefix (GString *out, const WeftFtracePrefix *prefix, const char *event)
{

  gsize name_start;

  append_padded_comm (out, prefix);
  if (prefix->pid > 0)
    g_string_append_printf (out, "-%-5" G_GINT64_FORMAT " (%5" G_GINT64_FORMAT ") ", prefix->tid,
                            prefix->pid);
  else
    g_string_append_printf (out, "-%-5" G_GINT64_FORMAT " (-----) ", prefix->tid);

  g_string_append_printf (out,
                          prefix->clock == WEFT_CLOCK_TICKS ? "[%03u] %s%" G_GINT64_FORMAT
                                                            : "[%03u] %s%" G_GINT64_FORMAT ".%09d",
                          prefix->cpu, get_flags (prefix, event),
                          prefix->clock == WEFT_CLOCK_TICKS ? prefix->time
                                                            : prefix->time / WEFT_SECOND,
                          (int) (prefix->time % WEFT_SECOND));

  name_start = g_string_append (out, ": ")->len;
  weft_append_comm (out, event, TRUE);
  g_strdelimit (out->str + name_start, ":(", '_');
  g_string_append (out, ": ");
}

void
weft_append_ftrace_loss (GString *out, guint cpu, guint32 lost)
{
  if (lost == WEFT_LOST_UNCOUNTED)
    g_string_append_printf (out, "CPU:%u [LOST EVENTS]\n", cpu);
  else if (lost > 0)
    g_string_append_printf (out, "CPU:%u [LOST %u EVENTS]\n", cpu, lost);
}

void
weft_append_ftrace_line (GString *out, const WeftFtracePrefix *prefix, const WeftKernelLine *line)
{
  WeftText rest = line->text;

  weft_append_ftrace_loss (out, line->cpu, line->lost);

  weft_append_ftrace_prefix (out, prefix,
                             line->type->wrapper != WEFT_WRAPPER_NONE ? "tracing_mark_write"
                                                                      : line->type->parent.name);
  do
    {
      weft_append_one_line (out, line->is_stack ? weft_text_split (&rest, '\n') : rest);
      g_string_append_c (out, '\n');
    }
  while (line->is_stack && rest.length > 0);
}

/* A process's name is in no event, so it goes where systrace's pages have theirs. */
void
weft_append_ftrace_header (GString *out, const WeftTrace *trace)
{
  g_string_append_printf (out, "# tracer: nop\n#\n# Written by Weft   #P:%u\n",
                          weft_trace_count_cpus (trace));
  if (weft_trace_is_partial (trace))
    g_string_append (out, WEFT_PARTIAL_NOTE "\n");
  for (WeftProcessId process = 0; process < weft_trace_count_processes (trace); process++)
    if (weft_trace_process_has_own_name (trace, process) && weft_trace_get_pid (trace, process) > 0)
      {
        g_string_append_printf (out,
                                WEFT_PROCESS_NOTE "%1$" G_GINT64_FORMAT " %1$" G_GINT64_FORMAT " ",
                                weft_trace_get_pid (trace, process));
        weft_append_one_line (out, weft_text_of (weft_trace_get_process_name (trace, process)));
        g_string_append_c (out, '\n');
      }
  g_string_append (out, "#\n");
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

/* Readers use the idle thread's name to tell which way the kernel's priorities rank. */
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
