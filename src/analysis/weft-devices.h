/* SPDX-License-Identifier: MIT */

/* Identifies the timer, interrupt or device that ended a sleep.
 *
 * Any thread. Arguments are borrowed, and the caller frees what is returned. */

#pragma once

#include "model/weft-span.h"

/* Of the kernel's own dev_t. */
#define WEFT_MINOR_BITS 20

/* Whether a wake-up's detail, which may be NULL, names one of the kernel's timers. */
gboolean weft_detail_is_timer (const char *detail);

/* Whether it may be an IPI that delivers a wake-up from another CPU. */
gboolean weft_detail_may_be_ipi (const char *detail);

/* The name of the device that a blocked thread waited for, if a domain can tell. Reads the file. */
char *weft_span_dup_awaited_device (const WeftTrace *trace, const WeftSpan *blocked,
                                    GError **error);
