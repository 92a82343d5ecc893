/* SPDX-License-Identifier: MIT */

/* The points and ranges that the user has marked. */

#include "analysis/weft-filter.h"
#include "markers/weft-marker-source.h"

#include <glib/gi18n.h>

static void
find (WeftMarkerSearch *search)
{
  for (guint i = 0; i < search->options->bookmarks->len; i++)
    {
      const WeftBookmark *bookmark = &g_array_index (search->options->bookmarks, WeftBookmark, i);
      WeftMarker marker = weft_marker_over (bookmark->range);

      marker.cost = 0;
      marker.victim = weft_find_thread (search->trace, bookmark->tid, bookmark->range);
      marker.detail = *bookmark->note != '\0' ? bookmark->note : _ ("Bookmark");
      marker.note_id = bookmark->id;
      marker.hue = bookmark->hue;
      weft_marker_search_add (search, marker);
    }
}

const WeftMarkerSource weft_bookmark_source = { "bookmark", N_ ("Bookmark"), find };
