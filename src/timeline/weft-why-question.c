/* SPDX-License-Identifier: MIT */

#include "timeline/weft-why-question.h"

#include "timeline/weft-navigation.h"

gboolean
weft_view_get_selected_slice (const WeftView *view, WeftSpan *slice)
{
  return weft_view_get_selected_span (view, slice) && slice->track.type == WEFT_TRACK_LANE
         && weft_trace_get_lane (view->trace, slice->track.index).kind != WEFT_LANE_COUNTER
         && slice->state == WEFT_STATE_RUNNING;
}

WeftWhyQuestion
weft_view_dup_why_question (const WeftView *view)
{
  WeftWhyQuestion self = { view->trace, weft_view_get_selected_thread (view) };
  WeftSpan slice;

  if (self.thread == WEFT_NO_THREAD)
    return self;
  if (!weft_view_get_selected_range (view, &self.range))
    self.range = weft_trace_get_thread_life (view->trace, self.thread);
  if (weft_view_get_selected_slice (view, &slice))
    {
      self.parts = weft_span_list_why_parts (view->trace, &slice);
      self.slice = weft_trace_get_string (view->trace, slice.value.of_slice.name);
    }
  return self;
}

void
weft_why_question_clear (WeftWhyQuestion *self)
{
  g_clear_pointer (&self->parts, g_array_unref);
}

WeftWhy *
weft_why_question_answer (const WeftWhyQuestion *self, GCancellable *cancellable)
{
  if (weft_range_length (self->range) == 0)
    return NULL;
  return self->parts != NULL ? weft_why_new_for_parts (self->trace, self->parts, cancellable)
                             : weft_why_new (self->trace, self->thread, self->range, cancellable);
}
