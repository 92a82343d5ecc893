/* SPDX-License-Identifier: MIT */

/* Any table or model, walked by its own cursor. */

#include "base/weft-error.h"
#include "model/weft-task.h"
#include "query/sql/weft-database-private.h"
#include "query/weft-answer-models.h"
#include "query/weft-comparison-model.h"
#include "query/weft-incident-model.h"

#include <glib/gi18n.h>

typedef struct
{
  sqlite3_vtab_cursor parent;
  WeftFilter filter;
  WeftTableModel *model; /* made for this scan only, or NULL */
  WeftCursor cursor;
  GHashTable *memo; /* lasts from one scan to the next */
  gboolean has_row;
  gint64 number;
  WeftCell row[];
} Cursor;

/* The arguments of why(), as hidden columns. */
enum
{
  WHY_TID,
  WHY_FROM,
  WHY_TO,
  WHY_PID,
  WHY_GID,
  WHY_N_ARGUMENTS,
};

static int
connect_table (sqlite3 *connection, void *data, int argc, const char *const *argv,
               sqlite3_vtab **table, char **message)
{
  const WeftTable *own = ((const WeftModuleData *) data)->table;

  return weft_virtual_table_connect (data, own, own->keys, NULL, "", table);
}

static int
connect_model (const WeftModuleData *data, WeftTableModel *model, const char *hidden_columns,
               sqlite3_vtab **table)
{
  return weft_virtual_table_connect (data, &model->table, (WeftTableKeys){ 0 }, model,
                                     hidden_columns, table);
}

static WeftMarkers *
ref_markers (const WeftModuleData *data)
{
  WeftDatabase *database = data->database;

  return database->extras.markers != NULL
             ? weft_markers_ref (database->extras.markers)
             : weft_markers_find (database->trace, weft_marker_options_new (), NULL,
                                  database->cancellable);
}

static WeftFilter
get_within (const WeftModuleData *data)
{
  const WeftFilter *within = data->database->extras.within;

  return within != NULL ? *within : WEFT_FILTER_ALL;
}

static int
connect_incidents (sqlite3 *connection, void *data, int argc, const char *const *argv,
                   sqlite3_vtab **table, char **message)
{
  g_autoptr (WeftMarkers) markers = ref_markers (data);
  WeftFilter within = get_within (data);
  g_autoptr (WeftIncidents) incidents =
      markers != NULL
          ? weft_incidents_find (markers, ((WeftModuleData *) data)->database->cancellable)
          : NULL;

  return incidents != NULL
             ? connect_model (data, weft_incident_model_new (incidents, &within), "", table)
             : SQLITE_INTERRUPT;
}

static int
connect_markers (sqlite3 *connection, void *data, int argc, const char *const *argv,
                 sqlite3_vtab **table, char **message)
{
  g_autoptr (WeftMarkers) markers = ref_markers (data);
  WeftFilter within = get_within (data);
  g_autoptr (WeftFindings) findings =
      markers != NULL
          ? weft_findings_new (markers, &within, WEFT_ALL_KINDS, WEFT_MARKERS_USE_BUDGET)
          : NULL;

  return findings != NULL ? connect_model (data, weft_marker_model_new (findings), "", table)
                          : SQLITE_INTERRUPT;
}

static int
connect_comparison (sqlite3 *connection, void *data, int argc, const char *const *argv,
                    sqlite3_vtab **table, char **message)
{
  WeftTableModel *comparison = ((const WeftModuleData *) data)->database->extras.comparison;

  if (comparison != NULL)
    return connect_model (data, weft_table_model_ref (comparison), "", table);
  *message = sqlite3_mprintf (
      "%s",
      _ ("“compare” needs the trace to compare with: weft-cli query FILE SQL --before OTHER"));
  return SQLITE_ERROR;
}

static int
connect_why (sqlite3 *connection, void *data, int argc, const char *const *argv,
             sqlite3_vtab **table, char **message)
{
  return weft_virtual_table_connect (
      data, &weft_steps_table, (WeftTableKeys){ 0 }, NULL,
      ", of_tid HIDDEN, from_ns HIDDEN, to_ns HIDDEN, of_pid HIDDEN, of_gid HIDDEN", table);
}

static int
open_cursor (sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
  *cursor = g_malloc0 (sizeof (Cursor)
                       + ((WeftVirtualTable *) table)->table->n_columns * sizeof (WeftCell));
  return SQLITE_OK;
}

static int
close_cursor (sqlite3_vtab_cursor *cursor)
{
  Cursor *self = (Cursor *) cursor;

  weft_cursor_clear (&self->cursor);
  weft_filter_clear (&self->filter);
  g_clear_pointer (&self->memo, g_hash_table_unref);
  g_clear_pointer (&self->model, weft_table_model_unref);
  g_free (self);
  return SQLITE_OK;
}

static int
next (sqlite3_vtab_cursor *cursor)
{
  Cursor *self = (Cursor *) cursor;

  self->has_row = weft_cursor_next (&self->cursor, self->row);
  self->number++;
  if (g_cancellable_is_cancelled (self->cursor.cancellable))
    return SQLITE_INTERRUPT;
  return self->cursor.error != NULL ? weft_virtual_table_fail (cursor->pVtab, self->cursor.error)
                                    : SQLITE_OK;
}

static int
start (Cursor *self, const WeftTable *table, guint32 unread_columns)
{
  WeftDatabase *database = ((WeftVirtualTable *) self->parent.pVtab)->database;

  if (self->memo == NULL)
    self->memo = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  weft_cursor_clear (&self->cursor);
  self->cursor = (WeftCursor){ table,
                               database->trace,
                               &self->filter,
                               .cancellable = database->cancellable,
                               .unread_columns = unread_columns,
                               .memo = self->memo };
  self->number = 0;
  return next (&self->parent);
}

static int
filter (sqlite3_vtab_cursor *cursor, int unread_columns, const char *plan, int n_values,
        sqlite3_value **values)
{
  weft_filter_from_plan (&((Cursor *) cursor)->filter, cursor->pVtab, plan, values);
  return start ((Cursor *) cursor, ((WeftVirtualTable *) cursor->pVtab)->table,
                (guint32) unread_columns);
}

static int
choose_why_index (sqlite3_vtab *table, sqlite3_index_info *info)
{
  int n_values = 0;

  for (int argument = 0; argument < WHY_N_ARGUMENTS; argument++)
    for (int i = 0; i < info->nConstraint; i++)
      if (info->aConstraint[i].iColumn == (int) weft_steps_table.n_columns + argument
          && info->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ
          && !(info->idxNum >> argument & 1))
        {
          if (!info->aConstraint[i].usable)
            return SQLITE_CONSTRAINT;
          info->aConstraintUsage[i] = (struct sqlite3_index_constraint_usage){ ++n_values, TRUE };
          info->idxNum |= 1 << argument;
        }
  info->estimatedCost = 100;
  return SQLITE_OK;
}

static int
filter_why (sqlite3_vtab_cursor *cursor, int given, const char *plan, int n_values,
            sqlite3_value **values)
{
  WeftDatabase *database = ((WeftVirtualTable *) cursor->pVtab)->database;
  gint64 arguments[WHY_N_ARGUMENTS] = { WEFT_UNKNOWN, 0, WEFT_TIME_MAX, WEFT_UNKNOWN,
                                        WEFT_UNKNOWN };
  Cursor *self = (Cursor *) cursor;
  g_autoptr (WeftWhy) why = NULL;
  WeftThreadId thread;
  WeftRange range;

  for (int argument = 0; argument < WHY_N_ARGUMENTS; argument++)
    if (given >> argument & 1 && sqlite3_value_type (*values++) != SQLITE_NULL)
      arguments[argument] = sqlite3_value_int64 (values[-1]);
  if (!(given & (1 << WHY_TID | 1 << WHY_GID)))
    return weft_virtual_table_fail (
        cursor->pVtab, &(GError){ .message = _ ("Write why(tid, from_ns, to_ns), or for a task "
                                                "why(NULL, from_ns, to_ns, pid, gid)") });

  range = weft_range_intersect (
      (WeftRange){ MIN (arguments[WHY_FROM], WEFT_TIME_MAX), arguments[WHY_TO] }, WEFT_RANGE_ALL);
  thread = arguments[WHY_GID] != WEFT_UNKNOWN
               ? weft_trace_find_task (database->trace, arguments[WHY_PID], arguments[WHY_GID])
               : weft_find_thread (database->trace, arguments[WHY_TID], range);
  self->has_row = FALSE;
  if (thread == WEFT_NO_THREAD)
    return SQLITE_OK;

  if ((why = weft_why_new (
           database->trace, thread,
           weft_range_intersect (range, weft_trace_get_thread_life (database->trace, thread)),
           database->cancellable))
      == NULL)
    return SQLITE_INTERRUPT;
  g_clear_pointer (&self->model, weft_table_model_unref);
  self->model = weft_step_model_new (why);
  return start (self, &self->model->table, 0);
}

static int
is_at_end (sqlite3_vtab_cursor *cursor)
{
  return !((Cursor *) cursor)->has_row;
}

static int
get_column (sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column)
{
  const Cursor *self = (const Cursor *) cursor;

  if ((guint) column < self->cursor.table->n_columns)
    weft_set_sql_result (context, self->cursor.table->columns[column].type, self->row[column]);
  return SQLITE_OK;
}

/* For an OR, SQLite scans the table once for each side, and uses the rowid to drop duplicates. */
static int
get_rowid (sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
  const Cursor *self = (const Cursor *) cursor;
  const WeftSubject *subject = &self->cursor.subject;

  *rowid = (sqlite3_int64) (subject->kind == WEFT_SUBJECT_SPAN
                                    && ((WeftVirtualTable *) cursor->pVtab)->narrowing.end != NULL
                                ? weft_id_add (subject->track.index, subject->index)
                                : weft_id_add (self->cursor.track, self->cursor.position));
  return SQLITE_OK;
}

#define MODULE(connect, choose_index, filter)                                                      \
  {                                                                                                \
    .xConnect = (connect), .xBestIndex = (choose_index),                                           \
    .xDisconnect = weft_virtual_table_disconnect, .xOpen = open_cursor, .xClose = close_cursor,    \
    .xFilter = (filter), .xNext = next, .xEof = is_at_end, .xColumn = get_column,                  \
    .xRowid = get_rowid                                                                            \
  }

const sqlite3_module weft_table_module =
    MODULE (connect_table, weft_virtual_table_choose_index, filter);
const sqlite3_module weft_markers_module =
    MODULE (connect_markers, weft_virtual_table_choose_index, filter);
const sqlite3_module weft_incidents_module =
    MODULE (connect_incidents, weft_virtual_table_choose_index, filter);
const sqlite3_module weft_comparison_module =
    MODULE (connect_comparison, weft_virtual_table_choose_index, filter);
const sqlite3_module weft_why_module = MODULE (connect_why, choose_why_index, filter_why);
