/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-pane-types.h"

#include "analysis/flame/weft-flame.h"
#include "app/panes/weft-cpus-pane.h"
#include "app/panes/weft-details-pane.h"
#include "app/panes/weft-domain-pane.h"
#include "app/panes/weft-events-pane.h"
#include "app/panes/weft-flame-pane.h"
#include "app/panes/weft-latency-pane.h"
#include "app/panes/weft-query-pane.h"
#include "app/panes/weft-threads-pane.h"
#include "app/panes/weft-why-pane.h"

#include <glib/gi18n.h>

static gboolean
has_slices (const WeftTrace *trace)
{
  for (WeftLaneId lane = 0; lane < weft_trace_count_lanes (trace); lane++)
    {
      WeftLaneKind kind = weft_trace_get_lane (trace, lane).kind;

      if (kind != WEFT_LANE_COUNTER && !weft_lane_kind_has_flag (kind, WEFT_SLICES_ARE_DERIVED))
        return TRUE;
    }
  return FALSE;
}

static const WeftPanePage slices_page = { &weft_slice_totals_table, N_ ("Slices"), "total_ns" };
static const WeftPaneInfo slices = { .pages = WEFT_LIST (WeftPanePage, &slices_page) };
static const WeftPanePage stats_page = { &weft_call_means_table, N_ ("Stats"), "mean_ns" };
static const WeftPaneInfo stats = { .pages = WEFT_LIST (WeftPanePage, &stats_page) };

/* The domains' panes come before the last. */
static const WeftPaneType common_types[] = {
  { "details", N_ ("Details"), WEFT_PANES_DETAILS, .create = weft_details_pane_new },
  { "why", N_ ("Why"), WEFT_PANES_WHY, .create = weft_why_pane_new },
  { "threads", N_ ("Threads"), WEFT_PANES_SUMMARY, TRUE, NULL, weft_threads_pane_new,
    .lists_threads = TRUE },
  { "latency", N_ ("Latency"), WEFT_PANES_SUMMARY, TRUE, weft_trace_has_runs, weft_latency_pane_new,
    .has_chart = TRUE },
  { WEFT_CPUS_PANE_NAME, N_ ("CPUs"), WEFT_PANES_SUMMARY, TRUE, weft_cpus_pane_applies_to,
    weft_cpus_pane_new },
  { "flame", N_ ("Flame"), WEFT_PANES_SUMMARY, FALSE, weft_trace_has_flame, weft_flame_pane_new,
    .has_chart = TRUE },
  { "slices", N_ ("Slices"), WEFT_PANES_SUMMARY, TRUE, has_slices, .tables = &slices },
  { "stats", N_ ("Stats"), WEFT_PANES_SUMMARY, FALSE, weft_trace_has_call_means, .tables = &stats },
  { "events", N_ ("Events"), WEFT_PANES_LISTS, .create = weft_events_pane_new },
  { "query", N_ ("Query"), WEFT_PANES_LISTS, .create = weft_query_pane_new },
};

const WeftPaneType *
weft_list_pane_types (void)
{
  static GArray *types;

  if (types != NULL)
    return (const WeftPaneType *) types->data;

  types = g_array_new (TRUE, TRUE, sizeof (WeftPaneType));
  g_array_append_vals (types, common_types, G_N_ELEMENTS (common_types));
  WEFT_FOREACH (domain, weft_domains)
    if (domain->pane != NULL && !g_str_equal (domain->pane->name, WEFT_CPUS_PANE_NAME))
      g_array_insert_vals (types, types->len - 1,
                           &(WeftPaneType){ domain->pane->name, domain->pane->title,
                                            WEFT_PANES_LISTS, TRUE, domain->pane->applies_to,
                                            .tables = domain->pane },
                           1);
  return (const WeftPaneType *) types->data;
}

GtkWidget *
weft_pane_type_create (const WeftPaneType *self, WeftDocument *document)
{
  return self->create != NULL ? self->create (document)
                              : weft_domain_pane_new (self->tables, document);
}

gboolean
weft_pane_type_applies_to (const WeftPaneType *self, const WeftTrace *trace)
{
  return self->applies_to == NULL || (trace != NULL && self->applies_to (trace));
}

const char *
weft_pane_group_get_title (WeftPaneGroup group)
{
  static const char *const titles[WEFT_N_PANE_GROUPS] = { N_ ("Details"), N_ ("Why"),
                                                          N_ ("Summary"), N_ ("Lists") };

  return _ (titles[group]);
}
