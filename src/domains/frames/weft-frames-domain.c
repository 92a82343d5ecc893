/* SPDX-License-Identifier: MIT */

#include "domains/frames/weft-frames-domain.h"

#include "analysis/weft-facts.h"

#include <glib/gi18n.h>

const WeftLaneKindInfo weft_frame_slices = { "app-frame", WEFT_SLICES_ARE_DERIVED
                                                              | WEFT_SLICES_HAVE_DEADLINES
                                                              | WEFT_ROWS_COME_FIRST };

static WeftFacts *
facts_of_span (const WeftTrace *trace, const WeftSpan *span)
{
  const WeftAppFrame *frame = weft_slice_table_find (trace, &weft_frames_domain, span);
  WeftFacts *facts;

  if (frame == NULL)
    return NULL;

  facts = weft_facts_of_lane_span (trace, span);
  if (frame->deadline != WEFT_UNKNOWN)
    {
      gint64 overrun = frame->row.range.end - frame->deadline;

      weft_facts_take (facts, overrun > 0 ? _ ("Past its deadline by") : _ ("Time to spare"),
                       weft_dup_duration (trace, ABS (overrun), TRUE));
      weft_facts_take (facts, _ ("Time allowed"), weft_dup_duration (trace, frame->period, TRUE));
    }
  if (frame->jank > 1)
    weft_facts_take (facts, _ ("Kind of jank"), weft_frame_dup_jank (frame));
  if (frame->row.thread != WEFT_NO_THREAD)
    weft_facts_take (facts, _ ("UI thread"), weft_dup_thread_title (trace, frame->row.thread));
  if (frame->render_thread != WEFT_NO_THREAD)
    weft_facts_take (facts, _ ("Render thread"),
                     weft_dup_thread_title (trace, frame->render_thread));
  weft_facts_take (facts, frame->is_from_timeline ? _ ("Layer") : _ ("Slice"),
                   weft_dup_printable (weft_trace_get_string (trace, frame->name)));
  weft_facts_make_last_minor (facts);
  return facts;
}

static GArray *
list_why_parts (const WeftTrace *trace, const WeftSpan *span)
{
  const WeftAppFrame *frame = weft_slice_table_find (trace, &weft_frames_domain, span);

  return frame != NULL ? weft_frame_list_parts (frame, trace) : NULL;
}

static gboolean
has_frames (const WeftTrace *trace)
{
  return weft_slice_table_count (trace, &weft_frames_domain) > 0;
}

static const WeftPanePage frames_page = { &weft_frames_table, N_ ("Frames"), "duration_ns",
                                          .bar_column = "duration_ns", .late_column = "late" };
static const WeftPanePage totals_page = { &weft_frame_totals_table, N_ ("By App"), "late" };
static const WeftPaneInfo pane = { "frames", N_ ("Frames"), has_frames,
                                   WEFT_LIST (WeftPanePage, &frames_page, &totals_page) };

const WeftDomain weft_frames_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &weft_frame_decoder),
  .data_size = sizeof (WeftSliceTable),
  .lane_kinds = WEFT_LIST (WeftLaneKindInfo, &weft_frame_slices),
  .marker_kinds = WEFT_LIST (WeftMarkerKind, &weft_late_frame_markers),
  .tables = WEFT_LIST (WeftTable, &weft_frames_table, &weft_frame_totals_table),
  .pane = &pane,
  .facts_of_span = facts_of_span,
  .list_why_parts = list_why_parts,
  .find_harms = weft_find_frame_harms,
};
