/* SPDX-License-Identifier: MIT */

#include "weft-simulator.h"
#include "weft-test.h"

#include <archive.h>
#include <archive_entry.h>

#define PACKED_SIZE (4 << 20)

typedef int (*Setter) (struct archive *archive);

static const Setter compressions[] = { archive_write_add_filter_gzip, archive_write_add_filter_xz,
                                       archive_write_add_filter_zstd };

static void
add_member (struct archive *archive, const char *name, WeftText content)
{
  struct archive_entry *entry = archive_entry_new ();

  archive_entry_set_pathname (entry, name);
  archive_entry_set_filetype (entry, AE_IFREG);
  archive_entry_set_size (entry, (la_int64_t) content.length);
  g_assert_cmpint (archive_write_header (archive, entry), ==, ARCHIVE_OK);
  archive_write_data (archive, content.data, content.length);
  archive_entry_free (entry);
}

/* An archive gets a note before its content. */
static GBytes *
pack (Setter format, Setter filter, WeftText content)
{
  struct archive *archive = archive_write_new ();
  char *packed = g_malloc (PACKED_SIZE);
  gsize size;

  format (archive);
  filter (archive);
  archive_write_set_bytes_in_last_block (archive, 1);
  archive_write_open_memory (archive, packed, PACKED_SIZE, &size);
  if (format != archive_write_set_format_raw)
    add_member (archive, "README", weft_text_of ("Here is the trace.\n"));
  add_member (archive, "some/where", content);
  archive_write_free (archive);
  return g_bytes_new_take (packed, size);
}

static WeftTrace *
load (WeftText content)
{
  g_autoptr (GFile) file = weft_test_write ("misleading.txt", content);

  return weft_test_load_file (file);
}

static char *
simulate (guint n_events)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();

  return weft_simulate (rand, (WeftSimulation){ 4, 20, n_events });
}

static void
test_every_packing_reads_the_same (void)
{
  static const Setter packings[][2] = {
    { archive_write_set_format_raw, archive_write_add_filter_gzip },
    { archive_write_set_format_raw, archive_write_add_filter_xz },
    { archive_write_set_format_raw, archive_write_add_filter_zstd },
    { archive_write_set_format_zip, archive_write_add_filter_none },
    { archive_write_set_format_ustar, archive_write_add_filter_gzip },
  };
  g_autofree char *text = simulate (3000);
  g_autoptr (WeftTrace) plain = weft_test_load_text (text);
  WeftEvent last = weft_trace_get_event (plain, 2999);
  g_autofree char *last_text = weft_trace_dup_event_text (plain, &last, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (packings); i++)
    {
      g_autoptr (GBytes) once = pack (packings[i][0], packings[i][1], weft_text_of (text));
      g_autoptr (GBytes) twice = pack (archive_write_set_format_zip, archive_write_add_filter_none,
                                       weft_text_of_bytes (once));

      for (guint j = 0; j < 2; j++)
        {
          g_autoptr (WeftTrace) trace = load (weft_text_of_bytes (j == 0 ? once : twice));

          weft_assert_same_history (plain, trace);
          weft_assert_problems (trace, "");
          weft_assert_text (weft_trace_dup_event_text (trace, &last, NULL), last_text);
        }
    }
}

static void
test_joined_streams (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (compressions); i++)
    {
      g_autoptr (GBytes) first = pack (archive_write_set_format_raw, compressions[i],
                                       weft_text_of (SWITCH (0, "100", 0, "R", 7)));
      g_autoptr (GBytes) second = pack (archive_write_set_format_raw, compressions[i],
                                        weft_text_of (SWITCH (0, "200", 7, "S", 0)));
      g_autoptr (GString) joined =
          g_string_new_len (g_bytes_get_data (first, NULL), (gssize) g_bytes_get_size (first));
      g_autoptr (WeftTrace) trace = NULL;

      g_string_append_len (joined, g_bytes_get_data (second, NULL),
                           (gssize) g_bytes_get_size (second));
      trace = load ((WeftText){ joined->str, joined->len });
      weft_assert_rows (trace, "runs", 7, "start_ns end_ns", "100 200");
      weft_assert_problems (trace, "");
    }
}

static void
test_cut_stream_keeps_its_start (void)
{
  g_autofree char *text = simulate (8000);

  for (gsize i = 0; i < G_N_ELEMENTS (compressions); i++)
    {
      g_autoptr (GBytes) packed =
          pack (archive_write_set_format_raw, compressions[i], weft_text_of (text));
      WeftText bytes = weft_text_of_bytes (packed);
      g_autoptr (WeftTrace) trace = load ((WeftText){ bytes.data, bytes.length * 9 / 10 });

      g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_DAMAGED_CONTAINER));
      /* zstd gives whole blocks of 128 KiB. */
      g_assert_cmpuint (weft_trace_count_events (trace), >,
                        compressions[i] == archive_write_add_filter_zstd ? 6000 : 7000);
      weft_test_assert_refused ((WeftText){ bytes.data, 20 }, "unpacked only in part");
    }
}

static void
test_archive_without_a_trace (void)
{
  g_autoptr (GBytes) packed = pack (archive_write_set_format_zip, archive_write_add_filter_none,
                                    weft_text_of ("nothing\n"));

  weft_test_assert_refused (weft_text_of_bytes (packed), "holds no trace");
}

static void
test_nesting_is_limited (void)
{
  g_autoptr (GBytes) packed = g_bytes_new_static ("x", 1);

  for (guint i = 0; i < 9; i++)
    {
      g_autoptr (GBytes) inner = packed;

      packed = pack (archive_write_set_format_raw, archive_write_add_filter_gzip,
                     weft_text_of_bytes (inner));
    }
  weft_test_assert_refused (weft_text_of_bytes (packed), "8 layers");
}

static void
test_names_in_a_zip_need_no_locale (void)
{
  weft_assert_command (
      "LC_ALL=C weft info \"$G_TEST_SRCDIR/traces/cases/utf8-names.zip\" --format csv", 0,
      "*\nevents,2\n*", "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/input/every-packing-reads-the-same", test_every_packing_reads_the_same);
  g_test_add_func ("/input/joined-streams", test_joined_streams);
  g_test_add_func ("/input/cut-stream-keeps-its-start", test_cut_stream_keeps_its_start);
  g_test_add_func ("/input/archive-without-a-trace", test_archive_without_a_trace);
  g_test_add_func ("/input/nesting-is-limited", test_nesting_is_limited);
  g_test_add_func ("/input/names-in-a-zip-need-no-locale", test_names_in_a_zip_need_no_locale);

  return g_test_run ();
}
