/* SPDX-License-Identifier: MIT */

/* The stacks with which threads left their CPUs, and those that woke them. They are listed once the
 * trace is loaded. Any thread may read them. */

#pragma once

#include "model/weft-stack.h"

typedef struct
{
  gint64 start;
  gint64 ready; /* when it could run again: its wake-up, or `start` if it was preempted */
  gint64 end;
  guint32 thread : WEFT_THREAD_BITS;
  guint32 state : 7; /* the WeftState until `ready` */
  guint32 woken_by_interrupt : 1;
  WeftThreadId waker; /* WEFT_NO_THREAD if no thread is known to be */
  WeftFrameId frames[WEFT_N_STACK_KINDS];
  WeftFrameId waker_frames[WEFT_N_STACK_KINDS];
} WeftOffCpu;

/* They are in order of thread, and then of time. */
guint64 weft_trace_count_off_cpu (const WeftTrace *self);
const WeftOffCpu *weft_trace_get_off_cpu (const WeftTrace *self, guint64 index);
/* The index of the thread's first that ends at or after `time`, or else of the next thread's first.
 */
guint64 weft_trace_seek_off_cpu (const WeftTrace *self, WeftThreadId thread, gint64 time);
/* The one that holds `time`, or NULL. */
const WeftOffCpu *weft_trace_find_off_cpu (const WeftTrace *self, WeftThreadId thread, gint64 time);

static inline gboolean
weft_frames_are_empty (const WeftFrameId *frames)
{
  return (frames[WEFT_STACK_KERNEL] | frames[WEFT_STACK_USER] | frames[WEFT_STACK_JAVA]) == 0;
}
