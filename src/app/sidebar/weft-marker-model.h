/* SPDX-License-Identifier: MIT */

/* One page's markers and notes. It looks for markers off the main thread whenever the notes
 * change what is to be looked for, and hands them to the graph.
 *
 * "changed" is emitted when a search starts or ends, and when the notes change. */

#pragma once

#include "analysis/markers/weft-findings.h"
#include "app/graph/weft-graph.h"
#include "notes/weft-notebook.h"

#define WEFT_TYPE_MARKER_MODEL (weft_marker_model_get_type ())
G_DECLARE_FINAL_TYPE (WeftMarkerModel, weft_marker_model, WEFT, MARKER_MODEL, GObject)

WeftMarkerModel *weft_marker_model_new (WeftGraph *graph);
/* The graph's trace while it loads. It is searched now and then, without notes. */
void weft_marker_model_set_growing_trace (WeftMarkerModel *self, WeftTrace *trace);
/* The graph's trace once it is loaded from `file`, and else NULL. */
void weft_marker_model_set_trace (WeftMarkerModel *self, WeftTrace *trace, GFile *file);
/* The next trace is the same file, loaded again, and is to get this one's view and notes. */
void weft_marker_model_expect_reload (WeftMarkerModel *self);
void weft_marker_model_search (WeftMarkerModel *self);
void weft_marker_model_stop (WeftMarkerModel *self);
gboolean weft_marker_model_is_searching (WeftMarkerModel *self);
gboolean weft_marker_model_was_stopped (WeftMarkerModel *self);
/* Also shows their view and their pinned rows. Returns whether there is anything to undo. */
gboolean weft_marker_model_import (WeftMarkerModel *self, const WeftNotes *notes);

WeftGraph *weft_marker_model_get_graph (WeftMarkerModel *self);
/* Each of these is NULL until there is one. The notebook has been read. */
WeftTrace *weft_marker_model_get_trace (WeftMarkerModel *self);
WeftNotebook *weft_marker_model_get_notebook (WeftMarkerModel *self);
WeftFindings *weft_marker_model_get_findings (WeftMarkerModel *self);
/* Those of the whole trace, unlike the first findings. */
WeftMarkers *weft_marker_model_get_markers (WeftMarkerModel *self);
/* Of WeftRhythm. */
const GArray *weft_marker_model_get_rhythms (WeftMarkerModel *self);
/* What the notes now say. */
WeftMarkerOptions *weft_marker_model_dup_options (WeftMarkerModel *self);
