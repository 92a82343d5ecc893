/* SPDX-License-Identifier: MIT */

#include "weft-phone-lines.h"
#include "weft-script.h"
#include "weft-test.h"

#define COLUMNS "cluster class max_khz"

/* Each string has the speeds, in MHz, that two neighbouring CPUs take. */
static WeftTrace *
load_speeds (const char *const *pairs)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint time = 0;

  for (guint cpu = 0; pairs[cpu / 2] != NULL; cpu++)
    {
      g_auto (GStrv) speeds = g_strsplit (pairs[cpu / 2], " ", -1);

      for (guint i = 0; speeds[i] != NULL; i++)
        g_string_append_printf (text,
                                APP "[%03u] .... 1.%06u: cpu_frequency: state=%s000 cpu_id=%u\n",
                                cpu, time++, speeds[i], cpu);
    }
  return weft_test_load_text (text->str);
}

static void
test_three_kinds_of_core (void)
{
  g_autoptr (WeftTrace) trace = load_speeds (WEFT_LIST (char, "300 1800", "400 2200", "500 2800"));

  weft_assert_rows (trace, "cpus", WEFT_UNKNOWN, COLUMNS,
                    "0 little 1800000; 0 little 1800000; 1 middle 2200000; 1 middle 2200000; "
                    "2 big 2800000; 2 big 2800000");
}

static void
test_like_cores_loaded_unevenly_have_no_class (void)
{
  g_autoptr (WeftTrace) trace = load_speeds (WEFT_LIST (char, "800 1200", "800 1200 2000 3000"));

  weft_assert_rows (trace, "cpus", WEFT_UNKNOWN, "class", "-; -; -; -");
}

static void
test_close_or_reversed_tops_tell_nothing (void)
{
  g_autoptr (WeftTrace) close = load_speeds (WEFT_LIST (char, "300 1800", "400 1900"));
  g_autoptr (WeftTrace) reversed = load_speeds (WEFT_LIST (char, "300 1800", "400 1100"));

  weft_assert_rows (close, "cpus", WEFT_UNKNOWN, "cluster class", "0 -; 0 -; 1 -; 1 -");
  weft_assert_rows (reversed, "cpus", WEFT_UNKNOWN, "cluster class", "0 -; 0 -; 1 -; 1 -");
}

static void
test_a_trace_without_speeds (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (SWITCH (0, "100", 7, "S", 8), NULL);

  weft_assert_rows (trace, "cpus", WEFT_UNKNOWN, COLUMNS, "- - -");
}

static void
test_a_busy_little_core_beside_an_idle_big_one (void)
{
  for (int cpu = 0; cpu <= 2; cpu += 2)
    {
      g_autoptr (WeftScript) script = weft_script_new ();

      weft_script_name (script, 1, "encoder", 120);
      weft_script_name (script, 2, "sh", 120);
      for (int i = 0; i < 4; i++)
        {
          weft_script_switch (script, i, 0, "R", 2);
          weft_script_write (script, i, 10 * i + 1, "cpu_frequency_devlib: state=%d cpu_id=%d",
                             i < 2 ? 950000 : 1200000, i);
          weft_script_switch (script, i, 10 * i + 2, "S", 0);
        }
      weft_script_switch (script, cpu, 1000, "R", 1);
      weft_script_switch (script, cpu, 2001000, "S", 0);
      weft_script_assert_incidents (script, cpu == 0 ? "stall critical encoder slow-core - 1" : "",
                                    NULL);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/power/three-kinds-of-core", test_three_kinds_of_core);
  g_test_add_func ("/power/like-cores-loaded-unevenly-have-no-class",
                   test_like_cores_loaded_unevenly_have_no_class);
  g_test_add_func ("/power/close-or-reversed-tops-tell-nothing",
                   test_close_or_reversed_tops_tell_nothing);
  g_test_add_func ("/power/a-trace-without-speeds", test_a_trace_without_speeds);

  g_test_add_func ("/power/a-busy-little-core-beside-an-idle-big-one",
                   test_a_busy_little_core_beside_an_idle_big_one);
  return g_test_run ();
}
