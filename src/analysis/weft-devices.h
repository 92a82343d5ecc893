/* SPDX-License-Identifier: MIT */

/* What ended a sleep that no thread ended. */

#pragma once

#include "model/weft-span.h"

/* Of the kernel's own dev_t. */
#define WEFT_MINOR_BITS 20

/* Whether a wake-up's detail, which may be NULL, names one of the kernel's timers. */
gboolean weft_detail_is_timer (const char *detail);

/* Whether it may be the interrupt by which another CPU hands a wake-up over. */
gboolean weft_detail_may_be_relay (const char *detail);

/* The block device, as "254,16", to which the thread sent a request just before it blocked, or
 * which completed one just before it was woken. NULL if there is none. Reads the file. */
char *weft_span_dup_block_device (const WeftTrace *trace, const WeftSpan *blocked, GError **error);
