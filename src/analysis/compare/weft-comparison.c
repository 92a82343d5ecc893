/* SPDX-License-Identifier: MIT */

#include "analysis/compare/weft-comparison.h"

#include "analysis/compare/weft-harm-profile.h"
#include "analysis/weft-search.h"
#include "base/weft-error.h"
#include "base/weft-parallel.h"
#include <glib/gi18n.h>
#include <math.h>

/* The estimated cost of one more preemption or migration, used to rank changes and to tell them
 * from noise. */
#define SWITCH_COST (5.0 * WEFT_US)

/* Smaller changes than this come and go between any two recordings. */
#define NOISE (100.0 * WEFT_US)

/* In percent. A long wait may grow by more than that noise, and still be much the same. */
#define LEAST_CLEAR_CHANGE 10

/* Extra CPU time weighs less than extra latency, because it seldom makes anyone late. */
#define CPU_WEIGHT 0.05

static double
get_seconds (const WeftComparison *self, WeftSide side)
{
  WeftRange whole = weft_trace_get_range (weft_markers_get_trace (self->markers[side]));

  return (double) MAX (weft_range_length (weft_range_intersect (whole, self->ranges[side])), 1)
         / WEFT_SECOND;
}

static WeftEvidence
get_evidence (const WeftComparison *self, WeftSide side)
{
  const WeftTrace *trace = weft_markers_get_trace (self->markers[side]);
  gboolean has_interrupts = FALSE;

  for (guint cpu = 0; cpu < weft_trace_count_cpus (trace); cpu++)
    has_interrupts |= weft_trace_get_cpu_handlers (trace, cpu, FALSE) != WEFT_NO_LANE;

  return (weft_trace_has_wakeups (trace) ? WEFT_EVIDENCE_WAKEUPS : 0)
         | (weft_trace_has_trait (trace, WEFT_TRAIT_NO_END_STATES)
                    || weft_trace_has_problem (trace, WEFT_PROBLEM_SHIFTED_STATES)
                ? 0
                : WEFT_EVIDENCE_END_STATES)
         | (has_interrupts ? WEFT_EVIDENCE_INTERRUPTS : 0)
         | (weft_trace_has_event (trace, "sched_blocked_reason") ? WEFT_EVIDENCE_BLOCKED_REASONS
                                                                 : 0);
}

static WeftEvidence
get_needed_evidence (const WeftEntity *entity, WeftMetric metric)
{
  if (metric == WEFT_METRIC_PREEMPTIONS || metric == WEFT_METRIC_PREEMPTED_MAX
      || metric == WEFT_METRIC_PREEMPTED_TIME)
    return WEFT_EVIDENCE_END_STATES;
  if (metric <= WEFT_METRIC_WAKEUP_MAX || metric == WEFT_METRIC_INCIDENTS)
    return WEFT_EVIDENCE_OF_WAITS;
  return metric == WEFT_METRIC_FINDINGS ? entity->marker_kind->needs : 0;
}

/* The kinds of event that only the other trace has. If both lack a kind, their figures are still
 * comparable. */
static WeftEvidence
get_lacking_evidence (const WeftComparison *self, WeftSide side)
{
  return self->evidence[WEFT_AFTER - side] & ~self->evidence[side];
}

char *
weft_comparison_dup_caveats (const WeftComparison *self)
{
  g_return_val_if_fail (self != NULL, NULL);

  static const struct
  {
    WeftEvidence evidence;
    const char *by_side[WEFT_N_SIDES];
  } caveats[] = {
    { WEFT_EVIDENCE_WAKEUPS,
      { N_ ("The trace before has no wake-up events, so waits are not compared"),
        N_ ("The trace after has no wake-up events, so waits are not compared") } },
    { WEFT_EVIDENCE_END_STATES,
      { N_ ("The trace before does not say why threads left their CPUs, so waits are not compared"),
        N_ ("The trace after does not say why threads left their CPUs, so waits are not "
            "compared") } },
    { WEFT_EVIDENCE_INTERRUPTS,
      { N_ ("The trace before has no interrupt events, so interrupt storms are not compared"),
        N_ ("The trace after has no interrupt events, so interrupt storms are not compared") } },
    { WEFT_EVIDENCE_BLOCKED_REASONS,
      { N_ ("The trace before does not say why threads were blocked, so those findings are not "
            "compared"),
        N_ ("The trace after does not say why threads were blocked, so those findings are not "
            "compared") } },
  };
  GString *lines = g_string_new (NULL);

  for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
    for (gsize i = 0; i < G_N_ELEMENTS (caveats); i++)
      if (get_lacking_evidence (self, side) & caveats[i].evidence)
        g_string_append_printf (lines, "%s%s", lines->len > 0 ? "\n" : "",
                                _ (caveats[i].by_side[side]));
  return g_string_free (lines, lines->len == 0);
}

static double
measure (const WeftComparison *self, const WeftEntity *entity, WeftSide side, WeftMetric metric)
{
  if ((entity == NULL && (metric != WEFT_METRIC_INCIDENTS || !self->was_checked[side]))
      || get_needed_evidence (entity, metric) & get_lacking_evidence (self, side))
    return NAN;
  if (entity == NULL)
    return 0;
  return weft_metric_measure (metric, entity)
         / (self->uses_rates && weft_metric_is_sum (metric) ? get_seconds (self, side) : 1);
}

static double
get_unit_cost (const WeftDifference *self)
{
  static const double costs[] = {
    [WEFT_QUANTITY_DURATION] = 1,
    [WEFT_QUANTITY_TIME_SUM] = CPU_WEIGHT,
    [WEFT_QUANTITY_COUNT] = SWITCH_COST,
    [WEFT_QUANTITY_PERCENT] = NOISE,
  };
  const WeftEntity *entity =
      self->entities[self->values[WEFT_AFTER] > 0 ? WEFT_AFTER : WEFT_BEFORE];

  if (self->metric >= WEFT_METRIC_FINDINGS && weft_metric_is_sum (self->metric))
    return entity != NULL && entity->count > 0 ? (double) entity->total / (double) entity->count
                                               : 0;
  /* A busier CPU is neither good nor bad. */
  return self->metric != WEFT_METRIC_BUSY ? costs[weft_metric_get_quantity (self->metric)] : 0;
}

static double
or_zero (double value)
{
  return isnan (value) ? 0 : value;
}

static void
add_differences (WeftComparison *self, const WeftEntity *before, const WeftEntity *after)
{
  WeftTopic topic = (after != NULL ? after : before)->topic;

  for (WeftMetric metric = 0; metric < WEFT_N_METRICS; metric++)
    {
      WeftDifference difference = { { before, after }, metric };
      double *values = difference.values;

      if (!weft_metric_applies_to (metric, topic))
        continue;
      for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
        values[side] = measure (self, difference.entities[side], side, metric);
      difference.harm = (or_zero (values[WEFT_AFTER]) - or_zero (values[WEFT_BEFORE]))
                        * get_unit_cost (&difference);

      /* An entry that only one trace has counts as unchanged, so it sorts between the
       * regressions and the improvements. */
      if (isnan (values[WEFT_BEFORE]) || isnan (values[WEFT_AFTER]))
        difference.harm = 0;
      if (values[WEFT_BEFORE] > 0 || values[WEFT_AFTER] > 0 || metric == WEFT_METRIC_CPU_TIME
          || metric == WEFT_METRIC_LATE_FRAMES || metric == WEFT_METRIC_BUSY)
        g_array_append_val (self->differences, difference);
    }
}

static gboolean
is_background (const WeftDifference *self)
{
  for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
    if (self->entities[side] != NULL
        && (self->entities[side]->topic != WEFT_TOPIC_THREAD
            || self->entities[side]->has_foreground))
      return FALSE;
  return TRUE;
}

/* What users feel comes before the figures that explain it, and those before background work. */
static int
get_tier (const WeftDifference *self)
{
  if (self->metric > WEFT_METRIC_FINDINGS && self->harm > NOISE)
    return 2;
  return !is_background (self) && weft_difference_judge (self, LEAST_CLEAR_CHANGE) > 0;
}

/* "cpu10" comes after "cpu9". */
static int
compare_parts_of_system (const WeftDifference *a, const WeftDifference *b)
{
  const WeftEntity *of_a = weft_difference_get_entity (a), *of_b = weft_difference_get_entity (b);

  if (of_a->topic != of_b->topic)
    return WEFT_COMPARE (of_a->topic, of_b->topic);
  if (a->metric == b->metric)
    return strverscmp (of_a->name, of_b->name);
  return of_a->topic == WEFT_TOPIC_CPU ? WEFT_COMPARE (b->metric, a->metric)
                                       : WEFT_COMPARE (a->metric, b->metric);
}

static int
compare_worst_first (gconstpointer first, gconstpointer second)
{
  const WeftDifference *a = first, *b = second;
  const WeftEntity *of_a = weft_difference_get_entity (a), *of_b = weft_difference_get_entity (b);
  int order =
      get_tier (a) != get_tier (b) ? get_tier (b) - get_tier (a) : WEFT_COMPARE (b->harm, a->harm);

  g_assert (of_a != NULL && of_b != NULL);

  if (weft_entity_is_of_system (of_a) || weft_entity_is_of_system (of_b))
    return compare_parts_of_system (a, b);

  if (order == 0)
    order = WEFT_COMPARE (a->entities[WEFT_BEFORE] != NULL, b->entities[WEFT_BEFORE] != NULL);
  if (order == 0)
    order = strcmp (of_a->name, of_b->name);
  if (order == 0)
    order = g_strcmp0 (of_a->process, of_b->process);
  return order != 0 ? order : WEFT_COMPARE (a->metric, b->metric);
}

typedef struct
{
  WeftComparison *comparison;
  GHashTable *names_without_process;
  GCancellable *cancellable;
} Profiling;

static void
profile_cb (guint side, gpointer data)
{
  const Profiling *self = data;

  WeftComparison *comparison = self->comparison;

  comparison->profiles[side] =
      weft_profile_new (comparison->markers[side], comparison->ranges[side],
                        self->names_without_process, self->cancellable);
  comparison->was_checked[side] = weft_profile_add_harms (
      comparison->profiles[side], comparison->markers[side], comparison->ranges[side],
      self->names_without_process, self->cancellable);
}

WeftComparison *
weft_comparison_new (WeftMarkers *before, WeftMarkers *after, const WeftRange *ranges,
                     GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftComparison) self = g_atomic_rc_box_new (WeftComparison);
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  GHashTableIter iter;
  gpointer key, entity;

  g_return_val_if_fail (before != NULL, NULL);
  g_return_val_if_fail (after != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  *self = (WeftComparison){ { weft_markers_ref (before), weft_markers_ref (after) },
                            .differences = g_array_new (FALSE, FALSE, sizeof (WeftDifference)) };
  if (weft_trace_get_clock (weft_markers_get_trace (before))
      != weft_trace_get_clock (weft_markers_get_trace (after)))
    {
      weft_fail (
          error, WEFT_ERROR_UNUSABLE,
          _ ("One trace counts ticks and the other nanoseconds, so they cannot be compared"));
      return NULL;
    }

  for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
    {
      self->ranges[side] = ranges != NULL ? ranges[side] : WEFT_RANGE_ALL;
      self->evidence[side] = get_evidence (self, side);
      weft_list_threads_without_process (weft_markers_get_trace (self->markers[side]), names);
    }
  self->uses_rates = get_seconds (self, WEFT_BEFORE) != get_seconds (self, WEFT_AFTER);
  weft_parallel_for (WEFT_N_SIDES, profile_cb, &(Profiling){ self, names, cancellable });
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  for (g_hash_table_iter_init (&iter, self->profiles[WEFT_AFTER]);
       g_hash_table_iter_next (&iter, &key, &entity);)
    add_differences (self, g_hash_table_lookup (self->profiles[WEFT_BEFORE], key), entity);
  for (g_hash_table_iter_init (&iter, self->profiles[WEFT_BEFORE]);
       g_hash_table_iter_next (&iter, &key, &entity);)
    if (!g_hash_table_contains (self->profiles[WEFT_AFTER], key))
      add_differences (self, entity, NULL);
  g_array_sort (self->differences, compare_worst_first);
  return g_steal_pointer (&self);
}

WeftComparison *
weft_comparison_ref (WeftComparison *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftComparison *self = data;

  g_array_unref (self->differences);
  for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
    {
      g_clear_pointer (&self->profiles[side], g_hash_table_unref);
      weft_markers_unref (self->markers[side]);
    }
}

void
weft_comparison_unref (WeftComparison *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

double
weft_difference_get_percent (const WeftDifference *self)
{
  double before = self->values[WEFT_BEFORE], after = self->values[WEFT_AFTER];

  return before == after ? 0 : before > 0 ? 100 * (after - before) / before : NAN;
}

/* A value that grew from 0 has no percentage, so it is compared with the noise threshold alone. */
int
weft_difference_judge (const WeftDifference *self, double percent)
{
  double change =
      self->values[WEFT_BEFORE] > 0 ? weft_difference_get_percent (self) : 100 * self->harm / NOISE;

  return fabs (self->harm) > NOISE && fabs (change) > percent ? WEFT_COMPARE (self->harm, 0) : 0;
}

gboolean
weft_difference_matches (const WeftDifference *self, const char *search)
{
  const WeftEntity *entity = weft_difference_get_entity (self);
  const char *texts[] = { entity->name, entity->title, entity->process,
                          weft_metric_get_name (self->metric),
                          weft_metric_get_title (self->metric) };
  g_auto (GStrv) words = g_strsplit (search != NULL ? search : "", " ", -1);

  for (char **word = words; *word != NULL; word++)
    {
      gboolean is_found = FALSE;

      for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
        is_found = is_found || weft_text_matches (texts[i], *word);
      if (!is_found)
        return FALSE;
    }
  return TRUE;
}

const WeftDifference *
weft_comparison_find_worse (const WeftComparison *self, double percent, const char *search)
{
  g_return_val_if_fail (self != NULL, NULL);

  for (guint i = 0; i < self->differences->len; i++)
    {
      const WeftDifference *difference = &g_array_index (self->differences, WeftDifference, i);

      if (weft_difference_judge (difference, percent) > 0
          && (search != NULL
                  ? weft_difference_matches (difference, search)
                  : !weft_metric_is_breakdown (difference->metric)
                        && !weft_entity_is_of_system (weft_difference_get_entity (difference))))
        return difference;
    }
  return NULL;
}

WeftSide
weft_difference_find_worst (const WeftDifference *self, WeftSubject *subject)
{
  WeftSide side =
      self->entities[WEFT_AFTER] == NULL
              || or_zero (self->values[WEFT_BEFORE]) > or_zero (self->values[WEFT_AFTER])
          ? WEFT_BEFORE
          : WEFT_AFTER;
  *subject = weft_metric_get_worst (self->metric, self->entities[side]);
  return side;
}
