/* SPDX-License-Identifier: MIT */

#include "timeline/weft-marker-lane.h"

#include "analysis/incidents/weft-incident-links.h"

#define REACH 3
/* How far from its bookmark a flag is taken to reach */
#define FLAG_REACH 300

typedef struct
{
  WeftMarker *best;
  gboolean found;
} Pointing;

gboolean
weft_marker_is_on_top (const WeftMarker *a, const WeftMarker *b)
{
  gint64 longer = weft_range_length (a->range) - weft_range_length (b->range);

  /* A note must not hide the shorter markers inside it. */
  if (a->note_id != NULL || b->note_id != NULL)
    return longer != 0 ? longer < 0 : a->kind > b->kind;
  return a->severity != b->severity ? a->severity > b->severity : longer < 0;
}

gboolean
weft_marker_is_under_incidents (const WeftMarker *self)
{
  return self->note_id == NULL && self->severity == WEFT_SEVERITY_INFO;
}

WeftMarkerKinds
weft_view_get_lane_kinds (const WeftView *self)
{
  return (WeftMarkerKinds){ .without = WEFT_MARKERS_USE_GRID, .hidden = self->hidden_kinds };
}

WeftMarkerKinds
weft_view_get_finding_kinds (const WeftView *self)
{
  WeftMarkerKinds kinds = weft_view_get_lane_kinds (self);

  kinds.without |= WEFT_MARKERS_USE_BOOKMARKS;
  return kinds;
}

static void
append_cb (const WeftMarker *marker, gpointer markers)
{
  g_array_append_vals (markers, marker, 1);
}

GArray *
weft_view_list_bookmarks (const WeftView *self, WeftRange range)
{
  GArray *bookmarks = g_array_new (FALSE, FALSE, sizeof (WeftMarker));

  weft_markers_query (
      self->markers,
      (WeftMarkerKinds){ .with_any = WEFT_MARKERS_USE_BOOKMARKS, .hidden = self->hidden_kinds },
      range, WEFT_EVERY_MARKER, append_cb, bookmarks);
  return bookmarks;
}

gboolean
weft_view_find_bookmark (const WeftView *self, double x, WeftMarker *bookmark)
{
  g_autoptr (GArray) near =
      weft_view_list_bookmarks (self, (WeftRange){ weft_view_x_to_time (self, x - FLAG_REACH),
                                                   weft_view_x_to_time (self, x + FLAG_REACH) });
  gint64 time = weft_view_x_to_time (self, x + REACH);

  /* Most flags are right of their bookmark's start. */
  for (guint i = 0; i < near->len; i++)
    if (i == 0 || g_array_index (near, WeftMarker, i).range.start <= time)
      *bookmark = g_array_index (near, WeftMarker, i);
  return near->len > 0;
}

static WeftRange
get_near (const WeftView *self, double x)
{
  return (WeftRange){ weft_view_x_to_time (self, x - REACH),
                      weft_view_x_to_time (self, x + REACH) };
}

static void
point_cb (const WeftMarker *marker, gpointer data)
{
  Pointing *self = data;

  if (!self->found || weft_marker_is_on_top (marker, self->best))
    *self->best = *marker;
  self->found = TRUE;
}

gboolean
weft_view_find_marker (const WeftView *self, double x, WeftMarker *marker)
{
  WeftRange near = get_near (self, x);
  Pointing pointing = { .best = marker };

  weft_markers_query (self->markers, weft_view_get_finding_kinds (self), near,
                      weft_range_length (near) / (2 * REACH), point_cb, &pointing);
  return pointing.found;
}

void
weft_view_query_incidents (const WeftView *self, WeftRange range, WeftIncidentFunc func,
                           gpointer data)
{
  for (WeftSeverity severity = 0; self->incidents != NULL && severity <= WEFT_SEVERITY_CRITICAL;
       severity++)
    for (guint i = 0; i < self->incidents->entries->len; i++)
      {
        const WeftIncident *entry = self->incidents->entries->pdata[i];

        for (guint j = 0; j <= entry->repeats->len; j++)
          {
            const WeftIncident *one = j < entry->repeats->len ? entry->repeats->pdata[j] : entry;

            if (one->harm.severity == severity && weft_range_overlaps (one->harm.work.range, range))
              func (one, data);
          }
      }
}

static void
keep_last_cb (const WeftIncident *incident, gpointer last)
{
  *(const WeftIncident **) last = incident;
}

const WeftIncident *
weft_view_find_open_incident (const WeftView *self)
{
  WeftRange range = self->selection.range;
  const WeftIncident *entry;
  WeftSpan span;

  if (!self->selection.is_incident || self->incidents == NULL)
    return NULL;
  if (self->selection.kind == WEFT_SELECTION_SPAN
      && weft_span_get (self->trace, self->selection.track, self->selection.index, &span))
    range = span.range;
  return weft_incidents_find_at (self->incidents->entries, range, &entry);
}

const WeftIncident *
weft_view_find_incident (const WeftView *self, double x)
{
  const WeftIncident *last = weft_view_find_open_incident (self);

  if (last != NULL && weft_range_overlaps (last->harm.work.range, get_near (self, x)))
    return last;
  last = NULL;

  weft_view_query_incidents (self, get_near (self, x), keep_last_cb, (gpointer) &last);
  return last;
}

void
weft_view_set_markers (WeftView *self, WeftMarkers *markers)
{
  WeftSelection *selection = &self->selection;
  g_autoptr (WeftMarkers) old = self->markers;

  self->markers = markers != NULL ? weft_markers_ref (markers) : NULL;
  selection->has_marker = selection->has_marker && markers != NULL
                          && weft_markers_step (markers, weft_view_get_lane_kinds (self),
                                                &selection->marker, 0, &selection->marker);
}
