/* SPDX-License-Identifier: MIT */

/* Descriptions of a trace, a span or a range, as labelled values for the user. The texts are
 * plain, never markup.
 *
 * Any thread. Arguments are borrowed. The caller frees each WeftFacts and each string that is
 * not const. */

#pragma once

#include "model/weft-span.h"

typedef struct
{
  char *label;
  char *value;
  gboolean is_minor; /* left out of a tooltip */
} WeftFact;

struct _WeftFacts
{
  char *title;
  GArray *facts; /* of WeftFact */
};

WeftFacts *weft_facts_of_trace (const WeftTrace *trace);
WeftFacts *weft_facts_of_span (const WeftTrace *trace, const WeftSpan *span);
WeftFacts *weft_facts_of_range (const WeftTrace *trace, WeftRange range);
WeftFacts *weft_facts_of_track (const WeftTrace *trace, WeftTrackId track, WeftRange range);
/* These two read the file, so they may block. The second adds the span's switch and its stack. */
WeftFacts *weft_facts_of_event (const WeftTrace *trace, guint64 index);
void weft_facts_add_event (WeftFacts *self, WeftTrace *trace, const WeftSpan *span);
void weft_facts_free (WeftFacts *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftFacts, weft_facts_free)

/* The title, then a line for each fact. */
char *weft_facts_to_string (const WeftFacts *self, gboolean brief);

/* What the trace cannot tell because a whole kind of event was not recorded, or NULL. */
const char *weft_trace_get_caveat (const WeftTrace *trace);

/* The name on a thread's row, which is its last, fit for one line; a placeholder if it has none. */
char *weft_dup_row_name (const WeftTrace *trace, WeftThreadId thread);
/* For sentences: the same, with the tid if another thread has that name too. */
char *weft_dup_thread_name (const WeftTrace *trace, WeftThreadId thread);
/* "124", "#7" for a task, or nothing if it has no id. */
WeftLabel weft_format_thread_id (const WeftTrace *trace, WeftThreadId thread);

/* "render (124)" */
char *weft_dup_thread_title (const WeftTrace *trace, WeftThreadId thread);
/* The state's translated name. Tasks have other names for their states than threads. */
const char *weft_thread_get_state_title (const WeftTrace *trace, WeftThreadId thread,
                                         WeftState state);

/* "CPU 4", or "CPU 4 · big" */
char *weft_dup_cpu_title (const WeftTrace *trace, guint cpu);
char *weft_dup_lane_name (const WeftTrace *trace, WeftLaneId lane);
char *weft_dup_slice_name (const WeftTrace *trace, WeftStateValue slice);
/* "1200 MHz" */
char *weft_dup_counter_label (const WeftLane *lane, WeftNumber value);
/* "4 CPUs · 2.73 s · 56,882 events" */
char *weft_dup_trace_outline (const WeftTrace *trace);

/* For those who make facts, such as a domain's `facts_of_span` */

/* Takes `title`. */
WeftFacts *weft_facts_new (char *title);
/* Takes `value`. */
void weft_facts_take (WeftFacts *self, const char *label, char *value);
void weft_facts_add (WeftFacts *self, const char *label, const char *value);
void weft_facts_make_last_minor (WeftFacts *self);
void weft_facts_add_times (WeftFacts *self, const WeftTrace *trace, WeftRange range);
char *weft_dup_duration (const WeftTrace *trace, gint64 duration, gboolean exact);

void weft_facts_add_process (WeftFacts *self, const WeftTrace *trace, WeftThreadId thread);

/* `wait` is on its thread's track. */
void weft_facts_add_queues (WeftFacts *self, const WeftTrace *trace, const WeftSpan *wait);
void weft_facts_add_cpu_holders (WeftFacts *self, const WeftTrace *trace, const WeftSpan *wait);
/* The lock or the call that a thread slept for, if any, and who had it. It may block. */
void weft_facts_add_awaited (WeftFacts *self, WeftTrace *trace, const WeftSpan *sleep);

WeftFacts *weft_facts_of_lane_span (const WeftTrace *trace, const WeftSpan *span);
WeftFacts *weft_facts_of_lane (const WeftTrace *trace, WeftLaneId lane);
