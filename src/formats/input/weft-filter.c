/* SPDX-License-Identifier: MIT */

#define ZLIB_CONST

#include "formats/input/weft-filter.h"

#include "base/weft-error.h"

#include <glib/gi18n.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define INPUT_SIZE ((gsize) 64 << 10)
#define XZ_MEMORY_LIMIT ((guint64) 1 << 30)
#define ZSTD_WINDOW_BITS_LIMIT 30
#define ZLIB_OR_GZIP_HEADER (MAX_WBITS + 32)

typedef enum
{
  STEP_INSIDE,  /* the stream goes on */
  STEP_BETWEEN, /* the input may end here */
  STEP_DAMAGED,
  STEP_NO_MEMORY,
} Step;

typedef struct _Filter Filter;

struct _Filter
{
  Step (*step) (Filter *self);
  void (*clear) (Filter *self);
  union
  {
    z_stream zlib;
    lzma_stream xz;
    ZSTD_DCtx *zstd;
    GConverter *converter;
  };
  Step last_step;

  WeftStore *source; /* outlives the filter, as the parent of its store */
  guint64 offset;
  gboolean at_end;
  WeftText in;
  char *out;
  gsize room;
  char buffer[INPUT_SIZE];
};

static void
advance (Filter *self, gsize consumed, gsize produced)
{
  self->in = weft_text_after (self->in, consumed);
  self->out += produced;
  self->room -= produced;
}

static gboolean
refill (Filter *self, GError **error)
{
  gsize kept = self->in.length;
  gssize n;

  memmove (self->buffer, self->in.data, kept);
  n = weft_store_read (self->source, self->offset, self->buffer + kept, INPUT_SIZE - kept, error);
  if (n < 0)
    return FALSE;
  self->offset += (guint64) n;
  self->at_end = (gsize) n < INPUT_SIZE - kept;
  self->in = (WeftText){ self->buffer, kept + (gsize) n };
  return TRUE;
}

static gssize
fill (gpointer data, char *buffer, gsize size, GError **error)
{
  Filter *self = data;

  self->out = buffer;
  self->room = size;
  while (self->room == size)
    {
      gsize before;

      if (self->last_step == STEP_NO_MEMORY)
        {
          weft_fail (error, WEFT_ERROR_LIMIT, _ ("There is not enough memory"));
          return -1;
        }
      if (self->last_step == STEP_DAMAGED)
        {
          weft_fail (error, WEFT_ERROR_DAMAGED,
                     _ ("its data is cut short, damaged, or followed by something else"));
          return -1;
        }
      if (self->in.length < INPUT_SIZE / 4 && !self->at_end && !refill (self, error))
        return -1;
      if (self->in.length == 0 && self->last_step == STEP_BETWEEN)
        return 0;

      before = self->in.length;
      self->last_step = self->step (self);
      if (self->room == size && self->in.length == before && self->last_step != STEP_NO_MEMORY
          && (self->last_step == STEP_INSIDE || before > 0))
        self->last_step = STEP_DAMAGED;
    }
  return (gssize) (size - self->room);
}

static void
filter_free (gpointer data)
{
  Filter *self = data;

  if (self->clear != NULL)
    self->clear (self);
  g_free (self);
}

static Filter *
filter_new (WeftStore *source, guint64 offset, Step (*step) (Filter *), void (*clear) (Filter *))
{
  Filter *self = g_new0 (Filter, 1);

  self->step = step;
  self->clear = clear;
  self->source = source;
  self->offset = offset;
  self->in.data = self->buffer;
  return self;
}

static WeftStore *
filter_start (Filter *self, gboolean initialized, GError **error)
{
  if (initialized)
    return weft_store_derive (self->source, fill, self, filter_free, error);

  filter_free (self);
  weft_fail (error, WEFT_ERROR_LIMIT, _ ("There is not enough memory"));
  return NULL;
}

static Step
step_zlib (Filter *self)
{
  z_stream *stream = &self->zlib;
  int status;

  /* Tapes and dd pad the last member with zeros. */
  if (self->last_step == STEP_BETWEEN && self->in.length > 0 && self->in.data[0] == '\0')
    {
      while (self->in.length > 0 && self->in.data[0] == '\0')
        advance (self, 1, 0);
      return STEP_BETWEEN;
    }
  /* gzip files may be joined end to end. */
  if (self->last_step == STEP_BETWEEN)
    inflateReset (stream);
  stream->next_in = (const Bytef *) self->in.data;
  stream->avail_in = (uInt) self->in.length;
  stream->next_out = (Bytef *) self->out;
  stream->avail_out = (uInt) self->room;
  status = inflate (stream, Z_NO_FLUSH);
  advance (self, self->in.length - stream->avail_in, self->room - stream->avail_out);
  if (status == Z_MEM_ERROR)
    return STEP_NO_MEMORY;
  return status == Z_OK ? STEP_INSIDE : status == Z_STREAM_END ? STEP_BETWEEN : STEP_DAMAGED;
}

static void
clear_zlib (Filter *self)
{
  inflateEnd (&self->zlib);
}

WeftStore *
weft_filter_inflate (WeftStore *packed, guint64 offset, GError **error)
{
  Filter *self = filter_new (packed, offset, step_zlib, clear_zlib);

  return filter_start (self, inflateInit2 (&self->zlib, ZLIB_OR_GZIP_HEADER) == Z_OK, error);
}

static Step
step_xz (Filter *self)
{
  lzma_stream *stream = &self->xz;
  lzma_ret status;

  stream->next_in = (const guint8 *) self->in.data;
  stream->avail_in = self->in.length;
  stream->next_out = (guint8 *) self->out;
  stream->avail_out = self->room;
  status = lzma_code (stream, self->at_end ? LZMA_FINISH : LZMA_RUN);
  advance (self, self->in.length - stream->avail_in, self->room - stream->avail_out);
  if (status == LZMA_MEM_ERROR)
    return STEP_NO_MEMORY;
  return status == LZMA_OK ? STEP_INSIDE : status == LZMA_STREAM_END ? STEP_BETWEEN : STEP_DAMAGED;
}

static void
clear_xz (Filter *self)
{
  lzma_end (&self->xz);
}

WeftStore *
weft_filter_unxz (WeftStore *packed, guint64 offset, GError **error)
{
  Filter *self = filter_new (packed, offset, step_xz, clear_xz);

  return filter_start (
      self, lzma_stream_decoder (&self->xz, XZ_MEMORY_LIMIT, LZMA_CONCATENATED) == LZMA_OK, error);
}

static Step
step_zstd (Filter *self)
{
  ZSTD_inBuffer in = { self->in.data, self->in.length, 0 };
  ZSTD_outBuffer out = { self->out, self->room, 0 };
  gsize status = ZSTD_decompressStream (self->zstd, &out, &in);

  advance (self, in.pos, out.pos);
  if (ZSTD_getErrorCode (status) == ZSTD_error_memory_allocation)
    return STEP_NO_MEMORY;
  return status == 0 ? STEP_BETWEEN : ZSTD_isError (status) ? STEP_DAMAGED : STEP_INSIDE;
}

static void
clear_zstd (Filter *self)
{
  ZSTD_freeDCtx (self->zstd);
}

WeftStore *
weft_filter_unzstd (WeftStore *packed, guint64 offset, GError **error)
{
  Filter *self = filter_new (packed, offset, step_zstd, clear_zstd);

  self->zstd = ZSTD_createDCtx ();
  return filter_start (self,
                       self->zstd != NULL
                           && !ZSTD_isError (ZSTD_DCtx_setParameter (
                               self->zstd, ZSTD_d_windowLogMax, ZSTD_WINDOW_BITS_LIMIT)),
                       error);
}

static Step
step_converter (Filter *self)
{
  gsize consumed = 0, produced = 0;

  if (g_converter_convert (self->converter, self->in.data, self->in.length, self->out, self->room,
                           G_CONVERTER_NO_FLAGS, &consumed, &produced, NULL)
      == G_CONVERTER_ERROR)
    return STEP_DAMAGED;
  advance (self, consumed, produced);
  return STEP_BETWEEN;
}

static void
clear_converter (Filter *self)
{
  g_object_unref (self->converter);
}

WeftStore *
weft_filter_to_utf8 (WeftStore *encoded, const char *encoding, GError **error)
{
  GCharsetConverter *converter = g_charset_converter_new ("UTF-8", encoding, error);
  Filter *self;

  if (converter == NULL)
    return NULL;
  g_charset_converter_set_use_fallback (converter, TRUE);
  self = filter_new (encoded, 0, step_converter, clear_converter);
  self->converter = G_CONVERTER (converter);
  self->last_step = STEP_BETWEEN;
  return filter_start (self, TRUE, error);
}

static Step
step_spaces (Filter *self)
{
  /* The last byte may be half of a space, unless nothing follows. */
  gsize kept = self->at_end ? 0 : 1;

  while (self->in.length > kept && self->room > 0)
    {
      gboolean is_space = weft_text_has_prefix (self->in, WEFT_NO_BREAK_SPACE);

      *self->out = is_space ? ' ' : self->in.data[0];
      advance (self, is_space ? strlen (WEFT_NO_BREAK_SPACE) : 1, 1);
    }
  return STEP_BETWEEN;
}

WeftStore *
weft_filter_no_break_spaces (WeftStore *text, GError **error)
{
  Filter *self = filter_new (text, 0, step_spaces, NULL);

  self->last_step = STEP_BETWEEN;
  return filter_start (self, TRUE, error);
}
