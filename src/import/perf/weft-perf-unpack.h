/* SPDX-License-Identifier: MIT */

/* The records that `perf record -z` compresses. Each of the recorder's threads writes one zstd
 * stream, in pieces whose borders fall anywhere. */

#pragma once

#include "import/perf/weft-perf-file.h"

typedef struct
{
  guint64 place;
  guint32 size;
  gboolean starts_stream;
} WeftPerfPiece;

/* Unpacks each WeftPerfPiece into `stores.unpacked`, and appends to `spans` the WeftPerfSpan of
 * each stream. Damage ends its stream, and is reported as a problem. It blocks. */
gboolean weft_perf_file_unpack (WeftPerfFile *self, const GArray *pieces, GArray *spans,
                                GError **error);
