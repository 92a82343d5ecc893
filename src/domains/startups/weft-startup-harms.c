/* SPDX-License-Identifier: MIT */

#include "analysis/incidents/weft-harm.h"
#include "domains/startups/weft-startups-domain.h"

#include <glib/gi18n.h>

/* Android's aims for a start, and the times from which it calls one excessive. */
static const gint64 aims[] = { 500 * WEFT_MS, 500 * WEFT_MS, 200 * WEFT_MS, 150 * WEFT_MS };
static const gint64 limits[] = { 5000 * WEFT_MS, 5000 * WEFT_MS, 2000 * WEFT_MS, 1500 * WEFT_MS };

void
weft_find_startup_harms (WeftHarmSearch *search)
{
  guint64 n = weft_slice_table_count (search->trace, &weft_startups_domain);

  for (guint64 i = 0; i < n; i++)
    {
      const WeftStartup *startup = weft_slice_table_get (search->trace, &weft_startups_domain, i);
      WeftHarm harm = weft_harm_new (search->trace, WEFT_HARM_SLOW_STARTUP,
                                     (WeftWork){ startup->row.range, startup->row.thread,
                                                 weft_slice_row_get_subject (&startup->row) });

      harm.name = weft_trace_get_string (search->trace, startup->package);
      harm.allowed = aims[startup->kind];
      if (harm.cost >= limits[startup->kind])
        harm.severity = WEFT_SEVERITY_CRITICAL;
      /* A start within its aim is still slow if it mostly waited. */
      harm.needs = harm.cost < harm.allowed ? WEFT_HARM_IF_MOSTLY_IDLE : WEFT_HARM_ALWAYS;
      if (harm.needs == WEFT_HARM_ALWAYS)
        harm.cost = MAX (harm.cost - harm.allowed, 1);
      if (weft_range_length (harm.work.range) >= harm.allowed / 2)
        weft_harm_search_add (search, &harm);
      weft_harm_search_count (search,
                              &(WeftJudgedWork){ harm.kind, harm.work, harm.process, harm.name });
      g_hash_table_add (search->judged, GUINT_TO_POINTER (startup->row.thread));
    }
  if (n == 0)
    return;

  search->knows_subject = TRUE;
  weft_harm_search_add_checked (
      search,
      g_strdup_printf (ngettext ("%s app start", "%s app starts", n), weft_format_count (n).text));
}
