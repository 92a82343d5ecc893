/* SPDX-License-Identifier: MIT */

/* GPU jobs in DTrace logs: simulated ones against their answers, and made-up ones for each rule. */

#include "model/weft-flow.h"
#include "weft-dtrace-log.h"

#define ALL WEFT_UNKNOWN
#define BUDGET (100 * WEFT_US)
#define HOOK(time, name, values) #time ";dtHook" name ";5;1;" values

static void
assert_problem_lines (const WeftTrace *trace, JsonArray *expected)
{
  static const char *const names[][2] = {
    { "bad_line", "unreadable-line" },
    { "unknown_record", "unknown-record" },
    { "orphan", "orphan" },
    { "broken_run", "missing-switch" },
    { "bad_gpu_time", "bad-gpu-time" },
    { "context_changed", "context-changed" },
    { "unreliable", "unreliable" },
  };
  g_autofree char *told = weft_test_dup_problems (trace);
  g_auto (GStrv) words = g_strsplit (told, "@", -1);
  guint n_kinds = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (JsonArray) rows = weft_test_select (expected, "kind", names[i][0]);
      g_autofree char *wanted = NULL;

      if (json_array_get_length (rows) == 0)
        continue;
      wanted = g_strdup_printf (
          "%s*%u@line %d", names[i][1], json_array_get_length (rows),
          (int) json_object_get_int_member (json_array_get_object_element (rows, 0), "line"));
      if (strstr (told, wanted) == NULL)
        g_assert_cmpstr (told, ==, wanted);
      n_kinds++;
    }
  g_assert_cmpuint (MAX (g_strv_length (words), 1) - 1, ==, n_kinds);
}

static void
test_simulated (gconstpointer stem)
{
  static const struct
  {
    const char *table, *key, *value, *columns, *topic, *members;
  } checks[] = {
    { "slices", "kind", "gpu-queue", "pid start_ns end_ns", "gpu_jobs",
      "queue.pid queue.start queue.end" },
    { "slices", "kind", "gpu", "start_ns end_ns", "gpu_jobs", "gpu.start gpu.end" },
    { "slices", "kind", "gpu-exec", "start_ns end_ns", "gpu_exec", "start end" },
    { "flows", "to_kind", "gpu", "start_ns end_ns", "gpu_jobs", "queue.start gpu.start" },
  };
  g_autoptr (GFile) folder = weft_test_unpack ("simulated-dtrace.tar.gz");
  g_autofree char *name = g_strconcat (stem, ".dtrace", NULL);
  g_autoptr (GFile) file = g_file_get_child (folder, name);
  g_autoptr (WeftTrace) trace = weft_test_load_file (file);
  g_autoptr (JsonObject) answers = weft_test_read_answers (folder, stem);

  for (gsize i = 0; i < G_N_ELEMENTS (checks); i++)
    weft_assert_table (trace, checks[i].table, checks[i].key, checks[i].value, checks[i].columns,
                       weft_dtrace_get_topic (answers, checks[i].topic, trace), checks[i].members);
  /* The answers list the problems of GPU records together with all the others. */
  assert_problem_lines (trace, json_object_get_array_member (answers, "problems"));
}

static WeftTrace *
load_jobs (guint n_jobs)
{
  g_autoptr (GString) log = g_string_new (NULL);

  for (guint stamp = 1; stamp <= n_jobs; stamp++)
    g_string_append_printf (log, "%x\tdtHookWriteStamp\t5\t1\t7\t0\t1\t%x\n", stamp, stamp);
  weft_dtrace_append_line (log, HOOK (30, "CompleteExecute", "0;1;fff"));
  return weft_test_load_text (log->str);
}

static void
test_gpu_stages_join_by_ring_channel_and_stamp (void)
{
  g_autoptr (WeftTrace) trace = weft_dtrace_load (
      HOOK (10, "PrepareQueueKMD", "7;4;0;1;1a"), HOOK (11, "WriteStamp", "7;0;2;1a"),
      HOOK (12, "SubmitQueueKMD", "7;4;0;1;1a;0;0"), HOOK (14, "SubmitToRing", "7;0;1;1a"),
      HOOK (16, "SubmitExecList", "7;0;1;1b"), HOOK (17, "WriteStamp", "7;0;1;1d"),
      HOOK (18, "WriteStamp", "7;1;1;1a"), HOOK (30, "CompleteExecute", "0;1;1c"));

  weft_assert_rows (trace, "slices", ALL, "kind name start_ns end_ns",
                    "gpu-queue Metal-7: 1a 12 30; gpu Render-1: 1a 14 30; gpu-prepare Prepare "
                    "Render-1 10 14; gpu-queue Metal-7: 1b 16 30; gpu Render-1: 1b 16 30");
  weft_assert_rows (trace, "flows", ALL, "from_kind start_ns to_kind end_ns",
                    "gpu-prepare 10 gpu-queue 12; gpu-queue 12 gpu 14; gpu-queue 16 gpu 16");
}

static void
test_old_gpu_records_join_on_ring_zero (void)
{
  g_autoptr (WeftTrace) trace = weft_dtrace_load (
      HOOK (10, "SubmitQueueKMD", "7;1a;1;0;0"), HOOK (14, "SubmitToRing", "7;1a;0"),
      HOOK (15, "SubmitBatchBuffer", "7;1a;2"), HOOK (20, "RemoveQueueKMD", "0;1a"),
      HOOK (30, "CompleteExecute", "2;1a"));

  weft_assert_rows (trace, "flows", ALL, "from_name start_ns to_name end_ns",
                    "GL-7: 1a 10 Render-0: 1a 14; GL-7: 1a 15 Blit-0: 1a 15");
}

static void
test_a_context_has_its_latest_type (void)
{
  g_autoptr (WeftTrace) trace =
      weft_dtrace_load (HOOK (10, "SwCtxCreation", "7;1"), HOOK (11, "WriteStamp", "7;0;1;1"),
                        HOOK (12, "CompleteExecute", "0;1;1"), HOOK (20, "SwCtxCreation", "7;2"),
                        HOOK (21, "WriteStamp", "7;0;1;2"), HOOK (22, "WriteStamp", "0;0;1;3"),
                        HOOK (23, "CompleteExecute", "0;1;3"));

  weft_assert_rows (trace, "flows", ALL, "from_name", "GL-7: 1; CL-7: 2; System: 3");
}

static void
test_a_hundred_jobs_at_once_are_dropped (void)
{
  g_autoptr (WeftTrace) kept = load_jobs (99);
  g_autoptr (WeftTrace) dropped = load_jobs (100);
  g_autoptr (JsonArray) flows = weft_test_query (kept, "flows");

  g_assert_cmpuint (json_array_get_length (flows), ==, 99);
  weft_assert_problems (kept, "");
  weft_assert_rows (dropped, "slices", ALL, "name", "");
  weft_assert_problems (dropped, "unreliable*1@line 101");
}

static void
test_flows_are_in_order_however_jobs_end (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  g_autoptr (WeftTrace) trace = NULL;
  const guint n_jobs = 300;

  for (guint job = 1; job <= n_jobs; job++)
    g_string_append_printf (log,
                            "%x\tdtHookWriteStamp\t5\t1\t7\t0\t%x\t1\n"
                            "%x\tdtHookCompleteExecute\t5\t1\t0\t%x\t1\n",
                            job, job, 3 * n_jobs - job, job);
  trace = weft_test_load_text (log->str);

  for (guint job = 1; job <= n_jobs; job++)
    g_assert_cmpuint (weft_trace_count_flow_ends_before (trace, job + 1), ==, 2 * job);
}

static void
test_a_job_that_changes_context_is_dropped (void)
{
  g_autoptr (WeftTrace) trace =
      weft_dtrace_load (HOOK (10, "WriteStamp", "7;0;1;1"), HOOK (11, "SubmitExecList", "8;0;1;1"),
                        HOOK (20, "CompleteExecList", "7;0;1;1;0"));

  weft_assert_rows (trace, "slices", ALL, "name", "");
  weft_assert_problems (trace, "context-changed*1@line 3");
}

static void
test_executions_use_their_own_times (void)
{
  g_autoptr (WeftTrace) trace = weft_dtrace_load (
      HOOK (1, "DidFlip", "0"), HOOK (20, "BeginExecOnGPU", "fa0;7;0;1;1"),
      HOOK (21, "EndExecOnGPU", "8000000000002710;7;0;1;1"),
      HOOK (22, "EndExecOnGPU", "2710;7;0;1;1"), HOOK (23, "BeginExecOnGPU", "0;7;0;1;2"),
      HOOK (24, "EndExecOnGPU", "2710;7;0;1;2"));

  weft_assert_rows (trace, "slices", ALL, "kind start_ns end_ns", "gpu-exec 4 10");
  weft_assert_problems (trace, "orphan*1@line 6 bad-gpu-time*2@line 3");
  weft_assert_text (weft_test_dup_findings (trace, weft_marker_kind_find ("vsync"), BUDGET),
                    "info: The display flipped to a new frame");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/gpu/simulated/full", "dtrace-full", test_simulated);
  g_test_add_data_func ("/gpu/simulated/damaged", "dtrace-damaged", test_simulated);
  g_test_add_func ("/gpu/stages-join-by-ring-channel-and-stamp",
                   test_gpu_stages_join_by_ring_channel_and_stamp);
  g_test_add_func ("/gpu/old-gpu-records-join-on-ring-zero",
                   test_old_gpu_records_join_on_ring_zero);
  g_test_add_func ("/gpu/a-context-has-its-latest-type", test_a_context_has_its_latest_type);
  g_test_add_func ("/gpu/a-hundred-jobs-at-once-are-dropped",
                   test_a_hundred_jobs_at_once_are_dropped);
  g_test_add_func ("/gpu/flows-are-in-order-however-jobs-end",
                   test_flows_are_in_order_however_jobs_end);
  g_test_add_func ("/gpu/a-job-that-changes-context-is-dropped",
                   test_a_job_that_changes_context_is_dropped);
  g_test_add_func ("/gpu/executions-use-their-own-times", test_executions_use_their_own_times);
  return g_test_run ();
}
