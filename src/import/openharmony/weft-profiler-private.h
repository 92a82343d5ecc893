/* SPDX-License-Identifier: MIT */

/* The reader of the profiler's files. The container hands each message to its plugin's reader,
 * which stages it. At the end of the file the selection keeps what can be read, and events become
 * records. */

#pragma once

#include "import/binary/weft-kernel.h"
#include "import/binary/weft-prev-state.h"
#include "import/common/weft-event-names.h"
#include "import/common/weft-staging.h"

#define WEFT_PROFILER_MAGIC "OHOSPROF"
#define WEFT_PROFILER_MAX_FIELDS 7

/* The profiler's build for Linux 6.6 numbers the events anew, and a file does not say which it is.
 */
typedef enum
{
  WEFT_NUMBERING_USUAL,
  WEFT_NUMBERING_6_6,
  WEFT_N_NUMBERINGS,
} WeftNumbering;

typedef enum
{
  WEFT_PROFILER_INT32,
  WEFT_PROFILER_UNSIGNED,
  WEFT_PROFILER_HEX,
  WEFT_PROFILER_STRING,
  WEFT_PROFILER_SYMBOL,
  WEFT_PROFILER_STATE,
} WeftProfilerType;

typedef struct
{
  const char *name;
  WeftProfilerType type;
  guint8 numbers[WEFT_N_NUMBERINGS]; /* only where they are not its place in the list, from 1 */
} WeftProfilerField;

typedef struct
{
  const char *name;
  guint32 numbers[WEFT_N_NUMBERINGS];
  const WeftProfilerField *fields; /* ends with one that has no name */
  gboolean tells_numbering;        /* neither number means anything in the other numbering */
} WeftProfilerEvent;

typedef enum
{
  WEFT_PROFILER_KERNEL_EVENT,
  WEFT_PROFILER_LOG_LINE,
  WEFT_PROFILER_LOSS, /* stands where a CPU's events are missing, until the selection */
} WeftProfilerBodyKind;

/* The writer's name follows it, and then the event's own message. */
typedef struct
{
  const WeftProfilerEvent *event; /* of a kernel event, after the selection */
  guint32 number;
  guint32 comm_length;
  guint32 message_length;
  gint32 tid;
  gint32 pid;
  guint16 cpu;
  gint16 flags; /* negative if unknown */
  guint8 preempt_count;
  guint8 kind; /* WeftProfilerBodyKind */
  guint8 follows_loss;
} WeftProfilerBody;

/* Readings of one moment. Each is 0 if unknown. */
typedef struct
{
  gint64 boot;
  gint64 real;
  gint64 monotonic;
} WeftProfilerClocks;

typedef struct
{
  WeftReader parent;
  WeftByteSource *store;
  WeftStaging staging;
  WeftEventNames *names;
  WeftKernel kernel; /* for its symbols and the names of its threads */
  WeftPrevStates states;
  WeftNumbering numbering;
  char *unread_text; /* NULL if all was read */

  /* While scanning */
  WeftBatch *batch;
  guint64 size;
  guint64 offset;     /* of the part or the message that is being read */
  guint64 stated_end; /* by the last header */
  GByteArray *window;
  guint64 window_offset;
  gboolean is_cut;
  GHashTable *unread; /* counts, by what they are of */
  GString *symbols;   /* as kallsyms has them */
  WeftProfilerClocks clocks;
  char *trace_clock; /* NULL if the file does not say */
  gboolean has_events[WEFT_MAX_CPUS];
} WeftProfilerReader;

static inline WeftText
weft_profiler_body_get_message (const WeftProfilerBody *self)
{
  return (WeftText){ (const char *) (self + 1) + self->comm_length, self->message_length };
}

static inline void
weft_profiler_report (WeftProfilerReader *self, WeftProblemKind kind)
{
  weft_batch_add_problem (self->batch,
                          (WeftProblem){ kind, WEFT_WHERE_OFFSET, (gint64) self->offset });
}

/* weft-profiler-container.c: a WeftStagingFuncs.scan */
gboolean weft_profiler_scan (gpointer reader, WeftBatch *batch, GError **error);

/* weft-profiler-plugins.c. FALSE if the message is damaged; what precedes the damage is staged. */
gboolean weft_profiler_take_message (WeftProfilerReader *self, WeftText message);

/* weft-profiler-selection.c */
void weft_profiler_count_unread (WeftProfilerReader *self, WeftText what);
/* A WeftStagingFuncs.before_sorting */
void weft_profiler_select (gpointer reader, WeftBatch *batch);

/* weft-profiler-events.c. NULL for an event that Weft does not read. */
const WeftProfilerEvent *weft_profiler_find_event (WeftNumbering numbering, guint32 number);
/* Fills the batch's last record. */
void weft_profiler_fill_record (WeftProfilerReader *self, const WeftProfilerBody *body,
                                WeftNameCache *cache, WeftBatch *batch);
void weft_profiler_describe (WeftProfilerReader *self, const WeftProfilerBody *body,
                             const WeftEventRequest *request);

/* The fields of HilogLine and of its HilogDetails. */
enum
{
  WEFT_HILOG_DETAILS = 1,
  WEFT_HILOG_MESSAGE,
  WEFT_HILOG_N_FIELDS,
};

enum
{
  WEFT_HILOG_SECONDS = 1,
  WEFT_HILOG_NANOSECONDS,
  WEFT_HILOG_PID,
  WEFT_HILOG_TID,
  WEFT_HILOG_LEVEL,
  WEFT_HILOG_TAG,
  WEFT_HILOG_N_DETAILS,
};
