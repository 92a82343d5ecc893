/* SPDX-License-Identifier: MIT */

/* One file, loading in the background or loaded. Dropping it cancels the load.
 *
 * "changed" is emitted several times a second while it loads, and once when it has finished.
 * "cache-failed" may follow, with a GError. */

#pragma once

#include "config.h"
#include "model/weft-trace.h"

#include <gio/gio.h>

#define WEFT_DEMO_URI "resource://" WEFT_RESOURCE_PATH "/demo"
#define WEFT_TYPE_DOCUMENT (weft_document_get_type ())

G_DECLARE_FINAL_TYPE (WeftDocument, weft_document, WEFT, DOCUMENT, GObject)

/* `encoding` is of text, and NULL for the usual. */
WeftDocument *weft_document_new (GFile *file, const char *encoding);
GFile *weft_document_get_file (WeftDocument *self);
/* Stops loading, and keeps what has been read. */
void weft_document_cancel (WeftDocument *self);

char *weft_document_dup_title (WeftDocument *self);
/* NULL before the first event. It is replaced if the file turns out to be out of order. */
WeftTrace *weft_document_get_trace (WeftDocument *self);
gboolean weft_document_is_loading (WeftDocument *self);
/* From 0 to 1, or -1 if it is not known. */
double weft_document_get_progress (WeftDocument *self);
/* Why there is no trace, once loading is over. */
const GError *weft_document_get_error (WeftDocument *self);
