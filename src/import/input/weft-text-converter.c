/* SPDX-License-Identifier: MIT */

#include "import/input/weft-text-converter.h"

#include "base/weft-error.h"
#include <glib/gi18n.h>

#define INPUT_SIZE ((gsize) 64 << 10)

typedef WeftStep (*StepFunc) (gpointer state, WeftTransfer *transfer);

typedef struct
{
  StepFunc step;
  gpointer state;
  GDestroyNotify destroy; /* may be NULL */
  WeftStep last_step;

  WeftByteSource *source; /* outlives the filter, as the parent of its store */
  guint64 offset;
  WeftTransfer transfer;
  char buffer[INPUT_SIZE];
} Filter;

static gboolean
refill (Filter *self, GError **error)
{
  gsize kept = self->transfer.in.length;
  gssize n;

  memmove (self->buffer, self->transfer.in.data, kept);
  n = weft_byte_source_read (self->source, self->offset, self->buffer + kept, INPUT_SIZE - kept,
                             error);
  if (n < 0)
    return FALSE;

  self->offset += (guint64) n;
  self->transfer.is_last = (gsize) n < INPUT_SIZE - kept;
  self->transfer.in = (WeftText){ self->buffer, kept + (gsize) n };
  return TRUE;
}

static gssize
fill (gpointer data, char *buffer, gsize size, GError **error)
{
  Filter *self = data;
  WeftTransfer *transfer = &self->transfer;

  transfer->out = buffer;
  transfer->room = size;

  while (transfer->room == size)
    {
      gsize before;

      if (self->last_step == WEFT_STEP_NO_MEMORY)
        {
          weft_fail (error, WEFT_ERROR_LIMIT, _ ("There is not enough memory"));
          return -1;
        }
      if (self->last_step == WEFT_STEP_DAMAGED)
        {
          weft_fail (error, WEFT_ERROR_DAMAGED,
                     _ ("its data is cut short, damaged, or followed by something else"));
          return -1;
        }
      if (transfer->in.length < INPUT_SIZE / 4 && !transfer->is_last && !refill (self, error))
        return -1;
      if (transfer->in.length == 0 && self->last_step == WEFT_STEP_BETWEEN)
        return 0;

      before = transfer->in.length;
      self->last_step = self->step (self->state, transfer);
      if (transfer->room == size && transfer->in.length == before
          && self->last_step != WEFT_STEP_NO_MEMORY
          && (self->last_step == WEFT_STEP_INSIDE || before > 0))
        self->last_step = WEFT_STEP_DAMAGED;
    }
  return (gssize) (size - transfer->room);
}

static void
filter_free (gpointer data)
{
  Filter *self = data;

  if (self->destroy != NULL)
    self->destroy (self->state);
  g_free (self);
}

/* Takes `state`. If `first_step` is WEFT_STEP_BETWEEN, empty input is valid. */
static WeftByteSource *
start (WeftByteSource *source, guint64 offset, StepFunc step, WeftStep first_step, gpointer state,
       GDestroyNotify destroy, GError **error)
{
  Filter *self = g_new (Filter, 1);

  *self = (Filter){ step, state, destroy, first_step, source, offset, { { self->buffer } } };
  return weft_byte_source_derive (source, fill, self, filter_free, error);
}

static WeftStep
step_unpacker (gpointer unpacker, WeftTransfer *transfer)
{
  return weft_unpacker_step (unpacker, transfer);
}

WeftByteSource *
weft_byte_source_unpack (WeftByteSource *packed, WeftCompression packing, guint64 offset,
                         GError **error)
{
  WeftUnpacker *unpacker;

  g_return_val_if_fail (packed != NULL, NULL);
  g_return_val_if_fail (packing != WEFT_PACKED_NOT, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  unpacker = weft_unpacker_new (packing);
  if (unpacker != NULL)
    return start (packed, offset, step_unpacker, WEFT_STEP_INSIDE, unpacker,
                  (GDestroyNotify) weft_unpacker_free, error);
  weft_fail (error, WEFT_ERROR_LIMIT, _ ("There is not enough memory"));
  return NULL;
}

static WeftStep
step_converter (gpointer converter, WeftTransfer *transfer)
{
  gsize consumed = 0, produced = 0;

  if (g_converter_convert (converter, transfer->in.data, transfer->in.length, transfer->out,
                           transfer->room, G_CONVERTER_NO_FLAGS, &consumed, &produced, NULL)
      == G_CONVERTER_ERROR)
    return WEFT_STEP_DAMAGED;
  weft_transfer_advance (transfer, consumed, produced);
  return WEFT_STEP_BETWEEN;
}

WeftByteSource *
weft_byte_source_to_utf8 (WeftByteSource *encoded, const char *encoding, GError **error)
{
  GCharsetConverter *converter;

  g_return_val_if_fail (encoded != NULL, NULL);
  g_return_val_if_fail (encoding != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  converter = g_charset_converter_new ("UTF-8", encoding, error);
  if (converter == NULL)
    return NULL;
  g_charset_converter_set_use_fallback (converter, TRUE);
  return start (encoded, 0, step_converter, WEFT_STEP_BETWEEN, converter, g_object_unref, error);
}

static WeftStep
step_spaces (gpointer unused, WeftTransfer *transfer)
{
  /* The last byte may be half of a space, unless nothing follows. */
  gsize kept = transfer->is_last ? 0 : 1;

  while (transfer->in.length > kept && transfer->room > 0)
    {
      gboolean is_space = weft_text_has_prefix (transfer->in, WEFT_NO_BREAK_SPACE);

      *transfer->out = is_space ? ' ' : transfer->in.data[0];
      weft_transfer_advance (transfer, is_space ? strlen (WEFT_NO_BREAK_SPACE) : 1, 1);
    }
  return WEFT_STEP_BETWEEN;
}

WeftByteSource *
weft_byte_source_replace_no_break_spaces (WeftByteSource *text, GError **error)
{
  g_return_val_if_fail (text != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  return start (text, 0, step_spaces, WEFT_STEP_BETWEEN, NULL, NULL, error);
}
