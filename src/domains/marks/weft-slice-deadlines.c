/* SPDX-License-Identifier: MIT */

/* Slices that the user gave a limit. That word replaces whatever was inferred for them. */

#include "analysis/incidents/weft-harm.h"
#include "analysis/weft-slice-walk.h"
#include "domains/marks/weft-marks-domain.h"

#include <glib/gi18n.h>

#define CRITICAL_RATIO 3

static gboolean
has_stem (const char *name, gconstpointer stem)
{
  return g_str_equal (name, stem)
         || weft_text_is (weft_slice_name_get_stem (weft_text_of (name)), stem);
}

static void
drop_inferred (GArray *harms, guint first, const char *stem)
{
  guint n_kept = first;

  for (guint i = first; i < harms->len; i++)
    {
      const WeftHarm *harm = &g_array_index (harms, WeftHarm, i);

      if (harm->name == NULL || !has_stem (harm->name, stem))
        g_array_index (harms, WeftHarm, n_kept++) = *harm;
    }
  g_array_set_size (harms, n_kept);
}

static void
add_late_slice (WeftHarmSearch *search, const GArray *slices, guint index,
                const WeftSliceDeadline *deadline)
{
  const WeftSpan *all = (const WeftSpan *) slices->data, *slice = all + index;
  WeftHarm harm =
      weft_harm_new (search->trace,
                     strcasestr (deadline->slice, "frame") != NULL ? WEFT_HARM_LATE_FRAME
                                                                   : WEFT_HARM_MISSED_PERIOD,
                     weft_work_of_slice (search->trace, slice));

  if (harm.cost / CRITICAL_RATIO >= deadline->allowed)
    harm.severity = WEFT_SEVERITY_CRITICAL;
  harm.cost -= deadline->allowed;
  harm.allowed = deadline->allowed;
  harm.name = weft_trace_get_string (search->trace, slice->value.of_slice.name);
  for (guint i = 1; i <= WEFT_NORMAL_WORK_REACH && harm.n_normal < WEFT_MAX_NORMAL_WORKS; i++)
    {
      const WeftSpan *other = i <= index ? slice - i : i < slices->len ? all + i : slice;

      if (weft_range_length (other->range) <= deadline->allowed)
        harm.normal[harm.n_normal++] = weft_work_of_slice (search->trace, other);
    }
  weft_harm_search_add (search, &harm);
}

static void
judge (WeftHarmSearch *search, const WeftSliceDeadline *deadline)
{
  g_auto (WeftSliceWalk) walk = weft_slice_walk (search->trace, weft_lane_kind_is_marked, has_stem,
                                                 deadline->slice, search->cancellable);
  g_autoptr (GArray) slices = g_array_new (FALSE, FALSE, sizeof (WeftSpan));
  g_autofree char *name = weft_dup_printable_name (deadline->slice);
  WeftSpan slice;

  while (weft_slice_walk_next (&walk, &slice))
    if (slice.exact)
      g_array_append_val (slices, slice);
  for (guint i = 0; i < slices->len; i++)
    if (weft_range_length (g_array_index (slices, WeftSpan, i).range) > deadline->allowed)
      add_late_slice (search, slices, i, deadline);
  if (slices->len > 0)
    weft_harm_search_add_checked (
        search, g_strdup_printf (ngettext ("%s slice “%s” against your deadline",
                                           "%s slices “%s” against your deadline", slices->len),
                                 weft_format_count (slices->len).text, name));
}

void
weft_find_marks_harms (WeftHarmSearch *search)
{
  const GArray *deadlines = weft_markers_get_options (search->markers)->slice_deadlines;
  guint first = search->harms->len;

  weft_find_slice_harms (search);
  for (guint i = 0; i < deadlines->len; i++)
    drop_inferred (search->harms, first, g_array_index (deadlines, WeftSliceDeadline, i).slice);
  for (guint i = 0; i < deadlines->len; i++)
    if (g_array_index (deadlines, WeftSliceDeadline, i).allowed > 0)
      judge (search, &g_array_index (deadlines, WeftSliceDeadline, i));
}
