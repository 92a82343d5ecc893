/* SPDX-License-Identifier: MIT */

#include "notes/weft-view-notes.h"

#include "model/weft-events.h"
#include "notes/weft-note-entries.h"
#include "timeline/weft-navigation.h"

#define INCIDENT "incident"
#define MOST_GATHERED 32

const char *const weft_view_setting_keys[] = { WEFT_SETTING_VIEW,
                                               WEFT_SETTING_FILTER,
                                               WEFT_SETTING_SELECTION,
                                               WEFT_SETTING_SELECTED_ROW,
                                               WEFT_SETTING_GATHERED,
                                               WEFT_SETTING_ROWS,
                                               NULL };

const char *const weft_row_switch_names[] = {
  "hide-slices",      "hide-empty",  "merge-names", "sum-processes",
  "split-interrupts", "nest-queues", NULL
};

static const char *const order_names[] = { [WEFT_ROW_ORDER_BUSIEST] = "busiest",
                                           [WEFT_ROW_ORDER_WORST_WAIT] = "worst-wait",
                                           [WEFT_ROW_ORDER_NAME] = "name",
                                           [WEFT_ROW_ORDER_ID] = "id" };

static const char *const selection_names[] = { [WEFT_SELECTION_TRACK] = "row",
                                               [WEFT_SELECTION_SPAN] = "span",
                                               [WEFT_SELECTION_RANGE] = "range",
                                               [WEFT_SELECTION_EVENT] = "event" };

static JsonObject *
add_entry (JsonObject *settings, const char *key)
{
  JsonObject *entry = json_object_new ();

  json_object_set_object_member (settings, key, entry);
  return entry;
}

static void
put_range (JsonObject *entry, WeftRange range)
{
  json_object_set_int_member (entry, "start_ns", range.start);
  json_object_set_int_member (entry, "end_ns", range.end);
}

static void
add_selection (JsonObject *settings, const WeftView *view)
{
  const WeftSelection *selection = &view->selection;
  JsonObject *entry = add_entry (settings, WEFT_SETTING_SELECTION);
  g_autofree char *unused = NULL;
  WeftRange range;

  json_object_set_string_member (entry, "kind", selection_names[selection->kind]);
  if (weft_view_get_selected_range (view, &range))
    put_range (entry, range);
  if (selection->is_incident || selection->has_marker)
    json_object_set_string_member (
        entry, "name", selection->is_incident ? INCIDENT : selection->marker.kind->name);

  if (selection->kind == WEFT_SELECTION_EVENT)
    json_object_set_string_member (
        entry, "event",
        weft_trace_get_event_type_name (view->trace,
                                        weft_trace_get_event (view->trace, selection->index).type));
  else if (selection->kind != WEFT_SELECTION_RANGE || selection->has_track)
    json_object_set_object_member (settings, WEFT_SETTING_SELECTED_ROW,
                                   weft_pin_to_entry (view->trace, selection->track, &unused));
}

static void
add_gathered (JsonObject *settings, const WeftTrace *trace, const GArray *tracks)
{
  g_autoptr (GString) words = g_string_new (NULL);

  for (guint i = 0; i < tracks->len; i++)
    {
      WeftTrackId track = g_array_index (tracks, WeftTrackId, i);

      if (track.type == WEFT_TRACK_CPU)
        g_string_append_printf (words, " cpu%u", track.index);
      else if (track.type == WEFT_TRACK_THREAD && weft_trace_is_thread (trace, track.index))
        g_string_append_printf (words, " %" G_GINT64_FORMAT,
                                weft_trace_get_tid (trace, track.index));
    }
  if (words->len > 0)
    json_object_set_string_member (add_entry (settings, WEFT_SETTING_GATHERED), "match",
                                   words->str + 1);
}

static void
add_row_switches (JsonObject *settings, const WeftRowOptions *options)
{
  const gboolean are_on[] = { options->hide_slices,      options->hide_empty,
                              options->merge_names,      options->sum_processes,
                              options->split_interrupts, options->nest_queues };
  g_autoptr (GString) names = g_string_new (NULL);

  G_STATIC_ASSERT (G_N_ELEMENTS (are_on) == G_N_ELEMENTS (weft_row_switch_names) - 1);
  for (gsize i = 0; i < G_N_ELEMENTS (are_on); i++)
    if (are_on[i])
      g_string_append_printf (names, " %s", weft_row_switch_names[i]);
  if (names->len > 0)
    json_object_set_string_member (add_entry (settings, WEFT_SETTING_ROWS), "kinds",
                                   names->str + 1);
}

JsonObject *
weft_view_to_settings (const WeftView *view, const WeftRowOptions *options)
{
  JsonObject *settings, *place;

  g_return_val_if_fail (view != NULL && view->trace != NULL, NULL);
  g_return_val_if_fail (options != NULL, NULL);

  settings = json_object_new ();
  place = add_entry (settings, WEFT_SETTING_VIEW);
  put_range (place, weft_view_get_range (view));
  json_object_set_int_member (place, "scroll", view->scroll);
  json_object_set_string_member (place, "order", order_names[options->order]);

  if (options->search != NULL && *options->search != '\0')
    json_object_set_string_member (add_entry (settings, WEFT_SETTING_FILTER), "match",
                                   options->search);
  if (selection_names[view->selection.kind] != NULL)
    add_selection (settings, view);
  add_gathered (settings, view->trace, options->chain);
  add_row_switches (settings, options);
  return settings;
}

JsonObject *
weft_view_settings_ref_entry (JsonObject *settings, const char *key)
{
  JsonNode *entry = json_object_get_member (settings, key);

  return entry != NULL ? json_node_dup_object (entry) : NULL;
}

static const char *
get_text (JsonObject *entry, const char *name)
{
  return entry != NULL ? json_object_get_string_member_with_default (entry, name, "") : "";
}

static WeftRange
get_range (JsonObject *entry)
{
  if (entry == NULL)
    return WEFT_RANGE_ALL;
  return (WeftRange){ json_object_get_int_member_with_default (entry, "start_ns", 0),
                      json_object_get_int_member_with_default (entry, "end_ns", WEFT_TIME_MAX) };
}

gboolean
weft_notes_get_view (const WeftNotes *self, WeftRange *range, int *scroll, WeftRowOrder *order)
{
  JsonObject *view = weft_notes_get_setting (self, WEFT_SETTING_VIEW);

  if (view == NULL)
    return FALSE;
  *range = get_range (view);
  *scroll = (int) MIN (json_object_get_int_member_with_default (view, "scroll", 0), G_MAXINT);
  for (WeftRowOrder named = 1; named < G_N_ELEMENTS (order_names); named++)
    if (g_str_equal (order_names[named], get_text (view, "order")))
      *order = named;
  return TRUE;
}

gboolean
weft_notes_get_row_switch (const WeftNotes *self, const char *name)
{
  g_auto (GStrv) names =
      g_strsplit (get_text (weft_notes_get_setting (self, WEFT_SETTING_ROWS), "kinds"), " ", -1);

  return g_strv_contains ((const char *const *) names, name);
}

const char *
weft_notes_get_filter (const WeftNotes *self)
{
  const char *filter = get_text (weft_notes_get_setting (self, WEFT_SETTING_FILTER), "match");

  return *filter != '\0' ? filter : NULL;
}

static WeftSelection
find_event (const WeftTrace *trace, const char *name, gint64 time)
{
  WeftRange instant = { time, time };
  WeftEventIter iter = weft_event_iter (trace, weft_trace_find_event_type (trace, name), instant);

  return weft_event_iter_next (&iter) ? (WeftSelection){ WEFT_SELECTION_EVENT, .index = iter.index,
                                                         .range = instant, .time = time }
                                      : (WeftSelection){ 0 };
}

/* An instant is followed by the space after it, which starts at the same time. */
static gboolean
find_span (const WeftTrace *trace, WeftTrackId track, WeftRange range, WeftSpan *span)
{
  return weft_span_find (trace, track, range.start, span)
         && (range.start < range.end || weft_range_length (span->range) == 0
             || weft_span_get (trace, track, span->index - 1, span))
         && span->range.start == range.start && span->range.end == range.end;
}

/* A span that a cut of the trace has shortened becomes a range on its row. */
static WeftSelection
find_selection (JsonObject *entry, const WeftTrace *trace, const WeftTrackId *track)
{
  const char *kind = get_text (entry, "kind");
  WeftRange range = get_range (entry), whole = weft_trace_get_range (trace);
  WeftSpan span;

  if (g_str_equal (kind, selection_names[WEFT_SELECTION_TRACK]))
    return track != NULL
               ? (WeftSelection){ WEFT_SELECTION_TRACK, .track = *track, .time = whole.start }
               : (WeftSelection){ 0 };
  if (g_str_equal (kind, selection_names[WEFT_SELECTION_EVENT]))
    return find_event (trace, get_text (entry, "event"), range.start);
  if (!weft_range_overlaps (range, whole))
    return (WeftSelection){ 0 };

  range = weft_range_intersect (range, whole);
  if (g_str_equal (kind, selection_names[WEFT_SELECTION_SPAN]) && track != NULL
      && find_span (trace, *track, range, &span))
    return (WeftSelection){ WEFT_SELECTION_SPAN, .track = *track, .index = span.index,
                            .time = range.start };
  return (WeftSelection){ WEFT_SELECTION_RANGE,
                          .track = track != NULL ? *track : (WeftTrackId){ 0 }, .range = range,
                          .time = range.start, .has_track = track != NULL };
}

WeftSavedSelection
weft_notes_find_selection (const WeftNotes *self, WeftTrace *trace, GCancellable *cancellable)
{
  JsonObject *entry = weft_notes_get_setting (self, WEFT_SETTING_SELECTION);
  JsonObject *row = weft_notes_get_setting (self, WEFT_SETTING_SELECTED_ROW);
  WeftTrackId track;
  gboolean has_row;

  if (entry == NULL)
    return (WeftSavedSelection){ 0 };
  has_row = row != NULL && weft_pin_find (row, trace, cancellable, &track);
  return (WeftSavedSelection){ find_selection (entry, trace, has_row ? &track : NULL),
                               weft_marker_kind_find (get_text (entry, "name")),
                               g_str_equal (get_text (entry, "name"), INCIDENT) };
}

/* `word` is a tid, or like "cpu3". */
static gboolean
find_gathered_row (const WeftTrace *trace, WeftText word, WeftRange range, WeftTrackId *track)
{
  gboolean is_cpu = weft_text_take (&word, "cpu");
  gint64 id = weft_text_to_number (word);

  if (is_cpu)
    {
      *track = (WeftTrackId){ WEFT_TRACK_CPU, (guint32) id };
      return id >= 0 && id < weft_trace_count_cpus (trace);
    }
  *track = (WeftTrackId){ WEFT_TRACK_THREAD,
                          id > 0 ? weft_find_thread (trace, id, range) : WEFT_NO_THREAD };
  return track->index != WEFT_NO_THREAD;
}

static gboolean
has_track (const GArray *tracks, WeftTrackId track)
{
  for (guint i = 0; i < tracks->len; i++)
    if (weft_track_id_equal (g_array_index (tracks, WeftTrackId, i), track))
      return TRUE;
  return FALSE;
}

GArray *
weft_notes_find_gathered (const WeftNotes *self, const WeftTrace *trace)
{
  WeftText rest =
      weft_text_of (get_text (weft_notes_get_setting (self, WEFT_SETTING_GATHERED), "match"));
  WeftRange range = get_range (weft_notes_get_setting (self, WEFT_SETTING_SELECTION));
  GArray *tracks = g_array_new (FALSE, FALSE, sizeof (WeftTrackId));
  WeftTrackId track;

  for (guint i = 0; i < MOST_GATHERED && rest.length > 0; i++)
    if (find_gathered_row (trace, weft_text_split (&rest, ' '), range, &track)
        && !has_track (tracks, track))
      g_array_append_val (tracks, track);
  return tracks;
}
