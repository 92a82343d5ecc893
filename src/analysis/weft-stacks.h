/* SPDX-License-Identifier: MIT */

/* Which stacks belong to an event, and their frames as text.
 *
 * Any thread. Arguments are borrowed, and the caller frees what is returned. */

#pragma once

#include "model/weft-stack.h"

/* Whether the event is a stack of just this kind, as DTrace's are. It may have no frames. */
gboolean weft_event_is_stack_of_kind (const WeftTrace *trace, const WeftEvent *event,
                                      WeftStackKind kind);

/* Bare names, innermost first, a line each. */
char *weft_dup_frames (const WeftTrace *trace, WeftFrameId innermost);

/* Likewise all of a stack's frames: the kernel's, and then the program's. */
char *weft_dup_whole_stack (const WeftTrace *trace, const WeftStack *stack);

/* The same as weft_dup_frames(), for people: C++ names are made readable. NULL for no frames. */
char *weft_dup_readable_frames (const WeftTrace *trace, WeftFrameId innermost);

/* Likewise for the stacks that belong to the event at `index`: its own, and those that directly
 * follow it on its CPU, or on its thread at the same time. */
char *weft_dup_attached_frames (const WeftTrace *trace, guint64 index, WeftStackKind kind);

/* For a tooltip: what was sampled, and the first few frames. */
char *weft_dup_sample_outline (const WeftTrace *trace, guint64 event);

/* Of the kernel's stack at a switch or a wake-up: the first frame that is neither the tracer's nor
 * the scheduler's own. */
WeftFrameId weft_skip_scheduler_frames (const WeftTrace *trace, WeftFrameId innermost);

/* Likewise for the thread that leaves in the switch at `index`, in a run that began at `since`. */
char *weft_dup_leaving_frames (const WeftTrace *trace, guint64 index, gint64 since,
                               WeftStackKind kind);
