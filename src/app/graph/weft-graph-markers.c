/* SPDX-License-Identifier: MIT */

/* Markers and the chain of Why, as the graph shows them. */

#include "app/graph/weft-graph-private.h"
#include "timeline/weft-marker-lane.h"

#define MOST_CHAIN_ROWS 6
/* A point is shown with this share of the trace around it, at most. */
#define POINT_SURROUNDINGS 50

void
weft_graph_set_markers (WeftGraph *self, WeftMarkers *markers, const char *hidden_kinds)
{
  gboolean had_marker = self->view.selection.has_marker;

  if (weft_markers_get_trace (markers) != self->view.trace)
    return;
  self->view.hidden_kinds = hidden_kinds;
  weft_view_set_markers (&self->view, markers);
  if (had_marker)
    weft_graph_notify_selection (self);
  weft_graph_repaint (self);
}

void
weft_graph_zoom_to_marker (WeftGraph *self)
{
  WeftRange range = self->view.selection.marker.range;
  gint64 half = MIN (weft_range_length (weft_view_get_range (&self->view)),
                     weft_range_length (weft_view_get_bounds (&self->view)) / POINT_SURROUNDINGS)
                / 2;

  weft_graph_begin_jump (self);
  if (range.start < range.end)
    weft_view_fit (&self->view, range);
  else
    weft_view_set_range (&self->view, (WeftRange){ range.start - half, range.start + half });
  weft_graph_reveal_selection (self);
}

void
weft_graph_show_marker (WeftGraph *self, const WeftMarker *marker)
{
  WeftMarker own;

  if (self->view.markers == NULL
      || !weft_markers_step (self->view.markers, WEFT_ALL_KINDS, marker, 0, &own))
    return;
  weft_view_select_marker (&self->view, &own);
  weft_graph_zoom_to_marker (self);
}

void
weft_graph_set_why (WeftGraph *self, WeftWhy *why)
{
  g_clear_pointer (&self->view.why, weft_why_unref);
  if (why != NULL && why->trace == self->view.trace)
    self->view.why = weft_why_ref (why);
  weft_graph_repaint (self);
}

void
weft_graph_gather_chain (WeftGraph *self, const WeftWhy *why)
{
  g_autoptr (GArray) threads = why != NULL && why->trace == self->trace
                                   ? weft_why_list_threads (why, MOST_CHAIN_ROWS)
                                   : NULL;

  if (threads == NULL && self->options->chain->len == 0)
    return;
  g_array_set_size (self->options->chain, 0);
  if (threads != NULL)
    g_array_append_vals (self->options->chain, threads->data, threads->len);
  if (weft_row_options_is_folded (self->options, WEFT_GROUP_CHAIN))
    weft_row_options_toggle_fold (self->options, WEFT_GROUP_CHAIN);
  self->show_chain_when_ready = threads != NULL;
  weft_refresher_queue (&self->rows_refresher);
}
