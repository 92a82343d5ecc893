/* SPDX-License-Identifier: MIT */

/* One small trace, as each tool wraps or prints it. */

#include "weft-test.h"

#define BODY SWITCH (0, "100", 7, "S", 8) SWITCH (0, "300", 8, "R", 7)
#define PLAIN "# tracer: nop\n" BODY

static void
assert_reads_as_plain (WeftText content)
{
  g_autoptr (GFile) file = weft_test_write ("dialect", content);
  g_autoptr (WeftTrace) trace = weft_test_load_file (file);
  g_autoptr (WeftTrace) plain = weft_test_load_text (PLAIN);

  weft_assert_same_history (plain, trace);
}

static void
test_systrace_page (void)
{
  assert_reads_as_plain (
      weft_text_of ("<!DOCTYPE html>\n<html><body>\n<!-- BEGIN TRACE -->\n"
                    "  <script class=\"trace-data\" type=\"application/text\">\n" PLAIN
                    "  </script>\n<!-- END TRACE -->\n</body></html>\n"));
}

static void
test_adb_banner (void)
{
  assert_reads_as_plain (weft_text_of ("capturing trace... done\nTRACE:\n" PLAIN));
}

static void
test_compressed_atrace (void)
{
  g_autoptr (GZlibCompressor) zlib = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB, -1);
  char packed[1024] = "TRACE:\n";
  gsize start = strlen (packed), read, written;

  g_assert_cmpint (g_converter_convert (G_CONVERTER (zlib), PLAIN, strlen (PLAIN), packed + start,
                                        sizeof packed - start, G_CONVERTER_INPUT_AT_END, &read,
                                        &written, NULL),
                   ==, G_CONVERTER_FINISHED);
  assert_reads_as_plain ((WeftText){ packed, start + written });
}

static void
test_utf16 (void)
{
  const char *encodings[] = { "UTF-16LE", "UTF-16BE" };

  for (gsize i = 0; i < G_N_ELEMENTS (encodings); i++)
    {
      gsize length;
      g_autofree char *text =
          g_convert ("\xef\xbb\xbf" PLAIN, -1, encodings[i], "UTF-8", NULL, &length, NULL);

      assert_reads_as_plain ((WeftText){ text, length });
    }
}

static void
test_perf_script (void)
{
  assert_reads_as_plain (weft_text_of (
      "  t7     7 [000]     1.000100: sched:sched_switch: t7:7 [120] S ==> t8:8 [120]\n"
      "  t8     8 [000]     1.000300: sched:sched_switch: t8:8 [120] R ==> t7:7 [120]\n"));
}

static void
test_perf_names_keep_their_modifiers_apart (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      "  t7     7 [000]     1.000100: probe:foo: (ffff)\n",
      "  t7     7 [000]     1.000200:   250000 cycles:uppp:  ffff loom+0x1 (weft)\n", NULL);

  g_assert_cmpstr (weft_trace_get_event_type_name (trace, 0), ==, "foo");
  g_assert_true (g_str_has_prefix (weft_trace_get_event_type_name (trace, 1), "cycles"));
}

static void
test_refusals_say_what_to_do (void)
{
  weft_test_assert_refused (weft_text_of ("PERFILE2h......."), "perf script");
  weft_test_assert_refused (weft_text_of ("OHOSPROF........"), "hitrace");
  weft_test_assert_refused (
      weft_text_of ("# tracer: function_graph\n 0)   1.250 us    |  schedule();\n"),
      "function_graph");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/dialects/systrace-page", test_systrace_page);
  g_test_add_func ("/dialects/adb-banner", test_adb_banner);
  g_test_add_func ("/dialects/compressed-atrace", test_compressed_atrace);
  g_test_add_func ("/dialects/utf16", test_utf16);
  g_test_add_func ("/dialects/perf-script", test_perf_script);
  g_test_add_func ("/dialects/refusals-say-what-to-do", test_refusals_say_what_to_do);
  g_test_add_func ("/dialects/perf-names-keep-their-modifiers-apart",
                   test_perf_names_keep_their_modifiers_apart);
  return g_test_run ();
}
