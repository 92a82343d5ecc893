/* SPDX-License-Identifier: MIT */

/* What the kernel's events do not already say, as track events. */

#include "analysis/weft-facts.h"
#include "base/weft-json.h"
#include "export/weft-derived.h"
#include "export/weft-edges.h"
#include "export/weft-ids.h"
#include "export/weft-perfetto-output.h"
#include "import/common/weft-chrome-phases.h"
#include "model/weft-task.h"

enum
{
  TRACK_PROCESS,
  TRACK_THREAD,
  TRACK_LANE,
  TRACK_DERIVED,
};

typedef struct
{
  WeftOutput *out;
  GString *text;
  WeftIds *ids;
  GHashTable *described; /* by uuid */
  gsize packet, payload;
} Writer;

/* Perfetto reads a task's marks as its workers', so the task's own slices are written as well. */
static gboolean
is_written (const WeftTrace *trace, const WeftLane *lane)
{
  return lane->is_given || weft_trace_get_task (trace, weft_lane_get_thread (lane)) != NULL;
}

static void
put_text (GString *text, guint32 number, const char *value)
{
  if (value != NULL)
    weft_proto_put_bytes (text, number, weft_text_of (value));
}

static void
end_packet (Writer *self)
{
  weft_proto_end (self->text, self->payload);
  weft_proto_end (self->text, self->packet);
}

static gboolean
is_described (const Writer *self, guint64 uuid)
{
  return g_hash_table_contains (self->described, &uuid);
}

static void
begin_descriptor (Writer *self, guint64 uuid, guint64 parent, const char *name)
{
  g_hash_table_add (self->described, g_memdup2 (&uuid, sizeof uuid));
  self->packet = weft_perfetto_begin_packet (self->text);
  self->payload = weft_proto_begin (self->text, PB_PACKET_TRACK_DESCRIPTOR);
  weft_proto_put_number (self->text, PB_TRACK_UUID, uuid);
  if (parent != 0)
    weft_proto_put_number (self->text, PB_TRACK_PARENT, parent);
  put_text (self->text, PB_TRACK_NAME, name);
}

/* 0 for no process. */
static guint64
get_process_track (Writer *self, WeftProcessId process)
{
  guint64 uuid = process != WEFT_NO_PROCESS ? weft_id_add (TRACK_PROCESS, process) : 0;
  gsize descriptor;

  if (uuid == 0 || is_described (self, uuid))
    return uuid;

  begin_descriptor (self, uuid, 0, NULL);
  descriptor = weft_proto_begin (self->text, PB_TRACK_PROCESS);
  weft_proto_put_number (self->text, PB_PROCESS_PID,
                         (guint64) weft_ids_get_pid (self->ids, process));
  put_text (self->text, PB_PROCESS_NAME, weft_trace_get_process_name (self->out->trace, process));
  weft_proto_end (self->text, descriptor);
  end_packet (self);
  return uuid;
}

static guint64
get_thread_track (Writer *self, WeftThreadId thread)
{
  const WeftTrace *trace = self->out->trace;
  guint64 uuid = weft_id_add (TRACK_THREAD, thread), process;
  g_autofree char *title = NULL;
  gsize descriptor;

  if (is_described (self, uuid))
    return uuid;

  process = get_process_track (self, weft_trace_get_thread_process (trace, thread));
  if (!weft_trace_is_thread (trace, thread))
    title = weft_dup_thread_title (trace, thread);
  begin_descriptor (self, uuid, title != NULL ? process : 0, title);
  if (title == NULL)
    {
      descriptor = weft_proto_begin (self->text, PB_TRACK_THREAD);
      weft_proto_put_number (self->text, PB_THREAD_PID,
                             (guint64) weft_ids_get_thread_pid (self->ids, thread));
      weft_proto_put_number (self->text, PB_THREAD_TID,
                             (guint64) weft_ids_get_tid (self->ids, thread));
      put_text (self->text, PB_THREAD_NAME,
                weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX));
      weft_proto_end (self->text, descriptor);
    }
  end_packet (self);
  return uuid;
}

static guint64
get_lane_track (Writer *self, const WeftSliceEdge *edge)
{
  const WeftLane *lane = &edge->lane;
  guint64 uuid = weft_id_add (TRACK_LANE, edge->stack), parent;
  g_autofree char *title = NULL;

  if (lane->is_stacked
      || (lane->owner_type == WEFT_OWNER_THREAD && lane->kind == WEFT_LANE_INSTANT
          && lane->name == NULL))
    return get_thread_track (self, lane->owner);
  if (is_described (self, uuid))
    return uuid;

  parent = lane->owner_type == WEFT_OWNER_THREAD
               ? get_thread_track (self, lane->owner)
               : get_process_track (self, weft_lane_get_process (lane, self->out->trace));
  title = weft_dup_lane_name (self->out->trace, edge->stack);
  begin_descriptor (self, uuid, parent, lane->name != NULL ? lane->name : title);
  if (lane->kind == WEFT_LANE_COUNTER)
    weft_proto_put_bytes (self->text, PB_TRACK_COUNTER, weft_text_of (""));
  end_packet (self);
  return uuid;
}

static void
begin_event (Writer *self, gint64 time, guint type, guint64 track, const char *category)
{
  self->packet = weft_perfetto_begin_packet (self->text);
  weft_proto_put_number (self->text, PB_PACKET_TIMESTAMP, (guint64) time);
  self->payload = weft_proto_begin (self->text, PB_PACKET_TRACK_EVENT);
  weft_proto_put_number (self->text, PB_TRACK_EVENT_TYPE, type);
  weft_proto_put_number (self->text, PB_TRACK_EVENT_TRACK, track);
  put_text (self->text, PB_TRACK_EVENT_CATEGORY, category);
}

static void
put_text_argument (GString *text, const char *value)
{
  gsize annotation = weft_proto_begin (text, PB_TRACK_EVENT_ANNOTATION);

  put_text (text, PB_ANNOTATION_NAME, "text");
  put_text (text, PB_ANNOTATION_STRING, value);
  weft_proto_end (text, annotation);
}

static void
put_argument (GString *text, WeftText name, WeftText value, GString *buffer)
{
  gsize annotation = weft_proto_begin (text, PB_TRACK_EVENT_ANNOTATION);
  gint64 whole = weft_text_to_number (value);

  weft_proto_put_bytes (text, PB_ANNOTATION_NAME, name);
  if (weft_json_is_string (value))
    weft_proto_put_bytes (text, PB_ANNOTATION_STRING, weft_json_get_text (value, buffer));
  else if (whole != WEFT_UNKNOWN)
    weft_proto_put_number (text, PB_ANNOTATION_INT, (guint64) whole);
  else
    {
      weft_json_append_valid (g_string_truncate (buffer, 0), value);
      weft_proto_put_bytes (text, PB_ANNOTATION_JSON, weft_text_of_string (buffer));
    }
  weft_proto_end (text, annotation);
}

static void
put_args (GString *text, const char *args)
{
  g_autoptr (GString) name = g_string_new (NULL), buffer = g_string_new (NULL);
  WeftText rest = weft_text_of (args), key, value;

  if (*args != '{')
    put_text_argument (text, args);
  while (*args == '{' && weft_json_take_member (&rest, &key, &value))
    {
      weft_json_unescape (&key, FALSE, g_string_truncate (name, 0));
      put_argument (text, weft_text_of_string (name), value, buffer);
    }
}

static void
put_start (Writer *self, const WeftSliceEdge *edge)
{
  const WeftTrace *trace = self->out->trace;
  g_autoptr (GArray) flows = weft_edge_list_flows (edge, self->out, is_written, TRUE);
  const char *args = weft_slice_get_args (trace, edge->span.value);

  put_text (self->text, PB_TRACK_EVENT_NAME,
            weft_trace_get_string (trace, edge->span.value.of_slice.name));
  if (args != NULL)
    put_args (self->text, args);
  /* A flow runs from the slice that starts first, so one that goes backward would be turned round.
   */
  for (guint i = 0; i < flows->len; i++)
    weft_proto_put_fixed64 (self->text, PB_TRACK_EVENT_FLOWS,
                            g_array_index (flows, WeftFlowEnd, i).number);
}

static void
write_edge (Writer *self, const WeftSliceEdge *edge)
{
  gboolean is_instant = edge->lane.kind == WEFT_LANE_INSTANT;
  const char *category = !edge->lane.is_given ? WEFT_DERIVED_CATEGORY
                         : edge->type == WEFT_SLICE_STARTS
                             ? weft_slice_get_category (self->out->trace, edge->span.value)
                             : NULL;
  WeftNumber value;

  if (is_instant && edge->type == WEFT_SLICE_ENDS)
    return;

  begin_event (self, edge->time,
               edge->type == WEFT_COUNTER_CHANGES ? PB_TYPE_COUNTER
               : is_instant                       ? PB_TYPE_INSTANT
               : edge->type == WEFT_SLICE_STARTS  ? PB_TYPE_BEGIN
                                                  : PB_TYPE_END,
               get_lane_track (self, edge), category);
  if (edge->type == WEFT_SLICE_STARTS)
    put_start (self, edge);
  else if (edge->type == WEFT_COUNTER_CHANGES
           && (value = weft_trace_get_counter_value (self->out->trace, edge->span.track.index,
                                                     edge->span.index))
                      .type
                  == WEFT_NUMBER_WHOLE)
    weft_proto_put_number (self->text, PB_TRACK_EVENT_COUNTER, (guint64) value.whole);
  else if (edge->type == WEFT_COUNTER_CHANGES)
    weft_proto_put_double (self->text, PB_TRACK_EVENT_DOUBLE_COUNTER, value.real);
  end_packet (self);
}

static gboolean
write_derived_cb (const WeftDerivedSlice *slice, gpointer data, GError **error)
{
  Writer *self = data;
  guint64 uuid = weft_id_add (TRACK_DERIVED, slice->track);

  if (!is_described (self, uuid))
    {
      begin_descriptor (self, uuid, get_process_track (self, slice->process), slice->track_name);
      end_packet (self);
    }

  begin_event (self, slice->range.start, PB_TYPE_BEGIN, uuid, slice->category);
  put_text (self->text, PB_TRACK_EVENT_NAME, slice->name);
  if (slice->summary != NULL)
    put_text_argument (self->text, slice->summary);
  end_packet (self);
  begin_event (self, slice->range.end, PB_TYPE_END, uuid, WEFT_DERIVED_CATEGORY);
  end_packet (self);
  return weft_output_advance (self->out, self->out->range.end, error);
}

gboolean
weft_perfetto_write_track_events (WeftOutput *out, GError **error)
{
  g_autoptr (WeftEdges) edges = weft_edges_new (out, is_written);
  g_autoptr (WeftIds) ids = weft_ids_new (out->trace);
  g_autoptr (GHashTable) described =
      g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL);
  Writer self = { out, out->text, ids, described };
  WeftSliceEdge edge;

  while (weft_edges_next (edges, &edge))
    {
      write_edge (&self, &edge);
      if (!weft_output_advance (out, edge.time, error))
        return FALSE;
    }
  return weft_output_visit_derived (out, write_derived_cb, &self, error);
}
