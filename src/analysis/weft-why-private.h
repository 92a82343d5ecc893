/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/weft-why.h"

/* Of two WeftReason. */
gboolean weft_reasons_equal (gconstpointer first, gconstpointer second);
/* Makes the shares from the steps. */
void weft_why_sum_shares (WeftWhy *self);
