/* SPDX-License-Identifier: MIT */

/* An export invents nothing, says what it leaves out, and harms no other file. */

#include "weft-answers.h"

#define CASE(name) "\"$G_TEST_SRCDIR/traces/cases/" name "\""
#define SHORT_TRACE SWITCH (0, "100", 0, "R", 7) SWITCH (0, "200", 7, "S", 0)

static WeftTrace *
export_and_load (const char *input, const char *name)
{
  g_autofree char *command = g_strdup_printf ("weft export %s -o %s", input, name);
  g_autoptr (GFile) file = g_file_new_build_filename (weft_test_get_folder (), name, NULL);

  weft_assert_command (command, 0, "", "*");
  return weft_test_load_file (file);
}

static void
test_findings_stay_the_same (gconstpointer name)
{
  static const char sql[] =
      "SELECT kind, severity, start_ns, end_ns, cpu, tid, culprit_tid, count FROM markers "
      "WHERE kind != 'idle-while-waiting' ORDER BY start_ns, kind, tid, cpu";
  g_autofree char *input = g_strconcat ("\"$G_TEST_SRCDIR/traces/", name, "\"", NULL);
  g_autoptr (WeftTrace) trace = weft_test_load (name);
  g_autofree char *findings = weft_test_dup_query (trace, sql);

  for (const char *const *out = (const char *const[]){ "a.json", "a.pftrace", "a.txt", NULL };
       *out != NULL; out++)
    {
      g_autoptr (WeftTrace) again = export_and_load (input, *out);

      g_test_message ("%s", *out);
      weft_assert_query (again, sql, findings);
      g_assert_cmpint (weft_trace_has_problem (again, WEFT_PROBLEM_LOST_EVENTS), ==,
                       weft_trace_has_problem (trace, WEFT_PROBLEM_LOST_EVENTS));
    }
}

static void
test_a_queue_is_followed_through_json (void)
{
  g_autoptr (GFile) file = weft_test_write (
      "trace", weft_text_of (
                   SWITCH (0, "000", 7, "S", 8) SWITCH (1, "000", 0, "R", 9)
                       WAKE ("sched_wakeup", 0, "d..3", "100", 8, 7, 0)
                           LINE ("t8-8", 0, "d..2", "300",
                                 "sched_migrate_task: comm=t7 pid=7 prio=120 orig_cpu=0 dest_cpu=1")
                               SWITCH (1, "700", 9, "S", 7) SWITCH (1, "800", 7, "S", 0)));
  g_autoptr (WeftTrace) again = export_and_load ("trace", "a.json");

  weft_assert_query (again, "SELECT start_ns, culprit_tid FROM why(7, 1000100000, 1000700000)",
                     "100000 8; 300000 9");
}

static void
test_events_are_in_the_kernel_s_form (void)
{
  weft_assert_command (
      "weft export " CASE ("export-plugin-form.txt") " -o - --as ftrace | grep sched_switch | grep "
                                                     "-vc ' prev_pid=.* ==> next_comm='",
      1, "0\n", "*");
  weft_assert_command ("weft export " CASE ("export-other-data.pftrace") " -o - --as ftrace", 0,
                       "*workqueue_execute_start: work struct *: function *", "*");
  weft_assert_command (
      "weft export " CASE (
          "fields-option.txt") " -o - --as ftrace | grep -o 'prev_state=[^ ]*' | sort -u | xargs",
      0, "prev_state=D prev_state=R prev_state=S\n", "");
}

static void
test_what_is_left_out_is_said (void)
{
  g_object_unref (
      weft_test_write ("trace", weft_text_of (SHORT_TRACE EVENT ("300", "heddle: x=1"))));
  weft_assert_command (
      "weft export trace -o a.json", 0, "",
      "weft-cli: JSON leaves out 1 kernel event (heddle). A Perfetto export keeps it\n");
  weft_assert_command ("weft export trace -o a.pftrace", 0, "", "");
  weft_assert_command ("weft export " CASE ("export-flows.pftrace") " -o a.json", 0, "",
                       "*JSON keeps only the first\n");
  weft_assert_command ("weft export " CASE ("export-flows.pftrace") " -o a.txt", 0, "",
                       "*leaves out flows*");
  /* An empty packet of inode_file_map is added. */
  weft_assert_command (
      "{ cat " CASE ("export-other-data.pftrace") "; printf '\\n\\002\\042\\000'; } > b.pftrace"
                                                  " && weft export b.pftrace -o a.pftrace && weft "
                                                  "info a.pftrace --format csv",
      0, "*\nevent_counts.signal_generate,1\n*",
      "*What Weft does not read is left out: *inode_file_map*");
}

static void
test_notes_are_written_only_on_request (void)
{
  g_autoptr (GFile) file = weft_test_write ("trace", weft_text_of (SHORT_TRACE));
  g_autoptr (WeftTrace) trace = weft_test_load_file (file);
  g_autofree char *command = g_strdup_printf (
      "mkdir -p weft/notes; echo '{\"format\":\"weft-notes\",\"version\":1,\"bookmarks\":{\"b\":"
      "{\"start_ns\":1000100000,\"end_ns\":1000200000,\"note\":\"SECRET\"}}}' > weft/notes/%s.json",
      weft_trace_get_fingerprint (trace));

  weft_assert_command (command, 0, "", "");
  weft_assert_command ("export XDG_DATA_HOME=$PWD; for as in chrome-json perfetto ftrace; do "
                       "weft export trace -o - --as $as; done | grep -ac SECRET",
                       1, "0\n", "weft-cli: Your bookmarks and rules are left out. --with-notes*");
  weft_assert_command (
      "export XDG_DATA_HOME=$PWD; for as in chrome-json perfetto; do "
      "weft export trace -o - --as $as --with-notes | grep -aq SECRET || exit; done",
      0, "", "");
  weft_assert_command (
      "export XDG_DATA_HOME=$PWD; weft render trace -o a.png; weft render trace -o b.png "
      "--no-notes; "
      "weft render trace -o c.png --with-notes; cmp a.png b.png && ! cmp -s a.png c.png",
      0, "", "*--with-notes*");
}

static void
test_a_split_replaces_nothing (void)
{
  weft_assert_command ("echo old > s.json; weft export \"$WEFT_DEMO\" -o s.json --to +200ms "
                       "--max-size 200K && cat s.json",
                       0, "old\n",
                       "*split by time into * files: s-0.json to *“s.json” is an older file*");
  weft_assert_command ("mv s-1.json s-7.json; rm s-[0-6].json; weft export \"$WEFT_DEMO\" -o "
                       "s.json --to +200ms --max-size 200K; "
                       "status=$?; ls -A | grep -v cache; exit $status",
                       1, "s-7.json\ns.json\n", "*“s-7.json” is there already*");
}

static void
test_nothing_is_split_in_the_portal (void)
{
  weft_assert_command ("mkdir -p doc/1f; XDG_RUNTIME_DIR=$PWD weft export \"$WEFT_DEMO\" -o "
                       "doc/1f/s.json --to +200ms --max-size 200K && ls doc/1f",
                       0, "s.json\n", "*It was not split, since the sandbox*");
}

static void
test_a_file_in_the_input_is_kept (void)
{
  g_autoptr (GFile) folder = weft_test_unpack ("forms-tracefs.tar.gz");
  g_autofree char *command = g_strdup_printf (
      "page=$(find '%1$s' -name trace_pipe_raw | head -1); ln \"$page\" link; "
      "weft export '%1$s' -o \"$page\" --as ftrace || weft export '%1$s' -o link --as ftrace",
      g_file_peek_path (folder));

  weft_assert_command (command, 2, "",
                       "*replace the trace itself\n*link: That would replace the trace itself\n");
}

static void
test_a_descriptor_is_appended_to (void)
{
  g_object_unref (weft_test_write ("trace", weft_text_of (SHORT_TRACE)));
  weft_assert_command (
      "echo precious > log; weft export trace -o /dev/stdout --as ftrace >> log; "
      "weft export trace -o /dev/fd/3 --as ftrace 3>> log; grep -e precious -e tracer log",
      0, "precious\n# tracer: nop\n# tracer: nop\n", "");
  weft_assert_command ("weft export trace -o - --as ftrace >> trace", 2, "",
                       "*replace the trace itself\n");
}

int
main (int argc, char **argv)
{
  static const char *const traces[] = {
    "lost-pipe.txt.zst",
    "early-waking.txt",
    "cases/dropped-events.dat",
    "cases/deadline-yield.txt",
    "cases/harmony-priorities.txt",
    "cases/perf-lost.txt",
  };

  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (traces); i++)
    {
      g_autofree char *path =
          g_strconcat ("/export-safety/findings-stay-the-same/", traces[i], NULL);

      g_test_add_data_func (path, traces[i], test_findings_stay_the_same);
    }
  g_test_add_func ("/export-safety/a-queue-is-followed-through-json",
                   test_a_queue_is_followed_through_json);
  g_test_add_func ("/export-safety/events-are-in-the-kernel-s-form",
                   test_events_are_in_the_kernel_s_form);
  g_test_add_func ("/export-safety/what-is-left-out-is-said", test_what_is_left_out_is_said);
  g_test_add_func ("/export-safety/notes-are-written-only-on-request",
                   test_notes_are_written_only_on_request);
  g_test_add_func ("/export-safety/a-split-replaces-nothing", test_a_split_replaces_nothing);
  g_test_add_func ("/export-safety/nothing-is-split-in-the-portal",
                   test_nothing_is_split_in_the_portal);
  g_test_add_func ("/export-safety/a-file-in-the-input-is-kept", test_a_file_in_the_input_is_kept);
  g_test_add_func ("/export-safety/a-descriptor-is-appended-to", test_a_descriptor_is_appended_to);

  return g_test_run ();
}
