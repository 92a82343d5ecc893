/* SPDX-License-Identifier: MIT */

#include "analysis/weft-filter.h"

#include "base/weft-error.h"
#include "model/weft-task.h"

#include <glib/gi18n.h>

void
weft_filter_clear (WeftFilter *self)
{
  g_clear_pointer (&self->tids, g_array_unref);
  g_clear_pointer (&self->cpus, g_array_unref);
  g_clear_pointer (&self->pids, g_array_unref);
  g_clear_pointer (&self->gids, g_array_unref);
  g_clear_pointer (&self->threads, g_hash_table_unref);
}

WeftThreadId
weft_find_thread (const WeftTrace *trace, gint64 tid, WeftRange range)
{
  WeftThreadId best = WEFT_NO_THREAD;
  gint64 best_overlap = G_MININT64;

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (tid != WEFT_UNKNOWN && weft_trace_get_tid (trace, thread) == tid)
      {
        WeftRange life = weft_trace_get_thread_life (trace, thread);
        gint64 overlap = MIN (life.end, range.end) - MAX (life.start, range.start);

        if (overlap > best_overlap)
          {
            best = thread;
            best_overlap = overlap;
          }
      }
  return best;
}

static gboolean
contains (const GArray *numbers, gint64 number)
{
  for (guint i = 0; numbers != NULL && i < numbers->len; i++)
    if (g_array_index (numbers, gint64, i) == number)
      return TRUE;
  return numbers == NULL;
}

static gboolean
has_ids (const WeftFilter *self, const WeftTrace *trace, WeftThreadId thread, WeftProcessId process)
{
  return (self->threads == NULL || g_hash_table_contains (self->threads, GUINT_TO_POINTER (thread)))
         && (self->tids == NULL || contains (self->tids, weft_trace_get_tid (trace, thread)))
         && (self->gids == NULL || contains (self->gids, weft_trace_get_gid (trace, thread)))
         && (self->pids == NULL || contains (self->pids, weft_trace_get_pid (trace, process)));
}

gboolean
weft_filter_matches_thread (const WeftFilter *self, const WeftTrace *trace, WeftThreadId thread)
{
  return has_ids (self, trace, thread,
                  self->pids != NULL ? weft_trace_get_thread_process (trace, thread)
                                     : WEFT_NO_PROCESS);
}

gboolean
weft_filter_has_lane (const WeftFilter *self, const WeftTrace *trace, const WeftLane *lane)
{
  return has_ids (self, trace, weft_lane_get_thread (lane), weft_lane_get_process (lane, trace))
         && weft_filter_has_cpu (self,
                                 lane->owner_type == WEFT_OWNER_CPU ? lane->owner : WEFT_NO_CPU);
}

WeftFilter
weft_filter_match_names (const WeftFilter *self, const WeftTrace *trace, const WeftTrace *other)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  WeftFilter like = { WEFT_RANGE_ALL,
                      .cpus = self->cpus != NULL ? g_array_copy (self->cpus) : NULL };

  if (!weft_filter_restricts_threads (self))
    return like;

  like.threads = g_hash_table_new (NULL, NULL);
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    {
      const char *name = weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX);

      if (name != NULL && weft_filter_matches_thread (self, trace, thread))
        g_hash_table_add (names, (gpointer) name);
    }
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (other); thread++)
    {
      const char *name = weft_trace_get_thread_name (other, thread, WEFT_TIME_MAX);

      if (name != NULL && g_hash_table_contains (names, name))
        g_hash_table_add (like.threads, GUINT_TO_POINTER (thread));
    }
  return like;
}

gboolean
weft_filter_has_cpu (const WeftFilter *self, guint cpu)
{
  return contains (self->cpus, cpu);
}

static gboolean
ran_on_cpus (const WeftFilter *self, const WeftTrackView *states)
{
  WeftRangeIter iter = weft_range_iter (states, self->range, WEFT_RESOLUTION_ITEMS);
  WeftPiece piece;

  while (weft_range_iter_next (&iter, &piece))
    {
      WeftStateValue value = { piece.value };

      if (value.state == WEFT_STATE_RUNNING && weft_filter_has_cpu (self, value.of_thread.cpu)
          && weft_range_overlaps (piece.range, self->range))
        return TRUE;
    }
  return FALSE;
}

gboolean
weft_filter_has_thread (const WeftFilter *self, const WeftTrace *trace, WeftThreadId thread)
{
  WeftTrackView states = weft_trace_view_thread (trace, thread);

  return weft_filter_matches_thread (self, trace, thread)
         && (self->cpus == NULL || ran_on_cpus (self, &states));
}

static gint64
get_cpu (const WeftTrace *trace, guint32 cpu)
{
  return cpu;
}

/* `message` takes the id as a string. */
static gboolean
check_present (const GArray *ids, const WeftTrace *trace, guint n,
               gint64 (*get_id) (const WeftTrace *trace, guint32 index), const char *message,
               GError **error)
{
  for (guint i = 0; ids != NULL && i < ids->len; i++)
    {
      gint64 id = g_array_index (ids, gint64, i);
      guint index = 0;

      while (index < n && get_id (trace, index) != id)
        index++;
      if (index == n)
        return weft_fail (error, WEFT_ERROR_USAGE, message,
                          weft_number_format (weft_number_of (id)).text);
    }
  return TRUE;
}

gboolean
weft_filter_check_ids (const WeftFilter *self, const WeftTrace *trace, GError **error)
{
  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (trace != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  return check_present (self->tids, trace, weft_trace_count_threads (trace), weft_trace_get_tid,
                        _ ("The trace has no thread %s. “weft-cli threads” lists them"), error)
         && check_present (self->pids, trace, weft_trace_count_processes (trace),
                           weft_trace_get_pid, _ ("The trace has no process %s"), error)
         && check_present (self->gids, trace, weft_trace_count_threads (trace), weft_trace_get_gid,
                           _ ("The trace has no task %s. “weft-cli tasks” lists them"), error)
         && check_present (self->cpus, trace, weft_trace_count_cpus (trace), get_cpu,
                           _ ("The trace has no CPU %s"), error);
}

gboolean
weft_filter_check_rows (const WeftFilter *self, const WeftTrace *trace, GError **error)
{
  gboolean has_cpu;
  gboolean has_thread;

  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (trace != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  has_cpu = self->cpus == NULL || self->cpus->len == 0;
  has_thread = self->tids == NULL && self->pids == NULL && self->gids == NULL;

  for (guint cpu = 0; !has_cpu && cpu < weft_trace_count_cpus (trace); cpu++)
    has_cpu = weft_filter_has_cpu (self, cpu);
  for (WeftThreadId thread = 0; !has_thread && thread < weft_trace_count_threads (trace); thread++)
    has_thread = weft_filter_matches_thread (self, trace, thread);
  for (WeftLaneId id = 0; !has_thread && id < weft_trace_count_lanes (trace); id++)
    has_thread =
        weft_filter_has_lane (self, trace, (WeftLane[]){ weft_trace_get_lane (trace, id) });

  return (has_cpu || weft_fail (error, WEFT_ERROR_USAGE, _ ("The trace has no such CPU")))
         && (has_thread || weft_fail (error, WEFT_ERROR_USAGE, _ ("The trace has no such thread")));
}
