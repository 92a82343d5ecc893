/* SPDX-License-Identifier: MIT */

#include "import/text/weft-funcgraph-line.h"

#include "import/text/weft-funcgraph-call.h"
#include "import/text/weft-line-names.h"
#include "model/weft-state.h"

/* The kernel cuts a task's name to this. */
#define LONGEST_COMM 7
#define RULE "------------------------------------------"

/* Each step takes where its column may start, and returns where the sign that ends it is, or NULL.
 */

static inline const char *
expect_bar (const char *p, const char *end)
{
  p = weft_skip_blanks (p, end);
  return p < end && *p == '|' ? p : NULL;
}

/* "660.577958 |", or from the latency tracers "95 us |". */
static const char *
scan_time (const char *p, const char *end, gint64 *time)
{
  const char *decimals;
  gint64 fraction;

  if ((p = weft_scan_digits (weft_skip_blanks (p, end), end, time)) == NULL)
    return NULL;
  if (weft_text_has_prefix (weft_text_between (p, end), " us") && *time < WEFT_TIME_MAX / WEFT_US)
    {
      *time *= WEFT_US;
      /* A duration of a second or more has no decimals either, but no CPU after it. */
      p = expect_bar (p + strlen (" us"), end);
      decimals =
          p != NULL ? weft_scan_digits (weft_skip_blanks (p + 1, end), end, &fraction) : NULL;
      return decimals != NULL && decimals < end && *decimals == ')' ? p : NULL;
    }

  if (p == end || *p != '.' || *time >= WEFT_TIME_MAX / WEFT_SECOND)
    return NULL;
  decimals = p + 1;
  if ((p = weft_scan_digits (decimals, end, &fraction)) == NULL || p - decimals != 6)
    return NULL;
  *time = *time * WEFT_SECOND + fraction * WEFT_US;
  return expect_bar (p, end);
}

/* "3)" */
static const char *
scan_cpu (const char *p, const char *end, gint64 *cpu)
{
  gint64 number;

  p = weft_scan_digits (weft_skip_blanks (p, end), end, &number);
  if (p == NULL || p == end || *p != ')')
    return NULL;
  *cpu = MIN (number, WEFT_MAX_CPUS);
  return p;
}

/* "pool-2--344", and then `ending`. A name may hold "-2", so every dash is tried. */
static const char *
scan_task (const char *start, const char *end, const char *ending, gint32 *tid, WeftText *comm)
{
  start = weft_skip_blanks (start, end);
  if (weft_text_has_prefix (weft_text_between (start, end), "/* "))
    return NULL;

  for (const char *dash = start; dash < end && dash - start <= LONGEST_COMM; dash++)
    {
      gint64 number;
      const char *p = *dash == '-' ? weft_scan_digits (dash + 1, end, &number) : NULL;

      if (p == NULL || number > G_MAXINT32)
        continue;
      p = weft_skip_blanks (p, end);
      if (*ending != '\0' ? !weft_text_has_prefix (weft_text_between (p, end), ending) : p < end)
        continue;
      *tid = (gint32) number;
      *comm = weft_text_is (weft_text_between (start, dash), "<...>")
                  ? (WeftText){ 0 }
                  : weft_text_between (start, dash);
      return p;
    }
  return NULL;
}

/* "d..2. |" */
static const char *
scan_flags (const char *p, const char *end, WeftEventLine *line)
{
  WeftEventLine flagged;

  p = weft_skip_blanks (p, end);
  if (p == end || !weft_letter_is_among (*p, ".dDbX")
      || (p = weft_event_line_scan_flags (p, end, &flagged)) == NULL
      || (p = expect_bar (p, end)) == NULL)
    return NULL;
  line->context = flagged.context;
  line->flags = flagged.flags;
  return p;
}

/* A mark has no event's name, but may well start with "note: ". The kernel's names nearly all have
 * an underscore, and the rest are followed by fields. */
static void
name_comment (WeftEventLine *line, WeftText text)
{
  const char *end, *p = text.data;
  WeftText rest;

  if (weft_text_has_suffix (text, "*/"))
    text = weft_text_trim_end ((WeftText){ text.data, text.length - strlen ("*/") });
  for (end = weft_text_end (text); p < end && (g_ascii_isalnum (*p) || *p == '_');)
    p++;
  line->name = weft_text_between (text.data, p);
  rest = weft_text_between (p, end);

  if (weft_text_has_prefix (text, "sys_")
      && (weft_text_has_prefix (rest, "(") || weft_text_has_prefix (rest, " -> ")))
    weft_event_line_name_bare (line, text);
  else if (weft_text_find (line->name, "_") != NULL
           && (weft_text_take (&rest, ": ")
               || (weft_text_is (rest, ":") && weft_text_take (&rest, ":"))))
    line->payload = weft_text_trim (rest);
  else
    {
      line->name = weft_text_of ("tracing_mark_write");
      line->payload = text;
    }
}

/* Gives the last column. `previous` is the sign that ends the time's column, or NULL. */
static WeftText
scan_columns (WeftText text, const char *previous, WeftEventLine *line)
{
  const char *end = weft_text_end (text), *p = previous != NULL ? previous + 1 : text.data, *sign;
  gint64 unused;

  line->cpu = WEFT_NO_CPU;
  line->tid = WEFT_FUNCGRAPH_NO_TASK;
  line->pid = 0;
  line->comm = (WeftText){ 0 };
  line->context = WEFT_CONTEXT_UNKNOWN;
  if ((sign = scan_cpu (p, end, &line->cpu)) != NULL)
    p = (previous = sign) + 1;
  if ((sign = scan_task (p, end, "|", &line->tid, &line->comm)) != NULL)
    p = (previous = sign) + 1;
  if ((sign = scan_flags (p, end, line)) != NULL)
    p = (previous = sign) + 1;

  text = weft_text_between (weft_skip_blanks (p, end), end);
  line->payload = text;
  if (!weft_funcgraph_take_duration (&text, &unused))
    line->payload = text = weft_text_between (previous != NULL ? previous : end, end);
  return text.length > 0 ? weft_text_between (weft_skip_blanks (text.data + 1, end), end) : text;
}

static gboolean
name_event (WeftEventLine *line, WeftText last)
{
  if (weft_text_take (&last, "/* "))
    name_comment (line, last);
  else if (weft_text_has_prefix (last, "}"))
    line->name = weft_text_of ("funcgraph_exit");
  else if (weft_text_has_suffix (last, ");") || weft_text_has_suffix (last, ") {")
           || (weft_text_has_suffix (last, " */") && weft_text_find (last, "(") != NULL))
    line->name = weft_text_of ("funcgraph_entry");
  else
    return FALSE;
  return TRUE;
}

gboolean
weft_funcgraph_line_parse (WeftText text, WeftEventLine *line)
{
  const char *bar = scan_time (text.data, weft_text_end (text), &line->time), *second;
  gint64 relative;

  if (bar == NULL)
    return FALSE;
  second = scan_time (bar + 1, weft_text_end (text), &relative);
  line->clock = WEFT_CLOCK_NANOSECONDS;
  return name_event (line, scan_columns (text, second != NULL ? second : bar, line));
}

gboolean
weft_funcgraph_line_lacks_time (WeftText text)
{
  WeftEventLine line = { 0 };

  return name_event (&line, scan_columns (text, NULL, &line))
         && weft_text_is (line.name, "funcgraph_entry");
}

gboolean
weft_funcgraph_line_is_ornament (WeftText text)
{
  if (weft_text_has_suffix (text, "|"))
    text = weft_text_trim_end ((WeftText){ text.data, text.length - 1 });
  return weft_text_is (text, RULE) || weft_text_is (text, "*/")
         || weft_text_has_prefix (text, "(Overruns: ")
         || weft_text_has_suffix (text, " ==========>")
         || weft_text_has_suffix (text, " <==========");
}

gboolean
weft_funcgraph_handover_parse (WeftText text, WeftFuncgraphHandover *handover)
{
  const char *end = weft_text_end (text);
  gint64 cpu;
  const char *p = scan_cpu (text.data, end, &cpu);

  if (p == NULL || cpu >= WEFT_MAX_CPUS
      || (p = scan_task (p + 1, end, "=>", &handover->from, &handover->from_comm)) == NULL)
    return FALSE;
  handover->cpu = (guint) cpu;
  return scan_task (p + strlen ("=>"), end, "", &handover->to, &handover->to_comm) != NULL;
}
