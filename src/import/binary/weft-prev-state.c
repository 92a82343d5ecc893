/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-prev-state.h"

#include "import/binary/weft-expression.h"
#include "import/binary/weft-print-format.h"

#include <inttypes.h>

/* A letter for each bit from the lowest. */
static const struct
{
  guint since;
  const char *letters;
  guint64 preempted;
} versions[] = {
  { WEFT_KERNEL_VERSION (4, 14), "SDTtXZPI", 256 },
  { WEFT_KERNEL_VERSION (4, 8), "SDTtZXxKWPN", 4096 },
  { WEFT_KERNEL_VERSION (4, 2), "SDTtZXxKWPN", 2048 },
  { WEFT_KERNEL_VERSION (3, 9), "SDTtZXxKWP", 1024 },
  { 1, "SDTtZXxW", 512 },
  { 0, "SDTtXZ", 0 },
};

static void
add_letter (WeftPrevStates *self, gint64 bits, WeftText text)
{
  if (bits <= 0 || text.length == 0 || text.length >= sizeof self->letters[0].text
      || self->n_letters == WEFT_MAX_STATE_LETTERS)
    return;
  self->letters[self->n_letters].bits = (guint64) bits;
  memcpy (self->letters[self->n_letters++].text, text.data, text.length);
}

/* `__print_flags (..., { 1, "S" }, ...)` */
static void
read_letters (WeftPrevStates *self, WeftText expression)
{
  for (weft_text_split (&expression, '{'); expression.length > 0;
       weft_text_split (&expression, '{'))
    {
      WeftText pair = weft_text_split (&expression, '}');
      gint64 bits = weft_evaluate_constant (weft_take_c_argument (&pair));

      add_letter (self, bits, weft_take_c_string (&pair));
    }
}

/* `REC->prev_state & CONSTANT ? "+" : ""`, where the test may be in brackets. */
static guint64
read_preempted_bit (WeftText expression)
{
  WeftText test = weft_text_trim (weft_text_split (&expression, '?'));
  gint64 bit;

  while (weft_text_has_suffix (test, ")") && weft_text_take (&test, "("))
    test.length--;
  weft_text_split (&test, '&');
  bit = weft_evaluate_constant (test);
  return (guint64) MAX (bit, 0);
}

WeftPrevStates
weft_prev_states_parse (const char *print_format, guint version)
{
  WeftText rest = weft_text_of (print_format);
  WeftPrevStates self = { 0 };
  gsize row = 0;

  while (rest.length > 0)
    {
      WeftText expression = weft_take_c_argument (&rest);

      if (weft_text_find (expression, "REC->prev_state") == NULL)
        continue;
      if (weft_text_find (expression, "__print_flags") != NULL)
        read_letters (&self, expression);
      else if (weft_text_find (expression, "\"+\"") != NULL)
        self.preempted = read_preempted_bit (expression);
    }

  /* The letter I came in the same release as the present layout. */
  if (version == 0 && strstr (print_format, "\"I\"") != NULL)
    version = versions[0].since;
  while (version < versions[row].since)
    row++;
  if (self.preempted == 0)
    self.preempted = versions[row].preempted;
  if (self.n_letters == 0)
    for (guint bit = 0; versions[row].letters[bit] != '\0'; bit++)
      add_letter (&self, 1 << bit, (WeftText){ versions[row].letters + bit, 1 });
  return self;
}

char *
weft_prev_states_format (const WeftPrevStates *self, guint64 state)
{
  guint64 rest = state & ~self->preempted;
  GString *text = g_string_new (rest == 0 ? "R" : "");

  for (guint i = 0; i < self->n_letters; i++)
    if ((rest & self->letters[i].bits) == self->letters[i].bits)
      {
        g_string_append_printf (text, "%s%s", text->len > 0 ? "|" : "", self->letters[i].text);
        rest &= ~self->letters[i].bits;
      }
  if (rest != 0)
    g_string_append_printf (text, "%s0x%" PRIx64, text->len > 0 ? "|" : "", rest);
  if (state & self->preempted)
    g_string_append_c (text, '+');
  return g_string_free (text, FALSE);
}

guint
weft_prev_state_tells_version (guint64 state)
{
  for (gsize i = 0; i < G_N_ELEMENTS (versions); i++)
    if (state == versions[i].preempted && versions[i].since > 1)
      return versions[i].since;
  /* Alone, this bit is "I". In older kernels it is "K", which comes only with "D". */
  return state == 128 ? versions[0].since : 0;
}

guint64
weft_prev_states_encode (const WeftPrevStates *self, WeftText letters)
{
  gint64 number = weft_text_to_number (letters);
  WeftText first = weft_text_is (letters, "D|N") ? weft_text_of ("I")
                   : weft_text_is (letters, "x")
                       ? weft_text_of ("X")
                       : weft_text_split (&(WeftText){ letters.data, letters.length }, '|');

  if (weft_text_has_suffix (letters, "+"))
    return self->preempted;
  if (weft_text_is (letters, "R") || (number >= 0 && number <= 32))
    return (guint64) MAX (number, 0);
  for (guint i = 0; i < self->n_letters; i++)
    if (weft_text_is (first, self->letters[i].text))
      return self->letters[i].bits;
  return self->letters[0].bits;
}
