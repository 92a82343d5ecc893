/* SPDX-License-Identifier: MIT */

/* Slices of the chosen name that outlast the period. */

#include "analysis/markers/weft-marker-search.h"
#include "analysis/weft-slice-walk.h"
#include "analysis/weft-why-words.h"
#include "domains/frames/weft-frames-domain.h"

#include <glib/gi18n.h>

#define CRITICAL_PERIODS 3

static gboolean
is_frame (const char *name, gconstpointer chosen)
{
  return g_str_equal (name, chosen)
         || weft_text_is (weft_slice_name_get_stem (weft_text_of (name)), chosen);
}

static void
add_late_frame (WeftMarkerSearch *search, const WeftSpan *slice, gint64 period)
{
  g_autoptr (GArray) parts = weft_span_list_why_parts (search->trace, slice);
  g_autoptr (WeftWhy) why =
      parts->len > 0 ? weft_why_new_for_parts (search->trace, parts, search->cancellable) : NULL;
  g_autofree char *verdict = why != NULL ? weft_why_dup_verdict (why) : NULL;
  g_autofree char *name = weft_dup_slice_name (search->trace, slice->value);
  g_autofree char *fact = NULL, *sentence = NULL;
  WeftMarker marker = weft_marker_over (slice->range);
  WeftLabel duration = weft_format_duration (marker.cost, weft_trace_get_clock (search->trace));

  marker.is_open = weft_span_is_open (slice, search->trace);
  marker.severity =
      marker.cost / CRITICAL_PERIODS >= period ? WEFT_SEVERITY_CRITICAL : WEFT_SEVERITY_WARNING;
  if (why != NULL && why->shares->len > 0)
    {
      const WeftReason *reason = &g_array_index (why->shares, WeftShare, 0).reason;

      marker.victim = why->thread;
      marker.culprit = reason->is_unsure ? WEFT_NO_THREAD : reason->culprit;
      marker.cpu = (guint16) reason->cpu;
    }
  fact = g_strdup_printf (marker.is_open ? _ ("%s had not ended after %s") : _ ("%s took %s"), name,
                          duration.text);
  sentence = g_strjoin (": ", fact, verdict, NULL);
  marker.detail = sentence;
  weft_marker_search_add (search, marker);
}

static void
find_platform_frames (WeftMarkerSearch *search)
{
  for (guint64 i = 0; i < weft_slice_table_count (search->trace, &weft_frames_domain)
                      && weft_marker_search_should_continue (search);
       i++)
    {
      const WeftAppFrame *frame = weft_slice_table_get (search->trace, &weft_frames_domain, i);
      WeftSubject subject = weft_slice_row_get_subject (&frame->row);
      WeftSpan slice;

      if (weft_frame_missed_own_deadline (frame) && subject.kind == WEFT_SUBJECT_SPAN
          && weft_span_get (search->trace, subject.track, subject.index, &slice))
        add_late_frame (search, &slice, frame->period);
    }
}

static void
find_named_frames (WeftMarkerSearch *search)
{
  const WeftMarkerOptions *options = search->options;
  g_auto (WeftSliceWalk) walk = weft_slice_walk (search->trace, weft_lane_kind_is_marked, is_frame,
                                                 options->frames, search->cancellable);
  gboolean any = FALSE;
  WeftSpan slice;

  if (options->period == 0)
    return;

  for (; weft_slice_walk_next (&walk, &slice); any = TRUE)
    if (weft_range_length (slice.range) > options->period
        && weft_span_can_be_trusted (&slice, search->trace))
      add_late_frame (search, &slice, options->period);
  search->lacks_subject = !any;
  if (!any)
    weft_marker_search_warn (search,
                             g_strdup_printf (_ ("No slice is called “%s”"), options->frames));
}

static void
find (WeftMarkerSearch *search)
{
  if (search->options->frames != NULL)
    find_named_frames (search);
  else
    find_platform_frames (search);
}

const WeftMarkerKind weft_late_frame_markers = {
  "late-frame",
  N_ ("Late frame"),
  find,
  .flags = WEFT_MARKERS_USE_FRAMES,
};
