/* SPDX-License-Identifier: MIT */

#include "graph/weft-rows.h"

#include "analysis/weft-statistics.h"

#include <stdlib.h>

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
  WeftGroupId group;
  Rank rank;
  const Rank *group_rank;
} Member;

typedef struct
{
  WeftRows *rows;
  const WeftTrace *trace;
  const WeftRowOptions *options;
  const WeftFilter *filter;
} Builder;

static void
add_row (WeftRows *self, WeftRow row)
{
  row.y = self->height;
  row.height = row.is_heading ? WEFT_HEADING_HEIGHT : WEFT_ROW_HEIGHT;
  self->height += row.height;
  g_array_append_val (self->rows, row);

  if (!row.is_heading)
    g_array_index (self->row_of_track[row.track.type], guint, row.track.index) = self->rows->len;
}

static void
add_group (Builder *self, WeftGroupId group, const GArray *tracks)
{
  gboolean folded = weft_row_options_is_folded (self->options, group);

  if (tracks->len == 0)
    return;

  add_row (
      self->rows,
      (WeftRow){ .group = group, .n_members = tracks->len, .is_heading = TRUE, .folded = folded });
  for (guint i = 0; !folded && i < tracks->len; i++)
    add_row (self->rows,
             (WeftRow){ .group = group, .track = g_array_index (tracks, WeftTrackId, i) });
}

static void
add_cpus (Builder *self)
{
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (WeftTrackId));

  for (WeftTrackId track = { WEFT_TRACK_CPU, 0 };
       track.index < self->rows->row_of_track[WEFT_TRACK_CPU]->len; track.index++)
    if (weft_filter_has_cpu (self->filter, track.index)
        && !weft_row_options_is_pinned (self->options, track))
      g_array_append_val (tracks, track);
  add_group (self, WEFT_GROUP_CPUS, tracks);
}

static Rank
rank_thread (const Builder *self, WeftThreadId thread)
{
  Rank rank = { .id = weft_trace_get_tid (self->trace, thread) };
  WeftRowOrder order = self->options->order;

  if (order == WEFT_ROW_ORDER_NAME)
    rank.name = weft_trace_get_thread_name (self->trace, thread, WEFT_TIME_MAX);
  else if (order != WEFT_ROW_ORDER_ID)
    {
      WeftTrackView states = weft_trace_view_thread (self->trace, thread);
      WeftStateSummary sum = weft_state_track_sum (&states, self->filter->range);

      rank.weight = order == WEFT_ROW_ORDER_BUSIEST ? sum.time[WEFT_STATE_RUNNING] : sum.peak;
    }
  return rank;
}

static void
add_to_group_rank (const Builder *self, Rank *rank, const Member *member)
{
  if (self->options->order == WEFT_ROW_ORDER_WORST_WAIT)
    rank->weight = MAX (rank->weight, member->rank.weight);
  else
    rank->weight += MIN (member->rank.weight, G_MAXINT64 - rank->weight);
  if (self->options->order == WEFT_ROW_ORDER_NAME)
    rank->name = weft_trace_get_process_name (self->trace, member->group);
  rank->id = member->group != WEFT_GROUP_NO_PROCESS
                 ? weft_trace_get_pid (self->trace, member->group)
                 : G_MAXINT64;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int
compare_ranks (const Rank *a, const Rank *b)
{
  int order = COMPARE (b->weight, a->weight);

  if (order == 0)
    order = a->name != NULL && b->name != NULL ? g_ascii_strcasecmp (a->name, b->name)
                                               : COMPARE (a->name == NULL, b->name == NULL);
  return order != 0 ? order : COMPARE (a->id, b->id);
}

static int
compare_members (gconstpointer first, gconstpointer second)
{
  const Member *a = first, *b = second;
  int order = a->group == b->group ? compare_ranks (&a->rank, &b->rank)
                                   : compare_ranks (a->group_rank, b->group_rank);

  return order != 0 ? order : COMPARE (a->group, b->group);
}

static GArray *
list_members (const Builder *self, GHashTable *group_ranks)
{
  GArray *members = g_array_new (FALSE, FALSE, sizeof (Member));

  for (WeftTrackId track = { WEFT_TRACK_THREAD, 0 };
       track.index < self->rows->row_of_track[WEFT_TRACK_THREAD]->len; track.index++)
    {
      Member member = { track.index, weft_group_of_track (self->trace, track) };
      Rank *group_rank;

      if (weft_row_options_is_pinned (self->options, track)
          || !weft_filter_has_thread (self->filter, self->trace, track.index)
          || !weft_row_options_finds (self->options, self->trace, track.index))
        continue;

      group_rank = g_hash_table_lookup (group_ranks, GUINT_TO_POINTER (member.group));
      if (group_rank == NULL)
        g_hash_table_insert (group_ranks, GUINT_TO_POINTER (member.group),
                             group_rank = g_new0 (Rank, 1));
      member.rank = rank_thread (self, track.index);
      member.group_rank = group_rank;
      add_to_group_rank (self, group_rank, &member);
      g_array_append_val (members, member);
    }
  g_array_sort (members, compare_members);
  return members;
}

static void
add_threads (Builder *self)
{
  g_autoptr (GHashTable) group_ranks = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GArray) members = list_members (self, group_ranks);
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (WeftTrackId));

  for (guint i = 0; i < members->len; i++)
    {
      const Member *member = &g_array_index (members, Member, i);
      WeftTrackId track = { WEFT_TRACK_THREAD, member->thread };

      g_array_append_val (tracks, track);
      if (i + 1 < members->len && member[1].group == member->group)
        continue;

      if (tracks->len == 1 && member->rank.id == member->group_rank->id)
        add_row (self->rows,
                 (WeftRow){ .group = member->group, .track = track, .stands_alone = TRUE });
      else
        add_group (self, member->group, tracks);
      g_array_set_size (tracks, 0);
    }
}

static GArray *
zeros_new (guint length)
{
  return g_array_set_size (g_array_new (FALSE, TRUE, sizeof (guint)), length);
}

WeftRows *
weft_rows_new (const WeftTrace *trace, const WeftRowOptions *options, const WeftFilter *filter)
{
  WeftRows *self = g_new0 (WeftRows, 1);
  Builder builder = { self, trace, options, filter };

  self->rows = g_array_new (FALSE, FALSE, sizeof (WeftRow));
  self->row_of_track[WEFT_TRACK_CPU] = zeros_new (weft_trace_count_cpus (trace));
  self->row_of_track[WEFT_TRACK_THREAD] = zeros_new (weft_trace_count_threads (trace));

  add_group (&builder, WEFT_GROUP_PINNED, options->pinned);
  self->pinned_height = self->height;
  add_cpus (&builder);
  self->threads_y = self->height;
  add_threads (&builder);
  if (self->height == self->threads_y && options->search != NULL && *options->search != '\0')
    add_row (self, (WeftRow){ .group = WEFT_GROUP_NO_MATCH, .is_heading = TRUE });

  self->activity_range = weft_trace_get_range (trace);
  weft_statistics_measure_activity (trace, self->activity_range, self->activity,
                                    WEFT_ACTIVITY_PARTS);
  return self;
}

void
weft_rows_free (WeftRows *self)
{
  g_array_unref (self->rows);
  g_array_unref (self->row_of_track[WEFT_TRACK_CPU]);
  g_array_unref (self->row_of_track[WEFT_TRACK_THREAD]);
  g_free (self);
}

const WeftRow *
weft_rows_get (const WeftRows *self, gint64 index)
{
  return index >= 0 && index < self->rows->len ? &g_array_index (self->rows, WeftRow, index) : NULL;
}

static int
compare_y (const void *key, const void *element)
{
  const WeftRow *row = element;
  int y = *(const int *) key;

  return y < row->y ? -1 : y >= row->y + row->height;
}

const WeftRow *
weft_rows_find_at (const WeftRows *self, int y)
{
  return self->rows->len > 0
             ? bsearch (&y, self->rows->data, self->rows->len, sizeof (WeftRow), compare_y)
             : NULL;
}

const WeftRow *
weft_rows_find_track (const WeftRows *self, WeftTrackId track)
{
  const GArray *rows = self->row_of_track[track.type];

  return track.index < rows->len
             ? weft_rows_get (self, (gint64) g_array_index (rows, guint, track.index) - 1)
             : NULL;
}

const WeftRow *
weft_rows_find_heading (const WeftRows *self, WeftGroupId group)
{
  const WeftRow *row = weft_rows_get (self, 0);

  while (row != NULL && !(row->is_heading && row->group == group))
    row = weft_rows_step (self, row, 1);
  return row;
}

const WeftRow *
weft_rows_step (const WeftRows *self, const WeftRow *row, int step)
{
  return weft_rows_get (self, row - &g_array_index (self->rows, WeftRow, 0) + step);
}

WeftGroupId
weft_group_of_track (const WeftTrace *trace, WeftTrackId track)
{
  return track.type == WEFT_TRACK_CPU ? WEFT_GROUP_CPUS
                                      : weft_trace_get_thread_process (trace, track.index);
}
