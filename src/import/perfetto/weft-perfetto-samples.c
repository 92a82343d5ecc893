/* SPDX-License-Identifier: MIT */

/* The samples of traced_perf, and of Chrome's sampler. */

#include "import/common/weft-perf-counters.h"
#include "import/perfetto/weft-perfetto-profile.h"

#include <glib/gi18n.h>

#define LONGEST_NAME 128

/* By the numbers of PerfEvents.Counter. Without one it is the clock. */
static const WeftPerfCounter counters[] = {
  { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK },
  { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK },
  { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS },
  { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK },
  { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES },
  { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS },
  { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN },
  { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ },
  { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_ALIGNMENT_FAULTS },
  { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_EMULATION_FAULTS },
  { PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
  { PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS },
  { PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES },
  { PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES },
  { PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS },
  { PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES },
  { PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES },
  { PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND },
  { PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND },
  { PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES },
  { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY },
};

static WeftTimebase *
make_timebase (WeftPerfettoReader *self, const char *name)
{
  WeftArena *arena = &self->staging.bodies;
  WeftTimebase *timebase = weft_arena_at (arena, weft_arena_alloc (arena, sizeof *timebase));
  WeftNamedType *type = weft_event_names_look_up (self->names, NULL, NULL, weft_text_of (name));

  /* The name is the user's choice, and the analysis knows the kernel's events by theirs. */
  if (type->kind != WEFT_RECORD_OTHER && type->kind != WEFT_RECORD_SAMPLE)
    type = weft_event_names_look_up (self->names, NULL, "sampled_", weft_text_of (name));
  timebase->type = &type->parent;
  return timebase;
}

static char *
dup_name (WeftText name)
{
  return weft_text_dup_utf8 ((WeftText){ name.data, MIN (name.length, LONGEST_NAME) });
}

static const WeftTimebase *
take_tracepoint (WeftPerfettoReader *self, WeftText message)
{
  WeftProtoField fields[PB_TRACEPOINT_NAME + 1];
  g_autofree char *path = NULL, *stack_name = NULL;
  WeftTimebase *timebase;
  const char *name;

  weft_proto_index (message, fields, G_N_ELEMENTS (fields));
  path = fields[PB_TRACEPOINT_NAME].bytes.length > 0 ? dup_name (fields[PB_TRACEPOINT_NAME].bytes)
                                                     : g_strdup ("tracepoint");
  name = strpbrk (path, ":/") != NULL ? strpbrk (path, ":/") + 1 : path;
  stack_name = g_strconcat (name, WEFT_LONE_STACK_SUFFIX, NULL);
  timebase = make_timebase (self, stack_name);
  timebase->is_tracepoint = TRUE;
  for (guint i = 0; i < weft_perfetto_n_events && timebase->number == 0; i++)
    if (g_str_equal (weft_perfetto_events[i].name, name))
      timebase->number = weft_perfetto_events[i].number;
  return timebase;
}

const WeftTimebase *
weft_perfetto_take_timebase (WeftPerfettoReader *self, WeftText defaults)
{
  WeftProtoField outer[PB_SAMPLE_DEFAULTS_TIMEBASE + 1], fields[PB_TIMEBASE_NAME + 1];
  WeftProtoField raw[PB_RAW_EVENT_CONFIG + 1];
  g_autofree char *name = NULL;
  WeftTimebase *timebase;
  guint64 counter;

  weft_proto_index (defaults, outer, G_N_ELEMENTS (outer));
  weft_proto_index (outer[PB_SAMPLE_DEFAULTS_TIMEBASE].bytes, fields, G_N_ELEMENTS (fields));
  weft_proto_index (fields[PB_TIMEBASE_RAW_EVENT].bytes, raw, G_N_ELEMENTS (raw));
  if (fields[PB_TIMEBASE_TRACEPOINT].number != 0)
    return take_tracepoint (self, fields[PB_TIMEBASE_TRACEPOINT].bytes);

  counter = fields[PB_TIMEBASE_COUNTER].value;
  if (fields[PB_TIMEBASE_COUNTER].number != 0 && counter < G_N_ELEMENTS (counters))
    name = g_strdup (weft_perf_counter_get_name (counters[counter]));
  else if (fields[PB_TIMEBASE_NAME].bytes.length > 0)
    name = dup_name (fields[PB_TIMEBASE_NAME].bytes);
  else if (fields[PB_TIMEBASE_RAW_EVENT].number != 0)
    name = g_strdup_printf ("raw-%" G_GUINT64_FORMAT "-0x%" G_GINT64_MODIFIER "x",
                            raw[PB_RAW_EVENT_TYPE].value, raw[PB_RAW_EVENT_CONFIG].value);
  else
    name = counter == 0 ? g_strdup (weft_perf_counter_get_name (counters[0]))
                        : g_strdup_printf ("counter-%" G_GUINT64_FORMAT, counter);

  timebase = make_timebase (self, name);
  timebase->period = (gint64) MIN (fields[PB_TIMEBASE_PERIOD].value, G_MAXINT64);
  if (fields[PB_TIMEBASE_FREQUENCY].value != 0 && g_str_has_suffix (name, "-clock"))
    timebase->period = (gint64) (WEFT_SECOND / fields[PB_TIMEBASE_FREQUENCY].value);
  return timebase;
}

static WeftSampleBody *
add_body (WeftPerfettoReader *self, WeftSequence *sequence, WeftClockReading time,
          guint64 callstack_id)
{
  WeftCallstack *callstack =
      callstack_id != 0 ? weft_perfetto_find_callstack (self, sequence, callstack_id) : NULL;
  WeftSampleBody *body = weft_staging_add_body (&self->staging, time.time, sizeof *body);

  if (callstack_id != 0 && callstack == NULL)
    weft_perfetto_report (self, WEFT_PROBLEM_LOST_PACKETS, _ ("the stacks of some samples"));
  *body = (WeftSampleBody){ { time.clock, WEFT_BODY_SAMPLE },
                            sequence->timebase,
                            callstack,
                            .sequence = sequence->id,
                            .cpu = WEFT_NO_CPU };
  self->profile->has_samples = TRUE;
  self->profile->has_tracepoints |= sequence->timebase->is_tracepoint;
  return body;
}

/* FALSE if the packet is news from the profiler, or only a reading of its counters. */
static gboolean
check_sample (WeftPerfettoReader *self, const WeftProtoField *fields)
{
  WeftProtoField event[PB_PRODUCER_STOP_REASON + 1];

  weft_proto_index (fields[PB_SAMPLE_PRODUCER_EVENT].bytes, event, G_N_ELEMENTS (event));
  if (fields[PB_SAMPLE_LOST].value > 0)
    weft_batch_add_problem (self->batch,
                            (WeftProblem){ WEFT_PROBLEM_LOST_SAMPLES,
                                           .events = (guint32) fields[PB_SAMPLE_LOST].value });
  else if (event[PB_PRODUCER_STOP_REASON].value != 0)
    weft_perfetto_report (self, WEFT_PROBLEM_LOST_SAMPLES, _ ("the profiler stopped early"));
  else if (fields[PB_SAMPLE_PRODUCER_EVENT].number != 0)
    return FALSE;
  else if (fields[PB_SAMPLE_CPU].value >= WEFT_MAX_CPUS)
    weft_perfetto_report (self, WEFT_PROBLEM_LIMIT, "CPU ≥ " G_STRINGIFY (WEFT_MAX_CPUS));
  else
    {
      if (fields[PB_SAMPLE_TID].number == 0 || fields[PB_SAMPLE_FOLLOWERS].number != 0)
        weft_unread_packets_add_part (self->unread, PB_PACKET_PERF_SAMPLE);
      return fields[PB_SAMPLE_TID].number != 0;
    }
  return FALSE;
}

void
weft_perfetto_take_sample (WeftPerfettoReader *self, WeftSequence *sequence, WeftText message,
                           WeftClockReading time)
{
  WeftProtoField fields[PB_SAMPLE_PRODUCER_EVENT + 1];
  WeftSampleBody *body;

  if (!weft_proto_index (message, fields, G_N_ELEMENTS (fields)))
    {
      weft_perfetto_report (self, WEFT_PROBLEM_UNREADABLE_EVENT, NULL);
      return;
    }
  if (!check_sample (self, fields))
    return;

  /* Android 11 has no defaults, and only the clock. */
  if (sequence->timebase == NULL)
    sequence->timebase = make_timebase (self, weft_perf_counter_get_name (counters[0]));
  body = add_body (self, sequence, time, fields[PB_SAMPLE_CALLSTACK].value);
  body->tid = (gint32) fields[PB_SAMPLE_TID].value;
  body->pid = (gint32) fields[PB_SAMPLE_PID].value;
  body->count = (gint64) (fields[PB_SAMPLE_COUNT].value & G_MAXINT64);
  body->mode = (guint8) fields[PB_SAMPLE_MODE].value;
  body->unwind_error = (guint8) fields[PB_SAMPLE_UNWIND_ERROR].value;
  body->is_skipped = fields[PB_SAMPLE_SKIPPED].number != 0;
  if (fields[PB_SAMPLE_CPU].number != 0)
    body->cpu = (guint16) fields[PB_SAMPLE_CPU].value;
}

/* Chrome samples the sequence's thread at intervals, whether it runs or not. */
void
weft_perfetto_take_streamed_samples (WeftPerfettoReader *self, WeftSequence *sequence,
                                     WeftText message, guint32 clock)
{
  WeftProtoNumbers ids = { message, PB_STREAMED_CALLSTACKS };
  WeftProtoNumbers deltas = { message, PB_STREAMED_DELTAS_US };
  const WeftPerfettoTrack *track = sequence->default_track;
  guint64 id, delta;

  if (track == NULL || track->writer == NULL || !track->writer->is_thread)
    {
      weft_perfetto_report (self, WEFT_PROBLEM_LOST_PACKETS, NULL);
      return;
    }

  if (sequence->timebase == NULL)
    sequence->timebase = make_timebase (self, "sample");
  while (weft_staging_has_room (&self->staging) && weft_proto_numbers_next (&ids, &id))
    {
      WeftClockReading time = { clock, -1 };

      /* One with no time is reported with the others. */
      if (weft_proto_numbers_next (&deltas, &delta)
          && __builtin_mul_overflow (sequence->reference_us += delta, WEFT_US, &time.time))
        time.time = -1;
      add_body (self, sequence, time, id)->writer = track->writer;
    }
}

typedef struct
{
  guint64 id; /* of a sequence and a CPU */
  gint64 count;
} LastCount;

/* The profiler leaves out the samples of some threads, and the next must not stand for them. */
static gint64
choose_period (gint64 difference, gint64 asked)
{
  return difference <= 0 || (asked > 0 && difference - asked > asked / 2) ? asked : difference;
}

void
weft_perfetto_find_periods (WeftPerfettoReader *self)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL);

  for (gsize i = 0; self->profile->has_samples && weft_staging_has_event_at (&self->staging, i);
       i++)
    {
      WeftSampleBody *body = weft_staging_get_body (&self->staging, &self->staging.events[i]);
      LastCount now, *last;

      if (body->parent.type != WEFT_BODY_SAMPLE)
        continue;
      now = (LastCount){ weft_id_add (body->sequence + (guint64) 1, body->cpu), body->count };
      last = g_hash_table_lookup (counts, &now);
      body->count = choose_period (last != NULL && last->count > 0 ? now.count - last->count : 0,
                                   body->timebase->period);
      if (last != NULL)
        *last = now;
      else
        g_hash_table_add (counts, g_memdup2 (&now, sizeof now));
    }
}

void
weft_perfetto_fill_sample_record (const WeftSampleBody *body, WeftRecord *record)
{
  const WeftRecordWriter *writer = body->writer;

  record->type = body->timebase->type;
  record->tid = writer != NULL ? (gint32) writer->tid : body->tid;
  record->pid =
      writer != NULL && writer->process != NULL ? (gint32) writer->process->pid : body->pid;
  if (writer != NULL && writer->name != NULL)
    record->comm = weft_text_of (writer->name);
  record->frames = body->frames;
  record->has_frames = body->frames.length > 0;

  /* A stack that lacks its event is on no CPU, or it would pass for that of the event before. Its
   * list is not shared, since the kernel's part of it is, at the same address. */
  if (body->timebase->is_tracepoint)
    return;
  record->has_frames = record->has_frames ? WEFT_FRAMES_ARE_SHARED : FALSE;
  record->kind = WEFT_RECORD_SAMPLE;
  record->cpu = body->cpu;
  record->sample.period = body->count > 0 ? body->count : WEFT_UNKNOWN;
}

static void
give (const WeftEventRequest *request, WeftField field)
{
  WeftLabel buffer;
  WeftText value = weft_field_get_text (&field, &buffer);

  if (request->fields != NULL)
    request->fields->field (&field, request->fields->data);
  if (request->text != NULL)
    g_string_append_printf (request->text, "%s%s=%.*s", request->text->len > 0 ? " " : "",
                            field.name.data, (int) value.length, value.data);
}

static void
give_number (const WeftEventRequest *request, const char *name, gint64 number)
{
  give (request, (WeftField){ weft_text_of (name), .number = weft_number_of (number) });
}

void
weft_perfetto_describe_sample (const WeftSampleBody *body, const WeftEventRequest *request)
{
  static const char *const modes[] = { NULL,         "kernel",       "user",
                                       "hypervisor", "guest-kernel", "guest-user" };

  if (body->timebase->is_tracepoint && body->cpu != WEFT_NO_CPU)
    give_number (request, "cpu", body->cpu);
  if (body->count > 0)
    give_number (request, "period", body->count);
  if (body->mode > 0 && body->mode < G_N_ELEMENTS (modes))
    give (request, (WeftField){ weft_text_of ("mode"), weft_text_of (modes[body->mode]) });
  if (body->unwind_error > PB_UNWIND_ERROR_NONE)
    give_number (request, "unwind_error", body->unwind_error);
  if (body->is_skipped)
    give_number (request, "skipped", 1);
}
