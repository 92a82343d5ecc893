/* SPDX-License-Identifier: MIT */

#define ZLIB_CONST

#include "import/input/weft-unpacker.h"

#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define XZ_MEMORY_LIMIT ((guint64) 1 << 30)
#define ZSTD_WINDOW_BITS_LIMIT 30
#define ZLIB_OR_GZIP_HEADER (MAX_WBITS + 32)
#define OUTPUT_STEP ((guint) 256 << 10)

struct _WeftUnpacker
{
  WeftCompression packing;
  WeftStep last_step;
  union
  {
    z_stream zlib;
    lzma_stream xz;
    ZSTD_DCtx *zstd;
  };
};

WeftUnpacker *
weft_unpacker_new (WeftCompression packing)
{
  g_autoptr (WeftUnpacker) self = g_new0 (WeftUnpacker, 1);
  gboolean is_ready;

  self->packing = packing;
  if (packing == WEFT_PACKED_ZLIB)
    is_ready = inflateInit2 (&self->zlib, ZLIB_OR_GZIP_HEADER) == Z_OK;
  else if (packing == WEFT_PACKED_XZ)
    is_ready = lzma_stream_decoder (&self->xz, XZ_MEMORY_LIMIT, LZMA_CONCATENATED) == LZMA_OK;
  else
    is_ready = (self->zstd = ZSTD_createDCtx ()) != NULL
               && !ZSTD_isError (ZSTD_DCtx_setParameter (self->zstd, ZSTD_d_windowLogMax,
                                                         ZSTD_WINDOW_BITS_LIMIT));
  return is_ready ? g_steal_pointer (&self) : NULL;
}

void
weft_unpacker_free (WeftUnpacker *self)
{
  if (self->packing == WEFT_PACKED_ZLIB)
    inflateEnd (&self->zlib);
  else if (self->packing == WEFT_PACKED_XZ)
    lzma_end (&self->xz);
  else
    ZSTD_freeDCtx (self->zstd);
  g_free (self);
}

static WeftStep
step_zlib (WeftUnpacker *self, WeftTransfer *transfer)
{
  z_stream *stream = &self->zlib;
  int status;

  /* Tapes and dd pad the last member with zeros. */
  if (self->last_step == WEFT_STEP_BETWEEN && transfer->in.length > 0
      && transfer->in.data[0] == '\0')
    {
      while (transfer->in.length > 0 && transfer->in.data[0] == '\0')
        weft_transfer_advance (transfer, 1, 0);
      return WEFT_STEP_BETWEEN;
    }

  /* gzip files may be joined end to end. */
  if (self->last_step == WEFT_STEP_BETWEEN)
    inflateReset (stream);

  stream->next_in = (const Bytef *) transfer->in.data;
  stream->avail_in = (uInt) transfer->in.length;
  stream->next_out = (Bytef *) transfer->out;
  stream->avail_out = (uInt) transfer->room;
  status = inflate (stream, Z_NO_FLUSH);
  weft_transfer_advance (transfer, transfer->in.length - stream->avail_in,
                         transfer->room - stream->avail_out);
  return status == Z_OK           ? WEFT_STEP_INSIDE
         : status == Z_STREAM_END ? WEFT_STEP_BETWEEN
         : status == Z_MEM_ERROR  ? WEFT_STEP_NO_MEMORY
                                  : WEFT_STEP_DAMAGED;
}

static WeftStep
step_xz (lzma_stream *stream, WeftTransfer *transfer)
{
  lzma_ret status;

  stream->next_in = (const guint8 *) transfer->in.data;
  stream->avail_in = transfer->in.length;
  stream->next_out = (guint8 *) transfer->out;
  stream->avail_out = transfer->room;
  status = lzma_code (stream, transfer->is_last ? LZMA_FINISH : LZMA_RUN);
  weft_transfer_advance (transfer, transfer->in.length - stream->avail_in,
                         transfer->room - stream->avail_out);
  return status == LZMA_OK           ? WEFT_STEP_INSIDE
         : status == LZMA_STREAM_END ? WEFT_STEP_BETWEEN
         : status == LZMA_MEM_ERROR  ? WEFT_STEP_NO_MEMORY
                                     : WEFT_STEP_DAMAGED;
}

static WeftStep
step_zstd (ZSTD_DCtx *context, WeftTransfer *transfer)
{
  ZSTD_inBuffer in = { transfer->in.data, transfer->in.length, 0 };
  ZSTD_outBuffer out = { transfer->out, transfer->room, 0 };
  gsize status = ZSTD_decompressStream (context, &out, &in);

  weft_transfer_advance (transfer, in.pos, out.pos);
  if (ZSTD_getErrorCode (status) == ZSTD_error_memory_allocation)
    return WEFT_STEP_NO_MEMORY;
  return status == 0             ? WEFT_STEP_BETWEEN
         : ZSTD_isError (status) ? WEFT_STEP_DAMAGED
                                 : WEFT_STEP_INSIDE;
}

WeftStep
weft_unpacker_step (WeftUnpacker *self, WeftTransfer *transfer)
{
  return self->last_step = self->packing == WEFT_PACKED_ZLIB ? step_zlib (self, transfer)
                           : self->packing == WEFT_PACKED_XZ ? step_xz (&self->xz, transfer)
                                                             : step_zstd (self->zstd, transfer);
}

/* Steps until the block ends, the room does, or nothing moves. */
static WeftStep
run (WeftUnpacker *self, WeftTransfer *transfer)
{
  for (;;)
    {
      gsize left = transfer->in.length + transfer->room;
      WeftStep step = weft_unpacker_step (self, transfer);

      if (step >= WEFT_STEP_DAMAGED || (step == WEFT_STEP_BETWEEN && transfer->in.length == 0))
        return step;
      if (transfer->room == 0 || transfer->in.length + transfer->room == left)
        return transfer->room == 0 ? WEFT_STEP_INSIDE : WEFT_STEP_DAMAGED;
    }
}

gboolean
weft_unpack (WeftCompression packing, WeftText packed, gsize most, GByteArray *out)
{
  g_autoptr (WeftUnpacker) self = weft_unpacker_new (packing);
  WeftTransfer transfer = { packed, TRUE };
  WeftStep step = WEFT_STEP_INSIDE;

  while (self != NULL && step == WEFT_STEP_INSIDE && out->len < most)
    {
      g_byte_array_set_size (out, out->len + OUTPUT_STEP);
      transfer.out = (char *) out->data + out->len - OUTPUT_STEP;
      transfer.room = OUTPUT_STEP;
      step = run (self, &transfer);
      g_byte_array_set_size (out, out->len - (guint) transfer.room);
    }
  return step == WEFT_STEP_BETWEEN;
}

gboolean
weft_unpack_exactly (WeftCompression packing, WeftText packed, char *out, gsize size)
{
  /* Making an unpacker costs a tenth of unpacking one of trace.dat's chunks with it. */
  static GPrivate last = G_PRIVATE_INIT ((GDestroyNotify) weft_unpacker_free);
  WeftUnpacker *self = g_private_get (&last);
  WeftTransfer transfer = { packed, TRUE, out, size };

  if (self == NULL || self->packing != packing || self->last_step != WEFT_STEP_BETWEEN)
    g_private_replace (&last, self = weft_unpacker_new (packing));
  return self != NULL && run (self, &transfer) == WEFT_STEP_BETWEEN && transfer.room == 0;
}
