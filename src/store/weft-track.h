/* SPDX-License-Identifier: MIT */

/* A track is items that follow one another in time, with summaries of groups of them above. An item
 * lasts until the next one starts. The last is open: it lasts to the end of the trace, and its
 * value may still be replaced, by one atomic store.
 *
 * One thread at a time may append, and any may read. Views and iterators borrow the track and its
 * arena. */

#pragma once

#include "base/weft-time.h"
#include "store/weft-packed-column.h"

/* The smallest summaries are of this many items, and each larger one is of WEFT_FAN_OUT others. */
#define WEFT_GROUP_ITEMS WEFT_UNPACKED_ROWS
#define WEFT_FAN_OUT_BITS 3
#define WEFT_FAN_OUT (1 << WEFT_FAN_OUT_BITS)
/* This many of the newest items stay unsealed, so that the writer can still change them. */
#define WEFT_LEAST_OPEN_ITEMS 8

/* An item that is not sealed yet, as its writer sees it. */
typedef struct
{
  _Atomic gint64 start;
  _Atomic guint64 value;
} WeftItem;

#define WEFT_ITEM_WORDS 2

typedef struct
{
  WeftPackedColumn items;
  /* All levels in the order in which they complete: each parent follows its last child. */
  WeftColumn summaries;
} WeftTrack;

/* How one kind of track is packed and summarised. A summary starts zeroed, and its first member is
 * the gint64 time at which its items end, which the track sets. */
typedef struct
{
  WeftRowLayout layout;
  gsize summary_size;
  void (*add_group) (gpointer summary, const WeftItem *items, gint64 end);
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
  atomic_store_explicit (&item->value, value, memory_order_release);
}

static inline guint64
weft_track_length (const WeftTrack *self)
{
  return weft_packed_column_length (&self->items);
}

/* Summarises and packs the oldest open items, if it is time. */
void weft_track_make_room (WeftArena *arena, WeftTrack *self, const WeftTrackKind *kind);

/* Returns the new last item, whose address holds until the next one is appended. `start` is no
 * earlier than that of the one before. */
static inline WeftItem *
weft_track_append (WeftArena *arena, WeftTrack *self, const WeftTrackKind *kind, gint64 start,
                   guint64 value)
{
  if (G_UNLIKELY (weft_packed_column_needs_room (&self->items)))
    weft_track_make_room (arena, self, kind);
  return (WeftItem *) weft_packed_column_push (arena, &self->items, WEFT_ITEM_WORDS,
                                               (guint64[]){ (guint64) start, value });
}

/* For the writer. NULL if the item is sealed. */
static inline WeftItem *
weft_track_get_open (const WeftArena *arena, const WeftTrack *self, guint64 index)
{
  return (WeftItem *) weft_packed_column_get_open (arena, &self->items, WEFT_ITEM_WORDS, index);
}

/* For a track that is likely to get no more items. Until it does, none is open. */
static inline void
weft_track_close (WeftArena *arena, WeftTrack *self, const WeftTrackKind *kind)
{
  weft_packed_column_close (arena, &self->items, &kind->layout);
}

/* A snapshot of a track. It stays valid however much is appended afterwards. */
typedef struct
{
  const WeftArena *arena;
  const WeftTrack *track;
  const WeftTrackKind *kind;
  guint64 length;
  guint64 n_summaries;
  gint64 end;
} WeftTrackView;

/* One item, or a group of them. An item's range is not clipped to an iterator's. */
typedef struct
{
  WeftRange range;
  guint64 index;
  guint64 value;
  gconstpointer summary; /* NULL for an item */
} WeftPiece;

WeftTrackView weft_track_view (const WeftArena *arena, const WeftTrack *track,
                               const WeftTrackKind *kind, gint64 end);

/* Quicker, for a track that is known to have no item after `end`. */
static inline WeftTrackView
weft_track_view_whole (const WeftArena *arena, const WeftTrack *track, const WeftTrackKind *kind,
                       gint64 end)
{
  return (WeftTrackView){
    arena, track, kind, weft_track_length (track), weft_column_length (&track->summaries), end
  };
}
WeftPiece weft_track_view_item (const WeftTrackView *self, guint64 index);
/* How many items start before `time`. */
guint64 weft_track_view_count_before (const WeftTrackView *self, gint64 time);

/* Walks a range forwards. A group that lies inside the range and lasts no longer than the
 * resolution comes as its summary. With a pixel as the resolution the work follows the pixels; with
 * WEFT_RESOLUTION_COARSEST it is logarithmic; with WEFT_RESOLUTION_ITEMS every item comes. */
typedef struct
{
  WeftTrackView view;
  WeftRange range;
  gint64 resolution;
  guint64 index;
  gint64 start;
  /* The starts and the values of the rest of the group at `index`, once an item of it is taken. */
  gboolean has_items;
  gint64 group_end; /* if known from its summary, else -1 */
  guint64 items[WEFT_ITEM_WORDS][WEFT_GROUP_ITEMS];
} WeftRangeIter;

#define WEFT_RESOLUTION_ITEMS (-1)
#define WEFT_RESOLUTION_COARSEST G_MAXINT64

/* The first piece is the item that is under way as the range starts. */
WeftRangeIter weft_range_iter (const WeftTrackView *view, WeftRange range, gint64 resolution);
gboolean weft_range_iter_take_summary (WeftRangeIter *self, WeftPiece *piece);
void weft_range_iter_unpack_group (WeftRangeIter *self);
gint64 weft_track_view_get_start (const WeftTrackView *self, guint64 index);

/* Goes back to the start of the last piece, to take it again with a finer resolution. */
static inline void
weft_range_iter_retake (WeftRangeIter *self, const WeftPiece *piece, gint64 resolution)
{
  self->index = piece->index;
  self->start = piece->range.start;
  self->has_items = FALSE;
  self->resolution = resolution;
}

static inline gboolean
weft_range_iter_next (WeftRangeIter *self, WeftPiece *piece)
{
  guint64 index = self->index;
  guint slot = index % WEFT_GROUP_ITEMS;

  if (index >= self->view.length || self->start > self->range.end)
    return FALSE;
  if (slot == 0 && weft_range_iter_take_summary (self, piece))
    return TRUE;
  if (!self->has_items)
    weft_range_iter_unpack_group (self);

  *piece = (WeftPiece){ { self->start, self->view.end }, index, self->items[1][slot], NULL };
  if (++self->index == self->view.length)
    return TRUE;
  self->has_items = slot + 1 < WEFT_GROUP_ITEMS;
  piece->range.end = self->start = self->has_items ? (gint64) self->items[0][slot + 1]
                                   : self->group_end != -1
                                       ? self->group_end
                                       : weft_track_view_get_start (&self->view, self->index);
  return TRUE;
}
