/* SPDX-License-Identifier: MIT */

#include "analysis/weft-why.h"
#include "domains/frames/weft-frames-domain.h"

char *
weft_frame_dup_jank (const WeftAppFrame *self)
{
  static const char *const names[] = {
    "None",
    "SurfaceFlinger Scheduling",
    "Prediction Error",
    "Display HAL",
    "SurfaceFlinger CPU Deadline Missed",
    "SurfaceFlinger GPU Deadline Missed",
    "App Deadline Missed",
    "Buffer Stuffing",
    "Unknown Jank",
    "SurfaceFlinger Stuffing",
    "Dropped Frame",
    "Non Animating",
    "App Resynced Jitter",
    "Display not ON",
    "ModeChange in progress",
    "PowerModeChange in progress",
  };
  GString *text = g_string_new (NULL);

  /* One layer may have had none, and another some. */
  for (guint bit = self->jank > 1; bit < G_N_ELEMENTS (names); bit++)
    if (self->jank >> bit & 1)
      g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", names[bit]);
  return g_string_free (text, text->len == 0);
}

/* With no marks, the UI thread hands the frame over by waking the thread called RenderThread. */
static void
find_rendering (WeftAppFrame *self, const WeftTrace *trace)
{
  guint64 end = weft_trace_count_wakeups_before (trace, self->row.range.end);

  for (guint64 i = weft_trace_count_wakeups_before (trace, self->row.range.start); i < end; i++)
    {
      WeftWakeup wakeup = weft_trace_get_wakeup (trace, i);

      if (wakeup.waker == self->row.thread
          && weft_trace_get_thread_process (trace, wakeup.thread) == self->row.process
          && g_strcmp0 (weft_trace_get_thread_name (trace, wakeup.thread, wakeup.time),
                        "RenderThread")
                 == 0)
        {
          self->render_thread = wakeup.thread;
          self->rendering.start = wakeup.time;
          return;
        }
    }
}

static void
add_part (GArray *parts, WeftThreadId thread, WeftRange *rest, gint64 end)
{
  WeftWhyPart part = { thread, { rest->start, CLAMP (end, rest->start, rest->end) } };

  if (part.range.end > part.range.start || parts->len == 0)
    g_array_append_val (parts, part);
  rest->start = part.range.end;
}

GArray *
weft_frame_list_parts (const WeftAppFrame *self, const WeftTrace *trace)
{
  GArray *parts = g_array_new (FALSE, FALSE, sizeof (WeftWhyPart));
  WeftAppFrame frame = *self;
  WeftRange rest = frame.row.range;
  gint64 work_end = frame.marked_end > 0 ? frame.marked_end : rest.end;

  if (frame.row.thread == WEFT_NO_THREAD)
    {
      frame.row.thread = weft_trace_get_main_thread (trace, frame.row.process);
      if (frame.row.thread == WEFT_NO_THREAD)
        return parts;
      find_rendering (&frame, trace);
    }

  add_part (parts, frame.row.thread, &rest,
            frame.render_thread != WEFT_NO_THREAD ? frame.rendering.start : work_end);
  if (frame.render_thread != WEFT_NO_THREAD)
    add_part (parts, frame.render_thread, &rest, work_end);
  add_part (parts, WEFT_NO_THREAD, &rest, rest.end);
  return parts;
}
