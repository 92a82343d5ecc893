/* SPDX-License-Identifier: MIT */

#include "notes/weft-note-entries.h"

#include "analysis/weft-field-counters.h"
#include "analysis/weft-filter.h"

#include "model/weft-task.h"
#include "notes/weft-incident-notes.h"
#include "query/sql/weft-kept-queries.h"

static void
put_number (JsonObject *entry, const char *name, gint64 number)
{
  if (number >= 0)
    json_object_set_int_member (entry, name, number);
}

static void
put_text (JsonObject *entry, const char *name, const char *text)
{
  if (text != NULL)
    json_object_set_string_member (entry, name, text);
}

static gint64
get_number (JsonObject *entry, const char *name)
{
  return entry != NULL ? json_object_get_int_member_with_default (entry, name, WEFT_UNKNOWN)
                       : WEFT_UNKNOWN;
}

static const char *
get_text (JsonObject *entry, const char *name, const char *if_absent)
{
  return entry != NULL ? json_object_get_string_member_with_default (entry, name, if_absent)
                       : if_absent;
}

static WeftHue
get_hue (JsonObject *entry)
{
  WeftHue hue = WEFT_N_HUES - 1;

  while (hue > 0 && !g_str_equal (weft_hue_get_name (hue), get_text (entry, "color", "")))
    hue--;
  return hue;
}

JsonObject *
weft_bookmark_to_entry (const WeftBookmark *self)
{
  JsonObject *entry = json_object_new ();

  put_number (entry, "start_ns", self->range.start);
  put_number (entry, "end_ns", self->range.end);
  put_number (entry, "tid", self->tid);
  if (self->is_on_task)
    {
      put_number (entry, "pid", self->pid);
      put_number (entry, "gid", self->gid);
    }
  put_text (entry, "note", self->note);
  put_text (entry, "color", weft_hue_get_name (self->hue));
  return entry;
}

JsonObject *
weft_rule_note_to_entry (const WeftRuleNote *self)
{
  JsonObject *entry = json_object_new ();

  put_text (entry, "title", self->title);
  put_text (entry, "match", self->match);
  put_text (entry, "color", weft_hue_get_name (self->hue));
  return entry;
}

JsonObject *
weft_marker_options_to_entry (const WeftMarkerOptions *self)
{
  JsonObject *entry = json_object_new ();

  put_number (entry, "budget_ns", self->budget > 0 ? self->budget : WEFT_UNKNOWN);
  put_text (entry, "frames", self->frames);
  put_number (entry, "period_ns", self->period > 0 ? self->period : WEFT_UNKNOWN);
  put_number (entry, "offset_ns", self->offset);

  return entry;
}

JsonObject *
weft_hidden_kinds_to_entry (const char *hidden, const char *kind, gboolean hides)
{
  g_auto (GStrv) others = g_strsplit (hidden != NULL ? hidden : "", " ", -1);
  g_autoptr (GString) names = NULL;
  JsonObject *entry;

  g_return_val_if_fail (kind != NULL, NULL);

  names = g_string_new (hides ? kind : "");
  entry = json_object_new ();

  for (char **name = others; *name != NULL; name++)
    if (**name != '\0' && !g_str_equal (*name, kind))
      g_string_append_printf (names, "%s%s", names->len > 0 ? " " : "", *name);
  put_text (entry, "kinds", names->str);
  return entry;
}

JsonObject *
weft_notes_get_setting (const WeftNotes *self, const char *key)
{
  JsonNode *entry =
      json_object_get_member (weft_notes_get_section (self, WEFT_SECTION_SETTINGS), key);

  return entry != NULL ? json_node_get_object (entry) : NULL;
}

static void
add_bookmark_cb (JsonObject *section, const char *key, JsonNode *node, gpointer bookmarks)
{
  JsonObject *entry = json_node_get_object (node);

  g_array_append_vals (
      bookmarks,
      &(WeftBookmark){ g_strdup (key),
                       { get_number (entry, "start_ns"), get_number (entry, "end_ns") },
                       get_number (entry, "tid"),
                       g_strdup (get_text (entry, "note", "")),
                       get_hue (entry),
                       json_object_has_member (entry, "gid"),
                       get_number (entry, "pid"),
                       get_number (entry, "gid") },
      1);
}

static void
add_rule_cb (JsonObject *section, const char *key, JsonNode *node, gpointer rules)
{
  JsonObject *entry = json_node_get_object (node);

  g_array_append_vals (rules,
                       &(WeftRuleNote){ g_strdup (key), g_strdup (get_text (entry, "title", "")),
                                        g_strdup (get_text (entry, "match", "")), get_hue (entry) },
                       1);
}

static int
compare_bookmarks (gconstpointer a, gconstpointer b)
{
  return (((const WeftBookmark *) a)->range.start > ((const WeftBookmark *) b)->range.start)
         - (((const WeftBookmark *) a)->range.start < ((const WeftBookmark *) b)->range.start);
}

void
weft_notes_add_to_options (const WeftNotes *self, WeftMarkerOptions *options)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (options != NULL);

  json_object_foreach_member (weft_notes_get_section (self, WEFT_SECTION_BOOKMARKS),
                              add_bookmark_cb, options->bookmarks);
  json_object_foreach_member (weft_notes_get_section (self, WEFT_SECTION_RULES), add_rule_cb,
                              options->rules);
  g_array_sort (options->bookmarks, compare_bookmarks);
  options->run_query = weft_query_markers;
}

WeftMarkerOptions *
weft_notes_dup_marker_options (const WeftNotes *self)
{
  JsonObject *limits;
  WeftMarkerOptions *options;

  g_return_val_if_fail (self != NULL, NULL);

  limits = weft_notes_get_setting (self, WEFT_SETTING_LIMITS);
  options = weft_marker_options_new ();

  options->budget = MAX (get_number (limits, "budget_ns"), 0);
  options->frames = g_strdup (get_text (limits, "frames", NULL));
  options->period = MAX (get_number (limits, "period_ns"), 0);
  options->offset = get_number (limits, "offset_ns");

  weft_notes_add_to_options (self, options);
  weft_notes_add_deadlines (self, options);
  return options;
}

const char *
weft_notes_get_hidden_kinds (const WeftNotes *self)
{
  const char *names = get_text (weft_notes_get_setting (self, WEFT_SETTING_HIDDEN), "kinds", "");

  return *names != '\0' ? g_intern_string (names) : NULL;
}

static void
shift_time (JsonObject *entry, const char *name, gint64 shift)
{
  if (get_number (entry, name) >= 0)
    put_number (entry, name, CLAMP (get_number (entry, name) + shift, 0, WEFT_TIME_MAX));
}

void
weft_notes_move_to_new_recording (WeftNotes *self, gint64 old_start, gint64 start)
{
  JsonObject *bookmarks = weft_notes_get_section (self, WEFT_SECTION_BOOKMARKS);
  g_autoptr (GList) keys = start != old_start ? json_object_get_members (bookmarks) : NULL;

  for (const GList *link = keys; link != NULL; link = link->next)
    {
      g_autofree char *key = g_strdup (link->data);

      json_object_remove_member (bookmarks, key);
    }
  if (start != old_start)
    {
      weft_notes_put (self, WEFT_SECTION_SETTINGS, WEFT_SETTING_SELECTION, NULL);
      weft_notes_put (self, WEFT_SECTION_SETTINGS, WEFT_SETTING_SELECTED_ROW, NULL);
      weft_notes_put (self, WEFT_SECTION_SETTINGS, WEFT_SETTING_GATHERED, NULL);
    }
  shift_time (weft_notes_get_setting (self, WEFT_SETTING_VIEW), "start_ns", start - old_start);
  shift_time (weft_notes_get_setting (self, WEFT_SETTING_VIEW), "end_ns", start - old_start);
}

static void
describe_lane (JsonObject *entry, const WeftTrace *trace, WeftLane lane)
{
  static const char *const origin_names[] = { "event", "field", "split" };
  g_auto (GStrv) origin =
      g_strsplit (lane.origin != NULL ? lane.origin : "", "\n", G_N_ELEMENTS (origin_names));

  put_text (entry, "track", lane.name != NULL ? lane.name : "");
  put_text (entry, "kind", weft_lane_kind_get_name (lane.kind));
  put_number (entry, "depth", lane.depth);
  put_number (entry, "pid", weft_trace_get_pid (trace, weft_lane_get_process (&lane, trace)));
  put_number (entry, "cpu", lane.owner_type == WEFT_OWNER_CPU ? lane.owner : WEFT_UNKNOWN);
  if (lane.origin != NULL && g_str_has_prefix (lane.origin, WEFT_QUERY_ORIGIN))
    put_text (entry, "sql", lane.origin + strlen (WEFT_QUERY_ORIGIN));
  else
    for (guint i = 0; i < G_N_ELEMENTS (origin_names) && origin[i] != NULL; i++)
      put_text (entry, origin_names[i], origin[i]);
}

static char *
dup_pin_key (JsonObject *entry)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), entry);
  g_autofree char *json = json_to_string (node, FALSE);

  return g_compute_checksum_for_string (G_CHECKSUM_MD5, json, -1);
}

JsonObject *
weft_pin_to_entry (const WeftTrace *trace, WeftTrackId track, char **key)
{
  JsonObject *entry = json_object_new ();

  if (track.type == WEFT_TRACK_LANE)
    describe_lane (entry, trace, weft_trace_get_lane (trace, track.index));
  else if (track.type == WEFT_TRACK_CPU)
    put_number (entry, "cpu", track.index);
  else
    {
      put_number (entry, "tid", weft_trace_get_tid (trace, track.index));
      put_number (entry, "gid", weft_trace_get_gid (trace, track.index));
      if (!weft_trace_is_thread (trace, track.index))
        put_number (entry, "pid", weft_trace_get_thread_pid (trace, track.index));
      put_number (entry, "time_ns", weft_trace_get_thread_life (trace, track.index).start);
      put_text (entry, "name", weft_trace_get_thread_name (trace, track.index, WEFT_TIME_MAX));
    }
  *key = dup_pin_key (entry);
  return entry;
}

static gboolean
is_lane (JsonObject *entry, const WeftTrace *trace, WeftLaneId id)
{
  WeftLane lane = weft_trace_get_lane (trace, id);
  g_autoptr (JsonObject) description = NULL;

  if (g_strcmp0 (lane.name, get_text (entry, "track", "")) != 0)
    return FALSE;
  description = json_object_new ();
  describe_lane (description, trace, lane);
  return json_object_equal (description, entry);
}

/* `derived` has the lanes that were made for earlier entries. */
static WeftLaneId
find_derived_lane (JsonObject *entry, WeftTrace *trace, GArray *derived, GCancellable *cancellable)
{
  guint type = weft_trace_find_event_type (trace, get_text (entry, "event", ""));
  g_autoptr (GArray) made = NULL;

  if (type >= weft_trace_count_event_types (trace))
    return WEFT_NO_LANE;
  for (guint i = 0;; i++)
    {
      if (i == derived->len && made == NULL
          && (made =
                  weft_derive_field_counters (trace, type, get_text (entry, "field", ""),
                                              get_text (entry, "split", NULL), cancellable, NULL))
                 != NULL)
        g_array_append_vals (derived, made->data, made->len);
      if (i == derived->len)
        return WEFT_NO_LANE;
      if (is_lane (entry, trace, g_array_index (derived, WeftLaneId, i)))
        return g_array_index (derived, WeftLaneId, i);
    }
}

/* In another recording the thread has another tid, and is known by its name. */
static WeftThreadId
find_thread (JsonObject *entry, const WeftTrace *trace)
{
  gint64 time = MAX (get_number (entry, "time_ns"), 0);
  const char *name = get_text (entry, "name", NULL);
  WeftThreadId thread =
      weft_find_thread (trace, get_number (entry, "tid"), (WeftRange){ time, time + 1 });

  if (name == NULL || g_strcmp0 (weft_trace_get_thread_name (trace, thread, time), name) == 0
      || g_strcmp0 (weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX), name) == 0)
    return thread;
  for (thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (weft_trace_is_thread (trace, thread)
        && g_strcmp0 (weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX), name) == 0)
      return thread;
  return WEFT_NO_THREAD;
}

static gboolean
find_pin (JsonObject *entry, WeftTrace *trace, GArray *derived, GCancellable *cancellable,
          WeftTrackId *track)
{
  if (json_object_has_member (entry, "sql"))
    {
      track->type = WEFT_TRACK_LANE;
      return weft_query_counter (trace, get_text (entry, "sql", ""), &track->index, cancellable,
                                 NULL);
    }
  if (json_object_has_member (entry, "event"))
    {
      *track =
          (WeftTrackId){ WEFT_TRACK_LANE, find_derived_lane (entry, trace, derived, cancellable) };
      return track->index != WEFT_NO_LANE;
    }
  if (json_object_has_member (entry, "track"))
    {
      for (*track = (WeftTrackId){ WEFT_TRACK_LANE, 0 };
           track->index < weft_trace_count_lanes (trace); track->index++)
        if (is_lane (entry, trace, track->index))
          return TRUE;
      return FALSE;
    }
  if (json_object_has_member (entry, "tid") || json_object_has_member (entry, "gid"))
    {
      *track = (WeftTrackId){ WEFT_TRACK_THREAD,
                              json_object_has_member (entry, "tid")
                                  ? find_thread (entry, trace)
                                  : weft_trace_find_task (trace, get_number (entry, "pid"),
                                                          get_number (entry, "gid")) };
      return track->index != WEFT_NO_THREAD;
    }
  *track = (WeftTrackId){ WEFT_TRACK_CPU, (guint32) get_number (entry, "cpu") };
  return (guint64) get_number (entry, "cpu") < weft_trace_count_cpus (trace);
}

gboolean
weft_pin_find (JsonObject *entry, WeftTrace *trace, GCancellable *cancellable, WeftTrackId *track)
{
  g_autoptr (GArray) derived = g_array_new (FALSE, FALSE, sizeof (WeftLaneId));

  g_return_val_if_fail (entry != NULL, FALSE);
  g_return_val_if_fail (trace != NULL, FALSE);

  return find_pin (entry, trace, derived, cancellable, track);
}

void
weft_notes_find_pins (const WeftNotes *self, WeftTrace *trace, GArray *tracks,
                      GCancellable *cancellable)
{
  g_autoptr (GList) entries = NULL;
  g_autoptr (GArray) derived = g_array_new (FALSE, FALSE, sizeof (WeftLaneId));
  WeftTrackId track;

  g_return_if_fail (self != NULL);
  g_return_if_fail (trace != NULL);
  g_return_if_fail (tracks != NULL);

  entries = json_object_get_values (weft_notes_get_section (self, WEFT_SECTION_PINNED));
  for (const GList *item = entries; item != NULL && !g_cancellable_is_cancelled (cancellable);
       item = item->next)
    if (find_pin (json_node_get_object (item->data), trace, derived, cancellable, &track))
      g_array_append_val (tracks, track);
}
