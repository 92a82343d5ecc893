/* SPDX-License-Identifier: MIT */

/* Slices that the user gave a limit. That word replaces whatever was inferred for them. */

#include "domains/marks/weft-marks-domain.h"

#include <glib/gi18n.h>

static void
drop_inferred (GArray *harms, guint first, const char *stem)
{
  guint n_kept = first;

  for (guint i = first; i < harms->len; i++)
    {
      const WeftHarm *harm = &g_array_index (harms, WeftHarm, i);

      if (harm->name == NULL || !weft_slice_name_has_stem (harm->name, stem))
        g_array_index (harms, WeftHarm, n_kept++) = *harm;
    }
  g_array_set_size (harms, n_kept);
}

static void
judge (WeftHarmSearch *search, const WeftSliceDeadline *deadline)
{
  g_autoptr (GArray) slices = weft_list_slices_of_stem (search, deadline->slice);
  WeftHarmKind kind = strcasestr (deadline->slice, "frame") != NULL ? WEFT_HARM_LATE_FRAME
                                                                    : WEFT_HARM_MISSED_PERIOD;

  for (guint i = 0; i < slices->len; i++)
    if (weft_range_length (g_array_index (slices, WeftSpan, i).range) > deadline->allowed)
      {
        WeftHarm harm = weft_harm_of_late_slice (search->trace, kind, slices, i, deadline->allowed);

        weft_harm_search_add (search, &harm);
      }
  if (slices->len > 0)
    weft_harm_search_add_checked (
        search, g_strdup_printf (ngettext ("%s slice “%s” against your deadline",
                                           "%s slices “%s” against your deadline", slices->len),
                                 weft_format_count (slices->len).text,
                                 weft_harm_search_quote (search, deadline->slice)));
  else
    weft_harm_search_add_unused_deadline (search, deadline->slice);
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
