/* SPDX-License-Identifier: MIT */

/* The events that are not the kernel's, as the packets that they were read from. */

#include "export/weft-perfetto-output.h"
#include "import/perfetto/weft-clocks.h"
#include "model/weft-events.h"
#include "model/weft-field-list.h"
#include "model/weft-lane.h"

typedef struct
{
  guint32 number; /* 0 if events of the type are not written here */
  WeftPerfettoSchema schema;
  gboolean is_hilog;
} Type;

typedef struct
{
  WeftOutput *out;
  WeftFieldList *fields; /* of the event that is being written */
  GHashTable *pids;      /* that the filter has; NULL for all */
  GHashTable *tids;      /* likewise */
  gboolean has_devices;  /* whether the filter has their counters */
  GHashTable *cookies;   /* of the frames that were begun and not ended */
  GHashTable *rails;     /* that were described, by index */
  gboolean has_snapshot;

  /* The packet that is being filled */
  guint32 payload_number;
  gint64 time;
  GString *payload;
} Writer;

const WeftPerfettoEvent *
weft_perfetto_find_packet_event (const char *name)
{
  if (g_str_equal (name, WEFT_HILOG_EVENT))
    name = "android_log";
  for (const WeftPerfettoEvent *event = weft_perfetto_events;
       event < weft_perfetto_events + weft_perfetto_n_events; event++)
    if ((event->number == WEFT_PERFETTO_LOG_EVENT || event->number == WEFT_PERFETTO_CPU_EVENT
         || event->number > WEFT_PERFETTO_FRAME_EVENT (0)
         || weft_perfetto_event_is_reading (event->number))
        && g_str_equal (event->name, name))
      return event;
  return NULL;
}

static gint64
get_number (const Writer *self, const char *name)
{
  return weft_field_list_get_number (self->fields, "", name);
}

static void
end_packet (Writer *self)
{
  GString *text = self->out->text;
  gsize packet;

  if (self->payload_number == 0)
    return;
  packet = weft_perfetto_begin_packet (text);
  weft_proto_put_number (text, PB_PACKET_TIMESTAMP, (guint64) self->time);
  weft_proto_put_bytes (text, self->payload_number, weft_text_of_string (self->payload));
  weft_proto_end (text, packet);
  g_string_truncate (self->payload, 0);
  self->payload_number = 0;
}

/* Events of one time share a packet, unless one asks for a new one. */
static void
begin_packet (Writer *self, guint32 payload_number, gint64 time, gboolean is_new)
{
  if (is_new || payload_number != self->payload_number || time != self->time)
    end_packet (self);
  self->payload_number = payload_number;
  self->time = time;
}

static void
put_field (Writer *self, guint32 number, WeftPerfettoType type, const WeftField *field)
{
  WeftLabel label;

  if (field == NULL)
    return;
  if (type == WEFT_PERFETTO_STRING)
    weft_proto_put_bytes (self->payload, number, weft_field_get_text (field, &label));
  else if (type == WEFT_PERFETTO_FLOAT && field->number.type != WEFT_NUMBER_NONE)
    weft_proto_put_float (self->payload, number, (float) field->number.real);
  else if (field->number.type == WEFT_NUMBER_WHOLE)
    weft_proto_put_number (self->payload, number, (guint64) field->number.whole);
}

static void
put_named_field (Writer *self, guint32 number, WeftPerfettoType type, const char *name)
{
  put_field (self, number, type, weft_field_list_find (self->fields, "", name));
}

/* Those whose numbers are below `end`. */
static void
put_fields (Writer *self, const WeftPerfettoSchema *schema, guint32 end)
{
  for (guint32 number = 1; number < end; number++)
    for (guint i = 0; i < self->fields->fields->len; i++)
      {
        const WeftField *field = &g_array_index (self->fields->fields, WeftField, i);

        if (weft_text_equal (field->name, schema->fields[number].name))
          put_field (self, number, schema->fields[number].type, field);
      }
}

static void
put_message (Writer *self, guint32 number, const WeftPerfettoSchema *schema, guint32 end)
{
  gsize message = weft_proto_begin (self->payload, number);

  put_fields (self, schema, end);
  weft_proto_end (self->payload, message);
}

static gboolean
has_id (GHashTable *ids, gint64 id)
{
  return ids == NULL || g_hash_table_contains (ids, GSIZE_TO_POINTER (id));
}

static void
write_frame (Writer *self, const Type *type, gint64 time)
{
  guint32 field = type->number - WEFT_PERFETTO_FRAME_EVENT (0);
  gpointer cookie = GSIZE_TO_POINTER (get_number (self, "cookie"));
  gboolean is_end = field == WEFT_PERFETTO_N_FRAME_EVENTS;

  if (is_end ? !g_hash_table_remove (self->cookies, cookie)
             : !has_id (self->pids, get_number (self, "pid")))
    return;
  if (!is_end)
    g_hash_table_add (self->cookies, cookie);
  begin_packet (self, PB_PACKET_FRAME_TIMELINE, time, TRUE);
  put_message (self, field, &type->schema, type->schema.n_fields);
}

/* A line's time is on the wall clock. A trace does not keep that, so it is made the trace's own. */
static void
write_snapshot (Writer *self, gint64 time)
{
  static const guint clocks[] = { WEFT_CLOCK_BOOT, WEFT_CLOCK_REAL_TIME };

  begin_packet (self, PB_PACKET_CLOCK_SNAPSHOT, time, TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (clocks); i++)
    {
      gsize clock = weft_proto_begin (self->payload, PB_SNAPSHOT_CLOCK);

      weft_proto_put_number (self->payload, PB_CLOCK_ID, clocks[i]);
      weft_proto_put_number (self->payload, PB_CLOCK_TIMESTAMP, (guint64) time);
      weft_proto_end (self->payload, clock);
    }
  self->has_snapshot = TRUE;
}

static void
write_log (Writer *self, const Type *type, gint64 time)
{
  gsize line;

  if (!has_id (self->tids, get_number (self, "tid")))
    return;
  if (!self->has_snapshot)
    write_snapshot (self, time);
  begin_packet (self, PB_PACKET_ANDROID_LOG, time, TRUE);
  line = weft_proto_begin (self->payload, PB_LOG_PACKET_EVENT);
  weft_proto_put_number (self->payload, PB_LOG_TIMESTAMP, (guint64) time);
  put_fields (self, &type->schema, type->schema.n_fields);
  weft_proto_end (self->payload, line);
}

static void
write_cpu (Writer *self)
{
  gsize cpu;

  begin_packet (self, PB_PACKET_CPU_INFO, self->out->range.start, get_number (self, "cpu_id") == 0);
  cpu = weft_proto_begin (self->payload, PB_CPU_INFO_CPU);
  put_named_field (self, PB_CPU_FREQUENCIES, WEFT_PERFETTO_UINT, "max_freq");
  put_named_field (self, PB_CPU_CAPACITY, WEFT_PERFETTO_UINT, "capacity");
  weft_proto_end (self->payload, cpu);
}

static void
write_rail (Writer *self, const Type *type, gint64 time)
{
  gsize message;

  if (weft_field_list_find (self->fields, "", "rail_name") != NULL
      && g_hash_table_add (self->rails, GSIZE_TO_POINTER (get_number (self, "index"))))
    {
      begin_packet (self, PB_PACKET_POWER_RAILS, time, TRUE);
      message = weft_proto_begin (self->payload, PB_RAILS_DESCRIPTOR);
      put_named_field (self, PB_RAIL_INDEX, WEFT_PERFETTO_UINT, "index");
      put_named_field (self, PB_RAIL_NAME, WEFT_PERFETTO_STRING, "rail_name");
      put_named_field (self, PB_RAIL_SUBSYSTEM, WEFT_PERFETTO_STRING, "subsys_name");
      weft_proto_end (self->payload, message);
    }

  begin_packet (self, PB_PACKET_POWER_RAILS, time, TRUE);
  message = weft_proto_begin (self->payload, PB_RAILS_ENERGY);
  put_fields (self, &type->schema, PB_ENERGY_VALUE + 1);
  /* Without it, a reading has its packet's time, which is exact. */
  if (time % WEFT_MS == 0)
    weft_proto_put_number (self->payload, PB_ENERGY_TIMESTAMP_MS, (guint64) (time / WEFT_MS));
  weft_proto_end (self->payload, message);
}

static void
write_sys_stat (Writer *self, const Type *type, gint64 time)
{
  guint32 field = type->number - WEFT_PERFETTO_SYS_EVENT (0);
  gboolean is_cpu = field == PB_SYS_CPUFREQ;

  if (is_cpu || field == PB_SYS_GPUFREQ)
    {
      /* Its place in the packet's list says whose speed it is. */
      begin_packet (self, PB_PACKET_SYS_STATS, time,
                    get_number (self, is_cpu ? "cpu_id" : "gpu_id") == 0);
      weft_proto_put_number (self->payload, field,
                             (guint64) MAX (get_number (self, is_cpu ? "khz" : "mhz"), 0));
      return;
    }
  begin_packet (self, PB_PACKET_SYS_STATS, time, FALSE);
  put_message (self, field, &type->schema,
               field == PB_SYS_THERMAL_ZONE ? type->schema.n_fields : PB_SYS_VALUE + 1);
}

static void
write_reading (Writer *self, const Type *type, gint64 time)
{
  if (type->number == WEFT_PERFETTO_PROCESS_EVENT ? !has_id (self->pids, get_number (self, "pid"))
                                                  : !self->has_devices)
    return;

  if (type->number == WEFT_PERFETTO_PROCESS_EVENT)
    {
      begin_packet (self, PB_PACKET_PROCESS_STATS, time, FALSE);
      put_message (self, PB_PROCESS_STATS_PROCESS, &type->schema, type->schema.n_fields);
    }
  else if (type->number == WEFT_PERFETTO_BATTERY_EVENT)
    {
      begin_packet (self, PB_PACKET_BATTERY, time, TRUE);
      put_fields (self, &type->schema, type->schema.n_fields);
    }
  else if (type->number == WEFT_PERFETTO_RAIL_EVENT)
    write_rail (self, type, time);
  else
    write_sys_stat (self, type, time);
}

static gboolean
write_event (Writer *self, const Type *type, const WeftEvent *event, GError **error)
{
  if (event->cpu != WEFT_NO_CPU && !type->is_hilog)
    return TRUE;
  if (!weft_field_list_read (self->fields, self->out->trace, event, error))
    return FALSE;

  if (type->number == WEFT_PERFETTO_LOG_EVENT)
    write_log (self, type, event->time);
  else if (type->number == WEFT_PERFETTO_CPU_EVENT)
    write_cpu (self);
  else if (weft_perfetto_event_is_reading (type->number))
    write_reading (self, type, event->time);
  else
    write_frame (self, type, event->time);
  return weft_output_advance (self->out, event->time, error);
}

static gboolean
write_events (Writer *self, const Type *types, GError **error)
{
  const WeftTrace *trace = self->out->trace;
  guint64 end = weft_trace_count_events_before (trace, self->out->range.end + 1);
  WeftEventIter cpus =
      weft_event_iter (trace, weft_trace_find_event_type (trace, "cpu_info"), WEFT_RANGE_ALL);

  /* The list of CPUs holds for any range. */
  while (weft_event_iter_next (&cpus))
    if (!write_event (self, &types[cpus.event.type], &cpus.event, error))
      return FALSE;

  for (guint64 i = weft_trace_count_events_before (trace, self->out->range.start); i < end; i++)
    {
      WeftEvent event = weft_trace_get_event (trace, i);
      const Type *type = &types[event.type];

      if (type->number != 0 && type->number != WEFT_PERFETTO_CPU_EVENT
          && !write_event (self, type, &event, error))
        return FALSE;
    }
  end_packet (self);
  return TRUE;
}

/* By the trace's types of event. NULL if none of them is written here. */
static Type *
list_types (const WeftTrace *trace)
{
  guint n_types = weft_trace_count_event_types (trace);
  Type *types = NULL;

  for (guint i = 0; i < n_types; i++)
    {
      const char *name = weft_trace_get_event_type_name (trace, i);
      const WeftPerfettoEvent *event = weft_perfetto_find_packet_event (name);

      if (event != NULL && types == NULL)
        types = g_new0 (Type, n_types);
      if (event != NULL)
        types[i] = (Type){ event->number, weft_perfetto_event_get_schema (event),
                           g_str_equal (name, WEFT_HILOG_EVENT) };
    }
  return types;
}

/* As with lanes, the filter's CPUs do not bear on what is on none. */
static void
apply_filter (Writer *self, GHashTable *pids, GHashTable *tids)
{
  const WeftTrace *trace = self->out->trace;
  GHashTable *lanes = self->out->conversion->lanes;
  WeftFilter filter = *self->out->filter;

  filter.cpus = NULL;
  self->pids = pids;
  self->tids = tids;
  for (WeftProcessId process = 0; process < weft_trace_count_processes (trace); process++)
    if (weft_filter_has_lane (&filter, trace,
                              &(WeftLane){ .owner_type = WEFT_OWNER_PROCESS, .owner = process }))
      g_hash_table_add (pids, GSIZE_TO_POINTER (weft_trace_get_pid (trace, process)));
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (weft_filter_matches_thread (&filter, trace, thread))
      g_hash_table_add (tids, GSIZE_TO_POINTER (weft_trace_get_tid (trace, thread)));

  self->has_devices = FALSE;
  for (WeftLaneId id = 0; lanes != NULL && id < weft_trace_count_lanes (trace); id++)
    {
      WeftLane lane = weft_trace_get_lane (trace, id);

      if (!g_hash_table_contains (lanes, GUINT_TO_POINTER (id)))
        continue;
      self->has_devices |= lane.owner_type == WEFT_OWNER_DEVICE && lane.kind == WEFT_LANE_COUNTER;
      if (lane.owner_type == WEFT_OWNER_PROCESS && lane.owner != WEFT_NO_PROCESS)
        g_hash_table_add (pids, GSIZE_TO_POINTER (weft_trace_get_pid (trace, lane.owner)));
    }
}

gboolean
weft_perfetto_write_packet_events (WeftOutput *out, GError **error)
{
  g_autofree Type *types = list_types (out->trace);
  g_autoptr (WeftFieldList) fields = weft_field_list_new ();
  g_autoptr (GHashTable) pids = g_hash_table_new (NULL, NULL), tids = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) cookies = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) rails = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) payload = g_string_new (NULL);
  Writer self = { out, fields, .has_devices = TRUE, cookies, rails, .payload = payload };

  if (types == NULL)
    return TRUE;
  if (weft_filter_restricts_threads (out->filter))
    apply_filter (&self, pids, tids);
  return write_events (&self, types, error);
}
