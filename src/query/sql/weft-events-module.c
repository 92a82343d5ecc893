/* SPDX-License-Identifier: MIT */

/* All events, or those of one kind with a column for each field. The file is read only for the rows
 * whose text or fields are asked for. */

#include "model/weft-events.h"
#include "query/sql/weft-database-private.h"

#define NO_COLUMN (-1)
#define ALL_COLUMNS 0

typedef struct
{
  sqlite3_vtab_cursor parent;
  const WeftTableModel *model;
  WeftFilter filter;
  WeftEventIter iter;
  gboolean is_at_end;
  WeftCursor cursor;
  guint n_known; /* of the row's first columns, which need nothing from the file */
  int read;      /* the other column that has been read, NO_COLUMN or ALL_COLUMNS */
  WeftCell row[];
} Cursor;

static int
connect_events (sqlite3 *connection, void *module_data, int argc, const char *const *argv,
                sqlite3_vtab **table, char **message)
{
  const WeftModuleData *data = module_data;
  g_autoptr (GError) error = NULL;
  WeftTableModel *model =
      weft_event_model_new (data->database->trace, &WEFT_FILTER_ALL,
                            &(WeftEventQuery){ .event = data->event, .only_columns = TRUE },
                            data->database->cancellable, &error);

  if (model != NULL)
    return weft_virtual_table_connect (data, &model->table,
                                       (WeftTableKeys){ "time_ns", NULL, "event_tid", "event_cpu" },
                                       model, "", table);
  *message = sqlite3_mprintf ("%s", error->message);
  return SQLITE_ERROR;
}

static int
open_cursor (sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
  const WeftTableModel *model = ((WeftVirtualTable *) table)->model;
  Cursor *self = g_malloc0 (sizeof *self + model->table.n_columns * sizeof (WeftCell));

  self->model = model;
  self->cursor = (WeftCursor){ &model->table, model->trace };
  self->n_known = WEFT_N_EVENT_COLUMNS + (weft_event_model_get_type (model) == WEFT_ANY_EVENT_TYPE);
  *cursor = &self->parent;
  return SQLITE_OK;
}

static int
close_cursor (sqlite3_vtab_cursor *cursor)
{
  weft_cursor_clear (&((Cursor *) cursor)->cursor);
  weft_filter_clear (&((Cursor *) cursor)->filter);
  g_free (cursor);
  return SQLITE_OK;
}

static int
next (sqlite3_vtab_cursor *cursor)
{
  Cursor *self = (Cursor *) cursor;
  const WeftEvent *event = &self->iter.event;

  self->read = NO_COLUMN;
  weft_cursor_forget_texts (&self->cursor);
  while (!(self->is_at_end = !weft_event_iter_next (&self->iter))
         && !(weft_filter_has_cpu (&self->filter, event->cpu)
              && weft_filter_matches_thread (&self->filter, self->model->trace, event->thread)))
    ;
  return SQLITE_OK;
}

static int
filter (sqlite3_vtab_cursor *cursor, int number, const char *plan, int n_values,
        sqlite3_value **values)
{
  Cursor *self = (Cursor *) cursor;

  weft_filter_from_plan (&self->filter, cursor->pVtab, plan, values);
  self->iter = weft_event_iter (self->model->trace, weft_event_model_get_type (self->model),
                                self->filter.range);
  return next (cursor);
}

static int
is_at_end (sqlite3_vtab_cursor *cursor)
{
  return ((Cursor *) cursor)->is_at_end;
}

static int
get_column (sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column)
{
  Cursor *self = (Cursor *) cursor;

  /* A condition on one field rejects most rows, so the others are read only if they are asked for.
   */
  if ((guint) column < self->n_known)
    weft_event_model_fill_known (self->model, &self->iter.event, self->row);
  else if (self->read != ALL_COLUMNS && self->read != column)
    {
      self->read = self->read == NO_COLUMN ? column : ALL_COLUMNS;
      weft_event_model_fill_rest (&self->cursor, &self->iter.event, (guint) self->read, self->row);
    }

  weft_set_sql_result (context, self->model->table.columns[column].type, self->row[column]);
  return self->cursor.error != NULL ? weft_virtual_table_fail (cursor->pVtab, self->cursor.error)
                                    : SQLITE_OK;
}

static int
get_rowid (sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
  *rowid = (sqlite3_int64) ((Cursor *) cursor)->iter.index;
  return SQLITE_OK;
}

const sqlite3_module weft_events_module = {
  .xConnect = connect_events,
  .xBestIndex = weft_virtual_table_choose_index,
  .xDisconnect = weft_virtual_table_disconnect,
  .xOpen = open_cursor,
  .xClose = close_cursor,
  .xFilter = filter,
  .xNext = next,
  .xEof = is_at_end,
  .xColumn = get_column,
  .xRowid = get_rowid,
};
