/* SPDX-License-Identifier: MIT */

/* Following wake-ups from one thread to another.
 *
 * Any thread. Arguments are borrowed. */

#pragma once

#include "model/weft-span.h"

/* A span on either kind of track, as its thread's own track has it. FALSE for idle and unknown. */
gboolean weft_span_find_on_thread (const WeftTrace *trace, const WeftSpan *span,
                                   WeftSpan *on_thread);

/* The wait that a wake-up began: for a sleep the one that ended it, and for a run or a preemption
 * the last one before it. */
gboolean weft_span_find_woken (const WeftTrace *trace, const WeftSpan *span, WeftSpan *woken);

/* The thread that made a wake-up, or WEFT_NO_THREAD for an interrupt. A thread that serves
 * softirqs also counts as the waker for wake-ups in softirq context, but only from when it was
 * itself woken: `since` is advanced to that time. */
WeftThreadId weft_wakeup_find_waker (const WeftTrace *trace, const WeftWakeup *wakeup,
                                     gint64 *since);
/* What was running as the wake-up was written: the waker, or for an interrupt its CPU. */
gboolean weft_wakeup_find_source (const WeftTrace *trace, const WeftWakeup *wakeup,
                                  WeftSpan *source);
/* The innermost interrupt or softirq in which it was written. FALSE if a thread wrote it, or the
 * trace lacks the handler. */
gboolean weft_wakeup_find_handler (const WeftTrace *trace, const WeftWakeup *wakeup,
                                   WeftSpan *handler);
/* The wait that it began, or else what its thread was doing then. */
gboolean weft_wakeup_find_target (const WeftTrace *trace, const WeftWakeup *wakeup,
                                  WeftSpan *target);

/* The first wake-up that a run made at or after `time`, else its last before. */
gboolean weft_span_find_wakeup_made (const WeftTrace *trace, const WeftSpan *run, gint64 time,
                                     WeftWakeup *wakeup);
