/* SPDX-License-Identifier: MIT */

/* Threads that keep a rhythm, such as audio and control loops, found with no marks. A cycle lasts
 * from one of their periodic wake-ups until they sleep for the next. */

#pragma once

#include "analysis/incidents/weft-harm.h"
#include "import/decode/weft-decoder.h"
#include "model/weft-slice-table.h"

typedef struct
{
  WeftSliceRow row;
  gint64 period;
  gint64 interval; /* since the cycle before began, or 0 for the first */
  gint64 latency;  /* from the wake-up until it ran */
  guint cpu;       /* of the interrupt that woke it, or WEFT_NO_CPU */
} WeftCycle;

static inline gint64
weft_cycle_get_lateness (const WeftCycle *self)
{
  return MAX (weft_range_length (self->row.range) - self->period, 0);
}

extern const WeftDomain weft_cycles_domain;
extern const WeftTable weft_cycles_table;
extern const WeftTable weft_cycle_totals_table;

/* Appends a WeftCycle for each, if the thread keeps a rhythm. With a `period` that is not 0, each
 * wake-up begins a cycle, steady or not. */
void weft_thread_find_cycles (const WeftTrace *trace, WeftThreadId thread, gint64 period,
                              GArray *cycles);
/* Of a GArray of WeftCycle for each thread that has any. The caller frees it. */
GPtrArray *weft_cycles_split_by_thread (const WeftTrace *trace);

void weft_find_cycle_harms (WeftHarmSearch *search);
