/* SPDX-License-Identifier: MIT */

/* Kernel and perf stacks. They stay in the file, so these may block. */

#pragma once

#include "model/weft-trace.h"

typedef enum
{
  WEFT_STACK_KERNEL,
  WEFT_STACK_USER,
  WEFT_N_STACK_KINDS,
} WeftStackKind;

/* Appends the frames of one kind in an event that has a stack: bare names, innermost first, a
 * line each. */
gboolean weft_event_append_frames (const WeftTrace *trace, const WeftEvent *event,
                                   WeftStackKind kind, GString *frames, GError **error);

/* The same for the stacks that belong to the event at `index`: its own, and those that directly
 * follow it on its CPU. NULL if there are none. */
char *weft_dup_attached_frames (const WeftTrace *trace, guint64 index, WeftStackKind kind);
