/* SPDX-License-Identifier: MIT */

#pragma once

#include "import/weft-format.h"

/* What `hitrace --raw` writes, on Linux or on HongMeng. */
extern const WeftFormat weft_hitrace_format;
/* The container of OpenHarmony's profiler, with its ftrace and hilog plugins. */
extern const WeftFormat weft_profiler_format;
