/* SPDX-License-Identifier: MIT */

/* Events as tables, as counters and as things to find. */

#include "analysis/weft-facts.h"
#include "analysis/weft-field-counters.h"
#include "analysis/weft-search.h"
#include "base/weft-digits.h"
#include "query/weft-event-list-model.h"
#include "query/weft-event-registry.h"
#include "query/weft-table-model.h"
#include "weft-test.h"

static WeftTrace *
load_sample (void)
{
  return weft_test_load_lines (
      EVENT ("100", "thermal_temperature: thermal_zone=soc id=0 temp=41000"),
      EVENT ("200", "thermal_temperature: thermal_zone=gpu id=1 temp=52000"),
      MARK ("300", "B|7|warm up"), LINE ("loom-9", 1, "....", "400", "heddle: lift=3 yarn=wool"),
      MARK ("500", "heddle: lift=-0.5 yarn=7"),
      EVENT ("600", "thermal_temperature: thermal_zone=soc id=0 temp=43000"), NULL);
}

static char *
dup_model (WeftTrace *trace, WeftEventQuery query)
{
  g_autoptr (WeftTableModel) model =
      weft_event_model_new (trace, &WEFT_FILTER_ALL, &query, NULL, NULL);
  char *text = NULL;
  size_t length;
  FILE *out = open_memstream (&text, &length);

  g_assert_true (
      weft_table_write (&model->table, trace, &WEFT_FILTER_ALL, WEFT_OUTPUT_CSV, out, NULL));
  fclose (out);
  return text;
}

static void
test_a_name_and_its_word_are_one_table (void)
{
  g_autoptr (WeftEventRegistry) registry = weft_event_registry_new ();
  g_autoptr (WeftTrace) trace = load_sample ();
  g_autofree char *by_word = dup_model (trace, (WeftEventQuery){ "thermal_temperature" });

  g_assert_nonnull (weft_event_registry_find (registry, "thermal"));
  g_assert_true (weft_event_registry_find (registry, "thermal")
                 == weft_event_registry_find (registry, "thermal_temperature:"));
  g_assert_nonnull (strstr (by_word, "gpu,1,52000"));
  weft_assert_text (dup_model (trace, (WeftEventQuery){ "thermal" }), by_word);
}

static void
test_two_tables_for_one_word_are_refused (void)
{
  static const WeftEventTable tables[] = { { "warp", "heddle" },
                                           { "woof", "heddle" },
                                           { "warp", "shuttle" } };
  g_autoptr (WeftEventRegistry) registry = weft_event_registry_new ();
  g_autoptr (GError) error = NULL;

  g_assert_true (weft_event_registry_add (registry, &tables[0], NULL));
  g_assert_false (weft_event_registry_add (registry, &tables[2], NULL));
  g_assert_false (weft_event_registry_add (registry, &tables[1], &error));
  g_assert_nonnull (strstr (error->message, "warp"));
  g_assert_nonnull (strstr (error->message, "woof"));
}

static void
test_unknown_events_have_typed_columns (void)
{
  g_autoptr (WeftTrace) trace = load_sample ();
  g_autoptr (WeftTableModel) model =
      weft_event_model_new (trace, &WEFT_FILTER_ALL, &(WeftEventQuery){ "heddle" }, NULL, NULL);

  g_assert_cmpuint (model->n_rows, ==, 2);
  g_assert_cmpint (model->table.columns[WEFT_N_EVENT_COLUMNS].type, ==, WEFT_CELL_VALUE);
  g_assert_cmpint (model->table.columns[WEFT_N_EVENT_COLUMNS + 1].type, ==, WEFT_CELL_TEXT);
  g_assert_cmpuint (weft_event_model_count_before (model, 4), ==, 1);
}

static void
test_values_keep_what_is_no_unit (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      EVENT ("100",
             "heddle: track=01 intro.mp3 rate=44 kHz set={a b} load={1 2} vec=1 [action=TIMER]"),
      NULL);

  weft_assert_text (dup_model (trace, (WeftEventQuery){ "heddle" }),
                    "time_ns,event_cpu,event_tid,event_comm,track,rate,set,load0,load1,vec,action\n"
                    "1000100000,0,7,t7,01 intro.mp3,44,{a b},1,2,1,TIMER\n");
}

static void
test_a_slice_is_found_once (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (EVENT ("100", "heddle: yarn=warm"), MARK ("300", "B|7|warm up"), NULL);
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (WeftSubject));

  weft_find_names (trace, "warm", found, NULL);
  g_assert_true (weft_find_events (trace, "warm", 0, WEFT_MAX_FOUND, found, NULL, NULL));
  g_assert_cmpuint (found->len, ==, 2);
  g_assert_cmpint (g_array_index (found, WeftSubject, 0).kind, ==, WEFT_SUBJECT_EVENT);
  g_assert_cmpint (g_array_index (found, WeftSubject, 1).kind, ==, WEFT_SUBJECT_SPAN);
}

static void
test_filters (void)
{
  g_autoptr (WeftTrace) trace = load_sample ();
  const char *expected = "time_ns,event_cpu,event_tid,event_comm,event,text\n"
                         "1000400000,1,9,loom,heddle,lift=3 yarn=wool\n";

  weft_assert_text (dup_model (trace, (WeftEventQuery){ .thread = "LOOM" }), expected);
  weft_assert_text (dup_model (trace, (WeftEventQuery){ .text = "Wool" }), expected);
}

static void
test_a_field_split_by_another (void)
{
  g_autoptr (WeftTrace) trace = load_sample ();
  g_autoptr (GArray) lanes = weft_derive_field_counters (
      trace, weft_trace_get_event (trace, 0).type, "temp", "thermal_zone", NULL, NULL);
  WeftTrackId soc = { WEFT_TRACK_LANE };
  WeftSpan span;

  g_assert_cmpuint (lanes->len, ==, 2);
  soc.index = g_array_index (lanes, WeftLaneId, 1);
  g_assert_true (weft_span_get (trace, soc, 0, &span));
  g_assert_cmpint (span.range.start, ==, 1000100000);
  g_assert_cmpint (span.range.end, ==, 1000600000);
}

static void
test_find (void)
{
  g_autoptr (WeftTrace) trace = load_sample ();
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (WeftSubject));

  weft_find_names (trace, "loom", found, NULL);
  weft_find_names (trace, "WARM", found, NULL);
  g_assert_true (weft_find_events (trace, "=gpu", 0, WEFT_MAX_FOUND, found, NULL, NULL));
  g_assert_cmpuint (found->len, ==, 3);
  g_assert_cmpint (g_array_index (found, WeftSubject, 0).kind, ==, WEFT_SUBJECT_TRACK);
  g_assert_cmpint (g_array_index (found, WeftSubject, 2).time, ==, 1000300000);
  g_assert_cmpuint (g_array_index (found, WeftSubject, 1).index, ==, 1);
}

#define TWO_THREADS                                                                                \
  SWITCH (0, "100", 0, "R", 7)                                                                     \
  WAKE ("sched_waking", 0, "dNh3", "150", 7, 8, 0)                                                 \
  WAKE ("sched_waking", 0, "d..3", "155", 7, 9, 1)                                                 \
  EVENT ("157", "heddle: pid=8") SWITCH (0, "160", 7, "S", 8) SWITCH (0, "300", 8, "D", 0)

static void
test_a_thread_is_listed_with_its_arrivals (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (TWO_THREADS);
  g_auto (WeftFilter) filter = { WEFT_RANGE_ALL, .threads = g_hash_table_new (NULL, NULL) };
  g_autoptr (WeftTableModel) events = NULL, list = NULL;
  g_auto (WeftCursor) cursor = { .trace = trace };
  WeftCell row[9];

  g_hash_table_add (filter.threads, GUINT_TO_POINTER (weft_test_find_thread (trace, 8)));
  events =
      weft_event_model_new (trace, &filter, &(WeftEventQuery){ .with_arrivals = TRUE }, NULL, NULL);
  list = weft_event_list_model_new (events);
  cursor.table = &list->table;
  g_assert_cmpuint (list->n_rows, ==, 3);
  g_assert_cmpuint (list->table.n_columns, ==, G_N_ELEMENTS (row));

  weft_cursor_next (&cursor, row);
  g_assert_cmpstr (row[7].text, ==, "hardirq");
  g_assert_cmpstr (row[8].text, ==, "dNh3");
  weft_cursor_next (&cursor, row);
  g_assert_cmpint (row[6].number, ==, 10 * WEFT_US);
}

static void
test_several_kinds_are_listed (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (TWO_THREADS);
  g_autoptr (GArray) types = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (WeftTableModel) events = NULL;

  g_array_append_vals (types,
                       (guint[]){ weft_trace_find_event_type (trace, "heddle"),
                                  weft_trace_find_event_type (trace, "sched_waking") },
                       2);
  events = weft_event_model_new (trace, &WEFT_FILTER_ALL, &(WeftEventQuery){ .types = types }, NULL,
                                 NULL);
  g_assert_cmpuint (events->n_rows, ==, 3);
}

static char *
dup_waking_flags (const char *name)
{
  g_autoptr (WeftTrace) trace = weft_test_load (name);
  guint type = weft_trace_find_event_type (trace, "sched_waking");
  GString *all = g_string_new (NULL);

  for (guint64 i = 0; i < weft_trace_count_events (trace); i++)
    {
      WeftEvent event = weft_trace_get_event (trace, i);

      if (event.type == type && event.cpu == 0)
        g_string_append_printf (all, "%.4s ", weft_trace_read_event_flags (trace, &event).letters);
    }
  return g_string_free (all, FALSE);
}

static void
test_binary_flags_are_those_that_the_kernel_prints (void)
{
  g_autofree char *printed = dup_waking_flags ("forms-default.txt.zst");

  g_assert_nonnull (strstr (printed, "d.h"));
  weft_assert_text (dup_waking_flags ("forms-v6.dat.zst"), printed);
}

static void
test_flags_are_put_in_words (void)
{
  weft_assert_text (weft_event_flags_dup_words (&(WeftEventFlags){ "dNh3." }),
                    "in a hardirq, interrupts off, reschedule due, preemption off (depth 3)");
  weft_assert_text (weft_event_flags_dup_words (&(WeftEventFlags){ "...s1.1" }),
                    "in a softirq, preemption off (depth 1)");
  g_assert_null (weft_event_flags_dup_words (&(WeftEventFlags){ "....." }));
  g_assert_null (weft_event_flags_dup_words (&(WeftEventFlags){ "" }));
}

static void
test_a_run_is_described_in_words (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (TWO_THREADS);
  g_autoptr (WeftFacts) facts = NULL;
  g_autofree char *text = NULL;
  WeftSpan run;

  g_assert_true (weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_CPU, 0 }, 1000120000, &run));
  facts = weft_facts_of_span (trace, &run);
  text = weft_facts_to_string (facts, FALSE);
  g_assert_nonnull (strstr (
      text, "nice 0 (prio 120)\nAt its end: Went to sleep (state S)\nNext on the CPU: t8 (8)"));
}

static void
test_digits_are_grouped_only_on_request (void)
{
  if (!g_test_subprocess ())
    {
      g_assert_cmpstr (weft_format_count (5332000).text, ==, "5332000");
      g_test_trap_subprocess (NULL, 0, 0);
      g_test_trap_assert_passed ();
      return;
    }
  weft_always_group_digits ();
  g_assert_cmpstr (weft_format_count (5332000).text, ==, "5,332,000");
  weft_assert_text (weft_dup_grouped_digits ("-123456.7891"), "-123,456.7891");
  weft_assert_text (weft_dup_grouped_digits ("1e+100"), "1e+100");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/events/a-name-and-its-word-are-one-table",
                   test_a_name_and_its_word_are_one_table);
  g_test_add_func ("/events/two-tables-for-one-word-are-refused",
                   test_two_tables_for_one_word_are_refused);
  g_test_add_func ("/events/unknown-events-have-typed-columns",
                   test_unknown_events_have_typed_columns);
  g_test_add_func ("/events/filters", test_filters);
  g_test_add_func ("/events/a-field-split-by-another", test_a_field_split_by_another);
  g_test_add_func ("/events/find", test_find);
  g_test_add_func ("/events/values-keep-what-is-no-unit", test_values_keep_what_is_no_unit);
  g_test_add_func ("/events/a-slice-is-found-once", test_a_slice_is_found_once);
  g_test_add_func ("/events/a-thread-is-listed-with-its-arrivals",
                   test_a_thread_is_listed_with_its_arrivals);
  g_test_add_func ("/events/several-kinds-are-listed", test_several_kinds_are_listed);
  g_test_add_func ("/events/binary-flags-are-those-that-the-kernel-prints",
                   test_binary_flags_are_those_that_the_kernel_prints);
  g_test_add_func ("/events/flags-are-put-in-words", test_flags_are_put_in_words);
  g_test_add_func ("/events/a-run-is-described-in-words", test_a_run_is_described_in_words);
  g_test_add_func ("/events/digits-are-grouped-only-on-request",
                   test_digits_are_grouped_only_on_request);

  return g_test_run ();
}
