/* SPDX-License-Identifier: MIT */

/* What the world does to a trace, and input that is past a limit. Those of the cache are in
 * test-cache.c, and those of exports in test-export.c. */

#include "analysis/compare/weft-comparison.h"
#include "analysis/weft-why.h"
#include "base/weft-error.h"
#include "export/weft-conversion.h"
#include "import/loader/weft-loader.h"
#include "import/perfetto/weft-perfetto-fields.h"
#include "import/perfetto/weft-proto.h"
#include "notes/weft-note-entries.h"
#include "notes/weft-notes-file.h"
#include "query/sql/weft-database.h"
#include "weft-dat-writer.h"
#include "weft-simulator.h"
#include "weft-test.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#define FIRST_LINE "printf 'a-7 [000] d..2 1.000: e: x\\n'"

/* The sanitizers' own bookkeeping is past any such cap. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED TRUE
#define CAPPED "ulimit -t 120; "
#else
#define IS_SANITIZED FALSE
#define CAPPED "ulimit -d 300000; ulimit -t 20; "
#endif

static GFile *
simulate (guint n_events)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autofree char *text = weft_simulate (rand, (WeftSimulation){ 4, 9, n_events });

  return weft_test_write ("trace", weft_text_of (text));
}

/* The globs are for all of its output, and all of its errors. */
static void
assert_capped (const char *command, int status, const char *out, const char *err)
{
  g_autofree char *capped = g_strconcat (CAPPED, command, NULL);

  weft_assert_command (capped, status, out, err);
}

static void
assert_quiet (const char *command)
{
  assert_capped (command, 0, "", "");
}

/* A cut never invents an event, and one more byte never loses more than the event that it is in. */
static void
cut_everywhere (const char *name)
{
  g_autoptr (GFile) file = g_file_new_build_filename (weft_test_get_folder (), name, NULL);
  g_autoptr (WeftTrace) whole = weft_test_load_file (file);
  int fd = open (g_file_peek_path (file), O_WRONLY | O_CLOEXEC);
  guint64 later = weft_trace_count_events (whole), fewest = later;

  for (off_t size = lseek (fd, 0, SEEK_END); size-- > 0;)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (WeftTrace) trace = NULL;

      g_assert_no_errno (ftruncate (fd, size));
      trace = weft_load (file, &(WeftLoadOptions){ .n_threads = 1 }, NULL, &error);
      g_assert_true ((trace == NULL) == (error != NULL));
      later = trace != NULL ? weft_trace_count_events (trace) : 0;
      g_assert_cmpuint (later, <=, fewest + 1);
      fewest = MIN (fewest, later);
    }
  close (fd);
}

static void
test_a_trace_cut_at_any_byte (void)
{
  g_autoptr (GFile) file = simulate (8);
  g_autoptr (WeftDatWriter) writer =
      weft_dat_writer_new ((WeftDatStyle){ "zstd", 7, FALSE, 8, 256 });
  g_autoptr (GBytes) dat = NULL;

  weft_dat_writer_add_format (writer,
                              FORMAT ("e", 5, FIELD ("int n", 8, 4, 1), "\"n=%d\", REC->n"));
  for (guint i = 0; i < 40; i++)
    weft_dat_writer_add_event (writer, i % 2, WEFT_SECOND + i, "n=1");
  dat = weft_dat_writer_finish (writer);
  g_object_unref (weft_test_write ("dat", weft_text_of_bytes (dat)));
  g_object_unref (weft_test_write (
      "dtrace", weft_text_of ("100\te\t5\t6\tm\tf\n200\tr\t5\t6\tm\tf\n300\te\t5\t6\tm\tg\n")));
  assert_capped (
      "gzip -k trace && for as in chrome-json perfetto; do weft export trace --as $as -o $as; done",
      0, "", "*");

  for (const char *const *name = (const char *const[]){ "trace", "trace.gz", "chrome-json",
                                                        "perfetto", "dat", "dtrace", NULL };
       *name != NULL; name++)
    cut_everywhere (*name);
}

static void
test_an_open_file_is_deleted_truncated_or_rewritten (void)
{
  for (int fate = 0; fate < 3; fate++)
    {
      g_autoptr (GFile) file = simulate (2000);
      g_autoptr (WeftTrace) trace = weft_test_load_file (file);
      g_autofree char *history =
          weft_test_dup_rows (trace, "states", WEFT_UNKNOWN, "start_ns state");
      WeftEvent event = weft_trace_get_event (trace, 1500);
      g_autoptr (GError) error = NULL;
      g_autofree char *text = NULL;

      assert_quiet (
          (const char *[]){ "rm trace", ": > trace", "echo 1<> trace; touch -d @5 trace" }[fate]);
      text = weft_trace_dup_event_text (trace, &event, &error);
      g_assert_true (fate == 0 ? text != NULL
                               : g_error_matches (error, WEFT_ERROR, WEFT_ERROR_CHANGED));
      weft_assert_rows (trace, "states", WEFT_UNKNOWN, "start_ns state", history);
    }
}

static void
truncate_cb (WeftTrace *trace, double fraction, gpointer file)
{
  g_assert_no_errno (truncate (g_file_peek_path (file), 20000));
}

static void
test_a_file_shrinks_while_it_loads (void)
{
  g_autoptr (GFile) file = simulate (2000);
  g_autoptr (WeftTrace) trace = weft_load (
      file, &(WeftLoadOptions){ { .batch_size = 4096 }, 1, truncate_cb, file }, NULL, NULL);

  g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_FILE_CHANGED));
}

static void
test_a_full_disk_while_unpacking (void)
{
  g_autoptr (GFile) file = simulate (40000);

  assert_capped ("gzip trace; ulimit -f 4000; weft info trace.gz --no-cache --format csv", 0,
                 "*\nproblems.incomplete,1\n*",
                 "*Cannot write the unpacked trace: File too large*");
  assert_capped ("ulimit -f 1; weft info trace.gz --no-cache", 1, "",
                 "weft-cli: trace.gz: Cannot write the unpacked trace: File too large\n");
}

static gboolean
add_bookmark (const char *key, const char *note)
{
  g_autoptr (WeftNotes) empty = weft_notes_new ("f"), saved = NULL;
  g_autoptr (GArray) edits = weft_edits_new ();

  weft_notes_plan (empty, WEFT_SECTION_BOOKMARKS, key,
                   weft_bookmark_to_entry (&(WeftBookmark){ .tid = 1, .note = (char *) note }),
                   edits);
  saved = weft_notes_update ("f", edits, NULL);
  return saved != NULL;
}

static void
assert_was_killed (pid_t child)
{
  int status;

  g_assert_no_errno (waitpid (child, &status, 0));
  g_assert_true (WIFSIGNALED (status));
}

static void
test_notes_outlive_a_full_disk_and_a_kill (void)
{
  g_autofree char *long_note = g_strnfill (200000, 'n');
  g_autoptr (WeftNotes) notes = NULL;
  pid_t child;

  g_assert_true (add_bookmark ("old", "kept"));
  weft_test_limit_files (100000);
  g_assert_false (add_bookmark ("new", long_note));
  weft_test_limit_files (RLIM_INFINITY);
  if ((child = fork ()) == 0)
    {
      weft_test_die_writing (100000);
      _exit (add_bookmark ("new", long_note));
    }
  assert_was_killed (child);

  g_assert_true (add_bookmark ("later", "the lock was let go"));
  notes = weft_notes_update ("f", NULL, NULL);
  g_assert_cmpuint (json_object_get_size (weft_notes_get_section (notes, WEFT_SECTION_BOOKMARKS)),
                    ==, 2);
}

static void
test_a_killed_export_harms_no_old_file (void)
{
  g_autoptr (GFile) input = simulate (5000), output = weft_test_write ("out", weft_text_of ("old"));
  g_autoptr (WeftTrace) trace = weft_test_load_file (input);
  pid_t child = fork ();

  if (child == 0)
    {
      weft_test_die_writing (100000);
      _exit (weft_conversion_save (
                 &(WeftConversion){ trace, &WEFT_FILTER_ALL, .format = WEFT_AS_FTRACE }, output,
                 input, NULL)
             != NULL);
    }
  assert_was_killed (child);
  assert_quiet ("test \"$(cat out)\" = old && ! ls -A | grep weft");
}

static void
test_every_stage_obeys_a_cancel (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_demo ();
  g_autoptr (WeftMarkers) markers =
      weft_markers_find (trace, weft_marker_options_new (), NULL, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GFile) packed = weft_test_find ("forms-v6.dat.zst");
  g_autoptr (WeftTableModel) rows = NULL;
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (weft_load (packed, &(WeftLoadOptions){ 0 }, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_null (weft_markers_find (trace, weft_marker_options_new (), NULL, cancellable));
  g_assert_null (weft_why_new (trace, weft_test_find_thread (trace, 124),
                               weft_trace_get_range (trace), cancellable));
  g_assert_null (weft_comparison_new (markers, markers, NULL, cancellable, NULL));
  g_assert_null (weft_event_model_new (trace, &WEFT_FILTER_ALL, &(WeftEventQuery){ .text = "a" },
                                       cancellable, NULL));
  rows =
      weft_table_model_collect (&weft_runs_table, trace, &WEFT_FILTER_ALL, 0, FALSE, cancellable);
  g_assert_cmpuint (rows->n_rows, ==, 0);
}

static void
test_a_closed_pipe_ends_it_quietly (void)
{
  g_auto (WeftOutcome) outcome =
      weft_test_shell ("weft events \"$WEFT_DEMO\" --format csv | head -c 7");

  g_assert_cmpstr (outcome.out, ==, "time_ns");
  g_assert_cmpstr (outcome.err, ==, "");
  assert_capped ("trap '' PIPE; weft events \"$WEFT_DEMO\" --no-cache | true", 0, "",
                 "weft-cli: Cannot write the answer*");
}

static void
test_a_history_larger_than_its_allowance_goes_to_disk (void)
{
  g_autoptr (GFile) file = simulate (100000);

  if (IS_SANITIZED)
    {
      g_test_skip ("Memory cannot be capped under a sanitizer");
      return;
    }
  /* On a busy machine the load is slow enough to be cached, and then would not be done again. */
  assert_quiet ("(ulimit -d 90000; weft states trace --no-cache --format csv) | cksum > capped; "
                "weft states trace --no-cache --format csv | cksum | cmp - capped");
  assert_capped (
      "ulimit -d 90000; ulimit -f 1000; weft info trace --no-cache", 1, "",
      "weft-cli: trace: The trace is too large for memory, and cannot go on the disk: *");
}

static void
test_a_lack_of_memory_stops_the_load (void)
{
  static const char *const lines[] = {
    "a-7 [000] .... 1.000: print: C|7|n%.0f|1",
    "a-7 [000] .... 1.000: print: I|7|n%.0f",
    "a-%.0f [000] .... 1.000: e: x",
    "{\"ph\":\"i\",\"ts\":1,\"pid\":%.0f,\"tid\":1,\"name\":\"n\"},",
  };
  g_autoptr (GFile) file = simulate (20000);

  if (IS_SANITIZED)
    {
      g_test_skip ("Memory cannot be capped under a sanitizer");
      return;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    {
      g_autofree char *command = g_strdup_printf (
          "ulimit -d 150000; seq -f '%s' 1500000 | sed '1s/^{/[{/' | weft info - --format csv",
          lines[i]);

      assert_capped (command, 0, "*\nproblems.incomplete,1\n*", "*Loading stopped early*memory*");
    }
  assert_capped ("seq -f 'a-7 [000] .... 1.000: e%.0f: x' 2500000 | weft info - --format csv", 0,
                 "*\nproblems.limit,*", "*too many names of events*");
  /* It is not damage, so what was read must not pass for all that there is. */
  weft_assert_command ("(zstd -c trace; zstd -c --long=30 < trace) > wide.zst", 0, "", "");
  assert_capped ("weft info - --format csv < wide.zst", 0, "*\nproblems.incomplete,1\n*",
                 "*Loading stopped early*not enough memory*");
  assert_capped ("weft export - -o part.txt < wide.zst", 1, "",
                 "*Only the start of the trace was exported\n");
}

static void
test_limits_of_text (void)
{
  assert_capped ("yes | tr -d '\\n' | weft info -", 1, "",
                 "weft-cli: standard input: There is no trace event in its first 16 MiB\n");
  assert_capped ("(" FIRST_LINE "; yes | tr -d '\\n' | head -c 40000000; echo; " FIRST_LINE
                 ") | weft info - --format csv",
                 0, "*\nevents,2\n*\nproblems.unreadable-line,*",
                 "*Lines that are not trace events*");
  assert_capped ("(" FIRST_LINE "; echo 'a-7 [99999] d..2 1.001: e: x') | weft info - --format csv",
                 0, "*\nevents,1\ncpus,1\n*\nproblems.limit,1\n", "*past a limit*CPU*At line 2\n");
  assert_capped ("yes 'a-7 [000] .... 1.000: tracing_mark_write: B|7|deep' | head -100000 | "
                 "weft query - 'SELECT count(*) AS n, max(depth) AS d FROM slices' --format csv",
                 0, "n,d\n256,255\n", "*slices nested too deeply. 99744 times*");
  assert_capped ("seq 200000 | sed 's/.*/a-& [000] d..2 1.000: e&: x/' | weft info - --format csv",
                 0, "*\nevents,200000\ncpus,1\nthreads,200000\n*", "*too many names of events*");
}

/* Each of these took minutes while the work was quadratic, and so ends at the cap on CPU time. */
static void
test_crowds_are_not_quadratic (void)
{
  if (IS_SANITIZED)
    {
      g_test_skip ("A sanitizer takes most of the time");
      return;
    }
  assert_capped ("seq 0 89999 | awk '{ a = $1 % 30000 + 1; b = ($1 + 1) % 30000 + 1; printf "
                 "\"t-%d [000] d..2 %.6f: "
                 "sched_switch: t:%d [120] R ==> t:%d [120]\\n\", a, 1 + $1 / 1e4, a, b }' | weft "
                 "markers - --format csv | head -2",
                 0, "kind,*\nstarvation,critical,*", "*");
  assert_capped (
      "seq 200000 | awk '{ printf \"a-1 [000] .... %d.0: task_rename: pid=1 oldcomm=n%d "
      "newcomm=n%d "
      "oom_score_adj=0\\n\", $1, $1, $1 + 1 }' | weft export - -o - --as ftrace | tail -1",
      0, "* n200001-1 *newcomm=n200001 *", "");
}

static void
test_limits_of_json (void)
{
  assert_capped (
      "(printf '[{\"ph\":\"i\",\"ts\":1,\"name\":\"a\",\"args\":'; yes '{\"a\":[' | head "
      "-500000; echo 1; yes ']}' | head -500000; "
      "echo '},{\"ph\":\"i\",\"ts\":2,\"name\":\"b\"}]') | weft slices - --format csv | "
      "cut -c -200",
      0, "*\ninstant,*,b,*", "*");
  assert_capped ("(printf '{\"traceEvents\":'; yes '[' | head -c 60000000) | weft info -", 1, "",
                 "weft-cli: standard input: This JSON has no event with a known*");
}

/* A Perfetto packet that holds `n` copies of `content`, compressed. */
static GString *
pack_packets (const GString *content, guint n)
{
  g_autoptr (GString) plain = g_string_new (NULL);
  uLongf size = compressBound (content->len * n);
  g_autofree Bytef *packed = g_malloc (size);
  GString *out = g_string_new (NULL);
  gsize packet;

  for (guint i = 0; i < n; i++)
    g_string_append_len (plain, content->str, (gssize) content->len);
  g_assert_cmpint (compress (packed, &size, (const Bytef *) plain->str, plain->len), ==, Z_OK);
  packet = weft_proto_begin (out, PB_TRACE_PACKET);
  weft_proto_put_bytes (out, PB_PACKET_COMPRESSED, (WeftText){ (const char *) packed, size });
  weft_proto_end (out, packet);
  return out;
}

static void
test_limits_of_packing (void)
{
  g_autofree char *zeros = g_malloc0 (1 << 20);
  g_autoptr (GString) padding = g_string_new (NULL), inner = NULL, outer = NULL;

  weft_proto_put_bytes (padding, PB_TRACE_PACKET + 1, (WeftText){ zeros, 1 << 20 });
  inner = pack_packets (padding, 4);
  outer = pack_packets (inner, 1000);
  g_object_unref (weft_test_write ("nested", weft_text_of_string (outer)));
  assert_capped ("weft info nested", 1, "", "weft-cli: nested: *past the limit*");
  assert_capped (
      "head -c 10000000 /dev/zero | gzip > zeros; printf '\\027\\010Dtracing' | gzip > bomb; "
      "for i in $(seq 100); do cat zeros; done >> bomb; gzip bomb; weft info bomb.gz",
      1, "", "weft-cli: bomb.gz: *past the limit*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/faults/a-trace-cut-at-any-byte", test_a_trace_cut_at_any_byte);
  g_test_add_func ("/faults/an-open-file-is-deleted-truncated-or-rewritten",
                   test_an_open_file_is_deleted_truncated_or_rewritten);
  g_test_add_func ("/faults/a-file-shrinks-while-it-loads", test_a_file_shrinks_while_it_loads);
  g_test_add_func ("/faults/a-full-disk-while-unpacking", test_a_full_disk_while_unpacking);
  g_test_add_func ("/faults/notes-outlive-a-full-disk-and-a-kill",
                   test_notes_outlive_a_full_disk_and_a_kill);
  g_test_add_func ("/faults/a-killed-export-harms-no-old-file",
                   test_a_killed_export_harms_no_old_file);
  g_test_add_func ("/faults/every-stage-obeys-a-cancel", test_every_stage_obeys_a_cancel);
  g_test_add_func ("/faults/a-closed-pipe-ends-it-quietly", test_a_closed_pipe_ends_it_quietly);
  g_test_add_func ("/faults/a-history-larger-than-its-allowance-goes-to-disk",
                   test_a_history_larger_than_its_allowance_goes_to_disk);
  g_test_add_func ("/faults/a-lack-of-memory-stops-the-load", test_a_lack_of_memory_stops_the_load);
  g_test_add_func ("/faults/limits-of-text", test_limits_of_text);
  g_test_add_func ("/faults/crowds-are-not-quadratic", test_crowds_are_not_quadratic);
  g_test_add_func ("/faults/limits-of-json", test_limits_of_json);
  g_test_add_func ("/faults/limits-of-packing", test_limits_of_packing);

  return g_test_run ();
}
