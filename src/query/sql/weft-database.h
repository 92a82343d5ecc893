/* SPDX-License-Identifier: MIT */

/* A trace's tables as an SQLite database that can only be read. Nothing is copied into it.
 *
 * Any thread. It holds references to its trace and its extras. The caller frees what is
 * returned. */

#pragma once

#include "analysis/markers/weft-markers.h"
#include "query/weft-table-model.h"

typedef struct _WeftDatabase WeftDatabase;

/* Data for the tables that do not come from the trace alone. Each may be NULL. */
typedef struct
{
  WeftMarkers *markers; /* with none, they are found with the default options */
  WeftTableModel *comparison;
  const WeftFilter *within; /* the tables hold only what passes it. It must outlive the database */
} WeftDatabaseExtras;

WeftDatabase *weft_database_new (WeftTrace *trace, const WeftDatabaseExtras *extras);
void weft_database_unref (WeftDatabase *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftDatabase, weft_database_unref)

typedef struct
{
  const char *sql;
  gint64 time_limit; /* in microseconds; 0 for none */
  WeftRange place;   /* after a failure, the bytes of `sql` that it is about; may be empty */
} WeftQuery;

/* Runs one SELECT. Calls from several threads are serialized by a lock. */
WeftTableModel *weft_database_run (WeftDatabase *self, WeftQuery *query, GCancellable *cancellable,
                                   GError **error);

/* A row for each table, with its columns. */
extern const WeftTable weft_schema_table;
/* The same as lines of text. It does not block. */
char *weft_dup_schema (const WeftTrace *trace);

typedef struct
{
  const char *title; /* untranslated */
  const char *sql;
} WeftExampleQuery;

/* Ends with one that has no title. */
extern const WeftExampleQuery weft_example_queries[];
