/* SPDX-License-Identifier: MIT */

/* Moving the view to a time, a span or a marker. */

#include "base/weft-error.h"
#include "document/weft-document-private.h"
#include "timeline/weft-marker-lane.h"

#define WIDEST_VIEW_OF_A_TIME (50 * WEFT_MS)
/* A point is shown with this share of the trace around it, at most. */
#define POINT_SURROUNDINGS 50
/* After this long without a zoom or pan, the next one starts a new step of the history. */
#define MOVE_PAUSE (700 * G_TIME_SPAN_MILLISECOND)

const WeftView *
weft_document_get_view (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return weft_document_edit_view (self);
}

WeftView *
weft_document_edit_view (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return &self->view;
}

void
weft_document_set_size (WeftDocument *self, int width, int height)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));
  g_return_if_fail (width >= 0 && height >= 0);

  self->view.width = width;
  self->view.height = height;
  if (self->view.trace != NULL)
    weft_view_set_scroll (&self->view, self->view.scroll);
  weft_document_view_changed (self);
}

void
weft_document_set_range (WeftDocument *self, WeftRange range)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));
  g_return_if_fail (self->view.trace != NULL);

  weft_view_set_range (&self->view, range);
  weft_document_view_changed (self);
}

void
weft_document_set_pointer (WeftDocument *self, double x)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  self->pointer_x = x;
}

void
weft_document_begin_move (WeftDocument *self)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  if (g_get_monotonic_time () - self->last_move_time > MOVE_PAUSE)
    weft_view_push_history (&self->view);
  self->last_move_time = g_get_monotonic_time ();
}

void
weft_document_begin_jump (WeftDocument *self)
{
  weft_view_push_history (&self->view);
  self->last_move_time = 0;
}

void
weft_document_show (WeftDocument *self, const WeftSubject *subject)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  weft_document_begin_jump (self);
  weft_view_show_subject (&self->view, subject);
  self->last_selection = self->view.selection;
  weft_document_reveal_selection (self);
}

gboolean
weft_document_go_to_time (WeftDocument *self, const char *text, GError **error)
{
  WeftRange whole;
  WeftClock clock;
  gint64 time, half;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  whole = weft_trace_get_range (self->rows.trace);
  clock = weft_trace_get_clock (self->rows.trace);

  if (!weft_parse_time (text, whole.start, clock, &time, error)
      || !weft_check_overlap (whole, (WeftRange){ time, time }, clock, error))
    return FALSE;
  if (self->view.trace == NULL)
    return TRUE;

  weft_document_begin_jump (self);
  half = MIN (weft_range_length (weft_view_get_range (&self->view)), WIDEST_VIEW_OF_A_TIME) / 2;
  weft_view_set_range (&self->view, (WeftRange){ time - half, time + half });
  weft_view_select_range (&self->view, time, time);
  weft_document_selection_changed (self);
  return TRUE;
}

void
weft_document_zoom_to_selected_marker (WeftDocument *self)
{
  WeftRange range = self->view.selection.marker.range;
  gint64 half = MIN (weft_range_length (weft_view_get_range (&self->view)),
                     weft_range_length (weft_view_get_bounds (&self->view)) / POINT_SURROUNDINGS)
                / 2;

  weft_document_begin_jump (self);
  if (range.start < range.end)
    weft_view_fit (&self->view, range);
  else
    weft_view_set_range (&self->view, (WeftRange){ range.start - half, range.start + half });
  weft_document_reveal_selection (self);
}

void
weft_document_show_marker (WeftDocument *self, const WeftMarker *marker)
{
  WeftMarker own;

  g_return_if_fail (WEFT_IS_DOCUMENT (self));
  g_return_if_fail (marker != NULL);

  if (self->view.markers == NULL
      || !weft_markers_step (self->view.markers, WEFT_ALL_KINDS, marker, 0, &own))
    return;
  weft_view_select_marker (&self->view, &own);
  weft_document_zoom_to_selected_marker (self);
}

void
weft_document_set_why (WeftDocument *self, WeftWhy *why)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  g_clear_pointer (&self->view.why, weft_why_unref);
  if (why != NULL && why->trace == self->view.trace)
    self->view.why = weft_why_ref (why);
  weft_document_view_changed (self);
}
