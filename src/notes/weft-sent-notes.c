/* SPDX-License-Identifier: MIT */

#include "notes/weft-sent-notes.h"

#include "model/weft-description.h"
#include "notes/weft-note-entries.h"

#define LANDMARKS "landmarks"
#define N_EVEN_LANDMARKS 32

WeftNotes *
weft_trace_dup_included_notes (const WeftTrace *trace, GError **error)
{
  WeftText json;

  return weft_trace_next_described (trace, WEFT_DESCRIBED_NOTES, &(guint){ 0 }, &json)
             ? weft_notes_parse (json, error)
             : NULL;
}

/* Of gint64: the ends of the bookmarks, the view and the selection. */
static GArray *
list_edges (const WeftNotes *self)
{
  g_autoptr (WeftMarkerOptions) options = weft_marker_options_new ();
  JsonObject *ranges[] = { weft_notes_get_setting (self, WEFT_SETTING_VIEW),
                           weft_notes_get_setting (self, WEFT_SETTING_SELECTION) };
  GArray *times = g_array_new (FALSE, FALSE, sizeof (gint64));

  weft_notes_add_to_options (self, options);
  for (guint i = 0; i < options->bookmarks->len; i++)
    {
      g_array_append_val (times, g_array_index (options->bookmarks, WeftBookmark, i).range.start);
      g_array_append_val (times, g_array_index (options->bookmarks, WeftBookmark, i).range.end);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (ranges); i++)
    if (ranges[i] != NULL)
      g_array_append_vals (
          times, &(gint64){ json_object_get_int_member_with_default (ranges[i], "start_ns", 0) },
          1);
  return times;
}

static gint64
find_event_time (const WeftTrace *trace, gint64 earliest)
{
  guint64 index = weft_trace_count_events_before (trace, earliest);

  return index < weft_trace_count_events (trace) ? weft_trace_get_event (trace, index).time
                                                 : WEFT_UNKNOWN;
}

void
weft_notes_add_landmarks (WeftNotes *self, const WeftTrace *trace)
{
  g_autoptr (GArray) places = list_edges (self);
  g_autoptr (GString) times = g_string_new (NULL);
  WeftRange whole = weft_trace_get_range (trace);
  JsonObject *entry = json_object_new ();

  for (gint64 i = 0; i < N_EVEN_LANDMARKS; i++)
    g_array_append_vals (
        places, &(gint64){ whole.start + weft_range_length (whole) / N_EVEN_LANDMARKS * i }, 1);
  for (guint i = 0; i < places->len; i++)
    {
      gint64 time = find_event_time (trace, g_array_index (places, gint64, i));

      if (time != WEFT_UNKNOWN)
        g_string_append_printf (times, "%s%" G_GINT64_FORMAT, times->len > 0 ? " " : "", time);
    }
  json_object_set_string_member (entry, "match", times->str);
  weft_notes_put (self, WEFT_SECTION_SETTINGS, LANDMARKS, entry);
}

/* Notes with none have at least the edges of what was bookmarked, which are often events. */
static GArray *
list_landmarks (const WeftNotes *self)
{
  JsonObject *entry = weft_notes_get_setting (self, LANDMARKS);
  GArray *times;

  if (entry == NULL)
    return list_edges (self);

  times = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (WeftText rest =
           weft_text_of (json_object_get_string_member_with_default (entry, "match", ""));
       rest.length > 0;)
    g_array_append_vals (times, &(gint64){ weft_text_to_number (weft_text_split (&rest, ' ')) }, 1);
  return times;
}

gboolean
weft_notes_belong_to (const WeftNotes *self, const WeftTrace *trace)
{
  g_autoptr (GArray) times = list_landmarks (self);
  WeftRange whole = weft_trace_get_range (trace);
  guint n_within = 0, n_met = 0;

  if (g_strcmp0 (weft_notes_get_fingerprint (self), weft_trace_get_fingerprint (trace)) == 0)
    return TRUE;

  for (guint i = 0; i < times->len; i++)
    {
      gint64 time = g_array_index (times, gint64, i);

      if (time < whole.start || time > whole.end)
        continue;
      n_within++;
      n_met += find_event_time (trace, time) == time;
    }
  /* A cut may have left some of the events out, and another recording may meet one by chance. */
  return n_met > 0 && n_met * 2 >= n_within;
}
