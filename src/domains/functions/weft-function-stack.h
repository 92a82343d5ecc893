/* SPDX-License-Identifier: MIT */

/* The calls that are in progress on one task, which become nested slices as they end.
 *
 * A slice is written at its exit, because only then is its duration known, and for a call whose
 * entry is missing even its name. Only the thread that is decoding may call these. */

#pragma once

#include "import/decode/weft-decoder.h"

/* What all the stacks of a trace share. */
typedef struct
{
  WeftScope *scope;
  guint n_losses;
  guint n_appends;
  gboolean is_full; /* memory ran out */
} WeftFunctionOutput;

/* One record. What it does not say is WEFT_UNKNOWN, or 0 for a string. */
typedef struct
{
  gint64 time;
  gint64 duration;
  guint depth; /* as the kernel counts it, below WEFT_MAX_DEPTH */
  WeftString name;
  guint32 details;
} WeftFunctionEvent;

typedef struct _WeftFunctionStack WeftFunctionStack;

/* `lane` is the outermost. */
WeftFunctionStack *weft_function_stack_new (WeftFunctionOutput *output, WeftLaneWriter lane);
void weft_function_stack_free (WeftFunctionStack *self);

void weft_function_stack_enter (WeftFunctionStack *self, const WeftFunctionEvent *event);
/* An entry and its exit, with nothing between them. */
void weft_function_stack_call (WeftFunctionStack *self, const WeftFunctionEvent *event);
/* The details of the entry that an exit would pair with, or 0. */
guint32 weft_function_stack_get_details (const WeftFunctionStack *self,
                                         const WeftFunctionEvent *event);
void weft_function_stack_exit (WeftFunctionStack *self, const WeftFunctionEvent *event);

/* Ends all calls, as not exact, at `time` or at the stack's last record, whichever is later. */
void weft_function_stack_cut (WeftFunctionStack *self, gint64 time);
/* The calls that are left last until the end of the trace. */
void weft_function_stack_leave_open (WeftFunctionStack *self);
