/* SPDX-License-Identifier: MIT */

#include "model/weft-event-flags.h"

#include <glib/gi18n.h>

/* Real-time kernels print this many letters or more, and one more before the context's. */
#define REAL_TIME_LETTERS 6

/* One of four letters, for neither bit, the first, the second or both. */
static char
choose_letter (gint64 bits, guint first, guint second, const char *letters)
{
  return letters[((bits & first) != 0) + 2 * ((bits & second) != 0)];
}

WeftEventFlags
weft_event_flags_of_bits (gint64 bits, gint64 preempt_count)
{
  static const char digits[] = ".123456789abcdef";
  WeftEventFlags self = { "" };

  if (bits == WEFT_UNKNOWN)
    return self;

  self.letters[0] = choose_letter (bits, WEFT_FLAG_IRQS_OFF, WEFT_FLAG_SOFTIRQS_OFF, ".dbD");
  self.letters[1] = choose_letter (bits, WEFT_FLAG_NEED_RESCHED, WEFT_FLAG_PREEMPT_RESCHED, ".npN");
  self.letters[2] = choose_letter (bits, WEFT_FLAG_HARDIRQ, WEFT_FLAG_SOFTIRQ,
                                   bits & WEFT_FLAG_NMI ? "zZzZ" : ".hsH");
  if (preempt_count == WEFT_UNKNOWN)
    return self;

  self.letters[3] = digits[preempt_count & 0xf];
  if (preempt_count & 0xf0)
    self.letters[4] = digits[preempt_count >> 4 & 0xf];
  return self;
}

WeftEventFlags
weft_event_flags_of_text (WeftText text)
{
  WeftEventFlags self = { "" };

  for (gsize i = 0; i < MIN (text.length, WEFT_MAX_FLAGS) && g_ascii_isgraph (text.data[i]); i++)
    self.letters[i] = text.data[i];
  return self;
}

char *
weft_event_flags_dup_words (const WeftEventFlags *self)
{
  guint context = strlen (self->letters) >= REAL_TIME_LETTERS ? 3 : 2;
  const struct
  {
    guint place;
    const char *letters, *words;
  } meanings[] = {
    { context, "zZ", _ ("in an NMI") },
    { context, "hZ", _ ("in a hardirq") },
    { context, "H", _ ("in a hardirq that interrupted a softirq") },
    { context, "s", _ ("in a softirq") },
    { 0, "dD", _ ("interrupts off") },
    { 0, "bD", _ ("softirqs off") },
    { 1, "nNpbB", _ ("reschedule due") },
    { 1, "lL", _ ("lazy reschedule due") },
  };
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func (g_free);
  int depth = g_ascii_xdigit_value (self->letters[context + 1]);

  for (gsize i = 0; i < G_N_ELEMENTS (meanings); i++)
    if (weft_letter_is_among (self->letters[meanings[i].place], meanings[i].letters))
      g_ptr_array_add (parts, g_strdup (meanings[i].words));
  if (depth > 0)
    g_ptr_array_add (parts, g_strdup_printf (_ ("preemption off (depth %d)"), depth));
  if (parts->len == 0)
    return NULL;

  g_ptr_array_add (parts, NULL);
  return g_strjoinv (", ", (char **) parts->pdata);
}
