/* SPDX-License-Identifier: MIT */

/* Stores whose bytes are another store's, decompressed or converted. */

#pragma once

#include "formats/input/weft-store.h"

/* Each reads `packed` from `offset` on. A cut or damaged stream keeps all that precedes the fault,
 * which is why these do not go through libarchive: it drops its last buffer. */
WeftStore *weft_filter_inflate (WeftStore *packed, guint64 offset, GError **error);
WeftStore *weft_filter_unxz (WeftStore *packed, guint64 offset, GError **error);
WeftStore *weft_filter_unzstd (WeftStore *packed, guint64 offset, GError **error);
WeftStore *weft_filter_to_utf8 (WeftStore *encoded, const char *encoding, GError **error);

#define WEFT_NO_BREAK_SPACE "\xc2\xa0"

/* UTF-8 text with each no-break space made a plain one. */
WeftStore *weft_filter_no_break_spaces (WeftStore *text, GError **error);
