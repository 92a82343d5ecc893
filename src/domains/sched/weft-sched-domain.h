/* SPDX-License-Identifier: MIT */

/* What ran on each CPU, and what each thread waited for. The other domains depend on this one. */

#pragma once

#include "model/weft-domain.h"

extern const WeftDecoder weft_lifetime_decoder;
extern const WeftDecoder weft_nr_running_decoder;
extern const WeftDecoder weft_state_decoder;
extern const WeftDecoder weft_switch_decoder;
extern const WeftDecoder weft_wakeup_decoder;

extern const WeftMarkerKind weft_blocked_markers;
extern const WeftMarkerKind weft_churn_markers;
extern const WeftMarkerKind weft_idle_while_waiting_markers;
extern const WeftMarkerKind weft_inversion_markers;
extern const WeftMarkerKind weft_io_wait_markers;
extern const WeftMarkerKind weft_lost_events_markers;
extern const WeftMarkerKind weft_starvation_markers;
extern const WeftMarkerKind weft_wakeup_latency_markers;

void weft_find_stall_harms (WeftHarmSearch *search);
void weft_find_overload_harms (WeftHarmSearch *search);
void weft_find_imbalance_harms (WeftHarmSearch *search);
void weft_find_caught_harm (WeftHarmSearch *search);
