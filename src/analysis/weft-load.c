/* SPDX-License-Identifier: MIT */

#include "analysis/weft-load.h"

#include "model/weft-span.h"

typedef struct
{
  WeftThreadId busiest;
  gint64 most;
  double total;
  guint n_threads;
} Pool;

/* Each app has a RenderThread, but each compiler of a build is a process. */
static const char *
get_pool_process (const WeftTrace *trace, WeftThreadId thread)
{
  WeftProcessId process = weft_trace_get_thread_process (trace, thread);
  const char *name = weft_trace_get_process_name (trace, process);

  return name != NULL && weft_trace_get_main_thread (trace, process) != thread ? name : "";
}

static const char *
skip_digits (const char *text)
{
  while (g_ascii_isdigit (*text))
    text++;
  return text;
}

gboolean
weft_threads_are_peers (const WeftTrace *trace, WeftThreadId a, WeftThreadId b)
{
  const char *first = weft_trace_get_thread_name (trace, a, WEFT_TIME_MAX);
  const char *second = weft_trace_get_thread_name (trace, b, WEFT_TIME_MAX);

  if (a == b || first == NULL || second == NULL)
    return a == b;
  if (weft_trace_get_thread_process (trace, a) != weft_trace_get_thread_process (trace, b)
      && !g_str_equal (get_pool_process (trace, a), get_pool_process (trace, b)))
    return FALSE;

  for (; *(first = skip_digits (first)) == *(second = skip_digits (second)); first++, second++)
    if (*first == '\0')
      return TRUE;
  return FALSE;
}

/* NULL if it has no name. */
static char *
dup_pool_key (const WeftTrace *trace, WeftThreadId thread)
{
  const char *name = weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX);
  GString *key;

  if (name == NULL)
    return NULL;
  key = g_string_new (NULL);
  g_string_printf (key, "%s\n", get_pool_process (trace, thread));
  for (; *(name = skip_digits (name)) != '\0'; name++)
    g_string_append_c (key, *name);
  return g_string_free (key, FALSE);
}

static const Pool *
add_to_pool (GHashTable *pools, char *key, WeftThreadId thread, gint64 time)
{
  Pool *pool = g_hash_table_lookup (pools, key);

  if (pool == NULL)
    g_hash_table_insert (pools, g_strdup (key), pool = g_new0 (Pool, 1));
  pool->busiest = time > pool->most ? thread : pool->busiest;
  pool->most = MAX (pool->most, time);
  pool->total += (double) time;
  pool->n_threads++;
  return pool;
}

WeftLoad
weft_trace_measure_load (const WeftTrace *trace, WeftRange range)
{
  g_autoptr (GHashTable) pools = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  WeftLoad load = { .top = WEFT_NO_THREAD };
  double total = 0, most = 0;

  g_return_val_if_fail (trace != NULL, load);

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    {
      WeftTrackView view = weft_trace_view_thread (trace, thread);
      g_autofree char *key = NULL;
      const Pool *pool;
      gint64 time;

      if (!weft_trace_is_thread (trace, thread)
          || (time = weft_state_track_sum (&view, range).time[WEFT_STATE_RUNNING]) == 0)
        continue;
      total += (double) time;
      if ((key = dup_pool_key (trace, thread)) != NULL
          && (pool = add_to_pool (pools, key, thread, time))->total > most)
        {
          most = pool->total;
          load = (WeftLoad){ .top = pool->busiest, pool->n_threads };
        }
    }
  if (total == 0)
    return load;

  load.busy = total / (double) weft_range_length (range) / weft_trace_count_cpus (trace);
  load.top_share = most / total;
  return load;
}
