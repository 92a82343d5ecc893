/* SPDX-License-Identifier: MIT */

/* Which rows the graph has: the filter, hiding, merging, summing and interrupts. */

#include "analysis/weft-facts.h"
#include "analysis/weft-field-counters.h"
#include "analysis/weft-thread-pattern.h"
#include "document/weft-document.h"
#include "model/weft-schema.h"
#include "timeline/weft-marker-lane.h"
#include "timeline/weft-navigation.h"
#include "timeline/weft-subset.h"
#include "weft-script.h"
#include "weft-simulator.h"
#include "weft-test.h"

#define AT(microseconds) (WEFT_SECOND + (microseconds) *WEFT_US)

/* Each runs for 10 µs, in turn. */
static WeftTrace *
load_named_threads (void)
{
  static const struct
  {
    const char *name;
    int priority;
  } threads[] = { { "audio", 29 },        { "raster-1", 120 }, { "raster-12", 130 },
                  { "kworker/0:1", 120 }, { "motor", -1 },     { "a,b(1)", 120 } };
  g_autoptr (WeftScript) script = weft_script_new ();

  for (int i = 0; i < (int) G_N_ELEMENTS (threads); i++)
    {
      weft_script_name (script, 21 + i, threads[i].name, threads[i].priority);
      weft_script_switch (script, 0, 10 * i, "S", 21 + i);
    }
  weft_script_switch (script, 0, 60, "S", 0);
  return weft_script_load (script);
}

/* As the panes get them. */
static char *
dup_matches (WeftTrace *trace, const char *search)
{
  g_autoptr (WeftSubset) subset = weft_subset_new (&(WeftView){ trace }, search, FALSE);
  g_auto (WeftFilter) filter = weft_subset_dup_filter (subset);
  GString *out = g_string_new (NULL);

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (weft_filter_matches_thread (&filter, trace, thread))
      g_string_append_printf (out, "%d ", (int) weft_trace_get_tid (trace, thread));
  return g_strchomp (g_string_free (out, FALSE));
}

static void
test_the_filter_chooses_threads (void)
{
  static const char *const cases[][2] = {
    { "AUDIO, 25", "21 25" },
    { "-1", "22 23" },
    { "/0, raster/", "24" },
    { "/^RASTER-\\d$/", "22" },
    { "/-\\d{2,3}$/ , audio", "21 23" },
    { "/^kworker/0/", "24" },
    { "!raster, ! /^[ak]/", "25" },
    { "!23, raster", "22" },
    { "class:rt", "21" },
    { "Class: Deadline", "25" },
    { "!class:fair", "21 25" },
    { "/(/, motor", "25" },
    { " , !", "21 22 23 24 25 26" },
  };
  g_autoptr (WeftTrace) trace = load_named_threads ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    weft_assert_text (dup_matches (trace, cases[i][0]), cases[i][1]);
}

static void
test_a_merged_name_is_a_subset (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (SWITCH (0, "000", 7, "S", 8), SWITCH (0, "100", 8, "S", 9),
                            LINE ("T3-10", 1, "....", "200", "heddle: lift=3"), NULL);
  WeftSubset subset = { trace,
                        WEFT_RANGE_ALL,
                        WEFT_NO_THREAD,
                        WEFT_NO_PROCESS,
                        WEFT_NO_CPU,
                        (char *) "!9",
                        weft_test_find_thread (trace, 7) };
  g_auto (WeftFilter) filter = weft_subset_dup_filter (&subset);

  g_assert_cmpuint (g_hash_table_size (filter.threads), ==, 2);
  weft_assert_text (weft_subset_dup_caption (&subset), "The threads called t*, in the whole trace");
}

static void
test_the_filter_tells_its_mistakes (void)
{
  g_autoptr (WeftThreadPattern) good = weft_thread_pattern_new ("/a/, (, /b, \\");
  g_autoptr (WeftThreadPattern) regex = weft_thread_pattern_new ("audio, /a(/");
  g_autoptr (WeftThreadPattern) class = weft_thread_pattern_new ("!class:fifo");

  g_assert_null (weft_thread_pattern_get_mistake (good));
  g_assert_nonnull (strstr (weft_thread_pattern_get_mistake (regex), "a("));
  g_assert_nonnull (strstr (weft_thread_pattern_get_mistake (class), "class:rt"));
}

/* Names, with a heading's in brackets, and a "+" in those if it is folded. */
static char *
dup_names (const WeftTrace *trace, const WeftRows *rows)
{
  GString *out = g_string_new (NULL);

  for (const WeftRow *row = weft_rows_get (rows, 0); row != NULL;
       row = weft_rows_step (rows, row, 1))
    {
      g_autofree char *name = row->is_heading ? weft_dup_group_title (trace, row->group)
                              : row->track.type == WEFT_TRACK_CPU
                                  ? weft_dup_cpu_title (trace, row->track.index)
                              : row->track.type == WEFT_TRACK_THREAD
                                  ? weft_dup_row_name (trace, row->track.index)
                                  : g_strdup (weft_trace_get_lane (trace, row->track.index).name);

      g_string_append_printf (out,
                              !row->is_heading ? "%s "
                              : row->folded    ? "[+%s] "
                                               : "[%s] ",
                              name != NULL ? name : "lane");
    }
  return g_strchomp (g_string_free (out, FALSE));
}

static char *
dup_rows (WeftTrace *trace, const WeftRowOptions *options)
{
  g_autoptr (WeftRows) rows = weft_rows_new (trace, options, &WEFT_FILTER_ALL);

  return dup_names (trace, rows);
}

static WeftTrackId
track_of (const WeftTrace *trace, gint64 tid)
{
  return (WeftTrackId){ WEFT_TRACK_THREAD, weft_test_find_thread (trace, tid) };
}

static void
test_empty_rows_are_hidden (void)
{
  g_autoptr (WeftTrace) trace = load_named_threads ();
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();

  options->hide_empty = TRUE;
  options->order = WEFT_ROW_ORDER_ID;
  options->shown = (WeftRange){ AT (15), AT (25) };
  weft_assert_text (dup_rows (trace, options),
                    "[CPUs] CPU 0 [Process not recorded] raster-1 raster-12 "
                    "[Rows that are empty in view are hidden]");

  options->selected = track_of (trace, 25);
  weft_row_options_toggle_pin (options, track_of (trace, 21));
  weft_assert_text (dup_rows (trace, options),
                    "[Pinned] audio [CPUs] CPU 0 [Process not recorded] raster-1 raster-12 motor "
                    "[Rows that are empty in view are hidden]");
}

static void
test_names_are_merged_and_all_is_folded (void)
{
  g_autoptr (WeftTrace) trace = load_named_threads ();
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();
  g_autoptr (WeftSubset) subset = NULL;
  g_auto (WeftView) view = { 0 };
  g_auto (WeftFilter) filter = { 0 };
  WeftGroupId group;

  options->merge_names = TRUE;
  options->search = g_strdup ("raster, audio");
  weft_view_reset (&view, trace, weft_rows_new (trace, options, &WEFT_FILTER_ALL));
  weft_assert_text (dup_names (trace, view.rows),
                    "[CPUs] CPU 0 [+raster-*] [Process not recorded] audio");

  group = weft_rows_get_group (view.rows, options, trace, track_of (trace, 23));
  weft_view_select_row (&view, weft_rows_find_heading (view.rows, group));
  subset = weft_subset_new (&view, options->search, FALSE);
  filter = weft_subset_dup_filter (subset);
  g_assert_cmpuint (g_hash_table_size (filter.threads), ==, 2);
  g_assert_true (weft_filter_has_thread (&filter, trace, weft_test_find_thread (trace, 22)));

  weft_row_options_set_folding (options, WEFT_FOLD_ALL);
  weft_row_options_toggle_fold (options, group);
  weft_assert_text (dup_rows (trace, options),
                    "[+CPUs] [raster-*] raster-1 raster-12 [+Process not recorded]");
}

static double
get_area (const WeftRowSum *sum, WeftSumSide side)
{
  double area = 0;

  for (guint i = 0; i < WEFT_SUM_PARTS; i++)
    area += sum->levels[side][i];
  return area / G_MAXUINT8 * sum->peaks[side] * (double) weft_range_length (sum->range)
         / WEFT_SUM_PARTS;
}

static void
test_a_sum_agrees_with_its_threads (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autofree char *text = weft_simulate (rand, (WeftSimulation){ 4, 12, 200000 });
  g_autoptr (WeftTrace) trace = weft_test_load_text (text);
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (WeftThreadId));
  WeftRange range = weft_trace_get_range (trace);
  double running = 0, waiting = 0;
  WeftRowSum *sum;

  range.start += weft_range_length (range) / 7;
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    {
      WeftTrackView view = weft_trace_view_thread (trace, thread);
      WeftStateSummary own = weft_state_track_sum (&view, range);

      running += (double) own.time[WEFT_STATE_RUNNING];
      waiting += (double) (own.time[WEFT_STATE_WOKEN] + own.time[WEFT_STATE_PREEMPTED]);
      g_array_append_val (threads, thread);
    }

  sum = weft_row_sum_new (trace, threads, range);
  g_assert_cmpfloat_with_epsilon (get_area (sum, WEFT_SUM_RUNNING) / running, 1, 0.02);
  g_assert_cmpfloat_with_epsilon (get_area (sum, WEFT_SUM_WAITING) / waiting, 1, 0.02);
  weft_row_sum_free (sum);
}

/* The two take uneven turns, so their blocks overlap when they are spread. */
static void
test_a_sum_runs_no_more_threads_than_cpus (void)
{
  g_autoptr (WeftScript) script = weft_script_new ();
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();
  g_autoptr (WeftTrace) trace = NULL;
  g_autoptr (WeftRows) rows = NULL;

  for (int tid = 1; tid <= 3; tid++)
    weft_script_name (script, tid, "worker", 120);
  for (int i = 0, time = 0; i < 3000; time += 1 + i++ % 7)
    weft_script_switch (script, 0, time, "R", 1 + i % (i < 1000 ? 3 : 2));
  weft_script_switch (script, 0, 3000000, "S", 0);
  trace = weft_script_load (script);
  options->sum_processes = TRUE;
  rows = weft_rows_new (trace, options, &WEFT_FILTER_ALL);
  g_assert_cmpuint (
      weft_rows_find_heading (rows, WEFT_GROUP_NO_PROCESS)->sum->peaks[WEFT_SUM_RUNNING], ==, 1);
}

static void
test_a_sum_counts_pinned_threads (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (SWITCH (0, "000", 0, "R", 7) SWITCH (
      0, "100", 7, "R", 8) SWITCH (0, "200", 8, "S", 7) SWITCH (0, "400", 7, "S", 0));
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();
  g_autoptr (WeftRows) rows = NULL;
  const WeftRow *heading;

  options->sum_processes = TRUE;
  weft_row_options_toggle_pin (options, track_of (trace, 7));
  rows = weft_rows_new (trace, options, &WEFT_FILTER_ALL);
  heading = weft_rows_find_heading (rows, WEFT_GROUP_NO_PROCESS);
  g_assert_true (heading->folded);
  g_assert_cmpuint (heading->sum->peaks[WEFT_SUM_RUNNING], ==, 1);
  g_assert_cmpuint (heading->sum->levels[WEFT_SUM_WAITING][WEFT_SUM_PARTS * 3 / 8], ==, G_MAXUINT8);
  g_assert_cmpuint (heading->sum->levels[WEFT_SUM_WAITING][WEFT_SUM_PARTS * 5 / 8], ==, 0);
  weft_assert_text (weft_row_sum_dup_moment (heading->sum, trace, AT (150)),
                    "At 1.000150 s: 1 running, 1 waiting for a CPU");
}

static WeftTrace *
load_interrupts (void)
{
  return weft_test_load_lines (
      SWITCH (0, "000", 7, "S", 8), SWITCH (0, "050", 8, "S", 0),
      LINE ("<idle>-0", 0, "..s1", "100", "softirq_entry: vec=3 [action=NET_RX]"),
      LINE ("<idle>-0", 0, "d.H1", "200", "irq_handler_entry: irq=5 name=snd"),
      WAKE ("sched_wakeup", 0, "d.H1", "300", 0, 7, 0),
      LINE ("<idle>-0", 0, "d.H1", "300", "irq_handler_exit: irq=5 ret=handled"),
      WAKE ("sched_wakeup", 0, "d.s1", "350", 0, 8, 0),
      LINE ("<idle>-0", 0, "..s1", "400", "softirq_exit: vec=3 [action=NET_RX]"),
      LINE ("<idle>-0", 0, "d.h1", "500", "irq_handler_entry: irq=6 name=eth0"),
      LINE ("<idle>-0", 0, "d.h1", "520", "irq_handler_exit: irq=6 ret=handled"),
      LINE ("<idle>-0", 0, "d.h1", "600", "irq_handler_entry: irq=5 name=snd"),
      LINE ("<idle>-0", 0, "d.h1", "630", "irq_handler_exit: irq=5 ret=handled"),
      SWITCH (0, "700", 0, "R", 7), SWITCH (0, "800", 7, "S", 8), NULL);
}

static void
test_each_interrupt_gets_a_row (void)
{
  g_autoptr (WeftTrace) trace = load_interrupts ();
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();
  g_autoptr (WeftRows) rows = NULL, again = NULL;
  WeftTrackView snd;

  options->split_interrupts = TRUE;
  options->search = g_strdup ("t7");
  rows = weft_rows_new (trace, options, &WEFT_FILTER_ALL);
  weft_assert_text (dup_names (trace, rows),
                    "[CPUs] CPU 0 eth0 snd NET_RX [+Threads Waiting] [Process not recorded] t7");
  snd = weft_trace_view_track (trace, weft_rows_get (rows, 3)->track);
  g_assert_cmpint (weft_state_track_sum (&snd, WEFT_RANGE_ALL).time[WEFT_STATE_RUNNING], ==,
                   130 * WEFT_US);

  options->hide_empty = TRUE;
  options->shown = (WeftRange){ AT (550), AT (650) };
  again = weft_rows_new (trace, options, &WEFT_FILTER_ALL);
  g_assert_true (
      weft_track_id_equal (weft_rows_get (again, 2)->track, weft_rows_get (rows, 3)->track));
  g_assert_true (weft_rows_get (again, 3)->is_heading);
}

static void
assert_waker (WeftView *view, gint64 tid, const char *handler)
{
  WeftSpan wait, span = { 0 };

  g_assert_true (weft_span_find (view->trace, track_of (view->trace, tid), AT (650), &wait));
  weft_view_select_span (view, &wait, AT (650));
  g_assert_true (weft_view_go_to_waker (view));
  g_assert_true (weft_view_get_selected_span (view, &span));
  g_assert_cmpint (span.track.type, ==, WEFT_TRACK_LANE);
  weft_assert_text (weft_dup_slice_name (view->trace, span.value), handler);

  g_assert_true (weft_view_go_to_woken (view));
  g_assert_true (weft_track_id_equal (view->selection.track, wait.track));
}

static char *
dup_hit_handler (const WeftView *view, gint64 time)
{
  const WeftRow *cpu = weft_rows_find_track (view->rows, (WeftTrackId){ WEFT_TRACK_CPU, 0 });
  WeftHit hit = weft_view_hit (view, weft_view_time_to_x (view, time),
                               weft_view_get_row_y (view, cpu) + cpu->height - 3);

  return hit.kind == WEFT_HIT_SPAN ? weft_dup_slice_name (view->trace, hit.span.value) : NULL;
}

static void
test_handlers_are_wakers_and_can_be_hit (void)
{
  g_autoptr (WeftTrace) trace = load_interrupts ();
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();
  g_auto (WeftView) view = { .width = 1000, .height = 500 };

  weft_view_reset (&view, trace, weft_rows_new (trace, options, &WEFT_FILTER_ALL));
  assert_waker (&view, 7, "snd");
  assert_waker (&view, 8, "NET_RX");
  weft_assert_text (dup_hit_handler (&view, AT (150)), "NET_RX");
  weft_assert_text (dup_hit_handler (&view, AT (250)), "snd");
  weft_assert_text (dup_hit_handler (&view, AT (450)), NULL);
}

static void
test_bookmarks_have_their_own_lane (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_demo ();
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();
  g_auto (WeftView) view = { .width = 1000, .height = 500 };
  WeftMarkerOptions *notes = weft_marker_options_new ();
  WeftRange range = { 3460 * WEFT_MS, 3495 * WEFT_MS };
  double x;

  weft_view_reset (&view, trace, weft_rows_new (trace, options, &WEFT_FILTER_ALL));
  g_assert_cmpint (weft_view_get_rows_top (&view), ==, WEFT_BOOKMARKS_TOP);

  g_array_append_vals (notes->bookmarks,
                       &(WeftBookmark){ g_strdup ("a"), range, WEFT_UNKNOWN, g_strdup ("Look") },
                       1);
  view.markers = weft_markers_find (trace, notes, NULL, NULL);
  x = weft_view_time_to_x (&view, 3480 * WEFT_MS);
  g_assert_cmpint (weft_view_get_rows_top (&view), >, WEFT_BOOKMARKS_TOP);
  g_assert_cmpint (weft_view_hit (&view, x, WEFT_MARKERS_TOP + 5).marker.severity, ==,
                   WEFT_SEVERITY_WARNING);
  g_assert_cmpstr (weft_view_hit (&view, x + 30, WEFT_BOOKMARKS_TOP + 5).marker.detail, ==, "Look");
}

/* t7 is woken onto CPU 1, moves to CPU 0 and never runs again, while CPU 2 idles. */
static void
test_a_wait_is_set_beside_its_queues (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      SWITCH (0, "000", 0, "R", 8), SWITCH (1, "000", 7, "S", 9), SWITCH (2, "000", 0, "R", 7),
      SWITCH (2, "050", 7, "S", 0), WAKE ("sched_wakeup", 0, "d..2", "100", 8, 7, 1),
      LINE ("t8-8", 0, "d..2", "400",
            "sched_migrate_task: comm=t7 pid=7 prio=120 orig_cpu=1 dest_cpu=0"),
      LINE ("t8-8", 0, "....", "900", "e: x"), NULL);
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();
  g_autoptr (WeftFacts) facts = NULL;
  g_autofree char *text = NULL, *rows = NULL;
  WeftSpan wait;

  g_assert_true (weft_span_find (trace, track_of (trace, 7), AT (500), &wait));
  facts = weft_facts_of_span (trace, &wait);
  text = weft_facts_to_string (facts, FALSE);
  g_assert_true (g_pattern_match_simple ("*Moved from: CPU 1, after*300*s there\nMostly idle: "
                                         "CPU 2\nRan on: CPU*2, in the whole trace*",
                                         text));

  options->nest_queues = TRUE;
  rows = dup_rows (trace, options);
  g_assert_true (g_str_has_prefix (rows, "[CPUs] CPU 0 run_queue CPU 1 run_queue CPU 2"));
  g_assert_null (strstr (rows, "Threads Waiting"));
}

static void
test_an_open_queue_names_who_never_ran (void)
{
  g_autoptr (WeftScript) script = weft_script_new ();
  g_autoptr (WeftTrace) trace = NULL;
  g_autoptr (WeftMarkers) markers = NULL;
  WeftMarker marker;

  weft_script_name (script, 7, "victim", 120);
  weft_script_name (script, 8, "hog", 49);
  weft_script_switch (script, 1, 0, "R", 8);
  weft_script_switch (script, 1, 5, "S", 0);
  weft_script_switch (script, 0, 10, "R", 7);
  weft_script_switch (script, 0, 100, "R", 8);
  weft_script_write (script, 0, 200000, "e: x");
  trace = weft_script_load (script);

  markers = weft_markers_find (trace, weft_marker_options_new (), NULL, NULL);
  g_assert_true (weft_markers_step (markers,
                                    WEFT_KIND (weft_marker_kind_find ("idle-while-waiting")),
                                    &(WeftMarker){ 0 }, 1, &marker));
  g_assert_cmpint (weft_trace_get_tid (trace, marker.intermediary), ==, 7);
}

static void
test_messages_give_counters (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (EVENT ("100", "bprint: flush: done (queue=a,took=12us) early"),
                            EVENT ("200", "bprint: flush: no pairs here"),
                            EVENT ("300", "bprint: flush: queue=b; took=0.5"),
                            EVENT ("400", "refill: took=3ms,depth=4 load=50% comm=5s"), NULL);
  g_autoptr (GArray) lanes = weft_derive_field_counters (
      trace, weft_trace_get_event (trace, 0).type, "took", "queue", NULL, NULL);
  g_autoptr (WeftSchema) schema =
      weft_trace_ref_schema (trace, weft_trace_find_event_type (trace, "refill"), NULL, NULL);

  g_assert_cmpuint (schema->fields->len, ==, 4);
  for (guint i = 0; i < 4; i++)
    g_assert_cmpint (((WeftSchemaField *) schema->fields->pdata[i])->is_number, ==, i < 3);
  g_assert_cmpuint (lanes->len, ==, 2);
  g_assert_cmpfloat (
      weft_trace_get_counter_value (trace, g_array_index (lanes, WeftLaneId, 0), 0).real, ==, 12);
  g_assert_cmpfloat (
      weft_trace_get_counter_value (trace, g_array_index (lanes, WeftLaneId, 1), 0).real, ==, 0.5);
}

static void
test_the_document_keeps_rows_in_step (void)
{
  g_autoptr (GFile) file =
      weft_test_write ("trace", weft_text_of (SWITCH (0, "000", 0, "R", 7) SWITCH (
                                    0, "400", 7, "S", 8) SWITCH (0, "800", 8, "S", 0)));
  g_autoptr (WeftDocument) document = weft_document_new ();
  const WeftView *view = weft_document_get_view (document);
  WeftTrackId first, second;

  weft_document_set_size (document, 1000, 500);
  weft_document_load (document, file, NULL);
  weft_wait_until (weft_document_get_loaded_trace (document) != NULL);
  first = track_of (view->trace, 7);
  second = track_of (view->trace, 8);

  g_object_set (document, "hide-empty", TRUE, NULL);
  weft_document_set_range (document, (WeftRange){ AT (100), AT (200) });
  weft_wait_until (weft_rows_find_track (view->rows, second) == NULL);
  weft_document_set_range (document, (WeftRange){ AT (500), AT (600) });
  weft_wait_until (weft_rows_find_track (view->rows, second) != NULL);
  g_assert_null (weft_rows_find_track (view->rows, first));

  g_object_set (document, "merge-names", TRUE, NULL);
  weft_wait_until (weft_rows_find_track (view->rows, second) == NULL);
  weft_document_show (document, &(WeftSubject){ WEFT_SUBJECT_TRACK, first });
  weft_wait_until (weft_view_get_selected_row (view) != NULL);
  weft_document_close (document);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/rows/the-filter-chooses-threads", test_the_filter_chooses_threads);
  g_test_add_func ("/rows/the-filter-tells-its-mistakes", test_the_filter_tells_its_mistakes);
  g_test_add_func ("/rows/empty-rows-are-hidden", test_empty_rows_are_hidden);
  g_test_add_func ("/rows/names-are-merged-and-all-is-folded",
                   test_names_are_merged_and_all_is_folded);
  g_test_add_func ("/rows/a-sum-agrees-with-its-threads", test_a_sum_agrees_with_its_threads);
  g_test_add_func ("/rows/a-sum-counts-pinned-threads", test_a_sum_counts_pinned_threads);
  g_test_add_func ("/rows/each-interrupt-gets-a-row", test_each_interrupt_gets_a_row);
  g_test_add_func ("/rows/handlers-are-wakers-and-can-be-hit",
                   test_handlers_are_wakers_and_can_be_hit);
  g_test_add_func ("/rows/bookmarks-have-their-own-lane", test_bookmarks_have_their_own_lane);
  g_test_add_func ("/rows/messages-give-counters", test_messages_give_counters);
  g_test_add_func ("/rows/the-document-keeps-rows-in-step", test_the_document_keeps_rows_in_step);
  g_test_add_func ("/rows/a-wait-is-set-beside-its-queues", test_a_wait_is_set_beside_its_queues);
  g_test_add_func ("/rows/an-open-queue-names-who-never-ran",
                   test_an_open_queue_names_who_never_ran);
  g_test_add_func ("/rows/a-merged-name-is-a-subset", test_a_merged_name_is_a_subset);
  g_test_add_func ("/rows/a-sum-runs-no-more-threads-than-cpus",
                   test_a_sum_runs_no_more_threads_than_cpus);
  return g_test_run ();
}
