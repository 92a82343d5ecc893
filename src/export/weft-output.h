/* SPDX-License-Identifier: MIT */

/* What the writers of the formats share: one file that is being written. */

#pragma once

#include "export/weft-conversion.h"

typedef struct
{
  WeftConversion *conversion;
  const WeftTrace *trace;
  const WeftFilter *filter;
  WeftRange asked;    /* the filter's range, within the trace's */
  WeftRange range;    /* this file's part of it */
  FILE *file;         /* NULL to only measure */
  GString *text;      /* not yet written */
  guint64 size;       /* of what was */
  WeftRange progress; /* the permille at which the present pass starts and ends */
} WeftOutput;

/* Hands on the text, and notes that the pass has come to `time`. FALSE if it is to stop. */
gboolean weft_output_advance (WeftOutput *self, gint64 time, GError **error);

/* Whether something that starts then is in this file, and not in one of the others. */
static inline gboolean
weft_output_owns (const WeftOutput *self, gint64 time)
{
  return time >= self->range.start && time <= self->range.end;
}

gboolean weft_write_chrome_json (WeftOutput *out, GError **error);
gboolean weft_write_perfetto (WeftOutput *out, GError **error);
gboolean weft_write_ftrace (WeftOutput *out, GError **error);
gboolean weft_write_recovered (WeftOutput *out, GError **error);
