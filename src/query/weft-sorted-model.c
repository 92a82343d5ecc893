/* SPDX-License-Identifier: MIT */

#include "query/weft-sorted-model.h"

typedef struct
{
  WeftTableModel parent;
  WeftTableModel *source;
  GArray *rows; /* of guint64: the source's */
} SortedModel;

typedef struct
{
  GArray *keys; /* of WeftCell, by the source's row */
  WeftCellType type;
  int sign;
} Order;

static void
clear (WeftTableModel *model)
{
  weft_table_model_unref (((SortedModel *) model)->source);
  g_array_unref (((SortedModel *) model)->rows);
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const SortedModel *self = (const SortedModel *) cursor->table;
  guint64 position = cursor->position;
  gboolean has_row;

  if (position >= self->rows->len)
    return FALSE;

  cursor->table = &self->source->table;
  cursor->position = g_array_index (self->rows, guint64, position);
  has_row = cursor->table->next (cursor, row);
  cursor->table = &self->parent.table;
  cursor->position = position + 1;
  return has_row;
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const Order *order = data;

  return weft_cell_compare (g_array_index (order->keys, WeftCell, *(const guint64 *) a),
                            g_array_index (order->keys, WeftCell, *(const guint64 *) b),
                            order->type, order->sign);
}

static GArray *
list_keys (const WeftTableModel *source, guint column, GStringChunk *texts,
           GCancellable *cancellable)
{
  GArray *keys = g_array_new (FALSE, FALSE, sizeof (WeftCell));
  g_autofree WeftCell *row = g_new0 (WeftCell, source->table.n_columns);
  WeftFilter all = WEFT_FILTER_ALL;
  g_auto (WeftCursor) cursor = { &source->table, source->trace, &all };

  while (!g_cancellable_is_cancelled (cancellable) && weft_cursor_next (&cursor, row))
    {
      if (source->table.columns[column].type >= WEFT_CELL_TEXT && row[column].text != NULL)
        row[column].text = g_string_chunk_insert_const (texts, row[column].text);
      g_array_append_val (keys, row[column]);
    }
  return keys;
}

WeftTableModel *
weft_sorted_model_new (WeftTableModel *source, guint column, gboolean descending,
                       GCancellable *cancellable)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  g_autoptr (GArray) keys = NULL;
  SortedModel *self;

  g_return_val_if_fail (source != NULL && column < source->table.n_columns, NULL);

  keys = list_keys (source, column, texts, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  self = weft_table_model_new (sizeof *self, source->trace, clear);
  self->source = weft_table_model_ref (source);
  self->rows = g_array_sized_new (FALSE, FALSE, sizeof (guint64), keys->len);
  for (guint64 row = 0; row < keys->len; row++)
    g_array_append_val (self->rows, row);
  g_array_sort_with_data (
      self->rows, compare_rows,
      &(Order){ keys, source->table.columns[column].type, descending ? -1 : 1 });
  self->parent.table = source->table;
  self->parent.table.next = next;
  self->parent.n_rows = keys->len;
  return &self->parent;
}
