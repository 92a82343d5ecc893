/* SPDX-License-Identifier: MIT */

/* Unpacking a block that is in memory and does not say how large it will be. */

#pragma once

#include "base/weft-text.h"

/* Each appends what it can, up to `most` bytes, and says whether that was all of a sound stream.
 * The first takes a zlib or a gzip header. */
gboolean weft_inflate (WeftText packed, gsize most, GByteArray *out);
gboolean weft_unzstd (WeftText packed, gsize most, GByteArray *out);
