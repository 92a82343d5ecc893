/* SPDX-License-Identifier: MIT */

/* What programs say of their own work: slices, counters, flows and frames. */

#pragma once

#include "analysis/incidents/weft-harm.h"
#include "model/weft-domain.h"

extern const WeftDecoder weft_mark_decoder;
extern const WeftDecoder weft_program_decoder;

extern const WeftMarkerKind weft_vsync_markers;

/* Whether `name` is `stem`, with or without a trailing number. */
gboolean weft_slice_name_has_stem (const char *name, gconstpointer stem);
/* Of WeftSpan: the exact slices that a program marked with such a name. */
GArray *weft_list_slices_of_stem (WeftHarmSearch *search, const char *stem);
/* For one of `slices` that outlasted `allowed`, with some that did not as its normal work. */
WeftHarm weft_harm_of_late_slice (const WeftTrace *trace, WeftHarmKind kind, const GArray *slices,
                                  guint index, gint64 allowed);

void weft_find_slice_harms (WeftHarmSearch *search);
/* Those, as corrected by the user's deadlines for slices. */
void weft_find_marks_harms (WeftHarmSearch *search);
void weft_find_outlier_harms (WeftHarmSearch *search);
