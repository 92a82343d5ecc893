/* SPDX-License-Identifier: MIT */

/* Who wrote the lines of a function_graph text that has no column for the task. The kernel then
 * only says when a CPU's writer changes, so chunks must be given in order. */

#pragma once

#include "import/input/weft-byte-source.h"
#include "import/text/weft-funcgraph-line.h"
#include "import/weft-batch.h"

/* It comes before the record at `index`. */
typedef struct
{
  gsize index;
  WeftFuncgraphHandover handover;
} WeftPlacedHandover;

typedef struct _WeftFuncgraphWriters WeftFuncgraphWriters;

WeftFuncgraphWriters *weft_funcgraph_writers_new (void);
void weft_funcgraph_writers_free (WeftFuncgraphWriters *self);
/* Only a CPU's first handover tells who wrote until then, so this looks through the whole text. */
void weft_funcgraph_writers_find_first (WeftFuncgraphWriters *self, WeftByteSource *store,
                                        char newline);
/* Replaces each WEFT_FUNCGRAPH_NO_TASK with the writer's tid, or with -1 if nothing tells it. */
void weft_funcgraph_writers_settle (WeftFuncgraphWriters *self, WeftBatch *batch,
                                    const GArray *handovers);
