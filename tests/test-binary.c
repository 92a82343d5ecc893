/* SPDX-License-Identifier: MIT */

/* trace.dat and raw pages: whole files, recorded and made up. */

#include "weft-dat-writer.h"
#include "weft-test.h"

#define ALL WEFT_UNKNOWN
#define PREV_COMM(offset) FIELD ("char prev_comm[16]", offset, 16, 0)
#define NEXT_COMM(offset) FIELD ("char next_comm[16]", offset, 16, 0)
#define INT(name, offset) FIELD ("int " name, offset, 4, 1)
#define PREV                                                                                       \
  PREV_COMM (8) INT ("prev_pid", 24) INT ("prev_prio", 28) FIELD ("long prev_state", 32, 8, 1)
#define NEXT NEXT_COMM (40) INT ("next_pid", 56) INT ("next_prio", 60)
#define SWITCH_FORMAT(fields)                                                                      \
  FORMAT ("sched_switch", 300, fields,                                                             \
          "\"%s%s\", REC->prev_state & 255 ? __print_flags(REC->prev_state & 255, \"|\", { 1, "    \
          "\"S\" }, { 2, \"D\" }) : \"R\", REC->prev_state & 256 ? \"+\" : \"\"")
#define USUAL_SWITCH SWITCH_FORMAT (PREV NEXT)
#define RUNS "start_ns end_ns tid priority end_state name"
#define USUAL_RUNS "0 100 7 -1 R+ loom; 100 200 8 120 D reed"
#define START WEFT_SECOND

static WeftTrace *
load_bytes (WeftText bytes)
{
  static guint n_files;
  g_autofree char *name = g_strdup_printf ("trace-%u", n_files++);
  g_autoptr (GFile) file = weft_test_write (name, bytes);

  return weft_load (file, &(WeftLoadOptions){ 0 }, NULL, NULL);
}

static WeftTrace *
load_written (WeftDatWriter *writer)
{
  g_autoptr (GBytes) bytes = weft_dat_writer_finish (writer);
  WeftTrace *trace = load_bytes (weft_text_of_bytes (bytes));

  g_assert_nonnull (trace);
  return trace;
}

static void
add_switches (WeftDatWriter *writer, guint cpu, guint64 time)
{
  weft_dat_writer_add_event (writer, cpu, time,
                             "prev_comm=swapper,next_comm=loom,next_pid=7,next_prio=-1");
  weft_dat_writer_add_event (
      writer, cpu, time + 100 * WEFT_US,
      "prev_comm=loom,prev_pid=7,prev_state=256,next_comm=reed,next_pid=8,next_prio=120");
  weft_dat_writer_add_event (writer, cpu, time + 200 * WEFT_US,
                             "prev_comm=reed,prev_pid=8,prev_state=2,next_comm=swapper");
}

static WeftDatWriter *
write_switches (WeftDatStyle style, const char *format, guint rounds)
{
  WeftDatWriter *writer = weft_dat_writer_new (style);

  weft_dat_writer_add_format (writer, format);
  for (guint i = 0; i < rounds; i++)
    add_switches (writer, i % 2, START + i * (guint64) WEFT_SECOND / 7);
  return writer;
}

static void
assert_layout_reads (const char *format, const char *runs, const char *problems)
{
  g_autoptr (WeftDatWriter) writer = write_switches (WEFT_PLAIN_DAT, format, 1);
  g_autoptr (WeftTrace) trace = load_written (writer);

  weft_assert_rows (trace, "runs", ALL, RUNS, runs);
  weft_assert_problems (trace, problems);
}

static void
test_a_field_is_added (void)
{
  assert_layout_reads (SWITCH_FORMAT (PREV NEXT FIELD ("u64 vendor[20]", 64, 160, 0)), USUAL_RUNS,
                       "");
}

static void
test_a_field_is_removed (void)
{
  assert_layout_reads (SWITCH_FORMAT (PREV NEXT_COMM (40) INT ("next_pid", 56)),
                       "0 100 7 - R+ loom; 100 200 8 - D reed", "missing-field*3@1.000000 s");
}

static void
test_a_field_is_moved (void)
{
  assert_layout_reads (
      SWITCH_FORMAT (PREV NEXT_COMM (43) INT ("next_pid", 61) INT ("next_prio", 71)), USUAL_RUNS,
      "");
}

static void
test_fields_are_reordered (void)
{
  assert_layout_reads (SWITCH_FORMAT (INT ("next_prio", 8) INT ("next_pid", 12) NEXT_COMM (16)
                                          FIELD ("long prev_state", 32, 8, 1) INT ("prev_prio", 40)
                                              INT ("prev_pid", 44) PREV_COMM (48)),
                       USUAL_RUNS, "");
}

static void
test_a_field_is_resized (void)
{
  assert_layout_reads (
      SWITCH_FORMAT (FIELD ("__data_loc char[] prev_comm", 8, 4, 0) FIELD ("u64 prev_pid", 16, 8, 0)
                         INT ("prev_prio", 28) FIELD ("u16 prev_state", 32, 2, 0)
                             FIELD ("char next_comm[24]", 36, 24, 0) FIELD ("u8 next_pid", 60, 1, 0)
                                 FIELD ("s8 next_prio", 61, 1, 1)),
      USUAL_RUNS, "");
}

static void
test_a_field_changes_type (void)
{
  assert_layout_reads (SWITCH_FORMAT (PREV NEXT_COMM (40) INT ("next_pid", 56)
                                          FIELD ("char next_prio[4]", 60, 4, 0)),
                       "0 100 7 - R+ loom; 100 200 8 - D reed", "missing-field*3@1.000000 s");
}

static const WeftDatStyle styles[] = {
  { NULL, 6, TRUE, 4, 512 },   { NULL, 6, FALSE, 8, 65536 }, { "none", 7, FALSE, 4, 1024 },
  { "zlib", 7, TRUE, 8, 512 }, { "zstd", 7, FALSE, 8, 512 },
};

static void
test_every_style_reads_the_same (void)
{
  g_autoptr (WeftDatWriter) plain_writer = write_switches (WEFT_PLAIN_DAT, USUAL_SWITCH, 200);
  g_autoptr (WeftTrace) plain = load_written (plain_writer);

  g_assert_cmpuint (weft_trace_count_events (plain), ==, 600);
  for (gsize i = 0; i < G_N_ELEMENTS (styles); i++)
    {
      g_autoptr (WeftDatWriter) writer = write_switches (styles[i], USUAL_SWITCH, 200);
      g_autoptr (WeftTrace) trace = NULL;
      WeftEvent event;

      weft_dat_writer_add_option (writer, 999, "nobody knows this", 17);
      trace = load_written (writer);
      event = weft_trace_get_event (trace, 598);
      weft_assert_same_history (plain, trace);
      weft_assert_problems (trace, "");
      weft_assert_text (weft_trace_dup_event_text (trace, &event, NULL), "R+");
    }
}

static void
test_instances_and_latency_text (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (styles); i++)
    {
      g_autoptr (WeftDatWriter) twice = write_switches (styles[i], USUAL_SWITCH, 1);
      g_autoptr (WeftDatWriter) latency = weft_dat_writer_new (styles[i]);
      g_autoptr (WeftTrace) trace = NULL, text = NULL;

      weft_dat_writer_add_instance (twice);
      add_switches (twice, 0, START + 5);
      trace = load_written (twice);
      g_assert_cmpuint (weft_trace_count_events (trace), ==, 6);
      weft_assert_rows (trace, "runs", ALL, RUNS, USUAL_RUNS);

      weft_dat_writer_set_latency_text (
          latency, "  loom-410   3d..2.   95us!: sched_switch: a:0 [120] R ==> reed:411 [120]\n");
      text = load_written (latency);
      weft_assert_rows (text, "runs", ALL, "cpu start_ns tid", "3 95 411");
    }
}

static void
assert_starts (guint option, gconstpointer content, gsize size, gint64 start, WeftClock clock)
{
  g_autoptr (WeftDatWriter) writer = write_switches (WEFT_PLAIN_DAT, USUAL_SWITCH, 1);
  g_autoptr (WeftTrace) trace = NULL;

  weft_dat_writer_add_option (writer, 4, "local [x86-tsc]\n", 17);
  weft_dat_writer_add_option (writer, 7, "-5", 3);
  weft_dat_writer_add_option (writer, option, content, size);
  trace = load_written (writer);
  g_assert_cmpint (weft_trace_get_range (trace).start, ==, start - 5);
  g_assert_cmpint (weft_trace_get_clock (trace), ==, clock);
}

static void
test_time_options (void)
{
  const guint32 tsc[] = { GUINT32_TO_LE (3), GUINT32_TO_LE (1), 0, 0 };
  /* A peer, "interpolate", one CPU, and two samples: times, offsets and scales. */
  guint32 guest[] = { 0, 0, 1, 1, 2, 0, 0, 2 * START, 0, 1000, 0, 3000, 0, 1, 0, 1, 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (guest); i++)
    guest[i] = GUINT32_TO_LE (guest[i]);
  assert_starts (1, "0x10", 5, START + 16000, WEFT_CLOCK_TICKS);
  assert_starts (14, tsc, sizeof tsc, START * 3 / 2, WEFT_CLOCK_NANOSECONDS);
  assert_starts (12, guest, sizeof guest, START + 2000, WEFT_CLOCK_TICKS);
}

static void
test_a_bad_page_loses_only_itself (void)
{
  /* The page's time, its length, its first record, and all of it */
  static const struct
  {
    gsize offset;
    int byte;
    gsize length;
  } damage[] = { { 6, 0x60, 1 }, { 10, 0x60, 1 }, { 16, 0, 8 }, { 0, 0, 4096 } };
  g_autoptr (WeftDatWriter) writer = write_switches (WEFT_PLAIN_DAT, USUAL_SWITCH, 400);
  g_autoptr (GBytes) whole = weft_dat_writer_finish (writer);
  gsize size = g_bytes_get_size (whole);

  for (gsize i = 0; i < G_N_ELEMENTS (damage); i++)
    {
      g_autofree char *bytes = g_memdup2 (g_bytes_get_data (whole, NULL), size);
      char *page = bytes + 3 * 4096;
      g_autoptr (WeftTrace) trace = NULL;
      WeftRange blind;

      memset (page + damage[i].offset, damage[i].byte, damage[i].length);
      trace = load_bytes ((WeftText){ bytes, size });
      weft_assert_problems (trace, "bad-page*1@offset 12288");
      g_assert_cmpuint (weft_trace_count_events (trace), >=, 1200 - 4096 / 68);
      g_assert_cmpint (weft_trace_get_range (trace).end, <, 60 * WEFT_SECOND);
      g_assert_true (weft_trace_find_unobserved_range (trace, 0, &blind));
    }
}

static void
test_a_bad_time_at_either_end (void)
{
  g_autoptr (WeftDatWriter) writer = write_switches (WEFT_PLAIN_DAT, USUAL_SWITCH, 400);
  g_autoptr (GBytes) whole = weft_dat_writer_finish (writer);
  gsize size = g_bytes_get_size (whole);
  const struct
  {
    gsize page;
    int byte;
  } damage[] = { { 2 * 4096, 0 }, { size - 4096, 1 } };

  for (gsize i = 0; i < G_N_ELEMENTS (damage); i++)
    {
      g_autofree char *bytes = g_memdup2 (g_bytes_get_data (whole, NULL), size);
      g_autofree char *expected = g_strdup_printf ("bad-page*1@offset %zu", damage[i].page);
      g_autoptr (WeftTrace) trace = NULL;

      memset (bytes + damage[i].page, damage[i].byte, 8);
      bytes[damage[i].page] = 1;
      trace = load_bytes ((WeftText){ bytes, size });
      weft_assert_problems (trace, expected);
    }
}

static void
test_a_cut_file_loses_only_its_tail (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (styles); i++)
    {
      g_autoptr (WeftDatWriter) writer = write_switches (styles[i], USUAL_SWITCH, 100);
      g_autoptr (GBytes) bytes = weft_dat_writer_finish (writer);
      WeftText whole = weft_text_of_bytes (bytes);
      guint64 n_events = 0;

      for (gsize length = 0; length < whole.length; length += whole.length / 60 + 1)
        {
          g_autoptr (WeftTrace) trace = load_bytes ((WeftText){ whole.data, length });

          g_assert_cmpuint (trace != NULL ? weft_trace_count_events (trace) : 0, >=, n_events);
          if (trace == NULL)
            continue;
          n_events = weft_trace_count_events (trace);
          g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_TRUNCATED));
        }
      g_assert_cmpuint (n_events, >, 280);
    }
}

static void
test_random_damage_is_survived (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  guint n_loaded = 0;

  for (guint round = 0; round < 400; round++)
    {
      g_autoptr (WeftDatWriter) writer =
          write_switches (styles[round % 2 == 0 ? 0 : 2 + round % 3], USUAL_SWITCH, 12);
      gsize size;
      g_autofree char *bytes = g_bytes_unref_to_data (weft_dat_writer_finish (writer), &size);
      g_autoptr (WeftTrace) trace = NULL;

      for (guint i = 0; i < 6; i++)
        bytes[g_rand_int_range (rand, 10, (gint32) size)] = (char) g_rand_int (rand);
      trace = load_bytes ((WeftText){ bytes, size });
      for (guint64 i = 0; trace != NULL && i < weft_trace_count_events (trace); i++)
        {
          WeftEvent event = weft_trace_get_event (trace, i);

          g_free (weft_trace_dup_event_text (trace, &event, NULL));
        }
      n_loaded += trace != NULL;
    }
  g_assert_cmpuint (n_loaded, >, 200);
}

static char *
dup_last_text (WeftDatStyle style, const char *format, const char *values)
{
  g_autoptr (WeftDatWriter) writer = weft_dat_writer_new (style);
  g_autoptr (WeftTrace) trace = NULL;
  WeftEvent event;

  weft_dat_writer_set_texts (writer, "00001000 T spin\n00002000 t weave\t[loom]\n",
                             "0x500 : \"plain\\n\"\n0x600 : \"%s=%-4d|%hhu|%#llx|%c|%ps|%n %d\"\n");
  weft_dat_writer_add_format (writer, format);
  weft_dat_writer_add_event (writer, 0, START, values);
  trace = load_written (writer);
  event = weft_trace_get_event (trace, 0);
  return weft_trace_dup_event_text (trace, &event, NULL);
}

#define IP FIELD ("unsigned long ip", 8, 8, 0)

static void
test_messages_give_their_text (void)
{
  const char *bprint =
      FORMAT ("bprint", 6, IP FIELD ("const char * fmt", 16, 8, 0) FIELD ("u32 buf[]", 24, 0, 0),
              "\"%ps: %s\", (void *)REC->ip, REC->fmt");
  const char *bputs = FORMAT ("bputs", 7, IP FIELD ("const char * str", 16, 8, 0),
                              "\"%ps: %s\", (void *)REC->ip, REC->str");

  weft_assert_text (dup_last_text (WEFT_PLAIN_DAT,
                                   FORMAT ("print", 5, IP FIELD ("char buf", 16, 0, 0), "\"\""),
                                   "ip=0x1010,buf=100 %s\n"),
                    "100 %s");
  weft_assert_text (dup_last_text (WEFT_PLAIN_DAT, bputs, "ip=0x2000,str=0x500"), "plain");
  weft_assert_text (dup_last_text (WEFT_PLAIN_DAT, bputs, "ip=0x10,str=0x777"), "0x777");
  weft_assert_text (
      dup_last_text (WEFT_PLAIN_DAT, bprint,
                     "ip=0x1000,fmt=0x600,buf=x:"
                     "61620000feffffffc8000000ff000000010000005a0000000420000000000000"),
      "ab=-2  |200|0x1000000ff|Z|weave|…");
  weft_assert_text (dup_last_text (WEFT_PLAIN_DAT, bprint, "ip=0x1000,fmt=0x600,buf=x:61620000"),
                    "ab=…");
}

#define SAMPLE_FIELDS                                                                              \
  FIELD ("short a", 8, 2, 1)                                                                       \
  FIELD ("unsigned int b", 12, 4, 0)                                                               \
  FIELD ("__data_loc char[] name", 16, 4, 0)                                                       \
  FIELD ("__rel_loc char[] more", 20, 4, 0)                                                        \
  FIELD ("u8 bytes[2]", 24, 2, 0) FIELD ("void * call", 28, 4, 0)
#define SAMPLE_VALUES "a=-3,b=0,name=disk,more=rel,bytes=x:0aff,call=0x1004"

static void
test_events_print_as_the_kernel_would (void)
{
  const char *safe = FORMAT ("loom", 9, SAMPLE_FIELDS,
                             "\"%d %s %s [%s] %s %ps\", REC->a, __get_str(name), "
                             "__get_rel_str(more), __print_hex(REC->bytes, 2), "
                             "__print_symbolic(REC->b, { 0, \"NONE\" }), REC->call");
  const char *dividing =
      FORMAT ("loom", 9, SAMPLE_FIELDS, "\"%d %ps\", REC->a / REC->b, REC->call");

  for (gsize i = 0; i < G_N_ELEMENTS (styles); i++)
    {
      weft_assert_text (dup_last_text (styles[i], safe, SAMPLE_VALUES),
                        "-3 disk rel [0a ff] NONE spin");
      weft_assert_text (dup_last_text (styles[i], dividing, SAMPLE_VALUES),
                        "a=-3 b=0 name=disk more=rel bytes={10 255} call=spin");
    }
}

static gint64
to_microseconds (gint64 time)
{
  return (time + WEFT_US / 2) / WEFT_US;
}

static void
assert_same_to_the_microsecond (const WeftTrace *binary, const WeftTrace *text,
                                const WeftTable *table)
{
  g_autofree WeftCell *a = g_new (WeftCell, table->n_columns);
  g_autofree WeftCell *b = g_new (WeftCell, table->n_columns);
  WeftFilter all = WEFT_FILTER_ALL;
  g_auto (WeftCursor) first = { table, binary, &all };
  g_auto (WeftCursor) second = { table, text, &all };

  while (weft_cursor_next (&first, a))
    {
      g_assert_true (weft_cursor_next (&second, b));
      for (guint i = 0; i < table->n_columns; i++)
        if (table->columns[i].type == WEFT_CELL_TEXT)
          g_assert_cmpstr (a[i].text, ==, b[i].text);
        else if (table->columns[i].type == WEFT_CELL_TIME)
          g_assert_cmpint (to_microseconds (a[i].number), ==, to_microseconds (b[i].number));
        else
          g_assert_cmpint (a[i].number, ==, b[i].number);
    }
  g_assert_false (weft_cursor_next (&second, b));
}

static void
test_text_and_binary_give_one_history (void)
{
  static const char *const pairs[][2] = {
    { "forms-v6.dat.zst", "forms-default.txt.zst" },
    { "forms-v7.dat.zst", "forms-default.txt.zst" },
    { "forms-v7-zstd.dat", "forms-default.txt.zst" },
    { "forms-tracefs.tar.gz", "forms-default.txt.zst" },
    { "s390x.dat.zst", "s390x.txt.zst" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_autoptr (WeftTrace) binary = weft_test_load (pairs[i][0]);
      g_autoptr (WeftTrace) text = weft_test_load (pairs[i][1]);

      g_assert_cmpuint (weft_trace_count_events (binary), ==, weft_trace_count_events (text));
      weft_assert_problems (binary, "");
      assert_same_to_the_microsecond (binary, text, &weft_runs_table);
      assert_same_to_the_microsecond (binary, text, &weft_wakeups_table);
    }
}

static void
test_recorded_events_print_as_the_kernel_did (void)
{
  g_autoptr (WeftTrace) binary = weft_test_load ("forms-v6.dat.zst");
  g_autoptr (WeftTrace) text = weft_test_load ("forms-default.txt.zst");
  guint n_compared = 0;

  for (guint64 i = 0; i < weft_trace_count_events (text); i++)
    {
      WeftEvent ours = weft_trace_get_event (binary, i), theirs = weft_trace_get_event (text, i);
      const char *name = weft_trace_get_event_type_name (text, theirs.type);
      g_autofree char *expected = weft_trace_dup_event_text (text, &theirs, NULL);

      /* The kernel hashes the pointers that it prints. */
      if (g_str_has_prefix (name, "hrtimer") || g_str_has_prefix (name, "workqueue")
          || g_str_equal (name, "tracing_mark_write"))
        continue;
      weft_assert_text (weft_trace_dup_event_text (binary, &ours, NULL), expected);
      n_compared++;
    }
  g_assert_cmpuint (n_compared, >, 6000);
}

static void
test_a_folder_reads_as_its_archive (void)
{
  g_autoptr (WeftTrace) archived = weft_test_load ("forms-tracefs.tar.gz");
  g_autoptr (GFile) folder = weft_test_unpack ("forms-tracefs.tar.gz");
  g_autoptr (WeftTrace) trace = weft_test_load_file (folder);
  g_autoptr (GFile) header =
      g_file_resolve_relative_path (folder, "forms-tracefs/events/header_page");
  g_autoptr (GError) error = NULL;

  weft_assert_same_history (archived, trace);
  weft_assert_rows (trace, "threads", 15, "pid name", "15 rcu_preempt");

  g_assert_true (g_file_delete (header, NULL, NULL));
  g_assert_null (weft_load (folder, &(WeftLoadOptions){ 0 }, NULL, &error));
  g_assert_nonnull (strstr (error->message, "header_page"));
}

static void
test_an_idle_instance_changes_nothing (void)
{
  g_autoptr (WeftTrace) archived = weft_test_load ("forms-tracefs.tar.gz");
  g_autoptr (GFile) folder = weft_test_unpack ("forms-tracefs.tar.gz");
  g_autoptr (GFile) events =
      g_file_resolve_relative_path (folder, "forms-tracefs/instances/idle/events");
  g_autofree char *clock = g_build_filename (g_file_peek_path (events), "../trace_clock", NULL);
  g_autofree char *header = g_build_filename (g_file_peek_path (events), "header_page", NULL);
  g_autoptr (WeftTrace) trace = NULL;

  g_assert_true (g_file_make_directory_with_parents (events, NULL, NULL));
  g_assert_true (g_file_set_contents (clock, "local [counter]\n", -1, NULL));
  g_assert_true (g_file_set_contents (header,
                                      FIELD ("u64 timestamp", 0, 8, 0)
                                          FIELD ("local_t commit", 8, 8, 1)
                                              FIELD ("char data", 16, 16368, 0),
                                      -1, NULL));
  trace = weft_test_load_file (folder);
  weft_assert_problems (trace, "");
  weft_assert_same_history (archived, trace);
}

static void
test_other_recorded_kernels (void)
{
  g_autoptr (WeftTrace) arm = weft_test_load ("armhf.dat.zst");
  g_autoptr (WeftTrace) large_pages = weft_test_load ("linux-6.12-subbuf16k.dat.zst");
  g_autoptr (WeftTrace) cycles = weft_test_load ("clock-x86-tsc.dat.zst");
  g_autoptr (WeftTrace) lossy = weft_test_load ("lost-record.dat.zst");
  g_autoptr (GArray) problems = weft_trace_list_problems (lossy);
  guint64 n_gaps = 0;

  g_assert_cmpuint (weft_trace_count_events (arm), ==, 6439);
  g_assert_cmpuint (weft_trace_count_events (large_pages), ==, 9892);
  g_assert_cmpint (weft_trace_get_clock (cycles), ==, WEFT_CLOCK_TICKS);
  for (guint i = 0; i < problems->len; i++)
    n_gaps += g_array_index (problems, WeftProblem, i).count;
  g_assert_cmpuint (n_gaps, ==, 13);
}

static void
test_refusals_name_the_cause (void)
{
  weft_test_assert_refused ((WeftText){ "\x17\x08\x44tracing6\0\0\x08\0\x10\0\0header", 24 },
                            "cut short");
  weft_test_assert_refused ((WeftText){ "\x17\x08\x44tracing9\0\0\x08\0\x10\0\0", 18 },
                            "version 9");
  weft_test_assert_refused ((WeftText){ "\x17\x08\x44tracing7\0\0\x08\0\x10\0\0lz4\0\0", 23 },
                            "lz4");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/binary/a-field-is-added", test_a_field_is_added);
  g_test_add_func ("/binary/a-field-is-removed", test_a_field_is_removed);
  g_test_add_func ("/binary/a-field-is-moved", test_a_field_is_moved);
  g_test_add_func ("/binary/fields-are-reordered", test_fields_are_reordered);
  g_test_add_func ("/binary/a-field-is-resized", test_a_field_is_resized);
  g_test_add_func ("/binary/a-field-changes-type", test_a_field_changes_type);
  g_test_add_func ("/binary/every-style-reads-the-same", test_every_style_reads_the_same);
  g_test_add_func ("/binary/instances-and-latency-text", test_instances_and_latency_text);
  g_test_add_func ("/binary/time-options", test_time_options);
  g_test_add_func ("/binary/a-bad-page-loses-only-itself", test_a_bad_page_loses_only_itself);
  g_test_add_func ("/binary/a-cut-file-loses-only-its-tail", test_a_cut_file_loses_only_its_tail);
  g_test_add_func ("/binary/random-damage-is-survived", test_random_damage_is_survived);
  g_test_add_func ("/binary/messages-give-their-text", test_messages_give_their_text);
  g_test_add_func ("/binary/events-print-as-the-kernel-would",
                   test_events_print_as_the_kernel_would);
  g_test_add_func ("/binary/text-and-binary-give-one-history",
                   test_text_and_binary_give_one_history);
  g_test_add_func ("/binary/recorded-events-print-as-the-kernel-did",
                   test_recorded_events_print_as_the_kernel_did);
  g_test_add_func ("/binary/a-folder-reads-as-its-archive", test_a_folder_reads_as_its_archive);
  g_test_add_func ("/binary/other-recorded-kernels", test_other_recorded_kernels);
  g_test_add_func ("/binary/refusals-name-the-cause", test_refusals_name_the_cause);
  g_test_add_func ("/binary/a-bad-time-at-either-end", test_a_bad_time_at_either_end);
  g_test_add_func ("/binary/an-idle-instance-changes-nothing",
                   test_an_idle_instance_changes_nothing);
  return g_test_run ();
}
