/* SPDX-License-Identifier: MIT */

/* The phase letters of Chrome's events, which Perfetto's legacy events share. */

#pragma once

#include "model/weft-lane.h"

/* Weft's exports give this category to what it works out itself, such as findings. */
#define WEFT_DERIVED_CATEGORY "weft.derived"
/* And this one to a slice that has none, since some viewers need one. */
#define WEFT_NO_CATEGORY "weft"

/* And under this key they give, in nanoseconds, what was taken off all times. */
#define WEFT_ORIGIN_KEY "weftOriginNs"

/* Two events of their scheduling text. The first shows that its writer is on its CPU. From the
 * second on nothing is known of the CPU, and a switch to idle right after it is only for others. */
#define WEFT_SEEN_EVENT "weft_seen"
#define WEFT_UNKNOWN_EVENT "weft_unknown"

/* The names of the types of event, by phase. */
extern const char *const weft_phase_names[WEFT_N_PHASES];

/* Fills in the phase and where the record goes. It already has its writer, name and category.
 * `id` is as the event gave it; with `is_local` it holds only within the process. FALSE for a
 * letter that is not shown. */
gboolean weft_chrome_phase_apply (WeftProgramRecord *record, char letter, guint64 id,
                                  gboolean is_local);

gboolean weft_chrome_phase_is_known (char letter);

#define WEFT_CLOCK_SYNC_EVENT "trace_event_clock_sync"

/* Of a slice that has a `bind_id`. */
static inline WeftPhase
weft_chrome_get_flow_phase (gboolean flows_in, gboolean flows_out)
{
  return !flows_in   ? WEFT_PHASE_FLOW_START
         : flows_out ? WEFT_PHASE_FLOW_STEP
                     : WEFT_PHASE_FLOW_BRANCH;
}
