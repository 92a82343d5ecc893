/* SPDX-License-Identifier: MIT */

/* What Why is asked about a view's selection, so that the pane and a report give one answer.
 *
 * For one thread at a time. A question borrows the view's trace. */

#pragma once

#include "timeline/weft-view.h"

typedef struct
{
  WeftTrace *trace;
  WeftThreadId thread;
  WeftRange range;   /* empty if there is nothing to explain */
  GArray *parts;     /* of a selected slice, in place of the thread and the range; may be NULL */
  const char *slice; /* its name; may be NULL */
} WeftWhyQuestion;

/* With a thread's row selected, it is about the thread's whole life. */
WeftWhyQuestion weft_view_dup_why_question (const WeftView *view);
void weft_why_question_clear (WeftWhyQuestion *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftWhyQuestion, weft_why_question_clear)

/* It blocks. NULL if there is nothing to explain, or it was cancelled. */
WeftWhy *weft_why_question_answer (const WeftWhyQuestion *self, GCancellable *cancellable);

/* FALSE unless the selected span is a slice. */
gboolean weft_view_get_selected_slice (const WeftView *view, WeftSpan *slice);
