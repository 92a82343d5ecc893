/* SPDX-License-Identifier: MIT */

/* Chrome's JSON, as Perfetto and chrome://tracing both read it. */

#include "base/weft-error.h"
#include "export/weft-ftrace-text.h"
#include "export/weft-json-stacks.h"
#include "import/common/weft-chrome-phases.h"

/* Past this, microseconds in a double no longer keep three decimals. */
#define LATEST_EXACT_TIME G_GINT64_CONSTANT (1000000000000000)
#define LONGEST_FLOW_CHAIN 16

/* The CPUs' counters are in the scheduling text, or follow from it. */
static gboolean
is_written (const WeftTrace *trace, const WeftLane *lane)
{
  return lane->is_given || lane->kind != WEFT_LANE_COUNTER || lane->owner_type != WEFT_OWNER_CPU;
}

/* Only slices of threads can be bound by time, and only those that last. */
static gboolean
needs_binding (const WeftTrace *trace, const WeftFlowEnd *end)
{
  for (guint i = 0; i < 2; i++)
    {
      WeftLane lane = weft_trace_get_lane (trace, i == 0 ? end->here.lane : end->there.lane);

      if (weft_json_lane_is_async (&lane) || lane.kind == WEFT_LANE_INSTANT)
        return TRUE;
    }
  return FALSE;
}

/* A slice has only one id to bind by, so a chain of such flows shares that of its first. */
static guint32
find_chain (const WeftTrace *trace, WeftFlowEnd end)
{
  WeftSpan source;

  for (guint length = 0; length < LONGEST_FLOW_CHAIN && !end.is_source
                         && weft_span_get (trace, (WeftTrackId){ WEFT_TRACK_LANE, end.there.lane },
                                           end.there.index, &source);
       length++)
    {
      g_autoptr (GArray) ends = weft_slice_list_flow_ends (trace, &source, LONGEST_FLOW_CHAIN);
      const WeftFlowEnd *first = NULL;

      for (guint i = 0; i < ends->len; i++)
        if (needs_binding (trace, &g_array_index (ends, WeftFlowEnd, i))
            && (first == NULL
                || (first->is_source && !g_array_index (ends, WeftFlowEnd, i).is_source)))
          first = &g_array_index (ends, WeftFlowEnd, i);
      if (first == NULL)
        break;
      end = *first;
    }
  return end.number;
}

static void
add_binding (WeftJsonOutput *json, const GArray *flows)
{
  const WeftFlowEnd *in = NULL, *out = NULL;

  for (guint i = flows->len; i-- > 0;)
    if (needs_binding (json->trace, &g_array_index (flows, WeftFlowEnd, i)))
      {
        const WeftFlowEnd *end = &g_array_index (flows, WeftFlowEnd, i);

        /* Flows that leave one slice share its id, but only one can arrive under it. */
        if (!end->is_source && in != NULL)
          json->out->conversion->omissions |= WEFT_OMITS_JOINING_FLOWS;
        *(end->is_source ? &out : &in) = end;
      }
  if (in != NULL || out != NULL)
    g_string_append_printf (
        json->event, ",\"bind_id\":\"0x%x\"%s%s", find_chain (json->trace, in != NULL ? *in : *out),
        in != NULL ? ",\"flow_in\":true" : "", out != NULL ? ",\"flow_out\":true" : "");
}

static void
write_flows (WeftJsonOutput *json, WeftJsonPlace place, const GArray *flows)
{
  for (guint i = 0; i < flows->len; i++)
    {
      const WeftFlowEnd *end = &g_array_index (flows, WeftFlowEnd, i);

      if (needs_binding (json->trace, end))
        continue;
      g_string_append_printf (
          weft_json_output_begin (json, end->is_source ? 's' : 'f', "flow", place),
          ",\"cat\":\"flow\",\"id\":%u%s", end->number, end->is_source ? "" : ",\"bp\":\"e\"");
      weft_json_output_add_time (json, end->here.time);
      weft_json_output_end (json);
    }
}

static void
add_args (WeftJsonOutput *json, const char *args)
{
  if (args == NULL)
    return;

  g_string_append (json->event, ",\"args\":");
  if (*args == '{')
    weft_json_append_valid (json->event, weft_text_of (args));
  else
    {
      g_string_append_c (json->event, '{');
      weft_json_output_add_text (json, "text", args);
      g_string_append_c (json->event, '}');
    }
}

static void
write_slice (WeftJsonOutput *json, const WeftSliceEdge *edge)
{
  gboolean is_async = weft_json_lane_is_async (&edge->lane),
           starts = edge->type == WEFT_SLICE_STARTS;
  const char *category = weft_slice_get_category (json->trace, edge->span.value);
  char phase = is_async                               ? "eb"[starts]
               : edge->lane.kind == WEFT_LANE_INSTANT ? 'i'
                                                      : "XB"[edge->never_ends];
  g_autoptr (GArray) flows = NULL;
  WeftJsonPlace place;

  if (!starts && !is_async)
    return;

  place = weft_json_output_place_slice (json, edge);
  weft_json_output_begin (
      json, phase, weft_trace_get_string (json->trace, edge->span.value.of_slice.name), place);
  weft_json_output_add_text (json, "cat", category != NULL ? category : WEFT_NO_CATEGORY);
  weft_json_output_add_time (json, starts ? edge->span.range.start : edge->span.range.end);
  if (phase == 'X')
    weft_json_output_add_duration (json, weft_range_length (edge->span.range));
  else if (phase == 'i')
    g_string_append (json->event, ",\"s\":\"t\"");
  else if (is_async)
    g_string_append_printf (json->event, ",\"id\":\"0x%x\"", edge->span.track.index + 1);

  if (starts)
    add_args (json, weft_slice_get_args (json->trace, edge->span.value));
  if (starts && weft_trace_count_flow_ends (json->trace) > 0)
    add_binding (json, flows = weft_edge_list_flows (edge, json->out, is_written, FALSE));
  weft_json_output_end (json);
  if (flows != NULL)
    write_flows (json, place, flows);
}

static void
write_sample (WeftJsonOutput *json, const WeftSliceEdge *edge, gint64 time, const char *category)
{
  WeftJsonPlace place = weft_json_output_place_slice (json, edge);

  g_string_append_printf (
      weft_json_output_begin (json, 'C', edge->lane.name, place), ",\"args\":{\"value\":%s}",
      weft_number_format (
          weft_trace_get_counter_value (json->trace, edge->span.track.index, edge->span.index))
          .text);
  weft_json_output_add_text (json, "cat", category);
  weft_json_output_add_time (json, time);
  weft_json_output_end (json);
}

static gboolean
write_edges (WeftJsonOutput *json, GError **error)
{
  g_autoptr (WeftEdges) edges = weft_edges_new (json->out, is_written);
  WeftSliceEdge edge;

  while (weft_edges_next (edges, &edge))
    {
      if (edge.type != WEFT_COUNTER_CHANGES)
        write_slice (json, &edge);
      else
        write_sample (json, &edge, edge.time, "counter");
      /* chrome://tracing draws a counter only as far as its last value. */
      if (edge.type == WEFT_COUNTER_CHANGES && edge.span.range.end >= json->out->range.end
          && edge.time < json->out->range.end)
        write_sample (json, &edge, json->out->range.end, WEFT_DERIVED_CATEGORY);
      if (!weft_output_advance (json->out, edge.time, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
write_derived_cb (const WeftDerivedSlice *slice, gpointer data, GError **error)
{
  WeftJsonOutput *json = data;
  WeftJsonPlace place = weft_json_output_place_derived (json, slice);

  weft_json_output_begin (json, 'X', slice->name, place);
  weft_json_output_add_text (json, "cat", slice->category);
  weft_json_output_add_time (json, slice->range.start);
  weft_json_output_add_duration (json, weft_range_length (slice->range));
  add_args (json, slice->summary);
  weft_json_output_end (json);
  return weft_output_advance (json->out, json->out->range.end, error);
}

/* The threads that ran, whose names the scheduling text can give only with "_" for a space. */
static void
name_running_threads (WeftJsonOutput *json)
{
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (json->trace); thread++)
    {
      WeftTrackView states = weft_trace_view_thread (json->trace, thread);

      if (weft_trace_is_thread (json->trace, thread)
          && weft_filter_matches_thread (json->out->filter, json->trace, thread)
          && weft_state_track_sum (&states, json->out->range).runs > 0)
        weft_json_output_place_thread (json, thread);
    }
}

static void
append_line (WeftJsonOutput *json, const WeftKernelLine *line)
{
  WeftFtracePrefix prefix = weft_ftrace_prefix (json->trace, line);
  GString *text = json->out->text;
  gsize start = text->len;

  prefix.time -= json->origin;
  prefix.clock = WEFT_CLOCK_NANOSECONDS;
  prefix.for_chrome = TRUE;
  weft_append_ftrace_line (g_string_truncate (json->event, 0), &prefix, line);
  weft_json_append_string (text, weft_text_of_string (json->event));
  g_string_erase (g_string_truncate (text, text->len - 1), (gssize) start, 1);
}

/* chrome://tracing needs the first of these. The last makes the text last as long as the range. */
static void
append_clock_sync (WeftJsonOutput *json, gint64 time)
{
  static const WeftNamedType mark = { .wrapper = WEFT_WRAPPER_MARKER };
  g_autofree char *text = g_strdup_printf (
      "trace_event_clock_sync: parent_ts=%" G_GINT64_FORMAT ".%09d",
      (time - json->origin) / WEFT_SECOND, (int) ((time - json->origin) % WEFT_SECOND));

  append_line (json, &(WeftKernelLine){ time, 0, WEFT_IDLE_THREAD, WEFT_CONTEXT_TASK, &mark,
                                        weft_text_of (text) });
}

static gboolean
write_scheduling (WeftJsonOutput *json, GError **error)
{
  g_autoptr (WeftKernelLines) lines = weft_rebuilt_lines_new (json->out, TRUE);
  GError *failure = NULL;
  WeftKernelLine line;

  if (!lines->next (lines, &line, &failure))
    return weft_propagate_if_error (failure, error);

  g_string_append (json->out->text, "\"systemTraceEvents\":\"# tracer: nop\\n");
  append_clock_sync (json, json->out->range.start);
  do
    {
      append_line (json, &line);
      if (!weft_output_advance (json->out, line.time, error))
        return FALSE;
    }
  while (lines->next (lines, &line, &failure));
  append_clock_sync (json, json->out->range.end);
  g_string_append (json->out->text, "\",\n");
  return weft_propagate_if_error (failure, error);
}

gboolean
weft_write_chrome_json (WeftOutput *out, GError **error)
{
  g_autoptr (WeftIds) ids = weft_ids_new (out->trace);
  g_autoptr (GString) first = g_string_new (NULL), second = g_string_new (NULL);
  g_autoptr (GHashTable) places =
      g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, g_free);
  WeftJsonOutput json = { out,   out->trace,
                          ids,   out->range.end >= LATEST_EXACT_TIME ? out->range.start : 0,
                          first, second,
                          places };
  WeftRange progress = out->progress;
  g_autofree char *stacks = NULL;

  g_string_append (out->text, "{\"traceEvents\":[");
  name_running_threads (&json);
  out->progress.end = progress.start + weft_range_length (progress) / 2;
  if (!write_edges (&json, error)
      || !weft_output_visit_derived (out, write_derived_cb, &json, error)
      || (stacks = weft_json_output_write_stacks (&json, error)) == NULL)
    return FALSE;

  g_string_append (g_string_append (out->text, "\n],\n"), stacks);
  out->progress = (WeftRange){ out->progress.end, progress.end };
  if (!write_scheduling (&json, error))
    return FALSE;

  if (json.origin != 0)
    g_string_append_printf (out->text, "\"" WEFT_ORIGIN_KEY "\":\"%" G_GINT64_FORMAT "\",\n",
                            json.origin);
  g_string_append (out->text, "\"displayTimeUnit\":\"ns\"}\n");
  return TRUE;
}
