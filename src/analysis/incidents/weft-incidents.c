/* SPDX-License-Identifier: MIT */

/* Gathers the harms, explains them, and folds them into stories. */

#include "analysis/incidents/weft-incidents.h"

#include "analysis/incidents/weft-coverage.h"
#include "analysis/weft-priority.h"
#include "base/weft-cancel.h"
#include "base/weft-parallel.h"

#include <glib/gi18n.h>

/* Only so many of the worst are explained, so that the search takes less than a load. */
#define MOST_HARMS 1000
#define MOST_CHAIN_THREADS 8
#define MOST_LOADS_MEASURED 20

/* A missed deadline says more than a wait of the same length. */
static int
get_tier (WeftHarmKind kind)
{
  return kind == WEFT_HARM_STALL || kind == WEFT_HARM_SYSTEM ? 0 : 1;
}

static int
compare_ranks (const WeftHarm *a, gint64 a_cost, const WeftHarm *b, gint64 b_cost)
{
  gboolean a_warns = a->severity > WEFT_SEVERITY_INFO, b_warns = b->severity > WEFT_SEVERITY_INFO;

  return weft_harm_is_subject (a) != weft_harm_is_subject (b)
             ? weft_harm_is_subject (b) - weft_harm_is_subject (a)
         : a_warns != b_warns                       ? b_warns - a_warns
         : get_tier (a->kind) != get_tier (b->kind) ? get_tier (b->kind) - get_tier (a->kind)
         : a->severity != b->severity               ? (int) b->severity - (int) a->severity
         : a_cost != b_cost                         ? WEFT_COMPARE (b_cost, a_cost)
                            : WEFT_COMPARE (a->work.range.start, b->work.range.start);
}

static int
compare_costs (gconstpointer a, gconstpointer b)
{
  return compare_ranks (a, ((const WeftHarm *) a)->cost, b, ((const WeftHarm *) b)->cost);
}

static int
get_depth (const WeftIncident *self)
{
  return self->delay.cause == WEFT_DELAY_PRIORITY_INVERSION ? 2
                                                            : self->delay.culprit != WEFT_NO_THREAD;
}

static gboolean
is_overload (const WeftIncident *self)
{
  return self->harm.kind == WEFT_HARM_SYSTEM && self->delay.cause == WEFT_DELAY_CPU_CONTENTION;
}

/* An overload comes before the stalls that it makes. */
static int
get_teller_order (const WeftIncident *self)
{
  return is_overload (self) ? 2 * WEFT_HARM_STALL - 1 : 2 * (int) self->harm.kind;
}

/* Who tells a story best: a frame rather than the cycle of the thread that draws it, the urgent
 * thread at the head of a chain rather than a link, and a bystander rather than the culprit. */
static int
compare_tellers (gconstpointer first, gconstpointer second, gpointer trace)
{
  const WeftIncident *x = *(WeftIncident *const *) first, *y = *(WeftIncident *const *) second;
  const WeftHarm *a = &x->harm, *b = &y->harm;
  WeftUrgency a_urgency = weft_thread_get_urgency (trace, a->work.thread, a->work.range.start);
  WeftUrgency b_urgency = weft_thread_get_urgency (trace, b->work.thread, b->work.range.start);
  gboolean a_warns = a->severity > WEFT_SEVERITY_INFO, b_warns = b->severity > WEFT_SEVERITY_INFO;

  if (weft_harm_is_subject (a) != weft_harm_is_subject (b) || a_warns != b_warns)
    return compare_costs (a, b);
  return get_teller_order (x) != get_teller_order (y) ? get_teller_order (x) - get_teller_order (y)
         : a->kind != WEFT_HARM_STALL                 ? compare_costs (a, b)
         : a_urgency != b_urgency                     ? (int) b_urgency - (int) a_urgency
         : get_depth (x) != get_depth (y)             ? get_depth (y) - get_depth (x)
                                                      : compare_costs (a, b);
}

static int
compare_entries (gconstpointer first, gconstpointer second)
{
  const WeftIncident *a = *(WeftIncident *const *) first, *b = *(WeftIncident *const *) second;

  return compare_ranks (&a->harm, a->cost, &b->harm, b->cost);
}

/* A thread's missed period leads its lesser spikes, whose cost is counted from an earlier time. */
static gint64
get_leading_cost (const WeftIncident *self)
{
  return self->harm.kind == WEFT_HARM_LATENCY_SPIKE ? self->cost - WEFT_TIME_MAX : self->cost;
}

static int
compare_leads (gconstpointer first, gconstpointer second)
{
  const WeftIncident *a = *(WeftIncident *const *) first, *b = *(WeftIncident *const *) second;

  return compare_ranks (&a->harm, get_leading_cost (a), &b->harm, get_leading_cost (b));
}

static gboolean
is_in_chain (const WeftIncident *self, WeftThreadId thread)
{
  g_autoptr (GArray) threads =
      self->why != NULL ? weft_why_list_threads (self->why, MOST_CHAIN_THREADS) : NULL;

  for (guint i = 0; threads != NULL && i < threads->len; i++)
    if (g_array_index (threads, WeftThreadId, i) == thread)
      return TRUE;
  return FALSE;
}

/* Whether `other`, which ranks lower, is the same trouble seen from elsewhere. */
static gboolean
is_effect (const WeftTrace *trace, const WeftIncident *self, const WeftIncident *other)
{
  const WeftHarm *a = &self->harm, *b = &other->harm;
  gboolean same_cause = self->delay.cause == other->delay.cause;

  /* Frames that overlap are each a repeat, and each app has its own story. */
  if (a->work.range.start >= b->work.range.end || b->work.range.start >= a->work.range.end
      || (a->kind == WEFT_HARM_LATE_FRAME && b->kind == a->kind)
      || (b->kind == WEFT_HARM_SLOW_STARTUP))
    return FALSE;
  if (a->work.thread != WEFT_NO_THREAD && a->work.thread == b->work.thread)
    return TRUE;
  if (is_overload (self))
    return (other->delay.cause == WEFT_DELAY_CPU_CONTENTION
            || other->delay.cause == WEFT_DELAY_PLACEMENT)
           && (other->delay.is_shared || other->delay.culprit == WEFT_NO_THREAD);
  /* A culprit that overran its own period has that story too. */
  if (get_tier (b->kind) > 0 && other->delay.cause == WEFT_DELAY_OWN_WORK)
    return other->delay.thread == self->delay.thread;

  return (self->delay.culprit != WEFT_NO_THREAD && self->delay.culprit == b->work.thread)
         || (self->delay.culprit != WEFT_NO_THREAD
             && weft_threads_are_peers (trace, self->delay.culprit, other->delay.culprit))
         || (same_cause && b->work.thread != WEFT_NO_THREAD
             && weft_threads_are_peers (trace, a->work.thread, b->work.thread))
         || (same_cause && self->delay.name != NULL
             && g_strcmp0 (self->delay.name, other->delay.name) == 0)
         || (self->delay.cpu != WEFT_NO_CPU && self->delay.cpu == other->delay.cpu
             && (same_cause || b->kind == WEFT_HARM_SYSTEM))
         || is_in_chain (self, b->work.thread);
}

/* Whether it waited for a CPU behind the other threads of its own pool. */
static gboolean
is_pile_up (const WeftTrace *trace, const WeftIncident *self)
{
  const WeftDelay *delay = &self->delay;

  return self->harm.kind >= WEFT_HARM_STALL
         && (delay->cause == WEFT_DELAY_PLACEMENT || delay->cause == WEFT_DELAY_CPU_CONTENTION)
         && (delay->culprit == WEFT_NO_THREAD
             || weft_threads_are_peers (trace, delay->culprit, self->harm.work.thread));
}

static gboolean
is_repeat (const WeftTrace *trace, const WeftIncident *self, const WeftIncident *other)
{
  const WeftDelay *a = &self->delay, *b = &other->delay;

  if (is_pile_up (trace, self) && is_pile_up (trace, other))
    return weft_threads_are_peers (trace, self->harm.work.thread, other->harm.work.thread);
  if (a->cause != b->cause
      || (get_tier (self->harm.kind) != get_tier (other->harm.kind)
          && self->harm.work.thread != other->harm.work.thread)
      || (self->harm.kind == WEFT_HARM_SLOW_STARTUP) != (other->harm.kind == WEFT_HARM_SLOW_STARTUP)
      || !weft_threads_are_peers (trace, self->harm.work.thread, other->harm.work.thread)
      || (self->harm.work.thread == WEFT_NO_THREAD && self->harm.process != other->harm.process))
    return FALSE;

  if (a->cause == WEFT_DELAY_OWN_WORK)
    return weft_threads_are_peers (trace, a->thread, b->thread)
           && !weft_hot_functions_differ (&self->hot, &other->hot);
  /* Who has a lock or serves a call changes from one time to the next. */
  if (a->cause == WEFT_DELAY_LOCK || a->cause == WEFT_DELAY_BINDER
      || a->cause == WEFT_DELAY_INTERRUPTS)
    return g_strcmp0 (a->name, b->name) == 0;
  return weft_threads_are_peers (trace, a->is_shared ? WEFT_NO_THREAD : a->culprit,
                                 b->is_shared ? WEFT_NO_THREAD : b->culprit)
         || a->cause == WEFT_DELAY_THROTTLED;
}

typedef gboolean (*Relation) (const WeftTrace *trace, const WeftIncident *self,
                              const WeftIncident *other);

static WeftIncident *
find_related (const WeftTrace *trace, const GPtrArray *incidents, const WeftIncident *other,
              Relation relation)
{
  for (guint i = 0; i < incidents->len; i++)
    if (relation (trace, incidents->pdata[i], other))
      return incidents->pdata[i];
  return NULL;
}

/* Takes `effect`. Each thread is told of once, and the story itself tells of two. */
static void
add_effect (WeftIncident *story, WeftIncident *effect)
{
  WeftThreadId thread = effect->harm.work.thread;
  gboolean is_told = thread == story->harm.work.thread || thread == story->delay.thread
                     || ((effect->harm.name != NULL || get_tier (effect->harm.kind) > 0)
                         && is_in_chain (story, thread));

  if (get_tier (effect->harm.kind) > 0)
    story->harm.severity = MAX (story->harm.severity, effect->harm.severity);
  for (guint i = 0; i < story->effects->len; i++)
    is_told |= thread == ((const WeftIncident *) story->effects->pdata[i])->harm.work.thread;
  if (is_told)
    weft_incident_free (effect);
  else
    g_ptr_array_add (story->effects, effect);
}

/* Takes the incidents, which may be NULL. */
static void
fold (WeftTrace *trace, WeftIncident **incidents, guint n, GPtrArray *entries)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new (), apart = g_ptr_array_new ();
  WeftIncident *story;

  for (guint i = 0; i < n; i++)
    if (incidents[i] != NULL)
      g_ptr_array_add (all, incidents[i]);
  g_ptr_array_sort_with_data (all, compare_tellers, trace);
  for (guint i = 0; i < all->len; i++)
    if ((story = find_related (trace, apart, all->pdata[i], is_effect)) != NULL)
      add_effect (story, all->pdata[i]);
    else
      g_ptr_array_add (apart, all->pdata[i]);

  g_ptr_array_sort (apart, compare_leads);
  for (guint i = 0; i < apart->len; i++)
    {
      WeftIncident *incident = apart->pdata[i];

      story = find_related (trace, entries, incident, is_repeat);
      g_ptr_array_add (story != NULL ? story->repeats : entries, incident);
      if (story == NULL)
        continue;
      story->count++;
      story->cost += incident->cost;
    }
  g_ptr_array_sort (entries, compare_entries);
}

typedef struct
{
  const WeftHarmSearch *search;
  WeftIncident **incidents;
} Explaining;

static void
explain_cb (guint index, gpointer data)
{
  const Explaining *self = data;
  const WeftHarmSearch *search = self->search;
  WEFT_CANCEL_SCOPE (search->cancellable);

  self->incidents[index] = weft_incident_new (
      search->trace, &g_array_index (search->harms, WeftHarm, index), search->cancellable);
}

static void
keep_worst (WeftIncidents *self, GArray *harms)
{
  if (harms->len > MOST_HARMS)
    {
      g_ptr_array_add (
          self->gaps,
          g_strdup_printf (_ ("Only the worst %s of %s delays were explained and counted"),
                           weft_format_count (MOST_HARMS).text,
                           weft_format_count (harms->len).text));
      g_array_sort (harms, compare_costs);
      g_array_set_size (harms, MOST_HARMS);
    }
}

static WeftIncidents *
find (WeftMarkers *markers, gboolean keeps_works, GCancellable *cancellable)
{
  g_autoptr (GArray) harms = g_array_new (FALSE, FALSE, sizeof (WeftHarm));
  g_autoptr (GPtrArray) checked = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) judged = g_hash_table_new (NULL, NULL);
  g_autofree WeftIncident **incidents = NULL;
  g_autoptr (WeftIncidents) self = NULL;
  WeftHarmSearch search;
  WeftTrace *trace;

  g_return_val_if_fail (markers != NULL, NULL);

  trace = weft_markers_get_trace (markers);
  search = (WeftHarmSearch){ trace,
                             markers,
                             weft_marker_options_get_budget (weft_markers_get_options (markers),
                                                             weft_trace_get_clock (trace)),
                             cancellable,
                             harms,
                             checked,
                             judged };
  self = g_atomic_rc_box_new (WeftIncidents);
  *self = (WeftIncidents){ weft_markers_ref (markers),
                           g_ptr_array_new_with_free_func ((GDestroyNotify) weft_incident_free),
                           .gaps = g_ptr_array_new_with_free_func (g_free),
                           .quoted = g_ptr_array_new_with_free_func (g_free),
                           .works = g_array_new (FALSE, FALSE, sizeof (WeftJudgedWork)) };
  search.gaps = self->gaps;
  search.quoted = self->quoted;
  search.works = keeps_works || weft_trace_has_flame (trace) ? self->works : NULL;

  /* Later domains know more of what matters, and those that they stand on then see what is left. */
  for (guint i = weft_list_length (weft_domains); i-- > 0;)
    if (weft_domains[i]->find_harms != NULL && !g_cancellable_is_cancelled (cancellable))
      weft_domains[i]->find_harms (&search);
  self->has_unused_deadline = search.has_unused_deadline;
  keep_worst (self, harms);

  incidents = g_new0 (WeftIncident *, harms->len + 1);
  weft_parallel_for (harms->len, explain_cb, &(Explaining){ &search, incidents });
  fold (trace, incidents, harms->len, self->entries);
  for (guint i = 0; i < MIN (self->entries->len, MOST_LOADS_MEASURED)
                    && !g_cancellable_is_cancelled (cancellable);
       i++)
    weft_incident_measure_load (self->entries->pdata[i], trace);
  self->checked = weft_dup_checked_sentence (checked);
  self->empty_verdict = weft_dup_empty_verdict (trace, self->checked != NULL, cancellable);
  weft_list_coverage_gaps (markers, self->entries, self->gaps);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

WeftIncidents *
weft_incidents_find (WeftMarkers *markers, GCancellable *cancellable)
{
  return find (markers, FALSE, cancellable);
}

WeftIncidents *
weft_incidents_find_with_works (WeftMarkers *markers, GCancellable *cancellable)
{
  return find (markers, TRUE, cancellable);
}

WeftIncidents *
weft_incidents_ref (WeftIncidents *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftIncidents *self = data;

  g_ptr_array_unref (self->entries);
  g_ptr_array_unref (self->gaps);
  g_array_unref (self->works);
  g_free (self->checked);
  g_ptr_array_unref (self->quoted);
  g_free (self->empty_verdict);
  weft_markers_unref (self->markers);
}

void
weft_incidents_unref (WeftIncidents *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

gboolean
weft_incident_matches (const WeftIncident *self, const WeftTrace *trace, const WeftFilter *filter)
{
  const GPtrArray *others[2];

  g_return_val_if_fail (self != NULL && filter != NULL, FALSE);

  if (weft_range_overlaps (self->harm.work.range, filter->range)
      && (weft_filter_matches_thread (filter, trace, self->harm.work.thread)
          || (self->delay.thread != WEFT_NO_THREAD
              && weft_filter_matches_thread (filter, trace, self->delay.thread)))
      && (filter->cpus == NULL || weft_filter_has_cpu (filter, self->delay.cpu)))
    return TRUE;

  others[0] = self->repeats;
  others[1] = self->effects;
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    for (guint j = 0; j < others[i]->len; j++)
      if (weft_incident_matches (others[i]->pdata[j], trace, filter))
        return TRUE;
  return FALSE;
}
