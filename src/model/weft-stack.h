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
  const char *module; /* the file name of its binary; NULL if that is not known */
} WeftFrame;

/* The same with the ids of its strings, which are quicker to compare. */
typedef struct
{
  WeftString name;
  WeftFrameId caller;
  WeftString module;
} WeftFrameKey;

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
WeftFrameKey weft_trace_get_frame_key (const WeftTrace *self, WeftFrameId frame);

/* A format passes a record's frames as text, one line each, innermost first. To add a frame, call
 * this, then append the function's name and a newline. */
static inline GString *
weft_frame_list_begin_frame (GString *list, WeftStackKind kind)
{
  return g_string_append_c (list, (char) ('0' + kind));
}

/* Adds a whole frame. `module` is a path or a name, and may have no data. */
void weft_frame_list_add (GString *list, WeftStackKind kind, WeftText name, WeftText module);
/* Adds a frame that has no symbol, named like "0x4a10 (libc.so.6)". `address` is the offset in the
 * module, if there is one. */
void weft_frame_list_add_address (GString *list, WeftStackKind kind, guint64 address,
                                  WeftText module);
gboolean weft_frame_name_is_address (const char *name);
/* What was running, by the names of the kernel's frames. */
WeftContext weft_frame_list_find_context (WeftText list);

/* The rest is for the thread that builds the trace. */

typedef struct _WeftFrameTable WeftFrameTable;

WeftFrameTable *weft_frame_table_new (void);
void weft_frame_table_free (WeftFrameTable *self);
/* Asks for the memory that will be needed to add a shared list. */
void weft_frame_table_prefetch (const WeftFrameTable *self, WeftText list);

/* Stores the record's frames as the stack of `event`. */
void weft_trace_add_stack (WeftTrace *self, WeftFrameTable *table, guint64 event,
                           const WeftRecord *record);
