/* SPDX-License-Identifier: MIT */

/* --fail-on and --fail-if-worse pass only what they could check. */

#include "weft-test.h"

#define WAIT(woken, runs, sleeps)                                                                  \
  WAKE ("sched_wakeup", 0, "d.h3", woken, 0, 7, 0)                                                 \
  SWITCH (0, runs, 0, "R", 7) SWITCH (0, sleeps, 7, "S", 8) SWITCH (0, sleeps, 8, "S", 0)
#define HEALTHY                                                                                    \
  SWITCH (0, "000", 7, "S", 0)                                                                     \
  WAIT ("100", "105", "150") WAIT ("500", "505", "550") WAIT ("900", "905", "950")

#define PARTIAL "*read only in part, so --fail-* has no answer\n"

static void
write_trace (void)
{
  g_object_unref (weft_test_write ("ok", weft_text_of (HEALTHY)));
}

static void
test_a_whole_trace_passes (void)
{
  write_trace ();
  weft_assert_command ("weft markers ok --fail-on info --format json", 0, "[\n]\n", "");
  weft_assert_command ("(echo A banner; echo '# tracer: nop'; sed 's/$/\\r/' ok; echo) | "
                       "weft markers - --fail-on info --format json",
                       0, "[\n]\n", "");
}

static void
test_a_part_of_a_trace_does_not (void)
{
  write_trace ();
  weft_assert_command ("head -c -20 ok | weft markers - --fail-on info", 1, "*", PARTIAL);
  weft_assert_command (
      "zstd -dc \"$G_TEST_SRCDIR/traces/forms-default.txt.zst\" | gzip | head -c 9000 | "
      "weft markers - --budget 9s --fail-on critical",
      1, "*", PARTIAL);
  weft_assert_command (
      "sed '3s/sched_switch: .*/sched_switch: ?/' ok | weft markers - --fail-on critical", 1, "*",
      PARTIAL);
  weft_assert_command ("cp ok other; tar cf two.tar ok other; weft markers two.tar --fail-on info",
                       1, "*", "*“ok”" PARTIAL);
  weft_assert_command ("head -c -20 ok > cut; weft compare ok cut --fail-if-worse 900", 1, "*",
                       PARTIAL);
  /* What is found in the part is still found. */
  weft_assert_command ("weft markers cut --budget 1us --fail-on warning", 3, "*wakeup-latency*",
                       "*");
}

static void
test_its_export_does_not_either (void)
{
  write_trace ();
  for (const char *const *suffix = (const char *const[]){ "json", "pftrace", "txt", NULL };
       *suffix != NULL; suffix++)
    {
      g_autofree char *command = g_strdup_printf (
          "head -c -20 ok | weft export - -o part.%1$s && weft markers part.%1$s --fail-on info",
          *suffix);

      weft_assert_command (
          command, 1, "*",
          "*the export is not whole either\n*It was exported from a trace" PARTIAL);
    }
}

static void
test_a_mistyped_question_does_not (void)
{
  write_trace ();
  weft_assert_command ("weft markers ok --fail-on info --rule 'sql select nope'", 2, "",
                       "*no such column: nope\n");
  weft_assert_command ("weft markers ok --fail-on info --rule 'event sched_switch if nope > 1'", 1,
                       "*", "*a field “nope”*has no answer\n");
  weft_assert_command (
      "echo '{\"format\":\"weft-notes\",\"version\":1,\"rules\":{\"r\":{\"match\":\"sql select "
      "nope\"}}}' > n; "
      "weft markers ok --fail-on info --notes n",
      2, "", "*no such column: nope\n");
  weft_assert_command ("grep sched_wak ok | weft markers - --fail-on info --rule 'slice nope'", 1,
                       "*", "*has no answer\n");
  weft_assert_command ("weft markers ok --fail-on info --tid 7,99", 2, "", "*no thread 99.*");
  weft_assert_command ("weft markers ok --fail-on info --pid 99", 2, "", "*no process 99\n");
  weft_assert_command ("weft markers ok --fail-on info --cpu 5", 2, "", "*no CPU 5\n");
  weft_assert_command ("weft markers ok --fail-on info --from 9s", 2, "", "*not in the trace*");
  weft_assert_command ("weft markers ok --tid 99 --format json", 0, "[\n]\n", "*no thread 99.*");
}

static void
test_waits_are_not_compared_without_wakeups (void)
{
  write_trace ();
  weft_assert_command (
      "grep -v sched_wak ok > none; weft compare ok none --fail-if-worse 50 --format csv > out; "
      "status=$?; grep '^t7,wait_max' out; exit $status",
      0, "t7,wait_max,5000,,,ns,unknown,thread,\n",
      "weft-cli: The trace after has no wake-up events, so waits are not compared\n");
  weft_assert_command ("weft compare none ok --fail-if-worse 50", 0, "*",
                       "*The trace before has no wake-up*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  g_test_add_func ("/verdicts/a-whole-trace-passes", test_a_whole_trace_passes);
  g_test_add_func ("/verdicts/a-part-of-a-trace-does-not", test_a_part_of_a_trace_does_not);
  g_test_add_func ("/verdicts/its-export-does-not-either", test_its_export_does_not_either);
  g_test_add_func ("/verdicts/a-mistyped-question-does-not", test_a_mistyped_question_does_not);
  g_test_add_func ("/verdicts/waits-are-not-compared-without-wakeups",
                   test_waits_are_not_compared_without_wakeups);

  return g_test_run ();
}
