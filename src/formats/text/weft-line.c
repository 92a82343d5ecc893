/* SPDX-License-Identifier: MIT */

#include "formats/text/weft-line.h"

#include "formats/text/weft-systrace-page.h"

/* The kernel pads a name to this width, so the dash before the tid is nearly always here. */
/* An instance's name, a padded comm, and room for recorders that allow longer ones. */
#define LONGEST_TASK_COLUMN 160
#define MAX_FLAGS 8
/* "E", a padded name and "-1 [0] 1.0: x:" */
#define SHORTEST_GLUED_LINE 31

/* Each step takes where it starts and returns where it ends, or NULL. */

static inline const char *
skip_blanks (const char *p, const char *end)
{
  while (p < end && (*p == ' ' || *p == '\t'))
    p++;
  return p;
}

static inline const char *
scan_id (const char *p, const char *end, gint32 *id)
{
  gint64 number;

  p = weft_scan_digits (p, end, &number);
  *id = (gint32) number;
  return number <= G_MAXINT32 ? p : NULL;
}

/* "(  400)", or "(-------)" when it is not known. */
static const char *
scan_tgid (const char *p, const char *end, WeftEventLine *line)
{
  p = skip_blanks (p + 1, end);
  if (p < end && *p == '-')
    while (p < end && *p == '-')
      p++;
  else
    p = scan_id (p, end, &line->pid);
  return p != NULL && p < end && *p == ')' ? p + 1 : NULL;
}

/* The column has 3 to 7 characters, and real-time kernels insert one before the context's. */
static const char *
scan_flags (const char *start, const char *end, WeftEventLine *line)
{
  const char *p = start;

  line->context = WEFT_CONTEXT_TASK;
  for (; p < end && *p != ' ' && *p != '\t'; p++)
    if (p - start < 2)
      continue;
    else if ((*p | 0x20) == 'h' || (*p | 0x20) == 'z')
      line->context = WEFT_CONTEXT_IRQ;
    else if (*p == 's')
      line->context = WEFT_CONTEXT_SOFTIRQ;
  return p - start >= 3 && p - start <= MAX_FLAGS ? p : NULL;
}

/* "50.000100:", or a whole number of ticks. */
static inline const char *
scan_time (const char *p, const char *end, WeftEventLine *line)
{
  static const gint64 scales[] = { 1000000000, 100000000, 10000000, 1000000, 100000,
                                   10000,      1000,      100,      10,      1 };

  p = weft_scan_digits (p, end, &line->time);
  if (p == NULL || p == end)
    return NULL;

  line->clock = *p == '.' ? WEFT_CLOCK_NANOSECONDS : WEFT_CLOCK_TICKS;
  if (*p == '.')
    {
      const char *decimals = p + 1;
      gint64 fraction;

      p = weft_scan_digits (decimals, end, &fraction);
      if (p == NULL || p - decimals >= (gssize) G_N_ELEMENTS (scales)
          || line->time >= WEFT_TIME_MAX / WEFT_SECOND)
        return NULL;
      line->time = line->time * WEFT_SECOND + fraction * scales[p - decimals];
    }
  return p < end && *p == ':' && line->time < WEFT_TIME_MAX ? p + 1 : NULL;
}

/* "[001] d..2. 50.000100:" */
static inline const char *
scan_standard_columns (const char *p, const char *end, WeftEventLine *line)
{
  p = weft_scan_digits (p + 1, end, &line->cpu);
  if (p == NULL || p == end || *p != ']')
    return NULL;

  p = skip_blanks (p + 1, end);
  line->context = WEFT_CONTEXT_UNKNOWN;
  if (p < end && !weft_is_digit (*p))
    p = scan_flags (p, end, line);
  return p != NULL ? scan_time (skip_blanks (p, end), end, line) : NULL;
}

/* "3d..2.  95us!:", or from `trace-cmd report -l`, "3d..2. 50.000100:" */
static const char *
scan_latency_columns (const char *p, const char *end, WeftEventLine *line)
{
  const char *time;

  if ((p = weft_scan_digits (p, end, &line->cpu)) == NULL
      || (p = scan_flags (p, end, line)) == NULL)
    return NULL;

  time = skip_blanks (p, end);
  p = weft_scan_digits (time, end, &line->time);
  if (p == NULL || end - p < 4 || p[0] != 'u' || p[1] != 's')
    return scan_time (time, end, line);
  if (p[3] != ':' || line->time >= WEFT_TIME_MAX / WEFT_US)
    return NULL;
  line->time *= WEFT_US;
  line->clock = WEFT_CLOCK_NANOSECONDS;
  return p + 4;
}

/* From the tid to the colon after the time. */
static inline const char *
scan_columns (const char *p, const char *end, WeftEventLine *line)
{
  line->pid = 0;
  if ((p = scan_id (p, end, &line->tid)) == NULL)
    return NULL;

  p = skip_blanks (p, end);
  if (p < end && *p == '(')
    {
      if ((p = scan_tgid (p, end, line)) == NULL)
        return NULL;
      p = skip_blanks (p, end);
    }
  return p < end && *p == '[' ? scan_standard_columns (p, end, line)
                              : scan_latency_columns (p, end, line);
}

static inline void
set_comm (WeftEventLine *line, const char *start, const char *end)
{
  line->comm = weft_text_between (skip_blanks (start, end), end);
  if (weft_text_is (line->comm, "<...>"))
    line->comm = (WeftText){ 0 };
  /* The Harmony kernel's idle has a tid of its own in the prefix, but 0 in every field. */
  else if (G_UNLIKELY (weft_text_has_prefix (line->comm, "tppmgr-idle-")))
    line->tid = 0;
}

/* A name may hold "-12", so every dash is tried. */
static const char *
scan_unaligned_task (WeftText text, WeftEventLine *line)
{
  const char *limit = text.data + MIN (text.length, LONGEST_TASK_COLUMN);

  /* This is how perf names a thread that is exiting. */
  if (weft_text_has_prefix (weft_text_trim (text), ":-1 "))
    return NULL;

  for (const char *dash = text.data; (dash = memchr (dash, '-', (gsize) (limit - dash))) != NULL;
       dash++)
    {
      const char *rest = scan_columns (dash + 1, weft_text_end (text), line);
      const char *comm = text.data;

      if (rest == NULL)
        continue;
      /* trace-cmd puts "instance: " before the padded name. */
      if (dash - comm > WEFT_COMM_SIZE)
        {
          const char *colon =
              weft_text_find (weft_text_between (comm, dash - WEFT_COMM_SIZE + 1), ": ");

          if (colon != NULL)
            {
              line->instance = weft_text_trim (weft_text_between (comm, colon));
              comm = colon + 1;
            }
        }
      set_comm (line, comm, dash);
      return rest;
    }
  return NULL;
}

/* The tid, or "pid/tid", that `text` ends with. An exiting thread's is -1. */
static gboolean
take_perf_ids (WeftText *text, WeftEventLine *line)
{
  const char *space = memrchr (text->data, ' ', text->length);
  WeftText ids = weft_text_between (space != NULL ? space + 1 : text->data, weft_text_end (*text));
  gint64 first = weft_text_to_number (weft_text_split (&ids, '/'));
  gint64 tid = ids.length > 0 ? weft_text_to_number (ids) : first;

  line->pid = ids.length > 0 && first > 0 && first <= G_MAXINT32 ? (gint32) first : 0;
  line->tid = (gint32) tid;
  text->length = space != NULL ? (gsize) (space - text->data) : 0;
  return space != NULL && tid >= -1 && tid <= G_MAXINT32;
}

/* Past the system in "sched:sched_switch:"; but "cycles:uppp:" is an event and its modifiers. */
static const char *
skip_perf_system (const char *start, const char *end, gboolean has_period)
{
  WeftText rest = weft_text_between (start, end);
  WeftText word = weft_text_split (&rest, ' ');
  WeftText name;
  gsize n_modifiers = 0;

  weft_text_split (&word, ':');
  name = weft_text_split (&word, ':');
  while (n_modifiers < name.length && strchr ("ukhIGHpPSDWebR", name.data[n_modifiers]) != NULL)
    n_modifiers++;
  return n_modifiers == name.length && (has_period || name.length <= 2) ? start : name.data;
}

/* "comm 410 [001] 50.000100: sched:sched_switch:", or with a period before a sample's name. */
static const char *
scan_perf (WeftText text, WeftEventLine *line)
{
  const char *end = weft_text_end (text),
             *limit = text.data + MIN (text.length, LONGEST_TASK_COLUMN);

  for (const char *bracket = text.data;
       (bracket = memchr (bracket, '[', (gsize) (limit - bracket))) != NULL; bracket++)
    {
      const char *rest = scan_standard_columns (bracket, end, line), *after;
      WeftText task = weft_text_trim (weft_text_between (text.data, bracket));
      gint64 period;

      if (rest == NULL || !take_perf_ids (&task, line))
        continue;
      line->comm = line->tid >= 0 ? weft_text_trim (task) : (WeftText){ 0 };

      after = weft_scan_digits (skip_blanks (rest, end), end, &period);
      if (after != NULL && after < end && *after == ' ')
        return skip_perf_system (skip_blanks (after, end), end, TRUE);
      return skip_perf_system (skip_blanks (rest, end), end, FALSE);
    }
  return NULL;
}

/* Events that the kernel prints without "name:" in front. */
static void
name_bare_event (WeftEventLine *line, const char *end)
{
  WeftText whole = weft_text_between (line->name.data, end);
  WeftText rest = weft_text_after (whole, line->name.length);
  gboolean returns = weft_text_has_prefix (rest, " -> ");

  line->payload = whole;
  if (weft_text_has_prefix (whole, "<stack trace"))
    line->name = weft_text_of ("kernel_stack");
  else if (weft_text_has_prefix (whole, "<user stack trace"))
    line->name = weft_text_of ("user_stack");
  else if ((returns || weft_text_has_prefix (rest, "(")) && weft_text_take (&line->name, "sys_"))
    {
      line->name_prefix = returns ? "sys_exit_" : "sys_enter_";
      line->payload = weft_text_trim (rest);
    }
  else if (rest.length == 0 || weft_text_has_prefix (rest, " <-"))
    line->name = weft_text_of ("function");
  else
    line->name = weft_text_of ("unnamed");
}

static inline gboolean
scan_event (const char *p, const char *end, WeftEventLine *line)
{
  const char *name = skip_blanks (p, end);

  for (p = name; p < end && *p != ':' && *p != ' ' && *p != '('; p++)
    ;
  line->name = weft_text_between (name, p);
  line->name_prefix = NULL;
  if (p < end && *p == ':' && p > name)
    line->payload = weft_text_between (skip_blanks (p + 1, end), end);
  else if (name < end)
    name_bare_event (line, end);
  return name < end;
}

gboolean
weft_event_line_parse (WeftText text, WeftEventLine *line)
{
  const char *end = weft_text_end (text);
  const char *rest = NULL;

  if (text.length == 0 || text.data[0] == '#')
    return FALSE;

  line->instance.length = 0;
  if (text.length > WEFT_COMM_SIZE && text.data[WEFT_COMM_SIZE] == '-')
    rest = scan_columns (text.data + WEFT_COMM_SIZE + 1, end, line);
  if (rest != NULL)
    set_comm (line, text.data, text.data + WEFT_COMM_SIZE);
  else if ((rest = scan_unaligned_task (text, line)) == NULL)
    rest = scan_perf (text, line);
  return rest != NULL && scan_event (rest, end, line);
}

const char *
weft_mark_cut_glued_event (WeftText *payload)
{
  const char *end = weft_text_end (*payload);
  WeftEventLine line;

  if (payload->length < SHORTEST_GLUED_LINE)
    return NULL;

  for (const char *dash = payload->data + WEFT_COMM_SIZE + 1;
       (dash = memchr (dash, '-', (gsize) (end - dash))) != NULL; dash++)
    {
      const char *rest = scan_columns (dash + 1, end, &line);

      if (rest != NULL && scan_event (rest, end, &line) && line.payload.data > line.name.data
          && line.name_prefix == NULL && weft_text_end (line.name)[0] == ':')
        {
          *payload = weft_text_trim_end (weft_text_between (payload->data, dash - WEFT_COMM_SIZE));
          return dash - WEFT_COMM_SIZE;
        }
    }
  return NULL;
}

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

  return trimmed.data > text.data && after != NULL && after < weft_text_end (trimmed)
         && *after == ' ' && (text.data[0] == '\t' || weft_text_has_suffix (trimmed, ")"));
}

static WeftOtherLine
parse_comment (WeftText text)
{
  WeftOtherLine line = { .kind = WEFT_LINE_HEADER, .n_cpus = count_after (text, "#P:") };
  gboolean is_process = weft_text_take (&text, WEFT_PROCESS_NOTE);

  if (is_process || weft_text_take (&text, WEFT_THREAD_NOTE))
    return parse_task (text, is_process);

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

WeftOtherLine
weft_other_line_parse (WeftText text)
{
  WeftText trimmed = weft_text_trim (text);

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
  if (weft_text_has_prefix (trimmed, "cpus="))
    return (WeftOtherLine){ .kind = WEFT_LINE_HEADER, .n_cpus = count_after (trimmed, "=") };
  if (weft_text_has_prefix (trimmed, "version = ")
      || (weft_text_has_prefix (trimmed, "CPU ") && weft_text_has_suffix (trimmed, " is empty")))
    return (WeftOtherLine){ .kind = WEFT_LINE_REMARK };
  return (WeftOtherLine){ .kind = WEFT_LINE_JUNK };
}
