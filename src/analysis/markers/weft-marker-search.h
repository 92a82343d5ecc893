/* SPDX-License-Identifier: MIT */

/* What the functions of a WeftMarkerKind work with.
 *
 * They run on any thread, each kind with a search of its own. The search owns its results, and
 * borrows the trace and the options. */

#pragma once

#include "analysis/markers/weft-marker-options.h"
#include "analysis/weft-facts.h"

/* The search for one kind. */
struct _WeftMarkerSearch
{
  WeftTrace *trace;
  const WeftMarkerOptions *options;
  gint64 budget; /* 0 if there is none */
  GCancellable *cancellable;
  const WeftMarkerKind *kind;
  GArray *found;
  GStringChunk *texts;
  char *caveat;              /* why the result is incomplete; may be NULL */
  gboolean lacks_subject;    /* the frames or events to check are not in the trace */
  gboolean has_applied_rule; /* a required rule had something to look at */
  GError *error;             /* of the first required rule that is wrong */
};

static inline gboolean
weft_marker_search_should_continue (const WeftMarkerSearch *self)
{
  return !g_cancellable_is_cancelled (self->cancellable);
}

/* Copies the marker's strings, and sets its kind to that of the search. */
void weft_marker_search_add (WeftMarkerSearch *self, WeftMarker marker);
/* Takes `caveat`. Only the first one of a search is kept. */
void weft_marker_search_warn (WeftMarkerSearch *self, char *caveat);
/* A warning, or critical if the cost is far over the budget. */
WeftSeverity weft_marker_search_get_severity (const WeftMarkerSearch *self, gint64 cost);

typedef void (*WeftSpanFunc) (WeftMarkerSearch *search, const WeftSpan *span, gpointer data);

/* Calls `func` for each span that is longer than the budget, can be trusted, and is in one of
 * `states` (a bit for each WeftState). Goes thread by thread, in order of time. */
void weft_marker_search_long_spans (WeftMarkerSearch *self, guint states, WeftSpanFunc func,
                                    gpointer data);

void weft_marker_search_long_task_spans (WeftMarkerSearch *self, guint states, WeftSpanFunc func,
                                         gpointer data);

static inline gboolean
weft_span_is_open (const WeftSpan *self, const WeftTrace *trace)
{
  return self->index + 1 == weft_trace_view_track (trace, self->track).length;
}

/* A stall that never ended is not exact, but is at least as long as it looks. */
static inline gboolean
weft_span_can_be_trusted (const WeftSpan *self, const WeftTrace *trace)
{
  /* Where only a wake-up shows that a thread slept, both ends of that sleep are still recorded. */
  if (self->state == WEFT_STATE_UNKNOWN && weft_trace_has_trait (trace, WEFT_TRAIT_NO_END_STATES))
    {
      WeftSpan run;

      return weft_span_get (trace, self->track, self->index - 1, &run) && run.exact;
    }
  return self->exact
         || (weft_span_is_open (self, trace) && weft_trace_trusts_off_cpu (trace, self->range));
}
