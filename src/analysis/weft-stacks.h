/* SPDX-License-Identifier: MIT */

/* Kernel and perf stacks. They stay in the file, so these may block. */

#pragma once

#include "model/weft-trace.h"

typedef enum
{
  WEFT_STACK_KERNEL,
  WEFT_STACK_USER,
  WEFT_STACK_JAVA,
  WEFT_N_STACK_KINDS,
} WeftStackKind;

/* "kstack", "ustack" or "jstack". */
const char *weft_stack_kind_get_name (WeftStackKind kind);

/* Whether the event is a stack of just this kind, as DTrace's are. It may have no frames. */
gboolean weft_event_is_stack_of_kind (const WeftTrace *trace, const WeftEvent *event,
                                      WeftStackKind kind);

/* Appends the frames of one kind in an event that has a stack: bare names, innermost first, a
 * line each. */
gboolean weft_event_append_frames (const WeftTrace *trace, const WeftEvent *event,
                                   WeftStackKind kind, GString *frames, GError **error);

/* The same for the stacks that belong to the event at `index`: its own, and those that directly
 * follow it on its CPU, or on its thread at the same time. C++ names are made readable. NULL if
 * there are none. */
char *weft_dup_attached_frames (const WeftTrace *trace, guint64 index, WeftStackKind kind);

/* Likewise for the thread that leaves in the switch at `index`, in a run that began at `since`. */
char *weft_dup_leaving_frames (const WeftTrace *trace, guint64 index, gint64 since,
                               WeftStackKind kind);
