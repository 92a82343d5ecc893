/* SPDX-License-Identifier: MIT */

#include "timeline/weft-marker-layout.h"

#include "timeline/weft-marker-lane.h"

WeftStripe
weft_axis_locate (const WeftAxis *self, WeftRange range, int least_width)
{
  double scale = self->width / (double) weft_range_length (self->range);
  int left = (int) CLAMP ((double) (range.start - self->range.start) * scale, 0,
                          MAX (self->width - least_width, 0));
  int right = (int) CLAMP ((double) (range.end - self->range.start) * scale, left + least_width,
                           self->width);

  return (WeftStripe){ self->x + left, MIN (right, self->width) - left };
}

static const WeftMarker *
get_marker (const WeftMarkerLayout *self, guint number)
{
  return &g_array_index (self->markers, WeftMarker, number - 1);
}

/* Of two equals, the one that came first stays on top. */
static void
offer (WeftMarkerLayout *self, int node, guint number)
{
  guint first = MIN (self->nodes[node], number), later = MAX (self->nodes[node], number);

  self->nodes[node] =
      first == 0 || weft_marker_is_on_top (get_marker (self, later), get_marker (self, first))
          ? later
          : first;
}

static void
add_cb (const WeftMarker *marker, gpointer data)
{
  WeftMarkerLayout *self = data;
  WeftStripe place = weft_axis_locate (&self->axis, marker->range, WEFT_LEAST_MARKER_WIDTH);
  int low = self->axis.width + place.x - self->axis.x;

  g_array_append_val (self->markers, *marker);
  for (int high = low + place.width; low < high; low /= 2, high /= 2)
    {
      if (low % 2 != 0)
        offer (self, low++, self->markers->len);
      if (high % 2 != 0)
        offer (self, --high, self->markers->len);
    }
}

static gboolean
shows_the_same (const WeftMarkerLayout *a, const WeftMarkerLayout *b)
{
  return a->serial == b->serial && a->kinds.hidden == b->kinds.hidden && a->axis.x == b->axis.x
         && a->axis.width == b->axis.width && a->axis.range.start == b->axis.range.start
         && a->axis.range.end == b->axis.range.end;
}

void
weft_marker_layout_update (WeftMarkerLayout *self, const WeftView *view, WeftRange range)
{
  int width = weft_view_get_plot_width (view);
  WeftMarkerLayout wanted = { { range, weft_view_get_plot_x (view), width },
                              view->markers != NULL ? weft_markers_get_serial (view->markers) : 0,
                              weft_view_get_finding_kinds (view) };

  if (shows_the_same (self, &wanted))
    return;
  weft_marker_layout_clear (self);
  *self = wanted;
  self->markers = g_array_new (FALSE, FALSE, sizeof (WeftMarker));
  self->nodes = g_new0 (guint, 2 * (gsize) width);

  weft_markers_query (view->markers, self->kinds, range,
                      weft_range_length (range) / width * WEFT_LEAST_MARKER_WIDTH, add_cb, self);
  for (int node = 2; node < 2 * width; node++)
    offer (self, node, self->nodes[node / 2]);
}

void
weft_marker_layout_clear (WeftMarkerLayout *self)
{
  g_clear_pointer (&self->markers, g_array_unref);
  g_free (self->nodes);
  *self = (WeftMarkerLayout){ 0 };
}

const WeftMarker *
weft_marker_layout_take_run (const WeftMarkerLayout *self, WeftStripe *place)
{
  const guint *columns = self->nodes + self->axis.width;
  int start = MAX (place->x + place->width - self->axis.x, 0), end;

  while (start < self->axis.width && columns[start] == 0)
    start++;
  if (start == self->axis.width)
    return NULL;
  for (end = start; end < self->axis.width && columns[end] == columns[start];)
    end++;
  *place = (WeftStripe){ self->axis.x + start, end - start };
  return get_marker (self, columns[start]);
}
