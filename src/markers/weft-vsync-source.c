/* SPDX-License-Identifier: MIT */

/* The moments at which the display flipped to a new frame. */

#include "markers/weft-marker-source.h"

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
describe (const WeftMarker *marker, const WeftMarkerWords *words)
{
  return g_strdup (_ ("The display flipped to a new frame"));
}

const WeftMarkerSource weft_vsync_source = { "vsync", N_ ("Vsync"), find, .describe = describe };
