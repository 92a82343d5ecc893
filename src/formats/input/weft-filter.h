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
