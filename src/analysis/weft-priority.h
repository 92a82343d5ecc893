/* SPDX-License-Identifier: MIT */

/* A thread's scheduling class, and whether anybody is likely to wait for it. Any thread may ask. */

#pragma once

#include "model/weft-span.h"

typedef enum
{
  WEFT_URGENCY_BACKGROUND, /* nice 5 or weaker, a kernel daemon, or the recorder itself */
  WEFT_URGENCY_NORMAL,
  WEFT_URGENCY_RAISED, /* a negative nice value */
  WEFT_URGENCY_REAL_TIME,
} WeftUrgency;

/* As far as a priority tells. Threads under sched_ext have the priorities of fair ones. */
typedef enum
{
  WEFT_CLASS_UNKNOWN,
  WEFT_CLASS_FAIR,
  WEFT_CLASS_REAL_TIME,
  WEFT_CLASS_DEADLINE,
} WeftSchedulingClass;

/* Halfway through its states, since a thread is born fair and may be boosted for a moment. */
WeftSchedulingClass weft_thread_find_class (const WeftTrace *trace, WeftThreadId thread);

#define WEFT_DEADLINE_PRIORITY (-1)

/* Around `time`. May be WEFT_NO_PRIORITY. */
int weft_thread_find_priority (const WeftTrace *trace, WeftThreadId thread, gint64 time);
/* The start of its last run that ended by `time`, or WEFT_UNKNOWN. */
gint64 weft_thread_find_last_run (const WeftTrace *trace, WeftThreadId thread, gint64 time);
gboolean weft_priority_is_real_time (const WeftTrace *trace, int priority);
WeftUrgency weft_thread_get_urgency (const WeftTrace *trace, WeftThreadId thread, gint64 time);

/* "RT 70", "nice 10" or "deadline"; empty if it is not known. */
WeftLabel weft_format_priority (const WeftTrace *trace, int priority);
