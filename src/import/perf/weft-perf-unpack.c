/* SPDX-License-Identifier: MIT */

#include "import/perf/weft-perf-unpack.h"

#include "base/weft-error.h"
#include "import/input/weft-unpacker.h"

#include <glib/gi18n.h>

typedef struct
{
  WeftPerfFile *file;
  const GArray *pieces;
  guint next;
  GArray *spans;
  guint64 place; /* of the next byte that is unpacked */

  WeftUnpacker *unpacker; /* NULL after damage, until the next stream */
  WeftPerfWindow window;
  WeftText rest;     /* of the piece */
  gboolean has_more; /* the unpacker ran out of room */
  gboolean is_done;
} Unpacking;

static gboolean
start_piece (Unpacking *self, GError **error)
{
  const WeftPerfPiece *piece = &g_array_index (self->pieces, WeftPerfPiece, self->next++);

  if (piece->starts_stream)
    {
      g_clear_pointer (&self->unpacker, weft_unpacker_free);
      if ((self->unpacker = weft_unpacker_new (WEFT_PACKED_ZSTD)) == NULL)
        return weft_fail (error, WEFT_ERROR_LIMIT, _ ("There is not enough memory"));
      g_array_append_vals (self->spans, &(WeftPerfSpan){ self->place, self->place }, 1);
    }
  if (!weft_perf_window_move (&self->window, &self->file->stores, piece->place, piece->size, FALSE,
                              error))
    return FALSE;
  self->rest = weft_perf_window_peek (&self->window, piece->place);
  return TRUE;
}

static gssize
fill (gpointer data, char *buffer, gsize size, GError **error)
{
  Unpacking *self = data;
  WeftTransfer transfer = { .out = buffer, .room = size };

  while (transfer.room == size)
    {
      WeftStep step;

      if (self->unpacker == NULL || (self->rest.length == 0 && !self->has_more))
        {
          if ((self->is_done = self->next == self->pieces->len))
            return 0;
          if (!start_piece (self, error))
            return -1;
          self->has_more = FALSE;
          continue;
        }

      transfer.in = self->rest;
      step = weft_unpacker_step (self->unpacker, &transfer);
      self->rest = transfer.in;
      self->has_more = transfer.room == 0;
      if (step >= WEFT_STEP_DAMAGED)
        {
          weft_perf_file_report (self->file, WEFT_PROBLEM_DAMAGED_CONTAINER, self->window.start,
                                 _ ("its compressed records are damaged"));
          g_clear_pointer (&self->unpacker, weft_unpacker_free);
        }
    }

  self->place += size - transfer.room;
  g_array_index (self->spans, WeftPerfSpan, self->spans->len - 1).end = self->place;
  return (gssize) (size - transfer.room);
}

static void
unpacking_clear (gpointer data)
{
  Unpacking *self = data;

  g_clear_pointer (&self->unpacker, weft_unpacker_free);
  weft_perf_window_clear (&self->window);
}

gboolean
weft_perf_file_unpack (WeftPerfFile *self, const GArray *pieces, GArray *spans, GError **error)
{
  Unpacking unpacking = { self, pieces, .spans = spans, .place = self->stores.file_size };
  /* It is filled at once or freed, so it does not outlive `unpacking`. */
  g_autoptr (WeftByteSource) store =
      weft_byte_source_derive (self->stores.file, fill, &unpacking, unpacking_clear, error);

  if (store == NULL || weft_byte_source_measure (store, error) < 0)
    return FALSE;
  if (!unpacking.is_done)
    weft_perf_file_report (self, WEFT_PROBLEM_LIMIT, G_MAXUINT64,
                           _ ("its compressed records unpack to far more than real ones do"));
  self->stores.unpacked = g_steal_pointer (&store);
  return TRUE;
}
