/* SPDX-License-Identifier: MIT */

/* All that the files of one binary say about its code: the names, what was inlined, and how to find
 * a frame's caller. Addresses are those that it was linked for. */

#pragma once

#include "import/symbols/weft-symbol-search.h"

#include <elfutils/libdw.h>

typedef struct _WeftProgramImage WeftProgramImage;

/* Takes the files, of which there must be one. `search` finds the DWARF that they share with
 * others. */
WeftProgramImage *weft_program_image_new (WeftFoundFiles *files, WeftSymbolSearch *search);
void weft_program_image_free (WeftProgramImage *self);

/* FALSE if no code lies there. A kernel module's offsets count from the start of its code. */
gboolean weft_program_image_to_address (const WeftProgramImage *self, guint64 file_offset,
                                        guint64 *address);
/* 0 if there is none. Ask before the first name. */
guint64 weft_program_image_get_address (const WeftProgramImage *self, const char *name);
/* Appends WeftText, innermost first, which the image owns. FALSE if there are none. */
gboolean weft_program_image_find_names (WeftProgramImage *self, guint64 address, GArray *names);
/* NULL if there is none. The caller frees it with free(). */
Dwarf_Frame *weft_program_image_dup_frame (const WeftProgramImage *self, guint64 address);
