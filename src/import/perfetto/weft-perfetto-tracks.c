/* SPDX-License-Identifier: MIT */

/* Track events, and the descriptors that say whose their tracks are. A descriptor may come after
 * its events, so they are joined only once the whole file has been read. */

#include "base/weft-json.h"
#include "import/perfetto/weft-perfetto-private.h"

#include <glib/gi18n.h>

#define MAX_TRACK_DEPTH 32

WeftPerfettoTrack *
weft_perfetto_get_track (WeftPerfettoReader *self, guint64 uuid)
{
  WeftPerfettoTrack *track = self->last_track;

  if (track == NULL || track->uuid != uuid)
    track = g_hash_table_lookup (self->tracks, &uuid);
  if (track == NULL)
    g_hash_table_add (self->tracks,
                      track =
                          g_memdup2 (&(WeftPerfettoTrack){ uuid, .multiplier = 1 }, sizeof *track));
  return self->last_track = track;
}

static WeftRecordProcess *
get_process (WeftPerfettoReader *self, const WeftProtoField *pid)
{
  /* Two containers may each have a process of this pid. */
  guint64 writer = (gint32) pid->value != self->trusted_pid ? (guint32) self->trusted_pid : 0;

  return pid->number != 0 ? weft_writers_get_process (
             self->writers, writer << 32 | (guint32) pid->value, (gint32) pid->value)
                          : NULL;
}

static WeftRecordWriter *
note_namespace (WeftPerfettoReader *self, WeftRecordWriter *writer)
{
  if (writer->process != NULL && self->trusted_pid != 0
      && writer->process->pid != self->trusted_pid)
    weft_pid_namespaces_add_writer (self->namespaces, writer, self->trusted_pid);
  return writer;
}

WeftRecordWriter *
weft_perfetto_take_process (WeftPerfettoReader *self, WeftText descriptor)
{
  WeftProtoField field, fields[PB_PROCESS_N_FIELDS];
  WeftRecordProcess *process;

  weft_proto_index (descriptor, fields, G_N_ELEMENTS (fields));
  process = get_process (self, &fields[PB_PROCESS_PID]);
  if (process != NULL && fields[PB_PROCESS_NAME].bytes.length > 0)
    process->name = weft_perfetto_keep (self, fields[PB_PROCESS_NAME].bytes);
  while (process != NULL && process->name == NULL && weft_proto_take (&descriptor, &field))
    if (field.number == PB_PROCESS_CMDLINE)
      process->name = weft_perfetto_keep (self, field.bytes);
  return note_namespace (self, weft_writers_get_whole (self->writers, process));
}

WeftRecordWriter *
weft_perfetto_take_thread (WeftPerfettoReader *self, WeftText descriptor)
{
  WeftProtoField fields[PB_THREAD_N_FIELDS];
  WeftRecordWriter *thread;

  weft_proto_index (descriptor, fields, G_N_ELEMENTS (fields));
  thread =
      weft_writers_get_thread (self->writers, get_process (self, &fields[PB_THREAD_PID]),
                               fields[PB_THREAD_TID].value, (gint64) fields[PB_THREAD_TID].value);
  if (fields[PB_THREAD_NAME].bytes.length > 0)
    thread->name = weft_perfetto_keep (self, fields[PB_THREAD_NAME].bytes);
  return note_namespace (self, thread);
}

void
weft_perfetto_take_track (WeftPerfettoReader *self, WeftText descriptor)
{
  static const guint names[] = { PB_TRACK_ATRACE_NAME, PB_TRACK_STATIC_NAME, PB_TRACK_NAME };
  WeftProtoField fields[PB_TRACK_N_FIELDS], counter[PB_COUNTER_N_FIELDS];
  WeftPerfettoTrack *track;

  weft_proto_index (descriptor, fields, G_N_ELEMENTS (fields));
  weft_proto_index (fields[PB_TRACK_COUNTER].bytes, counter, G_N_ELEMENTS (counter));
  track = weft_perfetto_get_track (self, fields[PB_TRACK_UUID].value);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (fields[names[i]].bytes.length > 0)
      track->name = weft_perfetto_keep (self, fields[names[i]].bytes);
  if (fields[PB_TRACK_PARENT].number != 0)
    track->parent = weft_perfetto_get_track (self, fields[PB_TRACK_PARENT].value);
  if (fields[PB_TRACK_PROCESS].number != 0)
    track->writer = weft_perfetto_take_process (self, fields[PB_TRACK_PROCESS].bytes);
  if (fields[PB_TRACK_THREAD].number != 0)
    track->writer = weft_perfetto_take_thread (self, fields[PB_TRACK_THREAD].bytes);
  if (counter[PB_COUNTER_MULTIPLIER].value != 0)
    track->multiplier = (gint64) counter[PB_COUNTER_MULTIPLIER].value;
  track->is_incremental |= counter[PB_COUNTER_IS_INCREMENTAL].value != 0;
}

static void
take_flows (GArray *flows, const WeftProtoField *field)
{
  gboolean ends = field->number == PB_TRACK_EVENT_ENDING_FLOWS
                  || field->number == PB_TRACK_EVENT_OLD_ENDING_FLOWS;
  WeftProtoNumbers packed = { .wire = field->number >= PB_TRACK_EVENT_FLOWS ? WEFT_WIRE_FIXED64
                                                                            : WEFT_WIRE_VARINT,
                              .packed = field->bytes };
  WeftPerfettoFlow flow = { field->value, ends ? WEFT_PHASE_FLOW_END : WEFT_PHASE_FLOW_STEP };

  if (field->wire != WEFT_WIRE_BYTES)
    g_array_append_val (flows, flow);
  while (flows->len < G_MAXUINT16 && weft_proto_numbers_next (&packed, &flow.id))
    g_array_append_val (flows, flow);
}

static void
add_category (WeftPerfettoReader *self, WeftTrackBody *body, const char *category)
{
  g_autofree char *joined =
      body->category != NULL && category != NULL && strlen (body->category) < 1024
          ? g_strjoin (",", body->category, category, NULL)
          : NULL;

  if (body->category == NULL)
    body->category = category;
  else if (joined != NULL)
    body->category = weft_perfetto_keep (self, weft_text_of (joined));
}

static void
take_categories (WeftPerfettoReader *self, const WeftSequence *sequence, WeftTrackBody *body,
                 const WeftProtoField *field)
{
  WeftProtoNumbers packed = { .packed = field->bytes };
  guint64 id = field->value;

  if (field->wire != WEFT_WIRE_BYTES)
    add_category (self, body, weft_sequence_look_up (sequence, PB_INTERNED_CATEGORIES, id));
  while (weft_proto_numbers_next (&packed, &id))
    add_category (self, body, weft_sequence_look_up (sequence, PB_INTERNED_CATEGORIES, id));
}

static void
take_legacy (WeftPerfettoReader *self, const WeftSequence *sequence, WeftTrackBody *body,
             WeftText message)
{
  WeftProtoField fields[PB_LEGACY_N_FIELDS];
  guint64 direction;

  weft_proto_index (message, fields, G_N_ELEMENTS (fields));
  direction = fields[PB_LEGACY_FLOW_DIRECTION].value;
  if (direction != 0 && fields[PB_LEGACY_BIND_ID].number != 0)
    g_array_append_vals (
        self->flows,
        &(WeftPerfettoFlow){ fields[PB_LEGACY_BIND_ID].value,
                             weft_chrome_get_flow_phase ((direction & PB_FLOW_IN) != 0,
                                                         (direction & PB_FLOW_OUT) != 0) },
        1);
  if (body->letter != '\0')
    return;

  /* Chrome gives these the track 0, and means the thread that wrote them. */
  if (body->track != NULL && body->track->uuid == 0)
    body->track = sequence->default_track;
  body->is_legacy = TRUE;
  body->letter = (char) fields[PB_LEGACY_PHASE].value;
  body->is_local = fields[PB_LEGACY_LOCAL_ID].number != 0;
  body->value = body->letter == 'X'
                    ? fields[PB_LEGACY_DURATION_US].value
                    : fields[PB_LEGACY_UNSCOPED_ID].value | fields[PB_LEGACY_LOCAL_ID].value
                          | fields[PB_LEGACY_GLOBAL_ID].value;
}

/* What a track event has besides its body. */
enum
{
  HAS_EXTRA_VALUES = 1 << 0,
  HAS_EXTRA_DOUBLE_VALUES = 1 << 1,
  HAS_EXTRA_TRACKS = 1 << 2,
  HAS_TYPED_ARGUMENTS = 1 << 3,
};

static guint
take_field (WeftPerfettoReader *self, const WeftSequence *sequence, WeftTrackBody *body,
            const WeftProtoField *field)
{
  switch (field->number)
    {
    case PB_TRACK_EVENT_TYPE:
      body->letter = field->value <= PB_TYPE_COUNTER ? "\0BEiC"[field->value] : '\0';
      break;
    case PB_TRACK_EVENT_TRACK:
      body->track = weft_perfetto_get_track (self, field->value);
      break;
    case PB_TRACK_EVENT_NAME:
      body->name = weft_perfetto_keep (self, field->bytes);
      break;
    case PB_TRACK_EVENT_NAME_IID:
      body->name = weft_sequence_look_up (sequence, PB_INTERNED_NAMES, field->value);
      break;
    case PB_TRACK_EVENT_CATEGORY:
      add_category (self, body, weft_perfetto_keep (self, field->bytes));
      break;
    case PB_TRACK_EVENT_CATEGORY_IIDS:
      take_categories (self, sequence, body, field);
      break;
    case PB_TRACK_EVENT_ANNOTATION:
      weft_perfetto_append_annotation (self->buffer, sequence, field->bytes);
      break;
    case PB_TRACK_EVENT_COUNTER:
    case PB_TRACK_EVENT_DOUBLE_COUNTER:
      body->value = field->value;
      body->is_real = field->number == PB_TRACK_EVENT_DOUBLE_COUNTER;
      break;
    case PB_TRACK_EVENT_FLOWS:
    case PB_TRACK_EVENT_ENDING_FLOWS:
    case PB_TRACK_EVENT_OLD_FLOWS:
    case PB_TRACK_EVENT_OLD_ENDING_FLOWS:
      take_flows (self->flows, field);
      break;
    case PB_TRACK_EVENT_EXTRA_VALUES:
      return HAS_EXTRA_VALUES;
    case PB_TRACK_EVENT_EXTRA_DOUBLE_VALUES:
      return HAS_EXTRA_DOUBLE_VALUES;
    case PB_TRACK_EVENT_EXTRA_TRACKS:
    case PB_TRACK_EVENT_EXTRA_DOUBLE_TRACKS:
      return HAS_EXTRA_TRACKS;
    default:
      return field->wire == WEFT_WIRE_BYTES ? HAS_TYPED_ARGUMENTS : 0;
    }
  return 0;
}

/* Samples for the tracks that the event lists, or else for those in the sequence's defaults. */
static void
take_extra_values (WeftPerfettoReader *self, const WeftSequence *sequence, WeftText event,
                   WeftClockReading time, guint extras, gboolean is_real)
{
  guint32 tracks_field = is_real ? PB_TRACK_EVENT_EXTRA_DOUBLE_TRACKS : PB_TRACK_EVENT_EXTRA_TRACKS;
  WeftProtoNumbers values = { event,
                              is_real ? PB_TRACK_EVENT_EXTRA_DOUBLE_VALUES
                                      : PB_TRACK_EVENT_EXTRA_VALUES,
                              is_real ? WEFT_WIRE_FIXED64 : WEFT_WIRE_VARINT };
  WeftProtoNumbers tracks = { event, tracks_field };
  const GPtrArray *defaults = sequence->extra_tracks[is_real];
  guint64 value, uuid;

  if (extras & HAS_EXTRA_TRACKS
      && weft_proto_numbers_next (&(WeftProtoNumbers){ event, tracks_field }, &uuid))
    defaults = NULL;

  for (guint i = 0;
       weft_proto_numbers_next (&values, &value) && weft_staging_has_room (&self->staging); i++)
    {
      WeftPerfettoTrack *track = defaults != NULL ? (i < defaults->len ? defaults->pdata[i] : NULL)
                                 : weft_proto_numbers_next (&tracks, &uuid)
                                     ? weft_perfetto_get_track (self, uuid)
                                     : NULL;

      if (track == NULL)
        {
          weft_perfetto_report (self, WEFT_PROBLEM_UNREADABLE_EVENT,
                                _ ("counter values that have no track"));
          return;
        }
      *(WeftTrackBody *) weft_staging_add_body (&self->staging, time.time, sizeof (WeftTrackBody)) =
          (WeftTrackBody){ { time.clock, WEFT_BODY_TRACK },
                           track,
                           .value = value,
                           .generation = sequence->generation,
                           .letter = 'C',
                           .is_real = is_real,
                           .is_extra = TRUE };
      self->has_counters = TRUE;
    }
}

static void
take_extras (WeftPerfettoReader *self, const WeftSequence *sequence, WeftText event,
             WeftClockReading time, guint extras)
{
  if (extras & HAS_EXTRA_VALUES)
    take_extra_values (self, sequence, event, time, extras, FALSE);
  if (extras & HAS_EXTRA_DOUBLE_VALUES)
    take_extra_values (self, sequence, event, time, extras, TRUE);
  if (extras & HAS_TYPED_ARGUMENTS)
    weft_unread_packets_add_arguments (self->unread);
}

void
weft_perfetto_take_track_event (WeftPerfettoReader *self, const WeftSequence *sequence,
                                WeftText event, WeftClockReading time)
{
  WeftTrackBody body = { { time.clock, WEFT_BODY_TRACK },
                         sequence->default_track,
                         .generation = sequence->generation },
                *kept;
  WeftText samples = { 0 }, legacy = { 0 };
  guint extras = 0;
  WeftProtoField field;

  if (self->buffer->len > 0)
    g_string_truncate (self->buffer, 0);
  if (self->flows->len > 0)
    g_array_set_size (self->flows, 0);
  for (const char *start = event.data; weft_proto_take (&event, &field); start = event.data)
    {
      guint extra = 0;

      if (field.number == PB_TRACK_EVENT_LEGACY)
        legacy = field.bytes;
      else
        extras |= extra = take_field (self, sequence, &body, &field);
      /* Chrome puts a sample in nearly every event, so only that part is read again. */
      if (extra & ~HAS_TYPED_ARGUMENTS)
        samples = weft_text_between (samples.data != NULL ? samples.data : start, event.data);
    }
  if (legacy.data != NULL)
    take_legacy (self, sequence, &body, legacy);

  take_extras (self, sequence, samples, time, extras);

  /* The names in Chrome's metadata are in its descriptors too. */
  if (body.letter == 'M' || g_strcmp0 (body.category, WEFT_DERIVED_CATEGORY) == 0)
    return;
  if (g_strcmp0 (body.category, WEFT_PARTIAL_CATEGORY) == 0)
    {
      weft_batch_add_problem (self->batch, (WeftProblem){ WEFT_PROBLEM_PARTIAL_SOURCE });
      return;
    }
  if (event.length > 0 || !weft_chrome_phase_is_known (body.letter))
    {
      weft_perfetto_report (
          self, event.length > 0 ? WEFT_PROBLEM_UNREADABLE_EVENT : WEFT_PROBLEM_UNKNOWN_RECORD,
          g_ascii_isgraph (body.letter) ? weft_perfetto_keep (self, (WeftText){ &body.letter, 1 })
                                        : NULL);
      return;
    }

  if (body.track == NULL)
    body.track = weft_perfetto_get_track (self, 0);
  if (self->buffer->len > 0)
    body.args = weft_staging_keep (&self->staging,
                                   weft_text_of_string (g_string_append_c (self->buffer, '}')))
                    .data;
  body.n_flows = (guint16) MIN (self->flows->len, G_MAXUINT16);
  kept = weft_staging_add_body (&self->staging, time.time,
                                sizeof body + body.n_flows * sizeof (WeftPerfettoFlow));
  *kept = body;
  self->has_counters |= body.letter == 'C' && !body.is_legacy;
  if (body.n_flows > 0)
    memcpy (kept + 1, self->flows->data, body.n_flows * sizeof (WeftPerfettoFlow));
}

static WeftNumber
get_value (const WeftTrackBody *body)
{
  return body->is_real ? weft_number_of_real (weft_counter_value (body->value))
                       : weft_number_of ((gint64) body->value);
}

typedef struct
{
  guint64 key;
  const WeftTrackBody *body;
} LastSample;

#define N_RECENT_SAMPLES 64

static LastSample *
get_last_sample (GHashTable *lasts, LastSample **recent, const WeftTrackBody *body)
{
  LastSample wanted = { weft_id_add (body->track->uuid, body->generation) };
  LastSample **last = &recent[wanted.key % N_RECENT_SAMPLES];

  if ((*last == NULL || (*last)->key != wanted.key)
      && (*last = g_hash_table_lookup (lasts, &wanted)) == NULL)
    g_hash_table_add (lasts, *last = g_memdup2 (&wanted, sizeof wanted));
  return *last;
}

/* In the order of the file, since a value may be a step from the sequence's last. */
void
weft_perfetto_settle_counters (WeftPerfettoReader *self)
{
  g_autoptr (GHashTable) lasts = g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL);
  LastSample *recent[N_RECENT_SAMPLES] = { NULL };

  for (gsize i = 0; self->has_counters && weft_staging_has_event_at (&self->staging, i); i++)
    {
      WeftTrackBody *body = weft_staging_get_body (&self->staging, &self->staging.events[i]);
      const WeftTrackBody *last = NULL;

      if (body->parent.type != WEFT_BODY_TRACK || body->letter != 'C' || body->is_legacy)
        continue;

      if (body->track->is_incremental)
        {
          LastSample *sample = get_last_sample (lasts, recent, body);

          last = sample->body;
          sample->body = body;
        }
      if (body->is_real || (last != NULL && last->is_real))
        {
          body->value = weft_counter_bits (get_value (body).real * (double) body->track->multiplier
                                           + (last != NULL ? get_value (last).real : 0));
          body->is_real = TRUE;
        }
      else
        body->value =
            body->value * (guint64) body->track->multiplier + (last != NULL ? last->value : 0);
    }
}

static WeftRecordWriter *
find_writer (const WeftPerfettoReader *self, const WeftPerfettoTrack *track)
{
  for (guint depth = 0; track != NULL && depth < MAX_TRACK_DEPTH; track = track->parent, depth++)
    if (track->writer != NULL)
      return track->writer;
  return self->nobody;
}

/* Only a thread's own track holds calls. Any other is one on which slices may overlap. */
static void
place_on_track (WeftProgramRecord *record, const WeftPerfettoTrack *track)
{
  record->owner_type = record->writer->is_thread ? WEFT_OWNER_THREAD : WEFT_OWNER_PROCESS;
  if (track->writer != NULL && track->writer->is_thread)
    return;

  record->track =
      track->name != NULL || record->phase != WEFT_PHASE_INSTANT ? track->name : "Instants";
  if (record->lane_kind != WEFT_LANE_CALL)
    return;
  record->lane_kind = WEFT_LANE_ASYNC;
  record->id = weft_id_add (0, track->uuid);
  if (record->phase <= WEFT_PHASE_END)
    record->phase = record->phase == WEFT_PHASE_BEGIN ? WEFT_PHASE_OPEN : WEFT_PHASE_CLOSE;
}

static WeftText
text_or_none (const char *text)
{
  return text != NULL ? weft_text_of (text) : (WeftText){ 0 };
}

void
weft_perfetto_fill_track_record (WeftPerfettoReader *self, const WeftTrackBody *body,
                                 WeftBatch *batch)
{
  WeftRecord *record = &batch->records[batch->n_records - 1];
  const WeftPerfettoFlow *flows = (const WeftPerfettoFlow *) (body + 1);
  WeftProgramRecord *program = &record->program;

  record->kind = WEFT_RECORD_PROGRAM;
  *program = (WeftProgramRecord){ find_writer (self, body->track), text_or_none (body->name),
                                  text_or_none (body->args), body->category };
  program->is_extra = body->is_extra;
  weft_chrome_phase_apply (program, body->letter, body->value, body->is_local);
  if (body->letter == 'C')
    weft_program_record_set_value (program, get_value (body));
  else if (body->letter == 'X')
    program->end =
        MIN (record->time + (gint64) MIN (body->value, WEFT_TIME_MAX / WEFT_US) * WEFT_US,
             WEFT_TIME_MAX - 1);
  /* A process-wide legacy event specifies its own track. */
  if (program->id == 0 && !(body->is_legacy && program->owner_type == WEFT_OWNER_PROCESS))
    place_on_track (program, body->track);
  record->type = &self->track_types[program->phase];

  if (body->is_legacy && body->letter == 'C')
    weft_batch_add_samples (batch);
  for (guint i = 0; i < body->n_flows; i++)
    weft_batch_add_flow (batch, flows[i].phase, weft_id_add (0, flows[i].id));
}

static void
emit_field (const WeftEventRequest *request, WeftText name, WeftText value)
{
  if (value.data != NULL && request->fields != NULL)
    weft_field_visitor_give_printed (name, value, (gpointer) request->fields);
  if (value.data != NULL && request->text != NULL)
    g_string_append_printf (request->text, "%s%.*s=%.*s", request->text->len > 0 ? " " : "",
                            (int) name.length, name.data, (int) value.length, value.data);
}

void
weft_perfetto_describe_track_event (const WeftTrackBody *body, const WeftEventRequest *request)
{
  g_autoptr (GString) name = g_string_new (NULL), buffer = g_string_new (NULL);
  WeftText args = text_or_none (body->args), key, value;

  emit_field (request, weft_text_of ("name"), text_or_none (body->name));
  emit_field (request, weft_text_of ("cat"), text_or_none (body->category));
  emit_field (request, weft_text_of ("track"), text_or_none (body->track->name));
  if (body->letter == 'C' && !body->is_legacy)
    emit_field (request, weft_text_of ("value"),
                weft_text_of (weft_number_format (get_value (body)).text));
  while (body->args != NULL && weft_json_take_member (&args, &key, &value))
    {
      weft_json_unescape (&key, FALSE, g_string_assign (name, "args."));
      emit_field (request, weft_text_of_string (name), weft_json_get_text (value, buffer));
    }
}
