/* SPDX-License-Identifier: MIT */

/* What the `prev_state` of a switch means, whether it is letters or a number. Only the thread that
 * is decoding may call these. */

#pragma once

#include "model/weft-trace-private.h"

#define WEFT_MAX_END_STATES ((1 << WEFT_END_STATE_BITS) - 1)

typedef struct
{
  guint8 number; /* in the trace's end states, from 1; 0 if there was no room */
  guint8 state;
  guint8 is_64; /* dead before Linux 4.14, and parked since */
} WeftEndState;

/* Starts zeroed. */
typedef struct
{
  WeftEndState by_letter[G_MAXUINT8 + 1];
  WeftString strings[WEFT_MAX_END_STATES];
  WeftEndState by_string[WEFT_MAX_END_STATES];
  guint n_strings;
  WeftState meaning_of_64; /* unknown until a number shows which kernel it is */
} WeftEndStates;

WeftEndState weft_end_states_look_up (WeftEndStates *self, WeftTrace *trace, WeftText letters);

static inline WeftEndState
weft_end_states_find (WeftEndStates *self, WeftTrace *trace, WeftText letters)
{
  WeftEndState *known;

  if (letters.length != 1)
    return weft_end_states_look_up (self, trace, letters);
  known = &self->by_letter[(guchar) letters.data[0]];
  if (known->number == 0)
    *known = weft_end_states_look_up (self, trace, letters);
  return *known;
}
