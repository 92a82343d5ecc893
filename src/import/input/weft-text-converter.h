/* SPDX-License-Identifier: MIT */

/* Stores whose bytes are another store's, decompressed or converted. Each returns a new store,
 * which holds a reference to the one that it reads. Any thread may call these. */

#pragma once

#include "import/input/weft-store.h"
#include "import/input/weft-unpacker.h"

/* Reads `packed` from `offset` on. */
WeftStore *weft_filter_unpack (WeftStore *packed, WeftPacking packing, guint64 offset,
                               GError **error);
WeftStore *weft_filter_to_utf8 (WeftStore *encoded, const char *encoding, GError **error);

#define WEFT_NO_BREAK_SPACE "\xc2\xa0"

/* UTF-8 text with each no-break space made a plain one. */
WeftStore *weft_filter_no_break_spaces (WeftStore *text, GError **error);
