/* SPDX-License-Identifier: MIT */

/* The bits of sched_switch's `prev_state`, which differ from kernel to kernel. Any thread may call
 * these. The caller frees the formatted string. */

#pragma once

#include "base/weft-text.h"

#define WEFT_MAX_STATE_LETTERS 32

typedef struct
{
  guint64 preempted; /* 0 if it is not known */
  guint n_letters;
  struct
  {
    guint64 bits;
    char text[8];
  } letters[WEFT_MAX_STATE_LETTERS];
} WeftPrevStates;

#define WEFT_KERNEL_VERSION(major, minor) ((major) *1000 + (minor))

/* From sched_switch's print format. `version`, or 0, stands in for what that leaves unresolved. */
WeftPrevStates weft_prev_states_parse (const char *print_format, guint version);
/* As the kernel prints it: "R+", "D|K". Bits with no letter are given as a number. */
char *weft_prev_states_format (const WeftPrevStates *self, guint64 state);

/* The earliest version in which `state` is that of a preempted thread, or 0 if there is none. */
guint weft_prev_state_tells_version (guint64 state);

/* The inverse of weft_prev_states_format(). Unknown letters are ignored; if all are unknown, the
 * result is "S". */
guint64 weft_prev_states_encode (const WeftPrevStates *self, WeftText letters);
