/* SPDX-License-Identifier: MIT */

#include "query/weft-table-model.h"
#include "weft-phone-lines.h"
#include "weft-test.h"

static void
test_printk (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (ON (APP, "000100", "console: loom: warp=3 is slack"),
                            ON (APP, "000200", "console: <3>loom: snapped"),
                            ON (SYSTEM, "000300", "console: <6>loom: mended"), NULL);

  weft_assert_rows (trace, "logs", WEFT_UNKNOWN, "time_ns pid tid level tag message",
                    "100 500 500 - kernel loom: warp=3 is slack; "
                    "200 500 500 error kernel loom: snapped; 300 300 300 info kernel loom: mended");
  weft_assert_rows (trace, "logs", 300, "time_ns", "300");
  weft_assert_rows (trace, "slices", WEFT_UNKNOWN, "name", "");
}

static void
test_lines_of_one_moment_are_told_apart (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (EVENT ("100", "console: a"), EVENT ("200", "console: b"),
                            EVENT ("200", "console: c"), EVENT ("200", "console: <3>d"), NULL);
  g_autoptr (WeftTableModel) model = weft_table_model_collect (
      weft_table_find ("logs"), trace, &WEFT_FILTER_ALL, WEFT_UNSORTED, FALSE, NULL);

  g_assert_cmpuint (model->n_rows, ==, 4);
  for (guint64 row = 0; row < model->n_rows; row++)
    {
      WeftSubject subject = weft_table_model_get_row (model, row, NULL);

      g_assert_cmpuint (weft_table_model_find_row (model, &subject), ==, row);
    }
  g_assert_cmpuint (
      weft_table_model_find_row (model, &(WeftSubject){ .time = WEFT_SECOND + 150 * WEFT_US }), ==,
      1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/logs/printk", test_printk);
  g_test_add_func ("/logs/lines-of-one-moment-are-told-apart",
                   test_lines_of_one_moment_are_told_apart);

  return g_test_run ();
}
