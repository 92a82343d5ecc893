/* SPDX-License-Identifier: MIT */

/* Call stacks. All the stacks of a trace share one tree of frames, in which a frame's parent is its
 * caller. So a stack is the id of its innermost frame, and equal stacks have equal ids.
 *
 * The trace owns the stacks and their names, and any thread may read them. */

#pragma once

#include "model/weft-trace.h"

typedef enum
{
  WEFT_STACK_KERNEL,
  WEFT_STACK_USER,
  WEFT_STACK_JAVA,
  WEFT_N_STACK_KINDS,
} WeftStackKind;

typedef struct
{
  const char *name;
  WeftFrameId caller;
} WeftFrame;

/* What one event holds. One of perf's can have a stack of each kind. */
typedef struct
{
  gint64 event; /* its index */
  WeftFrameId innermost[WEFT_N_STACK_KINDS];
} WeftStack;

/* "kstack", "ustack" or "jstack". */
const char *weft_stack_kind_get_name (WeftStackKind kind);

/* Of the events that are a stack or end with one, in order. */
guint64 weft_trace_count_stacks (const WeftTrace *self);
guint64 weft_trace_count_stacks_before (const WeftTrace *self, guint64 event);
const WeftStack *weft_trace_get_stack (const WeftTrace *self, guint64 index);
/* NULL if the event has none. */
const WeftStack *weft_trace_find_stack (const WeftTrace *self, guint64 event);

guint weft_trace_count_frames (const WeftTrace *self);
WeftFrame weft_trace_get_frame (const WeftTrace *self, WeftFrameId frame);

/* A format passes a record's frames as text, one line each, innermost first. To add a frame, call
 * this, then append the function's name and a newline. */
static inline GString *
weft_frame_list_begin_frame (GString *list, WeftStackKind kind)
{
  return g_string_append_c (list, (char) ('0' + kind));
}

/* For the thread that builds the trace. `known` is from weft_frame_table_new(). */
GHashTable *weft_frame_table_new (void);
void weft_trace_add_stack (WeftTrace *self, GHashTable *known, guint64 event, WeftText frame_list);
