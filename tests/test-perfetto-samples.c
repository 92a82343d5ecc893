/* SPDX-License-Identifier: MIT */

/* Samples and call stacks in a Perfetto trace. */

#include "analysis/weft-stacks.h"
#include "model/weft-sample.h"
#include "weft-packets.h"

/* Each sample's frames, innermost first. */
static void
assert_stacks (const WeftTrace *trace, const char *expected)
{
  g_autoptr (GString) all = g_string_new (NULL);

  for (guint64 i = 0; i < weft_trace_count_samples (trace); i++)
    {
      g_autofree char *names = weft_dup_whole_stack (
          trace, weft_trace_get_stack (trace, weft_trace_get_sample (trace, i)->stack));

      g_string_append_printf (all, "%s%s", i > 0 ? "; " : "", g_strdelimit (names, "\n", ' '));
    }
  g_assert_cmpstr (all->str, ==, expected);
}

/* clang-format off */

/* Callstack 1 is main, a C++ function and the kernel's; 2 has a frame with no name; 3 is Java's. */
#define CALLSTACKS                                                                                 \
  "12{7{1=1 2[1 2 3]} 7{1=2 2=1 2=4} 7{1=3 2=5} 7{1=4 2=99}"                                       \
  " 6{1=1 2=1 3=1} 6{1=2 2=2 3=1 4=32} 6{1=3 2=3 3=2} 6{1=4 3=1 4=4160} 6{1=5 2=4 3=3}"            \
  " 5{1=1 2='main'} 5{1=2 2='_ZN4Loom5weaveEi'} 5{1=3 2='schedule'} 5{1=4 2='a.b.c'}"              \
  " 19{1=1 2=1 6=4096 7[1 2]} 19{1=2 7=3} 19{1=3 7=4} 16{1=1 2='id'} 17{1=1 2='nowhere'}"          \
  " 17{1=2 2='loom'} 17{1=3 2='kernel'} 17{1=4 2='/data/app/x/org.loom-1/base.apk'}} "
#define PROFILER(timebase) PACKET ("13=1 59{12{1{" timebase "}}} " CALLSTACKS)
#define SAMPLE(time, fields) PACKET ("13=2 8=" #time "us 66{2=7 " fields "}")

static const char samples[] =
  PROFILER ("2=1000 4=10")
  SAMPLE (30, "1=0 3=8 4=2 5=1 6=1700 16=2") SAMPLE (10, "1=0 3=7 4=1 5=1 6=1000")
  SAMPLE (20, "1=1 3=7 4=3 5=2 6=50") SAMPLE (40, "1=1 3=8 6=450 18=1");

static const char symbols[] =
  PACKET ("61{1='/nowhere/loom' 2='id' 3{1=4160 2{1='inner(int)'} 2{1='outer'}}}")
  PACKET ("61{1='/nowhere/loom' 2='other' 3{1=32 2{1='wrong'}}}")
  PACKET ("64{1='org.other' 3{1='a.b' 2='Wrong' 4{1='c' 2='wrong'}}}")
  PACKET ("64{1='org.loom' 3{1='a.b' 2='org.loom.Shuttle' 3{1='c' 2='field'} 4{1='c' 2='fly'}}}");

static void
test_samples (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (samples);
  const WeftStack *stack = weft_trace_find_stack (trace, 0);

  weft_assert_rows (trace, "samples", ALL, "time_ns cpu pid tid event weight",
                    "10 0 7 7 cycles -; 20 1 7 7 cycles -; 30 0 7 8 cycles 700; 40 1 7 8 cycles 400");
  assert_stacks (trace, "schedule Loom::weave main; a.b.c; [unknown] 0x40 (loom) main; ");
  g_assert_cmpstr (weft_trace_get_frame (trace, stack->innermost[WEFT_STACK_KERNEL]).name, ==, "schedule");
  g_assert_cmpstr (weft_trace_get_frame (trace, stack->innermost[WEFT_STACK_USER]).module, ==, "loom");
  weft_assert_text (weft_test_dup_event (trace, 2), "cycles: period=700 mode=kernel unwind_error=2");
  weft_assert_problems (trace, "");
}

static void
test_symbols_may_follow_the_samples (void)
{
  g_autofree char *text = g_strconcat (samples, symbols, NULL);
  g_autoptr (WeftTrace) trace = weft_packets_load (text);

  assert_stacks (trace, "schedule Loom::weave main; org.loom.Shuttle.fly; [unknown] inner outer main; ");
}

static void
test_a_sample_does_not_stand_for_those_left_out (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (
    PROFILER ("2=1000") SAMPLE (10, "1=0 3=7 6=5000us") SAMPLE (20, "1=0 3=7 6=6100us")
    SAMPLE (30, "1=0 3=7 6=90000us"));

  weft_assert_rows (trace, "samples", ALL, "event weight",
                    "cpu-clock 1000000; cpu-clock 1100000; cpu-clock 1000000");
}

static void
test_what_is_no_sample (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (
    PROFILER ("5{1=4 2=17}") SAMPLE (10, "1=0 3=7 4=4 7=5") SAMPLE (20, "1=0 17=12")
    SAMPLE (30, "19{}") SAMPLE (40, "1=0 6=9") SAMPLE (50, "1=70000 3=7"));
  g_autofree char *problems = weft_test_dup_problems (trace);

  weft_assert_rows (trace, "samples", ALL, "time_ns event", "10 raw-4-0x11");
  for (guint i = 0; i < 4; i++)
    g_assert_nonnull (strstr (problems, (const char *[]){ "lost-packets", "lost-samples", "unread-data", "limit" }[i]));
}

static void
test_a_deep_stack_keeps_its_inner_frames (void)
{
  g_autoptr (GString) text = g_string_new (PROFILER ("") "1{10=1 12{7{1=9 2[");
  g_autoptr (WeftTrace) trace = NULL;

  for (guint i = 0; i < 10000; i++)
    g_string_append (text, "1 ");
  trace = weft_packets_load (g_string_append (text, "2]}}} " SAMPLE (10, "3=7 4=9"))->str);
  g_assert_cmpuint (weft_trace_count_frames (trace), ==, 4096);
  g_assert_cmpstr (weft_trace_get_frame (trace, 4096).name, ==, "Loom::weave");
  g_assert_true (weft_trace_is_partial (trace));
}

/* The profiler's clock is a little off, to either side, and thread 9 has no switch. */
static const char event_stacks[] =
  BUNDLE ("1=0 4{5='a' 1[10us 10us 2us 8us] 2[0 1 1 1] 3[7 8 7 0] 4[120 120 120 120] 6[0 0 0 0]}")
  PROFILER ("1=1 3{1='sched/sched_switch'}")
  SAMPLE (23, "1=0 3=7 4=1") SAMPLE (29, "1=0 3=7 4=3") SAMPLE (31, "1=0 3=9 4=1");

static void
test_a_tracepoints_stack_is_its_events (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (event_stacks);

  g_assert_cmpuint (weft_trace_count_samples (trace), ==, 0);
  weft_assert_rows (trace, "runs", ALL, "tid start_ns end_ns", "7 10 20; 8 20 22; 7 22 30");
  weft_assert_text (weft_dup_attached_frames (trace, 1, WEFT_STACK_KERNEL), "schedule");
  weft_assert_text (weft_dup_attached_frames (trace, 1, WEFT_STACK_USER), "Loom::weave\nmain");
  weft_assert_text (weft_dup_attached_frames (trace, 4, WEFT_STACK_USER), NULL);
  weft_assert_text (weft_dup_attached_frames (trace, 5, WEFT_STACK_USER), "a.b.c");
  weft_assert_text (weft_dup_attached_frames (trace, 5, WEFT_STACK_KERNEL), NULL);
  weft_assert_text (weft_test_dup_event (trace, 2), "kernel_stack: <stack trace>\n => schedule [kernel]");
  weft_assert_text (weft_test_dup_event (trace, 7), "sched_switch_callstack: cpu=0");
}

static const char streamed[] =
  PACKET ("13=1 44{1=7 2=8 5='Compositor' 6=100} " CALLSTACKS)
  PACKET ("54{1[1 2] 2[5 10]}") PACKET ("54{1=1 2=-3}");

static void
test_chromes_samples (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (streamed);

  weft_assert_rows (trace, "samples", ALL, "time_ns cpu pid tid event",
                    "105 - 7 8 sample; 112 - 7 8 sample; 115 - 7 8 sample");
  weft_assert_rows (trace, "threads", ALL, "tid name", "8 Compositor");
  assert_stacks (trace, "schedule Loom::weave main; schedule Loom::weave main; 0x40 (loom) main");
}

static void
test_samples_are_exported (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (samples);
  WeftConversion conversion = { trace, &WEFT_FILTER_ALL, .format = WEFT_AS_PERFETTO };
  g_autoptr (WeftTrace) copy = weft_test_convert (&conversion);
  g_autofree char *rows = weft_test_dup_rows (trace, "samples", ALL, "time_ns cpu pid tid event frames");

  weft_assert_rows (copy, "samples", ALL, "time_ns cpu pid tid event frames", rows);
  g_assert_cmpuint (weft_trace_count_events (copy), ==, 4);
  conversion.format = WEFT_AS_CHROME_JSON;
  weft_assert_text (weft_conversion_dup_notices (&conversion, NULL, NULL),
                    "This format leaves out the CPU samples. A Perfetto export keeps them");
}

static void
test_wrong_bytes_in_samples_are_survived (void)
{
  g_autofree char *text = g_strconcat (samples, symbols, event_stacks, streamed, NULL);
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (GString) bytes = weft_packets_build (text);

  for (gsize i = 0; i < bytes->len; i += 3)
    weft_packets_try_wrong_byte (bytes, i, rand);
}

/* clang-format on */

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perfetto-samples/samples", test_samples);
  g_test_add_func ("/perfetto-samples/symbols-may-follow-the-samples",
                   test_symbols_may_follow_the_samples);
  g_test_add_func ("/perfetto-samples/a-sample-does-not-stand-for-those-left-out",
                   test_a_sample_does_not_stand_for_those_left_out);
  g_test_add_func ("/perfetto-samples/what-is-no-sample", test_what_is_no_sample);
  g_test_add_func ("/perfetto-samples/a-deep-stack-keeps-its-inner-frames",
                   test_a_deep_stack_keeps_its_inner_frames);
  g_test_add_func ("/perfetto-samples/a-tracepoints-stack-is-its-events",
                   test_a_tracepoints_stack_is_its_events);
  g_test_add_func ("/perfetto-samples/chromes-samples", test_chromes_samples);
  g_test_add_func ("/perfetto-samples/samples-are-exported", test_samples_are_exported);
  g_test_add_func ("/perfetto-samples/wrong-bytes-in-samples-are-survived",
                   test_wrong_bytes_in_samples_are_survived);
  return g_test_run ();
}
