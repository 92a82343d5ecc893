/* SPDX-License-Identifier: MIT */

#include "domains/marks/weft-marks-domain.h"

const WeftDomain weft_marks_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &weft_mark_decoder, &weft_program_decoder),
  .marker_kinds = WEFT_LIST (WeftMarkerKind, &weft_vsync_markers),
  .find_harms = weft_find_slice_harms,
};
