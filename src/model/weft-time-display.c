/* SPDX-License-Identifier: MIT */

#include "model/weft-time-display.h"

static _Atomic WeftTimeDisplay time_display;

void
weft_set_time_display (WeftTimeDisplay display)
{
  g_return_if_fail (display <= WEFT_TIME_DISPLAY_OFFSET);

  time_display = display;
}

gint64
weft_trace_get_time_origin (const WeftTrace *trace)
{
  return time_display == WEFT_TIME_DISPLAY_OFFSET ? weft_trace_get_range (trace).start : 0;
}

WeftLabel
weft_trace_format_time (const WeftTrace *trace, gint64 time)
{
  gint64 origin = weft_trace_get_time_origin (trace);
  WeftLabel label = { "+" };

  if (origin == 0 || time < origin)
    return weft_format_time (time, weft_trace_get_clock (trace));
  g_strlcat (label.text, weft_format_time (time - origin, weft_trace_get_clock (trace)).text,
             sizeof label.text);
  return label;
}
