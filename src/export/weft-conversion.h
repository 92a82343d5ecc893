/* SPDX-License-Identifier: MIT */

/* Writing a trace, or a part of it, in a format that other viewers read.
 *
 * Any thread, but only one at a time for each conversion. Writing blocks. The caller frees what
 * is returned, unless it is const. */

#pragma once

#include "analysis/markers/weft-markers.h"
#include "analysis/weft-filter.h"

#include <stdio.h>

typedef enum
{
  WEFT_AS_CHROME_JSON,
  WEFT_AS_PERFETTO,
  WEFT_AS_FTRACE,
  WEFT_N_COMMON_EXPORT_FORMATS, /* those of the domains follow */
} WeftConversionFormat;

typedef struct _WeftOutput WeftOutput;

struct _WeftExportFormat
{
  const char *name;    /* "chrome-json" */
  const char *suffix;  /* ".json" */
  const char *title;   /* untranslated */
  const char *purpose; /* likewise */
  gboolean (*write) (WeftOutput *out, GError **error);
  gboolean holds_markers;
  /* Why this trace cannot be written in this format, or NULL. The function may be NULL. */
  const char *(*get_unsupported_reason) (const WeftTrace *trace);
  gboolean holds_samples;
};

#define WEFT_DEFAULT_MAX_SIZE ((guint64) 150 << 20)

/* What a writer had to leave out because its format cannot hold it. */
typedef enum
{
  WEFT_OMITS_ARGUMENTS = 1 << 0,
  WEFT_OMITS_BACKWARD_FLOWS = 1 << 1,
  WEFT_OMITS_JOINING_FLOWS = 1 << 2,
  WEFT_OMITS_MANY_FLOWS = 1 << 3,
  WEFT_OMITS_MARKERS = 1 << 4,
} WeftOmissions;

/* It borrows all that it points to. */
typedef struct
{
  WeftTrace *trace;
  const WeftFilter *filter;
  WeftMarkers *markers; /* may be NULL */
  WeftConversionFormat format;
  guint64 max_size;  /* of one file of JSON; 0 for no limit */
  gboolean distinct; /* drops a JSON event that equals the one before it */
  GCancellable *cancellable;
  GHashTable *lanes;   /* a set of WeftLaneId, to write besides the filter's; may be NULL */
  gboolean with_notes; /* bookmarks and rules are among the markers that are written */
  /* For an excerpt, as Perfetto. Either may be NULL. */
  const char *description; /* lines, as weft-description.h reads them */
  GHashTable *listed; /* a set of WeftThreadId: the only threads to list, with their processes */
  WeftOmissions omissions; /* the writers add to it */
  _Atomic int permille;    /* how far it has come; any thread may read it */
} WeftConversion;

guint weft_count_export_formats (void);
const WeftExportFormat *weft_export_format_get (WeftConversionFormat format);
/* "chrome-json, perfetto, ftrace" */
char *weft_dup_export_format_names (void);

/* Fails if the format does not suit the trace, or the filter selects nothing. */
gboolean weft_conversion_check (const WeftConversion *self, GError **error);

/* In one piece, whatever its size. The caller checks `out` for errors. */
gboolean weft_conversion_write (WeftConversion *self, FILE *out, GError **error);

/* Gives the GFiles that were written: `file`, or else NAME-0.json and so on beside it. Either all
 * are written or none is. Only `file` is ever replaced, and not if it is `input` or in it. */
GPtrArray *weft_conversion_save (WeftConversion *self, GFile *file, GFile *input, GError **error);

/* Notices for the user about a finished export, one on each line, or NULL. `file` and `saved`
 * are those of weft_conversion_save(), or NULL. */
char *weft_conversion_dup_notices (const WeftConversion *self, GFile *file, const GPtrArray *saved);
