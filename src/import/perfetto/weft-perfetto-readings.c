/* SPDX-License-Identifier: MIT */

/* The counters that the recorder polls: power rails, the battery, the system's and the processes'.
 * Each reading becomes an event that has no CPU. */

#include "import/perfetto/weft-perfetto-private.h"

/* The fields that are added to Perfetto's: see weft_perfetto_events. */
#define KEY_NAME 3
#define RAIL_NAME 4
#define RAIL_SUBSYSTEM 5

static void
add_event (WeftPerfettoReader *self, guint32 number, WeftClockReading time)
{
  weft_perfetto_take_kernel_packet (self, number, weft_text_of_string (self->buffer), time);
}

/* Adds the message as an event, with only the fields that are listed. FALSE if it has others. */
static gboolean
take_listed_fields (WeftPerfettoReader *self, guint32 number, WeftText message,
                    WeftClockReading time)
{
  const WeftListedType *listed = weft_perfetto_ensure_type (self, number);
  gboolean is_whole = TRUE;
  WeftProtoField field;

  if (message.data == NULL || !weft_listed_type_fits (listed, message))
    {
      weft_perfetto_report (self, WEFT_PROBLEM_UNREADABLE_EVENT, NULL);
      return TRUE;
    }

  g_string_truncate (self->buffer, 0);
  for (const char *start = message.data; weft_proto_take (&message, &field); start = message.data)
    if (field.number < listed->schema.n_fields)
      g_string_append_len (self->buffer, start, message.data - start);
    else
      is_whole = FALSE;
  add_event (self, number, time);
  return is_whole;
}

/* Its first three fields. FALSE, with the problem reported, if it is damaged or has no key. */
static gboolean
index_entry (WeftPerfettoReader *self, const WeftProtoField *entry, WeftProtoField fields[4])
{
  gboolean is_sound = entry->wire == WEFT_WIRE_BYTES && weft_proto_index (entry->bytes, fields, 4)
                      && fields[1].wire == WEFT_WIRE_VARINT;

  if (!is_sound)
    weft_perfetto_report (self, WEFT_PROBLEM_UNREADABLE_EVENT, NULL);
  return is_sound;
}

static void
put_rail_names (GString *event, GBytes *descriptor)
{
  WeftProtoField fields[PB_RAIL_SUBSYSTEM + 1];

  weft_proto_index (weft_text_of_bytes (descriptor), fields, G_N_ELEMENTS (fields));
  if (fields[PB_RAIL_NAME].bytes.length > 0)
    weft_proto_put_bytes (event, RAIL_NAME, fields[PB_RAIL_NAME].bytes);
  if (fields[PB_RAIL_SUBSYSTEM].bytes.length > 0)
    weft_proto_put_bytes (event, RAIL_SUBSYSTEM, fields[PB_RAIL_SUBSYSTEM].bytes);
}

static void
take_energy (WeftPerfettoReader *self, const WeftProtoField *fields, WeftClockReading time)
{
  guint32 index = (guint32) fields[PB_ENERGY_INDEX].value;
  GBytes *descriptor = g_hash_table_lookup (self->rails, GUINT_TO_POINTER (index));
  guint64 ms = fields[PB_ENERGY_TIMESTAMP_MS].value;
  GString *event = g_string_truncate (self->buffer, 0);

  if (ms != 0)
    time = (WeftClockReading){ weft_clocks_number (self->clocks, WEFT_CLOCK_BOOT),
                               ms < WEFT_TIME_MAX / WEFT_MS ? (gint64) ms * WEFT_MS : -1 };
  weft_proto_put_number (event, PB_ENERGY_INDEX, index);
  if (fields[PB_ENERGY_VALUE].number != 0 && fields[PB_ENERGY_VALUE].wire == WEFT_WIRE_VARINT)
    weft_proto_put_number (event, PB_ENERGY_VALUE, fields[PB_ENERGY_VALUE].value);
  if (descriptor != NULL)
    put_rail_names (event, descriptor);
  add_event (self, WEFT_PERFETTO_RAIL_EVENT, time);
}

void
weft_perfetto_take_power_rails (WeftPerfettoReader *self, WeftText message, WeftClockReading time)
{
  WeftProtoField entry, fields[4];

  for (WeftText rest = message; weft_proto_take (&rest, &entry);)
    if (entry.number == PB_RAILS_DESCRIPTOR && index_entry (self, &entry, fields))
      g_hash_table_insert (self->rails, GUINT_TO_POINTER ((guint32) fields[PB_RAIL_INDEX].value),
                           g_bytes_new (entry.bytes.data, entry.bytes.length));

  while (weft_staging_has_room (&self->staging) && weft_proto_take (&message, &entry))
    if (entry.number == PB_RAILS_ENERGY && index_entry (self, &entry, fields))
      take_energy (self, fields, time);
  weft_perfetto_report_rest (self, message);
}

void
weft_perfetto_take_battery (WeftPerfettoReader *self, WeftText message, WeftClockReading time)
{
  if (!take_listed_fields (self, WEFT_PERFETTO_BATTERY_EVENT, message, time))
    weft_unread_packets_add_part (self->unread, PB_PACKET_BATTERY);
}

void
weft_perfetto_take_process_stats (WeftPerfettoReader *self, WeftText message, WeftClockReading time)
{
  gboolean is_whole = TRUE;
  WeftProtoField entry;

  while (weft_staging_has_room (&self->staging) && weft_proto_take (&message, &entry))
    if (entry.number == PB_PROCESS_STATS_PROCESS)
      is_whole &= take_listed_fields (self, WEFT_PERFETTO_PROCESS_EVENT, entry.bytes, time);
  weft_perfetto_report_rest (self, message);
  if (!is_whole)
    weft_unread_packets_add_part (self->unread, PB_PACKET_PROCESS_STATS);
}

/* FALSE if its key is newer than Weft. */
static gboolean
take_keyed_value (WeftPerfettoReader *self, const WeftProtoField *entry, WeftClockReading time)
{
  GString *event = g_string_truncate (self->buffer, 0);
  WeftProtoField fields[4];
  WeftText name;

  if (!index_entry (self, entry, fields))
    return TRUE;
  name = weft_perfetto_get_key_name (entry->number, fields[PB_SYS_KEY].value);
  if (name.data == NULL)
    return FALSE;

  weft_proto_put_number (event, PB_SYS_KEY, fields[PB_SYS_KEY].value);
  if (fields[PB_SYS_VALUE].number != 0 && fields[PB_SYS_VALUE].wire == WEFT_WIRE_VARINT)
    weft_proto_put_number (event, PB_SYS_VALUE, fields[PB_SYS_VALUE].value);
  weft_proto_put_bytes (event, KEY_NAME, name);
  add_event (self, WEFT_PERFETTO_SYS_EVENT (entry->number), time);
  return TRUE;
}

/* The list has a speed for each CPU or GPU, in their order. */
static void
take_speeds (WeftPerfettoReader *self, WeftProtoNumbers speeds, WeftClockReading time)
{
  guint64 speed;

  for (guint id = 0; id < WEFT_MAX_CPUS && weft_staging_has_room (&self->staging)
                     && weft_proto_numbers_next (&speeds, &speed);
       id++)
    {
      weft_proto_put_number (g_string_truncate (self->buffer, 0), PB_SYS_KEY, id);
      weft_proto_put_number (self->buffer, PB_SYS_VALUE, speed);
      add_event (self, WEFT_PERFETTO_SYS_EVENT (speeds.number), time);
    }
}

void
weft_perfetto_take_sys_stats (WeftPerfettoReader *self, WeftText message, WeftClockReading time)
{
  gboolean is_whole = TRUE;
  WeftProtoField entry;

  take_speeds (self, (WeftProtoNumbers){ message, PB_SYS_CPUFREQ }, time);
  take_speeds (self, (WeftProtoNumbers){ message, PB_SYS_GPUFREQ }, time);
  while (weft_staging_has_room (&self->staging) && weft_proto_take (&message, &entry))
    switch (entry.number)
      {
      case PB_SYS_MEMINFO:
      case PB_SYS_VMSTAT:
      case PB_SYS_PSI:
        is_whole &= take_keyed_value (self, &entry, time);
        break;
      case PB_SYS_DEVFREQ:
      case PB_SYS_THERMAL_ZONE:
        is_whole &=
            take_listed_fields (self, WEFT_PERFETTO_SYS_EVENT (entry.number), entry.bytes, time);
        break;
      case PB_SYS_CPUFREQ:
      case PB_SYS_GPUFREQ:
      case PB_SYS_COLLECTION_END:
        break;
      default:
        is_whole = FALSE;
      }
  weft_perfetto_report_rest (self, message);
  if (!is_whole)
    weft_unread_packets_add_part (self->unread, PB_PACKET_SYS_STATS);
}
