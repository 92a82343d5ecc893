/* SPDX-License-Identifier: MIT */

/* A bundle: the kernel's events from one CPU, as messages and as parallel arrays. */

#include "import/binary/weft-event-flags.h"
#include "import/perfetto/weft-perfetto-private.h"

#include <glib/gi18n.h>

/* Keys for the kernel's own clocks, apart from every id that a snapshot can have. */
#define KERNEL_CLOCK(kind) (G_MAXUINT64 - (kind))
#define CLOCK_MONOTONIC_RAW_ID 5
#define KERNEL_MONOTONIC_RAW 4

typedef struct
{
  WeftPerfettoReader *reader;
  const WeftSequence *sequence;
  guint32 clock;
  guint16 cpu;
  WeftKernelBody *earliest;
  gint64 earliest_time;
} Bundle;

/* They may be WEFT_UNKNOWN. */
static void
set_flags (WeftKernelBody *body, gint64 flags)
{
  body->flags = (guint8) flags;
  body->context = weft_context_of_flags (flags);
}

static WeftKernelBody *
add_body (Bundle *self, guint64 time, WeftBodyType type, guint32 number, WeftText bytes)
{
  WeftKernelBody *body =
      weft_staging_add_body (&self->reader->staging, (gint64) time, sizeof *body + bytes.length);

  *body = (WeftKernelBody){ { self->clock, type },  NULL, number,
                            (guint32) bytes.length, -1,   self->cpu };
  if (bytes.length > 0)
    memcpy (body + 1, bytes.data, bytes.length);
  if (self->earliest == NULL || (gint64) time < self->earliest_time)
    {
      self->earliest = body;
      self->earliest_time = (gint64) time;
    }
  return body;
}

/* Interned ids hold only for now, so a symbol is looked up at once. */
static const char *
find_symbol (const Bundle *self, guint field, WeftText message)
{
  WeftProtoField fields[WEFT_PERFETTO_MAX_FIELDS];

  weft_proto_index (message, fields, field + 1);
  return weft_sequence_look_up (self->sequence, PB_INTERNED_KERNEL_SYMBOLS, fields[field].value);
}

static WeftKernelBody *
add_message (Bundle *self, guint64 time, guint32 number, WeftText message)
{
  WeftListedType *listed = weft_perfetto_ensure_type (self->reader, number);
  WeftKernelBody *body;
  gboolean fits;

  /* A driver's event that turns out not to be a mark is known only by its number. */
  if (listed == NULL || listed->type->wrapper != WEFT_WRAPPER_NONE)
    return add_body (self, time,
                     number == PB_EVENT_GENERIC ? WEFT_BODY_GENERIC : WEFT_BODY_NUMBERED, number,
                     message);

  fits = weft_listed_type_fits (listed, message);
  listed->n_events++;
  listed->n_misfits += !fits;
  body = add_body (self, time, fits ? WEFT_BODY_LISTED : WEFT_BODY_MISMATCHED, number, message);
  if (fits && listed->symbol_field != 0)
    body->symbol = find_symbol (self, listed->symbol_field, message);
  return body;
}

void
weft_perfetto_take_kernel_packet (WeftPerfettoReader *self, guint32 number, WeftText message,
                                  WeftClockReading time)
{
  add_message (&(Bundle){ self, NULL, time.clock, WEFT_NO_CPU }, (guint64) time.time, number,
               message);
}

static void
take_event (Bundle *self, WeftText message)
{
  WeftProtoField field, common[PB_EVENT_FLAGS + 1] = { 0 }, event = { 0 };
  WeftKernelBody *body;
  WeftText mark;

  while (weft_proto_take (&message, &field))
    if (field.wire == WEFT_WIRE_BYTES)
      event = field;
    else if (field.number < G_N_ELEMENTS (common))
      common[field.number] = field;
  if (message.length > 0 || event.number == 0
      || (event.number >= WEFT_PERFETTO_PACKET_EVENT (0) && event.number < WEFT_PERFETTO_MAX_LISTED)
      || common[PB_EVENT_TIMESTAMP].number == 0)
    {
      weft_perfetto_report (self->reader, WEFT_PROBLEM_UNREADABLE_EVENT, NULL);
      return;
    }

  mark = weft_perfetto_get_mark (&event, self->reader->buffer);
  body = mark.data != NULL
             ? add_body (self, common[PB_EVENT_TIMESTAMP].value, WEFT_BODY_MARK, event.number, mark)
             : add_message (self, common[PB_EVENT_TIMESTAMP].value, event.number, event.bytes);
  body->tid = common[PB_EVENT_PID].number != 0 ? (gint32) common[PB_EVENT_PID].value : -1;
  set_flags (body, common[PB_EVENT_FLAGS].number != 0 ? (gint64) common[PB_EVENT_FLAGS].value
                                                      : WEFT_UNKNOWN);
}

/* `columns` are the fields with the times, the pids, the priorities, the names, and the states or
 * the target CPUs. */
static void
take_arrays (Bundle *self, WeftText message, const GPtrArray *names, guint32 number,
             const guint32 columns[5])
{
  WeftProtoNumbers arrays[5],
      flags = { message, number == PB_EVENT_WAKING ? PB_COMPACT_WAKING_FLAGS : 0 };
  guint64 values[5], time = 0;
  guint n_read;

  for (guint i = 0; i < G_N_ELEMENTS (arrays); i++)
    arrays[i] = (WeftProtoNumbers){ message, columns[i] };

  do
    {
      n_read = 0;
      for (guint i = 0; i < G_N_ELEMENTS (arrays); i++)
        n_read += weft_proto_numbers_next (&arrays[i], &values[i]);
      if (n_read == G_N_ELEMENTS (arrays))
        {
          WeftCompactEvent event = { values[3] < names->len ? names->pdata[values[3]] : NULL, NULL,
                                     values[4], (gint32) values[1], (gint32) values[2] };
          WeftKernelBody *body = add_body (self, time += values[0], WEFT_BODY_COMPACT, number,
                                           (WeftText){ (const char *) &event, sizeof event });

          set_flags (body, weft_proto_numbers_next (&flags, &values[0]) ? (gint64) values[0]
                                                                        : WEFT_UNKNOWN);
        }
    }
  while (n_read == G_N_ELEMENTS (arrays) && weft_staging_has_room (&self->reader->staging));

  if (n_read % G_N_ELEMENTS (arrays) != 0)
    weft_perfetto_report (self->reader, WEFT_PROBLEM_UNREADABLE_EVENT,
                          _ ("the arrays of compact scheduling differ in length"));
}

static void
take_compact (Bundle *self, WeftText message)
{
  static const guint32 switches[] = { PB_COMPACT_SWITCH_TIMESTAMP, PB_COMPACT_SWITCH_NEXT_PID,
                                      PB_COMPACT_SWITCH_NEXT_PRIO, PB_COMPACT_SWITCH_COMM,
                                      PB_COMPACT_SWITCH_PREV_STATE };
  static const guint32 wakings[] = { PB_COMPACT_WAKING_TIMESTAMP, PB_COMPACT_WAKING_PID,
                                     PB_COMPACT_WAKING_PRIO, PB_COMPACT_WAKING_COMM,
                                     PB_COMPACT_WAKING_TARGET_CPU };
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  WeftProtoField field;

  for (WeftText rest = message; weft_proto_take (&rest, &field);)
    if (field.number == PB_COMPACT_INTERN_TABLE)
      g_ptr_array_add (names, (gpointer) weft_perfetto_keep (self->reader, field.bytes));
  take_arrays (self, message, names, PB_EVENT_WAKING, wakings);
  take_arrays (self, message, names, PB_EVENT_SWITCH, switches);
}

static void
take_descriptor (WeftPerfettoReader *self, WeftText message)
{
  WeftProtoField fields[3];

  if (weft_proto_index (message, fields, G_N_ELEMENTS (fields)))
    g_hash_table_insert (self->descriptors, GUINT_TO_POINTER ((guint32) fields[1].value),
                         g_bytes_new (fields[2].bytes.data, fields[2].bytes.length));
}

/* A bundle on one of the kernel's own clocks carries one more snapshot. */
static guint32
take_clock (WeftPerfettoReader *self, const WeftProtoField *fields)
{
  guint64 kind = (guint32) fields[PB_BUNDLE_CLOCK].value;
  guint32 clock =
      weft_clocks_number (self->clocks, kind == 0                      ? WEFT_CLOCK_BOOT
                                        : kind == KERNEL_MONOTONIC_RAW ? CLOCK_MONOTONIC_RAW_ID
                                                                       : KERNEL_CLOCK (kind));

  if (kind != 0 && fields[PB_BUNDLE_FTRACE_TIMESTAMP].value != 0
      && fields[PB_BUNDLE_BOOT_TIMESTAMP].value != 0)
    weft_clocks_add_snapshot (
        self->clocks,
        (WeftClockReading[]){ { clock, (gint64) fields[PB_BUNDLE_FTRACE_TIMESTAMP].value },
                              { weft_clocks_number (self->clocks, WEFT_CLOCK_BOOT),
                                (gint64) fields[PB_BUNDLE_BOOT_TIMESTAMP].value } },
        2);
  return clock;
}

static void
note_losses (Bundle *self, const WeftProtoField *fields)
{
  GArray *starts = self->reader->cpu_starts;
  WeftCpuStart *start = &g_array_index (
      g_array_set_size (starts, MAX (starts->len, self->cpu + 1U)), WeftCpuStart, self->cpu);

  if (fields[PB_BUNDLE_LOST_EVENTS].value != 0 || fields[PB_BUNDLE_ERROR].number != 0)
    {
      weft_perfetto_report (self->reader,
                            fields[PB_BUNDLE_ERROR].number != 0 ? WEFT_PROBLEM_BAD_PAGE
                                                                : WEFT_PROBLEM_LOST_EVENTS,
                            NULL);
      start->has_loss = TRUE;
    }
  if (self->earliest == NULL)
    return;

  self->earliest->follows_loss = (guint8) start->has_loss;
  start->has_loss = FALSE;
  if (start->first == NULL)
    *start = (WeftCpuStart){ self->earliest, self->earliest_time,
                             (gint64) MAX (fields[PB_BUNDLE_PREVIOUS_END].value,
                                           fields[PB_BUNDLE_LAST_READ].value) };
}

/* Packets that were dropped may have been any CPU's. */
void
weft_perfetto_lose_bundles (WeftPerfettoReader *self)
{
  for (guint cpu = 0; cpu < self->cpu_starts->len; cpu++)
    g_array_index (self->cpu_starts, WeftCpuStart, cpu).has_loss |=
        g_array_index (self->cpu_starts, WeftCpuStart, cpu).first != NULL;
}

void
weft_perfetto_take_bundle (WeftPerfettoReader *self, WeftSequence *sequence, WeftText message)
{
  WeftProtoField field, fields[PB_BUNDLE_N_FIELDS];
  Bundle bundle = { self, sequence };

  if (!weft_proto_index (message, fields, G_N_ELEMENTS (fields)))
    weft_perfetto_report (self, WEFT_PROBLEM_UNREADABLE_EVENT, NULL);
  if (fields[PB_BUNDLE_CPU].value >= WEFT_MAX_CPUS)
    {
      weft_perfetto_report (self, WEFT_PROBLEM_LIMIT, "CPU ≥ " G_STRINGIFY (WEFT_MAX_CPUS));
      return;
    }

  sequence->has_bundles = TRUE;
  bundle.cpu = (guint16) fields[PB_BUNDLE_CPU].value;
  bundle.clock = take_clock (self, fields);
  while (weft_staging_has_room (&self->staging) && weft_proto_take (&message, &field))
    if (field.number == PB_BUNDLE_EVENT)
      take_event (&bundle, field.bytes);
    else if (field.number == PB_BUNDLE_COMPACT_SCHED)
      take_compact (&bundle, field.bytes);
    else if (field.number == PB_BUNDLE_DESCRIPTORS)
      take_descriptor (self, field.bytes);
  note_losses (&bundle, fields);
}

/* In a ring buffer, a CPU's first bundle may follow others that were overwritten. */
void
weft_perfetto_mark_late_starts (WeftPerfettoReader *self)
{
  const WeftCpuStart *starts = (const WeftCpuStart *) self->cpu_starts->data;
  gint64 earliest = G_MAXINT64;
  gboolean any = FALSE;

  for (guint cpu = 0; cpu < self->cpu_starts->len; cpu++)
    if (starts[cpu].first != NULL)
      earliest = MIN (earliest, MAX (starts[cpu].time, starts[cpu].valid_from));
  for (guint cpu = 0; cpu < self->cpu_starts->len; cpu++)
    {
      if (starts[cpu].first != NULL && starts[cpu].valid_from > earliest)
        any = starts[cpu].first->follows_loss = TRUE;
      if (starts[cpu].has_loss)
        weft_batch_lose_tail (self->batch, cpu, 0);
    }
  if (any)
    weft_batch_add_problem (self->batch, (WeftProblem){ WEFT_PROBLEM_OVERWRITTEN });
}

static WeftCompactEvent
get_incoming (WeftPerfettoReader *self, const WeftKernelBody *body)
{
  WeftProtoField fields[PB_SWITCH_NEXT_PRIO + 1];

  if (body->parent.type == WEFT_BODY_COMPACT)
    return *(const WeftCompactEvent *) (body + 1);
  weft_proto_index (weft_kernel_body_get_bytes (body), fields, G_N_ELEMENTS (fields));
  return (WeftCompactEvent){ weft_perfetto_keep (self, fields[PB_SWITCH_NEXT_COMM].bytes),
                             .pid = (gint32) fields[PB_SWITCH_NEXT_PID].value,
                             (gint32) fields[PB_SWITCH_NEXT_PRIO].value };
}

/* Compact events omit the outgoing thread and the waker: both are the thread that was last switched
 * in on the CPU. */
void
weft_perfetto_complete_compact_events (WeftPerfettoReader *self)
{
  g_autofree const WeftKernelBody **switches =
      g_new0 (const WeftKernelBody *, self->cpu_starts->len);

  for (gsize i = 0; weft_staging_has_event_at (&self->staging, i) && switches != NULL; i++)
    {
      WeftKernelBody *body = weft_staging_get_body (&self->staging, &self->staging.events[i]);

      if (body->parent.type >= WEFT_BODY_TRACK || body->cpu == WEFT_NO_CPU)
        continue;
      if (body->follows_loss)
        switches[body->cpu] = NULL;
      if (body->parent.type == WEFT_BODY_COMPACT && switches[body->cpu] != NULL)
        {
          WeftCompactEvent running = get_incoming (self, switches[body->cpu]),
                           *event = (WeftCompactEvent *) (body + 1);

          body->tid = running.pid;
          event->prev_comm = running.comm;
          event->prev_priority = running.priority;
        }
      if (body->number == PB_EVENT_SWITCH && body->parent.type <= WEFT_BODY_COMPACT)
        switches[body->cpu] = body;
    }
}
