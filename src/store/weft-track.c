/* SPDX-License-Identifier: MIT */

#include "store/weft-track.h"

#define PREFETCH_AHEAD 12

G_STATIC_ASSERT (WEFT_BLOCK_ROWS % WEFT_GROUP_ITEMS == 0);
G_STATIC_ASSERT (sizeof (WeftItem) == WEFT_ITEM_WORDS * sizeof (guint64));

/* Where the summary at `level` that ends with group number `last_group` is stored. */
static guint64
summary_index (guint64 last_group, guint level)
{
  guint64 index = level;

  for (; last_group > 0; last_group >>= WEFT_FAN_OUT_BITS)
    index += last_group;
  return index;
}

static guint64
groups_at (guint level)
{
  return (guint64) 1 << (level * WEFT_FAN_OUT_BITS);
}

static void
summarize_group (WeftArena *arena, WeftTrack *self, const WeftTrackKind *kind, guint64 group)
{
  gint64 end = weft_track_get_open (arena, self, (group + 1) * WEFT_GROUP_ITEMS)->start;

  for (guint level = 0; (group + 1) % groups_at (level) == 0; level++)
    {
      gint64 *summary = weft_column_prepare (arena, &self->summaries, kind->summary_size);

      if (level == 0)
        kind->add_group (summary, weft_track_get_open (arena, self, group * WEFT_GROUP_ITEMS), end);
      else
        for (guint64 later = WEFT_FAN_OUT; later-- > 0;)
          {
            guint64 child = summary_index (group - later * groups_at (level - 1), level - 1);

            kind->merge (summary,
                         weft_column_at (arena, &self->summaries, child, kind->summary_size));
          }
      *summary = end;
      weft_column_publish (&self->summaries);
    }
}

static void
seal (WeftArena *arena, WeftTrack *self, const WeftTrackKind *kind)
{
  guint64 first = weft_packed_column_count_sealed (&self->items);

  for (guint64 index = first; index < first + WEFT_BLOCK_ROWS; index += WEFT_GROUP_ITEMS)
    summarize_group (arena, self, kind, index / WEFT_GROUP_ITEMS);
  weft_packed_column_seal (arena, &self->items, &kind->layout);
}

void
weft_track_make_room (WeftArena *arena, WeftTrack *self, const WeftTrackKind *kind)
{
  guint most_open = WEFT_BLOCK_ROWS + WEFT_LEAST_OPEN_ITEMS;

  /* A closed track gets its ring back first. */
  weft_packed_column_make_room (arena, &self->items, WEFT_ITEM_WORDS, most_open);
  if (!weft_packed_column_needs_room (&self->items))
    return;
  seal (arena, self, kind);
  weft_packed_column_make_room (arena, &self->items, WEFT_ITEM_WORDS, most_open);
}

gint64
weft_track_view_get_start (const WeftTrackView *self, guint64 index)
{
  return (gint64) weft_packed_column_read_key (self->arena, &self->track->items, WEFT_ITEM_WORDS,
                                               index);
}

WeftTrackView
weft_track_view (const WeftArena *arena, const WeftTrack *track, const WeftTrackKind *kind,
                 gint64 end)
{
  WeftTrackView view = weft_track_view_whole (arena, track, kind, end);

  /* The loader may be ahead of the time that it has declared final. */
  if (view.length > 0 && weft_track_view_get_start (&view, view.length - 1) > end)
    view.length = weft_track_view_count_before (&view, end + 1);
  return view;
}

WeftPiece
weft_track_view_item (const WeftTrackView *self, guint64 index)
{
  guint64 row[WEFT_ITEM_WORDS];

  weft_packed_column_read (self->arena, &self->track->items, WEFT_ITEM_WORDS, index, row);
  return (WeftPiece){ { (gint64) row[0], index + 1 < self->length
                                             ? weft_track_view_get_start (self, index + 1)
                                             : self->end },
                      index,
                      row[1] };
}

guint64
weft_track_view_count_before (const WeftTrackView *self, gint64 time)
{
  return weft_packed_column_count_below (self->arena, &self->track->items, WEFT_ITEM_WORDS,
                                         self->length, time);
}

void
weft_range_iter_unpack_group (WeftRangeIter *self)
{
  weft_packed_column_unpack (self->view.arena, &self->view.track->items, WEFT_ITEM_WORDS, 0,
                             self->index, self->view.length, self->items);
  self->has_items = TRUE;
}

WeftRangeIter
weft_range_iter (const WeftTrackView *view, WeftRange range, gint64 resolution)
{
  WeftRangeIter self;

  /* Not by an initializer, which would clear the items too. */
  self.view = *view;
  self.range = range;
  self.resolution = resolution;
  self.index = 0;
  self.start = 0;
  self.group_end = -1;
  self.has_items = FALSE;

  if (view->length > 0)
    {
      self.index = MAX (weft_track_view_count_before (view, range.start), 1) - 1;
      self.start = weft_track_view_get_start (view, self.index);
    }
  return self;
}

/* The level of the largest summary that starts with this group and ends within the track. */
static int
find_top_level (const WeftTrackView *view, guint64 group)
{
  guint level = 0;

  while ((group & (groups_at (level) - 1)) == 0
         && (group + groups_at (level)) * WEFT_GROUP_ITEMS < view->length)
    level++;
  return (int) level - 1;
}

/* An iterator mostly stays at one level, whose summaries are too far apart for the hardware
 * prefetcher. The byte after a last child's summary starts its parent's. */
static void
prefetch_summary (const WeftTrackView *view, guint64 index)
{
  gsize size = view->kind->summary_size;
  const char *summary;

  if (index >= view->n_summaries)
    return;
  summary = weft_column_at (view->arena, &view->track->summaries, index, size);
  for (gsize offset = 0; offset < size; offset += WEFT_CACHE_LINE)
    __builtin_prefetch (summary + offset);
  __builtin_prefetch (summary + size);
}

gboolean
weft_range_iter_take_summary (WeftRangeIter *self, WeftPiece *piece)
{
  const WeftTrackView *view = &self->view;
  guint64 group = self->index / WEFT_GROUP_ITEMS;

  self->group_end = -1;
  if (self->start < self->range.start || self->resolution == WEFT_RESOLUTION_ITEMS)
    return FALSE;

  /* From the top, since the levels lie far apart in memory and the first is usually the one. */
  for (int level = find_top_level (view, group); level >= 0; level--)
    {
      guint64 after = group + groups_at (level);
      guint64 index = summary_index (after - 1, level);
      const gint64 *end;

      if (index >= view->n_summaries)
        continue;
      end = weft_column_at (view->arena, &view->track->summaries, index, view->kind->summary_size);
      self->group_end = level == 0 ? *end : -1;
      if (*end >= self->range.end || *end - self->start > self->resolution)
        continue;

      if (self->resolution != WEFT_RESOLUTION_COARSEST)
        prefetch_summary (view,
                          summary_index (after + PREFETCH_AHEAD * groups_at (level) - 1, level));
      *piece = (WeftPiece){ { self->start, *end }, self->index, 0, end };
      self->index = after * WEFT_GROUP_ITEMS;
      self->start = *end;
      self->has_items = FALSE;
      return TRUE;
    }
  return FALSE;
}
