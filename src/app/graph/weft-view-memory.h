/* SPDX-License-Identifier: MIT */

/* Gives a graph the view and the pinned rows that its notes have, and from then on saves them. */

#pragma once

#include "app/graph/weft-graph.h"
#include "notes/weft-notebook.h"

typedef struct _WeftViewMemory WeftViewMemory;

/* The notebook has been read, and is that of the graph's trace. */
WeftViewMemory *weft_view_memory_new (WeftGraph *graph, WeftNotebook *notebook);
/* Saves what has not been saved. */
void weft_view_memory_free (WeftViewMemory *self);

/* Saves the view now. */
void weft_view_memory_flush (WeftViewMemory *self);
/* Unless it `forces`, the view of a user who has zoomed already is left alone. */
void weft_view_memory_restore (WeftViewMemory *self, const WeftNotes *notes, gboolean forces);
