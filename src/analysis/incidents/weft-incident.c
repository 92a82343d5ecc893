/* SPDX-License-Identifier: MIT */

#include "analysis/incidents/weft-incident.h"

#include "analysis/weft-call-slices.h"
#include "model/weft-off-cpu.h"
#include "model/weft-sample.h"

/* Work is on a slow core if normal work ran this much faster, and did about as many cycles. */
#define SLOW_CORE_RATIO 1.5
#define SAME_WORK_RATIO 1.3
#define SLICE_LEVELS 2
/* A thread with a smaller part of a wait for a CPU is not worth naming. */
#define LEAST_CULPRIT_SHARE 5
#define SATURATED 0.85
/* From Ctrl+Z to "fg" */
#define LEAST_STOP_BY_HAND (250 * WEFT_MS)

static WeftWhy *
explain (WeftTrace *trace, const WeftHarm *harm, GCancellable *cancellable)
{
  const WeftWork *work = &harm->work;
  gint64 fired = MIN (harm->timer_fired, work->range.end);
  WeftWhyPart both[] = { { work->thread, { work->range.start, fired }, TRUE, harm->cpu },
                         { work->thread, { fired, work->range.end } } };
  g_autoptr (GArray) parts = NULL;

  if (harm->timer_fired == 0 || work->thread == WEFT_NO_THREAD
      || harm->cpu >= weft_trace_count_cpus (trace))
    return weft_work_explain (work, trace, cancellable);
  parts = g_array_new (FALSE, FALSE, sizeof (WeftWhyPart));
  g_array_append_vals (parts, both, G_N_ELEMENTS (both));
  return weft_why_new_for_parts (trace, parts, cancellable);
}

/* Of WeftDelay. Gives the Why that owns their names, if any. */
static WeftWhy *
measure (WeftTrace *trace, const WeftHarm *harm, GArray *delays, GCancellable *cancellable)
{
  WeftWork work = harm->work;
  WeftWhy *why;

  if (harm->split != NULL)
    {
      harm->split (trace, harm, delays);
      return weft_trace_has_runs (trace) ? explain (trace, harm, cancellable) : NULL;
    }
  why = explain (trace, harm, cancellable);
  /* A tracer that stops in the interrupt leaves no thread to ask about. */
  if (why == NULL && harm->timer_fired != 0)
    {
      weft_delays_add_late_timer (delays, trace, work.thread, harm->cpu,
                                  (WeftRange){ work.range.start, harm->timer_fired });
      work.range.start = harm->timer_fired;
    }
  if (harm->known_delay.time > 0)
    g_array_append_val (delays, harm->known_delay);
  else if (why != NULL)
    weft_delays_add_why (delays, why);
  else
    weft_delays_add (delays, WEFT_DELAY_OF (WEFT_DELAY_UNKNOWN, work.thread), work.range);
  for (guint i = 0; i < delays->len; i++)
    if (g_array_index (delays, WeftDelay, i).cause == WEFT_DELAY_UNKNOWN)
      g_array_index (delays, WeftDelay, i).cause = harm->blamed;
  return why;
}

/* The speed at which the work mostly ran, or 0. */
static double
get_khz (const WeftWhy *why)
{
  for (guint i = 0; why != NULL && i < why->shares->len; i++)
    if (g_array_index (why->shares, WeftShare, i).reason.cause == WEFT_CAUSE_RAN)
      return g_array_index (why->shares, WeftShare, i).khz;
  return 0;
}

/* Sets each cause's median over the normal work, adds the threads that did it to `workers`, and
 * gives its speed. */
static double
measure_normal (WeftTrace *trace, const WeftHarm *harm, gint64 *usual, GHashTable *workers,
                GCancellable *cancellable)
{
  gint64 times[WEFT_N_DELAY_CAUSES][WEFT_MAX_NORMAL_WORKS] = { 0 };
  double khz = 0;

  for (guint i = 0; i < harm->n_normal; i++)
    {
      g_autoptr (GArray) delays = g_array_new (FALSE, FALSE, sizeof (WeftDelay));
      g_autoptr (WeftWhy) why =
          measure (trace, &(WeftHarm){ .work = harm->normal[i], .blamed = harm->blamed }, delays,
                   cancellable);

      for (guint j = 0; j < delays->len; j++)
        {
          const WeftDelay *delay = &g_array_index (delays, WeftDelay, j);

          times[delay->cause][i] += delay->time;
          g_hash_table_add (workers, GUINT_TO_POINTER (delay->thread));
        }
      khz = i == 0 ? get_khz (why) : MIN (khz, get_khz (why));
    }
  for (WeftDelayCause cause = 0; cause < WEFT_N_DELAY_CAUSES; cause++)
    {
      qsort (times[cause], harm->n_normal, sizeof (gint64), weft_compare_times);
      usual[cause] = times[cause][harm->n_normal / 2];
    }
  return khz;
}

/* The one of the culprit that had most of the cause's time. */
static WeftDelay
find_greatest (const GArray *delays, WeftDelayCause cause)
{
  g_autoptr (GHashTable) sums = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  const WeftDelay *all = (const WeftDelay *) delays->data;
  WeftDelay most = WEFT_DELAY_OF (cause, WEFT_NO_THREAD);
  WeftThreadId culprit = WEFT_NO_THREAD;
  gint64 greatest = 0;

  for (guint i = 0; i < delays->len; i++)
    if (all[i].cause == cause)
      {
        gint64 *sum = g_hash_table_lookup (sums, GUINT_TO_POINTER (all[i].culprit));

        if (sum == NULL)
          g_hash_table_insert (sums, GUINT_TO_POINTER (all[i].culprit), sum = g_new0 (gint64, 1));
        culprit = (*sum += all[i].time) > greatest ? all[i].culprit : culprit;
        greatest = MAX (greatest, *sum);
      }
  for (guint i = 0; i < delays->len; i++)
    if (all[i].cause == cause && all[i].culprit == culprit && all[i].time >= most.time)
      most = all[i];
  return most;
}

/* A name is given only if it has most of the cause's time, and so is a culprit but for a CPU's. */
static WeftDelay
choose_delay (const GArray *delays, WeftDelayCause cause)
{
  const WeftDelay *all = (const WeftDelay *) delays->data;
  WeftDelay most = find_greatest (delays, cause);
  gint64 total = 0, of_culprit = 0, of_name = 0, of_thread = 0;

  for (guint i = 0; i < delays->len; i++)
    if (all[i].cause == cause)
      {
        total += all[i].time;
        of_culprit += all[i].culprit == most.culprit ? all[i].time : 0;
        of_name += g_strcmp0 (all[i].name, most.name) == 0 ? all[i].time : 0;
        of_thread += all[i].thread == most.thread ? all[i].time : 0;
      }

  most.is_shared = of_culprit <= total / 2;
  if (most.is_shared
      && (cause != WEFT_DELAY_CPU_CONTENTION || of_culprit < total / LEAST_CULPRIT_SHARE))
    most.culprit = WEFT_NO_THREAD;
  if (of_name <= total / 2)
    most.name = NULL;
  /* A thread is given only the time that was its own. */
  most.is_spread = of_thread <= total / 3 * 2;
  most.time = most.is_spread ? total : of_thread;
  for (guint i = 0; i < delays->len; i++)
    if (all[i].cause == cause && all[i].culprit != most.culprit
        && (most.is_spread || all[i].thread == most.thread))
      most.others_time += all[i].time;
  return most;
}

static char *
dup_slice (const WeftIncident *self)
{
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof (WeftRange));
  gboolean is_work =
      self->delay.cause == WEFT_DELAY_OWN_WORK || self->delay.cause == WEFT_DELAY_SLOW_CORE
      || (self->delay.cause == WEFT_DELAY_SLEEP && self->delay.culprit != WEFT_NO_THREAD
          && !self->delay.is_asleep && !self->delay.is_stopped);

  for (guint i = 0; is_work && i < self->why->steps->len; i++)
    {
      const WeftStep *step = &g_array_index (self->why->steps, WeftStep, i);

      if (step->reason.thread == self->delay.thread && step->reason.cause == WEFT_CAUSE_RAN)
        g_array_append_val (ranges, step->range);
    }
  if (!is_work)
    g_array_append_val (ranges, self->delay.longest);
  return weft_thread_dup_main_call (self->why->trace, self->delay.thread, ranges, SLICE_LEVELS);
}

/* Of WeftFlamePart: when `thread` ran on the way that `why` took. */
static void
add_runs (GArray *parts, const WeftWhy *why, WeftThreadId thread, double scale)
{
  for (guint i = 0; why != NULL && i < why->steps->len; i++)
    {
      const WeftStep *step = &g_array_index (why->steps, WeftStep, i);

      if (step->reason.culprit == thread && step->reason.cause != WEFT_CAUSE_QUEUED)
        g_array_append_vals (parts, &(WeftFlamePart){ thread, step->range, scale }, 1);
    }
}

static void
find_hot_function (WeftIncident *self, WeftTrace *trace, GCancellable *cancellable)
{
  WeftDelayCause cause = self->delay.cause;
  WeftThreadId thread = cause == WEFT_DELAY_OWN_WORK ? self->delay.thread : self->delay.culprit;
  guint n_normal = cause == WEFT_DELAY_OWN_WORK ? self->harm.n_normal : 0;
  g_autoptr (GArray) late = weft_flame_parts_new (), normal = weft_flame_parts_new ();

  /* What a thread computes while it rightly has a CPU is no part of the story. */
  if (thread == WEFT_NO_THREAD || self->delay.is_asleep || self->delay.is_stopped
      || cause == WEFT_DELAY_CPU_CONTENTION || cause == WEFT_DELAY_PLACEMENT
      || cause == WEFT_DELAY_PRIORITY_INVERSION || weft_trace_count_samples (trace) == 0)
    return;

  add_runs (late, self->why, thread, 1);
  for (guint i = 0; i < n_normal; i++)
    {
      g_autoptr (WeftWhy) why = weft_work_explain (&self->harm.normal[i], trace, cancellable);

      add_runs (normal, why, thread, 1.0 / n_normal);
    }
  self->hot = weft_find_hot_function (trace, late, normal->len > 0 ? normal : NULL);
}

/* Where `thread` slept during the steps that are about `other`. */
static char *
dup_blocking_function (const WeftWhy *why, WeftThreadId thread, WeftThreadId other)
{
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof (WeftRange));

  for (guint i = 0; i < why->steps->len; i++)
    if (g_array_index (why->steps, WeftStep, i).reason.thread == other)
      g_array_append_val (ranges, g_array_index (why->steps, WeftStep, i).range);
  return weft_dup_blocking_function (why->trace, thread, ranges);
}

static void
find_blocking_functions (WeftIncident *self)
{
  const WeftDelay *delay = &self->delay;
  WeftThreadId victim = self->harm.work.thread;
  WeftSpan span;

  if (weft_trace_count_off_cpu (self->why->trace) == 0 || delay->is_spread
      || !weft_thread_id_is_real (delay->thread))
    return;

  if (weft_span_find (self->why->trace, (WeftTrackId){ WEFT_TRACK_THREAD, delay->thread },
                      delay->longest.start, &span)
      && span.state != WEFT_STATE_RUNNING && !weft_state_is_waiting (span.state)
      && !delay->is_timer_late)
    {
      g_autoptr (GArray) longest = g_array_new (FALSE, FALSE, sizeof (WeftRange));

      g_array_append_val (longest, delay->longest);
      self->blocked_in = weft_dup_blocking_function (self->why->trace, delay->thread, longest);
    }
  if (delay->thread != victim)
    self->waited_in = dup_blocking_function (self->why, victim, delay->thread);
}

static gboolean
was_mostly_blocked (const WeftIncident *self)
{
  WeftTrackView view;

  if (self->why == NULL)
    return FALSE;
  view = weft_trace_view_thread (self->why->trace, self->why->thread);
  return weft_state_track_sum (&view, self->why->range).time[WEFT_STATE_BLOCKED]
         > weft_range_length (self->why->range) / 2;
}

static gboolean
is_harm (const WeftIncident *self)
{
  WeftDelayCause cause = self->delay.cause;
  gboolean is_work = cause == WEFT_DELAY_OWN_WORK
                     || (cause == WEFT_DELAY_SLEEP && self->delay.culprit != WEFT_NO_THREAD);

  if ((self->delay.is_ready || self->delay.is_boosted)
      && self->harm.kind == WEFT_HARM_MISSED_PERIOD)
    return TRUE;
  if (self->delay.is_stopped && self->harm.needs == WEFT_HARM_IF_AWAKE)
    return self->harm.severity == WEFT_SEVERITY_CRITICAL || self->delay.time < LEAST_STOP_BY_HAND;
  switch (self->harm.needs)
    {
    case WEFT_HARM_IF_AWAKE:
      return self->delay.is_unsure
                 ? was_mostly_blocked (self)
                 : is_work || self->delay.is_blocked
                       || (cause != WEFT_DELAY_UNKNOWN && cause != WEFT_DELAY_SLEEP);
    case WEFT_HARM_IF_HELD_UP:
      /* A thread cannot choose to be in an uninterruptible sleep, whatever that is for. */
      return (self->harm.severity == WEFT_SEVERITY_CRITICAL && self->delay.is_blocked
              && cause == WEFT_DELAY_UNKNOWN)
             || (!is_work && cause != WEFT_DELAY_UNKNOWN && cause != WEFT_DELAY_SLEEP);
    case WEFT_HARM_IF_MOSTLY_IDLE:
      return !is_work && cause != WEFT_DELAY_UNKNOWN
             && self->delay.time > weft_range_length (self->harm.work.range) / 2;
    default:
      return TRUE;
    }
}

/* Both mean that a thread was ready and another ran, so they are not to outvote each other. */
static gint64
get_weight (const WeftIncident *self, WeftDelayCause cause)
{
  gint64 contention = self->lost[WEFT_DELAY_CPU_CONTENTION],
         placement = self->lost[WEFT_DELAY_PLACEMENT];

  return cause == (placement > contention ? WEFT_DELAY_PLACEMENT : WEFT_DELAY_CPU_CONTENTION)
             ? contention + placement
             : self->lost[cause];
}

static void
find_cause (WeftIncident *self, WeftTrace *trace, GArray *delays, GCancellable *cancellable)
{
  g_autoptr (GHashTable) workers = g_hash_table_new (NULL, NULL);
  gint64 usual[WEFT_N_DELAY_CAUSES];
  double usual_khz = measure_normal (trace, &self->harm, usual, workers, cancellable);
  double khz = get_khz (self->why);
  WeftDelayCause most = WEFT_DELAY_UNKNOWN;

  for (guint i = 0; i < delays->len; i++)
    {
      WeftDelay *delay = &g_array_index (delays, WeftDelay, i);

      /* A thread of its process that normal cycles do not wait for is not doing its work. */
      if (delay->cause == WEFT_DELAY_OWN_WORK && delay->culprit != WEFT_NO_THREAD
          && self->harm.kind != WEFT_HARM_LATE_FRAME && self->harm.n_normal > 0
          && !g_hash_table_contains (workers, GUINT_TO_POINTER (delay->thread)))
        delay->cause = WEFT_DELAY_SLEEP;
      self->lost[delay->cause] += delay->time;
    }
  for (WeftDelayCause cause = 0; cause < WEFT_N_DELAY_CAUSES; cause++)
    self->lost[cause] = MAX (self->lost[cause] - usual[cause], 0);
  for (WeftDelayCause cause = 0; cause < WEFT_N_DELAY_CAUSES; cause++)
    if (get_weight (self, cause) > get_weight (self, most))
      most = cause;

  self->delay = choose_delay (delays, most);
  if (most == WEFT_DELAY_OWN_WORK && khz > 0 && usual_khz >= SLOW_CORE_RATIO * khz
      && (double) self->delay.time * khz <= SAME_WORK_RATIO * (double) usual[most] * usual_khz)
    {
      self->delay.cause = WEFT_DELAY_SLOW_CORE;
      self->lost[WEFT_DELAY_SLOW_CORE] = self->lost[most];
      self->lost[most] = 0;
    }
}

static gboolean
slept_with_lock (const WeftDelay *delay, const WeftTrace *trace)
{
  WeftTrackView view;
  WeftStateSummary sum;

  if (delay->cause != WEFT_DELAY_LOCK || !weft_thread_id_is_real (delay->culprit)
      || delay->others_time > 0)
    return FALSE;
  view = weft_trace_view_thread (trace, delay->culprit);
  sum = weft_state_track_sum (&view, delay->longest);
  return sum.time[WEFT_STATE_SLEEPING] + sum.time[WEFT_STATE_BLOCKED] > delay->time / 4 * 3;
}

/* Once it is known that the victim had to wait, a thread that slept meanwhile is at fault. */
static void
blame_sleeper (WeftDelay *delay, WeftThreadId victim)
{
  if (delay->cause != WEFT_DELAY_SLEEP || delay->culprit != WEFT_NO_THREAD || delay->is_spread
      || delay->thread == victim)
    return;
  delay->culprit = delay->thread;
  delay->is_asleep = TRUE;
}

WeftIncident *
weft_incident_new (WeftTrace *trace, const WeftHarm *harm, GCancellable *cancellable)
{
  g_autoptr (GArray) delays = g_array_new (FALSE, FALSE, sizeof (WeftDelay));
  g_autoptr (WeftIncident) self = NULL;

  g_return_val_if_fail (trace != NULL && harm != NULL, NULL);

  self = g_new (WeftIncident, 1);
  *self = (WeftIncident){
    *harm,
    .why = measure (trace, harm, delays, cancellable),
    .count = 1,
    .cost = harm->cost,
    .repeats = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_incident_free),
    .effects = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_incident_free),
  };
  find_cause (self, trace, delays, cancellable);
  if (g_cancellable_is_cancelled (cancellable) || !is_harm (self))
    return NULL;

  self->delay.is_unsure |= harm->is_inferred;
  self->delay.is_asleep = slept_with_lock (&self->delay, trace);
  if (harm->kind == WEFT_HARM_MISSED_PERIOD)
    blame_sleeper (&self->delay, harm->work.thread);
  if (harm->kind == WEFT_HARM_STALL && self->delay.cause == WEFT_DELAY_UNKNOWN)
    self->harm.severity = MIN (harm->severity, WEFT_SEVERITY_WARNING);
  /* It was within its aim, so only the wait was lost. */
  if (harm->needs == WEFT_HARM_IF_MOSTLY_IDLE)
    self->cost = self->harm.cost = self->delay.time;
  if (self->why != NULL)
    {
      self->slice = dup_slice (self);
      find_hot_function (self, trace, cancellable);
      find_blocking_functions (self);
    }
  return g_steal_pointer (&self);
}

void
weft_incident_measure_load (WeftIncident *self, const WeftTrace *trace)
{
  WeftLoad load;

  g_return_if_fail (self != NULL && trace != NULL);

  if (self->delay.cause != WEFT_DELAY_CPU_CONTENTION
      || (!self->delay.is_shared && self->harm.kind != WEFT_HARM_SYSTEM))
    return;
  load = weft_trace_measure_load (trace, self->harm.work.range);
  if (load.busy < SATURATED || load.top == WEFT_NO_THREAD)
    return;
  self->load = load;
  if (self->harm.kind == WEFT_HARM_SYSTEM && load.top_share * LEAST_CULPRIT_SHARE >= 1)
    self->delay.culprit = load.top;
}

void
weft_incident_free (WeftIncident *self)
{
  g_clear_pointer (&self->why, weft_why_unref);
  g_ptr_array_unref (self->repeats);
  g_ptr_array_unref (self->effects);
  g_free (self->slice);
  g_free (self->hot.names);
  g_free (self->blocked_in);
  g_free (self->waited_in);
  g_free (self);
}
