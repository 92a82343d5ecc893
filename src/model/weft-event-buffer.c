/* SPDX-License-Identifier: MIT */

/* Adding events to a trace, and to the index of their types. */

#include "model/weft-events.h"
#include "model/weft-trace-private.h"

static const WeftRowLayout event_layout = { WEFT_EVENT_WORDS };
static const WeftRowLayout index_layout = { 1 };

typedef struct
{
  WeftOffset offset;
  guint n_tallies;
} PackedBlock;

/* How many events of one type a block has. */
typedef struct
{
  guint16 type;
  guint16 count;
} Tally;

void
weft_event_buffer_clear (WeftEventBuffer *self)
{
  g_free (self->rows);
  g_clear_pointer (&self->blocks, g_array_unref);
  g_clear_pointer (&self->tallies, g_array_unref);
}

void
weft_event_buffer_reserve (WeftEventBuffer *self, gsize n_more)
{
  if (self->length + n_more <= self->capacity)
    return;
  self->capacity = MAX (self->length + n_more, self->capacity * 2);
  self->rows = g_realloc_n (self->rows, self->capacity, sizeof *self->rows);
}

static inline guint16
get_type (const guint64 *row)
{
  return (guint16) (row[2] >> WEFT_EVENT_TYPE_SHIFT);
}

/* `counts`, by type, is all zeros before and after. */
static guint
tally_block (WeftEventBuffer *self, gsize first, guint8 *counts)
{
  Tally tallies[WEFT_BLOCK_ROWS];
  guint n = 0;

  guint64 (*rows)[WEFT_EVENT_WORDS] = self->rows + first;

#pragma GCC unroll 4
  for (gsize i = 0; i < WEFT_BLOCK_ROWS; i++)
    if (G_UNLIKELY (counts[get_type (rows[i])]++ == 0))
      tallies[n++].type = get_type (rows[i]);
  for (guint i = 0; i < n; i++)
    {
      tallies[i].count = counts[tallies[i].type];
      counts[tallies[i].type] = 0;
    }
  g_array_append_vals (self->tallies, tallies, n);
  return n;
}

/* How many events go to fill the partial block that the previous buffer left. */
static gsize
count_leading (const WeftEventBuffer *self)
{
  return (gsize) MIN (-self->first % WEFT_BLOCK_ROWS, self->length);
}

void
weft_event_buffer_pack (WeftEventBuffer *self, WeftTrace *trace)
{
  g_autofree guint8 *counts = g_malloc0 (weft_trace_count_event_types (trace) + 1);

  if (self->blocks == NULL)
    {
      self->blocks = g_array_new (FALSE, FALSE, sizeof (PackedBlock));
      self->tallies = g_array_new (FALSE, FALSE, sizeof (Tally));
    }
  for (gsize i = count_leading (self); i + WEFT_BLOCK_ROWS <= self->length; i += WEFT_BLOCK_ROWS)
    {
      PackedBlock block = { weft_block_pack (&trace->arena, &event_layout, self->rows[i],
                                             WEFT_BLOCK_ROWS),
                            tally_block (self, i, counts) };

      g_array_append_val (self->blocks, block);
    }
}

/* Adds events to their type's index. They must be in the trace's last block. */
static inline void
index_events (WeftTrace *self, Tally tally)
{
  WeftEventType *type = weft_trace_row (self, event_types, WeftEventType, tally.type);
  guint64 block = (weft_packed_column_length (&self->root->events) - 1) / WEFT_BLOCK_ROWS;

  /* There is one writer, so this needs no locked instruction. */
  atomic_store_explicit (&type->count, type->count + tally.count, memory_order_relaxed);
  if (type->blocks_end <= block)
    weft_packed_column_append (&self->arena, &type->blocks, &index_layout, &block);
  type->blocks_end = block + 1;
}

static void
add_rows (WeftTrace *self, const WeftEventBuffer *buffer, gsize first, gsize end)
{
  for (gsize i = first; i < end; i++)
    {
      weft_packed_column_append (&self->arena, &self->root->events, &event_layout, buffer->rows[i]);
      index_events (self, (Tally){ get_type (buffer->rows[i]), 1 });
    }
}

void
weft_trace_add_events (WeftTrace *self, WeftEventBuffer *buffer)
{
  const Tally *tally;
  gsize n_leading;

  g_return_if_fail (self != NULL);
  g_return_if_fail (buffer != NULL);
  g_return_if_fail (buffer->blocks != NULL);

  tally = (const Tally *) buffer->tallies->data;
  n_leading = count_leading (buffer);
  g_assert (buffer->length == 0
            || buffer->first == weft_packed_column_length (&self->root->events));

  add_rows (self, buffer, 0, n_leading);
  for (guint i = 0; i < buffer->blocks->len; i++)
    {
      const PackedBlock *block = &g_array_index (buffer->blocks, PackedBlock, i);

      weft_packed_column_append_block (&self->arena, &self->root->events, block->offset);
      for (guint n = block->n_tallies; n > 0; n--)
        index_events (self, *tally++);
    }
  add_rows (self, buffer, n_leading + (gsize) buffer->blocks->len * WEFT_BLOCK_ROWS,
            buffer->length);

  buffer->length = 0;
  g_array_set_size (buffer->blocks, 0);
  g_array_set_size (buffer->tallies, 0);
}
