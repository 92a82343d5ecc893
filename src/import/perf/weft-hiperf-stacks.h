/* SPDX-License-Identifier: MIT */

/* hiperf may keep call chains apart from their samples, as a tree of addresses for each process.
 * Such a sample has an empty chain, and ends with the number of its innermost node. */

#pragma once

#include "import/binary/weft-bytes.h"

typedef struct _WeftHiperfStacks WeftHiperfStacks;

/* NULL unless all of `feature` is such trees. */
WeftHiperfStacks *weft_hiperf_stacks_parse (WeftBytes feature);
void weft_hiperf_stacks_free (WeftHiperfStacks *self);

/* Writes at most `room` addresses, innermost first, and returns how many. */
gsize weft_hiperf_stacks_expand (const WeftHiperfStacks *self, gint32 pid, guint64 stack_id,
                                 guint64 *addresses, gsize room);
