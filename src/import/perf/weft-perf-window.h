/* SPDX-License-Identifier: MIT */

/* Buffered reading of a perf.data's records. A record's *place* is its offset in the file or, if it
 * was compressed, the file's size plus its offset in all that was unpacked.
 *
 * A window starts zeroed, and is for one thread at a time. */

#pragma once

#include "import/input/weft-byte-source.h"

typedef struct
{
  WeftByteSource *file;
  guint64 file_size;
  WeftByteSource *unpacked; /* may be NULL */
} WeftPerfStores;

typedef struct
{
  char *bytes;
  gsize capacity;
  guint64 start; /* the place of the first byte */
  gsize length;
} WeftPerfWindow;

void weft_perf_window_clear (WeftPerfWindow *self);

/* Holds `size` bytes from `place` on, or as many as there are. `again` is for after the load: see
 * weft_byte_source_read_again(). */
gboolean weft_perf_window_move (WeftPerfWindow *self, const WeftPerfStores *stores, guint64 place,
                                gsize size, gboolean again, GError **error);

/* What it holds from `place` on, which may be nothing. */
static inline WeftText
weft_perf_window_peek (const WeftPerfWindow *self, guint64 place)
{
  guint64 skipped = place - self->start;

  return skipped < self->length ? (WeftText){ self->bytes + skipped, self->length - skipped }
                                : (WeftText){ "", 0 };
}
