/* SPDX-License-Identifier: MIT */

/* An open perf.data: its events, what it says of the machine, and where its records are. One thread
 * opens it; then any thread may read it, except for `threads`, which is the loading thread's. */

#pragma once

#include "import/binary/weft-kernel.h"
#include "import/perf/weft-perf-record.h"
#include "import/perf/weft-perf-threads.h"
#include "import/perf/weft-perf-window.h"
#include "import/weft-format.h"

#define WEFT_PERF_MAX_PART_MIB 256
#define WEFT_PERF_MAX_PART ((guint64) WEFT_PERF_MAX_PART_MIB << 20)
#define WEFT_PERF_N_FEATURES 256

/* The optional parts, which perf calls features. */
enum
{
  WEFT_FEATURE_TRACING_DATA = 1,
  WEFT_FEATURE_BUILD_IDS = 2,
  WEFT_FEATURE_HOST = 3,
  WEFT_FEATURE_RELEASE = 4,
  WEFT_FEATURE_VERSION = 5,
  WEFT_FEATURE_ARCHITECTURE = 6,
  WEFT_FEATURE_CPUS = 7,
  WEFT_FEATURE_PROCESSOR = 8,
  WEFT_FEATURE_MEMORY = 10,
  WEFT_FEATURE_COMMAND = 11,
  WEFT_FEATURE_EVENT_NAMES = 12,
  WEFT_FEATURE_DIRECTORY = 24,
  WEFT_FEATURE_SIMPLEPERF_FILES = 128,
  WEFT_FEATURE_SIMPLEPERF_INFO = 129,
  WEFT_FEATURE_SIMPLEPERF_FILES_2 = 132,
  WEFT_FEATURE_HIPERF_FILES = 192,
  /* Its number rose by one when another was put before it. */
  WEFT_FEATURE_HIPERF_OLD_STACKS = 196,
  WEFT_FEATURE_HIPERF_STACKS = 197,
};

/* Places, from `start` up to `end`. */
typedef struct
{
  guint64 start, end;
} WeftPerfSpan;

/* Records of the kernel's that lie side by side, and whose times never fall. */
typedef struct
{
  gint64 time; /* of the first */
  WeftPerfSpan span;
} WeftPerfRun;

typedef struct
{
  WeftPerfStores stores;
  gboolean big_endian;
  gboolean is_pipe;
  WeftPerfEvents events;
  GString *features[WEFT_PERF_N_FEATURES]; /* only those above; each may be NULL */
  GBytes *kallsyms;                        /* may be NULL */
  WeftKernel kernel;

  GArray *runs;    /* of WeftPerfRun */
  guint64 n_bytes; /* in them all */
  WeftPerfThreads threads;
  GHashTable *deferred_chains; /* from a cookie to the place of its record */
  gboolean has_switch_records;
  gboolean has_thread_switches; /* of those, the kind that does not name the other thread */
  gboolean has_tracepoints;
  gboolean has_idle_writer; /* which only a recording of whole CPUs has */
  gint64 last_time;
  gboolean follows_threads; /* it recorded some threads, and not all that ran on the CPUs */

  GArray *problems; /* of WeftProblem, one for each kind and detail; their texts are static */
} WeftPerfFile;

gboolean weft_perf_file_recognize (WeftText head);
WeftMemberUse weft_perf_file_judge_member (const char *path);

/* Reads all of it once. */
WeftPerfFile *weft_perf_file_open (const WeftInput *input, GError **error);
void weft_perf_file_free (WeftPerfFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftPerfFile, weft_perf_file_free)

/* The record at `place`, which the window then holds. */
gboolean weft_perf_file_read_record (const WeftPerfFile *self, WeftPerfWindow *window,
                                     guint64 place, WeftPerfRecord *record, GError **error);

/* The rest is for opening. */

/* `detail` may be NULL. */
void weft_perf_file_report (WeftPerfFile *self, WeftProblemKind kind, guint64 place,
                            const char *detail);
/* Walks the records of each WeftPerfSpan, and those that are compressed within them. */
gboolean weft_perf_file_scan (WeftPerfFile *self, const GArray *spans, GError **error);
/* Takes a record that the recorder wrote, and not the kernel. */
void weft_perf_file_take_metadata (WeftPerfFile *self, const WeftPerfRecord *record);
