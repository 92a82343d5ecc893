/* SPDX-License-Identifier: MIT */

/* Explains a spike from the tracer's own events, which are all that rtla records. */

#pragma once

#include "analysis/incidents/weft-harm.h"

/* A WeftSplitFunc. */
void weft_split_by_noise (const WeftTrace *trace, const WeftHarm *harm, GArray *delays);
