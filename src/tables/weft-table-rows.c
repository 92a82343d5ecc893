/* SPDX-License-Identifier: MIT */

#include "tables/weft-table-rows.h"

typedef struct
{
  WeftRowSubject subject;
  WeftCell cells[];
} Row;

struct _WeftTableRows
{
  const WeftTable *table;
  WeftTrace *trace;
  GArray *rows;
};

typedef struct
{
  guint column;
  gboolean is_text;
  int sign;
} Order;

WeftTableRows *
weft_table_rows_new (const WeftTable *table, WeftTrace *trace, const WeftFilter *filter,
                     GCancellable *cancellable)
{
  guint row_size = sizeof (Row) + table->n_columns * sizeof (WeftCell);
  WeftTableRows *self = g_new (WeftTableRows, 1);
  WeftCursor cursor = { .trace = trace, .filter = filter };
  g_autofree Row *row = g_malloc0 (row_size);

  *self = (WeftTableRows){ table, weft_trace_ref (trace), g_array_new (FALSE, FALSE, row_size) };
  while (!g_cancellable_is_cancelled (cancellable) && table->next (&cursor, row->cells))
    {
      row->subject =
          (WeftRowSubject){ cursor.subject.track,
                            cursor.subject_is_span ? cursor.subject.index : WEFT_NO_SPAN };
      g_array_append_vals (self->rows, row, 1);
    }
  return self;
}

void
weft_table_rows_free (WeftTableRows *self)
{
  weft_trace_unref (self->trace);
  g_array_unref (self->rows);
  g_free (self);
}

static int
compare_rows (gconstpointer first, gconstpointer second, gpointer data)
{
  const Order *order = data;
  WeftCell a = ((const Row *) first)->cells[order->column],
           b = ((const Row *) second)->cells[order->column];
  gboolean a_unknown = order->is_text ? a.text == NULL : a.number == WEFT_UNKNOWN;
  gboolean b_unknown = order->is_text ? b.text == NULL : b.number == WEFT_UNKNOWN;

  if (a_unknown || b_unknown)
    return a_unknown - b_unknown;
  return order->sign
         * (order->is_text ? g_ascii_strcasecmp (a.text, b.text)
                           : (a.number > b.number) - (a.number < b.number));
}

void
weft_table_rows_sort (WeftTableRows *self, guint column, gboolean descending)
{
  g_array_sort_with_data (
      self->rows, compare_rows,
      &(Order){ column, self->table->columns[column].type == WEFT_CELL_TEXT, descending ? -1 : 1 });
}

guint
weft_table_rows_count (const WeftTableRows *self)
{
  return self->rows->len;
}

static const Row *
get_row (const WeftTableRows *self, guint position)
{
  return (const Row *) (self->rows->data
                        + (gsize) position * g_array_get_element_size (self->rows));
}

char *
weft_table_rows_format_cell (const WeftTableRows *self, guint position, guint column)
{
  return weft_table_format_cell (self->table, get_row (self, position)->cells, column,
                                 weft_trace_get_clock (self->trace));
}

WeftRowSubject
weft_table_rows_get_subject (const WeftTableRows *self, guint position)
{
  return get_row (self, position)->subject;
}
