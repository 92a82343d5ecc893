/* SPDX-License-Identifier: MIT */

/* The incidents within the user's scope, and the one that is chosen and shown in the graph. */

#include "document/weft-document-private.h"
#include "model/weft-events.h"
#include "notes/weft-incident-notes.h"
#include "timeline/weft-incident-view.h"
#include "timeline/weft-navigation.h"

/* Normal work is shown beside the late one if both fit in this many times the late one's length. */
#define WIDEST_COMPARISON 5
#define LEAST_SKIPPED_START WEFT_SECOND

static gboolean
is_same_story (const WeftIncident *a, const WeftIncident *b)
{
  return a->harm.kind == b->harm.kind && a->harm.work.thread == b->harm.work.thread
         && a->harm.work.range.start == b->harm.work.range.start;
}

static const WeftIncident *
find_same_story (const WeftScopedIncidents *list, const WeftIncident *incident)
{
  for (guint i = 0; list != NULL && incident != NULL && i < list->entries->len; i++)
    if (is_same_story (list->entries->pdata[i], incident))
      return list->entries->pdata[i];
  return NULL;
}

static void
choose (WeftDocumentIncidents *state, const WeftIncident *entry)
{
  g_clear_pointer (&state->links, g_array_unref);
  state->chosen = state->shown = entry;
  if (entry != NULL)
    state->links =
        weft_incident_list_links (entry, weft_markers_get_trace (state->list->incidents->markers));
}

static gboolean
can_show (WeftDocument *self)
{
  return self->incidents.list != NULL
         && weft_markers_get_trace (self->incidents.list->incidents->markers) == self->view.trace;
}

GStrv
weft_document_dup_terms (WeftDocument *self)
{
  g_autoptr (GStrvBuilder) terms = g_strv_builder_new ();
  g_auto (GStrv) own = NULL;
  WeftNotebook *notebook;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  notebook = weft_document_get_notebook (self);
  own = notebook != NULL ? weft_notes_list_terms (weft_notebook_get_notes (notebook))
                         : g_new0 (char *, 1);
  g_strv_builder_addv (terms, (const char **) own);
  for (char **term = self->incidents.common_terms; *term != NULL; term++)
    if (weft_term_parse (*term, NULL) < WEFT_N_TERM_KINDS
        && !g_strv_contains ((const char *const *) own, *term))
      g_strv_builder_add (terms, *term);
  return g_strv_builder_end (terms);
}

gboolean
weft_document_is_common_term (WeftDocument *self, const char *term)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (term != NULL, FALSE);

  return g_strv_contains ((const char *const *) self->incidents.common_terms, term);
}

/* Another source may have a record from long before the scheduler's first. */
static void
skip_unscheduled_start (WeftDocument *self)
{
  const WeftTrace *trace = self->view.trace;
  WeftRange whole = weft_trace_get_range (trace);
  WeftEventIter iter =
      weft_event_iter (trace, weft_trace_find_event_type (trace, "sched_switch"), WEFT_RANGE_ALL);

  if (!weft_event_iter_next (&iter) || iter.event.time >= whole.end
      || iter.event.time - whole.start < MAX (whole.end - iter.event.time, LEAST_SKIPPED_START))
    return;
  weft_view_set_range (&self->view, (WeftRange){ iter.event.time, whole.end });
  weft_document_view_changed (self);
}

/* If a tracer stopped the trace, the end is why it was kept. A user who has gone elsewhere is left
 * there. */
static void
choose_first_view (WeftDocument *self)
{
  const GPtrArray *entries = self->incidents.list->entries;
  gboolean is_first = !self->incidents.has_opened;

  self->incidents.has_opened = TRUE;
  if (!is_first || !can_show (self) || self->view.zoomed
      || self->view.selection.kind != WEFT_SELECTION_NONE)
    return;
  if (entries->len > 0 && weft_harm_is_subject (&((const WeftIncident *) entries->pdata[0])->harm))
    weft_document_show_incident (self, 0);
  else
    skip_unscheduled_start (self);
}

void
weft_document_update_incidents (WeftDocument *self)
{
  WeftDocumentIncidents *state = &self->incidents;
  WeftIncidents *found = self->search.incidents;
  g_auto (GStrv) terms = weft_document_dup_terms (self);
  WeftScopedIncidents *before;
  const WeftIncident *shown = state->shown;
  gboolean was_selected = self->view.trace != NULL && self->view.selection.is_incident;

  if (state->list != NULL
          ? state->list->incidents == found
                && g_strv_equal ((const char *const *) terms, (const char *const *) state->terms)
          : found == NULL)
    return;

  before = g_steal_pointer (&state->list);
  g_strfreev (state->terms);
  state->terms = g_steal_pointer (&terms);
  if (found != NULL)
    {
      state->list = weft_scoped_incidents_new (found, (const char *const *) state->terms);
      weft_scoped_incidents_group (state->list);
    }
  else
    state->has_opened = FALSE;

  choose (state, find_same_story (state->list, state->chosen));
  if (state->chosen == NULL || !is_same_story (state->chosen, shown))
    self->view.selection.is_incident = FALSE;
  g_clear_pointer (&before, weft_scoped_incidents_unref);
  g_clear_pointer (&self->view.incidents, weft_scoped_incidents_unref);
  if (can_show (self))
    self->view.incidents = weft_scoped_incidents_ref (state->list);
  if (was_selected)
    weft_document_selection_changed (self);
  else
    weft_document_view_changed (self);
  if (found != NULL && !weft_markers_are_early (found->markers))
    choose_first_view (self);
}

void
weft_document_follow_incident_selection (WeftDocument *self)
{
  if (self->incidents.draws_chain && !self->view.selection.is_incident)
    {
      self->incidents.draws_chain = FALSE;
      g_clear_pointer (&self->view.why, weft_why_unref);
    }
}

static void
show (WeftDocument *self, const WeftIncident *incident)
{
  gboolean is_on_cpu;

  weft_document_begin_jump (self);
  weft_view_select_incident (&self->view, incident);
  is_on_cpu = self->view.selection.has_track && self->view.selection.track.type == WEFT_TRACK_CPU;
  self->incidents.shown = incident;
  self->incidents.draws_chain = TRUE;

  weft_view_fit_incident (&self->view, incident);
  weft_document_gather_story (self, incident);
  weft_document_set_why (self, incident->why);
  if (is_on_cpu)
    {
      self->rows.pending.reveal_selection = self->rows.refresher.running != NULL;
      weft_document_reveal_selection (self);
    }
  else
    weft_document_selection_changed (self);
}

void
weft_document_show_incident (WeftDocument *self, guint index)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  if (!can_show (self) || index >= self->incidents.list->entries->len)
    return;
  choose (&self->incidents, self->incidents.list->entries->pdata[index]);
  show (self, self->incidents.chosen);
}

void
weft_document_show_repeat (WeftDocument *self, const WeftIncident *incident)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  for (guint i = 0; can_show (self) && i < self->incidents.list->entries->len; i++)
    {
      const WeftIncident *entry = self->incidents.list->entries->pdata[i];

      if (entry == incident || g_ptr_array_find (entry->repeats, incident, NULL))
        {
          choose (&self->incidents, entry);
          show (self, incident);
          return;
        }
    }
}

void
weft_document_reopen_incident (WeftDocument *self)
{
  const WeftIncident *entry, *incident;
  WeftRange range;

  if (!can_show (self) || !weft_view_get_selected_range (&self->view, &range))
    return;
  incident = weft_incidents_find_at (self->incidents.list->entries, range, &entry);
  if (incident == NULL)
    return;

  choose (&self->incidents, entry);
  weft_view_select_incident (&self->view, incident);
  self->incidents.shown = incident;
  self->incidents.draws_chain = TRUE;
  weft_document_set_why (self, incident->why);
  weft_document_selection_changed (self);
}

void
weft_document_close_incident (WeftDocument *self)
{
  choose (&self->incidents, NULL);
  self->view.selection.is_incident = FALSE;
  weft_document_selection_changed (self);
}

void
weft_document_follow_link (WeftDocument *self, guint index)
{
  const WeftIncidentLink *link;

  if (!can_show (self) || self->incidents.links == NULL || index >= self->incidents.links->len)
    return;
  link = &g_array_index (self->incidents.links, WeftIncidentLink, index);
  if (link->other != NULL)
    {
      show (self, link->other);
      return;
    }

  weft_document_begin_jump (self);
  self->incidents.shown = self->incidents.chosen;
  weft_view_select_work (&self->view, &link->place);
  weft_view_fit (&self->view, link->place.range);
  weft_document_gather_story (self, self->incidents.chosen);
  self->rows.pending.reveal_selection = TRUE;
  weft_document_reveal_selection (self);
}

void
weft_document_compare_incident (WeftDocument *self)
{
  const WeftIncident *incident = self->incidents.chosen;
  WeftRange late, normal, both;

  if (!can_show (self) || incident == NULL || incident->harm.n_normal == 0)
    return;
  late = incident->harm.work.range;
  normal = incident->harm.normal[0].range;
  both = (WeftRange){ MIN (late.start, normal.start), MAX (late.end, normal.end) };

  weft_document_begin_jump (self);
  self->incidents.shown = incident;
  weft_view_select_work (&self->view, &incident->harm.normal[0]);
  self->view.selection.late = late;
  /* One that is far away keeps the scale, so that going back and forth compares them. */
  weft_view_fit (&self->view,
                 weft_range_length (both) / WIDEST_COMPARISON <= weft_range_length (late)
                     ? both
                     : (WeftRange){ normal.start, normal.start + weft_range_length (late) });
  weft_document_gather_story (self, incident);
  weft_document_selection_changed (self);
}

WeftScopedIncidents *
weft_document_get_incidents (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return self->incidents.list;
}

const WeftIncident *
weft_document_get_chosen_incident (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return self->incidents.chosen;
}

const GArray *
weft_document_get_incident_links (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return self->incidents.links;
}

const WeftIncident *
weft_document_get_selected_incident (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return self->view.selection.is_incident ? self->incidents.shown : NULL;
}
