/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/weft-facts.h"

/* Takes `title`. */
WeftFacts *weft_facts_new (char *title);
/* Takes `value`. */
void weft_facts_take (WeftFacts *self, const char *label, char *value);
void weft_facts_add (WeftFacts *self, const char *label, const char *value);
void weft_facts_make_last_minor (WeftFacts *self);
void weft_facts_add_times (WeftFacts *self, const WeftTrace *trace, WeftRange range);
char *weft_dup_duration (const WeftTrace *trace, gint64 duration, gboolean exact);

void weft_facts_add_process (WeftFacts *self, const WeftTrace *trace, WeftThreadId thread);

WeftFacts *weft_facts_of_lane_span (const WeftTrace *trace, const WeftSpan *span);
WeftFacts *weft_facts_of_lane (const WeftTrace *trace, WeftLaneId lane);
