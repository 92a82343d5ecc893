/* SPDX-License-Identifier: MIT */

/* Android's packets in a Perfetto trace: frames, logs, CPUs, power and memory. */

#include "analysis/incidents/weft-incident-words.h"
#include "model/weft-flow.h"
#include "timeline/weft-rows.h"
#include "weft-packets.h"
#include "weft-script.h"

/* clang-format off */

#define FRAME(time, event) AT (time, "76{" event "}")

static const char frames[] = RUNNING
  FRAME (5000010, "3{1=1 2=70 3=80 4=7 5='main'}")
  FRAME (5000011, "4{1=2 2=70 3=80 4=7 5='main' 6=2 9=64}")
  FRAME (5000012, "4{1=3 2=70 3=80 4=7 5='popup' 6=1 9=1}")
  FRAME (5000020, "5{1=1}")
  FRAME (5000025, "5{1=3}")
  FRAME (5000030, "5{1=2}")
  FRAME (5000031, "5{1=99}")
  FRAME (5000040, "1{1=4 2=80 3=9}")
  FRAME (5000041, "2{1=5 2=80 3=9 4=1 7=1}")
  FRAME (5000045, "5{1=5}")
  FRAME (5000050, "5{1=4}");

static void
assert_frames_are_linked (const WeftTrace *trace)
{
  const WeftFlowEnd *end;

  g_assert_cmpuint (weft_trace_count_flow_ends (trace), ==, 2);
  end = weft_trace_get_flow_end (trace, 0);
  g_assert_true (end->is_source);
  g_assert_cmpint (end->here.time, ==, 5000030 * WEFT_US);
  g_assert_cmpint (end->there.time, ==, 5000041 * WEFT_US);
}

static void
test_frame_timeline (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (frames);

  weft_assert_rows (trace, "frames", ALL, "pid name token start_ns end_ns deadline_ns late",
                    "7 main 70 11 30 20 1; "
                    "9 SurfaceFlinger 80 41 45 50 0");
  assert_frames_are_linked (trace);
  g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_UNPAIRED));
}

/* The second met its deadline, and the display showed it late. */
static const char late_frames[] = RUNNING
  FRAME (5010000, "3{1=1 2=70 3=80 4=7 5='main'}")
  FRAME (5010000, "4{1=2 2=70 3=80 4=7 5='main' 6=2 9=64}")
  FRAME (5026000, "5{1=1}")
  FRAME (5090000, "5{1=2}")
  FRAME (5100000, "3{1=3 2=71 3=81 4=7 5='main'}")
  FRAME (5100000, "4{1=4 2=71 3=81 4=7 5='main' 6=2 9=8}")
  FRAME (5110000, "5{1=4}")
  FRAME (5116000, "5{1=3}");

static void
test_a_late_frame_is_never_normal (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (late_frames);
  g_autoptr (WeftIncidents) incidents = weft_test_find_incidents (trace);
  const WeftIncident *incident;

  weft_assert_rows (trace, "frames", ALL, "token late", "70 1; 71 1");
  g_assert_cmpuint (incidents->entries->len, ==, 1);
  incident = incidents->entries->pdata[0];
  g_assert_cmpuint (incident->harm.n_normal, ==, 0);
  g_assert_nonnull (weft_incident_explain_no_normal (incident));
}

static const char logs[] = RUNNING
  PACKET ("6{1{1=6 2=5000000us} 1{1=1 2=105000000us}}")
  PACKET ("39{1{2=7 3=7 5=101000000us 6='old' 7=4 8='from the buffer'}"
          " 1{2=7 3=7 5=105000010us 6='net' 7=5 8='slow'}"
          " 1{1=2 2=9 3=11 5=105000020us 6='am_kill' 9{1='pid' 2=-3} 9{1='load' 3~0.5} 9{4='x'}}}");

static void
test_logs (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (logs);

  weft_assert_rows (trace, "logs", ALL, "time_ns pid tid level tag message",
                    "10 7 7 warning net slow; 20 9 11 - am_kill pid=-3 load=0.5 x");
  weft_assert_problems (trace, "old-logs*1");
  g_assert_cmpint (weft_trace_get_range (trace).start, ==, 5 * WEFT_SECOND);
}

#define THREE_CPUS RUNNING BUNDLE ("1=2 " FULL_SWITCH (5000001, 0, 0, 8))

static const char capacities[] = THREE_CPUS
  PACKET ("67{1{2[300 900] 3=160} 1{2=900 3=500} 1{2=800 3=1024}}");

static void
test_cpus_by_capacity (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (capacities);

  weft_assert_rows (trace, "cpus", ALL, "cpu class max_khz capacity",
                    "0 little 900 160; 1 middle 900 500; 2 big 800 1024");
  g_assert_cmpint (weft_trace_get_range (trace).start, ==, 5 * WEFT_SECOND);
}

static void
test_cpus_by_frequency (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (THREE_CPUS PACKET ("67{1{2[300 900]} 1{2=900} 1{2[2000 500]}}"));

  weft_assert_rows (trace, "cpus", ALL, "cpu cluster class max_khz capacity",
                    "0 0 little 900 -; 1 0 little 900 -; 2 1 big 2000 -");
}

static void
test_a_damaged_cpu_keeps_its_place (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (THREE_CPUS PACKET ("67{1{2=900} 1='\x7f' 1{2=2000}}"));

  weft_assert_rows (trace, "cpus", ALL, "cpu max_khz", "0 900; 1 -; 2 2000");
  g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_UNREADABLE_EVENT));
}

/* The first reading is stale, one is repeated, and the meter is reset before the fifth. */
static const char rails[] = RUNNING
  AT (5000000, "40{1{1=3 2='S2M' 3='GPU'} 2{1=3 2=12 3=5}}")
  AT (5000500, "40{2{1=3 2=5000 3=1000} 2{1=4 3=0}}")
  AT (5100500, "40{2{1=3 2=5100 3=26000} 2{1=4 3=50}}")
  AT (5150500, "40{2{1=3 2=5100 3=26000}}")
  AT (5200500, "40{2{1=3 2=5200 3=10}}")
  AT (5300500, "40{2{1=3 2=5300 3=1010}}");

static void
test_power_rails (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (rails);

  weft_assert_rows (trace, "counters", ALL, "name time_ns value",
                    "power.GPU.S2M (mean mW) 0 250; power.GPU.S2M (mean mW) 100000 -; "
                    "power.GPU.S2M (mean mW) 200000 10; power.GPU.S2M (mean mW) 300000 -; "
                    "power.rail4 (mean mW) 500 0.5; power.rail4 (mean mW) 100500 -");
  weft_assert_problems (trace, "old-logs*1");
  g_assert_cmpint (weft_trace_get_range (trace).start, ==, 5 * WEFT_SECOND);
}

static const char battery[] = AT (1000010, "38{1=3000000 2~87.5 3=-250000 4=-1000 7=3900000}");

static void
test_battery (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (battery);

  weft_assert_rows (trace, "counters", ALL, "pid name value",
                    "- batt.charge_uah 3000000; - batt.capacity_pct 87.5; "
                    "- batt.current_ua -250000; - batt.current.avg_ua -1000; "
                    "- batt.voltage_uv 3900000");
  weft_assert_problems (trace, "");
}

static const char sys_stats[] = RUNNING
  AT (5000000, "7{1{1=2 2=4096} 2{1=115 2=3} 10{1='ddr' 2=800} 11=300000 11=0 17=450"
               " 14{1=5 2=1000us} 15{1='thermal_zone0' 2=41 3='skin'} 9=1}")
  AT (5100000, "7{14{1=5 2=6000us}}");

static void
test_sys_stats (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (sys_stats);

  weft_assert_rows (trace, "counters", ALL, "name value",
                    "cpufreq.0 (kHz) 300000; cpufreq.1 (kHz) -; gpufreq.0 (kHz) 450000; "
                    "MemFree (kB) 4096; vmstat.oom_kill 3; devfreq.ddr 800; thermal.skin (°C) 41; "
                    "psi.mem.some (% stalled) 5; psi.mem.some (% stalled) -");
  weft_assert_problems (trace, "");
}

static const char process_stats[] = RUNNING
  AT (5000010, "9{1{1=7 2=1 3=2 4=3 5=4 6=5 7=6 8=7 9=8 10=-900} 1{1=9 3=1}}")
  BUNDLE ("1=0 " KERNEL (5000020, 7, "313{1=1 2=8192 3=1 4=55}")
          KERNEL (5000030, 7, "332{1=0 2=585000}") KERNEL (5000040, 7, "341{2=-1500 4='cpu'}"));

static void
test_process_stats_and_kernel_counters (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (process_stats);

  weft_assert_rows (trace, "counters", ALL, "pid name value",
                    "- gpufreq.0 (kHz) 585000; - thermal.cpu (°C) -1.5; "
                    "7 mem.virt 1024; 7 mem.rss 2048; 7 mem.rss.anon 3072; 7 mem.rss.anon 8192; "
                    "7 mem.rss.file 4096; 7 mem.rss.shmem 5120; 7 mem.swap 6144; "
                    "7 mem.locked 7168; 7 mem.rss.watermark 8192; 7 oom_score_adj -900; "
                    "9 mem.rss 1024");
  weft_assert_problems (trace, "");
}

static void
test_early_polls (void)
{
#define POLLS AT (1000000, "38{3=1}") AT (5000000, "38{3=2}")
  g_autoptr (WeftTrace) scheduled = weft_packets_load (POLLS RUNNING);
  g_autoptr (WeftTrace) sparse = weft_packets_load (POLLS THREAD INSTANT ("8=5000000us", "late"));

  weft_assert_rows (scheduled, "counters", ALL, "value", "2");
  weft_assert_problems (scheduled, "old-logs*1");
  weft_assert_rows (sparse, "counters", ALL, "value", "1; 2");
}

static void
test_unread_and_damaged_readings (void)
{
  g_autoptr (WeftTrace) unread = weft_packets_load (
    AT (10, "7{1{1=2 2=1} 1{1=900 2=1} 3{1=0 2=5}}") AT (10, "9{1{1=7 3=1 15{1=3}}}"));
  g_autoptr (WeftTrace) damaged = weft_packets_load (
    AT (10, "7{1='\x7f' 1{1=2 2=1} 10{1=5}}") AT (10, "38{1='x'}") AT (20, "38{3=4}"));
  g_autoptr (GArray) problems = weft_trace_list_problems (unread);

  weft_assert_rows (unread, "counters", ALL, "name", "MemFree (kB); mem.rss");
  weft_assert_problems (unread, "unread-data*1");
  g_assert_nonnull (strstr (g_array_index (problems, WeftProblem, 0).detail,
                            "1 sys_stats in part, 1 process_stats in part"));
  weft_assert_rows (damaged, "counters", ALL, "name", "MemFree (kB); batt.current_ua");
  weft_assert_problems (damaged, "unreadable-event*3@offset 0");
}

/* clang-format on */

static void
test_counters_are_under_folded_headings (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (sys_stats);
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();
  g_autoptr (WeftRows) rows = weft_rows_new (trace, options, &WEFT_FILTER_ALL);
  g_autoptr (GString) headings = g_string_new (NULL);
  const WeftRow *row;

  for (gint64 i = 0; (row = weft_rows_get (rows, i)) != NULL; i++)
    if (weft_group_is_devices (row->group))
      {
        g_autofree char *title = weft_dup_group_title (trace, row->group);

        g_assert_true (row->is_heading && row->folded);
        g_string_append_printf (headings, "%s %u;", title, row->n_members);
      }
  g_assert_cmpstr (headings->str, ==, "Memory 2;Pressure 1;Clocks 4;Temperatures 1;");
}

static void
test_an_export_keeps_the_packets (void)
{
  static const char *const sources[] = { frames,  logs,      capacities,   rails,
                                         battery, sys_stats, process_stats };
  static const char *const tables[][2] = {
    { "frames", "pid name token start_ns end_ns deadline_ns jank" },
    { "logs", "time_ns pid tid level tag message" },
    { "cpus", "cpu class max_khz capacity" },
    { "counters", "pid name time_ns value" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      g_autoptr (WeftTrace) trace = weft_packets_load (sources[i]);
      g_autoptr (WeftTrace) copy = weft_test_convert (
          &(WeftConversion){ trace, &WEFT_FILTER_ALL, .format = WEFT_AS_PERFETTO });

      for (gsize j = 0; j < G_N_ELEMENTS (tables); j++)
        {
          g_autofree char *rows = weft_test_dup_rows (trace, tables[j][0], ALL, tables[j][1]);

          weft_assert_rows (copy, tables[j][0], ALL, tables[j][1], rows);
        }
      if (sources[i] == frames)
        assert_frames_are_linked (copy);
      weft_assert_problems (copy, "");
    }
}

static void
test_an_export_filters_the_packets (void)
{
  g_autofree char *text = g_strconcat (frames, logs + strlen (RUNNING), rails + strlen (RUNNING),
                                       AT (5000010, "9{1{1=7 3=2} 1{1=9 3=1}}"), NULL);
  g_autoptr (WeftTrace) trace = weft_packets_load (text);
  g_auto (WeftFilter) filter = WEFT_FILTER_ALL;
  g_autoptr (WeftTrace) copy = NULL;

  filter.pids =
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (gint64)), &(gint64){ 7 }, 1);
  copy = weft_test_convert (&(WeftConversion){ trace, &filter, .format = WEFT_AS_PERFETTO });
  weft_assert_rows (copy, "frames", ALL, "pid", "7");
  weft_assert_rows (copy, "logs", ALL, "tag", "net");
  weft_assert_rows (copy, "counters", ALL, "pid name", "7 mem.rss");
  weft_assert_problems (copy, "");
}

static void
test_hilog_is_exported_as_logcat (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (
      RUNNING BUNDLE ("1=0 " KERNEL (5000010, 7,
                                     "327{1='hilog' 2{1='pid' 4=7} 2{1='tid' 4=7} 2{1='tag' "
                                     "3='Ace'} 2{1='prio' 4=6} 2{1='message' 3='no page'}}")));
  g_autoptr (WeftTrace) copy =
      weft_test_convert (&(WeftConversion){ trace, &WEFT_FILTER_ALL, .format = WEFT_AS_PERFETTO });

  weft_assert_rows (copy, "logs", ALL, "time_ns tid level tag message", "10 7 error Ace no page");
  g_assert_true (weft_trace_has_event (copy, "android_log"));
}

static void
test_other_exports_say_what_they_leave_out (void)
{
  g_autofree char *text = g_strconcat (logs, AT (5000010, "38{3=5}"), NULL);
  g_autoptr (WeftTrace) trace = weft_packets_load (text);
  WeftConversion conversion = { trace, &WEFT_FILTER_ALL, .format = WEFT_AS_CHROME_JSON };
  g_autoptr (WeftTrace) copy = weft_test_convert (&conversion);

  weft_assert_rows (copy, "counters", ALL, "name value", "batt.current_ua 5");
  weft_assert_text (weft_conversion_dup_notices (&conversion, NULL, NULL),
                    "This format leaves out 2 events that are not the kernel’s (android_log). "
                    "A Perfetto export keeps them");
  conversion.format = WEFT_AS_FTRACE;
  weft_assert_text (weft_conversion_dup_notices (&conversion, NULL, NULL),
                    "This format leaves out 3 events that are not the kernel’s (android_log, "
                    "battery). A Perfetto export keeps them");
}

static void
test_wrong_bytes_in_android_packets_are_survived (void)
{
  static const char *const sources[] = {
    frames, logs, capacities, rails, sys_stats, process_stats
  };
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (GString) common = weft_packets_build (RUNNING);

  for (gsize n = 0; n < G_N_ELEMENTS (sources); n++)
    {
      g_autoptr (GString) bytes = weft_packets_build (sources[n]);

      for (gsize i = common->len; i < bytes->len; i++)
        weft_packets_try_wrong_byte (bytes, i, rand);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perfetto-android/frame-timeline", test_frame_timeline);
  g_test_add_func ("/perfetto-android/a-late-frame-is-never-normal",
                   test_a_late_frame_is_never_normal);
  g_test_add_func ("/perfetto-android/logs", test_logs);
  g_test_add_func ("/perfetto-android/cpus-by-capacity", test_cpus_by_capacity);
  g_test_add_func ("/perfetto-android/cpus-by-frequency", test_cpus_by_frequency);
  g_test_add_func ("/perfetto-android/a-damaged-cpu-keeps-its-place",
                   test_a_damaged_cpu_keeps_its_place);
  g_test_add_func ("/perfetto-android/power-rails", test_power_rails);
  g_test_add_func ("/perfetto-android/battery", test_battery);
  g_test_add_func ("/perfetto-android/sys-stats", test_sys_stats);
  g_test_add_func ("/perfetto-android/process-stats-and-kernel-counters",
                   test_process_stats_and_kernel_counters);
  g_test_add_func ("/perfetto-android/counters-are-under-folded-headings",
                   test_counters_are_under_folded_headings);
  g_test_add_func ("/perfetto-android/early-polls", test_early_polls);
  g_test_add_func ("/perfetto-android/unread-and-damaged-readings",
                   test_unread_and_damaged_readings);
  g_test_add_func ("/perfetto-android/an-export-keeps-the-packets",
                   test_an_export_keeps_the_packets);
  g_test_add_func ("/perfetto-android/an-export-filters-the-packets",
                   test_an_export_filters_the_packets);
  g_test_add_func ("/perfetto-android/hilog-is-exported-as-logcat",
                   test_hilog_is_exported_as_logcat);
  g_test_add_func ("/perfetto-android/other-exports-say-what-they-leave-out",
                   test_other_exports_say_what_they_leave_out);
  g_test_add_func ("/perfetto-android/wrong-bytes-in-android-packets-are-survived",
                   test_wrong_bytes_in_android_packets_are_survived);
  return g_test_run ();
}
