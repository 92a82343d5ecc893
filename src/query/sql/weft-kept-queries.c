/* SPDX-License-Identifier: MIT */

#include "query/sql/weft-kept-queries.h"

#include "base/weft-error.h"
#include "model/weft-derived-lanes.h"
#include "query/sql/weft-database.h"

#include <glib/gi18n.h>

/* Enough for a few passes over a trace of any size. */
#define LEAST_TIME_LIMIT (5 * G_TIME_SPAN_SECOND)
#define MICROSECONDS_PER_EVENT 2
#define LONGEST_TITLE 48

static gboolean
has_numbers (const WeftTableModel *result, const char *name)
{
  guint column = weft_table_find_column (&result->table, name);

  return column < result->table.n_columns && result->table.columns[column].type != WEFT_CELL_TEXT;
}

gboolean
weft_result_can_be_markers (const WeftTableModel *result)
{
  g_return_val_if_fail (result != NULL, FALSE);

  return has_numbers (result, "start_ns") && has_numbers (result, "end_ns");
}

gboolean
weft_result_can_be_counter (const WeftTableModel *result)
{
  g_return_val_if_fail (result != NULL, FALSE);

  return has_numbers (result, "time_ns") && has_numbers (result, "value");
}

static WeftTableModel *
run (WeftTrace *trace, const char *sql, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftDatabase) database = weft_database_new (trace, NULL);

  return weft_database_run (
      database,
      &(WeftQuery){ sql, LEAST_TIME_LIMIT
                             + (gint64) weft_trace_count_events (trace) * MICROSECONDS_PER_EVENT },
      cancellable, error);
}

static WeftNumber
get_number (const WeftTable *table, const WeftCell *row, const char *name)
{
  guint column = weft_table_find_column (table, name);

  if (column == table->n_columns || table->columns[column].type == WEFT_CELL_TEXT)
    return (WeftNumber){ 0 };
  return table->columns[column].type == WEFT_CELL_VALUE ? row[column].value
                                                        : weft_number_of (row[column].number);
}

/* WEFT_UNKNOWN unless it is from 0 to the latest time. */
static gint64
get_whole (const WeftTable *table, const WeftCell *row, const char *name)
{
  WeftNumber number = get_number (table, row, name);

  if (number.type == WEFT_NUMBER_NONE || number.real < 0 || number.real >= (double) WEFT_TIME_MAX)
    return WEFT_UNKNOWN;
  return number.type == WEFT_NUMBER_WHOLE ? number.whole : (gint64) number.real;
}

static void
offer_marker (const WeftTableModel *result, const WeftCell *row, GHashTable *threads,
              WeftMarkerFunc func, gpointer data)
{
  const WeftTable *table = &result->table;
  WeftRange range = { get_whole (table, row, "start_ns"), get_whole (table, row, "end_ns") };
  gint64 tid = get_whole (table, row, "tid"), cpu = get_whole (table, row, "cpu");
  guint name = weft_table_find_column (table, "name");
  gpointer last;
  WeftMarker marker;

  if (range.start == WEFT_UNKNOWN || range.end < range.start)
    return;

  marker = weft_marker_over (range);
  /* Finding a thread by its tid is a search, and rows mostly repeat a few. */
  if (g_hash_table_lookup_extended (threads, GSIZE_TO_POINTER (tid), NULL, &last)
      && (GPOINTER_TO_UINT (last) == WEFT_NO_THREAD
          || weft_range_overlaps (
              weft_trace_get_thread_life (result->trace, GPOINTER_TO_UINT (last)), range)))
    marker.victim = GPOINTER_TO_UINT (last);
  else
    g_hash_table_insert (
        threads, GSIZE_TO_POINTER (tid),
        GUINT_TO_POINTER (marker.victim = weft_find_thread (result->trace, tid, range)));
  marker.cpu =
      cpu >= 0 && cpu < weft_trace_count_cpus (result->trace) ? (guint16) cpu : WEFT_NO_CPU;
  marker.detail = name < table->n_columns && table->columns[name].type == WEFT_CELL_TEXT
                      ? row[name].text
                      : NULL;
  func (&marker, data);
}

gboolean
weft_query_markers (WeftTrace *trace, const char *sql, WeftMarkerFunc func, gpointer data,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftTableModel) result = NULL;
  g_autoptr (GHashTable) threads = g_hash_table_new (NULL, NULL);
  g_auto (WeftCursor) cursor = { NULL, trace, &WEFT_FILTER_ALL };
  g_autofree WeftCell *row = NULL;

  g_return_val_if_fail (trace != NULL, FALSE);
  g_return_val_if_fail (sql != NULL, FALSE);
  g_return_val_if_fail (func != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  result = run (trace, sql, cancellable, error);
  if (result == NULL)
    return FALSE;
  if (!weft_result_can_be_markers (result))
    return weft_fail (error, WEFT_ERROR_USAGE,
                      _ ("The answer needs the columns start_ns and end_ns"));

  row = g_new (WeftCell, result->table.n_columns);
  for (cursor.table = &result->table;
       !g_cancellable_is_cancelled (cancellable) && weft_cursor_next (&cursor, row);)
    offer_marker (result, row, threads, func, data);
  return TRUE;
}

static int
compare_samples (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const WeftCounterSample *) a)->time,
                       ((const WeftCounterSample *) b)->time);
}

/* A comment on its first line names it. */
static char *
dup_title (const char *sql)
{
  WeftText rest = weft_text_trim (weft_text_of (sql)), first = weft_text_split (&rest, '\n');
  g_autofree char *line = NULL;

  weft_text_take (&first, "--");
  line = weft_text_dup_utf8 (weft_text_trim (first));
  return g_utf8_substring (line, 0, MIN (g_utf8_strlen (line, -1), LONGEST_TITLE));
}

gboolean
weft_query_counter (WeftTrace *trace, const char *sql, WeftLaneId *lane, GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (WeftTableModel) result = NULL;
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (WeftCounterSample));
  g_autofree char *title = NULL, *origin = NULL;
  g_auto (WeftCursor) cursor = { NULL, trace, &WEFT_FILTER_ALL };
  g_autofree WeftCell *row = NULL;

  g_return_val_if_fail (trace != NULL, FALSE);
  g_return_val_if_fail (sql != NULL, FALSE);
  g_return_val_if_fail (lane != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  title = dup_title (sql);
  origin = g_strconcat (WEFT_QUERY_ORIGIN, sql, NULL);
  result = run (trace, sql, cancellable, error);
  if (result == NULL)
    return FALSE;
  if (!weft_result_can_be_counter (result))
    return weft_fail (error, WEFT_ERROR_USAGE,
                      _ ("The answer needs the columns time_ns and value"));

  row = g_new (WeftCell, result->table.n_columns);
  for (cursor.table = &result->table; weft_cursor_next (&cursor, row);)
    if (get_whole (cursor.table, row, "time_ns") != WEFT_UNKNOWN)
      g_array_append_vals (samples,
                           &(WeftCounterSample){ get_whole (cursor.table, row, "time_ns"),
                                                 get_number (cursor.table, row, "value") },
                           1);
  g_array_sort (samples, compare_samples);
  return weft_trace_derive_counter (trace, title, origin, samples, lane, error);
}
