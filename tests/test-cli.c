/* SPDX-License-Identifier: MIT */

/* weft-cli as scripts see it. */

#include "weft-test.h"

#define TRACE                                                                                      \
  SWITCH (0, "100", 0, "R", 7)                                                                     \
  WAKE ("sched_waking", 0, "d..3", "150", 7, 8, 1)                                                 \
  SWITCH (1, "160", 0, "R", 8) SWITCH (0, "200", 7, "S", 0) SWITCH (1, "300", 8, "D", 0)

/* Runs a shell command in a folder where the file "trace" holds `text`. */
static WeftOutcome
run (const char *text, const char *command)
{
  g_autoptr (GFile) file = weft_test_write ("trace", weft_text_of (text));

  return weft_test_shell (command);
}

static void
assert_prints (const char *text, const char *command, const char *expected)
{
  g_auto (WeftOutcome) result = run (text, command);

  g_assert_cmpstr (result.out, ==, expected);
  g_assert_cmpint (result.status, ==, 0);
}

static void
assert_fails (const char *command, int status, const char *part_of_message)
{
  g_auto (WeftOutcome) result = run (TRACE, command);

  g_assert_cmpint (result.status, ==, status);
  g_assert_cmpstr (result.out, ==, "");
  if (strstr (result.err, part_of_message) == NULL)
    g_assert_cmpstr (result.err, ==, part_of_message);
}

static void
test_columns_are_kept (void)
{
  assert_prints (
      TRACE, "for t in threads runs states wakeups; do weft $t trace --format csv | head -1; done",
      "tid,pid,name,running_ns,woken_ns,preempted_ns,sleeping_ns,blocked_ns,stopped_ns,unknown_ns,"
      "switches,migrations,max_wait_ns,max_wait_exact,wakeups,wakeup_min_ns,wakeup_mean_ns,wakeup_"
      "p99_ns,wakeup_max_ns,preemptions,preemption_min_ns,preemption_mean_ns,preemption_p99_ns,"
      "preemption_max_ns\n"
      "cpu,start_ns,end_ns,tid,priority,end_state,exact,name\n"
      "tid,start_ns,end_ns,state,cpu,waker_tid,waker_context,exact,blocked_reason,io_wait\n"
      "time_ns,cpu,tid,waker_tid,context,detail,address\n");
}

static void
test_formats (void)
{
  assert_prints (TRACE, "weft wakeups trace --format json",
                 "[\n{\"time_ns\":1000150000,\"cpu\":0,\"tid\":8,\"waker_tid\":7,\"context\":"
                 "\"task\",\"detail\":null,\"address\":null}\n]\n");
  assert_prints (TRACE, "weft wakeups trace --format json --tid 99", "[\n]\n");
  assert_prints (
      TRACE, "weft wakeups trace",
      "      time  cpu  tid  waker_tid  context  detail  address\n1.000150 s    0    8          "
      "7  task     –       –\n");
}

static void
test_info (void)
{
  g_auto (WeftOutcome) result =
      run (TRACE "junk\n", "weft info --no-cache trace --format json | tr -d ' \n'");

  g_assert_cmpstr (
      result.out, ==,
      "{\"format\":\"ftrace-text\",\"time_unit\":\"ns\",\"events\":5,\"cpus\":2,"
      "\"threads\":2,\"start_ns\":1000100000,\"end_ns\":1000300000,"
      "\"event_counts\":{\"sched_switch\":4,\"sched_waking\":1},\"problems\":[{"
      "\"kind\":\"unreadable-line\",\"count\":1,"
      "\"where\":\"line6\",\"lines\":[6],\"message\":\"Linesthatarenottraceeventswereskipped\"}]}");
  g_assert_nonnull (strstr (result.err, "line 6"));
}

static void
test_narrowing (void)
{
  assert_prints (TRACE, "weft runs trace --format csv --cpu 1 | cut -d, -f4", "tid\n8\n");
  assert_prints (TRACE, "weft runs trace --format csv --from +100us | cut -d, -f4", "tid\n8\n");
  assert_prints (TRACE, "weft runs trace --format csv --to 1.000160s --tid 7,8 | cut -d, -f4",
                 "tid\n7\n");
  assert_prints (TRACE,
                 "weft threads trace --format csv --from 1000190000 --to +110µs | cut -d, -f1,4",
                 "tid,running_ns\n7,10000\n8,20000\n");
}

static void
test_names_stay_text (void)
{
  const char *text = LINE ("t7-7", 0, "....", "100",
                           "task_rename: pid=7 oldcomm=a newcomm==1+\"\\\033<b>, oom_score_adj=0");

  assert_prints (text, "weft threads trace --format csv | tail -1 | cut -c4-21",
                 "\"'=1+\"\"\\\\x1b<b>,\",\n");
  assert_prints (text, "weft threads trace --format json | grep -o '\"name.*>,\"'",
                 "\"name\":\"=1+\\\"\\\\\\u001b<b>,\"\n");
  assert_prints (text, "weft threads trace | grep -c 'x1b'", "1\n");
  assert_prints (text, "weft render trace -o - --as svg | grep -c '<b>' || true", "0\n");
}

static void
test_text_cannot_be_turned_round (void)
{
  const char *text = MARK ("100", "I|7|a\342\200\256b\302\233c");

  assert_prints (text, "weft slices trace | grep -o 'a.u.*c'", "a\\u202eb\\x9bc\n");
  assert_prints (text, "weft slices trace --format csv | grep -o 'a.u.*9bc'", "a\\u202eb\\x9bc\n");
  assert_prints (text, "weft slices trace --format json | grep -o 'a.u.*9bc'",
                 "a\\u202eb\\u009bc\n");
}

static void
test_the_schema_is_a_table (void)
{
  assert_prints (EVENT ("100", "-1+1: x=1"),
                 "weft query trace .schema --format csv | sed -n '1p;$p' | cut -d, -f1",
                 "table\n\"'-1+1\"\n");
  assert_prints (TRACE, "weft query trace .schema --format json | grep -c '^{\"table\":\"runs\",'",
                 "1\n");
}

static void
test_no_problems_needs_events_to_judge (void)
{
  assert_prints (TRACE, "weft info trace | tail -1", "No problems\n");
  assert_prints (MARK ("100", "I|7|a"), "weft info trace | grep -c 'No problems' || true", "0\n");
}

static void
test_pipes (void)
{
  assert_prints (TRACE, "cat trace | weft runs - --format csv | wc -l", "3\n");
  assert_prints (TRACE, "gzip < trace | weft runs - --format csv | wc -l", "3\n");
  assert_prints (TRACE,
                 "mkfifo fifo; (sleep 0.1; cat trace > fifo) & weft runs fifo --format csv | wc -l",
                 "3\n");
}

static void
test_render (void)
{
  assert_prints (
      TRACE, "weft render trace -o a.png --width 512 --height 256 && od -An -tx1 -j16 -N8 a.png",
      " 00 00 02 00 00 00 01 00\n");
  assert_prints (TRACE, "weft render trace -o a.svg --dark && grep -c '<svg' a.svg", "1\n");
  assert_prints (TRACE, "weft render trace -o a.PDF --tid 7 && head -c4 a.PDF", "%PDF");
}

static void
test_help (void)
{
  assert_prints (TRACE, "weft --help | grep -cE '^  (info|threads|runs|states|wakeups|render) '",
                 "6\n");
  assert_prints (TRACE, "weft render --help | grep -c -e --width", "1\n");
}

static void
test_questions (void)
{
  assert_prints (TRACE, "weft query trace 'SELECT max(tid) AS last FROM runs' --format csv",
                 "last\n8\n");
  assert_fails ("weft query trace 'SELECT tdi FROM runs'", 2,
                "  SELECT tdi FROM runs\nweft-cli:          ^^^");
  assert_prints (
      TRACE,
      "sed 's/1.000[23]/1.009&/;s/1.0091.000/1.009/;s/1.000160/1.009160/' trace > slow; "
      "for t in trace slow; do weft compare trace $t --fail-if-worse 20 > /dev/null; echo $?; done",
      "0\n3\n");
}

static void
test_statuses (void)
{
  assert_fails ("weft info missing.txt", 1, "missing.txt");
  assert_fails ("echo hello > letter; weft info letter", 1, "letter: This is not a trace");
  assert_fails ("weft runs trace > /dev/full", 1, "Cannot write");
  assert_fails ("weft render trace -o no/folder.png", 1, "folder.png");
  assert_fails ("weft", 2, "Usage");
  assert_fails ("weft explain trace", 2, "explain");
  assert_fails ("weft runs", 2, "file");
  assert_fails ("weft runs trace --colour", 2, "--colour");
  assert_fails ("weft runs trace --format xml", 2, "xml");
  assert_fails ("weft runs trace --from soon", 2, "soon");
  assert_fails ("weft runs trace --from +2ms --to +1ms", 2, "later");
  assert_fails ("weft runs trace --tid me", 2, "--tid");
  assert_fails ("weft runs trace --encoding runes", 2, "runes");
  assert_fails ("weft render trace -o a.gif", 2, "png");
  assert_fails ("weft render trace -o a.png --width 99999", 2, "--width");
  assert_fails ("weft render trace -o a.png --from 5s", 2, "not in the trace");
  assert_fails ("weft render trace -o ./trace --as png", 2, "replace the trace");
}

static void
test_markers_and_why (void)
{
  assert_prints (TRACE, "weft markers trace --budget 5us --format csv --fail-on warning; echo $?",
                 "kind,severity,start_ns,end_ns,cpu,tid,gid,culprit_tid,count,cost_ns,summary,pid\n"
                 "wakeup-latency,warning,1000150000,1000160000,1,8,,,1,10000,t8 was ready for 10.0 "
                 "µs and got no CPU,\n3\n");
  assert_prints (TRACE, "weft markers trace --fail-on info --format json", "[\n]\n");
  assert_prints (TRACE, "weft markers trace --period 150us --format csv | cut -d, -f1,3",
                 "kind,start_ns\nperiod,1000100000\nperiod,1000250000\n");
  assert_prints (TRACE, "weft why trace --tid 8 --format csv | cut -d, -f3,5,6",
                 "tid,state,culprit_tid\n7,running,7\n8,woken,\n8,running,8\n");
  assert_fails ("weft why trace", 2, "--tid");
  assert_fails ("weft why trace --tid 99", 2, "no thread 99");
  assert_fails ("weft markers trace --budget 0", 2, "more than 0");
  assert_fails ("weft markers trace --fail-on bad", 2, "critical");
  assert_fails ("weft markers trace --notes trace", 1, "trace");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cli/columns-are-kept", test_columns_are_kept);
  g_test_add_func ("/cli/formats", test_formats);
  g_test_add_func ("/cli/info", test_info);
  g_test_add_func ("/cli/narrowing", test_narrowing);
  g_test_add_func ("/cli/names-stay-text", test_names_stay_text);
  g_test_add_func ("/cli/text-cannot-be-turned-round", test_text_cannot_be_turned_round);
  g_test_add_func ("/cli/the-schema-is-a-table", test_the_schema_is_a_table);
  g_test_add_func ("/cli/no-problems-needs-events-to-judge",
                   test_no_problems_needs_events_to_judge);
  g_test_add_func ("/cli/pipes", test_pipes);
  g_test_add_func ("/cli/render", test_render);
  g_test_add_func ("/cli/help", test_help);
  g_test_add_func ("/cli/statuses", test_statuses);
  g_test_add_func ("/cli/markers-and-why", test_markers_and_why);
  g_test_add_func ("/cli/questions", test_questions);
  return g_test_run ();
}
