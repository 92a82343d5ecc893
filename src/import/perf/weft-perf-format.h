/* SPDX-License-Identifier: MIT */

#pragma once

#include "import/weft-format.h"

/* perf.data, as perf, simpleperf and hiperf write it. */
extern const WeftFormat weft_perf_format;
