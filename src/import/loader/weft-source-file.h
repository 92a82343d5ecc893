/* SPDX-License-Identifier: MIT */

/* The file behind a cached trace. It is held open, and read only if something needs an event's text
 * or fields. Any thread may use it. */

#pragma once

#include "import/loader/weft-loader.h"

typedef struct _WeftSourceFile WeftSourceFile;

/* NULL unless it is a plain file that can be read. */
WeftSourceFile *weft_source_file_open (GFile *file, const WeftReadOptions *options);
void weft_source_file_free (WeftSourceFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftSourceFile, weft_source_file_free)

/* The cache key: a hash of everything that affects the loaded trace. */
const char *weft_source_file_get_key (const WeftSourceFile *self);
GFile *weft_source_file_get_file (const WeftSourceFile *self);

/* Fails if it has been written to since it was opened. */
gboolean weft_source_file_check (const WeftSourceFile *self, GError **error);

/* Freeing the returned source frees `self`. */
WeftEventSource *weft_source_file_as_source (WeftSourceFile *self);

/* The build makes it, and it changes with any of the code that decides what a loaded trace holds.
 */
extern const char weft_cache_version[];
