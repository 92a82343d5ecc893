/* SPDX-License-Identifier: MIT */

/* Writing DTrace logs, and reading the answers of simulated ones. */

#pragma once

#include "weft-answers.h"

/* `line` starts with its time in decimal microseconds, and has ";" for a tab. */
void weft_dtrace_append_line (GString *log, const char *line);

/* Loads a log of such lines. The array ends with NULL. */
WeftTrace *weft_dtrace_load_lines (const char *const *lines);

#define weft_dtrace_load(...) weft_dtrace_load_lines ((const char *const[]){ __VA_ARGS__, NULL })

/* The rows of `topic`, changed to match Weft's tables: what never ended ends with the trace, and
 * idle is left out. `answers` owns them. */
JsonArray *weft_dtrace_get_topic (JsonObject *answers, const char *topic, const WeftTrace *trace);
