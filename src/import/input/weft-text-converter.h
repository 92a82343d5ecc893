/* SPDX-License-Identifier: MIT */

/* Stores whose bytes are another store's, decompressed or converted. Each returns a new store,
 * which holds a reference to the one that it reads. Any thread may call these. */

#pragma once

#include "import/input/weft-byte-source.h"
#include "import/input/weft-unpacker.h"

/* Reads `packed` from `offset` on. */
WeftByteSource *weft_byte_source_unpack (WeftByteSource *packed, WeftCompression packing,
                                         guint64 offset, GError **error);
WeftByteSource *weft_byte_source_to_utf8 (WeftByteSource *encoded, const char *encoding,
                                          GError **error);

#define WEFT_NO_BREAK_SPACE "\xc2\xa0"

/* UTF-8 text with each no-break space made a plain one. */
WeftByteSource *weft_byte_source_replace_no_break_spaces (WeftByteSource *text, GError **error);
