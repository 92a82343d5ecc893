/* SPDX-License-Identifier: MIT */

/* The files in traces/cases. Each has one thing that a kernel, a recorder or a format's definition
 * does, and that is easy to misread. Times are the nanoseconds after the whole second. */

#include "weft-answers.h"

#define RUNS "SELECT cpu, tid, start_ns, end_ns FROM runs WHERE exact"
#define SLICES "SELECT name, start_ns, end_ns FROM slices"
#define WAKEUPS "SELECT time_ns, tid, waker_tid, context FROM wakeups"
#define COUNTERS "SELECT name, time_ns, value FROM counters WHERE cpu IS NULL"

typedef struct
{
  const char *file;
  const char *query;
  const char *rows;
  const char *problems;
} Case;

static const Case cases[] = {
  /* Scheduling */
  { "softirq-thread.txt",
    "SELECT culprit_tid FROM why(510, 40000100000, 40030250000) ORDER BY end_ns - start_ns DESC "
    "LIMIT 1",
    "520", "" },
  { "deadline-yield.txt", "SELECT count(*) FROM markers WHERE tid = 530", "0", "" },
  { "exit-aftermath.txt", "SELECT count(*) FROM threads WHERE tid = 540", "1", "" },
  { "exec-by-thread.txt", RUNS " AND cpu = 1", "1 552 100000 900000; 1 550 900000 2000000", "" },
  { "softirq-preempted.txt", SLICES, "NET_RX 100000 400000; NET_RX 600000 900000", "" },
  { "irq-nested.txt", SLICES, "pin-bank 100000 190000; lid-switch 120000 150000", "" },
  { "second-wakeup.txt", "SELECT exact FROM states WHERE tid = 410 AND state = 'woken'", "0", "" },
  { "constant-flags.txt", WAKEUPS, "1010000 411 - irq; 2000000 411 410 unknown", "" },
  { "rtos-own-waker.txt", WAKEUPS, "10400000 5 - unknown", "" },
  { "harmony-irq-handlers.txt", WAKEUPS,
    "990000 600 - unknown; 990000 500 - unknown; 12000000 500 - irq; 22000000 500 - softirq; "
    "28000000 60 - irq; 32000000 500 600 task",
    "" },
  { "harmony-irq-thread.txt", WAKEUPS,
    "490000 60 - irq; 490000 70 - unknown; 990000 600 - unknown; 990000 500 - unknown; 9800000 60 "
    "- irq; 9900000 70 60 unknown; 10000000 500 70 unknown",
    "" },
  { "harmony-priorities.txt",
    "SELECT kind, tid, culprit_tid FROM markers WHERE kind = 'priority-inversion'",
    "priority-inversion 500 600", "" },

  /* Text */
  { "fields-option.txt", "SELECT state, start_ns, end_ns FROM states WHERE tid = 410 AND exact",
    "running 100000 200000; sleeping 200000 300000; woken 300000 400000; running 400000 600000; "
    "preempted 600000 700000; running 700000 800000",
    "" },
  { "fields-option-order.txt",
    "SELECT state, start_ns, end_ns FROM states WHERE tid = 411 AND exact",
    "running 400000 900000; blocked 900000 2300000", "" },
  { "ts-diff.txt", RUNS, "0 410 100000 400000", "" },
  { "hitrace-category.txt", "SELECT name, category, args FROM slices",
    "fetch network host=mill,try=2", "" },
  { "idle-mark.txt", SLICES, "panel_done 100000 160000", "" },
  { "console-dump.txt", "SELECT tid, name FROM threads", "410 loom; 412 spindle", "" },
  { "report-w.txt", RUNS, "0 410 112000 400000; 0 411 400000 900000", "" },
  { "wakeup-tracer.txt", WAKEUPS, "2000 412 - irq", "" },
  { "timerlat.txt", "SELECT timer_latency FROM timerlat", "1800; 8900; 41200; 310400", "" },
  { "osnoise.txt", "SELECT runtime, noise, max_sample FROM osnoise",
    "1000000 240 11; 1000000 5300 4100", "" },
  { "hwlat.txt", "SELECT duration, outer_duration FROM hwlat", "14 12; 0 230", "" },
  { "perf-lost.txt", RUNS, "0 410 100000 400000; 0 410 500000000 500300000", "lost-events" },
  { "perf-event-terms.txt", RUNS, "0 410 100000 400000; 0 411 400000 900000", "" },
  { "perf-switch-records.txt", "SELECT tid, end_state FROM runs", "410 R; 411 -; 410 -", "" },
  { "perf-task-records.txt", "SELECT tid, pid, name FROM threads", "410 400 loom; 411 400 reed",
    "" },
  { "perf-interrupt-stack.txt", WAKEUPS, "4000000 411 - irq; 6000000 411 410 task", "" },

  /* Binary ftrace */
  { "dropped-events.dat", "SELECT kind, cpu FROM markers", "lost-events 1", "lost-events" },
  { "last-boot.dat", "SELECT name FROM slices", "wind_bobbin", "" },
  { "print-format.dat", "SELECT text FROM events", "rows=7; why=snapped", "" },

  /* Perfetto */
  { "pid-namespace.pftrace", "SELECT name, pid, tid FROM slices", "hem 5200 5201", "" },
  { "typed-events.pftrace", "SELECT sig, comm, pid FROM signal_generate", "15 reed 411", "" },
  { "driver-marks.pftrace", SLICES, "commit 100 200; submit 300 400", "" },
  { "counter-cleared.pftrace", COUNTERS, "picks 100 40; picks 200 42; picks 300 45; picks 400 46",
    "" },
  { "extra-counters.pftrace", COUNTERS, "stitches 100 30; stitches 400 75", "" },
  { "generic-kernel.pftrace", RUNS, "0 410 100 400; 0 411 400 700; 0 410 700 900", "" },
  { "perfetto-block-events.pftrace", "SELECT kind, tid FROM markers WHERE summary LIKE '%8,16%'",
    "io-wait 410", "" },
  { "perfetto-timer-events.pftrace", "SELECT tid, waker_tid, detail FROM wakeups",
    "410 - local_timer", "" },
  { "renumbered.pftrace", "SELECT DISTINCT event FROM events",
    "tracing_mark_write; event_4; event_18; event_5", "renumbered" },
  { "export-other-data.pftrace", "SELECT DISTINCT event FROM events",
    "sched_switch; workqueue_execute_start; signal_generate; workqueue_execute_end; android_log; "
    "sys_meminfo",
    "unknown-clock" },

  /* Chrome JSON */
  { "flow-fan-out.json", "SELECT from_name, to_name FROM flows", "post first; post second", "" },
  { "clock-sync.json",
    "SELECT slices.start_ns - runs.start_ns AS lead FROM slices JOIN runs USING (tid) WHERE "
    "slices.name = 'hem'",
    "100000", "" },
  { "json-unfinished.json", "SELECT name, depth, end_ns, exact FROM slices",
    "row 0 300000 1; hem 0 450000 1; fold 0 1000000 1; knot 1 300000 0", "" },

  /* Packing */
  { "skippable-frame.txt.zst", RUNS, "0 410 100000 400000", "" },
  { "zero-padding.txt.gz", RUNS, "0 410 100000 400000", "" },
  { "old-format.tar", RUNS, "0 410 100000 400000", "" },
};

static char *
dup_problem_names (const WeftTrace *trace)
{
  g_autoptr (GArray) problems = weft_trace_list_problems (trace);
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < problems->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? " " : "",
                            weft_problem_get_name (&g_array_index (problems, WeftProblem, i)));
  return g_string_free (names, FALSE);
}

static void
test_case (gconstpointer data)
{
  const Case *self = data;
  g_autofree char *name = g_build_filename ("cases", self->file, NULL);
  g_autoptr (WeftTrace) trace = weft_test_load (name);

  weft_assert_query (trace, self->query, self->rows);
  weft_assert_text (dup_problem_names (trace), self->problems);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/cases/", cases[i].file, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }

  return g_test_run ();
}
