/* SPDX-License-Identifier: MIT */

#include "import/decode/weft-end-states.h"

/* Text does not give the kernel's version, but most state numbers mean the same in all versions or
 * occur in only one. The latter also tell what 64 means. */
static const struct
{
  gint64 number;
  WeftState state;
  WeftState meaning_of_64;
} numbers[] = {
  { 0, WEFT_STATE_PREEMPTED },
  { 1, WEFT_STATE_SLEEPING },
  { 2, WEFT_STATE_BLOCKED },
  { 4, WEFT_STATE_STOPPED },
  { 8, WEFT_STATE_STOPPED },
  { 16, WEFT_STATE_GONE },
  { 32, WEFT_STATE_GONE },
  /* Since 4.14: I and R+ */
  { 128, WEFT_STATE_SLEEPING, WEFT_STATE_STOPPED },
  { 256, WEFT_STATE_PREEMPTED, WEFT_STATE_STOPPED },
  /* Before: D|K, T|K, t|K, D|W, D|N, and the three places of R+ */
  { 130, WEFT_STATE_BLOCKED, WEFT_STATE_GONE },
  { 132, WEFT_STATE_STOPPED, WEFT_STATE_GONE },
  { 136, WEFT_STATE_STOPPED, WEFT_STATE_GONE },
  { 258, WEFT_STATE_BLOCKED, WEFT_STATE_GONE },
  { 1026, WEFT_STATE_SLEEPING, WEFT_STATE_GONE },
  { 1024, WEFT_STATE_PREEMPTED, WEFT_STATE_GONE },
  { 2048, WEFT_STATE_PREEMPTED, WEFT_STATE_GONE },
  { 4096, WEFT_STATE_PREEMPTED, WEFT_STATE_GONE },
};

static WeftState
classify_number (WeftEndStates *self, gint64 number)
{
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (numbers[i].number == number)
      {
        if (self->meaning_of_64 == WEFT_STATE_UNKNOWN)
          self->meaning_of_64 = numbers[i].meaning_of_64;
        return numbers[i].state;
      }
  return WEFT_STATE_UNKNOWN;
}

static WeftState
classify (WeftEndStates *self, WeftText letters)
{
  if (letters.length == 0)
    return WEFT_STATE_UNKNOWN;
  if (weft_is_digit (letters.data[0]))
    return classify_number (self, weft_text_to_number (letters));
  /* Old kernels print the state that a preempted thread was about to sleep in: "S+". */
  if (weft_text_is (letters, "R") || weft_text_has_suffix (letters, "+"))
    return WEFT_STATE_PREEMPTED;
  if (letters.length > 1 && letters.data[1] != '|')
    return WEFT_STATE_UNKNOWN;

  switch (letters.data[0])
    {
    case 'S':
    case 'I':
    case 'W':
      return WEFT_STATE_SLEEPING;
    case 'D':
      return weft_text_find (letters, "N") != NULL ? WEFT_STATE_SLEEPING : WEFT_STATE_BLOCKED;
    case 'T':
    case 't':
    case 'P':
      return WEFT_STATE_STOPPED;
    case 'X':
    case 'Z':
    case 'x':
      return WEFT_STATE_GONE;
    default:
      return WEFT_STATE_UNKNOWN;
    }
}

WeftEndState
weft_end_states_look_up (WeftEndStates *self, WeftTrace *trace, WeftText letters)
{
  WeftString string = weft_trace_intern (trace, letters);
  guint i = 0;

  while (i < self->n_strings && self->strings[i] != string)
    i++;
  if (i == WEFT_MAX_END_STATES)
    return (WeftEndState){ 0, classify (self, letters) };
  if (i == self->n_strings)
    {
      weft_trace_append (trace, end_states, WeftString, string);
      self->strings[i] = string;
      self->by_string[i] =
          (WeftEndState){ (guint8) ++self->n_strings, classify (self, letters),
                          letters.length > 0 && weft_text_to_number (letters) == 64 };
    }
  return self->by_string[i];
}
