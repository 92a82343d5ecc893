/* SPDX-License-Identifier: MIT */

#include "domains/ffrt/weft-ffrt-domain.h"

#include "domains/ffrt/weft-task-mark.h"

#include <glib/gi18n.h>

const WeftProblemKindInfo weft_missing_task_mark = {
  "missing-task-mark",
  N_ ("FFRT marks are missing, so the task states around them are not exact")
};

const char *
weft_ffrt_get_caveat (const WeftTrace *trace)
{
  return weft_trace_has_tasks (trace) ? NULL : _ ("The trace has no FFRT marks");
}

static WeftFacts *
facts_of_span (const WeftTrace *trace, const WeftSpan *span)
{
  return span->track.type != WEFT_TRACK_LANE && weft_trace_get_task (trace, span->thread) != NULL
             ? weft_facts_of_task_span (trace, span)
             : NULL;
}

static WeftFacts *
facts_of_track (const WeftTrace *trace, WeftTrackId track)
{
  return track.type == WEFT_TRACK_THREAD && weft_trace_get_task (trace, track.index) != NULL
             ? weft_facts_of_task (trace, track.index)
             : NULL;
}

static const WeftPanePage by_task = { &weft_tasks_table, N_ ("By Task"), "execution_ns" };
static const WeftPanePage by_label = { &weft_task_labels_table, N_ ("By Label"), "execution_ns" };
static const WeftPanePage workers = { &weft_task_workers_table, N_ ("Workers"), "running_ns" };
static const WeftPanePage counters = { &weft_task_counts_table, N_ ("Counters"), "most" };
static const WeftPaneInfo pane = { "tasks", N_ ("Tasks"), weft_trace_has_tasks,
                                   WEFT_LIST (WeftPanePage, &by_task, &by_label, &workers,
                                              &counters) };

const WeftDomain weft_ffrt_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &weft_ffrt_decoder),
  .data_size = sizeof (WeftColumn),
  .problem_kinds = WEFT_LIST (WeftProblemKindInfo, &weft_missing_task_mark),
  .marker_kinds = WEFT_LIST (WeftMarkerKind, &weft_task_latency_markers, &weft_task_stuck_markers),
  .tables = WEFT_LIST (WeftTable, &weft_tasks_table, &weft_task_states_table,
                       &weft_task_labels_table, &weft_task_workers_table, &weft_task_counts_table),
  .export_formats = WEFT_LIST (WeftExportFormat, &weft_recovered_format),
  .pane = &pane,
  .hitrace_category = "ffrt",
  .facts_of_span = facts_of_span,
  .facts_of_track = facts_of_track,
  .dup_task_block_reason = weft_ffrt_dup_block_reason,
};
