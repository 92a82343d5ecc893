/* SPDX-License-Identifier: MIT */

#include "domains/irq/weft-irq-domain.h"

const WeftDomain weft_irq_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &weft_noise_decoder),
  .marker_kinds = WEFT_LIST (WeftMarkerKind, &weft_storm_markers),
  .find_harms = weft_find_storm_harms,
};
