/* SPDX-License-Identifier: MIT */

/* Data that Weft derives (markers and the states of tasks), as slices that never overlap on
 * their tracks.
 *
 * For the thread that runs the export. Arguments are borrowed. */

#pragma once

#include "export/weft-conversion-private.h"

typedef struct
{
  guint64 track; /* a unique id */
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
