/* SPDX-License-Identifier: MIT */

#include "import/common/weft-printed-fields.h"

#include "base/weft-number.h"
#include "model/weft-mark.h"

/* "12" for "12us", but all of "12ab". */
static WeftText
drop_glued_unit (WeftText value)
{
  static const char *const units[] = { "ns", "us", "ms", "s",  "%",   "B",
                                       "kB", "KB", "MB", "Hz", "kHz", "MHz" };

  for (gsize i = 0; i < G_N_ELEMENTS (units) && !weft_text_has_prefix (value, "0x"); i++)
    if (weft_text_has_suffix (value, units[i]))
      {
        WeftText number = { value.data, value.length - strlen (units[i]) };

        if (weft_number_parse (number).type != WEFT_NUMBER_NONE)
          return number;
      }
  return value;
}

/* What a programmer wrote follows no format: "flushed (depth=3,took=12us) early". A pair is one
 * word. */
static void
list_loose_pairs (WeftText message, WeftFieldFunc func, gpointer data)
{
  for (WeftText rest = message; rest.length > 0;)
    {
      WeftText word = { rest.data, 0 }, key;

      while (word.length < rest.length
             && !weft_letter_is_among (rest.data[word.length], " \t\n,;()[]{}"))
        word.length++;
      rest = weft_text_after (rest, MIN (word.length + 1, rest.length));
      if (!weft_payload_starts_with_field (word))
        continue;
      key = weft_text_split (&word, '=');
      if (word.length > 0 && !weft_text_is (key, "string"))
        func (key, drop_glued_unit (word), data);
    }
}

static void
list_mark (WeftText payload, WeftFieldFunc func, gpointer data)
{
  WeftMark mark = weft_mark_parse (payload);

  if (mark.letter == '\0')
    {
      func (weft_text_of ("string"), payload, data);
      list_loose_pairs (payload, func, data);
      return;
    }
  func (weft_text_of ("event"), (WeftText){ &mark.letter, 1 }, data);
  if (mark.pid.length > 0)
    func (weft_text_of ("pid"), mark.pid, data);
  if (mark.track.data != NULL)
    func (weft_text_of ("track"), mark.track, data);
  if (mark.name.data != NULL)
    func (weft_text_of ("func"), mark.name, data);
  if (mark.number.data != NULL)
    func (weft_text_of ("data"), mark.number, data);
}

/* f2fs: "dev = (8,0), ino = 12" */
static void
list_spaced_pairs (WeftText rest, WeftFieldFunc func, gpointer data)
{
  for (const char *equals; (equals = weft_text_find (rest, " = ")) != NULL;)
    {
      WeftText key = weft_text_trim (weft_text_between (rest.data, equals));
      WeftText value = weft_text_between (equals + strlen (" = "), weft_text_end (rest));
      const char *next = weft_text_find (value, " = ");

      /* The value ends at the last ", " before the next key, or else at the last space. */
      rest = weft_text_after (value, value.length);
      if (next != NULL)
        {
          const char *end = memrchr (value.data, ',', (gsize) (next - value.data));

          if (end == NULL || end[1] != ' ')
            end = memrchr (value.data, ' ', (gsize) (next - value.data));
          if (end != NULL)
            {
              rest = weft_text_between (end + 1, weft_text_end (value));
              value = weft_text_between (value.data, end);
            }
        }
      func (key, weft_text_trim (value), data);
    }
}

/* ext4: "dev 8,0 ino 12 mode 0644" */
static void
list_word_pairs (WeftText rest, WeftFieldFunc func, gpointer data)
{
  while ((rest = weft_text_trim (rest)).length > 0)
    {
      WeftText key = weft_text_split (&rest, ' ');

      rest = weft_text_trim (rest);
      func (key, weft_text_split (&rest, ' '), data);
    }
}

/* "[ns]" or "kHz", but not the rest of "01 intro.mp3". */
static gboolean
is_unit (WeftText key, WeftText words)
{
  gsize n_letters = 0;

  if (weft_text_has_suffix (key, "comm") || weft_text_has_suffix (key, "name"))
    return FALSE;
  while (n_letters < words.length && g_ascii_isalpha (words.data[n_letters]))
    n_letters++;
  return n_letters == words.length || g_ascii_ispunct (words.data[0]);
}

/* After a number may come its unit, "runtime=262875 [ns]", or a field, "vec=1 [action=TIMER]".
 * Text names a trace_printk() after its caller, like any event, so "took=12us,depth=3" comes here.
 */
static void
list_value (WeftText key, WeftText value, WeftFieldFunc func, gpointer data)
{
  WeftText rest = value;
  WeftText first = weft_text_split (&rest, ' ');
  WeftText others = first;
  WeftText number = drop_glued_unit (weft_text_split (&others, ','));

  if (weft_payload_starts_with_field (others)
      && weft_number_parse (number).type != WEFT_NUMBER_NONE)
    {
      func (key, number, data);
      list_loose_pairs (others, func, data);
      return;
    }

  first.length -= weft_text_has_suffix (first, ",");
  first = drop_glued_unit (first);
  rest = weft_text_trim (rest);
  if (weft_number_parse (first).type == WEFT_NUMBER_NONE || !is_unit (key, rest))
    {
      func (key, value, data);
      return;
    }

  func (key, first, data);
  if (weft_text_take (&rest, "[") && weft_text_find (rest, "=") != NULL)
    {
      key = weft_text_split (&rest, '=');
      func (key, weft_text_split (&rest, ']'), data);
    }
}

static void
list_keyed (const WeftNamedType *type, WeftText payload, WeftFieldFunc func, gpointer data)
{
  WeftText rest = payload, key = weft_text_after (payload, payload.length), value = { 0 };
  gboolean found = weft_payload_take_field (&rest, &key, &value);
  WeftText lead = weft_text_trim (weft_text_between (payload.data, key.data));

  if (lead.length > 0)
    func (weft_text_of (weft_text_has_prefix (type->name, "clock_") ? "clk_name" : "string"), lead,
          data);
  for (; found; found = weft_payload_take_field (&rest, &key, &value))
    list_value (key, value, func, data);
}

void
weft_list_printed_fields (const WeftNamedType *type, WeftText payload, WeftFieldFunc func,
                          gpointer data)
{
  WeftText first_line = payload;

  if (type->wrapper != WEFT_WRAPPER_NONE)
    {
      list_mark (payload, func, data);
      return;
    }
  if (type->shapes != NULL && weft_shapes_list_fields (type->shapes, payload, func, data))
    return;

  /* Further lines are a stack. */
  if (type->kind != WEFT_RECORD_STACK)
    payload = weft_text_trim (weft_text_split (&first_line, '\n'));
  if (type->shapes != NULL && weft_shapes_list_fields (type->shapes, payload, func, data))
    return;

  if (weft_text_has_prefix (payload, "dev = "))
    list_spaced_pairs (payload, func, data);
  else if (weft_text_has_prefix (payload, "dev ") && weft_text_find (payload, "=") == NULL)
    list_word_pairs (payload, func, data);
  else
    list_keyed (type, payload, func, data);
}
