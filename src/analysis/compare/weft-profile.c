/* SPDX-License-Identifier: MIT */

#include "analysis/compare/weft-profile.h"

#include "analysis/markers/weft-marker-search.h"
#include "analysis/weft-facts.h"
#include "analysis/weft-priority.h"
#include "analysis/weft-slice-walk.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct
{
  GHashTable *entities;
  const WeftTrace *trace;
  WeftRange range;
  GCancellable *cancellable;
  GPtrArray *by_thread;  /* of WeftEntity, or NULL */
  GHashTable *by_string; /* of the slices' */
  WeftEntity *system;    /* NULL if the trace does not say what ran */
} Profiler;

static void
entity_free (gpointer data)
{
  WeftEntity *self = data;

  weft_distribution_clear (&self->times);
  weft_distribution_clear (&self->wakeups);
  weft_distribution_clear (&self->preemptions);
  weft_distribution_clear (&self->blocks);
  g_free (self->title);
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
                                                       .process = process, .wants_times = TRUE },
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
add_summary (WeftEntity *entity, const WeftStateSummary *sum, gint64 n_preemptions)
{
  entity->total = weft_add_times (entity->total, sum->time[WEFT_STATE_RUNNING]);
  entity->preempted_time = weft_add_times (entity->preempted_time, sum->time[WEFT_STATE_PREEMPTED]);
  entity->migrations += sum->migrations;
  entity->switches += sum->runs;
  entity->count += n_preemptions;
}

static void
add_sums (const Profiler *self, WeftEntity *entity, WeftThreadId thread)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, thread };
  WeftTrackView view = weft_trace_view_track (self->trace, track);
  WeftStateSummary sum = weft_state_track_sum (&view, self->range);
  WeftRangeIter iter = weft_range_iter (&view, self->range, WEFT_RESOLUTION_ITEMS);
  gint64 n_preemptions = 0;
  WeftPiece piece;
  WeftSpan span;

  if (entity->subject.kind == WEFT_SUBJECT_NONE || sum.time[WEFT_STATE_RUNNING] > entity->total)
    entity->subject = (WeftSubject){ WEFT_SUBJECT_TRACK, track };
  entity->has_foreground |=
      weft_thread_get_urgency (self->trace, thread, self->range.end) != WEFT_URGENCY_BACKGROUND;

  while (weft_range_iter_next (&iter, &piece))
    {
      WeftState state = (WeftStateValue){ piece.value }.state;

      if (!weft_range_overlaps (piece.range, self->range))
        continue;
      n_preemptions += state == WEFT_STATE_PREEMPTED;
      if (state == WEFT_STATE_BLOCKED && weft_span_get (self->trace, track, piece.index, &span)
          && weft_span_can_be_trusted (&span, self->trace))
        weft_distribution_add (&entity->blocks, &span);
    }
  add_summary (entity, &sum, n_preemptions);
  add_summary (self->system, &sum, n_preemptions);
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
  guint n_threads = self->system != NULL ? weft_trace_count_threads (self->trace) : 0;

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

static double
get_busy (double running, double idle)
{
  return running + idle > 0 ? 100 * running / (running + idle) : NAN;
}

static void
add_cpus (const Profiler *self)
{
  double running = 0, idle = 0, least = NAN, most = NAN;

  for (guint cpu = 0; cpu < weft_trace_count_cpus (self->trace); cpu++)
    {
      WeftTrackView view = weft_trace_view_cpu (self->trace, cpu);
      WeftStateSummary sum = weft_state_track_sum (&view, self->range);
      g_autofree char *name = g_strdup_printf ("cpu%u", cpu);
      WeftEntity *entity =
          weft_profile_get_entity (self->entities, WEFT_TOPIC_CPU, weft_text_of (name), NULL);

      entity->title = weft_dup_cpu_title (self->trace, cpu);
      entity->subject = (WeftSubject){ WEFT_SUBJECT_TRACK, { WEFT_TRACK_CPU, cpu } };
      entity->switches = sum.runs;
      entity->busy =
          get_busy ((double) sum.time[WEFT_STATE_RUNNING], (double) sum.time[WEFT_STATE_SLEEPING]);
      running += (double) sum.time[WEFT_STATE_RUNNING];
      idle += (double) sum.time[WEFT_STATE_SLEEPING];
      least = fmin (least, entity->busy);
      most = fmax (most, entity->busy);
      if (entity->busy == most)
        self->system->subject = entity->subject;
    }
  self->system->busy = get_busy (running, idle);
  self->system->imbalance = most - least;
}

static void
add_wait (WeftEntity *entity, const WeftSpan *wait)
{
  weft_distribution_add (&entity->times, wait);
  if (wait->state == WEFT_STATE_WOKEN)
    weft_distribution_add (&entity->wakeups, wait);
  else if (entity->times.round == 0)
    weft_distribution_add (&entity->preemptions, wait);
}

static void
add_waits_of (const Profiler *self, WeftEntity *entity, WeftTrackId track)
{
  WeftTrackView view = weft_trace_view_track (self->trace, track);
  WeftRangeIter iter = weft_range_iter (&view, self->range, WEFT_RESOLUTION_ITEMS);
  WeftSpan wait;

  for (WeftPiece piece; weft_range_iter_next (&iter, &piece);)
    if (weft_state_is_waiting ((WeftStateValue){ piece.value }.state)
        && weft_range_overlaps (piece.range, self->range)
        && weft_span_get (self->trace, track, piece.index, &wait) && wait.exact)
      {
        add_wait (entity, &wait);
        if (self->system != NULL)
          add_wait (self->system, &wait);
      }
}

static void
add_waits (const Profiler *self)
{
  for (WeftThreadId thread = 0;
       thread < self->by_thread->len && !g_cancellable_is_cancelled (self->cancellable); thread++)
    {
      WeftEntity *entity = self->by_thread->pdata[thread];

      if (entity != NULL
          && (entity->wants_times || (self->system != NULL && self->system->wants_times)))
        add_waits_of (self, entity, (WeftTrackId){ WEFT_TRACK_THREAD, thread });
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
      entity->title = g_strdup (weft_marker_kind_get_title (kind));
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
    {
      entity->wants_times = weft_distribution_next_round (&entity->times);
      entity->wants_times |= weft_distribution_next_round (&entity->wakeups);
      topics |= entity->wants_times ? 1U << entity->topic : 0;
    }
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
  if (weft_trace_has_runs (self.trace))
    {
      self.system =
          weft_profile_get_entity (self.entities, WEFT_TOPIC_SYSTEM, weft_text_of ("system"), NULL);
      self.system->title = g_strdup (_ ("Whole system"));
      add_cpus (&self);
    }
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
