/* SPDX-License-Identifier: MIT */

#pragma once

#include "query/sql/weft-database.h"
#include <pthread.h>
#include <sqlite3.h>

/* The name of each kind of event's table, by type. SQLite ignores case, so names that differ only
 * in that are numbered: "Spin_1" and "spin_2". */
GPtrArray *weft_list_event_table_names (const WeftTrace *trace);

struct _WeftDatabase
{
  WeftTrace *trace;
  WeftDatabaseExtras extras;
  pthread_mutex_t lock;
  sqlite3 *connection;
  gboolean is_declaring;

  /* Of the query that is running */
  GCancellable *cancellable;
  gint64 deadline;
};

/* The part that every kind of virtual table starts with. */
typedef struct
{
  sqlite3_vtab parent;
  WeftDatabase *database;
  const WeftTable *table;
  WeftTableKeys narrowing;
  WeftTableModel *model; /* may be NULL */
  GArray *index;         /* likewise */
} WeftVirtualTable;

/* The client data of a module. Each table is a module of its own. */
typedef struct
{
  WeftDatabase *database;
  const WeftTable *table;
  const char *event; /* NULL for every kind */
} WeftModuleData;

extern const sqlite3_module weft_table_module;
extern const sqlite3_module weft_runs_module;
extern const sqlite3_module weft_events_module;
extern const sqlite3_module weft_markers_module;
extern const sqlite3_module weft_incidents_module;
extern const sqlite3_module weft_comparison_module;
extern const sqlite3_module weft_why_module;

/* weft-virtual-table.c. The first takes `model`, which may be NULL. */
int weft_virtual_table_connect (const WeftModuleData *data, const WeftTable *table,
                                WeftTableKeys keys, WeftTableModel *model,
                                const char *hidden_columns, sqlite3_vtab **connected);
int weft_virtual_table_disconnect (sqlite3_vtab *table);
int weft_virtual_table_choose_index (sqlite3_vtab *table, sqlite3_index_info *info);
int weft_virtual_table_fail (sqlite3_vtab *table, const GError *error);

/* Every row that meets the conditions is within the filter. SQLite checks them all again. */
void weft_filter_from_plan (WeftFilter *filter, const sqlite3_vtab *table, const char *plan,
                            sqlite3_value **values);
void weft_set_sql_result (sqlite3_context *context, WeftCellType type, WeftCell cell);

/* weft-result-model.c */
WeftTableModel *weft_result_model_new (WeftTrace *trace, sqlite3_stmt *statement, int *status,
                                       GError **error);
