/* SPDX-License-Identifier: MIT */

/* A grid of equal periods, made as it is asked for. */

#include "analysis/markers/weft-marker-search.h"
#include "analysis/markers/weft-markers.h"
#include "domains/notes/weft-notes-domain.h"

#include <glib/gi18n.h>

static void
query (const WeftMarkers *markers, WeftRange range, gint64 resolution, WeftMarkerFunc func,
       gpointer data)
{
  const WeftMarkerOptions *options = weft_markers_get_options (markers);
  WeftRange whole = weft_trace_get_range (weft_markers_get_trace (markers));

  gint64 step = options->period, start = MAX (range.start, whole.start);

  if (options->offset == WEFT_UNKNOWN || options->period == 0)
    return;

  /* Doubling keeps the same lines in place while zooming. */
  while (step <= resolution)
    step *= 2;
  start -= ((start - options->offset) % step + step) % step;
  for (guint n = 0; start <= MIN (range.end, whole.end) && n < WEFT_MAX_MARKERS; start += step, n++)
    {
      WeftMarker marker = weft_marker_over ((WeftRange){ MAX (start, 0), start + options->period });

      marker.kind = &weft_period_markers;
      marker.cost = 0;
      func (&marker, data);
    }
}

static char *
describe (const WeftMarker *marker, const WeftMarkerStrings *words)
{
  return g_strdup_printf (_ ("A period of %s"), words->duration);
}

const WeftMarkerKind weft_period_markers = {
  "period",
  N_ ("Period"),
  .query = query,
  describe,
  .flags = WEFT_MARKERS_USE_GRID | WEFT_MARKERS_ARE_LINES,
};
