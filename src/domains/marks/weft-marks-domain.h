/* SPDX-License-Identifier: MIT */

/* What programs say of their own work: slices, counters, flows and frames. */

#pragma once

#include "model/weft-domain.h"

extern const WeftDecoder weft_mark_decoder;
extern const WeftDecoder weft_program_decoder;

extern const WeftMarkerKind weft_vsync_markers;

void weft_find_slice_harms (WeftHarmSearch *search);
/* Those, as corrected by the user's deadlines for slices. */
void weft_find_marks_harms (WeftHarmSearch *search);
void weft_find_outlier_harms (WeftHarmSearch *search);
