/* SPDX-License-Identifier: MIT */

/* What a CPU's flags were when it wrote an event, in the letters that the kernel prints: "dNh2."
 * is interrupts off, a reschedule due, in a hardirq, and a preemption depth of 2.
 *
 * Any thread. Flags are passed by value. */

#pragma once

#include "base/weft-text.h"

#define WEFT_MAX_FLAGS 8

/* The bits of `common_flags` that mean the same in every kernel, and one that has since 5.17. */
#define WEFT_FLAG_IRQS_OFF 0x01
#define WEFT_FLAG_NEED_RESCHED 0x04
#define WEFT_FLAG_HARDIRQ 0x08
#define WEFT_FLAG_SOFTIRQ 0x10
#define WEFT_FLAG_PREEMPT_RESCHED 0x20
#define WEFT_FLAG_NMI 0x40
#define WEFT_FLAG_SOFTIRQS_OFF 0x80

typedef struct
{
  char letters[WEFT_MAX_FLAGS + 1]; /* empty if the format has none */
} WeftEventFlags;

/* From `common_flags` and `common_preempt_count`. Either may be WEFT_UNKNOWN. */
WeftEventFlags weft_event_flags_of_bits (gint64 bits, gint64 preempt_count);
/* From the word at the start of `text`. */
WeftEventFlags weft_event_flags_of_text (WeftText text);

/* "interrupts off, preemption off (depth 2)", or NULL if none is set. The caller frees it. */
char *weft_event_flags_dup_words (const WeftEventFlags *self);
