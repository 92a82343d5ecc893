/* SPDX-License-Identifier: MIT */

#include "model/weft-description.h"

#include "model/weft-trace-private.h"

#include <glib/gi18n.h>

#define MOST_SYSTEM_FACTS 32

gboolean
weft_trace_next_described (const WeftTrace *self, const char *key, guint *position,
                           WeftText *values)
{
  g_return_val_if_fail (self != NULL && key != NULL && position != NULL && values != NULL, FALSE);

  while (*position < weft_column_length (&self->root->description))
    {
      WeftString string = *weft_trace_row (self, description, WeftString, *position);
      const char *line = weft_trace_get_string (self, string);

      (*position)++;
      *values = weft_text_of (line != NULL ? line : "");
      if (weft_text_take (values, key) && weft_text_take (values, " "))
        return TRUE;
    }
  return FALSE;
}

static gboolean
has_key (const GArray *facts, const char *key)
{
  for (guint i = 0; i < facts->len; i++)
    if (g_str_equal (g_array_index (facts, WeftSystemFact, i).key, key))
      return TRUE;
  return FALSE;
}

GArray *
weft_trace_list_system_facts (const WeftTrace *self)
{
  GArray *facts;
  WeftText values;

  g_return_val_if_fail (self != NULL, NULL);

  facts = g_array_new (FALSE, FALSE, sizeof (WeftSystemFact));
  for (guint position = 0; facts->len < MOST_SYSTEM_FACTS
                           && weft_trace_next_described (self, "system", &position, &values);)
    {
      gsize length = strspn (values.data, G_CSET_a_2_z G_CSET_DIGITS "-_");
      WeftSystemFact fact = { 0 };

      if (length == 0 || length >= sizeof fact.key || values.data[length] != ' ')
        continue;
      memcpy (fact.key, values.data, length);
      fact.value = values.data + length + 1;
      if (!has_key (facts, fact.key))
        g_array_append_val (facts, fact);
    }
  return facts;
}

const char *
weft_system_fact_get_title (const WeftSystemFact *self)
{
  static const struct
  {
    const char *key, *title;
  } titles[] = {
    { "kernel", N_ ("Kernel") }, { "os", N_ ("System") },         { "model", N_ ("Processor") },
    { "memory", N_ ("Memory") }, { "governor", N_ ("Governor") }, { "recorder", N_ ("Recorder") },
    { "preset", N_ ("Preset") }, { "caught", N_ ("Caught") },     { "symbols", N_ ("Symbols") },
  };
  WeftText name;

  g_return_val_if_fail (self != NULL, NULL);

  /* Further lines on symbols are "symbols-2" and so on. */
  name = weft_text_of (g_str_has_prefix (self->key, "symbols-") ? "symbols" : self->key);

  for (gsize i = 0; i < G_N_ELEMENTS (titles); i++)
    if (weft_text_is (name, titles[i].key))
      return _ (titles[i].title);
  return self->key;
}

void
weft_trace_add_description (WeftTrace *self, WeftText text)
{
  g_return_if_fail (self != NULL);

  while (text.length > 0)
    {
      WeftString line = weft_trace_intern (self, weft_text_split (&text, '\n'));

      weft_trace_append (self, description, WeftString, line);
    }
}
