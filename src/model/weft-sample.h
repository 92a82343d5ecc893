/* SPDX-License-Identifier: MIT */

/* A profiler's samples: where a thread was at one instant. Any thread may read them. */

#pragma once

#include "model/weft-span.h"
#include "model/weft-stack.h"

typedef struct
{
  gint64 time;
  gint64 period;  /* how much of the event it stands for; may be WEFT_UNKNOWN */
  guint32 stack;  /* for weft_trace_get_stack(); it may have no frames */
  guint32 thread; /* a WeftThreadId */
  guint16 cpu;    /* may be WEFT_NO_CPU */
  guint16 type;   /* of its event, which says what was counted */
} WeftSample;

#define WEFT_MAX_SAMPLES G_MAXINT32

#define WEFT_NO_SAMPLES_MESSAGE                                                                    \
  N_ ("The trace has no CPU samples. Record with stacks, or with “perf record -g”.")

/* Part of one thread's samples, in order of time. */
typedef struct
{
  guint32 first, end; /* for weft_trace_get_thread_sample() */
} WeftSampleRange;

guint64 weft_trace_count_samples (const WeftTrace *self);
guint64 weft_trace_count_samples_before (const WeftTrace *self, gint64 time);
const WeftSample *weft_trace_get_sample (const WeftTrace *self, guint64 index);

/* Whether it is a plain profile: it has samples, and no switches. */
gboolean weft_trace_has_only_samples (const WeftTrace *self);
/* For each of `n_parts` of `range`: its samples, as a share of the most that any part has. */
void weft_trace_measure_sample_rate (const WeftTrace *self, WeftRange range, float *shares,
                                     guint n_parts);

static inline WeftSubject
weft_sample_get_subject (const WeftSample *self, const WeftTrace *trace)
{
  return (WeftSubject){ WEFT_SUBJECT_EVENT,
                        .index = (guint64) weft_trace_get_stack (trace, self->stack)->event,
                        .time = self->time };
}

/* The thread's samples from `range.start` up to, but not at, `range.end`. It has none while the
 * trace is loading. */
WeftSampleRange weft_trace_find_thread_samples (const WeftTrace *self, WeftThreadId thread,
                                                WeftRange range);
/* Those of `samples` from `time` on. It is quick if few are skipped. */
WeftSampleRange weft_trace_skip_thread_samples (const WeftTrace *self, WeftSampleRange samples,
                                                gint64 time);
const WeftSample *weft_trace_get_thread_sample (const WeftTrace *self, guint32 position);

/* The types of event that were sampled, such as cycles and cache misses. Their periods cannot be
 * added up. */
guint weft_trace_count_sample_types (const WeftTrace *self);
guint weft_trace_get_sample_type (const WeftTrace *self, guint index);
gboolean weft_trace_is_sample_type (const WeftTrace *self, guint type);
/* The one that best measures time: a clock or cycles, else the most frequent. WEFT_MAX_EVENT_TYPES
 * if there are no samples. */
guint weft_trace_get_main_sample_type (const WeftTrace *self);
/* Whether its periods are nanoseconds. */
gboolean weft_sample_type_is_clock (const WeftTrace *self, guint type);
/* Whether its samples are spread over the time that a thread runs, as cache misses are not. */
gboolean weft_sample_type_measures_time (const WeftTrace *self, guint type);
