/* SPDX-License-Identifier: MIT */

/* All events, or those of one kind with a column for each field. The file is read only for the rows
 * whose text or fields are asked for. */

#include "sql/weft-database-private.h"

typedef struct
{
  sqlite3_vtab_cursor parent;
  const WeftSheet *sheet;
  WeftFilter filter;
  guint64 position, end;
  WeftEvent event;
  WeftCursor cursor;
  gboolean is_read;
  WeftCell row[];
} Cursor;

static int
connect_events (sqlite3 *connection, void *module_data, int argc, const char *const *argv,
                sqlite3_vtab **table, char **message)
{
  const WeftModuleData *data = module_data;
  g_autoptr (GError) error = NULL;
  WeftSheet *sheet = weft_event_sheet_new (data->database->trace, &WEFT_FILTER_ALL,
                                           &(WeftEventQuery){ .event = data->event },
                                           data->database->cancellable, &error);

  if (sheet != NULL)
    return weft_virtual_table_connect (
        data, &(WeftSqlTable){ &sheet->table, "time_ns", NULL, "event_tid", "event_cpu" }, sheet,
        "", table);
  *message = sqlite3_mprintf ("%s", error->message);
  return SQLITE_ERROR;
}

static int
open_cursor (sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
  const WeftSheet *sheet = ((WeftVirtualTable *) table)->sheet;
  Cursor *self = g_malloc0 (sizeof *self + sheet->table.n_columns * sizeof (WeftCell));

  self->sheet = sheet;
  self->cursor = (WeftCursor){ &sheet->table, sheet->trace };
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
find_row (Cursor *self)
{
  const WeftTrace *trace = self->sheet->trace;

  for (self->is_read = FALSE; self->position < self->end; self->position++)
    {
      self->event =
          weft_trace_get_event (trace, weft_event_sheet_get_event (self->sheet, self->position));
      if (weft_filter_has_cpu (&self->filter, self->event.cpu)
          && weft_filter_names_thread (&self->filter, trace, self->event.thread))
        break;
    }
  return SQLITE_OK;
}

static int
next (sqlite3_vtab_cursor *cursor)
{
  ((Cursor *) cursor)->position++;
  return find_row ((Cursor *) cursor);
}

static int
filter (sqlite3_vtab_cursor *cursor, int number, const char *plan, int n_values,
        sqlite3_value **values)
{
  Cursor *self = (Cursor *) cursor;

  weft_filter_from_plan (&self->filter, plan, values);
  self->position = weft_event_sheet_count_before (
      self->sheet, weft_trace_count_events_before (self->sheet->trace, self->filter.range.start));
  self->end = weft_event_sheet_count_before (
      self->sheet, weft_trace_count_events_before (self->sheet->trace, self->filter.range.end + 1));
  return find_row (self);
}

static int
is_at_end (sqlite3_vtab_cursor *cursor)
{
  return ((Cursor *) cursor)->position >= ((Cursor *) cursor)->end;
}

static int
give_column (sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column)
{
  Cursor *self = (Cursor *) cursor;

  if (!self->is_read
      && (guint) column >= weft_event_sheet_fill_known (self->sheet, &self->event, self->row))
    {
      self->cursor.position = self->position;
      self->is_read = weft_cursor_next (&self->cursor, self->row);
    }

  weft_give_cell (context, self->sheet->table.columns[column].type, self->row[column]);
  return self->cursor.error != NULL ? weft_virtual_table_fail (cursor->pVtab, self->cursor.error)
                                    : SQLITE_OK;
}

static int
give_rowid (sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
  *rowid = (sqlite3_int64) weft_event_sheet_get_event (((Cursor *) cursor)->sheet,
                                                       ((Cursor *) cursor)->position);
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
  .xColumn = give_column,
  .xRowid = give_rowid,
};
