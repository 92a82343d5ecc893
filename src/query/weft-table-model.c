/* SPDX-License-Identifier: MIT */

#include "query/weft-table-model.h"

typedef struct
{
  WeftSubject subject;
  WeftCell cells[];
} Row;

typedef struct
{
  WeftTableModel parent;
  GArray *rows;
  GStringChunk *texts;
} Collected;

typedef struct
{
  guint column;
  WeftCellType type;
  int sign;
} Order;

gpointer
weft_table_model_new (gsize size, WeftTrace *trace, void (*clear) (WeftTableModel *self))
{
  WeftTableModel *self;

  g_return_val_if_fail (size >= sizeof (WeftTableModel), NULL);
  g_return_val_if_fail (trace != NULL, NULL);
  g_return_val_if_fail (clear != NULL, NULL);

  self = g_malloc0 (size);
  g_atomic_ref_count_init (&self->ref_count);
  self->trace = weft_trace_ref (trace);
  self->clear = clear;
  return self;
}

WeftTableModel *
weft_table_model_ref (WeftTableModel *self)
{
  g_atomic_ref_count_inc (&self->ref_count);
  return self;
}

void
weft_table_model_unref (WeftTableModel *self)
{
  if (!g_atomic_ref_count_dec (&self->ref_count))
    return;

  self->clear (self);
  weft_trace_unref (self->trace);
  g_free (self);
}

static void
collected_clear (WeftTableModel *model)
{
  g_array_unref (((Collected *) model)->rows);
  g_string_chunk_free (((Collected *) model)->texts);
}

static const Row *
get_row (const WeftTableModel *model, guint64 row)
{
  GArray *rows = ((const Collected *) model)->rows;

  return (const Row *) (rows->data + row * g_array_get_element_size (rows));
}

static gboolean
next (WeftCursor *cursor, WeftCell *cells)
{
  const Collected *self = (const Collected *) cursor->table;
  const Row *row;

  if (cursor->position >= self->rows->len)
    return FALSE;

  row = get_row (&self->parent, cursor->position++);
  memcpy (cells, row->cells, cursor->table->n_columns * sizeof *cells);
  cursor->subject = row->subject;
  return TRUE;
}

static int
compare_rows (gconstpointer first, gconstpointer second, gpointer data)
{
  const Order *order = data;
  return weft_cell_compare (((const Row *) first)->cells[order->column],
                            ((const Row *) second)->cells[order->column], order->type, order->sign);
}

static void
cell_filter_clear (gpointer filter)
{
  g_free (((WeftCellFilter *) filter)->part);
}

GArray *
weft_cell_filters_new (void)
{
  GArray *filters = g_array_new (FALSE, FALSE, sizeof (WeftCellFilter));

  g_array_set_clear_func (filters, cell_filter_clear);
  return filters;
}

static gboolean
contains_folded (const char *text, const char *part)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *folded = g_utf8_casefold (valid, -1);

  return strstr (folded, part) != NULL;
}

static gboolean
passes (const WeftCell *cells, const GArray *filters)
{
  for (guint i = 0; filters != NULL && i < filters->len; i++)
    {
      const WeftCellFilter *filter = &g_array_index (filters, WeftCellFilter, i);
      const char *text = cells[filter->column].text;

      if (text == NULL
          || !(filter->one_of != NULL ? g_strv_contains (filter->one_of, text)
                                      : contains_folded (text, filter->part)))
        return FALSE;
    }
  return TRUE;
}

WeftTableModel *
weft_table_model_collect (const WeftTable *table, WeftTrace *trace, const WeftFilter *filter,
                          guint sort_column, gboolean descending, GCancellable *cancellable)
{
  return weft_table_model_collect_matching (table, trace, filter, NULL, sort_column, descending,
                                            cancellable);
}

WeftTableModel *
weft_table_model_collect_matching (const WeftTable *table, WeftTrace *trace,
                                   const WeftFilter *filter, const GArray *cell_filters,
                                   guint sort_column, gboolean descending,
                                   GCancellable *cancellable)
{
  guint row_size;
  Collected *self;
  g_auto (WeftCursor) cursor = { table, trace, filter, .cancellable = cancellable };
  g_autofree Row *row = NULL;

  g_return_val_if_fail (table != NULL, NULL);
  g_return_val_if_fail (trace != NULL, NULL);
  g_return_val_if_fail (filter != NULL, NULL);
  g_return_val_if_fail (sort_column < table->n_columns || sort_column == WEFT_UNSORTED, NULL);

  row_size = sizeof (Row) + table->n_columns * sizeof (WeftCell);
  self = weft_table_model_new (sizeof *self, trace, collected_clear);
  row = g_malloc0 (row_size);

  self->rows = g_array_new (FALSE, FALSE, row_size);
  self->texts = g_string_chunk_new (4096);
  while (!g_cancellable_is_cancelled (cancellable) && weft_cursor_next (&cursor, row->cells))
    {
      if (!passes (row->cells, cell_filters))
        continue;
      for (guint i = 0; i < table->n_columns; i++)
        if (table->columns[i].type >= WEFT_CELL_TEXT && row->cells[i].text != NULL)
          row->cells[i].text = g_string_chunk_insert_const (self->texts, row->cells[i].text);
      row->subject = cursor.subject;
      g_array_append_vals (self->rows, row, 1);
    }
  if (sort_column != WEFT_UNSORTED)
    g_array_sort_with_data (
        self->rows, compare_rows,
        &(Order){ sort_column, table->columns[sort_column].type, descending ? -1 : 1 });

  self->parent.table = *table;
  self->parent.table.next = next;
  self->parent.n_rows = self->rows->len;
  return &self->parent;
}

WeftSubject
weft_table_model_get_row (const WeftTableModel *self, guint64 row, WeftCell *cells)
{
  g_return_val_if_fail (self->table.next == next && row < self->n_rows, (WeftSubject){ 0 });

  if (cells != NULL)
    memcpy (cells, get_row (self, row)->cells, self->table.n_columns * sizeof *cells);
  return get_row (self, row)->subject;
}

guint64
weft_table_model_find_row (const WeftTableModel *self, const WeftSubject *subject)
{
  guint64 low = 0, high = self->n_rows;

  g_return_val_if_fail (self->table.next == next, 0);

  while (low < high)
    {
      guint64 middle = low + (high - low) / 2;

      if (get_row (self, middle)->subject.time < subject->time)
        low = middle + 1;
      else
        high = middle;
    }

  for (guint64 row = low; row < self->n_rows; row++)
    {
      const WeftSubject *own = &get_row (self, row)->subject;

      if (own->time != subject->time)
        break;
      if (own->kind == subject->kind && own->track.type == subject->track.type
          && own->track.index == subject->track.index && own->index == subject->index)
        return row;
    }
  return low;
}
