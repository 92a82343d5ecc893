/* SPDX-License-Identifier: MIT */

#include "domains/block/weft-block-domain.h"

#include "analysis/weft-facts.h"

#include <glib/gi18n.h>

#define SECTOR_SIZE 512

const WeftLaneKindInfo weft_block_slices = {
  "block", WEFT_SLICES_ARE_ASYNC | WEFT_SLICES_NEED_ALL_CPUS | WEFT_ROWS_START_FOLDED, N_ ("Disks")
};

static const WeftBlockRequest *
find_request (const WeftTrace *trace, const WeftSpan *slice)
{
  guint64 end = weft_block_count_requests_before (trace, slice->range.start + 1);

  for (guint64 i = weft_block_count_requests_before (trace, slice->range.start); i < end; i++)
    if (weft_block_get_request (trace, i)->lane == slice->track.index)
      return weft_block_get_request (trace, i);
  return NULL;
}

static WeftFacts *
facts_of_span (const WeftTrace *trace, const WeftSpan *span)
{
  const WeftBlockRequest *request =
      span->track.type == WEFT_TRACK_LANE && span->state == WEFT_STATE_RUNNING
          ? find_request (trace, span)
          : NULL;
  WeftFacts *facts;

  if (request == NULL)
    return NULL;

  facts = weft_facts_of_lane_span (trace, span);
  if (request->thread != WEFT_NO_THREAD)
    weft_facts_take (facts, _ ("Thread"), weft_dup_thread_title (trace, request->thread));
  if (request->n_sectors > 0)
    weft_facts_take (
        facts, _ ("Size"),
        g_format_size_full ((guint64) request->n_sectors * SECTOR_SIZE, G_FORMAT_SIZE_IEC_UNITS));
  if (request->inserted != WEFT_UNKNOWN)
    weft_facts_take (facts, _ ("Queued before issue"),
                     weft_dup_duration (trace, request->issued - request->inserted, TRUE));
  if (request->error != WEFT_UNKNOWN && request->error != 0)
    weft_facts_add (facts, _ ("Failed with errno"),
                    weft_number_format (weft_number_of (request->error)).text);
  return facts;
}

static gboolean
has_requests (const WeftTrace *trace)
{
  return weft_block_count_requests (trace) > 0;
}

static const WeftPanePage page = { &weft_block_table, N_ ("Requests"), "latency_ns" };
static const WeftPaneInfo pane = { "block", N_ ("Disks"), has_requests,
                                   WEFT_LIST (WeftPanePage, &page) };

const WeftDomain weft_block_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &weft_block_decoder),
  .data_size = sizeof (WeftBlockData),
  .lane_kinds = WEFT_LIST (WeftLaneKindInfo, &weft_block_slices),
  .tables = WEFT_LIST (WeftTable, &weft_block_table),
  .pane = &pane,
  .facts_of_span = facts_of_span,
  .dup_awaited_device = weft_block_dup_awaited_device,
  .find_device_user = weft_block_find_device_user,
};
