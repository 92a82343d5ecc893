/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/weft-json.h"
#include "import/common/weft-chrome-phases.h"
#include "import/common/weft-staging.h"
#include "import/common/weft-string-set.h"
#include "import/common/weft-writers.h"
#include "import/weft-format.h"

/* What the `weft_` events of an export's scheduling text have said so far. */
typedef struct
{
  guint8 is_unknown[WEFT_MAX_CPUS];
  guint8 is_in_gap[WEFT_MAX_CPUS];
  gboolean follows_unknown; /* the last record was a WEFT_UNKNOWN_EVENT, at this time */
  gint64 unknown_since;
  gboolean has_true_switch;
  gint64 prev_prio, next_prio;
  gboolean lacks_prev_state;
} WeftJsonRestoring;

/* A place with this bit is in the text of `systemTraceEvents`. */
#define WEFT_JSON_SYSTEM_PLACE ((guint64) 1 << (WEFT_PLACE_BITS - 1))

/* Weft's own exports put each track that is no thread under a tid, and say what it stands for. */
typedef struct _WeftJsonWriter WeftJsonWriter;
struct _WeftJsonWriter
{
  WeftRecordWriter parent;
  WeftRecordWriter *owner; /* NULL for an ordinary thread */
  const char *track;
  WeftLaneKind kind;
  WeftOwnerType owner_type;
  guint16 cpu;
};

/* The body of an event. With WEFT_JSON_SYSTEM_PLACE, `kernel` stands alone. */
typedef struct
{
  guint64 place;
  union
  {
    struct
    {
      WeftProgramRecord program;
      guint64 bind_id; /* of a flow that the slice is part of, or 0 */
      WeftPhase bind_phase;
    };
    WeftRecord *kernel;
  };
} WeftJsonBody;

typedef enum
{
  WEFT_JSON_AT_START,
  WEFT_JSON_IN_OBJECT,
  WEFT_JSON_IN_EVENTS,
  WEFT_JSON_AT_END,
} WeftJsonPart;

/* Where the scan of the file is. */
typedef struct
{
  GByteArray *block;
  gsize block_size;
  guint64 offset;
  WeftJsonPart part;
  gboolean has_object;
  gboolean has_events;
  gint64 origin;
  gboolean is_synchronized;
  gint64 system_lead;    /* how far the clock of `systemTraceEvents` is ahead of the JSON's */
  gint64 earliest;       /* of the times below 0, or 0 */
  guint64 system_offset; /* of the text of `systemTraceEvents`, or 0 */

  /* That text is passed over and read last, so its share of the progress is put off. */
  gboolean in_system;
  double progress, system_share, system_end;

  /* Within a value that is passed over, however long it is */
  guint64 skipped_depth;
  gboolean in_string;
  gboolean after_backslash;
} WeftJsonScan;

typedef struct
{
  WeftReader parent;
  WeftByteSource *store;
  WeftReadOptions options;
  WeftStaging staging;
  WeftStringSet *strings;
  WeftWriters *writers;
  WeftRecordType types[WEFT_N_PHASES];
  WeftJsonScan scan;
  WeftReader *system; /* may be NULL */

  /* For scanning */
  WeftStringCache cache;
  GString *buffer;
  guint64 last_writer_key;
  WeftRecordWriter *last_writer;
  WeftBatch system_batch;
  GHashTable *spaced_names; /* by tid: those that the scheduling text may give with "_" */
  WeftJsonRestoring restoring;
} WeftJsonReader;

/* Where the JSON starts, past any banner. NULL if nothing looks like it. */
const char *weft_json_find_start (WeftText head);

gboolean weft_json_reader_scan (WeftJsonReader *self, WeftBatch *batch, GError **error);

/* Takes the event at the front of `rest`. FALSE, with nothing taken, if it is not a whole object.
 */
gboolean weft_json_reader_take_event (WeftJsonReader *self, WeftBatch *batch, WeftText *rest,
                                      guint64 place);

/* Undoes what Weft's export did to a record of that text for the sake of other viewers. */
void weft_json_reader_restore (WeftJsonReader *self, WeftBatch *batch, WeftRecord *record);

/* The same as a scan, for the ftrace text in `systemTraceEvents`. */
gboolean weft_json_reader_scan_system (WeftJsonReader *self, WeftBatch *batch, GError **error);
