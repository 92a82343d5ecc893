/* SPDX-License-Identifier: MIT */

/* A track is items that follow one another in time, with summaries of blocks of them above.
 * An item lasts until the next one starts. The last is open: it lasts to the end of the trace, and
 * its value may still be replaced, by one atomic store. */

#pragma once

#include "base/weft-column.h"
#include "base/weft-time.h"

#define WEFT_BLOCK_ITEMS 32
#define WEFT_FAN_OUT_BITS 3
#define WEFT_FAN_OUT (1 << WEFT_FAN_OUT_BITS)

typedef struct
{
  gint64 start;
  _Atomic guint64 value;
} WeftItem;

typedef struct
{
  WeftColumn items;
  /* All levels in the order in which they complete: each parent follows its last child. */
  WeftColumn summaries;
} WeftTrack;

/* How one kind of track is summarised. A summary starts zeroed, and its first member is the gint64
 * time at which its block ends, which the track sets. */
typedef struct
{
  gsize summary_size;
  void (*add_block) (gpointer summary, const WeftItem *items, gint64 end);
  void (*merge) (gpointer summary, gconstpointer other);
} WeftTrackKind;

static inline guint64
weft_item_value (const WeftItem *item)
{
  return atomic_load_explicit (&item->value, memory_order_relaxed);
}

static inline void
weft_item_set_value (WeftItem *item, guint64 value)
{
  atomic_store_explicit (&item->value, value, memory_order_relaxed);
}

void weft_track_summarize (WeftArena *arena, WeftTrack *self, const WeftTrackKind *kind);

/* Returns the new open item. `start` is no earlier than that of the one before. */
static inline WeftItem *
weft_track_append (WeftArena *arena, WeftTrack *self, const WeftTrackKind *kind, gint64 start,
                   guint64 value)
{
  WeftItem *item = weft_column_prepare (arena, &self->items, sizeof *item);

  item->start = start;
  weft_item_set_value (item, value);
  weft_column_publish (&self->items);

  if (weft_column_length (&self->items) % WEFT_BLOCK_ITEMS == 1)
    weft_track_summarize (arena, self, kind);
  return item;
}

/* A track as it stood at one moment. It stays true however much is appended afterwards. */
typedef struct
{
  const WeftArena *arena;
  const WeftTrack *track;
  const WeftTrackKind *kind;
  guint64 length;
  guint64 n_summaries;
  gint64 end;
} WeftTrackView;

WeftTrackView weft_track_view (const WeftArena *arena, const WeftTrack *track,
                               const WeftTrackKind *kind, gint64 end);
const WeftItem *weft_track_view_item (const WeftTrackView *self, guint64 index);
WeftRange weft_track_view_range (const WeftTrackView *self, guint64 index);
/* How many items start before `time`. */
guint64 weft_track_view_count_before (const WeftTrackView *self, gint64 time);

/* One item, or one whole block. An item's range is not clipped to the sweep's. */
typedef struct
{
  WeftRange range;
  guint64 index;
  guint64 value;
  gconstpointer summary; /* NULL for an item */
} WeftPiece;

/* Walks a range forwards. A block that lies inside the range and lasts no longer than the grain
 * comes as its summary. With a pixel as the grain the work follows the pixels; with
 * WEFT_GRAIN_COARSEST it is logarithmic; with WEFT_GRAIN_ITEMS every item comes. */
typedef struct
{
  WeftTrackView view;
  WeftRange range;
  gint64 grain;
  guint64 index;
  gint64 start;
  const WeftItem *item; /* at `index`, or NULL if it must be looked up */
} WeftSweep;

#define WEFT_GRAIN_ITEMS (-1)
#define WEFT_GRAIN_COARSEST G_MAXINT64

/* The first piece is the item that is under way as the range starts. */
WeftSweep weft_sweep (const WeftTrackView *view, WeftRange range, gint64 grain);
gboolean weft_sweep_take_block (WeftSweep *self, WeftPiece *piece);

/* Goes back to the start of the last piece, to take it again with a finer grain. */
static inline void
weft_sweep_retake (WeftSweep *self, const WeftPiece *piece, gint64 grain)
{
  self->index = piece->index;
  self->start = piece->range.start;
  self->item = NULL;
  self->grain = grain;
}

static inline gboolean
weft_sweep_next (WeftSweep *self, WeftPiece *piece)
{
  const WeftItem *item = self->item;
  guint64 index = self->index;

  if (index >= self->view.length || self->start > self->range.end)
    return FALSE;
  if (index % WEFT_BLOCK_ITEMS == 0 && weft_sweep_take_block (self, piece))
    return TRUE;

  if (item == NULL)
    item = weft_track_view_item (&self->view, index);
  *piece = (WeftPiece){ { self->start, self->view.end }, index, weft_item_value (item), NULL };
  if (++self->index < self->view.length)
    {
      /* A block never straddles two chunks. */
      self->item = self->index % WEFT_BLOCK_ITEMS != 0
                       ? item + 1
                       : weft_track_view_item (&self->view, self->index);
      piece->range.end = self->start = self->item->start;
    }
  return TRUE;
}
