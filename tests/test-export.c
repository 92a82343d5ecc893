/* SPDX-License-Identifier: MIT */

/* Exports, judged by reading them back and by parsers that are not Weft's. */

#include "base/weft-error.h"
#include "export/weft-conversion.h"
#include "import/perfetto/weft-proto.h"
#include "model/weft-events.h"
#include "weft-test.h"

#include <glib/gstdio.h>
#include <json-glib/json-glib.h>
#include <sys/resource.h>

#define ALL WEFT_UNKNOWN
#define AT(time) (WEFT_SECOND + WEFT_US * (time))

static GFile *
name_file (const char *name)
{
  return g_file_new_build_filename (weft_test_get_folder (), name, NULL);
}

static char *
dup_content (GFile *file)
{
  char *content = NULL;

  g_assert_true (g_file_load_contents (file, NULL, &content, NULL, NULL, NULL));
  return content;
}

static guint
count_files (void)
{
  g_autoptr (GDir) folder = g_dir_open (weft_test_get_folder (), 0, NULL);
  guint n = 0;

  while (g_dir_read_name (folder) != NULL)
    n++;
  return n;
}

static GPtrArray *
save (WeftConversion *conversion, const char *name, GError **error)
{
  g_autoptr (GFile) file = name_file (name), input = name_file ("input-1.json");

  return weft_conversion_save (conversion, file, input, error);
}

static void
assert_decodes (GFile *file)
{
  g_autofree char *protoc = g_find_program_in_path ("protoc");
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
  g_autoptr (GSubprocess) process = NULL;

  if (protoc == NULL)
    {
      g_test_skip ("protoc is not installed");
      return;
    }
  g_subprocess_launcher_set_stdin_file_path (launcher, g_file_peek_path (file));
  process = g_subprocess_launcher_spawn (launcher, NULL, protoc, "--decode_raw", NULL);
  g_assert_true (g_subprocess_wait_check (process, NULL, NULL));
}

static WeftTrace *
read_back (GFile *file, WeftConversionFormat format)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  g_autofree char *content = dup_content (file);

  if (format == WEFT_AS_PERFETTO)
    assert_decodes (file);
  else
    g_assert_true (g_utf8_validate (content, -1, NULL));
  if (format == WEFT_AS_CHROME_JSON)
    g_assert_true (json_parser_load_from_data (parser, content, -1, NULL));
  return weft_test_load_file (file);
}

static WeftTrace *
convert (WeftConversion *conversion)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) files =
      save (conversion, weft_export_format_get (conversion->format)->name, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (files->len, ==, 1);
  return read_back (files->pdata[0], conversion->format);
}

static WeftTrace *
convert_all (WeftTrace *trace, WeftConversionFormat format)
{
  return convert (&(WeftConversion){ trace, &WEFT_FILTER_ALL, NULL, format });
}

static int
compare_rows (const void *a, const void *b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* With times to the nanosecond, which weft_test_dup_rows() drops. */
static GStrv
dup_sorted_rows (const WeftTrace *trace, const char *table)
{
  g_autofree char *text = NULL;
  gsize size;
  FILE *out = open_memstream (&text, &size);
  GStrv rows;

  g_assert_true (weft_table_write (weft_table_find (table), trace, &WEFT_FILTER_ALL,
                                   WEFT_OUTPUT_CSV, out, NULL));
  fclose (out);
  rows = g_strsplit (text, "\n", -1);
  qsort (rows, g_strv_length (rows), sizeof *rows, compare_rows);
  return rows;
}

static void
assert_same_table (const WeftTrace *a, const WeftTrace *b, const char *table)
{
  g_auto (GStrv) expected = dup_sorted_rows (a, table), actual = dup_sorted_rows (b, table);

  g_assert_cmpuint (g_strv_length (expected), >, 2);
  g_assert_cmpstrv (actual, expected);
}

static void
test_the_demo_comes_back (void)
{
  g_autoptr (WeftTrace) demo = weft_test_load_demo ();

  for (WeftConversionFormat format = 0; format <= WEFT_AS_FTRACE; format++)
    {
      g_autoptr (WeftTrace) copy = convert_all (demo, format);

      assert_same_table (demo, copy, "runs");
      assert_same_table (demo, copy, "slices");
      weft_assert_problems (copy, "");
    }
}

static WeftTrace *
load_json (const char *text)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "'", '"');

  return weft_test_load_text (json);
}

static void
test_a_program_s_events_come_back (void)
{
  g_autoptr (WeftTrace) trace = load_json (
      "[{'ph':'X','pid':1,'tid':2,'ts':1723142623000010.001,'dur':5,'name':'a',"
      "'args':{'n':-7,'s':'007','o':{'l':[1.5,true]}},'bind_id':1,'flow_out':true},"
      "{'ph':'b','pid':1,'ts':1723142623000020,'id':1,'name':'b','bind_id':1,'flow_in':true},"
      "{'ph':'C','pid':1,'ts':1723142623000025,'name':'c','args':{'v':1e20}},"
      "{'ph':'e','pid':1,'ts':1723142623000030,'id':1},"
      "{'ph':'B','pid':1,'tid':2,'ts':1723142623000040,'name':'open'},"
      "{'ph':'i','pid':1,'tid':2,'ts':1723142623000050,'name':'i'}]");

  for (WeftConversionFormat format = 0; format <= WEFT_AS_PERFETTO; format++)
    {
      g_autoptr (WeftTrace) copy = convert_all (trace, format);

      assert_same_table (trace, copy, "slices");
      assert_same_table (trace, copy, "counters");
      assert_same_table (trace, copy, "flows");
    }
}

static void
test_awkward_names_break_nothing (void)
{
  static const char columns[] = "cpu tid start_ns end_ns end_state exact";
  g_autoptr (WeftTrace) kernel = weft_test_load ("awkward-names.txt.zst");
  g_autofree char *runs = weft_test_dup_rows (kernel, "runs", ALL, columns);
  g_autoptr (WeftTrace) program = load_json (
      "[{'ph':'X','pid':1,'tid':2,'ts':10,'dur':5,'name':'\\'\\\\\\n\xff','args':{'\xfe':NaN}},"
      "{'ph':'M','pid':1,'tid':2,'name':'thread_name','args':{'name':'#\\n-1 [\xff'}},"
      "{'ph':'M','pid':1,'name':'process_name','args':{'name':'\\r\\n\\''}}]");

  for (WeftConversionFormat format = 0; format <= WEFT_AS_FTRACE; format++)
    {
      g_autoptr (WeftTrace) first = convert_all (kernel, format), second = NULL;

      /* A line of text cannot hold a name's line ends, so names may differ. */
      weft_assert_rows (first, "runs", ALL, columns, runs);
      second = convert_all (program, format);
      weft_assert_rows (second, "slices", 2, "name start_ns end_ns",
                        format == WEFT_AS_FTRACE ? "\"\\ \uFFFD 10 15" : "\"\\\n\uFFFD 10 15");
      weft_assert_problems (second, "");
    }
}

static void
test_a_first_compact_switch_is_made_whole (void)
{
  /* Times, states, tids, priorities, and in field 6 the index of a name. */
  static const guint64 switches[][4] = { { 10000, 1, 7, 120 }, { 10000, 2, 0, 120 } };
  g_autoptr (GString) bytes = g_string_new (NULL);
  gsize packet = weft_proto_begin (bytes, 1), bundle = weft_proto_begin (bytes, 1);
  gsize compact = weft_proto_begin (bytes, 4);
  g_autoptr (GFile) file = NULL;
  g_autoptr (WeftTrace) trace = NULL;

  weft_proto_put_bytes (bytes, 5, weft_text_of ("t"));
  for (gsize i = 0; i < G_N_ELEMENTS (switches); i++)
    {
      for (guint32 field = 1; field <= 4; field++)
        weft_proto_put_number (bytes, field, switches[i][field - 1]);
      weft_proto_put_number (bytes, 6, 0);
    }
  weft_proto_end (bytes, compact);
  weft_proto_end (bytes, bundle);
  weft_proto_end (bytes, packet);
  file = weft_test_write ("compact", weft_text_of_string (bytes));
  trace = weft_test_load_file (file);

  for (WeftConversionFormat format = 0; format <= WEFT_AS_FTRACE; format++)
    {
      g_autoptr (WeftTrace) copy = convert_all (trace, format);

      weft_assert_rows (copy, "runs", ALL, "tid start_ns end_ns end_state exact", "7 10 20 D 1");
      weft_assert_problems (copy, "");
    }
}

static WeftTrace *
load_three_threads (void)
{
  return weft_test_load_lines (
      SWITCH (0, "100", 0, "R", 7), MARK ("110", "B|7|long"), SWITCH (1, "150", 0, "R", 9),
      SWITCH (0, "200", 7, "R", 8), SWITCH (1, "250", 9, "S", 0), SWITCH (0, "300", 8, "S", 9),
      SWITCH (0, "400", 9, "S", 7), MARK ("490", "E|7"), SWITCH (0, "500", 7, "S", 0), NULL);
}

static gint64
measure_unknown (const WeftTrace *trace, guint cpu)
{
  gint64 sum = 0;
  WeftSpan run;

  for (guint64 i = 0; weft_span_get (trace, (WeftTrackId){ WEFT_TRACK_CPU, cpu }, i, &run); i++)
    sum += run.state == WEFT_STATE_UNKNOWN ? weft_range_length (run.range) : 0;
  return sum;
}

static void
test_unknown_time_stays_unknown_in_json (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      SWITCH (1, "100", 0, "R", 9), SWITCH (0, "120", 0, "R", 7), MARK ("150", "I|7|last"),
      SWITCH (1, "160", 9, "S", 0), "CPU:0 [LOST 3 EVENTS]\n", SWITCH (0, "300", 8, "S", 7),
      "CPU:1 [LOST 3 EVENTS]\n", SWITCH (1, "350", 0, "R", 9), SWITCH (0, "400", 7, "S", 0), NULL);
  g_autoptr (WeftTrace) copy = convert_all (trace, WEFT_AS_CHROME_JSON);

  g_assert_cmpint (measure_unknown (copy, 0), ==, (20 + 150) * WEFT_US);
  g_assert_cmpint (measure_unknown (copy, 1), ==, 190 * WEFT_US);
  assert_same_table (trace, copy, "runs");
}

static void
test_a_range_is_cut_out (void)
{
  g_autoptr (WeftTrace) trace = load_three_threads ();
  WeftFilter filter = { { AT (180), AT (350) } };
  g_autoptr (WeftTrace) json = convert (&(WeftConversion){ trace, &filter });
  g_autoptr (WeftTrace) text = convert (&(WeftConversion){ trace, &filter, NULL, WEFT_AS_FTRACE });

  weft_assert_rows (json, "runs", ALL, "tid start_ns end_ns",
                    "7 180 200; 8 200 300; 9 300 350; 9 180 250");
  weft_assert_rows (json, "slices", ALL, "name start_ns end_ns", "long 180 350");
  g_assert_cmpuint (weft_trace_count_events (text), ==, 3);
}

static void
test_rows_are_picked (void)
{
  g_autoptr (WeftTrace) trace = load_three_threads ();
  g_autoptr (GArray) ids = g_array_new (FALSE, TRUE, sizeof (gint64));
  gint64 *id = &g_array_index (g_array_set_size (ids, 1), gint64, 0);
  WeftFilter by_thread = { WEFT_RANGE_ALL, .tids = ids }, by_cpu = { WEFT_RANGE_ALL, .cpus = ids };

  for (WeftConversionFormat format = 0; format <= WEFT_AS_FTRACE; format++)
    {
      g_autoptr (WeftTrace) thread = NULL, cpu = NULL;
      g_autoptr (GError) error = NULL;

      *id = 7;
      thread = convert (&(WeftConversion){ trace, &by_thread, NULL, format });
      weft_assert_rows (thread, "runs", format == WEFT_AS_FTRACE ? 7 : ALL,
                        "tid start_ns end_ns exact", "7 100 200 1; 7 400 500 1");
      weft_assert_rows (thread, "slices", ALL, "name start_ns end_ns", "long 110 490");

      *id = 1;
      cpu = convert (&(WeftConversion){ trace, &by_cpu, NULL, format });
      weft_assert_rows (cpu, "runs", ALL, "cpu tid start_ns end_ns", "1 9 150 250");
      g_assert_null (save (&(WeftConversion){ trace, &by_thread, NULL, format }, "none", &error));
      g_assert_error (error, WEFT_ERROR, WEFT_ERROR_USAGE);
    }
}

static void
test_distinct_drops_repeats (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (MARK ("100", "I|7|a"), MARK ("100", "I|7|a"),
                                                      MARK ("200", "I|7|a"), NULL);
  g_autoptr (WeftTrace) all = convert_all (trace, WEFT_AS_CHROME_JSON), distinct = NULL;

  weft_assert_rows (all, "slices", ALL, "start_ns", "100; 100; 200");
  distinct = convert (&(WeftConversion){ trace, &WEFT_FILTER_ALL, .distinct = TRUE });
  weft_assert_rows (distinct, "slices", ALL, "start_ns", "100; 200");
}

/* Adds the time that CPUs ran threads, and that outermost slices lasted. */
static void
add_times (const WeftTrace *trace, gint64 totals[2])
{
  for (guint cpu = 0; cpu < weft_trace_count_cpus (trace); cpu++)
    {
      WeftSpan run;

      for (guint64 i = 0; weft_span_get (trace, (WeftTrackId){ WEFT_TRACK_CPU, cpu }, i, &run); i++)
        totals[0] += run.state == WEFT_STATE_RUNNING ? weft_range_length (run.range) : 0;
    }
  for (WeftLaneId id = 0; id < weft_trace_count_lanes (trace); id++)
    {
      WeftSpan slice;

      for (guint64 i = 0; weft_trace_get_lane (trace, id).kind == WEFT_LANE_CALL
                          && weft_span_get (trace, (WeftTrackId){ WEFT_TRACK_LANE, id }, i, &slice);
           i++)
        totals[1] += !weft_span_is_space (&slice) ? weft_range_length (slice.range) : 0;
    }
}

static void
test_parts_stand_alone (void)
{
  g_autoptr (WeftTrace) demo = weft_test_load_demo ();
  WeftConversion conversion = { demo, &WEFT_FILTER_ALL, .max_size = 300 << 10 };
  g_autoptr (GPtrArray) files = save (&conversion, "demo.json", NULL);
  gint64 next = weft_trace_get_range (demo).start, whole[2] = { 0 }, parts[2] = { 0 };

  g_assert_cmpuint (files->len, >, 10);
  g_assert_cmpuint (count_files (), ==, files->len);
  weft_assert_text (g_file_get_basename (files->pdata[10]), "demo-10.json");
  for (guint i = 0; i < files->len; i++)
    {
      g_autofree char *content = dup_content (files->pdata[i]);
      g_autoptr (WeftTrace) part = read_back (files->pdata[i], WEFT_AS_CHROME_JSON);

      g_assert_cmpuint (strlen (content), <=, conversion.max_size);
      weft_assert_problems (part, "");
      g_assert_cmpint (weft_trace_get_range (part).start, ==, next);
      next = weft_trace_get_range (part).end + 1;
      add_times (part, parts);
    }

  /* Whatever spans a cut loses the nanosecond between the two parts. */
  add_times (demo, whole);
  for (gsize i = 0; i < G_N_ELEMENTS (whole); i++)
    g_assert_cmpint (ABS (whole[i] - parts[i]), <=, 16 * (gint64) files->len);
}

static void
test_one_time_is_never_split (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (MARK ("100", "I|7|a"), MARK ("100", "I|7|b"),
                                                      MARK ("200", "I|7|c"), NULL);
  g_autoptr (GPtrArray) files =
      save (&(WeftConversion){ trace, &WEFT_FILTER_ALL, .max_size = 100 }, "out", NULL);
  g_autoptr (WeftTrace) first = read_back (files->pdata[0], WEFT_AS_CHROME_JSON);

  g_assert_cmpuint (files->len, ==, 2);
  weft_assert_rows (first, "slices", ALL, "name", "a; b");
}

static void
test_the_input_is_never_replaced (void)
{
  g_autoptr (WeftTrace) demo = weft_test_load_demo ();
  g_autoptr (GFile) input = weft_test_write ("input-1.json", weft_text_of ("old"));
  g_autoptr (GFile) link = name_file ("link");
  static const char *const names[] = { "input-1.json", "link", "input.json" };

  g_assert_true (g_file_make_symbolic_link (link, "input-1.json", NULL, NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (save (&(WeftConversion){ demo, &WEFT_FILTER_ALL, .max_size = 2 << 20 },
                           names[i], &error));
      g_assert_nonnull (
          strstr (error->message, i < 2 ? "replace the trace" : "“input-1.json” is there"));
    }
  weft_assert_text (dup_content (input), "old");
  g_assert_cmpuint (count_files (), ==, 2);
}

static void
test_a_link_and_its_target_s_mode_stay (void)
{
  g_autoptr (WeftTrace) trace = load_three_threads ();
  g_autoptr (GFile) target = weft_test_write ("target", weft_text_of ("old"));
  g_autoptr (GFile) link = name_file ("ftrace");
  GStatBuf status;

  g_assert_true (g_file_make_symbolic_link (link, "target", NULL, NULL));
  weft_trace_unref (convert_all (trace, WEFT_AS_FTRACE));
  g_assert_true (g_file_test (g_file_peek_path (link), G_FILE_TEST_IS_SYMLINK));
  g_assert_no_errno (g_stat (g_file_peek_path (target), &status));
  g_assert_cmpint (status.st_mode & ACCESSPERMS, ==, 0600);
}

static void
assert_fails_cleanly (WeftTrace *demo, GCancellable *cancellable)
{
  g_autoptr (GFile) old = weft_test_write ("old", weft_text_of ("old"));
  g_autoptr (GFile) twin = name_file ("twin");

  g_assert_no_errno (link (g_file_peek_path (old), g_file_peek_path (twin)));
  for (WeftConversionFormat format = 0; format <= WEFT_AS_FTRACE; format++)
    for (guint i = 0; i < 2; i++)
      {
        WeftConversion conversion = { demo,   &WEFT_FILTER_ALL, NULL,
                                      format, 1 << 20,          .cancellable = cancellable };
        g_autoptr (GError) error = NULL;

        g_assert_null (save (&conversion, i == 0 ? "old" : "new", &error));
        g_assert_true (error->domain == G_IO_ERROR);
      }
  weft_assert_text (dup_content (old), "old");
  g_assert_cmpuint (count_files (), ==, 2);
}

static void
test_a_cancel_leaves_nothing (void)
{
  g_autoptr (WeftTrace) demo = weft_test_load_demo ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_cancellable_cancel (cancellable);
  assert_fails_cleanly (demo, cancellable);
}

static void
test_a_full_disk_leaves_nothing (void)
{
  g_autoptr (WeftTrace) demo = weft_test_load_demo ();

  weft_test_limit_files (200 << 10);
  assert_fails_cleanly (demo, NULL);
  weft_test_limit_files (RLIM_INFINITY);
}

/* A binary file calls the parent's fields otherwise than the kernel prints them. */
static void
test_a_fork_keeps_its_parent_in_perfetto (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load ("forms-v7-zstd.dat"),
                        copy = convert_all (trace, WEFT_AS_PERFETTO);
  WeftEventIter fork = weft_event_iter (
      trace, weft_trace_find_event_type (trace, "sched_process_fork"), WEFT_RANGE_ALL);
  WeftEventIter same = weft_event_iter (
      copy, weft_trace_find_event_type (copy, "sched_process_fork"), WEFT_RANGE_ALL);
  g_autofree char *text = NULL;

  g_assert_true (weft_event_iter_next (&fork) && weft_event_iter_next (&same));
  text = weft_trace_dup_event_text (trace, &fork.event, NULL);
  weft_assert_text (weft_trace_dup_event_text (copy, &same.event, NULL), text);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/export/the-demo-comes-back", test_the_demo_comes_back);
  g_test_add_func ("/export/a-programs-events-come-back", test_a_program_s_events_come_back);
  g_test_add_func ("/export/awkward-names-break-nothing", test_awkward_names_break_nothing);
  g_test_add_func ("/export/a-first-compact-switch-is-made-whole",
                   test_a_first_compact_switch_is_made_whole);
  g_test_add_func ("/export/a-range-is-cut-out", test_a_range_is_cut_out);
  g_test_add_func ("/export/rows-are-picked", test_rows_are_picked);
  g_test_add_func ("/export/distinct-drops-repeats", test_distinct_drops_repeats);
  g_test_add_func ("/export/parts-stand-alone", test_parts_stand_alone);
  g_test_add_func ("/export/one-time-is-never-split", test_one_time_is_never_split);
  g_test_add_func ("/export/the-input-is-never-replaced", test_the_input_is_never_replaced);
  g_test_add_func ("/export/a-link-and-its-targets-mode-stay",
                   test_a_link_and_its_target_s_mode_stay);
  g_test_add_func ("/export/a-cancel-leaves-nothing", test_a_cancel_leaves_nothing);
  g_test_add_func ("/export/a-full-disk-leaves-nothing", test_a_full_disk_leaves_nothing);
  g_test_add_func ("/export/unknown-time-stays-unknown-in-json",
                   test_unknown_time_stays_unknown_in_json);
  g_test_add_func ("/export/a-fork-keeps-its-parent-in-perfetto",
                   test_a_fork_keeps_its_parent_in_perfetto);

  return g_test_run ();
}
