/* SPDX-License-Identifier: MIT */

#include "analysis/flame/weft-flame.h"

#include "analysis/flame/weft-call-tree-builder.h"
#include "analysis/weft-facts.h"
#include "analysis/weft-stacks.h"
#include "base/weft-error.h"
#include "base/weft-id-map.h"
#include "model/weft-off-cpu.h"
#include "model/weft-sample.h"

#include <glib/gi18n.h>

#define ROWS_PER_CHECK 4096
#define LOOK_AHEAD 16
#define RING_SIZE (2 * LOOK_AHEAD)
/* Lengths that differ by less are compared as they are. */
#define LIKE_LENGTHS 1.05

typedef struct
{
  WeftCallTreeBuilder *tree;
  const WeftTrace *trace;
  const WeftFilter *filter; /* may be NULL */
  guint type;               /* of the samples */
  double last_period;
  GCancellable *cancellable;

  WeftCallStep wait_label;
  WeftIdMap waker_labels;
  WeftFrameId *own_frames; /* by kernel frame: the first that is not the scheduler's, or 0 */
} Builder;

typedef struct
{
  WeftCallStep label; /* of its thread */
  WeftFlamePart part;
  WeftSampleRange samples;
  gboolean has_off_cpu;
} ThreadPart;

static gboolean
goes_on (const Builder *self, guint64 row)
{
  return row % ROWS_PER_CHECK != 0 || !g_cancellable_is_cancelled (self->cancellable);
}

static void
add_sample (Builder *self, const WeftSample *sample, const WeftStack *stack, double scale)
{
  WeftCallPath path = { .count = 1 };

  if (sample->type != self->type
      || (self->filter != NULL && self->filter->cpus != NULL
          && !weft_filter_has_cpu (self->filter, sample->cpu)))
    return;
  /* Perfetto gives no period for each CPU's first sample. */
  if (sample->period != WEFT_UNKNOWN)
    self->last_period = (double) sample->period;
  path.weight = self->last_period * scale;
  weft_call_steps_add_stack (path.steps, stack->innermost);
  weft_call_tree_builder_add (self->tree, &path);
}

/* A thread's samples lie far apart, so their memory is asked for ahead: first a sample's, and then
 * its stack's. */
static void
add_samples (Builder *self, WeftSampleRange range, double scale)
{
  const WeftSample *samples[RING_SIZE] = { 0 };
  const WeftStack *stacks[RING_SIZE] = { 0 };
  guint32 n = range.end - range.first;

  for (guint32 i = 0; i < n + 2 * LOOK_AHEAD && goes_on (self, i); i++)
    {
      guint32 fetched = i - LOOK_AHEAD, due = i - 2 * LOOK_AHEAD;

      if (i >= 2 * LOOK_AHEAD)
        add_sample (self, samples[due % RING_SIZE], stacks[due % RING_SIZE], scale);
      if (i >= LOOK_AHEAD && fetched < n)
        {
          const WeftStack *stack =
              weft_trace_get_stack (self->trace, samples[fetched % RING_SIZE]->stack);

          __builtin_prefetch (&stack->innermost[0]);
          __builtin_prefetch (&stack->innermost[WEFT_N_STACK_KINDS - 1]);
          stacks[fetched % RING_SIZE] = stack;
        }
      if (i < n)
        {
          samples[i % RING_SIZE] = weft_trace_get_thread_sample (self->trace, range.first + i);
          __builtin_prefetch (samples[i % RING_SIZE]);
        }
    }
}

static WeftFrameId
skip_scheduler (Builder *self, WeftFrameId kernel)
{
  if (kernel != 0 && self->own_frames[kernel] == 0)
    self->own_frames[kernel] = weft_skip_scheduler_frames (self->trace, kernel);
  return self->own_frames[kernel];
}

static WeftCallStep *
add_own_frames (Builder *self, WeftCallStep *steps, const WeftFrameId *all)
{
  WeftFrameId frames[] = { all[0], all[1], all[2] };

  frames[WEFT_STACK_KERNEL] = skip_scheduler (self, all[WEFT_STACK_KERNEL]);
  return weft_call_steps_add_stack (steps, frames);
}

static WeftCallStep
add_waker_label (Builder *self, const WeftOffCpu *off)
{
  g_autofree char *name = weft_dup_row_name (self->trace, off->waker);
  g_autofree char *label =
      off->waker != WEFT_NO_THREAD
          ? g_strdup_printf (_ ("Woken by %s"), name)
          : g_strdup (off->woken_by_interrupt ? _ ("Woken by an interrupt")
                                              : _ ("Woken by something unknown"));

  return weft_call_tree_builder_get_label (self->tree, WEFT_FUNCTION_WAKER, label);
}

static void
add_waker (Builder *self, WeftCallStep *steps, const WeftOffCpu *off)
{
  guint64 id = weft_id_of_pair (off->waker, off->woken_by_interrupt);
  const WeftCallStep *label = weft_id_map_find (&self->waker_labels, id);

  if (label == NULL)
    label =
        weft_id_map_add (&self->waker_labels, id, &(WeftCallStep){ add_waker_label (self, off) });
  steps[0] = *label;
  if (off->waker != WEFT_NO_THREAD)
    add_own_frames (self, steps + 1, off->waker_frames);
  else
    steps[1] = weft_call_tree_builder_get_interrupt (
        self->tree, skip_scheduler (self, off->waker_frames[WEFT_STACK_KERNEL]));
}

/* Gives the time that it added. */
static gint64
add_off_cpu (Builder *self, const WeftOffCpu *off, const WeftFlamePart *part)
{
  gint64 asleep =
      weft_range_length (weft_range_intersect ((WeftRange){ off->start, off->ready }, part->range));
  gint64 ready =
      weft_range_length (weft_range_intersect ((WeftRange){ off->ready, off->end }, part->range));
  WeftCallPath path = { .count = 1, .weight = (double) asleep * part->scale };
  WeftCallStep *next = add_own_frames (self, path.steps, off->frames);

  if (asleep > 0)
    {
      if (off->waker != WEFT_NO_THREAD || !weft_frames_are_empty (off->waker_frames))
        add_waker (self, next, off);
      weft_call_tree_builder_add (self->tree, &path);
    }
  if (ready > 0)
    {
      next[0] = self->wait_label;
      next[1] = 0;
      path.count = asleep == 0;
      path.weight = (double) ready * part->scale;
      weft_call_tree_builder_add (self->tree, &path);
    }
  return asleep + ready;
}

static void
add_off_cpu_time (Builder *self, const WeftFlamePart *part)
{
  WeftTrackView view = weft_trace_view_thread (self->trace, part->thread);
  WeftStateSummary sum = weft_state_track_sum (&view, part->range);
  gboolean has_losses = weft_trace_count_losses (self->trace) > 0;
  guint64 end = weft_trace_count_off_cpu (self->trace);
  gint64 rest = 0;

  for (WeftState state = WEFT_STATE_WOKEN; state < WEFT_N_STATES; state++)
    rest += sum.time[state];
  for (guint64 i = weft_trace_seek_off_cpu (self->trace, part->thread, part->range.start);
       i < end && goes_on (self, i); i++)
    {
      const WeftOffCpu *off = weft_trace_get_off_cpu (self->trace, i);

      if (off->thread != part->thread || off->start >= part->range.end)
        break;
      /* While events were lost, it may have run and left with another stack. */
      if (!has_losses
          || weft_trace_trusts_off_cpu (self->trace, (WeftRange){ off->start, off->end }))
        rest -= add_off_cpu (self, off, part);
    }
  if (rest > 0)
    weft_call_tree_builder_add (
        self->tree, &(WeftCallPath){ { weft_call_tree_builder_get_label (
                                         self->tree, WEFT_FUNCTION_NOTE, _ ("No stack recorded")) },
                                     .weight = (double) rest * part->scale });
}

static void
list_part (Builder *self, GArray *thread_parts, ThreadPart one)
{
  g_autofree char *name = NULL;

  if (one.samples.first == one.samples.end && !one.has_off_cpu)
    return;
  name = weft_dup_row_name (self->trace, one.part.thread);
  one.label = weft_call_tree_builder_get_label (self->tree, WEFT_FUNCTION_THREAD, name);
  g_array_append_val (thread_parts, one);
}

static GArray *
list_parts (Builder *self, const GArray *parts, WeftFlameStacks stacks, double scale)
{
  GArray *thread_parts = g_array_new (FALSE, FALSE, sizeof (ThreadPart));

  for (guint i = 0; i < (parts != NULL ? parts->len : weft_trace_count_threads (self->trace)); i++)
    {
      ThreadPart one = { .part = parts != NULL ? g_array_index (parts, WeftFlamePart, i)
                                               : (WeftFlamePart){ i, self->filter->range, scale } };
      WeftRange range = one.part.range;

      if (parts == NULL && !weft_filter_matches_thread (self->filter, self->trace, i))
        continue;
      /* A filter's range includes its end. */
      range.end += parts == NULL;
      if (stacks & WEFT_FLAME_ON_CPU)
        one.samples = weft_trace_find_thread_samples (self->trace, one.part.thread, range);
      one.has_off_cpu = stacks & WEFT_FLAME_OFF_CPU
                        && weft_trace_is_thread (self->trace, one.part.thread)
                        && (parts != NULL || weft_filter_has_thread (self->filter, self->trace, i));
      list_part (self, thread_parts, one);
    }
  return thread_parts;
}

static int
compare_labels (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const ThreadPart *) a)->label, ((const ThreadPart *) b)->label);
}

/* Threads of one name share a node, as those of a pool should, and as two traces need. */
static void
add_parts (Builder *self, GArray *thread_parts)
{
  g_array_sort (thread_parts, compare_labels);
  for (guint i = 0; i < thread_parts->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      const ThreadPart *one = &g_array_index (thread_parts, ThreadPart, i);

      add_samples (self, one->samples, one->part.scale);
      if (one->has_off_cpu)
        add_off_cpu_time (self, &one->part);
      if (i + 1 == thread_parts->len || one[1].label != one->label)
        weft_call_tree_builder_end_thread (self->tree, one->label);
    }
}

static guint
find_sample_type (const WeftTrace *trace, const char *event)
{
  for (guint i = 0; event != NULL && i < weft_trace_count_sample_types (trace); i++)
    if (g_str_equal (weft_trace_get_event_type_name (trace, weft_trace_get_sample_type (trace, i)),
                     event))
      return weft_trace_get_sample_type (trace, i);
  return event != NULL ? WEFT_MAX_EVENT_TYPES : weft_trace_get_main_sample_type (trace);
}

/* WEFT_UNKNOWN if the first samples have none, which means that none has. */
static gint64
find_first_period (const WeftTrace *trace, guint type)
{
  guint64 end = weft_trace_count_samples (trace), n = 0;

  for (guint64 i = 0; i < end && n <= WEFT_MAX_CPUS; i++)
    {
      const WeftSample *sample = weft_trace_get_sample (trace, i);

      if (sample->type == type && sample->period != WEFT_UNKNOWN)
        return sample->period;
      n += sample->type == type;
    }
  return WEFT_UNKNOWN;
}

static WeftCallTree *
build (WeftFlame *flame, const WeftFlameSource *source, double scale, gboolean may_prune,
       GCancellable *cancellable)
{
  WeftCallTreeBuilder *tree = weft_call_tree_builder_new (source->trace, may_prune);
  g_autofree WeftFrameId *own_frames =
      g_new0 (WeftFrameId, weft_trace_count_frames (source->trace) + 1);
  guint type = find_sample_type (source->trace, flame->event);
  Builder self = {
    tree,
    source->trace,
    source->parts == NULL ? source->filter : NULL,
    type,
    (double) MAX (find_first_period (source->trace, type), 1),
    cancellable,
    weft_call_tree_builder_get_label (tree, WEFT_FUNCTION_WAIT, _ ("Waiting for a CPU")),
    weft_id_map_new (sizeof (WeftCallStep)),
    own_frames,
  };
  g_autoptr (GArray) thread_parts = list_parts (&self, source->parts, flame->stacks, scale);

  add_parts (&self, thread_parts);
  weft_id_map_clear (&self.waker_labels, NULL);
  return weft_call_tree_builder_free_to_tree (tree, &flame->is_pruned);
}

static gboolean
choose_stacks (WeftFlame *self, const WeftTrace *other, const char *event, GError **error)
{
  guint type = find_sample_type (self->trace, event);
  const char *name =
      type != WEFT_MAX_EVENT_TYPES ? weft_trace_get_event_type_name (self->trace, type) : NULL;
  gboolean has_samples = name != NULL && find_sample_type (other, name) != WEFT_MAX_EVENT_TYPES;
  gboolean has_switches =
      weft_trace_count_off_cpu (self->trace) > 0 && weft_trace_count_off_cpu (other) > 0;
  gboolean is_clock = has_samples && weft_sample_type_is_clock (self->trace, type)
                      && find_first_period (self->trace, type) != WEFT_UNKNOWN;

  if (self->stacks == WEFT_FLAME_ALL_TIME && !(is_clock && has_switches))
    self->stacks = has_samples || !has_switches ? WEFT_FLAME_ON_CPU : WEFT_FLAME_OFF_CPU;
  self->event = self->stacks & WEFT_FLAME_ON_CPU ? name : NULL;
  self->is_time = self->event == NULL || is_clock;

  if (self->stacks & WEFT_FLAME_OFF_CPU)
    return has_switches
           || weft_fail (error, WEFT_ERROR_UNUSABLE,
                         _ ("The trace has no stacks at its switches. Record with stacks, or with "
                            "“perf record -g -e sched:sched_switch -e sched:sched_waking”."));
  if (has_samples)
    return TRUE;
  if (event == NULL && (name == NULL || weft_trace_count_samples (other) == 0))
    return weft_fail (error, WEFT_ERROR_UNUSABLE, "%s", _ (WEFT_NO_SAMPLES_MESSAGE));
  return weft_fail (error, WEFT_ERROR_UNUSABLE,
                    name == NULL ? _ ("The trace has no samples of “%s”")
                                 : _ ("The other trace has no samples of “%s”"),
                    name == NULL ? event : name);
}

static double
measure_length (const WeftFlameSource *source)
{
  return (double) MAX (weft_range_length (weft_range_intersect (
                           source->filter->range, weft_trace_get_range (source->trace))),
                       1);
}

WeftFlame *
weft_flame_new (const WeftFlameSource *source, const WeftFlameSource *baseline,
                WeftFlameStacks stacks, const char *event, GCancellable *cancellable,
                GError **error)
{
  g_autoptr (WeftFlame) self = NULL;
  double scale = 1;

  g_return_val_if_fail (source != NULL && (source->parts != NULL || source->filter != NULL), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  self = g_atomic_rc_box_new (WeftFlame);
  *self = (WeftFlame){ weft_trace_ref (source->trace), .stacks = stacks };
  if (!choose_stacks (self, (baseline != NULL ? baseline : source)->trace, event, error))
    return NULL;

  if (baseline != NULL && baseline->parts == NULL && source->parts == NULL)
    scale = measure_length (source) / measure_length (baseline);
  self->is_scaled = MAX (scale, 1 / scale) > LIKE_LENGTHS;
  self->tree = build (self, source, 1, source->may_prune && baseline == NULL, cancellable);
  if (baseline != NULL)
    weft_call_tree_set_baseline (
        self->tree, build (self, baseline, self->is_scaled ? scale : 1, FALSE, cancellable));
  weft_call_tree_finish (self->tree);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

WeftFlame *
weft_flame_ref (WeftFlame *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftFlame *self = data;

  g_clear_pointer (&self->tree, weft_call_tree_free);
  weft_trace_unref (self->trace);
}

void
weft_flame_unref (WeftFlame *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

gboolean
weft_trace_has_flame (const WeftTrace *trace)
{
  return weft_trace_count_samples (trace) > 0 || weft_trace_count_off_cpu (trace) > 0;
}

GArray *
weft_flame_parts_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (WeftFlamePart));
}
