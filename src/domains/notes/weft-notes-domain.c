/* SPDX-License-Identifier: MIT */

#include "domains/notes/weft-notes-domain.h"

const WeftDomain weft_notes_domain = {
  .marker_kinds =
      WEFT_LIST (WeftMarkerKind, &weft_period_markers, &weft_rule_markers, &weft_bookmark_markers),
};
