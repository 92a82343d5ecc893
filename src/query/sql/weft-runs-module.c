/* SPDX-License-Identifier: MIT */

/* `runs` is the longest table that people sum up, so it is read a cell at a time. An index by tid,
 * made when it is first needed, also spares SQLite the sort for GROUP BY tid. */

#include "query/sql/weft-database-private.h"
#include "query/weft-runs-table.h"

#define BY_TID 1
#define INDEX_BITS 48

typedef struct
{
  sqlite3_vtab_cursor parent;
  const WeftTrace *trace;
  WeftFilter filter;
  WeftSpan run;
  gboolean has_row;

  /* By CPU */
  WeftRangeIter iter;
  guint next_cpu;

  /* By tid */
  const guint64 *entry, *end;
  WeftTrackView *views;
} Cursor;

typedef struct
{
  gint64 tid;
  WeftThreadId thread;
} Rank;

static int
compare_ranks (const void *first, const void *second)
{
  const Rank *a = first, *b = second;

  return a->tid != b->tid ? WEFT_COMPARE (a->tid, b->tid) : WEFT_COMPARE (a->thread, b->thread);
}

/* Counts each thread's runs in `places`, or with `entries` puts each run at its thread's place. */
static void
visit_runs (const WeftTrace *trace, guint64 *places, guint64 *entries)
{
  for (guint cpu = 0; cpu < weft_trace_count_cpus (trace); cpu++)
    {
      WeftTrackView view = weft_trace_view_cpu (trace, cpu);
      WeftRangeIter iter = weft_range_iter (&view, WEFT_RANGE_ALL, WEFT_RESOLUTION_ITEMS);
      WeftPiece piece;

      while (weft_range_iter_next (&iter, &piece))
        {
          WeftStateValue value = { piece.value };
          guint64 place = value.state == WEFT_STATE_RUNNING ? places[value.of_cpu.thread]++ : 0;

          if (value.state == WEFT_STATE_RUNNING && entries != NULL)
            entries[place] = (guint64) cpu << INDEX_BITS | piece.index;
        }
    }
}

static GArray *
make_index (const WeftTrace *trace)
{
  guint n_threads = weft_trace_count_threads (trace);
  g_autofree guint64 *places = g_new0 (guint64, n_threads + 1);
  g_autofree Rank *ranks = g_new (Rank, n_threads + 1);
  GArray *index = g_array_new (FALSE, FALSE, sizeof (guint64));
  guint64 n_runs = 0;

  for (WeftThreadId thread = 0; thread < n_threads; thread++)
    ranks[thread] = (Rank){ weft_trace_get_tid (trace, thread), thread };
  qsort (ranks, n_threads, sizeof *ranks, compare_ranks);

  visit_runs (trace, places, NULL);
  for (guint i = 0; i < n_threads; i++)
    {
      n_runs += places[ranks[i].thread];
      places[ranks[i].thread] = n_runs - places[ranks[i].thread];
    }
  visit_runs (trace, places, (guint64 *) g_array_set_size (index, (guint) n_runs)->data);
  return index;
}

static int
connect_runs (sqlite3 *connection, void *data, int argc, const char *const *argv,
              sqlite3_vtab **table, char **message)
{
  const WeftTable *own = ((const WeftModuleData *) data)->table;

  return weft_virtual_table_connect (data, own, own->keys, NULL, "", table);
}

static int
choose_index (sqlite3_vtab *table, sqlite3_index_info *info)
{
  int status = weft_virtual_table_choose_index (table, info);
  const char *order =
      info->nOrderBy == 1 && !info->aOrderBy[0].desc && info->aOrderBy[0].iColumn >= 0
          ? weft_runs_table.columns[info->aOrderBy[0].iColumn].name
          : "";

  /* A range of time narrows more, and needs no index. */
  if (info->idxStr != NULL && strpbrk (info->idxStr, "ab=") == NULL
      && (strchr (info->idxStr, 't') != NULL || g_str_equal (order, "tid")))
    info->idxNum = BY_TID;
  info->orderByConsumed = g_str_equal (order, info->idxNum == BY_TID ? "tid" : "cpu");
  return status;
}

static int
open_cursor (sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
  Cursor *self = g_new0 (Cursor, 1);

  self->trace = ((WeftVirtualTable *) table)->database->trace;
  self->views = g_new (WeftTrackView, weft_trace_count_cpus (self->trace));
  for (guint cpu = 0; cpu < weft_trace_count_cpus (self->trace); cpu++)
    self->views[cpu] = weft_trace_view_cpu (self->trace, cpu);
  *cursor = &self->parent;
  return SQLITE_OK;
}

static int
close_cursor (sqlite3_vtab_cursor *cursor)
{
  weft_filter_clear (&((Cursor *) cursor)->filter);
  g_free (((Cursor *) cursor)->views);
  g_free (cursor);
  return SQLITE_OK;
}

static inline void
set_run (Cursor *self, guint cpu, guint64 index, WeftRange range, guint64 bits)
{
  self->run.cpu = cpu;
  self->run.index = index;
  self->run.range = range;
  self->run.value.bits = bits;
  self->run.thread = self->run.value.of_cpu.thread;
}

static void
set_entry (Cursor *self, guint64 entry)
{
  WeftPiece item = weft_track_view_item (&self->views[entry >> INDEX_BITS],
                                         entry & (((guint64) 1 << INDEX_BITS) - 1));

  set_run (self, (guint) (entry >> INDEX_BITS), item.index, item.range, item.value);
}

static gboolean
step_by_cpu (Cursor *self)
{
  WeftPiece piece;

  for (;; self->iter = weft_range_iter (&self->views[self->next_cpu++], self->filter.range,
                                        WEFT_RESOLUTION_ITEMS))
    {
      while (weft_range_iter_next (&self->iter, &piece))
        if ((WeftStateValue){ piece.value }.state == WEFT_STATE_RUNNING)
          {
            set_run (self, self->next_cpu - 1, piece.index, piece.range, piece.value);
            return TRUE;
          }
      while (self->next_cpu < weft_trace_count_cpus (self->trace)
             && !weft_filter_has_cpu (&self->filter, self->next_cpu))
        self->next_cpu++;
      if (self->next_cpu == weft_trace_count_cpus (self->trace))
        return FALSE;
    }
}

static gboolean
step (Cursor *self)
{
  if (self->end == NULL)
    return step_by_cpu (self);
  if (self->entry == self->end)
    return FALSE;
  set_entry (self, *self->entry++);
  return TRUE;
}

static gboolean
is_within (const Cursor *self, const WeftFilter *within)
{
  return weft_range_overlaps (self->run.range, within->range)
         && weft_filter_has_cpu (within, self->run.cpu)
         && weft_filter_matches_thread (within, self->trace, self->run.thread);
}

static int
next (sqlite3_vtab_cursor *cursor)
{
  const WeftFilter *within = ((WeftVirtualTable *) cursor->pVtab)->database->extras.within;
  Cursor *self = (Cursor *) cursor;

  do
    self->has_row = step (self);
  while (self->has_row && within != NULL && !is_within (self, within));
  return SQLITE_OK;
}

/* The first entry whose tid is `tid` or more, or with `is_past` is more. */
static const guint64 *
find_entry (Cursor *self, const GArray *index, gint64 tid, gboolean is_past)
{
  guint low = 0;

  for (guint high = index->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      set_entry (self, g_array_index (index, guint64, middle));
      if (WEFT_COMPARE (weft_trace_get_tid (self->trace, self->run.thread), tid) < is_past)
        low = middle + 1;
      else
        high = middle;
    }
  return &g_array_index (index, guint64, low);
}

static int
filter (sqlite3_vtab_cursor *cursor, int kind, const char *plan, int n_values,
        sqlite3_value **values)
{
  WeftVirtualTable *table = (WeftVirtualTable *) cursor->pVtab;
  Cursor *self = (Cursor *) cursor;

  weft_filter_from_plan (&self->filter, cursor->pVtab, plan, values);
  self->iter = (WeftRangeIter){ 0 };
  self->next_cpu = 0;
  self->end = NULL;
  if (kind == BY_TID && table->index == NULL)
    table->index = make_index (self->trace);
  if (kind == BY_TID && table->index->len > 0)
    {
      const gint64 *tid =
          self->filter.tids != NULL ? &g_array_index (self->filter.tids, gint64, 0) : NULL;

      self->entry = find_entry (self, table->index, tid != NULL ? *tid : G_MININT64, FALSE);
      self->end = find_entry (self, table->index, tid != NULL ? *tid : G_MAXINT64, TRUE);
    }
  return next (cursor);
}

static int
is_at_end (sqlite3_vtab_cursor *cursor)
{
  return !((Cursor *) cursor)->has_row;
}

static int
get_column (sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column)
{
  Cursor *self = (Cursor *) cursor;

  if (weft_runs_table.columns[column].type == WEFT_CELL_BOOLEAN)
    self->run.exact = weft_run_is_exact (self->trace, &self->run);
  weft_set_sql_result (context, weft_runs_table.columns[column].type,
                       weft_run_get_cell (self->trace, &self->run, (guint) column));
  return SQLITE_OK;
}

static int
get_rowid (sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
  *rowid = (sqlite3_int64) ((guint64) ((Cursor *) cursor)->run.cpu << INDEX_BITS
                            | ((Cursor *) cursor)->run.index);
  return SQLITE_OK;
}

const sqlite3_module weft_runs_module = {
  .xConnect = connect_runs,
  .xBestIndex = choose_index,
  .xDisconnect = weft_virtual_table_disconnect,
  .xOpen = open_cursor,
  .xClose = close_cursor,
  .xFilter = filter,
  .xNext = next,
  .xEof = is_at_end,
  .xColumn = get_column,
  .xRowid = get_rowid,
};
