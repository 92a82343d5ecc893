/* SPDX-License-Identifier: MIT */

#include "compare/weft-profile.h"

#include "analysis/weft-slice-walk.h"
#include "markers/weft-marker-source.h"

static void
entity_free (gpointer data)
{
  WeftEntity *self = data;

  weft_distribution_clear (&self->times);
  weft_distribution_clear (&self->blocks);
  g_free (self->name);
  g_free (self);
}

static WeftEntity *
get_entity (GHashTable *profile, WeftTopic topic, WeftText name, const char *process)
{
  g_autofree char *key = g_strdup_printf ("%d %zu %.*s%s", topic, name.length, (int) name.length,
                                          name.data, process != NULL ? process : "");
  WeftEntity *entity = g_hash_table_lookup (profile, key);

  if (entity == NULL)
    g_hash_table_insert (
        profile, g_steal_pointer (&key),
        entity = g_memdup2 (&(WeftEntity){ topic, g_strndup (name.data, name.length), process },
                            sizeof *entity));
  return entity;
}

static const char *
get_name (const WeftTrace *trace, WeftThreadId thread)
{
  return weft_trace_is_thread (trace, thread)
             ? weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX)
             : NULL;
}

static const char *
get_process_name (const WeftTrace *trace, WeftThreadId thread)
{
  return weft_trace_get_process_name (trace, weft_trace_get_thread_process (trace, thread));
}

void
weft_list_threads_without_process (const WeftTrace *trace, GHashTable *names)
{
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (get_name (trace, thread) != NULL && get_process_name (trace, thread) == NULL)
      g_hash_table_add (names, (gpointer) get_name (trace, thread));
}

static void
add_thread (WeftEntity *entity, const WeftTrace *trace, WeftThreadId thread)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, thread };
  WeftTrackView view = weft_trace_view_track (trace, track);
  WeftStateSummary sum = weft_state_track_sum (&view, WEFT_RANGE_ALL);
  WeftSweep sweep = weft_sweep (&view, WEFT_RANGE_ALL, WEFT_GRAIN_ITEMS);
  WeftPiece piece;
  WeftSpan span;

  if (entity->subject.kind == WEFT_SUBJECT_NONE || sum.time[WEFT_STATE_RUNNING] > entity->total)
    entity->subject = (WeftSubject){ WEFT_SUBJECT_TRACK, track };
  entity->total = weft_add_times (entity->total, sum.time[WEFT_STATE_RUNNING]);
  entity->migrations += sum.migrations;
  weft_distribution_add_waits (&entity->times, trace, thread, WEFT_RANGE_ALL);

  while (weft_sweep_next (&sweep, &piece))
    if ((WeftStateValue){ piece.value }.state == WEFT_STATE_PREEMPTED)
      entity->count++;
    else if ((WeftStateValue){ piece.value }.state == WEFT_STATE_BLOCKED
             && weft_span_get (trace, track, piece.index, &span)
             && weft_span_can_be_trusted (&span, trace))
      weft_distribution_add (&entity->blocks, &span);
}

static gboolean
wants_any (const char *name, gconstpointer unused)
{
  return TRUE;
}

/* "Frame 1" and "Frame 2" are one. */
static void
add_slices (GHashTable *profile, const WeftTrace *trace, GCancellable *cancellable)
{
  g_auto (WeftSliceWalk) walk = weft_slice_walk (
      trace, WEFT_ALL_SLICES & ~(1U << WEFT_LANE_INSTANT), wants_any, NULL, cancellable);
  g_autoptr (GHashTable) by_string = g_hash_table_new (NULL, NULL);
  WeftSpan slice;

  while (weft_slice_walk_next (&walk, &slice))
    {
      gpointer string = GUINT_TO_POINTER (slice.value.of_slice.name);
      WeftEntity *entity = g_hash_table_lookup (by_string, string);

      if (!slice.exact || string == NULL)
        continue;
      if (entity == NULL)
        g_hash_table_insert (
            by_string, string,
            entity = get_entity (profile, WEFT_TOPIC_SLICE,
                                 weft_slice_name_get_stem (weft_text_of (
                                     weft_trace_get_string (trace, GPOINTER_TO_UINT (string)))),
                                 NULL));
      weft_distribution_add (&entity->times, &slice);
    }
}

static void
add_finding_cb (const WeftMarker *marker, gpointer data)
{
  WeftEntity *entity = data;

  if (marker->severity == WEFT_SEVERITY_INFO)
    return;
  if (entity->count++ == 0 || marker->cost > entity->worst_finding.cost)
    entity->worst_finding = *marker;
  entity->total = weft_add_times (entity->total, marker->cost);
}

static void
sort_cb (gpointer key, gpointer entity, gpointer cancellable)
{
  if (!g_cancellable_is_cancelled (cancellable))
    weft_distribution_sort (&((WeftEntity *) entity)->times);
}

GHashTable *
weft_profile_new (const WeftMarkers *markers, GHashTable *names_without_process,
                  GCancellable *cancellable)
{
  GHashTable *profile = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, entity_free);
  const WeftTrace *trace = weft_markers_get_trace (markers);
  guint n_threads = weft_trace_has_runs (trace) ? weft_trace_count_threads (trace) : 0;

  for (WeftThreadId thread = 0; thread < n_threads && !g_cancellable_is_cancelled (cancellable);
       thread++)
    {
      const char *name = get_name (trace, thread);

      if (name != NULL)
        add_thread (get_entity (profile, WEFT_TOPIC_THREAD, weft_text_of (name),
                                g_hash_table_contains (names_without_process, name)
                                    ? NULL
                                    : get_process_name (trace, thread)),
                    trace, thread);
    }
  add_slices (profile, trace, cancellable);

  for (WeftMarkerKind kind = 0;
       kind <= WEFT_MARKER_LOST_EVENTS && weft_markers_could_judge (markers); kind++)
    {
      WeftEntity *entity = get_entity (profile, WEFT_TOPIC_FINDING,
                                       weft_text_of (weft_marker_kind_get_name (kind)), NULL);

      entity->marker_kind = kind;
      weft_markers_query (markers, WEFT_KIND (kind), WEFT_RANGE_ALL, WEFT_EVERY_MARKER,
                          add_finding_cb, entity);
    }
  g_hash_table_foreach (profile, sort_cb, cancellable);
  return profile;
}
