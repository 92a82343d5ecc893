/* SPDX-License-Identifier: MIT */

/* Slices that repeat steadily, or that the user named as frames, and that outlasted their period.
 */

#include "analysis/weft-priority.h"
#include "analysis/weft-rhythm.h"
#include "analysis/weft-slice-walk.h"
#include "domains/marks/weft-marks-domain.h"

#include <glib/gi18n.h>

#define MOST_RHYTHMS 8
/* A slice that often outlasts its period is no deadline's. */
#define MOST_LATE_SHARE 4

typedef enum
{
  NAMED_BY_USER,
  CALLED_FRAME,
  ONLY_STEADY,
} Standing;

gboolean
weft_slice_name_has_stem (const char *name, gconstpointer stem)
{
  return g_str_equal (name, stem)
         || weft_text_is (weft_slice_name_get_stem (weft_text_of (name)), stem);
}

GArray *
weft_list_slices_of_stem (WeftHarmSearch *search, const char *stem)
{
  g_auto (WeftSliceWalk) walk = weft_slice_walk (
      search->trace, weft_lane_kind_is_marked, weft_slice_name_has_stem, stem, search->cancellable);
  GArray *slices = g_array_new (FALSE, FALSE, sizeof (WeftSpan));
  WeftSpan slice;

  while (weft_slice_walk_next (&walk, &slice))
    if (slice.exact)
      g_array_append_val (slices, slice);
  return slices;
}

WeftHarm
weft_harm_of_late_slice (const WeftTrace *trace, WeftHarmKind kind, const GArray *slices,
                         guint index, gint64 allowed)
{
  const WeftSpan *all = (const WeftSpan *) slices->data, *slice = all + index;
  WeftHarm harm = weft_harm_new (trace, kind, weft_work_of_slice (trace, slice));

  harm.cost -= allowed;
  if (weft_overrun_is_critical (harm.cost, allowed))
    harm.severity = WEFT_SEVERITY_CRITICAL;
  harm.allowed = allowed;
  harm.name = weft_trace_get_string (trace, slice->value.of_slice.name);
  for (guint i = 1; i <= WEFT_NORMAL_WORK_REACH && harm.n_normal < WEFT_MAX_NORMAL_WORKS; i++)
    {
      const WeftSpan *other = i <= index ? slice - i : i < slices->len ? all + i : slice;

      if (weft_range_length (other->range) <= allowed)
        harm.normal[harm.n_normal++] = weft_work_of_slice (trace, other);
    }
  return harm;
}

static void
add_late_slice (WeftHarmSearch *search, const GArray *slices, guint index, gint64 period,
                Standing standing)
{
  WeftHarm harm = weft_harm_of_late_slice (
      search->trace, standing == ONLY_STEADY ? WEFT_HARM_MISSED_PERIOD : WEFT_HARM_LATE_FRAME,
      slices, index, period);

  if (standing == ONLY_STEADY)
    {
      harm.needs = WEFT_HARM_IF_AWAKE;
      harm.severity = WEFT_SEVERITY_WARNING;
      if (harm.cost < MAX (period, search->budget)
          || weft_thread_get_urgency (search->trace, harm.work.thread, harm.work.range.start)
                 == WEFT_URGENCY_BACKGROUND)
        return;
    }
  else if (harm.cost < period / 4 && standing != NAMED_BY_USER)
    harm.severity = WEFT_SEVERITY_INFO;
  weft_harm_search_add (search, &harm);
}

static gboolean
judge (WeftHarmSearch *search, const char *stem, gint64 period, Standing standing)
{
  g_autoptr (GArray) slices = weft_list_slices_of_stem (search, stem);
  guint n_late = 0;

  for (guint i = 0; i < slices->len; i++)
    n_late += weft_range_length (g_array_index (slices, WeftSpan, i).range) > period;
  if (slices->len == 0 || (standing != NAMED_BY_USER && n_late > slices->len / MOST_LATE_SHARE))
    return FALSE;

  for (guint i = 0; i < slices->len; i++)
    {
      WeftWork work = weft_work_of_slice (search->trace, &g_array_index (slices, WeftSpan, i));
      gint64 late = MAX (weft_range_length (work.range) - period, 0);

      if (standing != ONLY_STEADY)
        weft_harm_search_count (
            search, &(WeftJudgedWork){ WEFT_HARM_LATE_FRAME, work,
                                       weft_trace_get_thread_process (search->trace, work.thread),
                                       .late = late });
      if (late > 0)
        add_late_slice (search, slices, i, period, standing);
    }
  if (standing != ONLY_STEADY)
    weft_harm_search_add_checked (
        search, g_strdup_printf (ngettext ("%s frame (“%s”)", "%s frames (“%s”)", slices->len),
                                 weft_format_count (slices->len).text,
                                 weft_harm_search_quote (search, stem)));
  return TRUE;
}

void
weft_find_slice_harms (WeftHarmSearch *search)
{
  const WeftMarkerOptions *options = weft_markers_get_options (search->markers);
  g_autoptr (GArray) rhythms = NULL;
  gboolean has_frames = FALSE;

  if (options->frames != NULL && options->period > 0)
    {
      judge (search, options->frames, options->period, NAMED_BY_USER);
      return;
    }

  rhythms = weft_find_rhythms (search->trace, search->cancellable);
  for (guint i = 0; i < MIN (rhythms->len, MOST_RHYTHMS) && !search->knows_subject; i++)
    {
      const WeftRhythm *rhythm = &g_array_index (rhythms, WeftRhythm, i);
      gboolean is_frame = !has_frames && strcasestr (rhythm->name, "frame") != NULL;

      has_frames |=
          judge (search, rhythm->name, rhythm->period, is_frame ? CALLED_FRAME : ONLY_STEADY)
          && is_frame;
    }
  if (!search->knows_subject)
    weft_find_outlier_harms (search);
}
