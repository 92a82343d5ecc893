/* SPDX-License-Identifier: MIT */

/* How long all CPUs together were idle, in many ranges at once. Summing each range on each CPU
 * would take quadratic time on a large machine.
 *
 * Any thread. Arguments are borrowed, and the caller frees what is returned. */

#pragma once

#include "model/weft-span.h"

/* Of gint64: one for each WeftRange in `ranges`. */
GArray *weft_trace_sum_idle_time (const WeftTrace *trace, const GArray *ranges);
