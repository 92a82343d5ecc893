/* SPDX-License-Identifier: MIT */

#include "formats/input/weft-inflate.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#define STEP ((guint) 256 << 10)
#define ZLIB_OR_GZIP_HEADER (MAX_WBITS + 32)

gboolean
weft_inflate (WeftText packed, gsize most, GByteArray *out)
{
  z_stream stream = { (const Bytef *) packed.data, (uInt) packed.length };
  int status = inflateInit2 (&stream, ZLIB_OR_GZIP_HEADER);

  while (status == Z_OK && out->len < most)
    {
      stream.next_out = g_byte_array_set_size (out, out->len + STEP)->data + out->len - STEP;
      stream.avail_out = STEP;
      status = inflate (&stream, Z_NO_FLUSH);
      g_byte_array_set_size (out, out->len - stream.avail_out);
    }
  inflateEnd (&stream);
  return status == Z_STREAM_END;
}

gboolean
weft_unzstd (WeftText packed, gsize most, GByteArray *out)
{
  ZSTD_DCtx *context = ZSTD_createDCtx ();
  ZSTD_inBuffer in = { packed.data, packed.length };
  gsize status = 1;

  for (gboolean is_full = TRUE; context != NULL && !ZSTD_isError (status)
                                && (in.pos < in.size || (is_full && status != 0))
                                && out->len < most;)
    {
      guint length = out->len;
      ZSTD_outBuffer room = { g_byte_array_set_size (out, length + STEP)->data + length, STEP };

      status = ZSTD_decompressStream (context, &room, &in);
      is_full = room.pos == STEP;
      g_byte_array_set_size (out, length + (guint) room.pos);
    }
  ZSTD_freeDCtx (context);
  return status == 0 && in.pos == in.size;
}
