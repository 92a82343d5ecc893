/* SPDX-License-Identifier: MIT */

/* Counters from the kernel's events in text. Perfetto's packets are tested with its format. */

#include "weft-test.h"

#define ALL WEFT_UNKNOWN
#define WRITTEN(time, tid, pid, text) LINE ("t" #tid "-" #tid " (" #pid ")", 0, "....", time, text)

static void
test_rss_in_each_form (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      WRITTEN ("100", 8, 7, "rss_stat: member=0 size=4096B"),
      WRITTEN ("200", 8, 7, "rss_stat: mm_id=55 curr=1 member=1 size=8192B"),
      WRITTEN ("300", 7, 7, "rss_stat: mm_id=55 curr=1 type=MM_ANONPAGES size=12288B"),
      WRITTEN ("400", 7, 7, "rss_stat: mm_id=55 curr=1 type=MM_SWAPENTS size=0B"), NULL);

  weft_assert_rows (trace, "counters", ALL, "pid name time_ns value",
                    "7 mem.rss.file 100 4096; 7 mem.rss.anon 200 8192; 7 mem.rss.anon 300 12288; "
                    "7 mem.swap 400 0");
  weft_assert_problems (trace, "");
}

static void
test_rss_goes_to_its_owner (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      WRITTEN ("100", 9, 9, "rss_stat: mm_id=55 curr=0 member=1 size=1B"),
      WRITTEN ("200", 7, 7, "rss_stat: mm_id=55 curr=1 member=1 size=2B"),
      WRITTEN ("300", 9, 9, "rss_stat: mm_id=55 curr=0 member=1 size=3B"),
      WRITTEN ("400", 7, 7, "rss_stat: mm_id=55 curr=0 member=1 size=4B"),
      WRITTEN ("500", 9, 9, "rss_stat: mm_id=55 curr=0 member=1 size=5B"), NULL);

  weft_assert_rows (trace, "counters", ALL, "pid value", "7 2; 7 3");
}

static void
test_gpu_and_temperature (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      WRITTEN ("100", 7, 7, "gpu_frequency: state=300000 gpu_id=0"),
      WRITTEN ("200", 7, 7, "gpu_frequency: gpu_freq=585000Khz gpu_id=0"),
      WRITTEN ("300", 7, 7, "thermal_temperature: thermal_zone=skin id=2 temp_prev=0 temp=36500"),
      NULL);

  weft_assert_rows (trace, "counters", ALL, "pid name value",
                    "- gpufreq.0 (kHz) 300000; - gpufreq.0 (kHz) 585000; - thermal.skin (°C) 36.5");
}

static void
test_a_damaged_event_is_reported (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (WRITTEN ("100", 7, 7, "gpu_frequency: state=fast gpu_id=0"),
                            WRITTEN ("200", 7, 7, "gpu_frequency: state=5 gpu_id=0"), NULL);

  weft_assert_rows (trace, "counters", ALL, "value", "5");
  g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_UNREADABLE_EVENT));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/counters/rss-in-each-form", test_rss_in_each_form);
  g_test_add_func ("/counters/rss-goes-to-its-owner", test_rss_goes_to_its_owner);
  g_test_add_func ("/counters/gpu-and-temperature", test_gpu_and_temperature);
  g_test_add_func ("/counters/a-damaged-event-is-reported", test_a_damaged_event_is_reported);
  return g_test_run ();
}
