/* SPDX-License-Identifier: MIT */

/* Stages what the messages of the ftrace and hilog plugins hold. */

#include "import/openharmony/weft-profiler-private.h"
#include "import/perfetto/weft-proto.h"

#include <glib/gi18n.h>
#include <inttypes.h>

/* The fields of each message, as OpenHarmony's .proto files number them. */
#define MESSAGE_NAME 1
#define MESSAGE_DATA 3
#define HILOG_LINE 1

#define FTRACE_STATS 1
#define FTRACE_PAGE 2
#define FTRACE_SYMBOL 5
#define FTRACE_CLOCK 6
#define FTRACE_COMM 8

#define STATS_IS_END 1
#define STATS_CPU 2
#define STATS_CLOCK 3
#define CPU_STATS_CPU 1
#define CPU_STATS_DROPPED 8

#define PAGE_CPU 1
#define PAGE_EVENT 2
#define PAGE_FOLLOWS_LOSS 3

#define EVENT_TIME 1
#define EVENT_TGID 2
#define EVENT_COMM 3
#define EVENT_COMMON 50
#define EVENT_FIRST_KIND 100
#define COMMON_FLAGS 2
#define COMMON_PREEMPT_COUNT 3
#define COMMON_TID 4

#define CLOCK_ID_BOOT 1
#define CLOCK_ID_REAL 2
#define CLOCK_ID_MONOTONIC 4

/* Symbols, names, clocks and times are all messages of two fields. */
typedef struct
{
  WeftProtoField first;
  WeftProtoField second;
} Pair;

static Pair
get_pair (WeftText message)
{
  WeftProtoField fields[3];

  weft_proto_index (message, fields, G_N_ELEMENTS (fields));
  return (Pair){ fields[1], fields[2] };
}

/* 0 if it is out of range. */
static gint64
get_time (guint64 seconds, guint64 nanoseconds)
{
  return seconds < WEFT_TIME_MAX / WEFT_SECOND && nanoseconds < WEFT_SECOND
             ? (gint64) (seconds * WEFT_SECOND + nanoseconds)
             : 0;
}

/* Like weft_proto_take(), but of a field that is cut short it gives what there is. */
static gboolean
take_even_cut (WeftText *rest, WeftProtoField *field, gboolean *is_whole)
{
  guint64 tag, length;

  if (weft_proto_take (rest, field))
    return TRUE;

  *is_whole &= rest->length == 0;
  if (!weft_proto_take_varint (rest, &tag) || tag % 8 != WEFT_WIRE_BYTES || tag > G_MAXUINT32
      || !weft_proto_take_varint (rest, &length))
    return FALSE;
  *field = (WeftProtoField){ (guint32) tag / 8, WEFT_WIRE_BYTES, 0, *rest };
  *rest = weft_text_after (*rest, rest->length);
  return TRUE;
}

static void
stage (WeftProfilerReader *self, gint64 time, WeftProfilerBody body, WeftText comm,
       WeftText message)
{
  gsize size = sizeof body + comm.length + message.length;
  WeftProfilerBody *staged;

  if (!weft_staging_has_room (&self->staging)
      || !weft_arena_make_room_for (&self->staging.bodies, size, &self->staging.failure))
    return;

  body.comm_length = (guint32) comm.length;
  body.message_length = (guint32) message.length;
  staged = weft_staging_add_body (&self->staging, time, size);
  *staged = body;
  weft_text_copy_out (&comm, (char *) (staged + 1), body.comm_length);
  weft_text_copy_out (&message, (char *) (staged + 1) + body.comm_length, body.message_length);
}

static void
stage_loss (WeftProfilerReader *self, guint cpu)
{
  stage (self, 0, (WeftProfilerBody){ .kind = WEFT_PROFILER_LOSS, .cpu = (guint16) cpu },
         weft_text_of (""), weft_text_of (""));
}

static gboolean
take_event (WeftProfilerReader *self, guint cpu, WeftText rest)
{
  WeftProfilerBody body = { .tid = -1, .cpu = (guint16) cpu, .flags = -1 };
  WeftText comm = weft_text_of (""), message = comm;
  WeftProtoField field, common[COMMON_TID + 1];
  guint64 time = 0;

  while (weft_proto_take (&rest, &field))
    if (field.number == EVENT_TIME)
      time = field.value;
    else if (field.number == EVENT_TGID)
      body.pid = (gint32) field.value;
    else if (field.wire != WEFT_WIRE_BYTES)
      continue;
    else if (field.number == EVENT_COMM && !weft_text_is (field.bytes, "<...>"))
      comm = field.bytes;
    else if (field.number == EVENT_COMMON
             && weft_proto_index (field.bytes, common, G_N_ELEMENTS (common)))
      {
        body.tid = (gint32) common[COMMON_TID].value;
        body.flags = (guint8) common[COMMON_FLAGS].value;
        body.preempt_count = (guint8) common[COMMON_PREEMPT_COUNT].value;
      }
    else if (field.number >= EVENT_FIRST_KIND)
      {
        body.number = field.number;
        message = field.bytes;
      }

  if (rest.length > 0 || time == 0 || time >= WEFT_TIME_MAX
      || !weft_proto_index (message, common, 1))
    return FALSE;
  stage (self, (gint64) time, body, comm, message);
  self->has_events[cpu] = TRUE;
  return TRUE;
}

/* The events of one page of a CPU's buffer. */
static gboolean
take_page (WeftProfilerReader *self, WeftText rest)
{
  WeftProtoField field, fields[PAGE_FOLLOWS_LOSS + 1];
  gboolean is_whole = weft_proto_index (rest, fields, G_N_ELEMENTS (fields));
  guint cpu = (guint) fields[PAGE_CPU].value;

  if (fields[PAGE_CPU].value >= WEFT_MAX_CPUS)
    {
      weft_batch_add_problem (self->batch,
                              (WeftProblem){ WEFT_PROBLEM_LIMIT, .detail = _ ("too many CPUs") });
      return is_whole;
    }
  if (fields[PAGE_FOLLOWS_LOSS].value != 0)
    {
      weft_profiler_report (self, self->has_events[cpu] ? WEFT_PROBLEM_LOST_EVENTS
                                                        : WEFT_PROBLEM_OVERWRITTEN);
      stage_loss (self, cpu);
    }

  while (weft_proto_take (&rest, &field))
    if (field.number == PAGE_EVENT && !take_event (self, cpu, field.bytes))
      {
        weft_profiler_report (self, WEFT_PROBLEM_UNREADABLE_EVENT);
        stage_loss (self, cpu);
      }
  if (!is_whole)
    stage_loss (self, cpu);
  return is_whole;
}

/* Only the statistics at the end tell of a buffer that was full and took no more. */
static void
take_stats (WeftProfilerReader *self, WeftText rest)
{
  WeftProtoField field, stats[STATS_CLOCK + 1], cpu[CPU_STATS_DROPPED + 1];

  weft_proto_index (rest, stats, G_N_ELEMENTS (stats));
  if (self->trace_clock == NULL && stats[STATS_CLOCK].bytes.length > 0)
    self->trace_clock = weft_text_dup_utf8 (weft_text_trim (stats[STATS_CLOCK].bytes));

  while (stats[STATS_IS_END].value != 0 && weft_proto_take (&rest, &field))
    if (field.number == STATS_CPU && weft_proto_index (field.bytes, cpu, G_N_ELEMENTS (cpu))
        && cpu[CPU_STATS_DROPPED].value > 0 && cpu[CPU_STATS_CPU].value < WEFT_MAX_CPUS)
      {
        weft_batch_add_problem (
            self->batch,
            (WeftProblem){ WEFT_PROBLEM_LOST_EVENTS, .events = cpu[CPU_STATS_DROPPED].value });
        stage_loss (self, (guint) cpu[CPU_STATS_CPU].value);
      }
}

static void
take_clock (WeftProfilerClocks *clocks, Pair clock)
{
  Pair reading = get_pair (clock.second.bytes);
  gint64 time = get_time (reading.first.value, reading.second.value);

  if (clock.first.value == CLOCK_ID_BOOT)
    clocks->boot = time;
  else if (clock.first.value == CLOCK_ID_REAL)
    clocks->real = time;
  else if (clock.first.value == CLOCK_ID_MONOTONIC)
    clocks->monotonic = time;
}

static void
take_name (WeftProfilerReader *self, guint32 kind, Pair pair)
{
  g_autofree char *name =
      pair.second.bytes.length > 0 ? weft_text_dup_utf8 (pair.second.bytes) : NULL;

  if (name != NULL && kind == FTRACE_SYMBOL)
    g_string_append_printf (self->symbols, "%" PRIx64 " t %s\n", pair.first.value, name);
  else if (name != NULL)
    g_hash_table_insert (self->kernel.comms, GINT_TO_POINTER ((gint32) pair.first.value),
                         g_steal_pointer (&name));
}

static gboolean
take_ftrace (WeftProfilerReader *self, WeftText rest)
{
  WeftProfilerClocks clocks = { 0 };
  gboolean is_whole = TRUE;
  WeftProtoField field;

  while (take_even_cut (&rest, &field, &is_whole))
    if (field.number == FTRACE_PAGE)
      is_whole &= take_page (self, field.bytes);
    else if (field.number == FTRACE_STATS)
      take_stats (self, field.bytes);
    else if (field.number == FTRACE_CLOCK && is_whole)
      take_clock (&clocks, get_pair (field.bytes));
    else if (field.number == FTRACE_SYMBOL || field.number == FTRACE_COMM)
      take_name (self, field.number, get_pair (field.bytes));

  /* Older profilers have no readings in the header. */
  if (self->clocks.real == 0)
    self->clocks = clocks;
  return is_whole;
}

/* The times are those of the wall clock until the selection. */
static gboolean
take_hilog (WeftProfilerReader *self, WeftText rest)
{
  WeftProtoField field, line[WEFT_HILOG_N_FIELDS], details[WEFT_HILOG_N_DETAILS];

  while (weft_proto_take (&rest, &field))
    {
      gint64 time = 0;

      if (field.number != HILOG_LINE)
        continue;
      if (weft_proto_index (field.bytes, line, G_N_ELEMENTS (line))
          && weft_proto_index (line[WEFT_HILOG_DETAILS].bytes, details, G_N_ELEMENTS (details)))
        time = get_time (details[WEFT_HILOG_SECONDS].value, details[WEFT_HILOG_NANOSECONDS].value);
      if (time > 0)
        stage (self, time, (WeftProfilerBody){ .kind = WEFT_PROFILER_LOG_LINE }, weft_text_of (""),
               field.bytes);
      else
        weft_profiler_report (self, WEFT_PROBLEM_UNREADABLE_EVENT);
    }
  return rest.length == 0;
}

/* Older profilers name a plugin by the path of its library. */
static gboolean
take_data (WeftProfilerReader *self, WeftText plugin, WeftText data)
{
  if (weft_text_is (plugin, "ftrace-plugin")
      || weft_text_has_suffix (plugin, "/libftrace_plugin.z.so"))
    return take_ftrace (self, data);
  if (weft_text_is (plugin, "hilog-plugin")
      || weft_text_has_suffix (plugin, "/libhilogplugin.z.so"))
    return take_hilog (self, data);
  /* A plugin's settings are no recorded data. */
  if (!weft_text_has_suffix (plugin, "_config"))
    weft_profiler_count_unread (self, plugin);
  return TRUE;
}

gboolean
weft_profiler_take_message (WeftProfilerReader *self, WeftText message)
{
  WeftText plugin = { 0 };
  gboolean is_whole = TRUE;
  WeftProtoField field;

  while (take_even_cut (&message, &field, &is_whole))
    if (field.number == MESSAGE_NAME)
      plugin = field.bytes;
    else if (field.number == MESSAGE_DATA && plugin.length > 0)
      return take_data (self, plugin, field.bytes) && is_whole;
  return is_whole;
}
