/* SPDX-License-Identifier: MIT */

#include "timeline/weft-thread-order.h"

#include "analysis/weft-search.h"
#include "analysis/weft-thread-pattern.h"

#include "model/weft-sample.h"
#include "model/weft-task.h"

/* What threads and groups are ordered by: the greatest weight, then the name, then the id. */
typedef struct
{
  gint64 weight;
  const char *name;
  gint64 id;
} Rank;

typedef struct
{
  WeftThreadId thread;
  WeftGroupId process; /* or its name, which then ranks among the processes */
  WeftGroupId group;   /* the same, or for a task its label */
  Rank rank;
  const Rank *group_rank;
  const Rank *process_rank;
} Member;

typedef struct
{
  const WeftTrace *trace;
  const WeftRowOptions *options;
  const WeftFilter *filter;
  gboolean has_only_samples;
} Sorting;

static Rank
rank_thread (const Sorting *self, WeftThreadId thread)
{
  Rank rank = { .id = weft_trace_get_own_id (self->trace, thread) };
  WeftRowOrder order = self->options->order;

  if (order == WEFT_ROW_ORDER_NAME)
    rank.name = weft_trace_get_thread_name (self->trace, thread, WEFT_TIME_MAX);
  else if (order == WEFT_ROW_ORDER_BUSIEST && self->has_only_samples)
    {
      WeftSampleRange samples =
          weft_trace_find_thread_samples (self->trace, thread, self->filter->range);

      rank.weight = samples.end - samples.first;
    }
  else if (order != WEFT_ROW_ORDER_ID)
    {
      WeftTrackView states = weft_trace_view_thread (self->trace, thread);
      WeftStateSummary sum = weft_state_track_sum (&states, self->filter->range);

      rank.weight = order == WEFT_ROW_ORDER_BUSIEST ? sum.time[WEFT_STATE_RUNNING] : sum.peak;
    }
  return rank;
}

static void
add_to_group_rank (const Sorting *self, Rank *rank, const Member *member)
{
  if (self->options->order == WEFT_ROW_ORDER_WORST_WAIT)
    rank->weight = MAX (rank->weight, member->rank.weight);
  else
    rank->weight += MIN (member->rank.weight, G_MAXINT64 - rank->weight);
  if (weft_group_is_label (member->group) || weft_group_is_name (member->group))
    {
      rank->name = member->rank.name;
      rank->id = member->group;
      return;
    }

  if (self->options->order == WEFT_ROW_ORDER_NAME)
    rank->name = weft_trace_get_process_name (self->trace, member->group);
  rank->id = member->group != WEFT_GROUP_NO_PROCESS
                 ? weft_trace_get_pid (self->trace, member->group)
                 : G_MAXINT64;
}

static int
compare_ranks (const Rank *a, const Rank *b)
{
  int order = WEFT_COMPARE (b->weight, a->weight);

  if (order == 0)
    order = a->name != NULL && b->name != NULL ? g_ascii_strcasecmp (a->name, b->name)
                                               : WEFT_COMPARE (a->name == NULL, b->name == NULL);
  return order != 0 ? order : WEFT_COMPARE (a->id, b->id);
}

/* A process's tasks follow its threads. */
static int
compare_members (gconstpointer first, gconstpointer second)
{
  const Member *a = first, *b = second;
  int order;

  if (a->process != b->process)
    return (order = compare_ranks (a->process_rank, b->process_rank)) != 0
               ? order
               : WEFT_COMPARE (a->process, b->process);
  if (a->group == b->group)
    return compare_ranks (&a->rank, &b->rank);
  order = weft_group_is_label (a->group) - weft_group_is_label (b->group);
  return order != 0 ? order : compare_ranks (a->group_rank, b->group_rank);
}

static Rank *
get_group_rank (GHashTable *group_ranks, WeftGroupId group)
{
  Rank *rank = g_hash_table_lookup (group_ranks, GUINT_TO_POINTER (group));

  if (rank == NULL)
    g_hash_table_insert (group_ranks, GUINT_TO_POINTER (group), rank = g_new0 (Rank, 1));
  return rank;
}

static GArray *
list_members (const Sorting *self, guint n_threads)
{
  g_autoptr (WeftThreadPattern) pattern = weft_thread_pattern_new (self->options->search);
  GArray *members = g_array_new (FALSE, FALSE, sizeof (Member));

  for (WeftTrackId track = { WEFT_TRACK_THREAD, 0 }; track.index < n_threads; track.index++)
    if (weft_trace_is_thread_or_task (self->trace, track.index)
        && weft_filter_has_thread (self->filter, self->trace, track.index)
        && weft_thread_pattern_matches (pattern, self->trace, track.index))
      g_array_append_vals (
          members,
          &(Member){ track.index, weft_trace_get_thread_process (self->trace, track.index),
                     weft_group_of_track (self->trace, track), rank_thread (self, track.index) },
          1);
  return members;
}

/* A thread whose name is like no other's stays in its process. */
static void
merge_names (const WeftTrace *trace, GArray *members)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < members->len; i++)
    {
      Member *member = &g_array_index (members, Member, i), *first;
      g_autofree char *alike = weft_dup_merged_name (trace, member->thread);

      if (alike == NULL)
        continue;
      if ((first = g_hash_table_lookup (firsts, alike)) == NULL)
        {
          g_hash_table_insert (firsts, g_steal_pointer (&alike), member);
          continue;
        }
      first->process = first->group = WEFT_FIRST_NAME_GROUP + first->thread;
      member->process = member->group = first->group;
    }
}

static void
sort_members (const Sorting *self, GArray *members)
{
  g_autoptr (GHashTable) group_ranks = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  for (guint i = 0; i < members->len; i++)
    {
      Member *member = &g_array_index (members, Member, i);
      Rank *group_rank = get_group_rank (group_ranks, member->group);

      member->process_rank = get_group_rank (group_ranks, member->process);
      member->group_rank = group_rank;
      add_to_group_rank (self, group_rank, member);
    }
  g_array_sort (members, compare_members);
}

GArray *
weft_order_threads (const WeftTrace *trace, guint n_threads, const WeftRowOptions *options,
                    const WeftFilter *filter)
{
  const Sorting sorting = { trace, options, filter, weft_trace_has_only_samples (trace) };
  g_autoptr (GArray) members = list_members (&sorting, n_threads);
  GArray *threads = g_array_sized_new (FALSE, FALSE, sizeof (WeftOrderedThread), members->len);

  if (options->merge_names)
    merge_names (trace, members);
  sort_members (&sorting, members);
  for (guint i = 0; i < members->len; i++)
    {
      const Member *member = &g_array_index (members, Member, i);

      g_array_append_vals (threads, &(WeftOrderedThread){ member->thread, member->group }, 1);
    }
  return threads;
}
