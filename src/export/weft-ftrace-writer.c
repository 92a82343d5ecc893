/* SPDX-License-Identifier: MIT */

/* ftrace text: the kernel's events, and as marks whatever else the trace has. */

#include "base/weft-error.h"
#include "export/weft-edges.h"
#include "export/weft-ftrace-text.h"
#include "export/weft-ids.h"

static gboolean
is_given (const WeftTrace *trace, const WeftLane *lane)
{
  return lane->is_given;
}

/* A thread's marks are written where it last ran. Any thread may write a process's, so they go to
 * the one that is on the first CPU, and the scheduling stays true. */
static WeftFtracePrefix
choose_writer (const WeftOutput *out, WeftIds *ids, const WeftSliceEdge *edge,
               gboolean is_threads_own)
{
  WeftKernelLine line = { edge->time, 0, is_threads_own ? edge->lane.owner : WEFT_IDLE_THREAD,
                          WEFT_CONTEXT_TASK };
  WeftFtracePrefix prefix;
  WeftSpan span;

  if (is_threads_own
      && weft_span_find (out->trace, (WeftTrackId){ WEFT_TRACK_THREAD, line.thread }, edge->time,
                         &span)
      && (span.cpu != WEFT_NO_CPU || weft_span_get (out->trace, span.track, span.index - 1, &span))
      && span.cpu != WEFT_NO_CPU)
    line.cpu = span.cpu;
  if (!is_threads_own && weft_trace_count_cpus (out->trace) > 0
      && weft_span_find (out->trace, (WeftTrackId){ WEFT_TRACK_CPU, 0 }, edge->time, &span)
      && span.state == WEFT_STATE_RUNNING)
    line.thread = span.thread;

  prefix = weft_ftrace_prefix (out->trace, &line);
  prefix.tid = weft_ids_get_tid (ids, line.thread);
  if (is_threads_own)
    prefix.pid = weft_ids_get_thread_pid (ids, line.thread);
  return prefix;
}

static void
append_field (GString *text, const char *field, gboolean is_last)
{
  gsize start = g_string_append_c (text, '|')->len;

  weft_append_one_line (text, weft_text_of (field != NULL ? field : ""));
  if (!is_last)
    g_strdelimit (text->str + start, "|", '/');
}

static gboolean
has_flows (const WeftTrace *trace, const WeftSpan *slice)
{
  g_autoptr (GArray) ends = weft_slice_list_flow_ends (trace, slice, 1);

  return ends->len > 0;
}

static void
append_mark (WeftOutput *out, WeftIds *ids, const WeftSliceEdge *edge)
{
  const WeftLane *lane = &edge->lane;
  gboolean is_instant = lane->kind == WEFT_LANE_INSTANT, starts = edge->type == WEFT_SLICE_STARTS;
  gboolean is_threads_own = lane->owner_type == WEFT_OWNER_THREAD && lane->name == NULL
                            && (is_instant || lane->kind == WEFT_LANE_CALL)
                            && lane->is_stacked != is_instant;
  WeftFtracePrefix prefix = choose_writer (out, ids, edge, is_threads_own);
  char letter = edge->type == WEFT_COUNTER_CHANGES ? 'C'
                : is_instant                       ? "NI"[is_threads_own]
                : is_threads_own                   ? "EB"[starts]
                                                   : "HG"[starts];

  if (is_instant && !starts)
    return;

  if (edge->type == WEFT_SLICE_STARTS
      && (weft_slice_get_args (out->trace, edge->span.value) != NULL
          || has_flows (out->trace, &edge->span)))
    out->conversion->omissions |= WEFT_OMITS_ARGUMENTS;

  weft_append_ftrace_prefix (out->text, &prefix, "tracing_mark_write");
  g_string_append_printf (out->text, "%c|%d", letter,
                          lane->owner_type == WEFT_OWNER_THREAD
                              ? weft_ids_get_thread_pid (ids, lane->owner)
                              : weft_ids_get_pid (ids, weft_lane_get_process (lane, out->trace)));
  if (!is_threads_own)
    append_field (out->text, lane->name != NULL ? lane->name : weft_lane_kind_get_name (lane->kind),
                  letter == 'C');
  if (starts)
    append_field (out->text, weft_trace_get_string (out->trace, edge->span.value.of_slice.name),
                  TRUE);
  if (letter == 'C')
    append_field (out->text,
                  weft_number_format (weft_trace_get_counter_value (
                                          out->trace, edge->span.track.index, edge->span.index))
                      .text,
                  TRUE);
  else if (letter == 'G' || letter == 'H')
    g_string_append_printf (out->text, "|%u", edge->span.track.index);
  g_string_append_c (out->text, '\n');
}

gboolean
weft_write_ftrace (WeftOutput *out, GError **error)
{
  g_autoptr (WeftKernelLines) lines = weft_kernel_lines_new (out);
  g_autoptr (WeftEdges) edges = weft_edges_new (out, is_given);
  g_autoptr (WeftIds) ids = weft_ids_new (out->trace);
  GError *failure = NULL;
  WeftKernelLine line;
  WeftSliceEdge edge;
  gboolean has_line = lines->next (lines, &line, &failure),
           has_edge = weft_edges_next (edges, &edge);

  weft_append_ftrace_header (out->text, out->trace);
  while (failure == NULL && (has_line || has_edge)
         && weft_output_advance (out, has_line ? line.time : edge.time, &failure))
    if (has_line && (!has_edge || line.time <= edge.time))
      {
        weft_append_ftrace_line (
            out->text, (WeftFtracePrefix[]){ weft_ftrace_prefix (out->trace, &line) }, &line);
        has_line = lines->next (lines, &line, &failure);
      }
    else
      {
        append_mark (out, ids, &edge);
        has_edge = weft_edges_next (edges, &edge);
      }
  for (guint cpu = 0; lines->lost != NULL && cpu < weft_trace_count_cpus (out->trace); cpu++)
    weft_append_ftrace_loss (out->text, cpu, lines->lost[cpu]);
  return weft_propagate_if_error (failure, error);
}
