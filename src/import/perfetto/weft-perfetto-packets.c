/* SPDX-License-Identifier: MIT */

/* Packets, and the state that each sequence of them builds up. */

#include "import/input/weft-unpacker.h"
#include "import/perfetto/weft-perfetto-profile.h"
#include "model/weft-description.h"

#include <glib/gi18n.h>

#define MAX_NESTING 2
#define LARGEST_UNPACKED ((gsize) 256 << 20)
#define FIRST_PRIVATE_CLOCK 64
#define LAST_PRIVATE_CLOCK 127
#define MAX_SNAPSHOT_CLOCKS 32
#define MAX_EXTRA_TRACKS 1024

/* It is zeroed for every packet, which is quick only while it is small. */
typedef struct
{
  guint64 timestamp;
  guint32 sequence, flags, clock;
  guint32 payload_number, unread_number;
  gint32 trusted_pid;
  WeftText payload, interned, defaults;
  guint8 has_timestamp, is_remote, was_cleared, follows_loss;
} Packet;

void
weft_perfetto_report (WeftPerfettoReader *self, WeftProblemKind kind, const char *detail)
{
  weft_batch_add_problem (
      self->batch,
      (WeftProblem){ kind, WEFT_WHERE_OFFSET, (gint64) self->packet_offset, .detail = detail });
}

void
weft_perfetto_report_rest (WeftPerfettoReader *self, WeftText rest)
{
  if (rest.length > 0 && self->staging.failure == NULL)
    weft_perfetto_report (self, WEFT_PROBLEM_UNREADABLE_EVENT, NULL);
}

static void
forget_extra_tracks (WeftSequence *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->extra_tracks); i++)
    g_clear_pointer (&self->extra_tracks[i], g_ptr_array_unref);
}

void
weft_sequence_free (WeftSequence *self)
{
  g_hash_table_unref (self->interned);
  g_array_unref (self->clocks);
  forget_extra_tracks (self);
  g_free (self);
}

static WeftSequence *
get_sequence (WeftPerfettoReader *self, guint32 id)
{
  WeftSequence *sequence = self->last_sequence;

  if (sequence == NULL || sequence->id != id)
    sequence = g_hash_table_lookup (self->sequences, &id);
  if (sequence == NULL)
    g_hash_table_add (
        self->sequences,
        sequence = g_memdup2 (
            &(WeftSequence){ id, self->n_generations++, .interned = g_hash_table_new (NULL, NULL),
                             g_array_new (FALSE, FALSE, sizeof (WeftSequenceClock)) },
            sizeof *sequence));
  return self->last_sequence = sequence;
}

const char *
weft_sequence_look_up (const WeftSequence *self, guint table, guint64 id)
{
  return g_hash_table_lookup (self->interned, weft_interned_key (table, id));
}

static void
take_interned (WeftPerfettoReader *self, WeftSequence *sequence, WeftText message)
{
  const guint32 tables = 1U << PB_INTERNED_CATEGORIES | 1U << PB_INTERNED_NAMES
                         | 1U << PB_INTERNED_ANNOTATION_NAMES | 1U << PB_INTERNED_KERNEL_SYMBOLS
                         | 1U << PB_INTERNED_STRINGS;
  const guint32 profile_tables = 1U << PB_INTERNED_FUNCTIONS | 1U << PB_INTERNED_FRAMES
                                 | 1U << PB_INTERNED_CALLSTACKS | 1U << PB_INTERNED_BUILD_IDS
                                 | 1U << PB_INTERNED_PATHS | 1U << PB_INTERNED_MAPPINGS;
  WeftProtoField table, entry[PB_INTERNED_TEXT + 1];

  while (weft_proto_take (&message, &table))
    if (table.number < 32 && profile_tables >> table.number & 1)
      weft_perfetto_intern_for_profile (self, sequence, &table);
    else if (table.number < 32 && tables >> table.number & 1
             && weft_proto_index (table.bytes, entry, G_N_ELEMENTS (entry)))
      g_hash_table_insert (sequence->interned,
                           weft_interned_key (table.number, entry[PB_INTERNED_ID].value),
                           (gpointer) weft_perfetto_keep (self, entry[PB_INTERNED_TEXT].bytes));
}

static void
take_defaults (WeftPerfettoReader *self, WeftSequence *sequence, WeftText message)
{
  WeftProtoField fields[PB_DEFAULTS_CLOCK_ID + 1], event[PB_TRACK_EVENT_TRACK + 1];

  weft_proto_index (message, fields, G_N_ELEMENTS (fields));
  weft_proto_index (fields[PB_DEFAULTS_TRACK_EVENT].bytes, event, G_N_ELEMENTS (event));
  sequence->default_clock = (guint32) fields[PB_DEFAULTS_CLOCK_ID].value;
  if (fields[PB_DEFAULTS_PERF_SAMPLE].number != 0)
    sequence->timebase = weft_perfetto_take_timebase (self, fields[PB_DEFAULTS_PERF_SAMPLE].bytes);
  forget_extra_tracks (sequence);
  for (guint is_real = 0; is_real < G_N_ELEMENTS (sequence->extra_tracks); is_real++)
    {
      WeftProtoNumbers tracks = { fields[PB_DEFAULTS_TRACK_EVENT].bytes,
                                  is_real ? PB_TRACK_EVENT_EXTRA_DOUBLE_TRACKS
                                          : PB_TRACK_EVENT_EXTRA_TRACKS };
      GPtrArray *all = sequence->extra_tracks[is_real] = g_ptr_array_new ();

      for (guint64 uuid; all->len < MAX_EXTRA_TRACKS && weft_proto_numbers_next (&tracks, &uuid);)
        g_ptr_array_add (all, weft_perfetto_get_track (self, uuid));
    }
  if (event[PB_TRACK_EVENT_TRACK].number != 0)
    sequence->default_track = weft_perfetto_get_track (self, event[PB_TRACK_EVENT_TRACK].value);
}

static WeftSequenceClock *
get_clock (WeftPerfettoReader *self, WeftSequence *sequence, guint64 id)
{
  guint64 key = id >= FIRST_PRIVATE_CLOCK && id <= LAST_PRIVATE_CLOCK
                    ? ((guint64) sequence->id + 1) << 32 | id
                    : (guint32) id;
  guint i = 0;

  while (i < sequence->clocks->len
         && g_array_index (sequence->clocks, WeftSequenceClock, i).key != key)
    i++;
  if (i > LAST_PRIVATE_CLOCK)
    g_array_set_size (sequence->clocks, i = 0);
  if (i == sequence->clocks->len)
    g_array_append_vals (sequence->clocks,
                         &(WeftSequenceClock){ key, weft_clocks_number (self->clocks, key), 1 }, 1);
  return &g_array_index (sequence->clocks, WeftSequenceClock, i);
}

static WeftClockReading
read_clock (const WeftSequenceClock *clock, guint64 value)
{
  gint64 time;

  return (WeftClockReading){ clock->number,
                             __builtin_mul_overflow (value, clock->unit, &time) ? -1 : time };
}

static void
take_snapshot (WeftPerfettoReader *self, WeftSequence *sequence, WeftText message)
{
  WeftClockReading readings[MAX_SNAPSHOT_CLOCKS];
  WeftProtoField field, fields[PB_CLOCK_N_FIELDS];
  guint n = 0;

  while (weft_proto_take (&message, &field))
    if (field.number == PB_SNAPSHOT_PRIMARY && field.value != 0)
      self->primary_clock = field.value;
    else if (field.number == PB_SNAPSHOT_CLOCK && n < MAX_SNAPSHOT_CLOCKS
             && weft_proto_index (field.bytes, fields, G_N_ELEMENTS (fields)))
      {
        WeftSequenceClock *clock = get_clock (self, sequence, fields[PB_CLOCK_ID].value);

        clock->unit = (gint64) MAX (fields[PB_CLOCK_UNIT].value, 1);
        clock->is_incremental = fields[PB_CLOCK_IS_INCREMENTAL].value != 0;
        clock->last = fields[PB_CLOCK_TIMESTAMP].value;
        readings[n++] = read_clock (clock, clock->last);
      }
  weft_clocks_add_snapshot (self->clocks, readings, n);
}

/* Every packet with a time moves an incremental clock on, whatever else it holds. */
static WeftClockReading
take_time (WeftPerfettoReader *self, WeftSequence *sequence, const Packet *packet)
{
  WeftSequenceClock *clock = get_clock (self, sequence,
                                        packet->clock != 0             ? packet->clock
                                        : sequence->default_clock != 0 ? sequence->default_clock
                                                                       : WEFT_CLOCK_BOOT);

  if (!packet->has_timestamp)
    return (WeftClockReading){ clock->number, -1 };
  return read_clock (clock,
                     clock->is_incremental ? clock->last += packet->timestamp : packet->timestamp);
}

static void
describe_system (WeftPerfettoReader *self, const char *key, const WeftText *words, guint n_words)
{
  if (self->description->len > WEFT_LONGEST_DESCRIPTION)
    return;
  g_string_append_printf (self->description, "system %s", key);
  for (guint i = 0; i < n_words; i++)
    {
      g_autofree char *word = words[i].length > 0
                                  ? weft_shorten (weft_text_dup_utf8 (words[i]), WEFT_LONGEST_LINE)
                                  : NULL;

      if (word != NULL)
        g_string_append_printf (self->description, " %s", g_strdelimit (word, "\n", ' '));
    }
  g_string_append_c (self->description, '\n');
}

static void
take_system_info (WeftPerfettoReader *self, WeftText message)
{
  WeftProtoField fields[PB_SYSTEM_N_CPUS + 1], names[PB_UTSNAME_MACHINE + 1];
  WeftText release;
  gint64 major, minor;

  weft_proto_index (message, fields, G_N_ELEMENTS (fields));
  weft_proto_index (fields[PB_SYSTEM_UTSNAME].bytes, names, G_N_ELEMENTS (names));
  release = names[PB_UTSNAME_RELEASE].bytes;
  major = weft_text_to_number (weft_text_split (&release, '.'));
  if (weft_text_is (names[PB_UTSNAME_SYSNAME].bytes, "Linux") && major > 0 && major < 100
      && weft_scan_digits (release.data, weft_text_end (release), &minor) != NULL && minor < 1000)
    self->kernel_version = (guint) WEFT_KERNEL_VERSION (major, minor);

  /* Weft's own exports name no machine, and their release only says how states are numbered. */
  if (names[PB_UTSNAME_MACHINE].bytes.length > 0)
    describe_system (self, "kernel",
                     (WeftText[]){ names[PB_UTSNAME_SYSNAME].bytes, names[PB_UTSNAME_RELEASE].bytes,
                                   names[PB_UTSNAME_MACHINE].bytes },
                     3);
  if (fields[PB_SYSTEM_ANDROID_BUILD].bytes.length > 0)
    describe_system (self, "os", &fields[PB_SYSTEM_ANDROID_BUILD].bytes, 1);
}

/* The kernel's counts as the recording starts, and as it ends. */
static void
take_stats (WeftPerfettoReader *self, WeftText message)
{
  WeftProtoField field, fields[PB_CPU_STATS_DROPPED + 1];
  guint64 phase = 0, lost = 0;

  while (weft_proto_take (&message, &field))
    if (field.number == PB_STATS_PHASE)
      phase = field.value;
    else if (field.number == PB_STATS_CPU
             && weft_proto_index (field.bytes, fields, G_N_ELEMENTS (fields)))
      lost += (guint32) fields[PB_CPU_STATS_OVERRUN].value
              + (guint64) (guint32) fields[PB_CPU_STATS_DROPPED].value;

  if (phase == 1)
    self->lost_at_start = (gint64) lost;
  else if (phase == 2 && self->lost_at_start >= 0 && (gint64) lost > self->lost_at_start)
    weft_batch_add_problem (
        self->batch,
        (WeftProblem){ WEFT_PROBLEM_LOST_EVENTS, .events = lost - (guint64) self->lost_at_start });
}

static void
take_compressed (WeftPerfettoReader *self, const Packet *packet, guint depth)
{
  g_autoptr (GByteArray) unpacked = g_byte_array_new ();
  gboolean is_whole =
      depth < MAX_NESTING
      && weft_unpack (packet->payload_number == PB_PACKET_COMPRESSED ? WEFT_PACKED_ZLIB
                                                                     : WEFT_PACKED_ZSTD,
                      packet->payload, LARGEST_UNPACKED, unpacked);
  WeftText rest = { (const char *) unpacked->data, unpacked->len };

  self->n_unpacked += unpacked->len;
  if (!weft_byte_source_may_unpack (self->store, self->n_unpacked, &self->staging.failure))
    return;
  weft_perfetto_take_packets (self, &rest, depth + 1);
  if (self->staging.failure != NULL)
    return;
  if (!is_whole || rest.length > 0)
    weft_perfetto_report (self, WEFT_PROBLEM_DAMAGED_CONTAINER,
                          _ ("compressed packets are damaged, or too large"));
}

static void
take_own_thread (WeftPerfettoReader *self, WeftSequence *sequence, WeftText descriptor)
{
  WeftProtoField fields[PB_THREAD_N_FIELDS];

  weft_proto_index (descriptor, fields, G_N_ELEMENTS (fields));
  sequence->reference_us = fields[PB_THREAD_REFERENCE_US].value;
  sequence->default_track =
      weft_perfetto_get_track (self, weft_id_add (PB_PACKET_THREAD_DESCRIPTOR, sequence->id));
  sequence->default_track->writer = weft_perfetto_take_thread (self, descriptor);
}

static void
take_description (WeftPerfettoReader *self, WeftText lines)
{
  g_autofree char *text = NULL;

  if (self->description->len + lines.length > WEFT_LONGEST_DESCRIPTION)
    {
      weft_perfetto_report (self, WEFT_PROBLEM_SKIPPED_PART,
                            _ ("the excerpt’s notes, which are too large"));
      return;
    }
  text = weft_text_dup_utf8 (lines);
  g_string_append (self->description, text);
}

static void
take_payload (WeftPerfettoReader *self, WeftSequence *sequence, const Packet *packet,
              WeftClockReading time)
{
  if (packet->payload_number == PB_PACKET_TRACK_EVENT)
    weft_perfetto_take_track_event (self, sequence, packet->payload, time);
  else if (packet->payload_number == PB_PACKET_FTRACE_EVENTS)
    weft_perfetto_take_bundle (self, sequence, packet->payload);
  else if (packet->payload_number == PB_PACKET_TRACK_DESCRIPTOR)
    weft_perfetto_take_track (self, packet->payload);
  else if (packet->payload_number == PB_PACKET_PROCESS_TREE)
    weft_perfetto_take_process_tree (self, packet->payload);
  else if (packet->payload_number == PB_PACKET_GENERIC_TREE)
    weft_perfetto_take_generic_tree (self, packet->payload);
  else if (packet->payload_number == PB_PACKET_WEFT_DESCRIPTION)
    take_description (self, packet->payload);
  else if (packet->payload_number >= PB_PACKET_GENERIC_TASK_STATE)
    weft_perfetto_take_kernel_packet (self, WEFT_PERFETTO_PACKET_EVENT (packet->payload_number),
                                      packet->payload, time);
  else if (packet->payload_number == PB_PACKET_FRAME_TIMELINE)
    weft_perfetto_take_frame_event (self, packet->payload, time);
  else if (packet->payload_number == PB_PACKET_ANDROID_LOG)
    weft_perfetto_take_log (self, packet->payload);
  else if (packet->payload_number == PB_PACKET_CPU_INFO)
    weft_perfetto_take_cpu_info (self, packet->payload, time);
  else if (packet->payload_number == PB_PACKET_POWER_RAILS)
    weft_perfetto_take_power_rails (self, packet->payload, time);
  else if (packet->payload_number == PB_PACKET_BATTERY)
    weft_perfetto_take_battery (self, packet->payload, time);
  else if (packet->payload_number == PB_PACKET_SYS_STATS)
    weft_perfetto_take_sys_stats (self, packet->payload, time);
  else if (packet->payload_number == PB_PACKET_PROCESS_STATS)
    weft_perfetto_take_process_stats (self, packet->payload, time);
  else if (packet->payload_number == PB_PACKET_CLOCK_SNAPSHOT)
    take_snapshot (self, sequence, packet->payload);
  else if (packet->payload_number == PB_PACKET_SYSTEM_INFO)
    take_system_info (self, packet->payload);
  else if (packet->payload_number == PB_PACKET_FTRACE_STATS)
    take_stats (self, packet->payload);
  else if (packet->payload_number == PB_PACKET_PROCESS_DESCRIPTOR)
    weft_perfetto_take_process (self, packet->payload);
  else if (packet->payload_number == PB_PACKET_THREAD_DESCRIPTOR)
    take_own_thread (self, sequence, packet->payload);
  else if (packet->payload_number == PB_PACKET_PERF_SAMPLE)
    weft_perfetto_take_sample (self, sequence, packet->payload, time);
  else if (packet->payload_number == PB_PACKET_STREAMED_SAMPLES)
    weft_perfetto_take_streamed_samples (self, sequence, packet->payload,
                                         get_clock (self, sequence, WEFT_CLOCK_MONOTONIC)->number);
  else if (packet->payload_number == PB_PACKET_MODULE_SYMBOLS)
    weft_perfetto_take_module_symbols (self, packet->payload);
  else if (packet->payload_number == PB_PACKET_DEOBFUSCATION)
    weft_perfetto_take_deobfuscation (self, packet->payload);
}

static gboolean
is_payload (guint64 number)
{
  switch (number)
    {
    case PB_PACKET_FTRACE_EVENTS:
    case PB_PACKET_PROCESS_TREE:
    case PB_PACKET_CLOCK_SNAPSHOT:
    case PB_PACKET_TRACK_EVENT:
    case PB_PACKET_FTRACE_STATS:
    case PB_PACKET_PROCESS_DESCRIPTOR:
    case PB_PACKET_THREAD_DESCRIPTOR:
    case PB_PACKET_SYSTEM_INFO:
    case PB_PACKET_COMPRESSED:
    case PB_PACKET_TRACK_DESCRIPTOR:
    case PB_PACKET_ANDROID_LOG:
    case PB_PACKET_CPU_INFO:
    case PB_PACKET_POWER_RAILS:
    case PB_PACKET_BATTERY:
    case PB_PACKET_SYS_STATS:
    case PB_PACKET_PROCESS_STATS:
    case PB_PACKET_FRAME_TIMELINE:
    case PB_PACKET_PERF_SAMPLE:
    case PB_PACKET_STREAMED_SAMPLES:
    case PB_PACKET_MODULE_SYMBOLS:
    case PB_PACKET_DEOBFUSCATION:
    case PB_PACKET_GENERIC_TASK_STATE:
    case PB_PACKET_GENERIC_FREQUENCY:
    case PB_PACKET_GENERIC_RENAME:
    case PB_PACKET_GENERIC_TREE:
    case PB_PACKET_ZSTD_COMPRESSED:
    case PB_PACKET_WEFT_DESCRIPTION:
      return TRUE;
    default:
      return FALSE;
    }
}

/* FALSE if the field is one that is known, and is of the wrong kind. */
static inline gboolean
note_field (Packet *self, const WeftProtoField *field)
{
  gboolean is_bytes = field->wire == WEFT_WIRE_BYTES;

  switch (field->number)
    {
    case PB_PACKET_TIMESTAMP:
      self->timestamp = field->value;
      self->has_timestamp = TRUE;
      return !is_bytes;
    case PB_PACKET_SEQUENCE_ID:
      self->sequence = (guint32) field->value;
      return !is_bytes;
    case PB_PACKET_SEQUENCE_FLAGS:
      self->flags = (guint32) field->value;
      return !is_bytes;
    case PB_PACKET_CLOCK_ID:
      self->clock = (guint32) field->value;
      return !is_bytes;
    case PB_PACKET_TRUSTED_PID:
      self->trusted_pid = (gint32) field->value;
      return !is_bytes;
    case PB_PACKET_MACHINE_ID:
      self->is_remote = field->value != 0;
      return !is_bytes;
    case PB_PACKET_STATE_CLEARED:
      self->was_cleared = field->value != 0;
      return !is_bytes;
    case PB_PACKET_PREVIOUS_DROPPED:
      self->follows_loss = field->value != 0;
      return !is_bytes;
    case PB_PACKET_INTERNED_DATA:
      self->interned = field->bytes;
      return is_bytes;
    case PB_PACKET_DEFAULTS:
      self->defaults = field->bytes;
      return is_bytes;
    default:
      if (is_payload (field->number))
        {
          self->payload_number = field->number;
          self->payload = field->bytes;
          return is_bytes;
        }
      if (is_bytes)
        self->unread_number = field->number;
      return TRUE;
    }
}

/* FALSE if the packet depends on incremental state that was lost. */
static gboolean
update_sequence (WeftPerfettoReader *self, WeftSequence *sequence, const Packet *packet)
{
  if (packet->follows_loss && sequence->has_packets)
    {
      weft_perfetto_report (self, WEFT_PROBLEM_LOST_PACKETS, NULL);
      sequence->has_state = FALSE;
      if (sequence->has_bundles)
        weft_perfetto_lose_bundles (self);
    }
  sequence->has_packets = TRUE;

  if (packet->was_cleared || packet->flags & PB_SEQUENCE_CLEARED)
    {
      g_hash_table_remove_all (sequence->interned);
      sequence->default_clock = 0;
      sequence->default_track = NULL;
      forget_extra_tracks (sequence);
      sequence->generation = self->n_generations++;
      sequence->has_state = TRUE;
    }
  if (packet->flags & PB_SEQUENCE_NEEDS_STATE && !sequence->has_state)
    return FALSE;

  if (packet->defaults.data != NULL)
    take_defaults (self, sequence, packet->defaults);
  if (packet->interned.data != NULL)
    take_interned (self, sequence, packet->interned);
  return TRUE;
}

static void
take_packet (WeftPerfettoReader *self, WeftText message, guint depth)
{
  gboolean is_sound = TRUE;
  Packet packet = { 0 };
  WeftSequence *sequence;
  WeftProtoField field;

  while (weft_proto_take (&message, &field))
    is_sound &= note_field (&packet, &field);

  self->trusted_pid = packet.trusted_pid;
  if (packet.payload_number != PB_PACKET_COMPRESSED
      && packet.payload_number != PB_PACKET_ZSTD_COMPRESSED)
    weft_unread_packets_add (self->unread, packet.unread_number);

  if (!is_sound || message.length > 0)
    weft_perfetto_report (self, WEFT_PROBLEM_UNREADABLE_EVENT, NULL);
  else if (packet.is_remote)
    weft_perfetto_report (self, WEFT_PROBLEM_SKIPPED_PART, _ ("packets from another machine"));
  else if (packet.payload_number == PB_PACKET_COMPRESSED
           || packet.payload_number == PB_PACKET_ZSTD_COMPRESSED)
    take_compressed (self, &packet, depth);
  else if (update_sequence (self, sequence = get_sequence (self, packet.sequence), &packet))
    take_payload (self, sequence, &packet, take_time (self, sequence, &packet));
  else if (packet.payload_number != 0)
    weft_perfetto_report (self, WEFT_PROBLEM_LOST_PACKETS, NULL);
}

void
weft_perfetto_take_packets (WeftPerfettoReader *self, WeftText *rest, guint depth)
{
  WeftProtoField field;

  for (const char *start = rest->data;
       weft_staging_has_room (&self->staging) && weft_proto_take (rest, &field); start = rest->data)
    {
      if (field.number == PB_TRACE_PACKET)
        take_packet (self, field.bytes, depth);
      if (depth == 0)
        self->packet_offset += (guint64) (rest->data - start);
    }
}
