/* SPDX-License-Identifier: MIT */

/* Each CPU's frequency and idle state, and the clusters that the CPUs form. */

#pragma once

#include "import/decode/weft-decoder.h"
#include "model/weft-cpu-info.h"

extern const WeftDomain weft_power_domain;
extern const WeftTable weft_cpus_table;

/* `cpus` is of WeftCpuInfo, with what the trace declares. Fills in the rest. `declared_max` says
 * that `max_khz` is the hardware's, and not only a limit that was seen. */
void weft_find_clusters (const WeftTrace *trace, GArray *cpus, gboolean declared_max);

void weft_find_slow_core_harms (WeftHarmSearch *search);
