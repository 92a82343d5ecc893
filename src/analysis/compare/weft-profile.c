/* SPDX-License-Identifier: MIT */

#include "analysis/compare/weft-profile.h"

#include "analysis/markers/weft-marker-search.h"
#include "analysis/weft-slice-walk.h"

typedef struct
{
  GHashTable *entities;
  const WeftTrace *trace;
  WeftRange range;
  GCancellable *cancellable;
  GPtrArray *by_thread;  /* of WeftEntity, or NULL */
  GHashTable *by_string; /* of the slices' */
} Profiler;

static void
entity_free (gpointer data)
{
  WeftEntity *self = data;

  weft_distribution_clear (&self->times);
  weft_distribution_clear (&self->blocks);
  g_free (self->name);
  g_free (self);
}

WeftEntity *
weft_profile_get_entity (GHashTable *profile, WeftTopic topic, WeftText name, const char *process)
{
  g_autofree char *key = g_strdup_printf ("%d %zu %.*s%s", topic, name.length, (int) name.length,
                                          name.data, process != NULL ? process : "");
  WeftEntity *entity = g_hash_table_lookup (profile, key);

  if (entity == NULL)
    g_hash_table_insert (profile, g_steal_pointer (&key),
                         entity =
                             g_memdup2 (&(WeftEntity){ topic, g_strndup (name.data, name.length),
                                                       process, .wants_times = TRUE },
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
add_sums (const Profiler *self, WeftEntity *entity, WeftThreadId thread)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, thread };
  WeftTrackView view = weft_trace_view_track (self->trace, track);
  WeftStateSummary sum = weft_state_track_sum (&view, self->range);
  WeftRangeIter iter = weft_range_iter (&view, self->range, WEFT_RESOLUTION_ITEMS);
  WeftPiece piece;
  WeftSpan span;

  if (entity->subject.kind == WEFT_SUBJECT_NONE || sum.time[WEFT_STATE_RUNNING] > entity->total)
    entity->subject = (WeftSubject){ WEFT_SUBJECT_TRACK, track };
  entity->total = weft_add_times (entity->total, sum.time[WEFT_STATE_RUNNING]);
  entity->migrations += sum.migrations;

  while (weft_range_iter_next (&iter, &piece))
    {
      WeftState state = (WeftStateValue){ piece.value }.state;

      if (!weft_range_overlaps (piece.range, self->range))
        continue;
      entity->count += state == WEFT_STATE_PREEMPTED;
      if (state == WEFT_STATE_BLOCKED && weft_span_get (self->trace, track, piece.index, &span)
          && weft_span_can_be_trusted (&span, self->trace))
        weft_distribution_add (&entity->blocks, &span);
    }
}

static gboolean
is_there (const Profiler *self, WeftThreadId thread)
{
  WeftTrackView view = weft_trace_view_thread (self->trace, thread);
  WeftRangeIter iter = weft_range_iter (&view, self->range, WEFT_RESOLUTION_ITEMS);

  for (WeftPiece piece; weft_range_iter_next (&iter, &piece);)
    if ((WeftStateValue){ piece.value }.state != WEFT_STATE_GONE)
      return TRUE;
  return view.length == 0;
}

static void
add_threads (const Profiler *self, GHashTable *names_without_process)
{
  guint n_threads = weft_trace_has_runs (self->trace) ? weft_trace_count_threads (self->trace) : 0;

  g_ptr_array_set_size (self->by_thread, (int) n_threads);
  for (WeftThreadId thread = 0;
       thread < n_threads && !g_cancellable_is_cancelled (self->cancellable); thread++)
    {
      const char *name = get_name (self->trace, thread);

      if (name == NULL || !is_there (self, thread))
        continue;
      self->by_thread->pdata[thread] =
          weft_profile_get_entity (self->entities, WEFT_TOPIC_THREAD, weft_text_of (name),
                                   g_hash_table_contains (names_without_process, name)
                                       ? NULL
                                       : get_process_name (self->trace, thread));
      add_sums (self, self->by_thread->pdata[thread], thread);
    }
}

static void
add_waits (const Profiler *self)
{
  for (WeftThreadId thread = 0;
       thread < self->by_thread->len && !g_cancellable_is_cancelled (self->cancellable); thread++)
    {
      WeftEntity *entity = self->by_thread->pdata[thread];

      if (entity != NULL && entity->wants_times)
        weft_distribution_add_waits (&entity->times, self->trace, thread, self->range);
    }
}

static gboolean
has_durations (WeftLaneKind kind)
{
  return kind != WEFT_LANE_COUNTER && kind != WEFT_LANE_INSTANT
         && !weft_lane_kind_has_flag (kind, WEFT_SLICES_HAVE_DEADLINES);
}

static gboolean
wants_any (const char *name, gconstpointer unused)
{
  return TRUE;
}

/* Slices whose names differ only in a number, such as "Frame 1" and "Frame 2", are counted
 * together. */
static void
add_slices (const Profiler *self)
{
  g_auto (WeftSliceWalk) walk =
      weft_slice_walk (self->trace, has_durations, wants_any, NULL, self->cancellable);
  WeftSpan slice;

  while (weft_slice_walk_next (&walk, &slice))
    {
      gpointer string = GUINT_TO_POINTER (slice.value.of_slice.name);
      WeftEntity *entity = g_hash_table_lookup (self->by_string, string);

      if (!slice.exact || string == NULL || !weft_range_overlaps (slice.range, self->range))
        continue;
      if (entity == NULL)
        g_hash_table_insert (self->by_string, string,
                             entity = weft_profile_get_entity (
                                 self->entities, WEFT_TOPIC_SLICE,
                                 weft_slice_name_get_stem (weft_text_of (weft_trace_get_string (
                                     self->trace, GPOINTER_TO_UINT (string)))),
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
add_findings (const Profiler *self, const WeftMarkers *markers)
{
  WEFT_FOREACH (kind, weft_registry.marker_kinds)
    {
      WeftEntity *entity;

      if (kind->flags & (WEFT_MARKERS_ARE_LINES | WEFT_MARKERS_FROM_NOTES)
          || !weft_markers_could_judge (markers))
        continue;
      entity = weft_profile_get_entity (self->entities, WEFT_TOPIC_FINDING,
                                        weft_text_of (kind->name), NULL);

      entity->marker_kind = kind;
      weft_markers_query (markers, WEFT_KIND (kind), self->range, WEFT_EVERY_MARKER, add_finding_cb,
                          entity);
    }
}

/* A bit for each WeftTopic that needs another round. */
static guint
end_round (const Profiler *self)
{
  GHashTableIter iter;
  WeftEntity *entity;
  guint topics = 0;

  if (g_cancellable_is_cancelled (self->cancellable))
    return 0;
  g_hash_table_iter_init (&iter, self->entities);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &entity))
    if ((entity->wants_times = weft_distribution_next_round (&entity->times)))
      topics |= 1U << entity->topic;
  return topics;
}

GHashTable *
weft_profile_new (const WeftMarkers *markers, WeftRange range, GHashTable *names_without_process,
                  GCancellable *cancellable)
{
  g_autoptr (GPtrArray) by_thread = g_ptr_array_new ();
  g_autoptr (GHashTable) by_string = g_hash_table_new (NULL, NULL);
  Profiler self;

  g_return_val_if_fail (markers != NULL, NULL);
  g_return_val_if_fail (names_without_process != NULL, NULL);

  self = (Profiler){ g_hash_table_new_full (g_str_hash, g_str_equal, g_free, entity_free),
                     weft_markers_get_trace (markers),
                     range,
                     cancellable,
                     by_thread,
                     by_string };
  add_threads (&self, names_without_process);
  add_findings (&self, markers);
  for (guint topics = G_MAXUINT; topics != 0; topics = end_round (&self))
    {
      add_waits (&self);
      if (topics & 1U << WEFT_TOPIC_SLICE)
        add_slices (&self);
    }
  return self.entities;
}
