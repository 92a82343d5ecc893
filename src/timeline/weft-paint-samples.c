/* SPDX-License-Identifier: MIT */

/* A tick for each sample, at the foot of its thread's row. */

#include "model/weft-sample.h"
#include "timeline/weft-painter-private.h"

void
weft_painter_paint_samples (WeftPainter *self, WeftThreadId thread, int y, int height)
{
  const WeftView *view = &self->view;
  WeftRange range = weft_view_get_range (view);
  WeftSampleRange rest = weft_trace_find_thread_samples (view->trace, thread,
                                                         (WeftRange){ range.start, range.end + 1 });

  /* Each step passes all the samples of one column of pixels. */
  while (rest.first < rest.end)
    {
      gint64 time = weft_trace_get_thread_sample (view->trace, rest.first)->time;
      int x = (int) weft_view_time_to_x (view, time);

      weft_canvas_fill (self->canvas, x, y, 1, height, self->theme.accent);
      rest = weft_trace_skip_thread_samples (view->trace, rest,
                                             MAX (weft_view_x_to_time (view, x + 1), time + 1));
    }
}
