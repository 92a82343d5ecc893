/* SPDX-License-Identifier: MIT */

/* A line of `perf script`: a tracepoint, a sample, or one of perf's own records. Any of its columns
 * but the time may be left out. Any thread may call these. */

#pragma once

#include "import/text/weft-event-line.h"

/* Sets the writer from "comm 410" or "comm 400/410". FALSE if `task` does not end with a tid. */
gboolean weft_perf_line_set_task (WeftEventLine *line, WeftText task);
/* Sets the name and the payload from all that follows the colon of the time. */
gboolean weft_perf_line_set_event (WeftEventLine *line, WeftText rest);
/* For a line that does not have the usual "comm 410 [001] 50.000100:". */
gboolean weft_perf_line_parse (WeftText text, WeftEventLine *line);
