/* SPDX-License-Identifier: MIT */

/* Perfetto's protobuf: the kernel's events, track events, clocks, and damage. */

#include "import/perfetto/weft-proto.h"
#include "model/weft-flow.h"
#include "weft-packets.h"

#include <zlib.h>
#include <zstd.h>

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
  g_autoptr (WeftTrace) trace = weft_packets_load (compact);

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
    weft_packets_load (BUNDLE ("1=0 4{5='a' 1[10us 10us 10us] 2[0 1] 3[7 0] 4[120 120] 6[0 9]}"));

  weft_assert_rows (trace, "runs", ALL, "tid start_ns end_ns", "7 10 20");
  weft_assert_problems (trace, "unreadable-event*1@offset 0");
}

static void
test_the_release_tells_the_states (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (
    BUNDLE ("1=0 " FULL_SWITCH (10, 0, 0, 7) FULL_SWITCH (20, 7, 130, 8) FULL_SWITCH (30, 8, 2048, 0))
    RELEASE ("4.4.1"));

  weft_assert_rows (trace, "runs", ALL, "tid end_state", "7 D|K; 8 R+");
}

static void
test_marks_and_symbols (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (
    PACKET ("13=1 12{26{1=1 2='flush'}} 1{1=0 "
            KERNEL (10, 7, "3{2='B|7|draw\n'}") KERNEL (20, 7, "3{2='E|7\n'}")
            KERNEL (30, 7, "331{1=1 2='zero' 3=7}") KERNEL (35, 7, "331{1=2 3=7}")
            KERNEL (40, 7, "348{1=7 4='dpu' 5=66}") KERNEL (45, 7, "348{1=7 5=69}")
            KERNEL (50, 7, "417{}") KERNEL (55, 7, "418{}")
            KERNEL (60, 7, "18{1=7 2=1 3=1}") KERNEL (70, 7, "11{1=300000 2=3}") "}"));

  weft_assert_rows (trace, "slices", 7, "name start_ns end_ns",
                    "draw 10 20; zero 30 35; dpu 40 45; dma_fence_wait 50 55");
  weft_assert_text (weft_test_dup_event (trace, 8), "sched_blocked_reason: pid=7 caller=flush iowait=1");
  weft_assert_rows (trace, "counters", ALL, "cpu name value", "3 cpu_frequency 300000");
}

static void
test_generic_and_described_events (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (
    BUNDLE ("1=0 " KERNEL (10, 7, "327{1='heddle' 2{1='lift' 4=-3} 2{1='by' 3='hand'}}")
            KERNEL (20, 7, "65536{1=-1 2='x'}") KERNEL (30, 7, "9000{1=4}")
            KERNEL (40, 7, "4{2='renumbered'}"))
    BUNDLE ("1=0 11{1=65536 2{1='reed' 2{1='dent' 3=1 5=3} 2{1='tag' 3=2 5=9}}}"));

  weft_assert_text (weft_test_dup_event (trace, 0), "heddle: lift=-3 by=hand");
  weft_assert_text (weft_test_dup_event (trace, 1), "reed: dent=-1 tag=x");
  weft_assert_text (weft_test_dup_event (trace, 2), "event_9000: field1=4");
  weft_assert_text (weft_test_dup_event (trace, 3), "event_4: field2=renumbered");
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
      g_autoptr (WeftTrace) trace = weft_packets_load (losses[i]);

      weft_assert_rows (trace, "runs", ALL, "tid start_ns end_ns exact", "7 10 15 0; 8 30 40 1");
    }
}

static void
test_kernel_counts_and_late_starts_are_reported (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (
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
  g_autoptr (WeftTrace) trace = weft_packets_load (THREAD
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
  g_autoptr (WeftTrace) trace = weft_packets_load (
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
  g_autoptr (WeftTrace) trace = weft_packets_load (tracks);

  weft_assert_rows (trace, "slices", ALL, "kind pid tid name start_ns end_ns args",
                    "call 1 2 call 10 20 {\"n\":-2,\"d\":{\"l\":[true,0.5]}}; "
                    "async 1 - fetch 30 40 -");
  weft_assert_rows (trace, "counters", ALL, "pid name value", "1 bytes 20; 1 bytes 50");
  weft_assert_rows (trace, "flows", ALL, "from_name to_name", "call fetch");
}

static void
test_legacy_events (void)
{
  g_autoptr (WeftTrace) trace = weft_packets_load (THREAD PACKET ("59{11{11=5}}")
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

/* clang-format on */

static void
put_compressed (GString *out, const char *text, gboolean is_zstd)
{
  g_autoptr (GString) inner = weft_packets_build (text);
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
  g_autoptr (GString) bytes = weft_packets_build (PACKET ("50='not deflate'"));
  g_autoptr (WeftTrace) trace = NULL;

  put_compressed (bytes, THREAD INSTANT ("8=1us", "zlib"), FALSE);
  put_compressed (bytes, INSTANT ("8=2us", "zstd"), TRUE);
  trace = weft_packets_load_bytes (bytes);
  weft_assert_rows (trace, "slices", 2, "name", "zlib; zstd");
  weft_assert_problems (trace, "damaged-container*1@offset 0");
}

static void
test_lengths_may_be_padded (void)
{
  g_autoptr (GString) bytes = weft_packets_build ("1{} " THREAD);
  g_autoptr (GString) packet = weft_packets_build ("8=1us 11{9=3 11=5 23='padded'} 900=1");
  const char header[] = { '\n', (char) (0x80 | packet->len), '\x80', '\x80', 0 };
  g_autoptr (WeftTrace) trace = NULL;

  g_string_append_len (bytes, header, sizeof header);
  trace = weft_packets_load_bytes (g_string_append_len (bytes, packet->str, (gssize) packet->len));
  weft_assert_rows (trace, "slices", 2, "name", "padded");
}

static void
test_a_packet_may_outgrow_a_block (void)
{
  g_autofree char *filler = g_strnfill (1 << 20, 'x');
  g_autofree char *text =
      g_strconcat ("1{900='", filler, "'}", THREAD INSTANT ("8=1us", "after"), NULL);
  g_autoptr (WeftTrace) trace = weft_packets_load (text);

  weft_assert_rows (trace, "slices", 2, "name", "after");
}

static void
test_a_trace_with_no_events_is_refused (void)
{
  g_autoptr (GString) bytes = weft_packets_build (THREAD RELEASE ("6.1.0"));

  weft_test_assert_refused (weft_text_of_string (bytes), "linux.ftrace");
}

static void
test_any_cut_or_wrong_byte_is_survived (void)
{
  g_autoptr (GString) bytes = weft_packets_build (compact);
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (WeftTrace) trace = NULL;
  g_autofree char *problem = NULL;

  weft_packets_put (bytes, tracks);
  problem = g_strdup_printf ("truncated*1@offset %zu", bytes->len);
  put_compressed (bytes, INSTANT ("8=1us", "zlib"), FALSE);
  for (gsize i = 0; i < bytes->len; i++)
    {
      weft_packets_try_to_load ((WeftText){ bytes->str, i });
      weft_packets_try_wrong_byte (bytes, i, rand);
    }

  trace = weft_packets_load_bytes (g_string_truncate (bytes, bytes->len - 1));
  weft_assert_rows (trace, "slices", ALL, "name", "call; fetch");
  weft_assert_problems (trace, problem);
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
  return g_test_run ();
}
