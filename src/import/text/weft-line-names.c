/* SPDX-License-Identifier: MIT */

#include "import/text/weft-line-names.h"

#define OSNOISE_COLUMNS 9

gboolean
weft_text_is_made_of (WeftText text, const char *characters)
{
  for (gsize i = 0; i < text.length; i++)
    if (text.data[i] == '\0' || strchr (characters, text.data[i]) == NULL)
      return FALSE;
  return TRUE;
}

static gboolean
is_osnoise_sample (WeftText text)
{
  guint n_columns = 0;

  if (!weft_text_is_made_of (text, G_CSET_DIGITS ". "))
    return FALSE;
  for (; (text = weft_text_trim (text)).length > 0; n_columns++)
    weft_text_split (&text, ' ');
  return n_columns == OSNOISE_COLUMNS;
}

/* The wakeup tracers print "410:120:R + [001] 412:100:R shuttle", and "==>" for a switch. */
static const char *
name_context_switch (WeftText text)
{
  WeftText pid = weft_text_split (&text, ':'), priority = weft_text_split (&text, ':');

  if (!weft_text_is_made_of (pid, G_CSET_DIGITS)
      || !weft_text_is_made_of (priority, G_CSET_DIGITS " -") || text.length == 0)
    return NULL;
  text = weft_text_trim (weft_text_after (text, 1));
  return weft_text_has_prefix (text, "+ [")     ? "sched_wakeup"
         : weft_text_has_prefix (text, "==> [") ? "sched_switch"
                                                : NULL;
}

/* NULL if it is not one of the latency tracers' lines. */
static const char *
name_tracer_line (WeftText text)
{
  if (text.data[0] == '#')
    return weft_text_find (text, " timer_latency ") != NULL     ? "timerlat"
           : weft_text_find (text, " inner/outer(us):") != NULL ? "hwlat"
                                                                : NULL;
  if (!weft_is_digit (text.data[0]))
    return NULL;
  return is_osnoise_sample (text) ? "osnoise" : name_context_switch (text);
}

void
weft_event_line_name_bare (WeftEventLine *line, WeftText rest)
{
  const char *tracer = name_tracer_line (rest);
  WeftText after = weft_text_after (rest, line->name.length);
  gboolean returns = weft_text_has_prefix (after, " -> ");

  if (tracer == NULL && line->name.length > 0 && weft_text_take (&after, ":"))
    {
      line->payload = weft_text_trim (after);
      return;
    }

  line->payload = rest;
  if (tracer != NULL)
    line->name = weft_text_of (tracer);
  else if (weft_text_has_prefix (rest, "<stack trace"))
    line->name = weft_text_of ("kernel_stack");
  else if (weft_text_has_prefix (rest, "<user stack trace"))
    line->name = weft_text_of ("user_stack");
  else if ((returns || weft_text_has_prefix (after, "(")) && weft_text_take (&line->name, "sys_"))
    {
      line->name_prefix = returns ? "sys_exit_" : "sys_enter_";
      line->payload = weft_text_trim (after);
    }
  else if (after.length == 0 || weft_text_has_prefix (after, " <-"))
    line->name = weft_text_of ("function");
  else
    line->name = weft_text_of ("unnamed");
}
