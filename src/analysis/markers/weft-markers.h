/* SPDX-License-Identifier: MIT */

/* All of a trace's markers. They never change, so threads may share them. */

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

/* Above 0, and never that of other markers, as an address may be. */
guint weft_markers_get_serial (const WeftMarkers *self);
WeftTrace *weft_markers_get_trace (const WeftMarkers *self);
const WeftMarkerOptions *weft_markers_get_options (const WeftMarkers *self);
/* They were found while the trace was loading, so they are those of its first part. */
gboolean weft_markers_are_early (const WeftMarkers *self);
/* What kept the search from being whole, a line each, or NULL. */
char *weft_markers_dup_caveats (const WeftMarkers *self);

#define WEFT_EVERY_MARKER (-1)

/* Fails if a required rule is wrong, such as a query with a mistake in it. */
gboolean weft_markers_check_rules (const WeftMarkers *self, GError **error);

/* Whether the trace has what is needed to judge it, and the frames and rules found their subjects.
 */
gboolean weft_markers_could_judge (const WeftMarkers *self);

/* `self` may be NULL. Gives those that touch `range`, kind by kind and in order of
 * time. Of those that start within `resolution` of one another only the worst need come, so the
 * work follows the pixels. */
void weft_markers_query (const WeftMarkers *self, WeftMarkerKinds kinds, WeftRange range,
                         gint64 resolution, WeftMarkerFunc func, gpointer data);

/* The marker after `from`, or before it if `step` is -1. With a `step` of 0, its equal. */
gboolean weft_markers_step (const WeftMarkers *self, WeftMarkerKinds kinds, const WeftMarker *from,
                            int step, WeftMarker *found);
