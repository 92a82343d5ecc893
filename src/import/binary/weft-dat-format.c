/* SPDX-License-Identifier: MIT */

#include "base/weft-error.h"
#include "import/binary/weft-binary-formats.h"
#include "import/binary/weft-binary-reader.h"
#include "import/binary/weft-dat-private.h"
#include "import/text/weft-text-format.h"

#include <glib/gi18n.h>

#define LEAST_PAGE_SIZE 64

static gboolean
recognize (WeftText head)
{
  return weft_text_has_prefix (head, WEFT_DAT_MAGIC);
}

static void
dat_clear (WeftDat *self)
{
  g_clear_pointer (&self->recording, weft_recording_free);
  g_clear_pointer (&self->clocks, g_bytes_unref);
  g_ptr_array_unref (self->buffers);
  g_ptr_array_unref (self->stats);
  g_ptr_array_unref (self->last_boots);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftDat, dat_clear)

static gboolean
read_header (WeftDat *self, GError **error)
{
  WeftDatCursor cursor = weft_dat_cursor_at (self, strlen (WEFT_DAT_MAGIC));
  g_autofree char *version_text = weft_dat_take_string (&cursor);
  gint64 version = weft_text_to_number (weft_text_of (version_text));

  self->recording->kernel.big_endian = cursor.big_endian = weft_dat_take_number (&cursor, 1) != 0;
  /* Skip the size of a long in user space; only the kernel's matters. */
  weft_dat_take_number (&cursor, 1);
  self->page_size = (guint) weft_dat_take_number (&cursor, 4);

  if (version < 0 || version > G_MAXINT || self->page_size < LEAST_PAGE_SIZE
      || self->page_size > WEFT_MAX_PAGE_SIZE)
    return weft_dat_fail_cut (error);
  if (version != 6 && version != 7)
    return weft_fail (error, WEFT_ERROR_UNUSABLE,
                      _ ("This is a trace.dat of version %d. Weft reads versions 6 and 7"),
                      (int) version);
  return (version == 6 ? weft_dat_read_v6 : weft_dat_read_v7) (self, &cursor, error);
}

typedef struct
{
  WeftRecording *recording;
  guint next_extent;
  char *bytes;
  WeftText rest;
} LatencyText;

static gssize
fill_text (gpointer data, char *buffer, gsize size, GError **error)
{
  LatencyText *self = data;

  if (self->rest.length == 0 && self->next_extent < self->recording->extents->len)
    {
      const WeftExtent *extent =
          &g_array_index (self->recording->extents, WeftExtent, self->next_extent++);

      g_free (self->bytes);
      if ((self->bytes = weft_recording_read_extent (self->recording, extent, FALSE, error))
          == NULL)
        return -1;
      self->rest = (WeftText){ self->bytes, extent->size };
    }
  return (gssize) weft_text_copy_out (&self->rest, buffer, size);
}

static void
latency_text_free (gpointer data)
{
  LatencyText *self = data;

  weft_recording_free (self->recording);
  g_free (self->bytes);
  g_free (self);
}

/* The latency tracers cannot give pages, so trace-cmd stores their text. */
static WeftReader *
open_text (WeftRecording *recording, const WeftReadOptions *options, GError **error)
{
  LatencyText text = { .recording = recording };
  g_autoptr (WeftByteSource) store = weft_byte_source_derive (
      recording->store, fill_text, g_memdup2 (&text, sizeof text), latency_text_free, error);

  return store != NULL && weft_byte_source_measure (store, error) >= 0
             ? weft_text_format.open (&(WeftInput){ .store = store }, options, error)
             : NULL;
}

static WeftReader *
reader_open (const WeftInput *input, const WeftReadOptions *options, GError **error)
{
  gint64 size = weft_byte_source_measure (input->store, error);
  g_auto (WeftDat) dat = { weft_recording_new (input->store), (guint64) size,
                           .buffers =
                               g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref),
                           .stats = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref),
                           .last_boots =
                               g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref) };

  dat.symbols = &options->symbols;
  if (size < 0 || !read_header (&dat, error))
    return NULL;
  if (dat.is_text)
    return open_text (g_steal_pointer (&dat.recording), options, error);
  weft_dat_apply_buffer_options (&dat);
  return weft_binary_reader_new (&weft_dat_format, g_steal_pointer (&dat.recording), options,
                                 error);
}

const WeftFormat weft_dat_format = {
  .name = "trace-dat",
  .rereads_at_once = TRUE,
  .recognize = recognize,
  .open = reader_open,
  .claim = weft_binary_reader_claim,
  .start_cpu = weft_binary_reader_start_cpu,
  .read_cpu = weft_binary_reader_read_cpu,
  .close = weft_binary_reader_close,
  .explain_empty = weft_binary_reader_explain_empty,
};
