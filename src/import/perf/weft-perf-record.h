/* SPDX-License-Identifier: MIT */

/* One record of a perf.data, taken apart. It borrows its bytes. Any thread may call these. */

#pragma once

#include "import/perf/weft-perf-events.h"

#define WEFT_PERF_HEADER_SIZE 8
#define WEFT_PERF_LARGEST_RECORD 65536

/* The types of record that <linux/perf_event.h> lacks, or may be too old for. */
enum
{
  WEFT_PERF_DEFERRED_CHAIN = 22,

  WEFT_PERF_FIRST_RECORDER_TYPE = 64,
  WEFT_PERF_ATTR = 64,
  WEFT_PERF_EVENT_TYPE = 65,
  WEFT_PERF_TRACING_DATA = 66,
  WEFT_PERF_BUILD_ID = 67,
  WEFT_PERF_ID_INDEX = 69,
  WEFT_PERF_AUXTRACE = 71,
  WEFT_PERF_THREAD_MAP = 73,
  WEFT_PERF_STAT = 76,
  WEFT_PERF_EVENT_UPDATE = 78,
  WEFT_PERF_FEATURE = 80,
  WEFT_PERF_COMPRESSED = 81,
  WEFT_PERF_COMPRESSED_2 = 83,
  WEFT_PERF_LAST_RECORDER_TYPE = 86,

  WEFT_SIMPLEPERF_FIRST_TYPE = 32769,
  WEFT_SIMPLEPERF_KALLSYMS = 32769,
  WEFT_SIMPLEPERF_PIECE = 32772,
  WEFT_SIMPLEPERF_LAST_PIECE = 32773,
  WEFT_SIMPLEPERF_IDS = 32774,
  WEFT_SIMPLEPERF_TRACING_DATA = 32777,
  WEFT_SIMPLEPERF_LAST_TYPE = 32778,
};

typedef struct
{
  guint32 type;
  guint16 misc;
  gboolean big_endian;
  guint64 size; /* with its header */
  guint64 place;
  WeftText body; /* less the trailer, once it is identified */

  /* Set by weft_perf_record_identify() */
  WeftPerfEvent *event;
  const WeftPerfLayout *layout;
  const char *fields; /* where `layout` starts */
  gint64 time;        /* 0 for what the recorder made up; WEFT_UNKNOWN if it has none */
} WeftPerfRecord;

/* `bytes` has at least a header. The body is as much of it as there is. */
static inline void
weft_perf_record_init (WeftPerfRecord *self, WeftText bytes, guint64 place, gboolean big_endian)
{
  self->type = (guint32) weft_get_unsigned (bytes.data, 4, big_endian);
  self->misc = (guint16) weft_get_unsigned (bytes.data + 4, 2, big_endian);
  self->size = weft_get_unsigned (bytes.data + 6, 2, big_endian);
  if (G_UNLIKELY (self->type >= WEFT_SIMPLEPERF_FIRST_TYPE))
    self->size |= (guint64) self->misc << 16;
  self->big_endian = big_endian;
  self->place = place;
  self->body =
      (WeftText){ bytes.data + WEFT_PERF_HEADER_SIZE,
                  CLAMP (self->size, WEFT_PERF_HEADER_SIZE, bytes.length) - WEFT_PERF_HEADER_SIZE };
}

static inline gboolean
weft_perf_record_is_whole (const WeftPerfRecord *self)
{
  return self->body.length + WEFT_PERF_HEADER_SIZE == self->size;
}

static inline WeftBytes
weft_perf_record_get_bytes (const WeftPerfRecord *self)
{
  return (WeftBytes){ self->body, self->big_endian };
}

/* `at` is a member of the layout. */
static inline guint64
weft_perf_record_get_field (const WeftPerfRecord *self, int at, guint64 otherwise)
{
  return at >= 0 ? weft_get_unsigned (self->fields + at, 8, self->big_endian) : otherwise;
}

/* These two are -1 if they are missing. */
static inline gint32
weft_perf_record_get_pid (const WeftPerfRecord *self)
{
  return self->layout->tid >= 0
             ? (gint32) weft_get_unsigned (self->fields + self->layout->tid, 4, self->big_endian)
             : -1;
}

static inline gint32
weft_perf_record_get_tid (const WeftPerfRecord *self)
{
  return self->layout->tid >= 0 ? (gint32) weft_get_unsigned (self->fields + self->layout->tid + 4,
                                                              4, self->big_endian)
                                : -1;
}

/* The id has the same place in the records of all events. */
static inline WeftPerfEvent *
weft_perf_record_find_event (const WeftPerfRecord *self, const WeftPerfEvents *events)
{
  WeftPerfEvent *first = weft_perf_events_get (events, 0);
  gboolean is_sample = self->type == PERF_RECORD_SAMPLE;
  const WeftPerfId *id;
  gssize at;

  if (events->all->len <= 1 || (is_sample ? first->sample.id : first->trailer.id) < 0)
    return first;

  at = is_sample ? first->sample.id
                 : (gssize) self->body.length - first->trailer.size + first->trailer.id;
  if (at < 0 || (gsize) at + 8 > self->body.length)
    return NULL;
  id = weft_perf_events_find_id (events,
                                 weft_get_unsigned (self->body.data + at, 8, self->big_endian));
  return id != NULL ? id->event : is_sample ? NULL : first;
}

/* For a whole record of the kernel's. FALSE if it is of no known event, or too short. */
static inline gboolean
weft_perf_record_identify (WeftPerfRecord *self, const WeftPerfEvents *events)
{
  gboolean is_sample = self->type == PERF_RECORD_SAMPLE;
  guint64 time;

  if ((self->event = weft_perf_record_find_event (self, events)) == NULL)
    return FALSE;
  self->layout = is_sample ? &self->event->sample : &self->event->trailer;
  if ((gsize) self->layout->size > self->body.length)
    return FALSE;

  if (!is_sample)
    self->body.length -= (gsize) self->layout->size;
  self->fields = is_sample ? self->body.data : weft_text_end (self->body);
  time = weft_perf_record_get_field (self, self->layout->time, 0);
  self->time = self->layout->time < 0              ? WEFT_UNKNOWN
               : time == G_MAXUINT64 && !is_sample ? 0
                                                   : (gint64) MIN (time, WEFT_TIME_MAX);
  return TRUE;
}

/* -1 if it is not known. */
static inline gint64
weft_perf_record_get_cpu (const WeftPerfRecord *self, const WeftPerfEvents *events)
{
  const WeftPerfId *id;

  if (self->layout->cpu >= 0)
    return weft_get_integer (self->fields + self->layout->cpu, 4, TRUE, self->big_endian);
  id = self->layout->id >= 0 ? weft_perf_events_find_id (
           events, weft_perf_record_get_field (self, self->layout->id, 0))
                             : NULL;
  return id != NULL ? id->cpu : -1;
}

/* The parts of a sample that have no fixed place. Each is empty if the sample lacks it. */
typedef struct
{
  WeftText counts;   /* of the event, or of its group, as its `read_format` says */
  WeftText chain;    /* 64-bit addresses */
  WeftText raw;      /* a tracepoint's payload */
  WeftText branches; /* 24 bytes each, the latest first */
  guint64 abi;       /* of the user's registers */
  WeftText registers;
  WeftText stack;
} WeftPerfSample;

/* For a sample that is identified. FALSE if it is too short. */
gboolean weft_perf_sample_parse (WeftPerfSample *self, const WeftPerfRecord *record);
/* Takes the next counter off `counts`, which starts as the sample's. NULL at the end. */
const WeftPerfEvent *weft_perf_sample_take_count (const WeftPerfRecord *record,
                                                  const WeftPerfEvents *events, WeftText *counts,
                                                  guint64 *count);

/* The thread that wrote a tracepoint, by its number outside all pid namespaces. -1 if the payload
 * does not start as Linux's do. */
static inline gint32
weft_perf_sample_get_writer (const WeftPerfSample *self, const WeftPerfRecord *record)
{
  return self->raw.length >= 8
                 && weft_get_unsigned (self->raw.data, 2, record->big_endian)
                        == record->event->config
             ? (gint32) weft_get_unsigned (self->raw.data + 4, 4, record->big_endian)
             : -1;
}

/* What a COMM, FORK, EXIT or SWITCH_CPU_WIDE record says. Numbers that it lacks are -1. */
typedef struct
{
  gint32 pid, tid;
  gint32 parent_pid, parent_tid;
  WeftText name;
} WeftPerfTask;

/* FALSE if it is too short. */
gboolean weft_perf_task_parse (WeftPerfTask *self, const WeftPerfRecord *record);

/* The name that `perf script` gives such a record, or a SWITCH. NULL for the other types. */
const char *weft_perf_record_get_name (const WeftPerfRecord *self);
/* Of a switch: "IN", "OUT" or "OUT preempt". */
const char *weft_perf_record_get_direction (const WeftPerfRecord *self);
