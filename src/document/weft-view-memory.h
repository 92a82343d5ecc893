/* SPDX-License-Identifier: MIT */

/* Restores a document's view and pinned rows from its notes, and from then on saves them there. */

#pragma once

#include "document/weft-document.h"

typedef struct _WeftViewMemory WeftViewMemory;

/* The notebook has been read, and is that of the trace in view. */
WeftViewMemory *weft_view_memory_new (WeftDocument *document, WeftNotebook *notebook);
/* Saves what has not been saved. */
void weft_view_memory_free (WeftViewMemory *self);

/* Saves the view now. */
void weft_view_memory_flush (WeftViewMemory *self);
/* Without `force`, the view of a user who has zoomed already is left alone. */
void weft_view_memory_restore (WeftViewMemory *self, const WeftNotes *notes, gboolean force);
