/* SPDX-License-Identifier: MIT */

#include "import/text/weft-line.h"

#include "import/text/weft-funcgraph-line.h"
#include "import/text/weft-line-names.h"
#include "import/text/weft-perf-line.h"
#include "model/weft-kernel-threads.h"

#define LONGEST_SYSLOG_PREFIX 100
/* An instance's name, a padded comm, and room for recorders that allow longer ones. */
#define LONGEST_TASK_COLUMN 160

/* "E", a padded name and "-1 [0] 1.0: x:" */
#define SHORTEST_GLUED_LINE 31

/* Each step takes where it starts and returns where it ends, or NULL. */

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
  p = weft_skip_blanks (p + 1, end);
  if (p < end && *p == '-')
    while (p < end && *p == '-')
      p++;
  else
    p = scan_id (p, end, &line->pid);
  return p != NULL && p < end && *p == ')' ? p + 1 : NULL;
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

  p = weft_skip_blanks (p + 1, end);
  line->context = WEFT_CONTEXT_UNKNOWN;
  if (p < end && !weft_is_digit (*p))
    p = weft_event_line_scan_flags (p, end, line);
  return p != NULL ? scan_time (weft_skip_blanks (p, end), end, line) : NULL;
}

/* "3d..2.  95us!:", or from `trace-cmd report -l`, "3d..2. 50.000100:" */
static const char *
scan_latency_columns (const char *p, const char *end, WeftEventLine *line)
{
  const char *time;

  /* A slash is of perf's "pool-1 400/410". */
  if ((p = weft_scan_digits (p, end, &line->cpu)) == NULL || (p < end && *p == '/')
      || (p = weft_event_line_scan_flags (p, end, line)) == NULL)
    return NULL;

  time = weft_skip_blanks (p, end);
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
G_ALWAYS_INLINE static inline const char *
scan_columns (const char *p, const char *end, WeftEventLine *line)
{
  line->pid = 0;
  if ((p = scan_id (p, end, &line->tid)) == NULL)
    return NULL;

  p = weft_skip_blanks (p, end);
  if (p < end && *p == '(')
    {
      if ((p = scan_tgid (p, end, line)) == NULL)
        return NULL;
      p = weft_skip_blanks (p, end);
    }
  return p < end && *p == '[' ? scan_standard_columns (p, end, line)
                              : scan_latency_columns (p, end, line);
}

static inline void
set_comm (WeftEventLine *line, const char *start, const char *end)
{
  line->comm = weft_text_between (weft_skip_blanks (start, end), end);
  if (weft_text_is (line->comm, "<...>"))
    line->comm = (WeftText){ 0 };
  /* The Harmony kernel's idle has a tid of its own in the prefix, but 0 in every field. */
  else if (G_UNLIKELY (weft_text_has_prefix (line->comm, WEFT_HARMONY_IDLE)))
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

/* "comm 410 [001] 50.000100:" */
static const char *
scan_perf (WeftText text, WeftEventLine *line)
{
  const char *end = weft_text_end (text),
             *limit = text.data + MIN (text.length, LONGEST_TASK_COLUMN);

  for (const char *bracket = text.data;
       (bracket = memchr (bracket, '[', (gsize) (limit - bracket))) != NULL; bracket++)
    {
      const char *rest = scan_standard_columns (bracket, end, line);
      WeftText task = weft_text_trim (weft_text_between (text.data, bracket));

      if (rest != NULL && weft_perf_line_set_task (line, task))
        return rest;
    }
  return NULL;
}

/* `trace-cmd report --ts-diff` puts "(+50)" after the time. */
static const char *
skip_time_difference (const char *start, const char *end)
{
  gint64 unused;
  const char *p =
      end - start > 2 && start[1] == '+' ? weft_scan_number (start + 2, end, &unused) : NULL;

  return p != NULL && p < end && *p == ')' ? weft_skip_blanks (p + 1, end) : start;
}

static inline gboolean
scan_event (const char *p, const char *end, WeftEventLine *line)
{
  const char *name = weft_skip_blanks (p, end);

  if (G_UNLIKELY (name < end && *name == '('))
    name = skip_time_difference (name, end);
  p = weft_scan_bytes (name, end, FALSE, ':', ' ', '(');
  line->name = weft_text_between (name, p);
  if (G_LIKELY (p < end && *p == ':' && p > name && !weft_is_digit (*name)))
    line->payload = weft_text_between (weft_skip_blanks (p + 1, end), end);
  else if (name < end)
    weft_event_line_name_bare (line, weft_text_between (name, end));
  return name < end;
}

/* Takes "[ 812.100140]", "[ T412]", "[Tue Dec 29 10:00:00 2026]" or "<4>" off the front. */
static gboolean
take_log_column (WeftText *text)
{
  char closer = weft_text_has_prefix (*text, "[") ? ']' : '>';
  const char *end = weft_text_has_prefix (*text, "[") || weft_text_has_prefix (*text, "<")
                        ? memchr (text->data, closer, MIN (text->length, LONGEST_SYSLOG_PREFIX))
                        : NULL;

  /* A thread called "[1]" has its tid next. */
  if (end == NULL || !weft_is_digit (end[-1]) || (end + 1 < weft_text_end (*text) && end[1] == '-'))
    return FALSE;
  *text = weft_text_between (end + 1, weft_text_end (*text));
  return TRUE;
}

WeftText
weft_line_skip_log_prefix (WeftText text)
{
  const char *start = text.data;
  const char *syslog = weft_text_find (
      (WeftText){ text.data, MIN (text.length, LONGEST_SYSLOG_PREFIX) }, " kernel: ");

  /* An event's own columns have a bracket or a colon and a space before any such text. */
  if (syslog != NULL && weft_text_find (weft_text_between (start, syslog), ": ") == NULL)
    text = weft_text_between (syslog + strlen (" kernel: "), weft_text_end (text));
  while (take_log_column (&text))
    ;
  if (text.data != start)
    weft_text_take (&text, " ");
  return text;
}

gboolean
weft_event_line_parse (WeftText text, WeftEventLine *line)
{
  const char *end = weft_text_end (text);
  const char *rest = NULL;

  if (text.length > 0 && G_UNLIKELY (text.data[0] != ' '))
    text = weft_line_skip_log_prefix (text);
  if (text.length == 0 || text.data[0] == '#')
    return FALSE;

  line->instance.length = 0;
  line->name_prefix = NULL;
  line->flags = NULL;
  line->is_perf_record = line->is_sample = FALSE;
  /* The kernel pads a name to this width, so the dash before the tid is nearly always here. */
  if (text.length > WEFT_COMM_SIZE && text.data[WEFT_COMM_SIZE] == '-')
    rest = scan_columns (text.data + WEFT_COMM_SIZE + 1, end, line);
  if (rest != NULL)
    set_comm (line, text.data, text.data + WEFT_COMM_SIZE);
  else if (weft_funcgraph_line_parse (text, line))
    return TRUE;
  if (rest != NULL || (rest = scan_unaligned_task (text, line)) != NULL)
    return scan_event (rest, end, line);

  rest = scan_perf (text, line);
  return rest != NULL ? weft_perf_line_set_event (line, weft_text_between (rest, end))
                      : weft_perf_line_parse (text, line);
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

      line.name_prefix = NULL;
      if (rest != NULL && scan_event (rest, end, &line) && line.payload.data > line.name.data
          && line.name_prefix == NULL && weft_text_end (line.name)[0] == ':')
        {
          *payload = weft_text_trim_end (weft_text_between (payload->data, dash - WEFT_COMM_SIZE));
          return dash - WEFT_COMM_SIZE;
        }
    }
  return NULL;
}
