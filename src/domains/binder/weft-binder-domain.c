/* SPDX-License-Identifier: MIT */

#include "domains/binder/weft-binder-domain.h"

#include "analysis/weft-facts.h"
#include "model/weft-wait.h"

#include <glib/gi18n.h>

static const WeftWaitKind call_wait = {
  "binder",
  N_ ("%s was in a call to %s, served by %s"),
  N_ ("%s was in a call to %s"),
  N_ ("%s waited for a free binder thread to take its call to %s, while %s served another"),
};

const WeftLaneKindInfo weft_binder_slices = { "binder", WEFT_SLICES_ARE_DERIVED,
                                              .wait = &call_wait };

static WeftFacts *
facts_of_span (const WeftTrace *trace, const WeftSpan *span)
{
  const WeftBinderCall *call = weft_slice_table_find (trace, &weft_binder_domain, span);
  WeftFacts *facts;

  if (call == NULL)
    return NULL;

  facts = weft_facts_of_lane_span (trace, span);
  weft_facts_add (facts, _ ("Binder call"),
                  call->is_oneway ? _ ("One-way")
                  : call->has_end ? _ ("Answered")
                                  : _ ("The trace has no answer to it"));
  weft_facts_take (facts, _ ("Client"), weft_dup_thread_title (trace, call->row.thread));
  if (call->server != WEFT_NO_THREAD)
    {
      weft_facts_take (facts, _ ("Server"), weft_dup_thread_title (trace, call->server));
      weft_facts_take (
          facts, _ ("Received after"),
          weft_dup_duration (trace, call->serving.start - call->row.range.start, TRUE));
    }
  if (call->queued_until > 0)
    weft_facts_take (facts, _ ("No free thread for"),
                     weft_dup_duration (trace, call->queued_until - call->row.range.start, TRUE));
  if (call->serving.end != WEFT_UNKNOWN)
    weft_facts_take (facts, _ ("Served in"),
                     weft_dup_duration (trace, weft_range_length (call->serving), TRUE));
  return facts;
}

static gboolean
has_calls (const WeftTrace *trace)
{
  return weft_slice_table_count (trace, &weft_binder_domain) > 0;
}

static const WeftPanePage page = { &weft_binder_table, N_ ("Calls"), "duration_ns" };
static const WeftPaneInfo pane = { "binder", N_ ("Binder"), has_calls,
                                   WEFT_LIST (WeftPanePage, &page) };

const WeftDomain weft_binder_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &weft_binder_decoder),
  .data_size = sizeof (WeftSliceTable),
  .lane_kinds = WEFT_LIST (WeftLaneKindInfo, &weft_binder_slices),
  .tables = WEFT_LIST (WeftTable, &weft_binder_table),
  .pane = &pane,
  .facts_of_span = facts_of_span,
};
