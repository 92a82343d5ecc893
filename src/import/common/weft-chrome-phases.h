/* SPDX-License-Identifier: MIT */

/* The phase letters of Chrome's events, which Perfetto's legacy events share. */

#pragma once

#include "model/weft-lane.h"

/* Weft's exports give this category to what it works out itself, such as findings. */
#define WEFT_DERIVED_CATEGORY "weft.derived"
/* A slice of this category says that the exported trace had been read only in part. */
#define WEFT_PARTIAL_CATEGORY "weft.partial"
/* Exports give this category to a slice that has none, since some viewers need one. */
#define WEFT_NO_CATEGORY "weft"

/* Exports store under this key the nanoseconds that were subtracted from all times. */
#define WEFT_ORIGIN_KEY "weftOriginNs"

/* Two events in an export's scheduling text. The first shows that its thread is on its CPU. The
 * second makes the CPU's state unknown; a switch to idle right after it is only for other
 * viewers. */
#define WEFT_SEEN_EVENT "weft_seen"
#define WEFT_UNKNOWN_EVENT "weft_unknown"
/* The ends of a time for which the CPU's events were lost. The second has the fields `lost`, which
 * is 0 if they were not counted, and `overwritten`. */
#define WEFT_GAP_START_EVENT "weft_gap_start"
#define WEFT_GAP_END_EVENT "weft_gap_end"
/* chrome://tracing takes no priority below 0 and no unknown state. This has the true `prev_prio`,
 * `prev_state` and `next_prio` of the switch that follows it. */
#define WEFT_TRUE_SWITCH_EVENT "weft_next_switch"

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
