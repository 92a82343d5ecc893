/* SPDX-License-Identifier: MIT */

/* One small trace, as each tool wraps or prints it. */

#include "model/weft-stack.h"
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
test_perf_samples_with_any_columns (void)
{
  static const char *const cases[][2] = {
    { "cc1 195 [001] 1.000100000: 250000 cpu-clock: \n\t30e7 lex+0x4 (/bin/cc1)\n\n",
      "100 1 - 195 cpu-clock 250000 lex" },
    { "     pool-1 190/195 1.000100:    7 cycles:ppp:  4a10 lex (/bin/cc1)\n",
      "100 - 190 195 cycles 7 lex" },
    { "Web Content 195 [-01] 1.000100: cpu_core/cycles/P:  4a10 lex\n",
      "100 - - 195 cpu_core/cycles/ - lex" },
    { "  cc1 195 [001] U     1.000100:    7 cycles:u:  4a10 (/bin/cc1)\n",
      "100 1 - 195 cycles 7 0x4a10 (cc1)" },
    { "  195 1.000100:          7             4010 add (/bin/cc1)\n", "100 - - 195 sample 7 add" },
    { "  cc1 195 1.000100:              4010 add (/bin/cc1)\n", "100 - - 195 sample - add" },
    { "cc1 1.000100: cycles: \n\t4a10\n  lex.c:12\n\t4b20 main\n",
      "100 - - - cycles - 0x4a10\nmain" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WeftTrace) trace = weft_test_load_text (cases[i][0]);

      weft_assert_rows (trace, "samples", WEFT_UNKNOWN, "time_ns cpu pid tid event weight frames",
                        cases[i][1]);
      weft_assert_problems (trace, "");
    }
}

static void
test_perf_frames (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      "t7 7 1.000100: 1 cycles: \n", "\tffffffff81000010 spin+0x10 ([kernel.kallsyms])\n",
      "\t  10 Loom::weave(std::function<void (int)>) const+0x4 (/my lib/libloom.so (deleted))\n",
      "\t  20 (anonymous namespace)::Hem::operator() (inlined)\n",
      "\t  30 read@@GLIBC_2.2.5+0x7 (/lib/libc.so.6)\n", "\t30e7 [unknown] (/bin/loom)\n",
      "\t  50 [unknown] ([unknown])\n\n",
      "t7 7 1.000200: sched:sched_switch: t7:7 [120] S ==> t8:8 [120]\n",
      "\t  60 lost (/bin/loom)\n", NULL);
  const WeftStack *stack = weft_trace_get_stack (trace, 0);

  weft_assert_rows (
      trace, "samples", 7, "frames",
      "spin\nLoom::weave\n(anonymous namespace)::Hem::operator()\nread\n0x30e7 (loom)\n0x50");
  g_assert_cmpstr (weft_trace_get_frame (trace, stack->innermost[WEFT_STACK_USER]).module, ==,
                   "libloom.so");
  weft_assert_problems (trace, "unread-data*1@line 9");
}

/* An address and its module take more room in the list than in the text. */
static void
test_perf_frames_outgrow_their_text (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WeftTrace) trace = NULL;

  for (guint i = 0; i < 1000; i++)
    g_string_append_printf (text, "t7 7 1.%06u: cycles:\n\t1 (%0200u)\n", i + 1, 0);
  trace = weft_test_load_text (text->str);
  g_assert_cmpuint (weft_trace_count_stacks (trace), ==, 1000);
  g_assert_cmpuint (weft_trace_count_frames (trace), ==, 1);
}

static void
test_refusals_say_what_to_do (void)
{
  weft_test_assert_refused (weft_text_of ("OHOSPROF........"), "hitrace");
  weft_test_assert_refused (
      weft_text_of ("# tracer: function_graph\n 0)   1.250 us    |  schedule();\n"),
      "funcgraph-abstime");
  weft_test_assert_refused (weft_text_of (" 0)   t7-7   |               |  schedule() {\n"),
                            "funcgraph-abstime");
  weft_test_assert_refused (weft_text_of ("t7 7 cycles:  4a10 lex (/bin/cc1)\n"), "no times");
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
  g_test_add_func ("/dialects/perf-samples-with-any-columns", test_perf_samples_with_any_columns);
  g_test_add_func ("/dialects/perf-frames", test_perf_frames);
  g_test_add_func ("/dialects/perf-frames-outgrow-their-text", test_perf_frames_outgrow_their_text);
  g_test_add_func ("/dialects/refusals-say-what-to-do", test_refusals_say_what_to_do);
  g_test_add_func ("/dialects/perf-names-keep-their-modifiers-apart",
                   test_perf_names_keep_their_modifiers_apart);
  return g_test_run ();
}
