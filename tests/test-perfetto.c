/* SPDX-License-Identifier: MIT */

/* Perfetto's protobuf. The inputs give fields by their numbers, and share no table with the reader.
 */

#include "export/weft-conversion.h"
#include "import/perfetto/weft-proto.h"
#include "model/weft-flow.h"
#include "timeline/weft-rows.h"
#include "weft-test.h"

#include <zlib.h>
#include <zstd.h>

#define ALL WEFT_UNKNOWN

#define PACKET(fields) "1{10=1 " fields "} "
#define BUNDLE(fields) PACKET ("1{" fields "}")
#define KERNEL(time, tid, event) "2{1=" #time "us 2=" #tid " " event "} "
#define FULL_SWITCH(time, prev, state, next)                                                       \
  KERNEL (time, prev,                                                                              \
          "4{1='t" #prev "' 2=" #prev " 3=120 4=" #state " 5='t" #next "' 6=" #next " 7=120}")
#define RELEASE(release) PACKET ("45{1{1='Linux' 3='" release "'}}")
#define THREAD PACKET ("60{1=5 4{1=1 2=2 5='ui'}}")
#define TRACK_EVENT(time, fields) PACKET ("8=" #time "us 11{" fields "}")
#define INSTANT(fields, name) PACKET (fields " 11{9=3 11=5 23='" name "'}")

static guint64
take_number (const char **text)
{
  guint64 number = (guint64) g_ascii_strtoll (*text, (char **) text, 10);

  if (!g_str_has_prefix (*text, "us"))
    return number;
  *text += strlen ("us");
  return number * WEFT_US;
}

/* `1=7` is a number, `1=7us` a time, `1='a'` a string, `1{…}` a message, `1[7 8]` packed numbers
 * and `1:0.5` a double. `1~0.5` is a float, and `1#7` a number of fixed size. */
static const char *
put_fields (GString *out, const char *text)
{
  for (text += strspn (text, " "); *text != '\0' && *text != '}'; text += strspn (text, " "))
    {
      guint32 number = (guint32) take_number (&text);
      char kind = *text++;
      gsize begun = kind == '{' || kind == '[' ? weft_proto_begin (out, number) : 0;

      if (kind == '{')
        text = put_fields (out, text);
      else if (kind == '[')
        while (*text != ']')
          {
            gsize tag = out->len;

            weft_proto_put_number (out, 1, take_number (&text));
            g_string_erase (out, (gssize) tag, 1);
          }
      else if (kind == ':')
        weft_proto_put_double (out, number, g_ascii_strtod (text, (char **) &text));
      else if (kind == '~')
        weft_proto_put_float (out, number, (float) g_ascii_strtod (text, (char **) &text));
      else if (kind == '#')
        weft_proto_put_fixed64 (out, number, take_number (&text));
      else if (*text != '\'')
        weft_proto_put_number (out, number, take_number (&text));
      else
        {
          weft_proto_put_bytes (out, number, (WeftText){ text + 1, strcspn (text + 1, "'") });
          text = strchr (text + 1, '\'') + 1;
        }

      if (begun != 0)
        weft_proto_end (out, begun);
      text += begun != 0;
    }
  return text;
}

static GString *
build (const char *text)
{
  GString *bytes = g_string_new (NULL);

  g_assert_cmpstr (put_fields (bytes, text), ==, "");
  return bytes;
}

static WeftTrace *
load_bytes (const GString *bytes)
{
  g_autoptr (GFile) file = weft_test_write ("trace", weft_text_of_string (bytes));

  return weft_test_load_file (file);
}

static WeftTrace *
load (const char *text)
{
  g_autoptr (GString) bytes = build (text);

  return load_bytes (bytes);
}

static char *
dup_event (const WeftTrace *trace, guint64 index)
{
  WeftEvent event = weft_trace_get_event (trace, index);
  g_autofree char *text = weft_trace_dup_event_text (trace, &event, NULL);

  return g_strconcat (weft_trace_get_event_type_name (trace, event.type), ": ", text, NULL);
}

/* clang-format off */

static const char compact[] =
  BUNDLE ("1=1 4{5='a' 5='b' 1[10us 20us] 2[1 2] 3[7 8] 4[120 100] 6[0 1]"
          " 7[5us 15us] 8[7 8] 9[1 1] 10[120 100] 11[0 1]}")
  BUNDLE ("1=1 4{5='swapper' 1=50us 2=256 3=0 4=120 6=0}")
  PACKET ("2{1{1=7 3='app' 3='--flag'} 2{1=8 3=7}}")
  RELEASE ("5.10.43-android12");

static void
test_compact_scheduling (void)
{
  g_autoptr (WeftTrace) trace = load (compact);

  weft_assert_rows (trace, "runs", ALL, "cpu tid start_ns end_ns priority end_state",
                    "1 7 10 30 120 D; 1 8 30 50 100 R+");
  weft_assert_rows (trace, "wakeups", ALL, "time_ns tid waker_tid", "5 7 -; 20 8 7");
  weft_assert_rows (trace, "threads", ALL, "tid pid name", "7 7 a; 8 7 b");
  weft_assert_problems (trace, "");
}

static void
test_uneven_arrays_are_reported (void)
{
  g_autoptr (WeftTrace) trace =
    load (BUNDLE ("1=0 4{5='a' 1[10us 10us 10us] 2[0 1] 3[7 0] 4[120 120] 6[0 9]}"));

  weft_assert_rows (trace, "runs", ALL, "tid start_ns end_ns", "7 10 20");
  weft_assert_problems (trace, "unreadable-event*1@offset 0");
}

static void
test_the_release_tells_the_states (void)
{
  g_autoptr (WeftTrace) trace = load (
    BUNDLE ("1=0 " FULL_SWITCH (10, 0, 0, 7) FULL_SWITCH (20, 7, 130, 8) FULL_SWITCH (30, 8, 2048, 0))
    RELEASE ("4.4.1"));

  weft_assert_rows (trace, "runs", ALL, "tid end_state", "7 D|K; 8 R+");
}

static void
test_marks_and_symbols (void)
{
  g_autoptr (WeftTrace) trace = load (
    PACKET ("13=1 12{26{1=1 2='flush'}} 1{1=0 "
            KERNEL (10, 7, "3{2='B|7|draw\n'}") KERNEL (20, 7, "3{2='E|7\n'}")
            KERNEL (30, 7, "331{1=1 2='zero' 3=7}") KERNEL (35, 7, "331{1=2 3=7}")
            KERNEL (40, 7, "348{1=7 4='dpu' 5=66}") KERNEL (45, 7, "348{1=7 5=69}")
            KERNEL (50, 7, "417{}") KERNEL (55, 7, "418{}")
            KERNEL (60, 7, "18{1=7 2=1 3=1}") KERNEL (70, 7, "11{1=300000 2=3}") "}"));

  weft_assert_rows (trace, "slices", 7, "name start_ns end_ns",
                    "draw 10 20; zero 30 35; dpu 40 45; dma_fence_wait 50 55");
  weft_assert_text (dup_event (trace, 8), "sched_blocked_reason: pid=7 caller=flush iowait=1");
  weft_assert_rows (trace, "counters", ALL, "cpu name value", "3 cpu_frequency 300000");
}

static void
test_generic_and_described_events (void)
{
  g_autoptr (WeftTrace) trace = load (
    BUNDLE ("1=0 " KERNEL (10, 7, "327{1='heddle' 2{1='lift' 4=-3} 2{1='by' 3='hand'}}")
            KERNEL (20, 7, "65536{1=-1 2='x'}") KERNEL (30, 7, "9000{1=4}")
            KERNEL (40, 7, "4{2='renumbered'}"))
    BUNDLE ("1=0 11{1=65536 2{1='reed' 2{1='dent' 3=1 5=3} 2{1='tag' 3=2 5=9}}}"));

  weft_assert_text (dup_event (trace, 0), "heddle: lift=-3 by=hand");
  weft_assert_text (dup_event (trace, 1), "reed: dent=-1 tag=x");
  weft_assert_text (dup_event (trace, 2), "event_9000: field1=4");
  weft_assert_text (dup_event (trace, 3), "event_4: field2=renumbered");
  g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_RENUMBERED));
}

static void
test_a_loss_forgets_who_ran (void)
{
#define FIRST BUNDLE ("1=0 " FULL_SWITCH (10, 0, 0, 7) KERNEL (15, 7, "200{}"))
#define LATER "1=0 4{5='b' 1[30us 10us] 2[1 1] 3[8 0] 4[120 120] 6[0 0]}"
  static const char *const losses[] = { FIRST BUNDLE ("3=1 " LATER),
                                        FIRST PACKET ("42=1 1{" LATER "}") };

  for (gsize i = 0; i < G_N_ELEMENTS (losses); i++)
    {
      g_autoptr (WeftTrace) trace = load (losses[i]);

      weft_assert_rows (trace, "runs", ALL, "tid start_ns end_ns exact", "7 10 15 0; 8 30 40 1");
    }
}

static void
test_kernel_counts_and_late_starts_are_reported (void)
{
  g_autoptr (WeftTrace) trace = load (
    PACKET ("34{1=1 2{1=0 3=5}}")
    BUNDLE ("1=0 10=1us " FULL_SWITCH (10, 0, 0, 7))
    BUNDLE ("1=1 10=40us " FULL_SWITCH (50, 0, 0, 8))
    PACKET ("34{1=2 2{1=0 3=9}}") PACKET ("98=2 1{1=0 " FULL_SWITCH (60, 7, 0, 9) "}"));

  weft_assert_rows (trace, "runs", ALL, "tid", "7; 8");
  weft_assert_problems (trace, "lost-events*1 overwritten*1 skipped-part*1@offset 108");
}

static void
test_clocks (void)
{
  g_autoptr (WeftTrace) trace = load (THREAD
    INSTANT ("8=5us 58=3", "before")
    INSTANT ("8=60us 58=3", "resumed")
    PACKET ("6{1{1=64 2=1000 3=1 4=1000} 1{1=3 2=20us}}")
    INSTANT ("8=1 58=64", "step")
    INSTANT ("8=2 58=64", "next")
    PACKET ("6{1{1=3 2=10us} 1{1=6 2=110us}}")
    PACKET ("6{1{1=3 2=50us} 1{1=6 2=250us}}")
    BUNDLE ("1=0 5=2 6=10us 7=300us " KERNEL (15, 2, "3{2='I|1|global'}")));

  weft_assert_rows (trace, "slices", ALL, "name start_ns",
                    "before 105; step 121; next 123; resumed 260; global 305");
  weft_assert_problems (trace, "");
}

static void
test_interned_names_are_a_sequence_s_own (void)
{
  g_autoptr (WeftTrace) trace = load (
    PACKET ("8=1us 13=2 11{9=3 11=5 10=1}")
    PACKET ("8=2us 11{9=3 10=1} 12{2{1=1 2='a'}} 59{11{11=5}} 13=3")
    "1{10=2 8=3us 13=1 12{2{1=1 2='b'}} 11{9=3 11=5 10=1}} "
    PACKET ("8=4us 13=2 11{9=3 10=1}")
    PACKET ("8=5us 13=2 42=1 11{9=3 10=1}")
    PACKET ("8=6us 41=1 12{2{1=1 2='c'}} 11{9=3 11=5 10=1}")
    THREAD);

  weft_assert_rows (trace, "slices", 2, "name start_ns", "a 2; b 3; a 4; c 6");
  weft_assert_rows (trace, "threads", ALL, "tid pid name", "2 1 ui");
  weft_assert_problems (trace, "lost-packets*3@offset 0");
}

static const char tracks[] =
  TRACK_EVENT (10, "9=1 11=5 23='call' 47#9 4{10='n' 4=-2} 4{10='d' 11{10='l' 12{2=1} 12{5:0.5}}}")
  TRACK_EVENT (20, "9=2 11=5")
  TRACK_EVENT (30, "9=1 11=6 23='fetch' 48#9")
  TRACK_EVENT (40, "9=2 11=6")
  TRACK_EVENT (50, "9=4 11=7 30=2")
  TRACK_EVENT (60, "9=4 11=7 30=3")
  THREAD
  PACKET ("60{1=4 3{1=1 6='app'}}")
  PACKET ("60{1=6 5=4 2='net'}")
  PACKET ("60{1=7 5=4 2='bytes' 8{4=10 5=1}}");

static void
test_tracks_are_described_late (void)
{
  g_autoptr (WeftTrace) trace = load (tracks);

  weft_assert_rows (trace, "slices", ALL, "kind pid tid name start_ns end_ns args",
                    "call 1 2 call 10 20 {\"n\":-2,\"d\":{\"l\":[true,0.5]}}; "
                    "async 1 - fetch 30 40 -");
  weft_assert_rows (trace, "counters", ALL, "pid name value", "1 bytes 20; 1 bytes 50");
  weft_assert_rows (trace, "flows", ALL, "from_name to_name", "call fetch");
}

static void
test_legacy_events (void)
{
  g_autoptr (WeftTrace) trace = load (THREAD PACKET ("59{11{11=5}}")
    TRACK_EVENT (10, "23='post' 6{2=88 3=5 8=77 13=2}")
    TRACK_EVENT (20, "9=1 23='run' 6{8=77 13=1}")
    TRACK_EVENT (25, "9=2")
    TRACK_EVENT (30, "11=0 23='load' 6{2=98 10=1}")
    TRACK_EVENT (40, "11=0 6{2=101 10=1}")
    TRACK_EVENT (50, "11=0 23='heap' 4{10='used' 4=3} 6{2=67}")
    TRACK_EVENT (60, "11=0 23='thread_name' 6{2=77}"));

  weft_assert_rows (trace, "slices", ALL, "kind pid name start_ns end_ns",
                    "call 1 post 10 15; call 1 run 20 25; async 1 load 30 40");
  weft_assert_rows (trace, "flows", ALL, "from_name to_name", "post run");
  weft_assert_rows (trace, "counters", ALL, "pid name value", "1 heap used 3");
  weft_assert_problems (trace, "");
}

#define RUNNING BUNDLE ("1=0 " FULL_SWITCH (5000000, 0, 0, 7) FULL_SWITCH (5900000, 7, 1, 0)) \
  PACKET ("2{1{1=7 3='app'} 1{1=9 3='surfaceflinger'}}")
#define AT(time, fields) PACKET ("8=" #time "us " fields)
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
  g_autoptr (WeftTrace) trace = load (frames);

  weft_assert_rows (trace, "frames", ALL, "pid name token start_ns end_ns deadline_ns late",
                    "7 main 70 11 30 20 1; "
                    "9 SurfaceFlinger 80 41 45 50 0");
  assert_frames_are_linked (trace);
  g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_UNPAIRED));
}

static const char logs[] = RUNNING
  PACKET ("6{1{1=6 2=5000000us} 1{1=1 2=105000000us}}")
  PACKET ("39{1{2=7 3=7 5=101000000us 6='old' 7=4 8='from the buffer'}"
          " 1{2=7 3=7 5=105000010us 6='net' 7=5 8='slow'}"
          " 1{1=2 2=9 3=11 5=105000020us 6='am_kill' 9{1='pid' 2=-3} 9{1='load' 3~0.5} 9{4='x'}}}");

static void
test_logs (void)
{
  g_autoptr (WeftTrace) trace = load (logs);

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
  g_autoptr (WeftTrace) trace = load (capacities);

  weft_assert_rows (trace, "cpus", ALL, "cpu class max_khz capacity",
                    "0 little 900 160; 1 middle 900 500; 2 big 800 1024");
  g_assert_cmpint (weft_trace_get_range (trace).start, ==, 5 * WEFT_SECOND);
}

static void
test_cpus_by_frequency (void)
{
  g_autoptr (WeftTrace) trace = load (THREE_CPUS PACKET ("67{1{2[300 900]} 1{2=900} 1{2[2000 500]}}"));

  weft_assert_rows (trace, "cpus", ALL, "cpu cluster class max_khz capacity",
                    "0 0 little 900 -; 1 0 little 900 -; 2 1 big 2000 -");
}

static void
test_a_damaged_cpu_keeps_its_place (void)
{
  g_autoptr (WeftTrace) trace = load (THREE_CPUS PACKET ("67{1{2=900} 1='\x7f' 1{2=2000}}"));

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
  g_autoptr (WeftTrace) trace = load (rails);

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
  g_autoptr (WeftTrace) trace = load (battery);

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
  g_autoptr (WeftTrace) trace = load (sys_stats);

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
  g_autoptr (WeftTrace) trace = load (process_stats);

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
  g_autoptr (WeftTrace) scheduled = load (POLLS RUNNING);
  g_autoptr (WeftTrace) sparse = load (POLLS THREAD INSTANT ("8=5000000us", "late"));

  weft_assert_rows (scheduled, "counters", ALL, "value", "2");
  weft_assert_problems (scheduled, "old-logs*1");
  weft_assert_rows (sparse, "counters", ALL, "value", "1; 2");
}

static void
test_unread_and_damaged_readings (void)
{
  g_autoptr (WeftTrace) unread = load (
    AT (10, "7{1{1=2 2=1} 1{1=900 2=1} 3{1=0 2=5}}") AT (10, "9{1{1=7 3=1 15{1=3}}}"));
  g_autoptr (WeftTrace) damaged = load (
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
  g_autoptr (WeftTrace) trace = load (sys_stats);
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

static WeftTrace *
convert (WeftConversion *conversion)
{
  g_autoptr (GFile) file = g_file_new_build_filename (weft_test_get_folder (), "export", NULL);
  g_autoptr (GFile) input = g_file_new_build_filename (weft_test_get_folder (), "trace", NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) saved = weft_conversion_save (conversion, file, input, &error);

  g_assert_no_error (error);
  return weft_test_load_file (file);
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
      g_autoptr (WeftTrace) trace = load (sources[i]);
      g_autoptr (WeftTrace) copy =
          convert (&(WeftConversion){ trace, &WEFT_FILTER_ALL, .format = WEFT_AS_PERFETTO });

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
  g_autoptr (WeftTrace) trace = load (text);
  g_auto (WeftFilter) filter = WEFT_FILTER_ALL;
  g_autoptr (WeftTrace) copy = NULL;

  filter.pids =
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (gint64)), &(gint64){ 7 }, 1);
  copy = convert (&(WeftConversion){ trace, &filter, .format = WEFT_AS_PERFETTO });
  weft_assert_rows (copy, "frames", ALL, "pid", "7");
  weft_assert_rows (copy, "logs", ALL, "tag", "net");
  weft_assert_rows (copy, "counters", ALL, "pid name", "7 mem.rss");
  weft_assert_problems (copy, "");
}

static void
test_hilog_is_exported_as_logcat (void)
{
  g_autoptr (WeftTrace) trace = load (
      RUNNING BUNDLE ("1=0 " KERNEL (5000010, 7,
                                     "327{1='hilog' 2{1='pid' 4=7} 2{1='tid' 4=7} 2{1='tag' "
                                     "3='Ace'} 2{1='prio' 4=6} 2{1='message' 3='no page'}}")));
  g_autoptr (WeftTrace) copy =
      convert (&(WeftConversion){ trace, &WEFT_FILTER_ALL, .format = WEFT_AS_PERFETTO });

  weft_assert_rows (copy, "logs", ALL, "time_ns tid level tag message", "10 7 error Ace no page");
  g_assert_true (weft_trace_has_event (copy, "android_log"));
}

static void
test_other_exports_say_what_they_leave_out (void)
{
  g_autofree char *text = g_strconcat (logs, AT (5000010, "38{3=5}"), NULL);
  g_autoptr (WeftTrace) trace = load (text);
  WeftConversion conversion = { trace, &WEFT_FILTER_ALL, .format = WEFT_AS_CHROME_JSON };
  g_autoptr (WeftTrace) copy = convert (&conversion);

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
put_compressed (GString *out, const char *text, gboolean is_zstd)
{
  g_autoptr (GString) inner = build (text);
  gsize packet = weft_proto_begin (out, 1);
  char packed[1024];
  uLongf size = sizeof packed;

  if (is_zstd)
    size = ZSTD_compress (packed, size, inner->str, inner->len, 1);
  else
    compress ((Bytef *) packed, &size, (const Bytef *) inner->str, inner->len);
  weft_proto_put_bytes (out, is_zstd ? 133 : 50, (WeftText){ packed, size });
  weft_proto_end (out, packet);
}

static void
test_compressed_packets (void)
{
  g_autoptr (GString) bytes = build (PACKET ("50='not deflate'"));
  g_autoptr (WeftTrace) trace = NULL;

  put_compressed (bytes, THREAD INSTANT ("8=1us", "zlib"), FALSE);
  put_compressed (bytes, INSTANT ("8=2us", "zstd"), TRUE);
  trace = load_bytes (bytes);
  weft_assert_rows (trace, "slices", 2, "name", "zlib; zstd");
  weft_assert_problems (trace, "damaged-container*1@offset 0");
}

static void
test_lengths_may_be_padded (void)
{
  g_autoptr (GString) bytes = build ("1{} " THREAD);
  g_autoptr (GString) packet = build ("8=1us 11{9=3 11=5 23='padded'} 900=1");
  const char header[] = { '\n', (char) (0x80 | packet->len), '\x80', '\x80', 0 };
  g_autoptr (WeftTrace) trace = NULL;

  g_string_append_len (bytes, header, sizeof header);
  trace = load_bytes (g_string_append_len (bytes, packet->str, (gssize) packet->len));
  weft_assert_rows (trace, "slices", 2, "name", "padded");
}

static void
test_a_packet_may_outgrow_a_block (void)
{
  g_autofree char *filler = g_strnfill (1 << 20, 'x');
  g_autofree char *text =
      g_strconcat ("1{900='", filler, "'}", THREAD INSTANT ("8=1us", "after"), NULL);
  g_autoptr (WeftTrace) trace = load (text);

  weft_assert_rows (trace, "slices", 2, "name", "after");
}

static void
test_a_trace_with_no_events_is_refused (void)
{
  g_autoptr (GString) bytes = build (THREAD RELEASE ("6.1.0"));

  weft_test_assert_refused (weft_text_of_string (bytes), "linux.ftrace");
}

static void
try_to_load (WeftText bytes)
{
  g_autoptr (GFile) file = weft_test_write ("damaged", bytes);
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftTrace) trace = weft_load (file, &(WeftLoadOptions){ 0 }, NULL, &error);

  g_assert_true ((trace == NULL) != (error == NULL));
  if (trace != NULL)
    g_free (weft_test_dup_history (trace));
  for (guint64 i = 0; trace != NULL && i < weft_trace_count_events (trace); i++)
    g_free (dup_event (trace, i));
}

static void
test_any_cut_or_wrong_byte_is_survived (void)
{
  g_autoptr (GString) bytes = build (compact);
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (WeftTrace) trace = NULL;
  g_autofree char *problem = NULL;

  put_fields (bytes, tracks);
  problem = g_strdup_printf ("truncated*1@offset %zu", bytes->len);
  put_compressed (bytes, INSTANT ("8=1us", "zlib"), FALSE);
  for (gsize i = 0; i < bytes->len; i++)
    {
      char right = bytes->str[i];

      try_to_load ((WeftText){ bytes->str, i });
      bytes->str[i] = (char) g_rand_int (rand);
      try_to_load (weft_text_of_string (bytes));
      bytes->str[i] = right;
    }

  trace = load_bytes (g_string_truncate (bytes, bytes->len - 1));
  weft_assert_rows (trace, "slices", ALL, "name", "call; fetch");
  weft_assert_problems (trace, problem);
}

static void
test_wrong_bytes_in_android_packets_are_survived (void)
{
  static const char *const sources[] = {
    frames, logs, capacities, rails, sys_stats, process_stats
  };
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (GString) common = build (RUNNING);

  for (gsize n = 0; n < G_N_ELEMENTS (sources); n++)
    {
      g_autoptr (GString) bytes = build (sources[n]);

      for (gsize i = common->len; i < bytes->len; i++)
        {
          char right = bytes->str[i];

          bytes->str[i] = (char) g_rand_int (rand);
          try_to_load (weft_text_of_string (bytes));
          bytes->str[i] = right;
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perfetto/compact-scheduling", test_compact_scheduling);
  g_test_add_func ("/perfetto/uneven-arrays-are-reported", test_uneven_arrays_are_reported);
  g_test_add_func ("/perfetto/the-release-tells-the-states", test_the_release_tells_the_states);
  g_test_add_func ("/perfetto/marks-and-symbols", test_marks_and_symbols);
  g_test_add_func ("/perfetto/generic-and-described-events", test_generic_and_described_events);
  g_test_add_func ("/perfetto/a-loss-forgets-who-ran", test_a_loss_forgets_who_ran);
  g_test_add_func ("/perfetto/kernel-counts-and-late-starts-are-reported",
                   test_kernel_counts_and_late_starts_are_reported);
  g_test_add_func ("/perfetto/clocks", test_clocks);
  g_test_add_func ("/perfetto/interned-names-are-a-sequences-own",
                   test_interned_names_are_a_sequence_s_own);
  g_test_add_func ("/perfetto/tracks-are-described-late", test_tracks_are_described_late);
  g_test_add_func ("/perfetto/legacy-events", test_legacy_events);
  g_test_add_func ("/perfetto/compressed-packets", test_compressed_packets);
  g_test_add_func ("/perfetto/lengths-may-be-padded", test_lengths_may_be_padded);
  g_test_add_func ("/perfetto/a-packet-may-outgrow-a-block", test_a_packet_may_outgrow_a_block);
  g_test_add_func ("/perfetto/a-trace-with-no-events-is-refused",
                   test_a_trace_with_no_events_is_refused);
  g_test_add_func ("/perfetto/any-cut-or-wrong-byte-is-survived",
                   test_any_cut_or_wrong_byte_is_survived);
  g_test_add_func ("/perfetto/frame-timeline", test_frame_timeline);
  g_test_add_func ("/perfetto/logs", test_logs);
  g_test_add_func ("/perfetto/cpus-by-capacity", test_cpus_by_capacity);
  g_test_add_func ("/perfetto/cpus-by-frequency", test_cpus_by_frequency);
  g_test_add_func ("/perfetto/a-damaged-cpu-keeps-its-place", test_a_damaged_cpu_keeps_its_place);
  g_test_add_func ("/perfetto/power-rails", test_power_rails);
  g_test_add_func ("/perfetto/battery", test_battery);
  g_test_add_func ("/perfetto/sys-stats", test_sys_stats);
  g_test_add_func ("/perfetto/process-stats-and-kernel-counters",
                   test_process_stats_and_kernel_counters);
  g_test_add_func ("/perfetto/counters-are-under-folded-headings",
                   test_counters_are_under_folded_headings);
  g_test_add_func ("/perfetto/early-polls", test_early_polls);
  g_test_add_func ("/perfetto/unread-and-damaged-readings", test_unread_and_damaged_readings);
  g_test_add_func ("/perfetto/an-export-keeps-the-packets", test_an_export_keeps_the_packets);
  g_test_add_func ("/perfetto/an-export-filters-the-packets", test_an_export_filters_the_packets);
  g_test_add_func ("/perfetto/hilog-is-exported-as-logcat", test_hilog_is_exported_as_logcat);
  g_test_add_func ("/perfetto/other-exports-say-what-they-leave-out",
                   test_other_exports_say_what_they_leave_out);
  g_test_add_func ("/perfetto/wrong-bytes-in-android-packets-are-survived",
                   test_wrong_bytes_in_android_packets_are_survived);
  return g_test_run ();
}
