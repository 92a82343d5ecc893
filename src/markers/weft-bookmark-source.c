/* SPDX-License-Identifier: MIT */

/* The points and ranges that the user has marked. */

#include "analysis/weft-filter.h"
#include "markers/weft-marker-source.h"
#include "model/weft-task.h"

#include <glib/gi18n.h>

void
weft_bookmark_set_row (WeftBookmark *self, const WeftTrace *trace, WeftThreadId thread)
{
  self->tid = weft_trace_get_tid (trace, thread);
  self->is_on_task = weft_trace_get_task (trace, thread) != NULL;
  self->pid = weft_trace_get_thread_pid (trace, thread);
  self->gid = weft_trace_get_gid (trace, thread);
}

WeftThreadId
weft_bookmark_find_row (const WeftBookmark *self, const WeftTrace *trace)
{
  return self->is_on_task ? weft_trace_find_task (trace, self->pid, self->gid)
                          : weft_find_thread (trace, self->tid, self->range);
}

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

const WeftMarkerSource weft_bookmark_source = { "bookmark", N_ ("Bookmark"), find };
