/* SPDX-License-Identifier: MIT */

/* A query's rows. SQLite types each value, so a column's type is known only after the last row. */

#include "base/weft-error.h"
#include "query/sql/weft-database-private.h"
#include "query/sql/weft-row-subject.h"

#include <glib/gi18n.h>

#define MAX_CELLS 40000000
#define MAX_TEXT_BYTES ((gsize) 1 << 30)

typedef struct
{
  WeftNumber number;
  const char *text;
} Value;

typedef struct
{
  WeftTableModel parent;
  WeftTableColumn *columns;
  GArray *values;
  GStringChunk *texts;
  gsize text_bytes;
} Result;

static void
clear (WeftTableModel *model)
{
  Result *self = (Result *) model;

  g_free (self->columns);
  g_array_unref (self->values);
  g_string_chunk_free (self->texts);
}

static gint64
get_whole (const Result *self, const Value *values, const char *name)
{
  guint column = weft_table_find_column (&self->parent.table, name);

  return column < self->parent.table.n_columns && values[column].number.type == WEFT_NUMBER_WHOLE
             ? values[column].number.whole
             : WEFT_UNKNOWN;
}

static const char *
get_text (const Result *self, const Value *values, const char *name)
{
  guint column = weft_table_find_column (&self->parent.table, name);

  return column < self->parent.table.n_columns ? values[column].text : NULL;
}

static WeftSubject
find_subject (const Result *self, const Value *values)
{
  return weft_find_row_subject (
      self->parent.trace,
      &(WeftRowClues){
          .start_ns = get_whole (self, values, "start_ns"),
          .end_ns = get_whole (self, values, "end_ns"),
          .time_ns = get_whole (self, values, "time_ns"),
          .tid = MAX (get_whole (self, values, "tid"), get_whole (self, values, "event_tid")),
          .cpu = get_whole (self, values, "cpu"),
          .depth = get_whole (self, values, "depth"),
          .name = get_text (self, values, "name"),
          .state = get_text (self, values, "state"),
      });
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const Result *self = (const Result *) cursor->table;
  const Value *values;

  if (cursor->position >= self->parent.n_rows)
    return FALSE;

  values = &g_array_index (self->values, Value, cursor->position++ * cursor->table->n_columns);
  for (guint i = 0; i < cursor->table->n_columns; i++)
    if (self->columns[i].type == WEFT_CELL_VALUE)
      row[i].value = values[i].number;
    else if (self->columns[i].type != WEFT_CELL_TEXT)
      row[i].number =
          values[i].number.type == WEFT_NUMBER_WHOLE ? values[i].number.whole : WEFT_UNKNOWN;
    else
      row[i].text =
          values[i].number.type != WEFT_NUMBER_NONE
              ? weft_cursor_keep (cursor, g_strdup (weft_number_format (values[i].number).text))
              : values[i].text;

  /* Only the window asks without a filter, and only for the rows visible. */
  if (cursor->filter == NULL)
    cursor->subject = find_subject (self, values);
  return TRUE;
}

/* Whole numbers are shown as the times or the durations that their names say they are. */
static WeftCellType
guess_type (const char *name)
{
  if (g_strv_contains ((const char *[]){ "time_ns", "start_ns", "end_ns", "submit_ns", "finish_ns",
                                         "first_ready_ns", "first_run_ns", "most_at_ns",
                                         "deadline_ns", "server_start_ns", "server_end_ns", NULL },
                       name))
    return WEFT_CELL_TIME;
  if (g_str_has_suffix (name, "_ns"))
    return WEFT_CELL_DURATION;
  return g_regex_match_simple ("(^|_)([tpg]?id|tgid|cpu|irq)$", name, G_REGEX_CASELESS, 0)
             ? WEFT_CELL_ID
             : WEFT_CELL_VALUE;
}

static void
add_value (Result *self, sqlite3_stmt *statement, int index)
{
  WeftTableColumn *column = &self->columns[index];
  int type = sqlite3_column_type (statement, index);
  Value value = { { 0 } };

  if (type == SQLITE_INTEGER)
    value.number = weft_number_of (sqlite3_column_int64 (statement, index));
  else if (type == SQLITE_FLOAT)
    value.number = weft_number_of_real (sqlite3_column_double (statement, index));
  else if (type != SQLITE_NULL)
    {
      const char *bytes = (const char *) sqlite3_column_text (statement, index);
      g_autofree char *text = weft_text_dup_utf8 ((WeftText){
          bytes != NULL ? bytes : "", (gsize) sqlite3_column_bytes (statement, index) });

      value.text = g_string_chunk_insert_const (self->texts, text);
      self->text_bytes += strlen (text);
      column->type = WEFT_CELL_TEXT;
    }

  if (column->type != WEFT_CELL_TEXT
      && (value.number.type == WEFT_NUMBER_REAL
          || (column->type != WEFT_CELL_ID
              && (value.number.whole < 0 || value.number.whole > WEFT_TIME_MAX)
              && value.number.type == WEFT_NUMBER_WHOLE)))
    column->type = WEFT_CELL_VALUE;
  g_array_append_val (self->values, value);
}

WeftTableModel *
weft_result_model_new (WeftTrace *trace, sqlite3_stmt *statement, int *status, GError **error)
{
  g_autoptr (WeftTableModel) model = weft_table_model_new (sizeof (Result), trace, clear);
  int n_columns = sqlite3_column_count (statement);
  Result *self = (Result *) model;

  self->columns = g_new0 (WeftTableColumn, n_columns);
  self->values = g_array_new (FALSE, FALSE, sizeof (Value));
  self->texts = g_string_chunk_new (4096);
  model->table = (WeftTable){ "query", NULL, self->columns, (guint) n_columns, next };
  for (int i = 0; i < n_columns; i++)
    {
      g_autofree char *valid = g_utf8_make_valid (sqlite3_column_name (statement, i), -1);
      const char *name = g_string_chunk_insert (self->texts, valid);

      self->columns[i] = (WeftTableColumn){ name, name, guess_type (name) };
    }

  for (; (*status = sqlite3_step (statement)) == SQLITE_ROW; model->n_rows++)
    {
      if (self->values->len > MAX_CELLS || self->text_bytes > MAX_TEXT_BYTES)
        {
          weft_fail (error, WEFT_ERROR_LIMIT,
                     _ ("The answer is too large, at more than %s rows. Narrow it, or add LIMIT"),
                     weft_format_count (model->n_rows).text);
          return NULL;
        }
      for (int i = 0; i < n_columns; i++)
        add_value (self, statement, i);
    }
  return *status == SQLITE_DONE ? g_steal_pointer (&model) : NULL;
}
