/* SPDX-License-Identifier: MIT */

/* What the virtual tables share: their columns, and which conditions narrow their rows. */

#include "query/sql/weft-database-private.h"
#include <math.h>

static void
append_column (GString *sql, const WeftTableColumn *column, guint number)
{
  g_autofree char *lower = g_ascii_strdown (column->name, -1);
  g_autofree char *sought = g_strconcat ("\"", lower, "\" ", NULL),
                  *so_far = g_ascii_strdown (sql->str, -1);
  /* SQL ignores case, and two of an event's fields may differ in nothing else. */
  char *quoted = strstr (so_far, sought) != NULL
                     ? sqlite3_mprintf ("\"%w_%u\"", column->name, number)
                     : sqlite3_mprintf ("\"%w\"", column->name);

  g_string_append_printf (sql, "%s%s %s", number > 0 ? ", " : "", quoted,
                          column->type >= WEFT_CELL_TEXT           ? "TEXT"
                          : weft_cell_type_is_value (column->type) ? "NUMERIC"
                                                                   : "INTEGER");
  sqlite3_free (quoted);
}

int
weft_virtual_table_connect (const WeftModuleData *data, const WeftTable *table, WeftTableKeys keys,
                            WeftTableModel *model, const char *hidden_columns,
                            sqlite3_vtab **connected)
{
  WeftVirtualTable self = { .database = data->database, table, keys, model };
  g_autoptr (GString) sql = g_string_new ("CREATE TABLE x (");
  int status;

  for (guint i = 0; i < self.table->n_columns; i++)
    append_column (sql, &self.table->columns[i], i);
  g_string_append_c (g_string_append (sql, hidden_columns), ')');

  self.database->is_declaring = TRUE;
  status = sqlite3_declare_vtab (self.database->connection, sql->str);
  self.database->is_declaring = FALSE;

  if (status == SQLITE_OK)
    *connected = g_memdup2 (&self, sizeof self);
  else
    g_clear_pointer (&model, weft_table_model_unref);
  return status;
}

int
weft_virtual_table_disconnect (sqlite3_vtab *table)
{
  WeftVirtualTable *self = (WeftVirtualTable *) table;

  g_clear_pointer (&self->model, weft_table_model_unref);
  g_clear_pointer (&self->index, g_array_unref);
  g_free (self);
  return SQLITE_OK;
}

int
weft_virtual_table_fail (sqlite3_vtab *table, const GError *error)
{
  sqlite3_free (table->zErrMsg);
  table->zErrMsg = sqlite3_mprintf ("%s", error->message);
  return SQLITE_ERROR;
}

/* A plan (SQLite's idxStr) has one letter for each constraint: rows end after a time (a), start
 * before it (b) or touch it (=), or have a tid, CPU, pid or gid. Returns 0 if the constraint
 * cannot narrow the scan. */
static char
plan_condition (const WeftTable *table, const WeftTableKeys *keys,
                const struct sqlite3_index_constraint *condition)
{
  const char *name = condition->usable && (guint) condition->iColumn < table->n_columns
                         ? table->columns[condition->iColumn].name
                         : "";
  const char *ids[] = { keys->tid, keys->cpu, keys->pid, keys->gid };
  int op = condition->op;

  if (g_strcmp0 (name, keys->start) == 0 || g_strcmp0 (name, keys->end) == 0)
    return op == SQLITE_INDEX_CONSTRAINT_EQ                                       ? '='
           : op == SQLITE_INDEX_CONSTRAINT_GT || op == SQLITE_INDEX_CONSTRAINT_GE ? 'a'
           : op == SQLITE_INDEX_CONSTRAINT_LT || op == SQLITE_INDEX_CONSTRAINT_LE ? 'b'
                                                                                  : '\0';
  for (gsize i = 0; i < G_N_ELEMENTS (ids) && op == SQLITE_INDEX_CONSTRAINT_EQ; i++)
    if (g_strcmp0 (name, ids[i]) == 0)
      return "tcpg"[i];
  return '\0';
}

int
weft_virtual_table_choose_index (sqlite3_vtab *table, sqlite3_index_info *info)
{
  const WeftVirtualTable *self = (const WeftVirtualTable *) table;
  g_autoptr (GString) plan = g_string_new (NULL);
  double rows = self->model != NULL ? (double) self->model->n_rows
                : self->narrowing.start != NULL
                    ? (double) weft_trace_count_events (self->database->trace)
                    : weft_trace_count_threads (self->database->trace);

  for (int i = 0; i < info->nConstraint; i++)
    {
      char letter = plan_condition (self->table, &self->narrowing, &info->aConstraint[i]);

      if (letter == '\0')
        continue;
      info->aConstraintUsage[i].argvIndex = (int) g_string_append_c (plan, letter)->len;
      rows /= letter == '=' ? 1000 : letter == 'c' || letter == 'p' ? 4 : 30;
    }

  info->idxNum = (int) (~info->colUsed & G_MAXINT32);
  info->idxStr = sqlite3_mprintf ("%s", plan->str);
  info->needToFreeIdxStr = TRUE;
  info->estimatedRows = (sqlite3_int64) rows + 1;
  info->estimatedCost = rows + 10;
  return SQLITE_OK;
}

static void
narrow_ids (GArray **ids, gint64 id)
{
  if (*ids == NULL)
    *ids = g_array_append_val (g_array_new (FALSE, FALSE, sizeof id), id);
}

/* SQLite checks its own conditions again, so where both cannot be kept, those give way. */
static void
confine (WeftFilter *filter, const WeftFilter *within)
{
  filter->range = weft_range_overlaps (filter->range, within->range)
                      ? weft_range_intersect (filter->range, within->range)
                      : within->range;
  if (within->threads != NULL)
    filter->threads = g_hash_table_ref (within->threads);
  if (within->cpus != NULL)
    {
      g_clear_pointer (&filter->cpus, g_array_unref);
      filter->cpus = g_array_ref (within->cpus);
    }
}

void
weft_filter_from_plan (WeftFilter *filter, const sqlite3_vtab *table, const char *plan,
                       sqlite3_value **values)
{
  const WeftFilter *within = ((const WeftVirtualTable *) table)->database->extras.within;
  WeftRange range = WEFT_RANGE_ALL;

  weft_filter_clear (filter);
  for (; plan != NULL && *plan != '\0'; plan++, values++)
    {
      int type = sqlite3_value_numeric_type (*values);
      gint64 number = sqlite3_value_int64 (*values), time = CLAMP (number, 0, WEFT_TIME_MAX);

      if (type != SQLITE_INTEGER && type != SQLITE_FLOAT)
        continue;
      /* Widened, since a range leaves out what only touches it. */
      if (*plan == 'a' || *plan == '=')
        range.start = MAX (range.start, time - 1);
      if (*plan == 'b' || *plan == '=')
        range.end = MIN (range.end, time + 2);
      if (g_ascii_isalpha (*plan) && *plan > 'b')
        narrow_ids (*plan == 't'   ? &filter->tids
                    : *plan == 'c' ? &filter->cpus
                    : *plan == 'p' ? &filter->pids
                                   : &filter->gids,
                    number);
    }

  /* What starts before one time and ends after a later one covers all between them. */
  filter->range = (WeftRange){ MIN (range.start, range.end), MAX (range.start, range.end) };
  if (within != NULL)
    confine (filter, within);
}

void
weft_set_sql_result (sqlite3_context *context, WeftCellType type, WeftCell cell)
{
  if (!weft_cell_is_known (cell, type))
    sqlite3_result_null (context);
  else if (type >= WEFT_CELL_TEXT)
    sqlite3_result_text (context, cell.text, -1, SQLITE_TRANSIENT);
  else if (!weft_cell_type_is_value (type))
    sqlite3_result_int64 (context, cell.number);
  else if (cell.value.type == WEFT_NUMBER_WHOLE)
    sqlite3_result_int64 (context, cell.value.whole);
  else
    sqlite3_result_double (context, cell.value.real);
}
