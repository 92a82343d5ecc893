/* SPDX-License-Identifier: MIT */

/* What Weft's recorder says of the machine, in its option of a trace.dat. */

#include "analysis/weft-facts.h"
#include "import/binary/weft-dat-options.h"
#include "import/loader/weft-cache.h"
#include "model/weft-description.h"
#include "model/weft-trace-private.h"
#include "weft-dat-writer.h"
#include "weft-test.h"

#define ALL WEFT_UNKNOWN
#define INT(name, offset) FIELD ("int " name, offset, 4, 1)
#define PREV FIELD ("char prev_comm[16]", 8, 16, 0) INT ("prev_pid", 24) INT ("prev_prio", 28)
#define NEXT FIELD ("char next_comm[16]", 40, 16, 0) INT ("next_pid", 56) INT ("next_prio", 60)
#define SWITCH_FIELDS PREV FIELD ("long prev_state", 32, 8, 1) NEXT
#define REQUEST_FIELDS                                                                             \
  INT ("dev", 8) INT ("sector", 12) INT ("nr_sector", 16) FIELD ("char rwbs[8]", 20, 8, 0)
#define UNAME "Linux loom 6.1.0 x86_64"
#define CPU_COLUMNS "cluster class max_khz capacity core package"

static const char usual[] = "system os Some Linux 12\n"
                            "system mood calm\n"
                            "tgid 7 5\n"
                            "tgid 8 6\n"
                            "from-the-future 1 2 3\n"
                            "cpu 0 400 1800000 0 0\n"
                            "cpu 1 1024 2800000 4 -1 more\n"
                            "device 8:16 sdb\n";

/* Thread 7 writes events and asks two disks. Thread 8 is only named. */
static GFile *
write_trace (WeftText description)
{
  g_autoptr (WeftDatWriter) writer = weft_dat_writer_new (WEFT_PLAIN_DAT);
  g_autoptr (GBytes) bytes = NULL;

  weft_dat_writer_add_format (writer, FORMAT ("sched_switch", 300, SWITCH_FIELDS, "\"\""));
  weft_dat_writer_add_event (writer, 0, WEFT_SECOND, "next_comm=loom,next_pid=7");
  weft_dat_writer_add_event (writer, 1, WEFT_SECOND, "next_comm=reed,next_pid=8");
  weft_dat_writer_add_format (writer, FORMAT ("block_rq_issue", 301, REQUEST_FIELDS, "\"\""));
  weft_dat_writer_add_event (writer, 0, WEFT_SECOND + WEFT_US,
                             "common_pid=7,dev=8388624,sector=8,nr_sector=8,rwbs=R");
  weft_dat_writer_add_event (writer, 0, WEFT_SECOND + 2 * WEFT_US,
                             "common_pid=7,dev=8388608,sector=8,nr_sector=8,rwbs=R");
  weft_dat_writer_add_option (writer, WEFT_DAT_UNAME, UNAME, sizeof UNAME);
  if (description.data != NULL)
    weft_dat_writer_add_option (writer, WEFT_DAT_DESCRIPTION, description.data, description.length);
  bytes = weft_dat_writer_finish (writer);
  return weft_test_write ("trace.dat", weft_text_of_bytes (bytes));
}

static WeftTrace *
load (WeftText description)
{
  g_autoptr (GFile) file = write_trace (description);

  return weft_test_load_file (file);
}

/* What Details shows after the count of threads. */
static char *
dup_system (const WeftTrace *trace)
{
  g_autoptr (WeftFacts) facts = weft_facts_of_trace (trace);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < facts->facts->len; i++)
    {
      const WeftFact *fact = &g_array_index (facts->facts, WeftFact, i);

      if (g_str_equal (fact->label, "Threads"))
        g_string_truncate (text, 0);
      else if (!g_str_equal (fact->label, "Note"))
        g_string_append_printf (text, "%s=%s;", fact->label, fact->value);
    }
  return g_string_free (text, FALSE);
}

static void
assert_usual (const WeftTrace *trace)
{
  weft_assert_rows (trace, "threads", 7, "pid", "5");
  weft_assert_rows (trace, "threads", 8, "pid", "6");
  weft_assert_rows (trace, "cpus", ALL, CPU_COLUMNS,
                    "0 little 1800000 400 0 0; 1 big 2800000 1024 4 -");
  weft_assert_rows (trace, "block", ALL, "device", "sdb; 8,0");
  weft_assert_text (dup_system (trace), "Kernel=" UNAME ";System=Some Linux 12;mood=calm;");
}

static void
test_it_is_read_and_cached (void)
{
  g_autoptr (GFile) file = write_trace (weft_text_of (usual));

  for (int is_cached = 0; is_cached <= 1; is_cached++)
    {
      g_autoptr (WeftCacheEntry) entry = NULL;
      g_autoptr (WeftTrace) trace = weft_cache_load (
          file, &(WeftLoadOptions){ 0 }, (WeftCacheRules){ 0, G_MAXUINT32 }, &entry, NULL, NULL);

      g_assert_cmpint (trace->arena.image != NULL, ==, is_cached);
      g_assert_true (entry == NULL || weft_cache_entry_write (entry, NULL));
      assert_usual (trace);
    }
}

static void
test_any_file_has_its_uname (void)
{
  g_autoptr (WeftTrace) trace = load ((WeftText){ 0 });

  weft_assert_text (dup_system (trace), "Kernel=" UNAME ";");
  weft_assert_rows (trace, "cpus", ALL, CPU_COLUMNS, "- - - - - -; - - - - - -");
}

static void
test_top_speeds_alone (void)
{
  g_autoptr (WeftTrace) unlike = load (weft_text_of ("cpu 0 -1 5000 0 0\ncpu 1 -1 3800 1 0"));
  g_autoptr (WeftTrace) favoured = load (weft_text_of ("cpu 0 -1 4900 0 0\ncpu 1 -1 4700 1 0"));

  weft_assert_rows (unlike, "cpus", ALL, "class max_khz capacity", "big 5000 -; little 3800 -");
  weft_assert_rows (favoured, "cpus", ALL, "class max_khz", "- 4900; - 4700");
}

static void
test_bad_lines_are_skipped (void)
{
  g_autoptr (WeftTrace) trace = load ((WeftText) WEFT_TEXT_INIT (
      "\n \ntgid\ntgid 7\ntgid 7 -5\ntgid 8 4294967301\ntgid 0 9\ncpu\ncpu -1 1 1 1 1\n"
      "cpu 99999 1 1 1 1\ncpu 0 x -7 99999999999999999999999\ndevice 8:16\ndevice 8 sda\n"
      "device 4104:0 wraps\nsystem os\nsystem \x1b[2J x\nsystem kernel second\n"
      "system model a\x1b[2J\xff\n\0system os hidden\n"));

  weft_assert_rows (trace, "threads", 7, "pid", "-");
  weft_assert_rows (trace, "threads", 8, "pid", "-");
  weft_assert_rows (trace, "cpus", ALL, CPU_COLUMNS, "- - - - - -; - - - - - -");
  weft_assert_rows (trace, "block", ALL, "device", "8,16; 8,0");
  weft_assert_text (dup_system (trace), "Kernel=" UNAME ";Processor=a\\x1b[2J\uFFFD;");
}

static void
test_a_huge_one_is_cut (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WeftTrace) trace = NULL;
  g_autoptr (GArray) facts = NULL;

  for (guint i = 0; i < 1000; i++)
    g_string_append_printf (text, "device 7:%u loop%u\n", i, i);
  g_string_append (text, "device 8:16 sdb\n");
  for (guint i = 0; i < 300000; i++)
    g_string_append_printf (text, "system %x y\n", i);
  trace = load (weft_text_of_string (text));
  facts = weft_trace_list_system_facts (trace);
  g_assert_cmpuint (facts->len, ==, 32);
  weft_assert_rows (trace, "block", ALL, "device", "sdb; 8,0");
}

static void
test_info (void)
{
  g_object_unref (write_trace (weft_text_of ("system os A \"B\", C\n")));
  weft_assert_command ("weft info trace.dat", 0, "*Kernel*" UNAME "\nSystem*A \"B\", C\n*", "*");
  weft_assert_command ("weft info trace.dat --format json", 0,
                       "*\"system\": {\n    \"kernel\": \"" UNAME
                       "\",\n    \"os\": \"A \\\"B\\\", C\"\n  },\n*",
                       "*");
  weft_assert_command ("weft info trace.dat --format csv", 0, "*\nsystem.os,\"A \"\"B\"\", C\"\n*",
                       "*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/description/it-is-read-and-cached", test_it_is_read_and_cached);
  g_test_add_func ("/description/any-file-has-its-uname", test_any_file_has_its_uname);
  g_test_add_func ("/description/top-speeds-alone", test_top_speeds_alone);
  g_test_add_func ("/description/bad-lines-are-skipped", test_bad_lines_are_skipped);
  g_test_add_func ("/description/a-huge-one-is-cut", test_a_huge_one_is_cut);
  g_test_add_func ("/description/info", test_info);
  return g_test_run ();
}
