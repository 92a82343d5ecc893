/* SPDX-License-Identifier: MIT */

#include "domains/cycles/weft-cycles-domain.h"

#include "analysis/weft-facts.h"
#include "analysis/weft-priority.h"
#include "base/weft-parallel.h"
#include "import/decode/weft-lanes.h"

#include <glib/gi18n.h>

/* A busy machine starts thousands of short-lived threads, and to try each would slow the load. */
#define LEAST_LIFE WEFT_SECOND
#define LEAST_LIFE_SHARE 4
#define SHRINK_STEP 8192

typedef struct
{
  const WeftTrace *trace;
  GArray **by_thread; /* of WeftCycle; NULL for a thread that has none */
} Search;

static const WeftLaneKindInfo cycle_slices = { "cycle", WEFT_SLICES_ARE_DERIVED
                                                            | WEFT_SLICES_HAVE_DEADLINES };

static void
add_slices (WeftScope *scope, WeftCycle *cycle, const WeftCycle *end)
{
  WeftTrace *trace = scope->trace;
  g_autofree char *title = g_strdup_printf (
      _ ("Cycles of %s"), weft_format_duration (cycle->period, weft_trace_get_clock (trace)).text);
  WeftLaneSet *row =
      weft_lane_set_get (scope, weft_lane_kind_of (&cycle_slices), WEFT_OWNER_THREAD,
                         cycle->row.thread, weft_trace_intern (trace, weft_text_of (title)));
  WeftString name = weft_trace_intern (trace, weft_text_of (_ ("Cycle")));
  guint32 late =
      weft_trace_describe_slice (trace, weft_trace_intern (trace, weft_text_of ("late")), 0);

  for (; cycle < end && weft_scope_make_room (scope); cycle++)
    cycle->row.slice = weft_lane_set_add (
        row, scope, cycle->row.range,
        (WeftSliceLabel){ name, weft_cycle_get_lateness (cycle) > 0 ? late : 0 });
}

static gboolean
may_keep_a_rhythm (const WeftTrace *trace, WeftThreadId thread)
{
  WeftRange whole = weft_trace_get_range (trace);
  WeftUrgency urgency;

  if (!weft_trace_is_thread (trace, thread)
      || weft_trace_view_thread (trace, thread).length < WEFT_LEAST_SPANS_FOR_RHYTHM)
    return FALSE;
  urgency = weft_thread_get_urgency (trace, thread, WEFT_TIME_MAX);
  return urgency > WEFT_URGENCY_NORMAL
         || (urgency == WEFT_URGENCY_NORMAL
             && weft_range_length (
                    weft_range_intersect (weft_trace_get_thread_life (trace, thread), whole))
                    >= MIN (LEAST_LIFE, weft_range_length (whole) / LEAST_LIFE_SHARE));
}

/* From the last to the first, so that the array's memory is given back as the table takes its own.
 */
static int
compare_latest_first (gconstpointer a, gconstpointer b)
{
  return weft_slice_row_compare (b, a);
}

static void
store_cycles (WeftScope *scope, WeftCycle *cycles, guint n)
{
  if (n > 0)
    qsort (cycles, n, sizeof *cycles, compare_latest_first);
  while (n > 0 && weft_scope_make_room (scope))
    {
      weft_slice_table_append (scope->trace, &weft_cycles_domain, &cycles[--n], sizeof *cycles);
      if (n % SHRINK_STEP == 0)
        cycles = g_renew (WeftCycle, cycles, n);
    }
  g_free (cycles);
}

static void
find_cycles_cb (guint thread, gpointer data)
{
  const Search *search = data;
  g_autoptr (GArray) cycles = NULL;

  if (!may_keep_a_rhythm (search->trace, thread))
    return;
  cycles = g_array_new (FALSE, FALSE, sizeof (WeftCycle));
  weft_thread_find_cycles (search->trace, thread, 0, cycles);
  if (cycles->len > 0)
    search->by_thread[thread] = g_steal_pointer (&cycles);
}

static void
finish (gpointer state, WeftScope *scope)
{
  guint n_threads = weft_trace_count_threads (scope->trace);
  g_autofree GArray **by_thread = g_new0 (GArray *, n_threads);
  g_autoptr (GArray) cycles = g_array_new (FALSE, FALSE, sizeof (WeftCycle));
  WeftCycle *all;
  gsize n;

  if (weft_trace_get_clock (scope->trace) != WEFT_CLOCK_NANOSECONDS)
    return;
  weft_parallel_for (n_threads, find_cycles_cb, &(Search){ scope->trace, by_thread });
  for (WeftThreadId thread = 0; thread < n_threads; thread++)
    {
      g_autoptr (GArray) own = by_thread[thread];

      if (own == NULL)
        continue;
      add_slices (scope, &g_array_index (own, WeftCycle, 0),
                  &g_array_index (own, WeftCycle, own->len));
      g_array_append_vals (cycles, own->data, own->len);
    }

  all = g_array_steal (cycles, &n);
  store_cycles (scope, all, (guint) n);
}

GPtrArray *
weft_cycles_split_by_thread (const WeftTrace *trace)
{
  g_autoptr (GHashTable) by_thread = g_hash_table_new (NULL, NULL);
  GPtrArray *threads = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint64 i = 0; i < weft_slice_table_count (trace, &weft_cycles_domain); i++)
    {
      const WeftCycle *cycle = weft_slice_table_get (trace, &weft_cycles_domain, i);
      GArray *cycles = g_hash_table_lookup (by_thread, GUINT_TO_POINTER (cycle->row.thread));

      if (cycles == NULL)
        {
          g_ptr_array_add (threads, cycles = g_array_new (FALSE, FALSE, sizeof *cycle));
          g_hash_table_insert (by_thread, GUINT_TO_POINTER (cycle->row.thread), cycles);
        }
      g_array_append_vals (cycles, cycle, 1);
    }
  return threads;
}

static WeftFacts *
facts_of_span (const WeftTrace *trace, const WeftSpan *span)
{
  const WeftCycle *cycle = weft_slice_table_find (trace, &weft_cycles_domain, span);
  WeftFacts *facts;

  if (cycle == NULL)
    return NULL;

  facts = weft_facts_of_lane_span (trace, span);
  if (cycle->latency != WEFT_UNKNOWN)
    weft_facts_take (facts, _ ("Wake-up latency"), weft_dup_duration (trace, cycle->latency, TRUE));
  if (cycle->interval > 0)
    weft_facts_take (facts, _ ("Since the last cycle"),
                     weft_dup_duration (trace, cycle->interval, TRUE));
  if (weft_cycle_get_lateness (cycle) > 0)
    weft_facts_take (facts, _ ("Past its deadline by"),
                     weft_dup_duration (trace, weft_cycle_get_lateness (cycle), TRUE));
  return facts;
}

static gboolean
has_cycles (const WeftTrace *trace)
{
  return weft_slice_table_count (trace, &weft_cycles_domain) > 0;
}

static const WeftDecoder decoder = { .finish = finish };
static const WeftPanePage totals_page = { &weft_cycle_totals_table, N_ ("By Thread"), "misses" };
static const WeftPanePage cycles_page = { &weft_cycles_table, N_ ("Cycles"), "late_ns",
                                          .bar_column = "duration_ns", .late_column = "late" };
static const WeftPaneInfo pane = { "cycles", N_ ("Cycles"), has_cycles,
                                   WEFT_LIST (WeftPanePage, &totals_page, &cycles_page) };

const WeftDomain weft_cycles_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &decoder),
  .data_size = sizeof (WeftSliceTable),
  .lane_kinds = WEFT_LIST (WeftLaneKindInfo, &cycle_slices),
  .tables = WEFT_LIST (WeftTable, &weft_cycles_table, &weft_cycle_totals_table),
  .pane = &pane,
  .facts_of_span = facts_of_span,
  .find_harms = weft_find_cycle_harms,
};
