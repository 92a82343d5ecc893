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

/* Around `time`. May be WEFT_NO_PRIORITY. */
int weft_thread_find_priority (const WeftTrace *trace, WeftThreadId thread, gint64 time);
gboolean weft_priority_is_real_time (const WeftTrace *trace, int priority);
WeftUrgency weft_thread_get_urgency (const WeftTrace *trace, WeftThreadId thread, gint64 time);

/* "RT 70", "nice 10" or "deadline"; empty if it is not known. */
WeftLabel weft_format_priority (const WeftTrace *trace, int priority);
