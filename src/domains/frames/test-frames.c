/* SPDX-License-Identifier: MIT */

#include "weft-phone-lines.h"
#include "weft-test.h"

#define COLUMNS "token start_ns end_ns deadline_ns late"
#define VSYNC(start, end, fields) IN_APP (start, end, "H:ReceiveVsync dataCount: 24bytes " fields)
#define APP_DRAWS(start, end)                                                                      \
  IN_APP (start, end, "H:MarshRSTransactionData transactionFlag:[500,1]")

static void
test_tokens_join_the_threads (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      IN_APP ("000000", "004000", "Choreographer#doFrame 11"),
      IN_APP ("000100", "003000", "Choreographer#doFrame - resynced to 12 in 1.0ms"),
      IN_RENDER_THREAD ("003500", "009000", "DrawFrames 11"),
      IN_APP ("020000", "021000", "Choreographer#doFrame 12"),
      IN_APP ("040000", "044000", "Choreographer#doFrame 13"),
      IN_RENDER_THREAD ("050000", "080000", "DrawFrames 13"),
      IN_APP ("100000", "130000", "Choreographer#doFrame 14"), NULL);

  /* 12 drew nothing. Nor did 14, but it overran. */
  weft_assert_rows (trace, "frames", WEFT_UNKNOWN, "pid tid source " COLUMNS,
                    "500 500 marks 11 0 9000 16666 0; 500 500 marks 13 40000 80000 56666 1; "
                    "500 500 marks 14 100000 130000 116666 1");
  weft_assert_rows (trace, "frame-totals", WEFT_UNKNOWN, "pid frames late p50_ns max_ns",
                    "500 3 2 30000 40000");
}

static void
test_without_tokens (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (IN_APP ("000000", "004000", "Choreographer#doFrame"),
                            IN_APP ("001000", "003900", "performTraversals"),
                            IN_RENDER_THREAD ("003500", "009000", "DrawFrame"),
                            IN_RENDER_THREAD ("020000", "022000", "DrawFrame"),
                            IN_APP ("040000", "044000", "performTraversals"),
                            IN_RENDER_THREAD ("043000", "070000", "DrawFrame"), NULL);

  /* The second DrawFrame is RenderThread's own animation. */
  weft_assert_rows (
      trace, "frames", WEFT_UNKNOWN, "name " COLUMNS,
      "Choreographer#doFrame - 0 9000 16666 0; performTraversals - 40000 70000 56666 1");
}

static void
test_the_refresh_rate_changes (void)
{
  g_autoptr (GString) ticks = g_string_new (NULL);
  g_autoptr (WeftTrace) trace = NULL;

  for (guint i = 0, time = 0; i < 40; time += i++ < 20 ? 16000 : 8000)
    g_string_append_printf (ticks, WRITE (SYSTEM, "%06u", "C|300|VSYNC-app|%u"), time, i % 2);
  trace = weft_test_load_lines (ticks->str, IN_APP ("161000", "174000", "performTraversals"),
                                IN_APP ("401000", "414000", "performTraversals"), NULL);

  weft_assert_rows (trace, "frames", WEFT_UNKNOWN, "period_ns deadline_ns late",
                    "16000 176000 0; 8000 408000 1");
}

static void
test_openharmony (void)
{
  /* The monotonic clock is half a second behind. */
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      VSYNC ("000000", "005000", "now:500000000 expectedEnd: 516000000 vsyncId:900"),
      APP_DRAWS ("004000", "004500"),
      VSYNC ("016200", "017000", "now:516000000 expectedEnd:532000000 vsyncId:901"),
      VSYNC ("033000", "048500", "now: 532000000 expectedEnd:548000000 vsyncId: 902, fd:9"),
      APP_DRAWS ("047000", "048000"), VSYNC ("064000", "099000", "now:0 expectedEnd:0 vsyncId:0"),
      NULL);

  weft_assert_rows (trace, "frames", WEFT_UNKNOWN, COLUMNS,
                    "900 0 5000 16000 0; 902 33000 48500 48000 1");
}

static void
test_late_frames_are_found_unasked (void)
{
  g_autoptr (GFile) file = weft_test_write (
      "trace", weft_text_of (IN_APP ("000000", "004000", "Choreographer#doFrame 11")
                                 IN_RENDER_THREAD ("003000", "040000", "DrawFrames 11")));

  weft_assert_command (
      "weft markers trace --format csv", 0,
      "*late-frame,warning,1000000000,1040000000,*Frame 11 took 40.0 ms*RenderThread*", "*");
}

static void
test_slices_are_summed_without_frame_numbers (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      IN_APP ("000000", "000100", "draw 11"), IN_APP ("000200", "000500", "draw 12"),
      IN_APP ("000600", "000610", "crc16"), IN_APP ("000700", "000720", "crc32"),
      IN_APP ("000800", "000830", "layer 7"), VSYNC ("001000", "001100", "now:5 vsyncId:900, fd:9"),
      VSYNC ("002000", "002100", "now:6 vsyncId:901, fd:9"), NULL);

  weft_assert_rows (trace, "slice-totals", WEFT_UNKNOWN, "name count total_ns",
                    "draw 2 400; crc16 1 10; crc32 1 20; layer 7 1 30; ReceiveVsync 2 200");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/frames/tokens-join-the-threads", test_tokens_join_the_threads);
  g_test_add_func ("/frames/without-tokens", test_without_tokens);
  g_test_add_func ("/frames/the-refresh-rate-changes", test_the_refresh_rate_changes);
  g_test_add_func ("/frames/openharmony", test_openharmony);
  g_test_add_func ("/frames/late-frames-are-found-unasked", test_late_frames_are_found_unasked);
  g_test_add_func ("/frames/slices-are-summed-without-frame-numbers",
                   test_slices_are_summed_without_frame_numbers);

  return g_test_run ();
}
