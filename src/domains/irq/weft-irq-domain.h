/* SPDX-License-Identifier: MIT */

/* Interrupts and softirqs. Their entries and exits are decoded with each CPU's own events, in
 * import/decode, since every event's context depends on them. */

#pragma once

#include "model/weft-domain.h"

extern const WeftDecoder weft_noise_decoder;
extern const WeftMarkerKind weft_storm_markers;

void weft_find_storm_harms (WeftHarmSearch *search);
