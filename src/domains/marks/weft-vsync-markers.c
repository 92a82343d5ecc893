/* SPDX-License-Identifier: MIT */

/* The moments at which the display flipped to a new frame. */

#include "analysis/markers/weft-marker-search.h"
#include "domains/marks/weft-marks-domain.h"

#include <glib/gi18n.h>

static void
find (WeftMarkerSearch *search)
{
  for (guint64 i = 0; i < weft_trace_count_vsyncs (search->trace); i++)
    weft_marker_search_add (
        search, weft_marker_over ((WeftRange){ weft_trace_get_vsync (search->trace, i),
                                               weft_trace_get_vsync (search->trace, i) }));
}

static char *
describe (const WeftMarker *marker, const WeftMarkerStrings *words)
{
  return g_strdup (_ ("The display flipped to a new frame"));
}

const WeftMarkerKind weft_vsync_markers = {
  "vsync", N_ ("Vsync"), find, .describe = describe, .flags = WEFT_MARKERS_ARE_LINES,
};
