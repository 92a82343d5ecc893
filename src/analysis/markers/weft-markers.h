/* SPDX-License-Identifier: MIT */

/* All the markers of a trace. They are immutable.
 *
 * Any thread. They hold a reference to their trace. Getters return borrowed pointers; the caller
 * owns what "find", "ref" and "dup" return. */

#pragma once

#include "analysis/markers/weft-marker-options.h"

#include <gio/gio.h>

/* Takes `options`. Whatever they leave unchanged is taken from `earlier`, which may be NULL. Reads
 * the file, so it may block. NULL if it is cancelled. */
WeftMarkers *weft_markers_find (WeftTrace *trace, WeftMarkerOptions *options,
                                const WeftMarkers *earlier, GCancellable *cancellable);
WeftMarkers *weft_markers_ref (WeftMarkers *self);
void weft_markers_unref (WeftMarkers *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftMarkers, weft_markers_unref)

/* A number above 0 that identifies this set. Unlike an address, it is never reused. */
guint weft_markers_get_serial (const WeftMarkers *self);
WeftTrace *weft_markers_get_trace (const WeftMarkers *self);
const WeftMarkerOptions *weft_markers_get_options (const WeftMarkers *self);
/* They were found while the trace was loading, so they are those of its first part. */
gboolean weft_markers_are_early (const WeftMarkers *self);
/* Why the search was incomplete, one reason on each line, or NULL. */
char *weft_markers_dup_caveats (const WeftMarkers *self);

#define WEFT_EVERY_MARKER (-1)

/* Fails if a required rule is wrong, such as a query with a mistake in it. */
gboolean weft_markers_check_rules (const WeftMarkers *self, GError **error);

/* Whether the trace has what is needed to judge it, and the frames and rules found their subjects.
 */
gboolean weft_markers_could_judge (const WeftMarkers *self);

/* Calls `func` for the markers that touch `range`, kind by kind and in order of time. Among
 * markers that start within `resolution` of each other, all but the worst may be skipped, so
 * drawing costs are bounded by pixels. `self` may be NULL. */
void weft_markers_query (const WeftMarkers *self, WeftMarkerKinds kinds, WeftRange range,
                         gint64 resolution, WeftMarkerFunc func, gpointer data);

/* The marker after `from`, or before it if `step` is -1. With a `step` of 0, its equal. */
gboolean weft_markers_step (const WeftMarkers *self, WeftMarkerKinds kinds, const WeftMarker *from,
                            int step, WeftMarker *found);
