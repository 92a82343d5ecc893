/* SPDX-License-Identifier: MIT */

#include "analysis/markers/weft-rule.h"

#include "base/weft-error.h"

#include <glib/gi18n.h>

enum
{
  LESS = 1,
  EQUAL = 2,
  MORE = 4
};

/* Longer operators come first, so that "<=" is not read as "<". */
static const struct
{
  const char *symbol;
  guint outcomes;
} comparisons[] = {
  { "<=", LESS | EQUAL }, { ">=", MORE | EQUAL }, { "!=", LESS | MORE }, { "==", EQUAL },
  { "=", EQUAL },         { "<", LESS },          { ">", MORE },         { "~", 0 },
};

/* Returns the text before the first unquoted `word`, and advances `rest` past that word. */
static char *
take_until (WeftText *rest, const char *word, gboolean *found)
{
  gboolean is_quoted = FALSE;
  WeftText part = { rest->data, 0 };

  *found = FALSE;

  for (; rest->length > 0 && !(*found = !is_quoted && weft_text_take (rest, word)); part.length++)
    {
      is_quoted ^= rest->data[0] == '"';
      *rest = weft_text_after (*rest, 1);
    }
  part = weft_text_trim (part);
  return g_strndup (part.data, part.length);
}

static char *
dup_unquoted (WeftText text)
{
  text = weft_text_trim (text);
  if (text.length >= 2 && text.data[0] == '"' && weft_text_has_suffix (text, "\""))
    text = (WeftText){ text.data + 1, text.length - 2 };
  return g_strndup (text.data, text.length);
}

static void
clear_condition (gpointer data)
{
  g_free (((WeftCondition *) data)->field);
  g_free (((WeftCondition *) data)->text);
}

static gboolean
add_condition (WeftRule *self, const char *text, GError **error)
{
  WeftText field = { text, strspn (text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_") };
  WeftText rest = weft_text_trim (weft_text_of (weft_text_end (field)));
  WeftCondition *condition;
  gsize i = 0;

  while (i < G_N_ELEMENTS (comparisons) && !weft_text_take (&rest, comparisons[i].symbol))
    i++;
  if (field.length == 0 || i == G_N_ELEMENTS (comparisons) || rest.length == 0)
    return weft_fail (
        error, WEFT_ERROR_USAGE,
        _ ("“%s” is not a condition. Write a field, one of = != < <= > >= ~, and a value"), text);

  g_array_append_vals (self->conditions,
                       &(WeftCondition){ g_strndup (field.data, field.length),
                                         comparisons[i].outcomes, dup_unquoted (rest) },
                       1);
  condition = &g_array_index (self->conditions, WeftCondition, self->conditions->len - 1);
  condition->number = weft_number_parse (weft_text_of (condition->text));
  if (weft_text_is (field, "duration"))
    {
      gint64 duration;

      if (!weft_parse_duration (condition->text, WEFT_CLOCK_NANOSECONDS, &duration, error))
        return FALSE;
      condition->number = weft_number_of (duration);
    }
  else if (self->type == WEFT_RULE_SLICE
           && !g_strv_contains ((const char *[]){ "name", "args", "tid", "comm", "cpu", NULL },
                                condition->field))
    return weft_fail (error, WEFT_ERROR_USAGE,
                      _ ("A slice has no “%s”. It has duration, name, args, tid, comm and cpu"),
                      condition->field);
  return TRUE;
}

static gboolean
set_names (WeftRule *self, WeftText names, GError **error)
{
  gboolean found = FALSE;
  g_autofree char *name = self->type == WEFT_RULE_SPAN ? take_until (&names, " to ", &found) : NULL;
  g_autofree char *end_name = found ? take_until (&names, " by ", &found) : NULL;

  self->name = dup_unquoted (name != NULL ? weft_text_of (name) : names);
  if (end_name != NULL)
    self->end_name = dup_unquoted (weft_text_of (end_name));
  if (found)
    self->key = dup_unquoted (names);
  if (self->type == WEFT_RULE_SPAN && end_name == NULL)
    return weft_fail (
        error, WEFT_ERROR_USAGE,
        _ ("A span is “span BEGIN to END”, with “by FIELD” if it does not stay on one thread"));
  return *self->name != '\0'
         || weft_fail (error, WEFT_ERROR_USAGE, _ ("The rule has no name to look for"));
}

WeftRule *
weft_rule_parse (const char *text, GError **error)
{
  static const char *const types[] = { [WEFT_RULE_SLICE] = "slice ",
                                       [WEFT_RULE_EVENT] = "event ",
                                       [WEFT_RULE_SPAN] = "span ",
                                       [WEFT_RULE_QUERY] = "sql " };
  g_autoptr (WeftRule) self = g_new0 (WeftRule, 1);
  WeftText rest;
  g_autofree char *names = NULL;
  gboolean has_more = FALSE;

  g_return_val_if_fail (text != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  rest = weft_text_trim (weft_text_of (text));
  self->conditions = g_array_new (FALSE, FALSE, sizeof (WeftCondition));
  g_array_set_clear_func (self->conditions, clear_condition);
  while (self->type < G_N_ELEMENTS (types) && !weft_text_take (&rest, types[self->type]))
    self->type++;
  if (self->type == G_N_ELEMENTS (types))
    {
      weft_fail (error, WEFT_ERROR_USAGE,
                 _ ("A rule starts with slice, event or span and a name, as in “slice decode* if "
                    "duration > 2ms”"));
      return NULL;
    }

  if (self->type == WEFT_RULE_QUERY)
    {
      self->name = g_strndup (rest.data, rest.length);
      return g_steal_pointer (&self);
    }

  names = take_until (&rest, " if ", &has_more);
  if (!set_names (self, weft_text_of (names), error))
    return NULL;
  while (has_more)
    {
      g_autofree char *condition = take_until (&rest, " and ", &has_more);

      if (!add_condition (self, condition, error))
        return NULL;
    }
  return g_steal_pointer (&self);
}

void
weft_rule_free (WeftRule *self)
{
  g_free (self->name);
  g_free (self->end_name);
  g_free (self->key);
  g_array_unref (self->conditions);
  g_free (self);
}

gboolean
weft_condition_holds (const WeftCondition *self, WeftText text, WeftNumber number)
{
  int order;

  if (self->outcomes == 0)
    return text.length > 0 && weft_text_find (text, self->text) != NULL;
  if (number.type == WEFT_NUMBER_WHOLE && self->number.type == WEFT_NUMBER_WHOLE)
    order = (number.whole > self->number.whole) - (number.whole < self->number.whole);
  else if (number.type != WEFT_NUMBER_NONE && self->number.type != WEFT_NUMBER_NONE)
    order = (number.real > self->number.real) - (number.real < self->number.real);
  else
    return self->outcomes == (weft_text_is (text, self->text) ? EQUAL : LESS | MORE);
  return self->outcomes >> (order + 1) & 1;
}
