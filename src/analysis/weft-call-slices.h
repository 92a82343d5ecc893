/* SPDX-License-Identifier: MIT */

/* Questions about the nested slices that a thread marks. Any thread may ask. */

#pragma once

#include "model/weft-span.h"

/* The outermost slice that starts first within `range`. */
gboolean weft_thread_find_first_call (const WeftTrace *trace, WeftThreadId thread, WeftRange range,
                                      WeftSpan *slice);

/* The name, less any number at its end, of the deepest slices that cover over half of `ranges`, or
 * NULL. With `n_levels` over 1 their parents come first, as in "major GC › mark". `ranges` is of
 * WeftRange, in order. The caller frees the name. */
char *weft_thread_dup_main_call (const WeftTrace *trace, WeftThreadId thread, const GArray *ranges,
                                 guint n_levels);
