/* SPDX-License-Identifier: MIT */

/* Ring-buffer pages and all that is needed to read them, whichever kind of file they came in. It
 * holds a reference to its store. One thread fills it while the file is opened; then any thread may
 * read extents. */

#pragma once

#include "base/weft-time.h"
#include "import/binary/weft-dat-profile.h"
#include "import/binary/weft-kernel.h"
#include "import/binary/weft-time-shift.h"
#include "import/input/weft-byte-source.h"
#include "import/input/weft-unpacker.h"
#include "import/weft-batch.h"
#include "model/weft-record.h"

#define WEFT_MAX_PAGE_SIZE (16 << 20)
/* Bytes after an extent that may be read, though they mean nothing. */
#define WEFT_PAGE_SLACK 8

/* Whole pages that are read or decompressed together. `place` is its offset in the concatenation of
 * all extents. */
typedef struct
{
  guint64 place;
  guint64 offset;
  guint32 size;
  guint32 packed_size; /* 0 if it is not packed */
  guint stream;
} WeftExtent;

/* The pages of one CPU in one buffer. */
typedef struct
{
  guint cpu;
  guint instance;
  guint page_size;
  guint first_extent;
  guint n_extents;
  gboolean is_cut;
  gboolean has_dropped; /* its buffer was full, and took no more events */
} WeftStream;

typedef struct
{
  WeftByteSource *store;
  WeftKernel kernel;
  WeftKernel *kernels[WEFT_MAX_INSTANCES]; /* by instance: `kernel`, or that of the previous boot */
  WeftTimeShift time_shift;
  WeftCompression packing;
  guint n_cpus;
  char *clock_name;        /* NULL if the file does not say */
  GString *description;    /* of the machine: see weft-description.h */
  GArray *threads;         /* of WeftListedThread, without names */
  WeftDatProfile *profile; /* NULL unless Weft recorded samples */

  GArray *streams;
  GArray *extents;
  guint64 total_size;
  GArray *problems; /* of WeftProblem, found while opening; their texts are static */
} WeftRecording;

WeftRecording *weft_recording_new (WeftByteSource *store);
void weft_recording_free (WeftRecording *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftRecording, weft_recording_free)

/* `offset` may be -1. */
void weft_recording_report (WeftRecording *self, WeftProblemKind kind, gint64 offset,
                            const char *detail);

/* A buffer that has pages uses this clock: a name, or tracefs' list with one in brackets. */
void weft_recording_use_clock (WeftRecording *self, WeftText clock);
WeftClock weft_recording_get_clock (const WeftRecording *self);

/* Starts a stream, to which the extents added next belong. NULL, and a problem, past a limit. */
WeftStream *weft_recording_add_stream (WeftRecording *self, guint64 cpu, guint instance,
                                       guint64 page_size);
void weft_recording_add_extent (WeftRecording *self, guint64 offset, guint32 size,
                                guint32 packed_size);
/* Adds pages that are not packed, as far as the store has them. */
void weft_recording_add_pages (WeftRecording *self, guint64 offset, guint64 size);
/* The last stream ends early, at `offset`. */
void weft_recording_cut_stream (WeftRecording *self, guint64 offset);

/* Takes the text of a CPU's `stats`, the only place that tells of dropped events. */
void weft_recording_take_stats (WeftRecording *self, gint64 cpu, guint instance, WeftText stats);

/* Whether a file may claim that `packed_size` bytes unpack to `size`. */
gboolean weft_is_plausibly_packed (guint64 packed_size, guint64 size);

/* Its bytes, for g_free(). Fails with WEFT_ERROR_DAMAGED if they do not unpack. */
char *weft_recording_read_extent (const WeftRecording *self, const WeftExtent *extent,
                                  gboolean again, GError **error);
const WeftExtent *weft_recording_find_extent (const WeftRecording *self, guint64 place);
