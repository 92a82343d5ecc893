/* SPDX-License-Identifier: MIT */

#include "analysis/markers/weft-bookmark-notes.h"

#define MOST_NOTES 4

char *
weft_markers_dup_bookmark_notes (const WeftMarkers *self, WeftThreadId thread, WeftRange range)
{
  const GArray *bookmarks = weft_markers_get_options (self)->bookmarks;
  GString *lines = g_string_new (NULL);

  for (guint i = 0, n = 0; i < bookmarks->len && n <= MOST_NOTES; i++)
    {
      const WeftBookmark *bookmark = &g_array_index (bookmarks, WeftBookmark, i);
      g_autofree char *note = NULL;
      WeftThreadId row;

      if (*bookmark->note == '\0' || !weft_range_overlaps (bookmark->range, range))
        continue;
      row = weft_bookmark_find_row (bookmark, weft_markers_get_trace (self));
      if (thread != WEFT_NO_THREAD && row != WEFT_NO_THREAD && row != thread)
        continue;
      note = weft_shorten (weft_dup_printable (bookmark->note), WEFT_LONGEST_PARAGRAPH);
      g_string_append_printf (lines, "%s%s", n > 0 ? "\n" : "", n < MOST_NOTES ? note : "…");
      n++;
    }
  return g_string_free (lines, FALSE);
}
