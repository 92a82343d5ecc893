/* SPDX-License-Identifier: MIT */

#include "model/weft-lane.h"
#include "model/weft-trace-private.h"

WeftTrace *
weft_trace_new (const char *format, WeftEventSource *source, GError **error)
{
  g_autoptr (WeftTrace) self = g_new0 (WeftTrace, 1);

  g_return_val_if_fail (format != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  self->ref_count = 1;
  self->source = source;
  self->last_time = -1;
  if (!weft_arena_init (&self->arena, error))
    return NULL;

  self->root = weft_arena_at (
      &self->arena, weft_arena_alloc (&self->arena, sizeof *self->root
                                                        + weft_count_problem_kinds ()
                                                              * sizeof *self->root->problems));
  g_assert (self->root == weft_arena_at (&self->arena, 0));
  WEFT_FOREACH (domain, weft_domains)
    weft_trace_append (self, domain_data, WeftOffset,
                       weft_arena_alloc (&self->arena, domain->data_size));
  self->strings = weft_string_pool_new (&self->arena, &self->root->strings);
  self->interrupt_names = weft_string_pool_new (&self->arena, &self->root->interrupt_names);
  self->root->format = weft_trace_intern (self, weft_text_of (format));
  return g_steal_pointer (&self);
}

WeftTrace *
weft_trace_new_for_arena (const WeftArena *arena, WeftEventSource *source)
{
  g_return_val_if_fail (arena != NULL, NULL);
  g_return_val_if_fail (arena->base != NULL, NULL);

  return g_memdup2 (&(WeftTrace){ 1, *arena, weft_arena_at (arena, 0), source },
                    sizeof (WeftTrace));
}

void
weft_trace_publish (WeftTrace *self, gint64 time)
{
  self->root->end = MAX (time, 0);
  self->root->n_events = weft_packed_column_length (&self->root->events);
}

void
weft_trace_seal (WeftTrace *self)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (self->strings != NULL);

  weft_trace_publish (self, self->last_time);
  g_clear_pointer (&self->strings, weft_string_pool_free);
  g_clear_pointer (&self->interrupt_names, weft_string_pool_free);
}

WeftString
weft_trace_intern_interrupt (WeftTrace *self, WeftText name)
{
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  WeftString string;

  pthread_mutex_lock (&lock);
  string = weft_string_pool_intern (self->interrupt_names, name);
  pthread_mutex_unlock (&lock);
  return string <= WEFT_MAX_INTERRUPT_NAMES ? string : 0;
}

void
weft_trace_add_problem (WeftTrace *self, const WeftProblem *problem)
{
  WeftProblemTally *tally = &self->root->problems[problem->kind];

  if (tally->count == 0)
    {
      tally->where = problem->where;
      tally->position = problem->position;
      if (problem->detail != NULL)
        tally->detail = weft_trace_intern (self, weft_text_of (problem->detail));
    }
  if (problem->where == WEFT_WHERE_LINE && tally->where == WEFT_WHERE_LINE
      && tally->n_positions < WEFT_MAX_PROBLEM_PLACES)
    {
      tally->positions[tally->n_positions] = problem->position;
      tally->n_positions++;
    }
  /* Sorted lines and per-CPU pages do not arrive in file order, so keep the lowest position. */
  if (problem->where == tally->where && problem->where != WEFT_WHERE_TIME
      && problem->position < tally->position && problem->detail == NULL)
    tally->position = problem->position;
  tally->events += problem->events;
  tally->count += MAX (problem->count, 1);
}

void
weft_trace_add_problems (WeftTrace *self, const GArray *problems)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (problems != NULL);

  for (guint i = 0; i < problems->len; i++)
    weft_trace_add_problem (self, &g_array_index (problems, WeftProblem, i));
}

guint32
weft_trace_describe_slice (WeftTrace *self, WeftString category, WeftString args)
{
  guint32 *recent =
      &self->recent_details[(category * 31 + args) % G_N_ELEMENTS (self->recent_details)];
  guint64 length = weft_column_length (&self->root->slice_details);
  const WeftSliceDetails *known =
      *recent != 0 ? weft_trace_row (self, slice_details, WeftSliceDetails, *recent - 1) : NULL;

  if ((category == 0 && args == 0) || length == WEFT_MAX_SLICE_STRING)
    return 0;
  if (known != NULL && known->category == category && known->args == args)
    return *recent;

  weft_trace_append (self, slice_details, WeftSliceDetails, (WeftSliceDetails){ category, args });
  return *recent = (guint32) length + 1;
}

void
weft_trace_add_gap (WeftTrace *self, guint cpu, WeftRange range, guint32 lost)
{
  for (guint64 i = weft_column_length (&self->root->gaps); i > 0; i--)
    {
      WeftGap *earlier = weft_trace_row (self, gaps, WeftGap, i - 1);

      if (earlier->blind_start <= range.start)
        break;
      earlier->blind_start = range.start;
    }
  weft_trace_append (self, gaps, WeftGap,
                     (WeftGap){ range.end, range.start, range.start, cpu, lost });
}

static WeftOffset
add_change (WeftTrace *self, WeftOffset earlier, gint64 time, guint32 value)
{
  WeftOffset offset = weft_arena_alloc (&self->arena, sizeof (WeftChange));
  WeftChange change = { time, value, .earlier = earlier };

  if (earlier != 0)
    {
      const WeftChange *last = weft_arena_at (&self->arena, earlier);
      const WeftChange *near = weft_arena_at (&self->arena, last->jump != 0 ? last->jump : earlier);
      const WeftChange *far = near->jump != 0 ? weft_arena_at (&self->arena, near->jump) : NULL;

      /* Two jumps of one length are joined, as the digits of a skew binary number are. */
      change.n_earlier = last->n_earlier + 1;
      change.jump =
          far != NULL && last->n_earlier - near->n_earlier == near->n_earlier - far->n_earlier
              ? near->jump
              : earlier;
    }

  *(WeftChange *) weft_arena_at (&self->arena, offset) = change;
  return offset;
}

void
weft_trace_move_thread (WeftTrace *self, WeftThread *thread, gint64 time, guint from_cpu)
{
  weft_column_append (&self->arena, &thread->moves, WeftMove, (WeftMove){ time, from_cpu });
}

void
weft_trace_rename_thread (WeftTrace *self, WeftThread *thread, gint64 time, WeftString name)
{
  thread->naming = add_change (self, thread->naming, time, name);
}
