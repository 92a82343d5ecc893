/* SPDX-License-Identifier: MIT */

/* Statistics of one trace for each thread, slice and kind of finding. They are keyed by name,
 * because ids differ between recordings.
 *
 * Any thread. The caller owns the profile, which points into the markers and their trace. */

#pragma once

#include "analysis/compare/weft-distribution.h"
#include "analysis/markers/weft-markers.h"

typedef enum
{
  WEFT_TOPIC_THREAD,
  WEFT_TOPIC_SLICE,
  WEFT_TOPIC_FINDING,
  WEFT_TOPIC_FRAMES,
  WEFT_TOPIC_CYCLES,
  WEFT_TOPIC_STARTUP,
  WEFT_TOPIC_INCIDENT,
  WEFT_TOPIC_SYSTEM,
  WEFT_TOPIC_CPU,
} WeftTopic;

/* All the threads of one name in one process, all the slices of one name, a kind of finding, an
 * app's frames or starts, a thread's cycles, the incidents of one victim and cause, a CPU, or all
 * threads and CPUs together. */
typedef struct
{
  WeftTopic topic;
  char *name;
  char *title;         /* translated, if the name is a word for scripts; else NULL */
  const char *process; /* may be NULL */
  WeftSubject subject;
  WeftDistribution times;       /* a thread's waits, or a slice's durations */
  WeftDistribution wakeups;     /* those of the waits that a wake-up began */
  WeftDistribution preemptions; /* the others, without percentiles */
  WeftDistribution blocks;      /* likewise */
  gboolean wants_times;         /* in this round */
  gboolean has_foreground;      /* one of its threads is more than background work */
  gint64 total;                 /* CPU time, or the time that was lost */
  gint64 count;                 /* preemptions, findings, incidents, or late work */
  gint64 migrations;
  gint64 switches;
  gint64 preempted_time;
  double busy;      /* in percent of the time that is known, or NaN */
  double imbalance; /* how much more of it the busiest CPU has than the least busy */
  gint64 worst;     /* the longest start, or the most that one piece of work lost */
  WeftRange worst_range;
  const WeftMarkerKind *marker_kind;
  WeftMarker worst_finding;
} WeftEntity;

static inline const char *
weft_entity_get_title (const WeftEntity *self)
{
  return self->title != NULL ? self->title : self->name;
}

static inline gboolean
weft_entity_is_of_system (const WeftEntity *self)
{
  return self->topic == WEFT_TOPIC_SYSTEM || self->topic == WEFT_TOPIC_CPU;
}

/* Made if `profile` has none. `process` must outlive the profile, and may be NULL. */
WeftEntity *weft_profile_get_entity (GHashTable *profile, WeftTopic topic, WeftText name,
                                     const char *process);

/* Adds the names of the threads whose process has no name. They cannot be matched by it. */
void weft_list_threads_without_process (const WeftTrace *trace, GHashTable *names);

/* Of WeftEntity, by a key that is the same in both traces. Sums are cut to `range`; waits, slices
 * and findings that touch it count whole. Stops early if it is cancelled. */
GHashTable *weft_profile_new (const WeftMarkers *markers, WeftRange range,
                              GHashTable *names_without_process, GCancellable *cancellable);
