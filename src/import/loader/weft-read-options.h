/* SPDX-License-Identifier: MIT */

/* Keeping the options of a load for later. Any thread may call these. */

#pragma once

#include "import/weft-format.h"

/* The copy owns its strings, until it is cleared. */
WeftReadOptions weft_read_options_copy (const WeftReadOptions *self);
void weft_read_options_clear (WeftReadOptions *self);

/* Equal for options that give the same trace. The caller frees it. */
char *weft_read_options_dup_key (const WeftReadOptions *self);
