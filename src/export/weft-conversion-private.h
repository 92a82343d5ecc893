/* SPDX-License-Identifier: MIT */

/* What the writers of the formats share: one file that is being written. */

#pragma once

#include "export/weft-conversion.h"

struct _WeftOutput
{
  WeftConversion *conversion;
  const WeftTrace *trace;
  const WeftFilter *filter;
  WeftRange range; /* this file's part of the filter's range */
  FILE *file;
  GString *text;      /* not yet written */
  guint64 size;       /* of what was */
  guint64 max_size;   /* output past this size is counted but not written */
  WeftRange progress; /* the permille at which the present pass starts and ends */
};

/* Flushes the buffered text if it is large, and reports progress up to `time`. FALSE on
 * cancellation or a write error. */
gboolean weft_output_advance (WeftOutput *self, gint64 time, GError **error);

/* Whether rows that are no thread's, such as a CPU's counters, are asked for. */
static inline gboolean
weft_output_has_cpu_rows (const WeftOutput *self)
{
  return self->filter->cpus != NULL || !weft_filter_restricts_threads (self->filter);
}

/* The display name of a file beside `file` that is numbered like a part of it, or NULL. */
char *weft_find_numbered_part (GFile *file);

gboolean weft_write_chrome_json (WeftOutput *out, GError **error);
gboolean weft_write_perfetto (WeftOutput *out, GError **error);
gboolean weft_write_ftrace (WeftOutput *out, GError **error);
