/* SPDX-License-Identifier: MIT */

/* What a format is to the loader. To add one, define a WeftFormat and list it in weft-input.c. */

#pragma once

#include "import/input/weft-bundle.h"
#include "import/symbols/weft-symbol-options.h"
#include "import/weft-batch.h"
#include "model/weft-trace.h"

typedef struct
{
  const char *encoding; /* of text; NULL for UTF-8, or what a byte-order mark says */
  gsize batch_size;     /* in bytes of input; 0 for the format's own choice */
  WeftSymbolOptions symbols;
} WeftReadOptions;

#define WEFT_NO_EVENTS_MESSAGE                                                                     \
  N_ ("The trace has a header but no events. Was tracing on, and were events enabled?")

typedef struct _WeftFormat WeftFormat;

/* A trace with all compression and archive layers removed. */
typedef struct
{
  WeftByteSource *store;
  WeftByteSource *unprepared; /* the store before any change of encoding and the format's `prepare`;
                            may be NULL */
  GArray *members;            /* of WeftMember, if it is several files; else NULL */
  const WeftFormat *format;
  GArray *choices; /* which file was taken from each archive on the way; may be NULL */
} WeftInput;

/* One CPU's events, in a file that keeps each CPU's apart. */
typedef struct
{
  guint cpu;
  gint64 next_time; /* of the event that is read next; WEFT_TIME_MAX at the end */
  gint64 horizon;   /* only a few pages of its events are earlier than this */
} WeftCpuReader;

/* One pass over the input. The trace keeps it, as the source from which events are read again. */
typedef struct
{
  WeftEventSource source;
  const WeftFormat *format;
  GPtrArray *cpus; /* of WeftCpuReader, by rising number; NULL if the CPUs' events are mixed */
} WeftReader;

/* Every batch goes through claim, parse and settle, on any of the loader's threads. Claims run one
 * at a time in input order, and so do settles; parses run in parallel. Two readers of one store
 * must give the same batches. */
struct _WeftFormat
{
  const char *name;
  WeftTraits traits;
  gboolean is_text;         /* and so may be in another encoding */
  gboolean rereads_at_once; /* a new reader can read any event, with no pass over the input */

  /* A single-file format sets `recognize`; a format of several files sets `judge_member`. */
  gboolean (*recognize) (WeftText head);
  WeftJudgeFunc judge_member;
  /* The store that the reader should be given instead of `store`. May be NULL. */
  WeftByteSource *(*prepare) (WeftByteSource *store, GError **error);
  WeftReader *(*open) (const WeftInput *input, const WeftReadOptions *options, GError **error);

  /* Takes the next part of the input. FALSE at the end or, with `error` set, on failure. */
  gboolean (*claim) (WeftReader *reader, WeftBatch *batch, GError **error);
  void (*parse) (WeftReader *reader, WeftBatch *batch); /* NULL if `claim` fills the records */
  /* For a reader that has `cpus`, these replace `parse`, and `claim` gives no records. Each CPU is
   * started once, which sets its times, and different CPUs are read at once. `read_cpu` adds the
   * next record to the batch, and perhaps a few more whose times rise from there up to `until`. */
  void (*start_cpu) (WeftCpuReader *cpu, WeftBatch *batch);
  void (*read_cpu) (WeftCpuReader *cpu, gint64 until, WeftBatch *batch);
  /* Completes what depends on earlier batches. May be NULL. */
  void (*settle) (WeftReader *reader, WeftBatch *batch);

  /* No more batches will be asked for, so only events are still read. May be NULL. */
  void (*close) (WeftReader *reader);

  /* Says why there was not a single event. */
  void (*explain_empty) (WeftReader *reader, GError **error);
};
