/* SPDX-License-Identifier: MIT */

#include "domains/sched/weft-sched-domain.h"

const WeftDomain weft_sched_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &weft_lifetime_decoder, &weft_wakeup_decoder,
                         &weft_switch_decoder, &weft_state_decoder, &weft_nr_running_decoder),
  .marker_kinds =
      WEFT_LIST (WeftMarkerKind, &weft_wakeup_latency_markers, &weft_starvation_markers,
                 &weft_inversion_markers, &weft_io_wait_markers, &weft_blocked_markers,
                 &weft_idle_while_waiting_markers, &weft_churn_markers, &weft_lost_events_markers),
  .find_harms = weft_find_stall_harms,
};
