/* SPDX-License-Identifier: MIT */

#include "import/loader/weft-sorter.h"

#include "base/weft-error.h"
#include "base/weft-heap.h"
#include "base/weft-memory.h"

#include <glib/gi18n.h>

struct _WeftSorter
{
  GArray
      *floors; /* for each batch, its earliest time; in the second pass, also of all later ones */
  GCancellable *cancellable;
  guint n_fed;
  WeftHeap held;
  guint64 n_held;
  gsize held_bytes;
};

WeftSorter *
weft_sorter_new (GCancellable *cancellable)
{
  WeftSorter *self;

  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), NULL);

  self = g_new0 (WeftSorter, 1);
  self->cancellable = cancellable;
  self->floors = g_array_new (FALSE, FALSE, sizeof (gint64));
  return self;
}

void
weft_sorter_free (WeftSorter *self)
{
  g_assert (self->held.length > 0 || self->held_bytes == 0);

  for (gsize i = 0; i < self->held.length; i++)
    g_free (self->held.entries[i].data);
  weft_heap_clear (&self->held);
  g_array_unref (self->floors);
  g_free (self);
}

void
weft_sorter_note_batch (WeftSorter *self, gint64 earliest)
{
  g_return_if_fail (self->n_fed == 0);

  g_array_append_val (self->floors, earliest);
}

static gboolean
release_until (WeftSorter *self, gint64 time, WeftDecoding *decoding, WeftEventBuffer *events,
               GError **error)
{
  while (self->held.length > 0 && self->held.entries[0].time <= time)
    {
      g_autofree WeftRecord *record = weft_heap_pop (&self->held);

      self->held_bytes -= weft_record_measure (record);
      if (g_cancellable_set_error_if_cancelled (self->cancellable, error)
          || !weft_decoding_make_room (decoding, error))
        return FALSE;
      weft_decoding_feed (decoding, record, 1, events);
    }
  return TRUE;
}

static gint64
floor_after_next_batch (WeftSorter *self)
{
  gint64 *floors = &g_array_index (self->floors, gint64, 0);

  if (self->n_fed == 0)
    for (guint i = self->floors->len; i > 1; i--)
      floors[i - 2] = MIN (floors[i - 2], floors[i - 1]);
  return ++self->n_fed < self->floors->len ? floors[self->n_fed] : WEFT_TIME_MAX;
}

static void
hold (WeftSorter *self, const WeftRecord *record)
{
  gsize size = weft_record_measure (record);

  self->held_bytes += size;
  weft_heap_push (&self->held, (WeftHeapEntry){ record->time, self->n_held++,
                                                weft_record_copy_into (record, g_malloc (size)) });
}

gboolean
weft_sorter_feed (WeftSorter *self, const WeftBatch *batch, WeftDecoding *decoding,
                  WeftEventBuffer *events, GError **error)
{
  /* For each record, the earliest time of all that follow it. */
  g_autofree gint64 *floors = g_new (gint64, batch->n_records);
  gint64 floor = floor_after_next_batch (self);

  for (gsize i = batch->n_records; i-- > 0;)
    {
      floors[i] = floor;
      floor = MIN (floor, batch->records[i].time);
    }

  for (gsize i = 0; i < batch->n_records; i++)
    {
      const WeftRecord *record = &batch->records[i];

      if (record->time > floors[i])
        hold (self, record);
      else if (release_until (self, record->time, decoding, events, error))
        weft_decoding_feed (decoding, record, 1, events);
      else
        return FALSE;
    }
  return self->held_bytes < weft_get_memory_allowance () / 2
         || weft_fail (error, WEFT_ERROR_LIMIT,
                       _ ("Too many events are out of order to be sorted in memory"));
}

gboolean
weft_sorter_drain (WeftSorter *self, WeftDecoding *decoding, WeftEventBuffer *events,
                   GError **error)
{
  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (decoding != NULL, FALSE);
  g_return_val_if_fail (events != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  return release_until (self, WEFT_TIME_MAX, decoding, events, error);
}
