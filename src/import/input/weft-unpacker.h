/* SPDX-License-Identifier: MIT */

/* Decompression, of whole files and of blocks within them. All that precedes a fault is kept, which
 * is why this does not go through libarchive: it drops its last buffer.
 *
 * The caller owns the buffers. An unpacker is for one thread at a time. */

#pragma once

#include "base/weft-text.h"

typedef enum
{
  WEFT_PACKED_NOT,
  WEFT_PACKED_ZLIB, /* with a zlib or a gzip header */
  WEFT_PACKED_ZSTD,
  WEFT_PACKED_XZ,
} WeftCompression;

typedef enum
{
  WEFT_STEP_INSIDE,  /* the stream goes on */
  WEFT_STEP_BETWEEN, /* the input may end here */
  WEFT_STEP_DAMAGED,
  WEFT_STEP_NO_MEMORY,
} WeftStep;

/* Bytes on their way from one buffer to another. */
typedef struct
{
  WeftText in;
  gboolean is_last; /* no input follows `in` */
  char *out;
  gsize room;
} WeftTransfer;

static inline void
weft_transfer_advance (WeftTransfer *self, gsize consumed, gsize produced)
{
  self->in = weft_text_after (self->in, consumed);
  self->out += produced;
  self->room -= produced;
}

typedef struct _WeftUnpacker WeftUnpacker;

/* NULL if there is not enough memory. */
WeftUnpacker *weft_unpacker_new (WeftCompression packing);
void weft_unpacker_free (WeftUnpacker *self);
WeftStep weft_unpacker_step (WeftUnpacker *self, WeftTransfer *transfer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftUnpacker, weft_unpacker_free)

/* Appends what it can of a block, up to about `most` bytes. FALSE unless that was all of it. */
gboolean weft_unpack (WeftCompression packing, WeftText packed, gsize most, GByteArray *out);

/* FALSE unless exactly `size` bytes come out. */
gboolean weft_unpack_exactly (WeftCompression packing, WeftText packed, char *out, gsize size);
