/* SPDX-License-Identifier: MIT */

#include "model/weft-track.h"

/* Scanning a track this short is quicker than its summaries would be large. */
#define SHORT_TRACK_ITEMS 512
#define PREFETCH_AHEAD 12

G_STATIC_ASSERT ((1 << WEFT_COLUMN_FIRST_CHUNK_BITS) % WEFT_BLOCK_ITEMS == 0);

/* Where the summary at `level` that ends with block number `last_block` is stored. */
static guint64
summary_index (guint64 last_block, guint level)
{
  guint64 index = level;

  for (; last_block > 0; last_block >>= WEFT_FAN_OUT_BITS)
    index += last_block;
  return index;
}

static guint64
blocks_at (guint level)
{
  return (guint64) 1 << (level * WEFT_FAN_OUT_BITS);
}

static void
summarize_block (WeftArena *arena, WeftTrack *self, const WeftTrackKind *kind, guint64 block)
{
  gint64 end =
      weft_column_get (arena, &self->items, WeftItem, (block + 1) * WEFT_BLOCK_ITEMS)->start;

  for (guint level = 0; (block + 1) % blocks_at (level) == 0; level++)
    {
      gint64 *summary = weft_column_prepare (arena, &self->summaries, kind->summary_size);

      if (level == 0)
        kind->add_block (summary,
                         weft_column_get (arena, &self->items, WeftItem, block * WEFT_BLOCK_ITEMS),
                         end);
      else
        for (guint64 later = WEFT_FAN_OUT; later-- > 0;)
          {
            guint64 child = summary_index (block - later * blocks_at (level - 1), level - 1);

            kind->merge (summary,
                         weft_column_at (arena, &self->summaries, child, kind->summary_size));
          }
      *summary = end;
      weft_column_publish (&self->summaries);
    }
}

void
weft_track_summarize (WeftArena *arena, WeftTrack *self, const WeftTrackKind *kind)
{
  guint64 length = weft_column_length (&self->items);
  guint64 closed_blocks = length / WEFT_BLOCK_ITEMS;

  if (length < SHORT_TRACK_ITEMS)
    return;
  for (guint64 block = weft_column_length (&self->summaries) == 0 ? 0 : closed_blocks - 1;
       block < closed_blocks; block++)
    summarize_block (arena, self, kind, block);
}

WeftTrackView
weft_track_view (const WeftArena *arena, const WeftTrack *track, const WeftTrackKind *kind,
                 gint64 end)
{
  WeftTrackView view = {
    arena, track, kind, weft_column_length (&track->items), weft_column_length (&track->summaries),
    end
  };

  /* The loader may be ahead of the time that it has declared final. */
  if (view.length > 0 && weft_track_view_item (&view, view.length - 1)->start > end)
    view.length = weft_track_view_count_before (&view, end + 1);
  return view;
}

const WeftItem *
weft_track_view_item (const WeftTrackView *self, guint64 index)
{
  return weft_column_get (self->arena, &self->track->items, WeftItem, index);
}

WeftRange
weft_track_view_range (const WeftTrackView *self, guint64 index)
{
  return (WeftRange){ weft_track_view_item (self, index)->start,
                      index + 1 < self->length ? weft_track_view_item (self, index + 1)->start
                                               : self->end };
}

guint64
weft_track_view_count_before (const WeftTrackView *self, gint64 time)
{
  return weft_column_count_below (self->arena, &self->track->items, self->length, sizeof (WeftItem),
                                  time);
}

WeftSweep
weft_sweep (const WeftTrackView *view, WeftRange range, gint64 grain)
{
  WeftSweep self = { .view = *view, .range = range, .grain = grain };

  if (view->length > 0)
    {
      self.index = MAX (weft_track_view_count_before (view, range.start), 1) - 1;
      self.item = weft_track_view_item (view, self.index);
      self.start = self.item->start;
    }
  return self;
}

/* Of the largest summary that starts with this block and is not past the track's last item. */
static int
find_top_level (const WeftTrackView *view, guint64 block)
{
  guint level = 0;

  while ((block & (blocks_at (level) - 1)) == 0
         && (block + blocks_at (level)) * WEFT_BLOCK_ITEMS < view->length)
    level++;
  return (int) level - 1;
}

/* A sweep mostly stays at one level, whose summaries lie too far apart for the processor to guess.
 * The byte after one starts its parent, if it is a last child. */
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
weft_sweep_take_block (WeftSweep *self, WeftPiece *piece)
{
  const WeftTrackView *view = &self->view;
  guint64 block = self->index / WEFT_BLOCK_ITEMS;

  if (self->start < self->range.start || self->grain == WEFT_GRAIN_ITEMS)
    return FALSE;

  /* From the top, since the levels lie far apart in memory and the first is usually the one. */
  for (int level = find_top_level (view, block); level >= 0; level--)
    {
      guint64 after = block + blocks_at (level);
      guint64 index = summary_index (after - 1, level);
      const gint64 *end;

      if (index >= view->n_summaries)
        continue;
      end = weft_column_at (view->arena, &view->track->summaries, index, view->kind->summary_size);
      if (*end >= self->range.end || *end - self->start > self->grain)
        continue;

      if (self->grain != WEFT_GRAIN_COARSEST)
        prefetch_summary (view,
                          summary_index (after + PREFETCH_AHEAD * blocks_at (level) - 1, level));
      *piece = (WeftPiece){ { self->start, *end }, self->index, 0, end };
      self->index = after * WEFT_BLOCK_ITEMS;
      self->start = *end;
      self->item = NULL;
      return TRUE;
    }
  return FALSE;
}
