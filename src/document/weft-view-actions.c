/* SPDX-License-Identifier: MIT */

/* The "graph" actions, which keys, menus, buttons and tests share. */

#include "document/weft-actions.h"
#include "document/weft-document-private.h"
#include "timeline/weft-marker-lane.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 1.5
#define PAN_SHARE 8
#define EXTEND_SHARE 50

typedef enum
{
  NEEDS_TRACE,
  NEEDS_HISTORY,
  NEEDS_SELECTION,
  NEEDS_ROW,
  NEEDS_TRACK,
  NEEDS_EXTENT,
  NEEDS_SPAN_OR_INCIDENT,
  N_NEEDS,
} Need;

typedef struct
{
  const char *name;
  void (*run) (WeftDocument *self, int argument);
  int argument;
  Need need;
} Command;

/* The pointer if it is over the plot, else the selection if that is visible, else the middle. */
static double
get_zoom_center (WeftDocument *self)
{
  int left = weft_view_get_plot_x (&self->view), width = weft_view_get_plot_width (&self->view);
  double selected = weft_view_time_to_x (&self->view, self->view.selection.time);

  if (self->pointer_x >= left)
    return self->pointer_x;
  return self->view.selection.kind != WEFT_SELECTION_NONE && selected >= left
                 && selected <= left + width
             ? selected
             : left + width / 2.0;
}

static void
zoom (WeftDocument *self, int direction)
{
  weft_document_begin_move (self);
  weft_view_zoom (&self->view, direction > 0 ? ZOOM_STEP : 1 / ZOOM_STEP, get_zoom_center (self));
}

static void
pan (WeftDocument *self, int direction)
{
  weft_document_begin_move (self);
  weft_view_pan (&self->view,
                 direction * (double) weft_view_get_plot_width (&self->view) / PAN_SHARE);
}

static void
zoom_all (WeftDocument *self, int unused)
{
  weft_document_begin_jump (self);
  weft_view_set_range (&self->view, WEFT_RANGE_ALL);
}

static void
zoom_selection (WeftDocument *self, int unused)
{
  WeftRange range;

  weft_document_begin_jump (self);
  if (weft_view_get_selected_range (&self->view, &range))
    weft_view_fit (&self->view, range);
  weft_view_reveal_selection (&self->view);
}

static void
go_back (WeftDocument *self, int unused)
{
  self->last_move_time = 0;
  weft_view_go_back (&self->view);
}

static void
scroll_page (WeftDocument *self, int pages)
{
  int page = weft_view_get_rows_bottom (&self->view) - weft_view_get_rows_top (&self->view)
             - weft_view_get_fixed_height (&self->view);

  weft_view_set_scroll (&self->view,
                        self->view.scroll + pages * MAX (page - WEFT_ROW_HEIGHT, WEFT_ROW_HEIGHT));
}

static void
scroll_to (WeftDocument *self, int scroll)
{
  weft_view_set_scroll (&self->view, scroll);
}

static void
finish_step (WeftDocument *self, gboolean stepped)
{
  if (stepped)
    weft_document_reveal_selection (self);
  else
    g_signal_emit_by_name (self, "step-failed");
}

static void
step_along (WeftDocument *self, int step)
{
  /* With no row to walk along, the arrows pan. */
  if (self->view.selection.kind != WEFT_SELECTION_SPAN
      && self->view.selection.kind != WEFT_SELECTION_TRACK)
    {
      pan (self, step);
      return;
    }
  weft_document_begin_move (self);
  finish_step (self, weft_view_step_along (&self->view, step));
}

static void
step_across (WeftDocument *self, int step)
{
  finish_step (self, weft_view_step_across (&self->view, step));
}

static void
extend (WeftDocument *self, int direction)
{
  weft_view_extend_selection (
      &self->view,
      direction * MAX (weft_range_length (weft_view_get_range (&self->view)) / EXTEND_SHARE, 1));
  weft_document_reveal_selection (self);
}

/* What the CPU was doing is then all that can be selected, and it is not the waker. */
static void
warn_of_missing_handler (WeftDocument *self)
{
  const WeftSelection *selection = &self->view.selection;

  if (selection->has_wakeup && selection->track.type == WEFT_TRACK_CPU)
    weft_document_notice (
        self, selection->wakeup.context >= WEFT_CONTEXT_SOFTIRQ
                  ? _ ("An interrupt on this CPU woke it, but the trace lacks its handler")
                  : _ ("It was woken from this CPU, but by no known thread"));
}

static void
follow_wakeup (WeftDocument *self, int direction)
{
  WeftSpan span;

  if (!weft_selection_find_span (&self->view.selection, self->view.trace, &span))
    {
      weft_document_notice (self, _ ("This incident has several spans. Select one of them first"));
      return;
    }
  weft_document_begin_jump (self);
  if (direction < 0 ? weft_view_go_to_waker (&self->view) : weft_view_go_to_woken (&self->view))
    {
      weft_document_reveal_selection (self);
      warn_of_missing_handler (self);
    }
  else
    weft_document_notice (self, direction < 0 ? _ ("The trace has no wake-up for this")
                                              : _ ("It woke no thread here"));
}

static void
step_marker (WeftDocument *self, int step)
{
  if (weft_view_step_marker (&self->view, step))
    weft_document_zoom_to_selected_marker (self);
  else
    weft_document_notice (self, step > 0 ? _ ("There is no later marker")
                                         : _ ("There is no earlier marker"));
}

static void
select_nothing (WeftDocument *self, int unused)
{
  weft_document_gather_chain (self, NULL);
  self->view.selection = (WeftSelection){ WEFT_SELECTION_NONE };
  weft_document_selection_changed (self);
}

static void
toggle_pin (WeftDocument *self, int unused)
{
  weft_document_toggle_pin (self, self->view.selection.track);
}

static void
toggle_fold (WeftDocument *self, int unused)
{
  const WeftRow *row = weft_view_get_selected_row (&self->view);
  const WeftRow *heading =
      row != NULL ? weft_rows_find_heading (self->view.rows, row->group) : NULL;

  if (heading == NULL)
    return;
  weft_view_select_row (&self->view, heading);
  self->rows.pending.reveal_selection = TRUE;
  weft_document_toggle_fold (self, heading->group);
  weft_document_selection_changed (self);
}

static void
set_folding (WeftDocument *self, int folding)
{
  weft_row_options_set_folding (self->rows.options, folding);
  weft_document_queue_rows (self);
}

static const Command commands[] = {
  { "zoom-in", zoom, 1 },
  { "zoom-out", zoom, -1 },
  { "zoom-all", zoom_all },
  { "zoom-selection", zoom_selection, 0, NEEDS_EXTENT },
  { "go-back", go_back, 0, NEEDS_HISTORY },
  { "pan-left", pan, -1 },
  { "pan-right", pan, 1 },
  { "page-up", scroll_page, -1 },
  { "page-down", scroll_page, 1 },
  { "scroll-to-top", scroll_to, 0 },
  { "scroll-to-bottom", scroll_to, G_MAXINT },
  { "step-back", step_along, -1 },
  { "step-forward", step_along, 1 },
  { "step-up", step_across, -1 },
  { "step-down", step_across, 1 },
  { "extend-back", extend, -1 },
  { "extend-forward", extend, 1 },
  { "go-to-waker", follow_wakeup, -1, NEEDS_SPAN_OR_INCIDENT },
  { "go-to-woken", follow_wakeup, 1, NEEDS_SPAN_OR_INCIDENT },
  { "previous-marker", step_marker, -1 },
  { "next-marker", step_marker, 1 },
  { "select-nothing", select_nothing, 0, NEEDS_SELECTION },
  { "toggle-pin", toggle_pin, 0, NEEDS_TRACK },
  { "toggle-fold", toggle_fold, 0, NEEDS_ROW },
  { "fold-all", set_folding, WEFT_FOLD_ALL },
  { "unfold-all", set_folding, WEFT_FOLD_NONE },
  { "reset-folds", set_folding, WEFT_FOLD_USUAL },
};

static void
activate_cb (WeftDocument *self, GVariant *parameter, GAction *action)
{
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i].name, g_action_get_name (action)))
      commands[i].run (self, commands[i].argument);
  weft_document_view_changed (self);
}

void
weft_document_update_view_actions (WeftDocument *self)
{
  WeftSelectionKind kind = self->view.selection.kind;
  const gboolean met[N_NEEDS] = {
    [NEEDS_TRACE] = self->view.trace != NULL,
    [NEEDS_HISTORY] = self->view.n_history > 0,
    [NEEDS_SELECTION] = kind != WEFT_SELECTION_NONE || self->rows.options->chain->len > 0,
    [NEEDS_ROW] =
        kind != WEFT_SELECTION_NONE && kind != WEFT_SELECTION_RANGE && kind != WEFT_SELECTION_EVENT,
    [NEEDS_TRACK] = kind == WEFT_SELECTION_TRACK || kind == WEFT_SELECTION_SPAN
                    || self->view.selection.has_track,
    [NEEDS_EXTENT] = kind == WEFT_SELECTION_RANGE || kind == WEFT_SELECTION_SPAN,
    [NEEDS_SPAN_OR_INCIDENT] = kind == WEFT_SELECTION_SPAN || self->view.selection.is_incident,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    weft_enable_action (self->view_actions, commands[i].name, met[commands[i].need]);
}

void
weft_document_init_view_actions (WeftDocument *self)
{
  self->view_actions = g_simple_action_group_new ();
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autoptr (GSimpleAction) action = g_simple_action_new (commands[i].name, NULL);

      g_signal_connect_object (action, "activate", G_CALLBACK (activate_cb), self,
                               G_CONNECT_SWAPPED);
      g_action_map_add_action (G_ACTION_MAP (self->view_actions), G_ACTION (action));
    }
  weft_document_update_view_actions (self);
}

GActionGroup *
weft_document_get_view_actions (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return G_ACTION_GROUP (self->view_actions);
}
