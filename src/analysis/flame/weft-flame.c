/* SPDX-License-Identifier: MIT */

#include "analysis/flame/weft-flame.h"

#include "analysis/weft-facts.h"
#include "analysis/weft-stacks.h"
#include "base/weft-error.h"
#include "base/weft-id-map.h"
#include "model/weft-off-cpu.h"
#include "model/weft-sample.h"

#include <glib/gi18n.h>

#define EXCLUDED G_MAXUINT32
#define ROWS_PER_CHECK 4096
#define BATCH_SIZE 64
/* Lengths that differ by less are compared as they are. */
#define LIKE_LENGTHS 1.05

typedef struct
{
  WeftCallTree *tree;
  const WeftTrace *trace;
  const WeftFilter *filter; /* may be NULL */
  guint type;               /* of the samples */
  double last_period;
  GCancellable *cancellable;

  guint n_threads;
  guint32 *thread_nodes; /* by thread; 0 until it is met */
  WeftIdMap labels;      /* from a sleeper's node, and a waker if there is one, to a label's node */
  WeftFrameId *own_frames; /* by kernel frame: the first that is not the scheduler's, or 0 */
  guint n_batched;
  WeftCallSample batch[BATCH_SIZE];
} Builder;

/* Threads of one name share a node, as those of a pool should, and as two traces need. */
static guint32
add_thread_node (Builder *self, WeftThreadId thread)
{
  g_autofree char *name = NULL;

  if (self->filter != NULL && !weft_filter_matches_thread (self->filter, self->trace, thread))
    return EXCLUDED;
  name = weft_dup_row_name (self->trace, thread);
  return weft_call_tree_add_label (self->tree, WEFT_ROOT_NODE, WEFT_FUNCTION_THREAD, name);
}

static inline guint32
get_thread_node (Builder *self, WeftThreadId thread)
{
  /* The idle task is among these, and so is a thread that was loaded since this began. */
  if (thread >= self->n_threads)
    return EXCLUDED;
  if (self->thread_nodes[thread] == 0)
    self->thread_nodes[thread] = add_thread_node (self, thread);
  return self->thread_nodes[thread];
}

static gboolean
goes_on (const Builder *self, guint64 row)
{
  return row % ROWS_PER_CHECK != 0 || !g_cancellable_is_cancelled (self->cancellable);
}

static void
flush_samples (Builder *self)
{
  weft_call_tree_add_samples (self->tree, self->batch, self->n_batched);
  self->n_batched = 0;
}

static void
add_sample (Builder *self, const WeftSample *sample, double scale)
{
  guint32 node = sample->type == self->type ? get_thread_node (self, sample->thread) : EXCLUDED;

  if (node == EXCLUDED)
    return;
  /* Perfetto gives no period for each CPU's first sample. */
  if (sample->period != WEFT_UNKNOWN)
    self->last_period = (double) sample->period;
  self->batch[self->n_batched++] =
      (WeftCallSample){ node, weft_trace_get_stack (self->trace, sample->stack)->innermost,
                        self->last_period * scale };
  if (self->n_batched == BATCH_SIZE)
    flush_samples (self);
}

static void
add_filtered_samples (Builder *self, double scale)
{
  guint64 end = weft_trace_count_samples_before (self->trace, self->filter->range.end + 1);

  for (guint64 i = weft_trace_count_samples_before (self->trace, self->filter->range.start);
       i < end && goes_on (self, i); i++)
    {
      const WeftSample *sample = weft_trace_get_sample (self->trace, i);

      if (self->filter->cpus == NULL || weft_filter_has_cpu (self->filter, sample->cpu))
        add_sample (self, sample, scale);
    }
}

static void
add_samples (Builder *self, const WeftFlamePart *part)
{
  WeftSampleRange samples = weft_trace_find_thread_samples (self->trace, part->thread, part->range);

  for (guint32 i = samples.first; i < samples.end && goes_on (self, i); i++)
    add_sample (self, weft_trace_get_thread_sample (self->trace, i), part->scale);
}

static WeftFrameId
skip_scheduler (Builder *self, WeftFrameId kernel)
{
  if (kernel != 0 && self->own_frames[kernel] == 0)
    self->own_frames[kernel] = weft_skip_scheduler_frames (self->trace, kernel);
  return self->own_frames[kernel];
}

static guint32
add_own_frames (Builder *self, guint32 parent, const WeftFrameId *all)
{
  WeftFrameId frames[] = { all[0], all[1], all[2] };

  frames[WEFT_STACK_KERNEL] = skip_scheduler (self, all[WEFT_STACK_KERNEL]);
  return weft_call_tree_add_stack (self->tree, parent, frames);
}

static guint32
add_waker (Builder *self, guint32 sleeper, const WeftOffCpu *off)
{
  guint64 id = weft_id_finish (weft_id_mix (weft_id_mix (WEFT_FUNCTION_WAKER, sleeper),
                                            (guint64) off->waker << 1 | off->woken_by_interrupt));
  const guint32 *known = weft_id_map_find (&self->labels, id);
  guint32 node = known != NULL ? *known : 0;

  if (node == 0)
    {
      g_autofree char *name = weft_dup_row_name (self->trace, off->waker);
      g_autofree char *label =
          off->waker != WEFT_NO_THREAD
              ? g_strdup_printf (_ ("Woken by %s"), name)
              : g_strdup (off->woken_by_interrupt ? _ ("Woken by an interrupt")
                                                  : _ ("Woken by something unknown"));

      node = weft_call_tree_add_label (self->tree, sleeper, WEFT_FUNCTION_WAKER, label);
      weft_id_map_add (&self->labels, id, &node);
    }
  return off->waker != WEFT_NO_THREAD
             ? add_own_frames (self, node, off->waker_frames)
             : weft_call_tree_add_interrupt (
                 self->tree, node, skip_scheduler (self, off->waker_frames[WEFT_STACK_KERNEL]));
}

static guint32
add_wait (Builder *self, guint32 sleeper)
{
  guint64 id =
      weft_id_finish (weft_id_mix (weft_id_mix (WEFT_FUNCTION_WAIT, sleeper), G_MAXUINT64));
  const guint32 *known = weft_id_map_find (&self->labels, id);
  guint32 node;

  if (known != NULL)
    return *known;
  node =
      weft_call_tree_add_label (self->tree, sleeper, WEFT_FUNCTION_WAIT, _ ("Waiting for a CPU"));
  weft_id_map_add (&self->labels, id, &node);
  return node;
}

/* Gives the time that it added. */
static gint64
add_off_cpu (Builder *self, guint32 thread_node, const WeftOffCpu *off, const WeftFlamePart *part)
{
  gint64 asleep =
      weft_range_length (weft_range_intersect ((WeftRange){ off->start, off->ready }, part->range));
  gint64 ready =
      weft_range_length (weft_range_intersect ((WeftRange){ off->ready, off->end }, part->range));
  guint32 node;

  if (asleep + ready == 0)
    return 0;
  node = add_own_frames (self, thread_node, off->frames);
  if (asleep > 0)
    weft_call_tree_add_weight (self->tree,
                               off->waker != WEFT_NO_THREAD
                                       || !weft_frames_are_empty (off->waker_frames)
                                   ? add_waker (self, node, off)
                                   : node,
                               (double) asleep * part->scale, 1);
  if (ready > 0)
    weft_call_tree_add_weight (self->tree, add_wait (self, node), (double) ready * part->scale,
                               asleep == 0);
  return asleep + ready;
}

static void
add_off_cpu_time (Builder *self, const WeftFlamePart *part)
{
  WeftTrackView view = weft_trace_view_thread (self->trace, part->thread);
  WeftStateSummary sum = weft_state_track_sum (&view, part->range);
  gboolean has_losses = weft_trace_count_losses (self->trace) > 0;
  guint64 end = weft_trace_count_off_cpu (self->trace);
  guint32 node = get_thread_node (self, part->thread);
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
        rest -= add_off_cpu (self, node, off, part);
    }
  if (rest > 0)
    weft_call_tree_add_weight (
        self->tree,
        weft_call_tree_add_label (self->tree, node, WEFT_FUNCTION_NOTE, _ ("No stack recorded")),
        (double) rest * part->scale, 0);
}

static void
add_source (Builder *self, const WeftFlameSource *source, WeftFlameStacks stacks, double scale)
{
  for (guint i = 0; source->parts != NULL && i < source->parts->len; i++)
    {
      const WeftFlamePart *part = &g_array_index (source->parts, WeftFlamePart, i);

      if (stacks & WEFT_FLAME_ON_CPU)
        add_samples (self, part);
      if (stacks & WEFT_FLAME_OFF_CPU)
        add_off_cpu_time (self, part);
    }
  if (source->parts != NULL)
    return;

  if (stacks & WEFT_FLAME_ON_CPU)
    add_filtered_samples (self, scale);
  for (WeftThreadId thread = 0;
       stacks & WEFT_FLAME_OFF_CPU && thread < weft_trace_count_threads (self->trace); thread++)
    if (weft_trace_is_thread (self->trace, thread)
        && weft_filter_has_thread (self->filter, self->trace, thread))
      add_off_cpu_time (self, &(WeftFlamePart){ thread, self->filter->range, scale });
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
build (const WeftFlame *flame, const WeftFlameSource *source, double scale,
       GCancellable *cancellable)
{
  guint n_threads = weft_trace_count_threads (source->trace);
  g_autofree guint32 *threads = g_new0 (guint32, n_threads);
  g_autofree WeftFrameId *own_frames =
      g_new0 (WeftFrameId, weft_trace_count_frames (source->trace) + 1);
  guint type = find_sample_type (source->trace, flame->event);
  Builder self = { weft_call_tree_new (source->trace),
                   source->trace,
                   source->parts == NULL ? source->filter : NULL,
                   type,
                   (double) MAX (find_first_period (source->trace, type), 1),
                   cancellable,
                   n_threads,
                   threads,
                   weft_id_map_new (sizeof (guint32)),
                   own_frames };

  add_source (&self, source, flame->stacks, scale);
  flush_samples (&self);
  weft_id_map_clear (&self.labels, NULL);
  return self.tree;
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
  self->tree = build (self, source, 1, cancellable);
  if (baseline != NULL)
    weft_call_tree_set_baseline (self->tree,
                                 build (self, baseline, self->is_scaled ? scale : 1, cancellable));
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
