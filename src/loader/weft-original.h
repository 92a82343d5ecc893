/* SPDX-License-Identifier: MIT */

/* The file behind a cached trace. It is held open, and read only if something needs an event's text
 * or fields. Any thread may use it. */

#pragma once

#include "loader/weft-loader.h"

typedef struct _WeftOriginal WeftOriginal;

/* NULL unless it is a plain file that can be read. */
WeftOriginal *weft_original_open (GFile *file, const WeftReadOptions *options);
void weft_original_free (WeftOriginal *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftOriginal, weft_original_free)

/* Stands for all that decides what the file loads as. */
const char *weft_original_get_key (const WeftOriginal *self);
GFile *weft_original_get_file (const WeftOriginal *self);

/* Fails if it has been written to since it was opened. */
gboolean weft_original_check (const WeftOriginal *self, GError **error);

/* Freeing that frees this. */
WeftEventSource *weft_original_as_source (WeftOriginal *self);
