/* SPDX-License-Identifier: MIT */

/* Clicks, drags, the wheel, pinching and tooltips. */

#include "analysis/incidents/weft-incident-words.h"
#include "analysis/weft-facts.h"
#include "analysis/weft-stacks.h"
#include "app/graph/weft-graph-private.h"
#include "model/weft-time-display.h"
#include "timeline/weft-marker-lane.h"

#include <glib/gi18n.h>
#include <math.h>

#define DRAG_THRESHOLD 4
#define EDGE_REACH 5
#define WHEEL_PIXELS 60
#define WHEEL_ZOOM 1.3

void
weft_graph_show_menu (WeftGraph *self, double x, double y)
{
  gtk_popover_set_pointing_to (self->context_menu, &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (self->context_menu);
}

static void
select_hit (WeftGraph *self, const WeftHit *hit)
{
  if (hit->kind == WEFT_HIT_SPAN)
    weft_view_select_span (self->view, &hit->span, hit->time);
  else if (hit->kind == WEFT_HIT_SAMPLE)
    weft_view_show_subject (self->view, &hit->sample);
  else if (hit->kind == WEFT_HIT_MARKER)
    weft_view_select_marker (self->view, &hit->marker);
  else if (hit->kind == WEFT_HIT_INCIDENT)
    weft_document_show_repeat (self->document, hit->incident);
  else if (hit->kind == WEFT_HIT_RULER)
    weft_view_select_range (self->view, hit->time, hit->time);
  else if (hit->row != NULL && hit->kind != WEFT_HIT_PLOT)
    weft_view_select_row (self->view, hit->row);
  else
    self->view->selection = (WeftSelection){ WEFT_SELECTION_NONE };
  weft_document_selection_changed (self->document);
}

static void
center_on (WeftGraph *self, gint64 time)
{
  gint64 length = weft_range_length (weft_view_get_range (self->view));

  weft_view_set_range (self->view, (WeftRange){ time - length / 2, time - length / 2 + length });
  weft_document_view_changed (self->document);
}

/* A drag inside the overview's viewport moves it, and one at an edge resizes it. If it covers
 * the whole trace, a drag draws a new one. `anchor` is the edge that stays fixed. */
static WeftDragMode
choose_overview_drag (WeftGraph *self, double x, gint64 *anchor)
{
  WeftRange range = weft_view_get_range (self->view);
  double left = weft_view_time_to_overview_x (self->view, range.start);
  double right = weft_view_time_to_overview_x (self->view, range.end);

  *anchor = weft_view_overview_x_to_time (self->view, x);
  if (right - left > 3 * EDGE_REACH && MIN (fabs (x - left), fabs (x - right)) <= EDGE_REACH)
    {
      *anchor = fabs (x - left) <= EDGE_REACH ? range.end : range.start;
      return WEFT_DRAG_VIEWPORT_EDGE;
    }
  return self->view->zoomed ? WEFT_DRAG_VIEWPORT : WEFT_DRAG_VIEWPORT_EDGE;
}

static gboolean
is_touch (GtkGesture *gesture)
{
  GdkDevice *device = gtk_gesture_get_device (gesture);

  return device != NULL && gdk_device_get_source (device) == GDK_SOURCE_TOUCHSCREEN;
}

static void
drag_begin_cb (WeftGraph *self, double x, double y, GtkGesture *gesture)
{
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));
  gboolean shift = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture))
                   & GDK_SHIFT_MASK;
  WeftView *view = self->view;
  WeftDrag *drag = &self->drag;

  *drag = (WeftDrag){ WEFT_DRAG_NONE, .x = x, .y = y, .scroll = view->scroll };
  if (view->trace == NULL || button > GDK_BUTTON_MIDDLE)
    return;
  gtk_widget_grab_focus (GTK_WIDGET (self));

  if (y < WEFT_OVERVIEW_HEIGHT)
    {
      weft_view_push_history (view);
      drag->mode = choose_overview_drag (self, x, &drag->anchor);
      if (drag->mode == WEFT_DRAG_VIEWPORT
          && (x < weft_view_time_to_overview_x (view, view->range.start) - EDGE_REACH
              || x > weft_view_time_to_overview_x (view, view->range.end) + EDGE_REACH))
        center_on (self, drag->anchor);
    }
  else if (button == GDK_BUTTON_MIDDLE || shift || is_touch (gesture))
    {
      weft_view_push_history (view);
      drag->mode = WEFT_DRAG_PAN;
    }
  else
    {
      drag->mode = WEFT_DRAG_SELECT;
      drag->anchor = weft_view_snap (view, x, y);
    }
  drag->range = weft_view_get_range (view);
}

static void
drag_update_cb (WeftGraph *self, double dx, double dy)
{
  WeftView *view = self->view;
  WeftDrag *drag = &self->drag;
  gint64 time;

  drag->moved |= hypot (dx, dy) > DRAG_THRESHOLD;
  if (drag->mode == WEFT_DRAG_NONE || !drag->moved)
    return;

  time = weft_view_overview_x_to_time (view, drag->x + dx);
  if (drag->mode == WEFT_DRAG_VIEWPORT)
    weft_view_set_range (view, (WeftRange){ drag->range.start + time - drag->anchor,
                                            drag->range.end + time - drag->anchor });
  else if (drag->mode == WEFT_DRAG_VIEWPORT_EDGE)
    weft_view_set_range (view, (WeftRange){ MIN (time, drag->anchor), MAX (time, drag->anchor) });
  else if (drag->mode == WEFT_DRAG_PAN)
    {
      weft_view_set_range (view, drag->range);
      weft_view_pan (view, -dx);
      weft_view_set_scroll (view, drag->scroll - (int) dy);
    }
  else if (MAX (drag->x, drag->x + dx) >= weft_view_get_plot_x (view))
    {
      const WeftRow *row = weft_view_find_row (view, drag->y);

      weft_view_select_range (view, drag->anchor,
                              weft_view_snap (view, drag->x + dx, drag->y + dy));
      /* A drag along a thread's row asks about that thread. */
      if (row != NULL && !row->is_heading)
        {
          view->selection.track = weft_track_get_pinnable (view->trace, row->track);
          view->selection.has_track = view->selection.track.type == WEFT_TRACK_THREAD;
        }
      weft_document_selection_changed (self->document);
    }
  weft_document_view_changed (self->document);
}

static void
drag_end_cb (WeftGraph *self)
{
  WeftDrag drag = self->drag;
  WeftHit hit;

  self->drag.mode = WEFT_DRAG_NONE;
  if (drag.moved || (drag.mode != WEFT_DRAG_SELECT && drag.mode != WEFT_DRAG_PAN))
    return;

  hit = weft_view_hit (self->view, drag.x, drag.y);
  if (hit.kind == WEFT_HIT_PIN)
    weft_document_toggle_pin (self->document, hit.row->track);
  else if (hit.kind == WEFT_HIT_HEADING)
    weft_document_toggle_fold (self->document, hit.row->group);
  else
    select_hit (self, &hit);
}

static void
pressed_cb (WeftGraph *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button (gesture);
  WeftRange range = self->view->selection.range;
  WeftHit hit;

  if (self->view->trace == NULL || y < WEFT_OVERVIEW_HEIGHT)
    return;

  hit = weft_view_hit (self->view, x, y);
  if (button == GDK_BUTTON_SECONDARY)
    {
      gtk_widget_grab_focus (GTK_WIDGET (self));
      if (self->view->selection.kind != WEFT_SELECTION_RANGE || hit.time < range.start
          || hit.time > range.end)
        select_hit (self, &hit);
      weft_graph_show_menu (self, x, y);
    }
  else if (button == GDK_BUTTON_PRIMARY && n_presses == 2
           && (hit.kind == WEFT_HIT_SPAN || hit.kind == WEFT_HIT_MARKER))
    {
      gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
      self->drag.mode = WEFT_DRAG_NONE;
      select_hit (self, &hit);
      g_action_group_activate_action (weft_document_get_view_actions (self->document),
                                      "zoom-selection", NULL);
    }
}

static gboolean
scroll_cb (WeftGraph *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType state =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  double pixels =
      gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL ? WHEEL_PIXELS : 1;

  if (self->view->trace == NULL)
    return GDK_EVENT_PROPAGATE;

  if (dx != 0 || state & (GDK_CONTROL_MASK | GDK_SHIFT_MASK))
    weft_document_begin_move (self->document);
  if (state & GDK_CONTROL_MASK)
    weft_view_zoom (self->view, pow (WHEEL_ZOOM, -dy * pixels / WHEEL_PIXELS), self->pointer_x);
  else if (state & GDK_SHIFT_MASK)
    weft_view_pan (self->view, (dx + dy) * pixels);
  else
    {
      weft_view_pan (self->view, dx * pixels);
      weft_view_set_scroll (self->view, self->view->scroll + (int) lround (dy * pixels));
    }
  weft_document_view_changed (self->document);
  return GDK_EVENT_STOP;
}

static void
pinch_begin_cb (WeftGraph *self, GdkEventSequence *sequence, GtkGesture *gesture)
{
  if (self->view->trace == NULL)
    return;

  weft_view_push_history (self->view);
  self->drag =
      (WeftDrag){ WEFT_DRAG_NONE, .x = self->pointer_x, .range = weft_view_get_range (self->view) };
  gtk_gesture_get_bounding_box_center (gesture, &self->drag.x, &self->drag.y);
}

static void
pinch_cb (WeftGraph *self, double scale)
{
  if (self->view->trace == NULL || scale <= 0)
    return;

  weft_view_set_range (self->view, self->drag.range);
  weft_view_zoom (self->view, scale, self->drag.x);
  weft_document_view_changed (self->document);
}

static const char *
choose_cursor (WeftGraph *self, double x, double y)
{
  gint64 unused;

  if (y >= WEFT_OVERVIEW_HEIGHT)
    return NULL;
  return choose_overview_drag (self, x, &unused) == WEFT_DRAG_VIEWPORT ? "grab" : "col-resize";
}

static void
motion_cb (WeftGraph *self, double x, double y)
{
  gboolean same_row = self->view->trace == NULL
                      || (self->has_pointer
                          && weft_view_find_row (self->view, y)
                                 == weft_view_find_row (self->view, self->pointer_y));

  self->has_pointer = TRUE;
  self->pointer_x = x;
  self->pointer_y = y;
  weft_document_set_pointer (self->document, y >= WEFT_OVERVIEW_HEIGHT ? x : -1);
  if (!same_row)
    weft_graph_repaint (self);
  if (self->view->trace != NULL && self->drag.mode == WEFT_DRAG_NONE)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self), choose_cursor (self, x, y));
}

static void
leave_cb (WeftGraph *self)
{
  self->has_pointer = FALSE;
  weft_document_set_pointer (self->document, -1);
  weft_graph_repaint (self);
}

static char *
dup_tooltip (const WeftView *view, const WeftHit *hit, int x)
{
  g_autoptr (WeftFacts) facts = NULL;

  if (hit->kind == WEFT_HIT_RULER)
    return g_strdup (weft_trace_format_time (view->trace, hit->time).text);
  if (hit->kind == WEFT_HIT_MARKER)
    return weft_marker_dup_sentence (&hit->marker, view->trace);
  if (hit->kind == WEFT_HIT_INCIDENT)
    return weft_incident_dup_summary (hit->incident, view->trace);
  if (hit->kind == WEFT_HIT_SAMPLE)
    return weft_dup_sample_outline (view->trace, hit->sample.index);
  if (hit->kind == WEFT_HIT_HEADING && hit->row->sum != NULL)
    return x >= weft_view_get_plot_x (view)
               ? weft_row_sum_dup_moment (hit->row->sum, view->trace, hit->time)
               : weft_dup_group_title (view->trace, hit->row->group);
  if (hit->kind == WEFT_HIT_PIN)
    return g_strdup (hit->row->group == WEFT_GROUP_PINNED ? _ ("Unpin") : _ ("Pin to the Top"));
  if (hit->kind == WEFT_HIT_SPAN)
    facts = weft_facts_of_span (view->trace, &hit->span);
  if (hit->kind == WEFT_HIT_NAME)
    facts = weft_facts_of_track (view->trace, hit->row->track, WEFT_RANGE_ALL);
  return facts != NULL ? weft_facts_to_string (facts, TRUE) : NULL;
}

gboolean
weft_graph_query_tooltip (GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  WeftGraph *self = WEFT_GRAPH (widget);
  g_autofree char *text = NULL;
  WeftHit hit;

  if (keyboard || self->view->trace == NULL || self->drag.mode != WEFT_DRAG_NONE
      || gtk_widget_get_visible (GTK_WIDGET (self->context_menu)))
    return FALSE;

  hit = weft_view_hit (self->view, x, y);
  text = dup_tooltip (self->view, &hit, x);
  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (tooltip, &(GdkRectangle){ x - EDGE_REACH, y - WEFT_ROW_HEIGHT / 2,
                                                      2 * EDGE_REACH, WEFT_ROW_HEIGHT });
  return text != NULL;
}

static gpointer
add_controller (WeftGraph *self, gpointer controller)
{
  if (GTK_IS_GESTURE_SINGLE (controller))
    gtk_gesture_single_set_button (controller, 0);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  return controller;
}

void
weft_graph_init_pointer (WeftGraph *self)
{
  gpointer click = add_controller (self, gtk_gesture_click_new ());
  gpointer drag = add_controller (self, gtk_gesture_drag_new ());
  gpointer pinch = add_controller (self, gtk_gesture_zoom_new ());
  gpointer scroll = add_controller (
      self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES));
  gpointer motion = add_controller (self, gtk_event_controller_motion_new ());

  g_signal_connect_swapped (click, "pressed", G_CALLBACK (pressed_cb), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (drag_begin_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (pinch_begin_cb), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (pinch_cb), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (scroll_cb), self);
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (leave_cb), self);
}
