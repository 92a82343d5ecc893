/* SPDX-License-Identifier: MIT */

/* The lines of a text that are no events: headers, notices of losses, stack frames and junk. */

#include "import/text/weft-line.h"
#include "import/text/weft-systrace-page.h"

#include <fnmatch.h>

/* A number with more digits than this may not fit a tid, or the seconds of a time. */
#define MAX_SAFE_DIGITS 9

static gint64
count_after (WeftText text, const char *label)
{
  return MAX (weft_text_number_after (text, label), 0);
}

static WeftOtherLine
parse_task (WeftText text, gboolean is_process)
{
  gint64 tid = weft_text_to_number (weft_text_split (&text, ' '));
  gint64 pid = weft_text_to_number (weft_text_split (&text, ' '));

  if (MIN (tid, pid) <= 0 || MAX (tid, pid) > G_MAXINT32)
    return (WeftOtherLine){ .kind = WEFT_LINE_REMARK };
  return (WeftOtherLine){ .kind = WEFT_LINE_TASK,
                          .task = { (gint32) tid, (gint32) pid, text, is_process } };
}

/* perf's: "ffffffff81001000 spin+0x10 (vmlinux)", indented. */
static gboolean
is_perf_frame (WeftText text, WeftText trimmed)
{
  gint64 address;
  const char *after = weft_scan_hex (trimmed.data, weft_text_end (trimmed), &address);

  if (trimmed.data == text.data || after == NULL)
    return FALSE;
  if (after == weft_text_end (trimmed))
    return text.data[0] == '\t';
  return *after == ' ' && (text.data[0] == '\t' || weft_text_has_suffix (trimmed, ")"));
}

static WeftOtherLine
parse_comment (WeftText text)
{
  WeftOtherLine line = { .kind = WEFT_LINE_HEADER, .n_cpus = count_after (text, "#P:") };
  gboolean is_process = weft_text_take (&text, WEFT_PROCESS_NOTE);

  if (is_process || weft_text_take (&text, WEFT_THREAD_NOTE))
    return parse_task (text, is_process);

  if (weft_text_is (text, WEFT_PARTIAL_NOTE))
    return (WeftOtherLine){ .kind = WEFT_LINE_PARTIAL };
  if (weft_text_is (text, WEFT_JSON_NOTE))
    return (WeftOtherLine){ .kind = WEFT_LINE_JSON_BLOCK };

  if (weft_text_find (text, "buffer started") != NULL && weft_text_number_after (text, "CPU ") >= 0)
    return (WeftOtherLine){ .kind = WEFT_LINE_CPU_START, .cpu = count_after (text, "CPU ") };

  if (weft_text_take (&text, "# entries-in-buffer/entries-written:"))
    line.events = MAX (count_after (text, "/") - count_after (text, ""), 0);
  else if (line.n_cpus == 0 && !weft_text_has_prefix (text, "# tracer:"))
    line.kind = WEFT_LINE_REMARK;
  return line;
}

/* "CPU:0 [LOST 37 EVENTS]" from the kernel, "CPU:1 [5 EVENTS DROPPED]" from trace-cmd. */
static gboolean
is_loss (WeftText text)
{
  return weft_text_number_after (text, "CPU:") >= 0
         && (weft_text_has_suffix (text, " EVENTS]")
             || weft_text_has_suffix (text, "EVENTS DROPPED]"));
}

/* The context that a kernel function always runs in, or unknown. */
static WeftContext
get_context_of_frame (WeftText frame)
{
  static const struct
  {
    const char *glob;
    WeftContext context;
  } functions[] = {
    { "*sysvec_*", WEFT_CONTEXT_IRQ },
    { "*common_interrupt", WEFT_CONTEXT_IRQ },
    { "*timer_interrupt", WEFT_CONTEXT_IRQ },
    { "smp_*_interrupt", WEFT_CONTEXT_IRQ },
    { "*handle_irq_event*", WEFT_CONTEXT_IRQ },
    { "handle_percpu*_irq", WEFT_CONTEXT_IRQ },
    { "do_IRQ", WEFT_CONTEXT_IRQ },
    { "*gic_handle_irq", WEFT_CONTEXT_IRQ },
    { "*handle_IPI", WEFT_CONTEXT_IRQ },
    { "generic_handle_arch_irq", WEFT_CONTEXT_IRQ },
    { "handle_riscv_irq", WEFT_CONTEXT_IRQ },
    { "__do_softirq", WEFT_CONTEXT_SOFTIRQ },
    { "handle_softirqs", WEFT_CONTEXT_SOFTIRQ },
    { "__softirqentry_text_start", WEFT_CONTEXT_SOFTIRQ },
    { "do_syscall_*", WEFT_CONTEXT_TASK },
    { "entry_SYSCALL*", WEFT_CONTEXT_TASK },
    { "system_call*", WEFT_CONTEXT_TASK },
    { "*el0_svc*", WEFT_CONTEXT_TASK },
    { "ret_fast_syscall", WEFT_CONTEXT_TASK },
    { "kthread", WEFT_CONTEXT_TASK },
    { "ret_from_fork*", WEFT_CONTEXT_TASK },
  };
  WeftText word;
  char name[64];

  weft_text_split (&frame, ' ');
  word = weft_text_split (&frame, ' ');
  word = weft_text_split (&word, '+');
  g_snprintf (name, sizeof name, "%.*s", (int) MIN (word.length, sizeof name), word.data);

  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++)
    if (fnmatch (functions[i].glob, name, 0) == 0)
      return functions[i].context;
  return WEFT_CONTEXT_UNKNOWN;
}

WeftContext
weft_frame_line_get_context (WeftText text)
{
  text = weft_text_trim (text);
  /* A program's own function may have any name. */
  return weft_text_has_prefix (text, "ffff") || weft_text_find (text, "([kernel") != NULL
                 || weft_text_find (text, "vmlinux") != NULL
             ? get_context_of_frame (text)
             : WEFT_CONTEXT_UNKNOWN;
}

/* trace-cmd's status messages, and the summary of `report -w`. */
static gboolean
is_status_message (WeftText text)
{
  static const char *const starts[] = { "version = ", "Average wakeup latency:", "Maximum Latency:",
                                        "Minimum Latency:", "RT task timings:" };

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (weft_text_has_prefix (text, starts[i]))
      return TRUE;
  return weft_text_find (text, "CPU ") != NULL && weft_text_has_suffix (text, " is empty");
}

static gboolean
is_event_with_smaller_numbers (WeftText text)
{
  char smaller[256];
  gsize length = 0, n_digits = 0;
  gboolean is_changed = FALSE;
  WeftEventLine unused;

  for (gsize i = 0; i < text.length && length < sizeof smaller; i++)
    {
      n_digits = weft_is_digit (text.data[i]) ? n_digits + 1 : 0;
      if (n_digits <= MAX_SAFE_DIGITS)
        smaller[length++] = text.data[i];
      else
        is_changed = TRUE;
    }
  return is_changed && weft_event_line_parse ((WeftText){ smaller, length }, &unused);
}

/* "cpus=4", or where trace-cmd merges files, "guest.dat: cpus=4". */
static gboolean
parse_cpu_count (WeftText text, WeftOtherLine *line)
{
  const char *colon = weft_text_find (text, ": cpus=");

  *line = (WeftOtherLine){ .kind = WEFT_LINE_HEADER };
  if (colon != NULL)
    {
      line->file = weft_text_between (text.data, colon);
      text = weft_text_between (colon + strlen (": "), weft_text_end (text));
    }
  return weft_text_take (&text, "cpus=") && (line->n_cpus = weft_text_to_number (text)) >= 0;
}

WeftOtherLine
weft_other_line_parse (WeftText text)
{
  WeftText message =
      text.length > 0 && !g_ascii_isspace (text.data[0]) ? weft_line_skip_log_prefix (text) : text;
  WeftText trimmed = weft_text_trim (message);
  WeftFuncgraphHandover handover;
  WeftOtherLine header;

  if (trimmed.length == 0)
    return (WeftOtherLine){ .kind = WEFT_LINE_BLANK };
  if (trimmed.data[0] == '#')
    return parse_comment (trimmed);
  if (weft_text_has_prefix (trimmed, "=> ") || is_perf_frame (text, trimmed))
    return (WeftOtherLine){ .kind = WEFT_LINE_FRAME };
  if (is_loss (trimmed))
    return (WeftOtherLine){ .kind = WEFT_LINE_LOSS,
                            .cpu = count_after (trimmed, "CPU:"),
                            .events =
                                MAX (count_after (trimmed, "[LOST "), count_after (trimmed, "[")) };
  if (parse_cpu_count (trimmed, &header))
    return header;
  if (weft_funcgraph_line_is_ornament (trimmed))
    return (WeftOtherLine){ .kind = WEFT_LINE_REMARK };
  if (weft_funcgraph_handover_parse (trimmed, &handover))
    return (WeftOtherLine){ .kind = WEFT_LINE_HANDOVER, .handover = handover };
  if (is_event_with_smaller_numbers (text))
    return (WeftOtherLine){ .kind = WEFT_LINE_OUT_OF_RANGE };
  /* A buffer that is dumped to the kernel's log has other messages around it. */
  if (is_status_message (trimmed)
      || (message.data != text.data && weft_text_find (message, "pid=") == NULL))
    return (WeftOtherLine){ .kind = WEFT_LINE_REMARK };
  return (WeftOtherLine){ .kind = WEFT_LINE_JUNK };
}
