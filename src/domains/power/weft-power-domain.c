/* SPDX-License-Identifier: MIT */

/* Each CPU's frequency and idle state. These events name a CPU, which need not be the one that
 * wrote them, so they cannot be decoded in the first phase. */

#include "import/decode/weft-decoder.h"

typedef struct
{
  WeftLaneWriter frequency[WEFT_MAX_CPUS];
  WeftLaneWriter idle[WEFT_MAX_CPUS];
} Power;

static inline void
sample (WeftLaneWriter *lanes, WeftScope *scope, const char *name, gint64 value)
{
  guint64 cpu = (guint64) scope->record->power.cpu;

  if (cpu >= WEFT_MAX_CPUS)
    return;
  if (G_UNLIKELY (lanes[cpu].stored == NULL))
    lanes[cpu] = weft_lane_writer (scope->trace, WEFT_LANE_COUNTER, WEFT_OWNER_CPU, (guint32) cpu,
                                   weft_trace_intern (scope->trace, weft_text_of (name)));
  weft_lane_writer_sample (&lanes[cpu], scope->trace, scope->record->time, weft_number_of (value));
}

static void
on_frequency (gpointer state, WeftScope *scope)
{
  sample (((Power *) state)->frequency, scope, WEFT_COUNTER_FREQUENCY, scope->record->power.state);
}

static void
on_idle (gpointer state, WeftScope *scope)
{
  sample (((Power *) state)->idle, scope, WEFT_COUNTER_IDLE,
          weft_idle_state_of (scope->record->power.state));
}

static const WeftDecoder decoder = {
  .state_size = sizeof (Power),
  .handlers = {
    [WEFT_RECORD_FREQUENCY] = on_frequency,
    [WEFT_RECORD_IDLE] = on_idle,
  },
};

const WeftDomain weft_power_domain = { .decoders = WEFT_LIST (WeftDecoder, &decoder) };
