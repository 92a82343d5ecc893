/* SPDX-License-Identifier: MIT */

#include "import/text/weft-perf-line.h"

#include "import/text/weft-line-names.h"
#include "model/weft-trace.h"

#define PERF_RECORD "PERF_RECORD_"
#define MODIFIERS "ukhIGHpPSDWebR"
#define MISC_LETTERS "KUHGgMESp"
#define HEX_DIGITS G_CSET_DIGITS "abcdef"
#define LONGEST_PREFIX 160
/* perf pads an address to this width, and a period to less. */
#define ADDRESS_WIDTH 16

static WeftText
take_last_word (WeftText *text)
{
  const char *space = text->length > 0 ? memrchr (text->data, ' ', text->length) : NULL;
  WeftText word = weft_text_between (space != NULL ? space + 1 : text->data, weft_text_end (*text));

  *text = weft_text_trim_end (weft_text_between (text->data, word.data));
  return word;
}

gboolean
weft_perf_line_set_task (WeftEventLine *line, WeftText task)
{
  WeftText ids = take_last_word (&task);
  gint64 first = weft_text_to_number (weft_text_split (&ids, '/'));
  gint64 tid = ids.length > 0 ? weft_text_to_number (ids) : first;

  /* An exiting thread's is -1. */
  if (tid < -1 || tid > G_MAXINT32)
    return FALSE;
  line->pid = ids.length > 0 && first > 0 && first <= G_MAXINT32 ? (gint32) first : 0;
  line->tid = (gint32) tid;
  line->comm = tid >= 0 && task.length > 0 ? task : (WeftText){ 0 };
  return TRUE;
}

/* "PERF_RECORD_COMM: reed:400/411", "PERF_RECORD_FORK(400:411):(400:410)" or
 * "PERF_RECORD_LOST lost 2" */
static void
name_record (WeftEventLine *line, WeftText rest)
{
  line->name = (WeftText){ rest.data, 0 };
  while (line->name.length < rest.length
         && (g_ascii_isalnum (rest.data[line->name.length]) || rest.data[line->name.length] == '_'))
    line->name.length++;
  rest = weft_text_after (rest, line->name.length);
  weft_text_take (&rest, ":");
  line->payload = weft_text_trim (rest);
  line->is_perf_record = TRUE;
}

static gboolean
is_empty_or_address (WeftText payload)
{
  return weft_text_is_made_of (weft_text_split (&payload, ' '), HEX_DIGITS);
}

/* "sched:sched_switch:", perhaps with terms and modifiers: "sched:sched_switch/max-stack=2/k:". A
 * sample's event has no system: "cycles:", "cycles:uppp:", "cpu/event=0x3c/P:". */
static void
name_event (WeftEventLine *line, WeftText word)
{
  WeftText first = weft_text_split (&word, ':'), second = weft_text_split (&word, ':');
  const char *slash = first.length > 0 ? memrchr (first.data, '/', first.length) : NULL;
  gboolean looks_sampled = line->period != WEFT_UNKNOWN || is_empty_or_address (line->payload);

  if (slash == NULL
      && !(weft_text_is_made_of (second, MODIFIERS) && (looks_sampled || second.length <= 2)))
    {
      line->name = weft_text_split (&second, '/');
      return;
    }
  line->name = slash != NULL && slash != memchr (first.data, '/', first.length)
                   ? weft_text_between (first.data, slash + 1)
                   : first;
  line->is_sample = looks_sampled && first.length > 0;
}

gboolean
weft_perf_line_set_event (WeftEventLine *line, WeftText rest)
{
  const char *start = rest.data;
  WeftText after = rest = weft_text_trim (rest), word = weft_text_split (&after, ' ');

  line->period = WEFT_UNKNOWN;
  if (weft_text_has_prefix (rest, PERF_RECORD))
    {
      name_record (line, rest);
      return TRUE;
    }
  if (word.length > 0 && weft_text_is_made_of (word, G_CSET_DIGITS)
      && (weft_text_end (word) - start <= ADDRESS_WIDTH || weft_text_find (after, ": ") != NULL
          || weft_text_has_suffix (after, ":")))
    {
      line->period = weft_text_to_number (word);
      rest = after = weft_text_trim (after);
      word = weft_text_split (&after, ' ');
    }

  if (weft_text_has_suffix (word, ":"))
    {
      line->payload = weft_text_trim (after);
      name_event (line, word);
    }
  else if (is_empty_or_address (rest))
    {
      line->name = weft_text_of ("sample");
      line->payload = rest;
      line->is_sample = TRUE;
    }
  else
    {
      line->name = word;
      weft_event_line_name_bare (line, rest);
    }
  return line->name.length > 0;
}

/* Microseconds, or with `--ns` nanoseconds. */
static gboolean
set_time (WeftEventLine *line, WeftText word)
{
  gint64 seconds = weft_text_to_number (weft_text_split (&word, '.'));

  if (seconds < 0 || seconds >= WEFT_TIME_MAX / WEFT_SECOND
      || (word.length != 6 && word.length != 9) || !weft_text_is_made_of (word, G_CSET_DIGITS))
    return FALSE;
  line->time =
      seconds * WEFT_SECOND + weft_text_to_number (word) * (word.length == 6 ? WEFT_US : 1);
  line->clock = WEFT_CLOCK_NANOSECONDS;
  return TRUE;
}

/* Takes "[001]", and the letters of `-F +misc` that may follow it, off the end. */
static void
take_cpu (WeftEventLine *line, WeftText *columns)
{
  WeftText before = *columns, word = take_last_word (&before);

  if (before.length > 0 && weft_text_is_made_of (word, MISC_LETTERS))
    {
      *columns = before;
      word = take_last_word (&before);
    }
  line->cpu = WEFT_NO_CPU;
  if (weft_text_has_suffix (word, "]") && weft_text_take (&word, "["))
    {
      gint64 cpu = weft_text_to_number ((WeftText){ word.data, word.length - 1 });

      if (cpu >= 0)
        line->cpu = cpu;
      if (cpu != WEFT_UNKNOWN)
        *columns = before;
    }
}

gboolean
weft_perf_line_parse (WeftText text, WeftEventLine *line)
{
  const char *limit = text.data + MIN (text.length, LONGEST_PREFIX);

  for (const char *colon = text.data + 1;
       colon < limit && (colon = memchr (colon, ':', (gsize) (limit - colon))) != NULL; colon++)
    {
      WeftText columns = weft_text_trim (weft_text_between (text.data, colon));

      if (!weft_is_digit (colon[-1]) || !set_time (line, take_last_word (&columns)))
        continue;
      line->context = WEFT_CONTEXT_UNKNOWN;
      take_cpu (line, &columns);
      if (!weft_perf_line_set_event (line, weft_text_between (colon + 1, weft_text_end (text))))
        return FALSE;
      if (weft_perf_line_set_task (line, columns))
        return TRUE;

      /* With so little to go by, only a line that names what it samples is taken for one. */
      line->tid = -1;
      line->pid = 0;
      line->comm = (WeftText){ 0 };
      return line->is_sample && !weft_text_is (line->name, "sample")
             && columns.length < WEFT_COMM_SIZE;
    }
  return FALSE;
}
