/* SPDX-License-Identifier: MIT */

/* What the `common_flags` of a binary event say. Any thread may call these. */

#pragma once

#include "model/weft-event-flags.h"
#include "model/weft-kernel-threads.h"
#include "model/weft-record.h"

static inline WeftContext
weft_context_of_flags (gint64 flags)
{
  WeftContext outside = flags & WEFT_FLAG_SOFTIRQ ? WEFT_CONTEXT_SOFTIRQ : WEFT_CONTEXT_TASK;

  if (G_UNLIKELY (flags == WEFT_UNKNOWN))
    return WEFT_CONTEXT_UNKNOWN;
  return flags & (WEFT_FLAG_HARDIRQ | WEFT_FLAG_NMI) ? WEFT_CONTEXT_IRQ : outside;
}

/* HongMeng leaves a wake-up's flags blank whatever ran, and its idle writes under a tid of its own.
 * Linux does neither, so its records stay as they are. */
static inline void
weft_record_correct_hongmeng (WeftRecord *record, gint64 flags)
{
  if (flags == 0 && weft_record_kind_is_wakeup (record->kind))
    record->context = WEFT_CONTEXT_UNKNOWN;
  if (weft_text_has_prefix (record->comm, WEFT_HARMONY_IDLE))
    record->tid = 0;
}
