/* SPDX-License-Identifier: MIT */

/* SQL over a trace, and what is kept of it. */

#include "base/weft-error.h"
#include "query/sql/weft-database.h"
#include "query/sql/weft-kept-queries.h"
#include "query/weft-sorted-model.h"
#include "query/weft-table-writer.h"
#include "weft-test.h"

#define TRACE                                                                                      \
  SWITCH (0, "100", 0, "R", 7)                                                                     \
  WAKE ("sched_waking", 0, "d..3", "150", 7, 8, 1)                                                 \
  SWITCH (1, "160", 0, "R", 8) SWITCH (0, "200", 7, "S", 0) SWITCH (1, "300", 8, "D", 0)
#define ENDLESS                                                                                    \
  "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"

static WeftTableModel *
ask (WeftTrace *trace, WeftQuery *query, GError **error)
{
  g_autoptr (WeftDatabase) database = weft_database_new (trace, NULL);

  return weft_database_run (database, query, NULL, error);
}

static char *
dup_csv (const WeftTable *table, const WeftTrace *trace)
{
  char *text = NULL;
  size_t length;
  FILE *out = open_memstream (&text, &length);

  g_assert_true (weft_table_write (table, trace, &WEFT_FILTER_ALL, WEFT_OUTPUT_CSV, out, NULL));
  fclose (out);
  return text;
}

static char *
dup_answer (WeftTrace *trace, const char *sql)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftTableModel) result = ask (trace, &(WeftQuery){ sql }, &error);

  g_assert_no_error (error);
  return dup_csv (&result->table, trace);
}

static void
test_moments_are_not_durations (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (TRACE);
  g_autoptr (WeftTableModel) result =
      ask (trace, &(WeftQuery){ "SELECT 1 AS deadline_ns, 1 AS period_ns" }, NULL);

  g_assert_cmpint (result->table.columns[0].type, ==, WEFT_CELL_TIME);
  g_assert_cmpint (result->table.columns[1].type, ==, WEFT_CELL_DURATION);
}

static void
assert_has_rows (WeftTrace *trace, const char *sql)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftTableModel) result = ask (trace, &(WeftQuery){ sql }, &error);

  g_test_message ("%s", sql);
  g_assert_no_error (error);
  g_assert_cmpuint (result->n_rows, >, 0);
}

static void
test_tables_and_events_answer (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (TRACE);

  weft_assert_text (dup_answer (trace, "SELECT tid, end_ns - start_ns AS n FROM runs ORDER BY tid"),
                    "tid,n\n7,100000\n8,140000\n");
  weft_assert_text (
      dup_answer (trace, "SELECT waker_tid FROM states WHERE tid = 8 AND state = 'woken'"),
      "waker_tid\n7\n");
  weft_assert_text (dup_answer (trace, "SELECT prev_state FROM sched_switch WHERE prev_pid > 7"),
                    "prev_state\nD\n");
  weft_assert_text (dup_answer (trace, "SELECT count(*) AS n FROM threads WHERE pid IS NULL"),
                    "n\n2\n");
}

static void
test_every_table_has_the_rows_of_its_command (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_demo ();

  for (const WeftTable *const *table = weft_table_list (); *table != NULL; table++)
    {
      g_autofree char *sql = g_strdup_printf ("SELECT * FROM \"%s\"", (*table)->name);
      g_autoptr (WeftTableModel) result = ask (trace, &(WeftQuery){ sql }, NULL);
      g_autoptr (WeftTableModel) rows =
          weft_table_model_collect (*table, trace, &WEFT_FILTER_ALL, 0, FALSE, NULL);

      g_assert_cmpuint (result->table.n_columns, ==, (*table)->n_columns);
      g_assert_cmpuint (result->n_rows, ==, rows->n_rows);
    }
}

/* A "+" before a column hides its condition from the indexes. */
static void
test_indexes_lose_no_row (void)
{
  static const char *const tables[][4] = {
    { "runs", "start_ns", "end_ns", "tid" },     { "runs", "end_ns", "start_ns", "cpu" },
    { "states", "start_ns", "end_ns", "tid" },   { "states", "end_ns", "end_ns", "cpu" },
    { "slices", "start_ns", "end_ns", "tid" },   { "slices", "end_ns", "start_ns", "cpu" },
    { "wakeups", "time_ns", "time_ns", "tid" },  { "wakeups", "time_ns", "time_ns", "cpu" },
    { "counters", "time_ns", "time_ns", "cpu" }, { "events", "time_ns", "time_ns", "event_cpu" },
  };
  static const char *const signs[] = { "<", "<=", ">", ">=", "=" };
  g_autoptr (WeftTrace) trace = weft_test_load_demo ();
  g_autoptr (GRand) rand = weft_test_rand_new ();
  gint32 n_events = (gint32) weft_trace_count_events (trace);

  for (guint round = 0; round < 6 * G_N_ELEMENTS (tables); round++)
    {
      const char *const *names = tables[round % G_N_ELEMENTS (tables)];
      gint64 first =
          weft_trace_get_event (trace, (guint64) g_rand_int_range (rand, 0, n_events)).time;
      gint64 second =
          weft_trace_get_event (trace, (guint64) g_rand_int_range (rand, 0, n_events)).time;
      int id = g_str_has_suffix (names[3], "cpu") ? g_rand_int_range (rand, 0, 4)
                                                  : g_rand_int_range (rand, 122, 126);
      g_autoptr (GString) sql = g_string_new (NULL);
      g_autofree char *expected = NULL;

      g_string_printf (sql,
                       "SELECT count(*), sum(%s) FROM %s WHERE +%s %s %" G_GINT64_FORMAT
                       " AND +%s %s %" G_GINT64_FORMAT " AND +%s = %d",
                       names[1], names[0], names[1], signs[g_rand_int_range (rand, 0, 5)], first,
                       names[2], signs[g_rand_int_range (rand, 0, 4)], second, names[3], id);
      expected = dup_answer (trace, sql->str);
      g_string_replace (sql, "+", "", 0);
      weft_assert_text (dup_answer (trace, sql->str), expected);
    }
}

static void
test_examples_of_the_manual_and_the_window (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_demo ();
  g_autofree char *manual = weft_test_read ("../../docs/user/sql.md");
  g_auto (GStrv) parts = g_strsplit (manual, "```sql\n", -1);

  g_assert_cmpuint (g_strv_length (parts), >, 3);
  for (char **part = parts + 1; *part != NULL; part++)
    assert_has_rows (trace, g_strdelimit (*part, "`", '\0'));
  for (const WeftExampleQuery *example = weft_example_queries; example->title != NULL; example++)
    assert_has_rows (trace, example->sql);
}

static void
test_a_query_can_only_read (void)
{
  static const char *const attempts[] = {
    "DELETE FROM runs",
    "UPDATE threads SET name = ''",
    "CREATE TABLE t (a)",
    "CREATE TEMP TABLE t (a)",
    "ATTACH 'other' AS other",
    "VACUUM INTO 'other'",
    "PRAGMA writable_schema = 1",
    "SELECT load_extension('other')",
    "SELECT 1; DELETE FROM runs",
    "BEGIN",
    "",
  };
  g_autoptr (WeftTrace) trace = weft_test_load_text (TRACE);

  for (gsize i = 0; i < G_N_ELEMENTS (attempts); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (ask (trace, &(WeftQuery){ attempts[i] }, &error));
      g_assert_error (error, WEFT_ERROR, WEFT_ERROR_USAGE);
    }
  g_assert_false (g_file_test ("other", G_FILE_TEST_EXISTS));
}

static void
test_errors_have_a_place (void)
{
  static const char *const mistakes[][2] = {
    { "SELECT 'é', tdi FROM runs", "tdi" }, { "SELECT * FROM rnus", "rnus" },
    { "SELECT * FORM runs", "FORM" },       { "SELECT 1; SELECT 2", "SELECT" },
    { "SELECT * FROM runs WHERE (", "(" },
  };
  g_autoptr (WeftTrace) trace = weft_test_load_text (TRACE);

  for (gsize i = 0; i < G_N_ELEMENTS (mistakes); i++)
    {
      WeftQuery query = { mistakes[i][0] };

      g_assert_null (ask (trace, &query, NULL));
      weft_assert_text (
          g_strndup (query.sql + query.place.start, (gsize) weft_range_length (query.place)),
          mistakes[i][1]);
    }
}

static void
test_an_endless_query_is_stopped (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (TRACE);
  g_autoptr (WeftDatabase) database = weft_database_new (trace, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) overdue = NULL, cancelled = NULL;

  g_assert_null (weft_database_run (database, &(WeftQuery){ ENDLESS, 1000 }, NULL, &overdue));
  g_assert_error (overdue, WEFT_ERROR, WEFT_ERROR_LIMIT);
  g_cancellable_cancel (cancellable);
  g_assert_null (weft_database_run (database, &(WeftQuery){ ENDLESS }, cancellable, &cancelled));
  g_assert_error (cancelled, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
describe_cb (const WeftMarker *marker, gpointer words)
{
  g_string_append_printf (words, "%s %d on %u; ", marker->detail,
                          (int) weft_range_length (marker->range), marker->cpu);
}

static void
test_results_are_kept_as_markers_and_counters (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (TRACE);
  g_autoptr (GString) words = g_string_new (NULL);
  WeftLaneId lane;
  WeftSpan span;

  g_assert_true (weft_query_markers (trace, "SELECT * FROM runs", describe_cb, words, NULL, NULL));
  g_assert_cmpstr (words->str, ==, "t7 100000 on 0; t8 140000 on 1; ");
  g_assert_false (
      weft_query_markers (trace, "SELECT tid FROM runs", describe_cb, words, NULL, NULL));

  g_assert_true (weft_query_counter (
      trace, "SELECT start_ns AS time_ns, tid AS value FROM runs ORDER BY 1 DESC", &lane, NULL,
      NULL));
  g_assert_true (weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_LANE, lane }, 1000150000, &span));
  g_assert_cmpint (span.range.start, ==, 1000100000);
  g_assert_cmpint (span.range.end, ==, 1000160000);
  g_assert_false (
      weft_query_counter (trace, "SELECT 1 AS time_ns, 'a' AS value", &lane, NULL, NULL));
}

static void
test_names_that_differ_in_case (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_text (EVENT ("100", "Spin: x=1") EVENT ("200", "spin: x=2"));
  g_autoptr (GError) error = NULL;

  weft_assert_text (dup_answer (trace, "SELECT x FROM Spin"), "x\n1\n");
  weft_assert_text (dup_answer (trace, "SELECT x FROM spin"), "x\n2\n");
  weft_assert_text (dup_answer (trace, "SELECT a.x + 10 * b.x AS x FROM Spin_1 a, spin_2 b"),
                    "x\n21\n");
  g_assert_null (ask (trace, &(WeftQuery){ "SELECT * FROM Spin, spin" }, &error));
  g_assert_cmpstr (error->message, ==, "no such table: Spin");
}

static WeftSubject
find_subject (WeftTrace *trace, const char *sql)
{
  g_autoptr (WeftTableModel) result = ask (trace, &(WeftQuery){ sql }, NULL);
  g_auto (WeftCursor) cursor = { &result->table, trace };
  g_autofree WeftCell *row = g_new0 (WeftCell, result->table.n_columns);

  g_assert_true (weft_cursor_next (&cursor, row));
  return cursor.subject;
}

static void
test_a_row_leads_to_its_slice (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      SWITCH (0, "100", 0, "R", 7), MARK ("100", "B|7|outer"), MARK ("100", "B|7|inner"),
      MARK ("200", "E|7"), MARK ("300", "E|7"), SWITCH (0, "400", 7, "S", 0), NULL);
  WeftSubject inner =
      find_subject (trace, "SELECT start_ns, name FROM slices WHERE name = 'inner'");
  WeftSubject outer =
      find_subject (trace, "SELECT tid, start_ns, end_ns FROM slices WHERE depth = 0");

  g_assert_cmpint (inner.track.type, ==, WEFT_TRACK_LANE);
  g_assert_cmpuint (weft_trace_get_lane (trace, inner.track.index).depth, ==, 1);
  g_assert_cmpint (outer.track.type, ==, WEFT_TRACK_LANE);
  g_assert_cmpuint (weft_trace_get_lane (trace, outer.track.index).depth, ==, 0);
  g_assert_cmpint (find_subject (trace, "SELECT * FROM runs WHERE tid = 7").track.type, ==,
                   WEFT_TRACK_THREAD);
}

static void
test_a_result_is_sorted (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (TRACE);
  g_autoptr (WeftTableModel) result = ask (
      trace, &(WeftQuery){ "SELECT column1 AS n FROM (VALUES (9), (NULL), (10), (-1.5))" }, NULL);
  g_autoptr (WeftTableModel) sorted = weft_sorted_model_new (result, 0, TRUE, NULL);

  weft_assert_text (dup_csv (&sorted->table, trace), "n\n10\n9\n-1.5\n\n");
}

static void
test_tables_keep_within_a_filter (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (TRACE);
  g_auto (WeftFilter) filter = { { 1000155000, 1000250000 },
                                 .threads = g_hash_table_new (NULL, NULL) };
  g_autoptr (WeftDatabase) database =
      weft_database_new (trace, &(WeftDatabaseExtras){ .within = &filter });
  g_autoptr (WeftTableModel) result = NULL;

  g_hash_table_add (filter.threads, GUINT_TO_POINTER (weft_test_find_thread (trace, 8)));
  result = weft_database_run (database,
                              &(WeftQuery){ "SELECT (SELECT group_concat(tid) FROM runs) AS runs, "
                                            "(SELECT count(*) FROM runs WHERE tid = 7) AS others, "
                                            "(SELECT group_concat(state, ' ') FROM states) AS "
                                            "states, (SELECT count(*) FROM events) AS events" },
                              NULL, NULL);
  weft_assert_text (dup_csv (&result->table, trace),
                    "runs,others,states,events\n8,0,woken running,0\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sql/tables-and-events-answer", test_tables_and_events_answer);
  g_test_add_func ("/sql/every-table-has-the-rows-of-its-command",
                   test_every_table_has_the_rows_of_its_command);
  g_test_add_func ("/sql/indexes-lose-no-row", test_indexes_lose_no_row);
  g_test_add_func ("/sql/examples-of-the-manual-and-the-window",
                   test_examples_of_the_manual_and_the_window);
  g_test_add_func ("/sql/a-query-can-only-read", test_a_query_can_only_read);
  g_test_add_func ("/sql/errors-have-a-place", test_errors_have_a_place);
  g_test_add_func ("/sql/an-endless-query-is-stopped", test_an_endless_query_is_stopped);
  g_test_add_func ("/sql/results-are-kept-as-markers-and-counters",
                   test_results_are_kept_as_markers_and_counters);

  g_test_add_func ("/sql/moments-are-not-durations", test_moments_are_not_durations);
  g_test_add_func ("/sql/names-that-differ-in-case", test_names_that_differ_in_case);

  g_test_add_func ("/sql/a-row-leads-to-its-slice", test_a_row_leads_to_its_slice);
  g_test_add_func ("/sql/a-result-is-sorted", test_a_result_is_sorted);
  g_test_add_func ("/sql/tables-keep-within-a-filter", test_tables_keep_within_a_filter);

  return g_test_run ();
}
