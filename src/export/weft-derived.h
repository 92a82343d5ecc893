/* SPDX-License-Identifier: MIT */

/* What Weft works out itself, as slices that never overlap on their tracks: the markers, and the
 * states of tasks. */

#pragma once

#include "export/weft-conversion-private.h"

typedef struct
{
  guint64 track; /* tells it from the others */
  const char *track_name;
  WeftProcessId process;
  WeftRange range;
  const char *name;
  const char *summary; /* may be NULL */
  const char *category;
} WeftDerivedSlice;

/* FALSE ends the walk. */
typedef gboolean (*WeftDerivedFunc) (const WeftDerivedSlice *slice, gpointer data, GError **error);

gboolean weft_output_visit_derived (const WeftOutput *out, WeftDerivedFunc func, gpointer data,
                                    GError **error);
