/* SPDX-License-Identifier: MIT */

/* What the graph tells a screen reader. */

#include "analysis/weft-facts.h"
#include "app/graph/weft-graph-private.h"
#include "app/weft-compat.h"
#include "model/weft-time-display.h"

#include <glib/gi18n.h>

static char *
dup_selection_text (const WeftView *view)
{
  const WeftSelection *selection = &view->selection;
  g_autoptr (WeftFacts) facts = NULL;
  WeftSpan span;

  if (selection->has_marker)
    return weft_marker_dup_sentence (&selection->marker, view->trace);
  if (selection->kind == WEFT_SELECTION_HEADING)
    return weft_dup_group_title (view->trace, selection->group);
  if (selection->kind >= WEFT_SELECTION_RANGE)
    return g_strdup_printf (_ ("The %s from %s"),
                            weft_format_duration (weft_range_length (selection->range),
                                                  weft_trace_get_clock (view->trace))
                                .text,
                            weft_trace_format_time (view->trace, selection->range.start).text);

  if (selection->kind == WEFT_SELECTION_TRACK)
    facts = weft_facts_of_track (view->trace, selection->track, WEFT_RANGE_ALL);
  else if (weft_view_get_selected_span (view, &span))
    facts = weft_facts_of_span (view->trace, &span);
  return facts != NULL ? g_strdup (facts->title) : NULL;
}

void
weft_graph_describe_range (WeftGraph *self)
{
  WeftRange range = weft_view_get_range (self->view);
  g_autofree char *shown = g_strdup_printf (
      _ ("Showing %s to %s."), weft_trace_format_time (self->view->trace, range.start).text,
      weft_trace_format_time (self->view->trace, range.end).text);
  g_autofree char *selected = self->selection_text != NULL
                                  ? g_strdup_printf (_ ("Selected: %s"), self->selection_text)
                                  : g_strdup (_ ("Nothing is selected."));

  g_free (self->description);
  self->description = g_strjoin (" ", shown, selected, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  self->description, -1);
}

void
weft_graph_describe_selection (WeftGraph *self)
{
  g_free (self->selection_text);
  self->selection_text = dup_selection_text (self->view);
  weft_graph_describe_range (self);
  if (self->selection_text != NULL && self->drag.mode == WEFT_DRAG_NONE)
    weft_announce (GTK_WIDGET (self), self->selection_text);
}

const char *
weft_graph_get_description (WeftGraph *self)
{
  g_return_val_if_fail (WEFT_IS_GRAPH (self), NULL);

  return self->description;
}
