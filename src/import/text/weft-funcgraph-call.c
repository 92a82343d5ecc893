/* SPDX-License-Identifier: MIT */

#include "import/text/weft-funcgraph-call.h"

#include "base/weft-time.h"
#include "import/common/weft-payload.h"
#include "import/text/weft-event-line.h"

#define SPACES_FOR_A_LEVEL 2

gboolean
weft_funcgraph_take_duration (WeftText *text, gint64 *duration)
{
  const char *end = weft_text_end (*text), *p = weft_skip_blanks (text->data, end);
  gint64 whole;

  *duration = WEFT_UNKNOWN;
  if (p < end && *p != '|')
    {
      /* This sign only says that the call was long. */
      if (weft_letter_is_among (*p, "+!#*@$"))
        p = weft_skip_blanks (p + 1, end);
      if ((p = weft_scan_digits (p, end, &whole)) == NULL || whole >= WEFT_TIME_MAX / WEFT_US)
        return FALSE;
      *duration = whole * WEFT_US;
      if (p < end && *p == '.')
        for (gint64 scale = WEFT_US / 10; ++p < end && weft_is_digit (*p); scale /= 10)
          *duration += (*p - '0') * scale;

      p = weft_skip_blanks (p, end);
      if (!weft_text_has_prefix (weft_text_between (p, end), "us"))
        return FALSE;
      p = weft_skip_blanks (p + strlen ("us"), end);
    }
  if (p == end || *p != '|')
    return FALSE;
  *text = weft_text_between (p, end);
  return TRUE;
}

/* "name" or "name [module]" */
static void
set_name (WeftFuncgraphCall *self, WeftText text)
{
  self->name = weft_text_split (&text, ' ');
  if (weft_text_take (&text, "["))
    self->module = weft_text_split (&text, ']');
}

/* With or without "0x". */
static gint64
parse_hex (WeftText text)
{
  gint64 number;

  weft_text_take (&text, "0x");
  return weft_scan_hex (text.data, weft_text_end (text), &number) != NULL ? number : WEFT_UNKNOWN;
}

static gint64
find_hex (WeftText text, const char *label)
{
  const char *place = weft_text_find (text, label);

  return place != NULL
             ? parse_hex (weft_text_between (place + strlen (label), weft_text_end (text)))
             : WEFT_UNKNOWN;
}

static void
set_duration (WeftFuncgraphCall *self, gint64 calltime, gint64 rettime)
{
  if (calltime >= 0 && rettime >= calltime)
    self->duration = rettime - calltime;
}

/* What follows a call: "<-caller+0x48/0x3b0", and "= -22" or "ret=0x1". */
static void
parse_remarks (WeftFuncgraphCall *self, WeftText text)
{
  const char *caller = weft_text_find (text, "<-"), *equals = weft_text_find (text, "=");

  if (caller != NULL)
    {
      WeftText rest = weft_text_between (caller + strlen ("<-"), weft_text_end (text));

      self->caller = weft_text_split (&rest, ' ');
    }
  if (equals != NULL)
    {
      WeftText value = weft_text_trim (weft_text_between (equals + 1, weft_text_end (text)));

      self->retval = weft_text_has_prefix (value, "true")    ? 1
                     : weft_text_has_prefix (value, "false") ? 0
                                                             : weft_text_number_after (value, "");
    }
}

/* What follows the bar: "name(arguments) {", "name(arguments);" or "}", each perhaps with a
 * comment. */
static gboolean
parse_drawn (WeftFuncgraphCall *self, WeftText text)
{
  const char *end = weft_text_end (text), *start = weft_skip_blanks (text.data, end), *open;

  /* One or two spaces are the column's margin. */
  self->depth = MAX (start - text.data - 1, 0) / SPACES_FOR_A_LEVEL;
  text = weft_text_between (start, end);
  if (weft_text_take (&text, "}"))
    {
      self->kind = WEFT_RECORD_FUNCTION_EXIT;
      if (weft_text_take (&text, " /* "))
        {
          if (weft_text_find (text, "*/") == NULL)
            return FALSE;
          set_name (self, text);
        }
      if (text.length > 0)
        parse_remarks (self, text);
      return TRUE;
    }

  if ((open = memchr (start, '(', text.length)) == NULL || open == start)
    return FALSE;
  set_name (self, weft_text_between (start, open));
  for (const char *close = open; (close = memchr (close, ')', (gsize) (end - close))) != NULL;)
    {
      WeftText rest = weft_text_between (++close, end);

      if (weft_text_take (&rest, ";"))
        self->kind = WEFT_RECORD_FUNCTION_LEAF;
      else if (weft_text_take (&rest, " {"))
        self->kind = WEFT_RECORD_FUNCTION_ENTRY;
      else
        continue;
      if (close - 1 > open + 1)
        self->arguments = weft_text_between (open + 1, close - 1);
      if (rest.length > 0)
        parse_remarks (self, rest);
      return TRUE;
    }
  return FALSE;
}

/* The event's own format, after its arrow: "name (1)", and for an exit "(start: 9a  end: 9f)". */
static void
parse_formatted (WeftFuncgraphCall *self, WeftText text)
{
  set_name (self, text);
  self->depth = weft_text_number_after (text, " (");
  if (self->kind == WEFT_RECORD_FUNCTION_EXIT)
    {
      set_duration (self, find_hex (text, "start: "), find_hex (text, "end: "));
      self->retval = find_hex (text, "retval: ");
    }
}

static void
parse_raw (WeftFuncgraphCall *self, WeftText text)
{
  /* trace-cmd has `func` first, and prints bare hexadecimal. Other writers put "0x" before it. */
  gint64 (*parse) (WeftText) =
      weft_text_has_prefix (text, "func=") ? parse_hex : weft_text_to_number;
  gint64 calltime = WEFT_UNKNOWN, rettime = WEFT_UNKNOWN;

  self->is_raw = TRUE;
  for (WeftText key, value; weft_payload_take_field (&text, &key, &value);)
    {
      WeftText word = weft_text_split (&value, ' ');

      if (weft_text_is (key, "func"))
        self->name = weft_text_split (&word, '+');
      else if (weft_text_is (key, "depth"))
        self->depth = weft_text_to_number (word);
      else if (weft_text_is (key, "calltime"))
        calltime = parse (word);
      else if (weft_text_is (key, "rettime"))
        rettime = parse (word);
      else if (weft_text_is (key, "retval"))
        self->retval = parse (word);
    }
  set_duration (self, calltime, rettime);
}

gboolean
weft_funcgraph_call_parse (WeftText payload, WeftRecordKind kind, WeftFuncgraphCall *call)
{
  *call = (WeftFuncgraphCall){ kind, .depth = WEFT_UNKNOWN, .retval = WEFT_UNKNOWN };

  /* With no other column, the indentation follows the CPU's. */
  if (weft_funcgraph_take_duration (&payload, &call->duration)
      || weft_text_has_prefix (payload, ")"))
    return parse_drawn (call, weft_text_after (payload, 1));

  call->duration = WEFT_UNKNOWN;
  if (weft_text_take (&payload, "--> ") || weft_text_take (&payload, "<-- "))
    parse_formatted (call, payload);
  else
    parse_raw (call, payload);
  return call->depth != WEFT_UNKNOWN;
}

void
weft_funcgraph_call_fill (const WeftFuncgraphCall *self, WeftRecord *record)
{
  record->kind = self->kind;
  record->function.name = self->name;
  record->function.address = WEFT_UNKNOWN;
  record->function.depth = self->depth;
  record->function.arguments = self->arguments;
  record->function.calltime = 0;
  record->function.rettime = self->duration;
  record->function.retval = self->retval;
}

static void
give_text (const WeftFieldVisitor *visitor, const char *name, WeftText text)
{
  if (text.data != NULL)
    weft_field_visitor_give_printed (weft_text_of (name), text, (gpointer) visitor);
}

static void
give_number (const WeftFieldVisitor *visitor, const char *name, gint64 number)
{
  WeftField field =
      weft_field_of_integer (weft_text_of (name), (guint64) number, WEFT_NOTATION_SIGNED);

  if (number != WEFT_UNKNOWN)
    visitor->field (&field, visitor->data);
}

void
weft_funcgraph_call_visit (const WeftFuncgraphCall *self, const WeftFieldVisitor *visitor)
{
  give_text (visitor, "func", self->name);
  give_number (visitor, "depth", self->depth);
  give_number (visitor, "duration_ns", self->duration);
  give_number (visitor, "retval", self->retval);
  give_text (visitor, "module", self->module);
  give_text (visitor, "arguments", self->arguments);
  give_text (visitor, "caller", self->caller);
}
