/* SPDX-License-Identifier: MIT */

/* A storm of interrupts is harm by itself once it takes a good part of its CPU. */

#include "analysis/incidents/weft-harm.h"
#include "domains/irq/weft-irq-domain.h"

#define LEAST_SHARE 5

static void
storm_cb (const WeftMarker *marker, gpointer data)
{
  WeftHarmSearch *search = data;
  WeftHarm harm =
      weft_harm_new (search->trace, WEFT_HARM_SYSTEM, (WeftWork){ marker->range, WEFT_NO_THREAD });

  if (marker->cost < MAX (weft_range_length (marker->range) / LEAST_SHARE, search->budget))
    return;
  harm.cost = marker->cost;
  harm.cpu = marker->cpu;
  harm.known_delay =
      (WeftDelay){ WEFT_DELAY_INTERRUPTS, WEFT_NO_THREAD, marker->detail, marker->cost,
                   marker->range,         WEFT_NO_THREAD, marker->cpu };
  weft_harm_search_add (search, &harm);
}

void
weft_find_storm_harms (WeftHarmSearch *search)
{
  weft_markers_query (search->markers, WEFT_KIND (&weft_storm_markers), WEFT_RANGE_ALL,
                      WEFT_EVERY_MARKER, storm_cb, search);
}
