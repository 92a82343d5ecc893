/* SPDX-License-Identifier: MIT */

#include "import/perf/weft-perf-window.h"

void
weft_perf_window_clear (WeftPerfWindow *self)
{
  g_free (self->bytes);
  *self = (WeftPerfWindow){ 0 };
}

gboolean
weft_perf_window_move (WeftPerfWindow *self, const WeftPerfStores *stores, guint64 place,
                       gsize size, gboolean again, GError **error)
{
  gboolean is_unpacked = stores->unpacked != NULL && place >= stores->file_size;
  gssize n;

  if (size > self->capacity)
    {
      g_free (self->bytes);
      self->bytes = g_malloc (self->capacity = size);
    }
  n = (again ? weft_byte_source_read_again : weft_byte_source_read) (
      is_unpacked ? stores->unpacked : stores->file,
      is_unpacked ? place - stores->file_size : place, self->bytes, size, error);
  self->start = place;
  self->length = (gsize) MAX (n, 0);
  return n >= 0;
}
