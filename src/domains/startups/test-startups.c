/* SPDX-License-Identifier: MIT */

#include "weft-phone-lines.h"
#include "weft-test.h"

#define ASYNC(start, end, name)                                                                    \
  WRITE (SYSTEM, start, "S|300|" name "|0") WRITE (SYSTEM, end, "F|300|" name "|0")
#define OUTCOME(time, text) WRITE (SYSTEM, time, "I|300|launchingActivity#" text)
#define METRIC(time, name) IN_SYSTEM (time, time, "MetricsLogger:launchObserverNotify" name)

#define COLUMNS "package pid start_ns end_ns kind"
#define PHASES " launch_ns load_ns create_ns resume_ns first_frame_ns"

static void
test_android_13 (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      ASYNC ("001000", "100000", "launchingActivity#1"),
      ASYNC ("002000", "099000", "launching: org.loom.app"),
      IN_APP ("011000", "030000", "bindApplication"), IN_APP ("031000", "060000", "activityStart"),
      IN_APP ("061000", "065000", "activityResume"),
      IN_APP ("066000", "070000", "Choreographer#doFrame 5"),
      OUTCOME ("100010", "1:completed:org.loom.app"),
      ASYNC ("200000", "210000", "launchingActivity#2"),
      OUTCOME ("210010", "2:canceled:org.loom.app"),
      ASYNC ("300000", "320000", "launchingActivity#3"),
      IN_APP ("305000", "306000", "activityResume"),
      OUTCOME ("320010", "3:completed-warm:org.loom.app"), NULL);

  weft_assert_rows (trace, "startups", WEFT_UNKNOWN, COLUMNS PHASES,
                    "org.loom.app 500 1000 100000 cold 10000 20000 30000 5000 34000; "
                    "org.loom.app 500 300000 320000 warm 5000 - - 15000 -");
}

static void
test_android_10 (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      METRIC ("001000", "IntentStarted"),
      ASYNC ("002000", "009000", "launching: org.loom.cancelled"),
      METRIC ("101000", "IntentStarted"), ASYNC ("102000", "150000", "launching: org.loom.app"),
      IN_APP ("110000", "120000", "activityStart"), IN_APP ("121000", "125000", "activityResume"),
      METRIC ("151000", "ActivityLaunchFinished"), NULL);

  weft_assert_rows (trace, "startups", WEFT_UNKNOWN, COLUMNS,
                    "org.loom.app 500 101000 150000 warm");
}

static void
test_android_9 (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (ASYNC ("002000", "050000", "launching: org.loom.app"),
                            IN_APP ("021000", "025000", "activityResume"),
                            ASYNC ("102000", "150000", "launching: org.loom.unseen"), NULL);

  weft_assert_rows (trace, "startups", WEFT_UNKNOWN, COLUMNS,
                    "org.loom.app 500 2000 50000 hot; org.loom.unseen - 102000 150000 -");
}

static void
test_outcomes_out_of_order (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      ASYNC ("001000", "010000", "launchingActivity#1"), ASYNC ("002000", "009000", "launching: a"),
      ASYNC ("012000", "019000", "launching: b"), ASYNC ("021000", "030000", "launchingActivity#2"),
      ASYNC ("022000", "029000", "launching: c"), OUTCOME ("030010", "2:completed:c"),
      OUTCOME ("030020", "1:completed:a"), NULL);

  weft_assert_rows (trace, "startups", WEFT_UNKNOWN, "package start_ns",
                    "a 1000; b 12000; c 21000");
}

static void
test_openharmony (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      IN_SYSTEM ("001000", "002000", "H:void OHOS::AppMgrServiceInner::AttachApplication(pid_t)"),
      IN_APP ("011000", "030000", "H:void OHOS::MainThread::HandleLaunchApplication(const Data &)"),
      IN_APP ("031000", "060000", "H:void OHOS::MainThread::HandleLaunchAbility(int)##org.loom"),
      IN_APP ("061000", "065000", "H:void OHOS::UIAbilityThread::HandleAbilityTransaction(int)"),
      IN_APP ("066000", "070000", "H:ReceiveVsync now:1 expectedEnd:2 vsyncId:3"),
      IN_APP ("086000", "090000", "H:ReceiveVsync now:4 expectedEnd:5 vsyncId:6"), NULL);

  weft_assert_rows (trace, "startups", WEFT_UNKNOWN, COLUMNS PHASES,
                    "org.loom 500 1000 70000 cold 10000 20000 30000 5000 4000");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/startups/android-13", test_android_13);
  g_test_add_func ("/startups/android-10", test_android_10);
  g_test_add_func ("/startups/android-9", test_android_9);
  g_test_add_func ("/startups/outcomes-out-of-order", test_outcomes_out_of_order);
  g_test_add_func ("/startups/openharmony", test_openharmony);

  return g_test_run ();
}
