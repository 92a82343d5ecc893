/* SPDX-License-Identifier: MIT */

/* The tasks of FFRT, OpenHarmony's runtime for coroutines, recovered from its marks.
 *
 * Any thread. The caller frees the WeftFacts that are returned. */

#pragma once

#include "model/weft-span.h"

extern const WeftDomain weft_ffrt_domain; /* its data is a WeftColumn of WeftTaskMark */
extern const WeftDecoder weft_ffrt_decoder;
extern const WeftProblemKindInfo weft_missing_task_mark;
extern const WeftMarkerKind weft_task_latency_markers;
extern const WeftMarkerKind weft_task_stuck_markers;
extern const WeftTable weft_tasks_table;
extern const WeftTable weft_task_states_table;
extern const WeftTable weft_task_labels_table;
extern const WeftTable weft_task_workers_table;
extern const WeftTable weft_task_counts_table;
extern const WeftExportFormat weft_recovered_format;

/* A message if the trace has no tasks, else NULL. */
const char *weft_ffrt_get_caveat (const WeftTrace *trace);

WeftFacts *weft_facts_of_task_span (const WeftTrace *trace, const WeftSpan *span);
WeftFacts *weft_facts_of_task (const WeftTrace *trace, WeftThreadId task);
