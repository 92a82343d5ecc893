/* SPDX-License-Identifier: MIT */

/* The points and ranges that the user has marked. */

#include "analysis/markers/weft-marker-search.h"
#include "analysis/weft-filter.h"
#include "domains/notes/weft-notes-domain.h"
#include "model/weft-task.h"

#include <glib/gi18n.h>

static void
find (WeftMarkerSearch *search)
{
  for (guint i = 0; i < search->options->bookmarks->len; i++)
    {
      const WeftBookmark *bookmark = &g_array_index (search->options->bookmarks, WeftBookmark, i);
      WeftMarker marker = weft_marker_over (bookmark->range);

      marker.cost = 0;
      marker.victim = weft_bookmark_find_row (bookmark, search->trace);
      marker.detail = *bookmark->note != '\0' ? bookmark->note : _ ("Bookmark");
      marker.note_id = bookmark->id;
      marker.hue = bookmark->hue;
      weft_marker_search_add (search, marker);
    }
}

const WeftMarkerKind weft_bookmark_markers = {
  "bookmark",
  N_ ("Bookmark"),
  find,
  .flags = WEFT_MARKERS_USE_BOOKMARKS,
};
