/* SPDX-License-Identifier: MIT */

/* The functions that Why and incidents name. Any thread may call these, and frees the strings.
 *
 * A result is a few names, caller first: "rebuild_glyph_cache → rasterize_glyph". It is NULL if the
 * trace has no such stacks, or if no function stands out. */

#pragma once

#include "analysis/flame/weft-flame.h"

typedef struct
{
  char *names;
  guint n_samples; /* in the first of them */
  guint n_all;
  gboolean has_grown;     /* it was chosen against normal work */
  gboolean lacks_symbols; /* the first of the names is only an address */
} WeftHotFunction;

/* Where most of the samples of `parts` are, or most of those beyond the samples of `normal`, which
 * may be NULL. Both are of WeftFlamePart. */
WeftHotFunction weft_find_hot_function (WeftTrace *trace, const GArray *parts,
                                        const GArray *normal);

/* Whether both name a function, and not the same one. */
gboolean weft_hot_functions_differ (const WeftHotFunction *a, const WeftHotFunction *b);

/* The kernel's function that a sleep began in, by its stack. The trace owns it. May be NULL. */
const char *weft_span_find_kernel_function (const WeftTrace *trace, const WeftSpan *sleep);

/* Where the thread slept for most of the time that it slept in `ranges`, which is of WeftRange: the
 * program's function, and then the kernel's. */
char *weft_dup_blocking_function (const WeftTrace *trace, WeftThreadId thread,
                                  const GArray *ranges);
/* Whether such a text, which may be NULL, has only one of the two. */
gboolean weft_blocking_function_is_partial (const char *names);
