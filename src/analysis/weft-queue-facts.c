/* SPDX-License-Identifier: MIT */

/* Facts about where a thread waited, and where else it could have run. */

#include "analysis/weft-facts.h"

#include <glib/gi18n.h>

#define MAX_LISTED_QUEUES 6
/* A tooltip needs these facts, so only this many states on each side of the wait are read. */
#define MAX_STATES_READ 20000

/* "CPUs 0–3, 6", from a byte for each CPU. Empty if none is set. */
static char *
dup_cpu_list (const guint8 *is_listed, guint n_cpus)
{
  GString *text = g_string_new (NULL);
  guint n_listed = 0;

  for (guint cpu = 0; cpu < n_cpus; cpu++)
    {
      guint first = cpu;

      if (!is_listed[cpu])
        continue;
      while (cpu + 1 < n_cpus && is_listed[cpu + 1])
        cpu++;
      g_string_append_printf (text, "%s%u", text->len > 0 ? ", " : "", first);
      if (cpu > first)
        g_string_append_printf (text, "–%u", cpu);
      n_listed += cpu - first + 1;
    }
  if (n_listed > 0)
    {
      g_autofree char *numbers = g_strdup (text->str);

      g_string_printf (text, ngettext ("CPU %s", "CPUs %s", n_listed), numbers);
    }
  return g_string_free (text, FALSE);
}

/* Only if it moved while it waited. The wait itself names the last CPU. */
static void
add_moves (WeftFacts *self, const WeftTrace *trace, const WeftSpan *wait)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gint64 start = wait->range.start;
  WeftMove move;

  for (guint n = 0;
       n <= MAX_LISTED_QUEUES && weft_trace_find_move (trace, wait->thread, start, &move)
       && move.time <= wait->range.end;
       n++, start = move.time)
    {
      g_autofree char *duration = weft_dup_duration (trace, move.time - start, wait->exact);

      g_string_append (text, n > 0 ? "; " : "");
      if (n < MAX_LISTED_QUEUES)
        g_string_append_printf (text, _ ("CPU %u, after %s there"), move.from_cpu, duration);
      else
        g_string_append (text, "…");
    }
  if (text->len > 0)
    weft_facts_add (self, _ ("Moved from"), text->str);
}

static void
add_idle_cpus (WeftFacts *self, const WeftTrace *trace, const WeftSpan *wait)
{
  guint n_cpus = weft_trace_count_cpus (trace);
  g_autofree guint8 *was_idle = g_new0 (guint8, n_cpus);
  g_autofree char *list = NULL;

  for (guint cpu = 0; cpu < n_cpus; cpu++)
    {
      WeftTrackView view = weft_trace_view_cpu (trace, cpu);

      was_idle[cpu] = weft_state_track_sum (&view, wait->range).time[WEFT_STATE_SLEEPING]
                      > weft_range_length (wait->range) / 2;
    }
  list = dup_cpu_list (was_idle, n_cpus);
  if (*list != '\0')
    weft_facts_add (self, _ ("Mostly idle"), list);
}

/* A trace does not record affinity. Where the thread did run is the best sign of it. */
static void
add_used_cpus (WeftFacts *self, const WeftTrace *trace, const WeftSpan *wait)
{
  WeftTrackView view = weft_trace_view_thread (trace, wait->thread);
  guint64 first = wait->index - MIN (wait->index, MAX_STATES_READ);
  guint64 end = MIN (wait->index + MAX_STATES_READ, view.length);
  WeftRangeIter iter =
      weft_range_iter (&view, (WeftRange){ weft_track_view_get_start (&view, first), view.end },
                       WEFT_RESOLUTION_ITEMS);
  guint n_cpus = weft_trace_count_cpus (trace);
  g_autofree guint8 *was_used = g_new0 (guint8, n_cpus);
  g_autofree char *list = NULL;
  WeftPiece piece;

  while (iter.index < end && weft_range_iter_next (&iter, &piece))
    {
      WeftStateValue value = { piece.value };

      if (value.state == WEFT_STATE_RUNNING && value.of_thread.cpu < n_cpus)
        was_used[value.of_thread.cpu] = TRUE;
    }
  list = dup_cpu_list (was_used, n_cpus);
  if (*list == '\0')
    return;
  weft_facts_take (self, _ ("Ran on"),
                   g_strdup_printf (end - first == view.length ? _ ("%s, in the whole trace")
                                                               : _ ("%s, around this time"),
                                    list));
  weft_facts_make_last_minor (self);
}

void
weft_facts_add_queues (WeftFacts *self, const WeftTrace *trace, const WeftSpan *wait)
{
  add_moves (self, trace, wait);
  add_idle_cpus (self, trace, wait);
  if (weft_trace_count_cpus (trace) > 1)
    add_used_cpus (self, trace, wait);
}
