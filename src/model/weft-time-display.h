/* SPDX-License-Identifier: MIT */

/* Formatting the times of a trace for display. Any thread may call these. */

#pragma once

#include "model/weft-trace.h"

/* How times are shown to people. Like the locale, it holds for the whole program. */

typedef enum
{
  WEFT_TIME_DISPLAY_CLOCK,
  WEFT_TIME_DISPLAY_OFFSET, /* from the first event */
} WeftTimeDisplay;

void weft_set_time_display (WeftTimeDisplay display);
/* The time that is shown as 0. */
gint64 weft_trace_get_time_origin (const WeftTrace *trace);
/* "3.466292 s" or "+0.568271 s". weft_parse_time() reads both back. */
WeftLabel weft_trace_format_time (const WeftTrace *trace, gint64 time);
