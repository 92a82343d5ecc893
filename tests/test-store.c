/* SPDX-License-Identifier: MIT */

/* Packed blocks, the index of event types, schemas and stacks. */

#include "base/weft-radix-sort.h"
#include "base/weft-scan.h"
#include "model/weft-events.h"
#include "model/weft-schema.h"
#include "model/weft-stack.h"
#include "store/weft-packed-column.h"
#include "weft-block-check.h"

#include "weft-test.h"

static void
test_blocks_give_back_their_rows (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  char script[4000];

  for (guint round = 0; round < 400; round++)
    {
      for (gsize i = 0; i < sizeof script; i++)
        script[i] = (char) g_rand_int (rand);
      weft_check_blocks ((WeftText){ script, (gsize) g_rand_int_range (rand, 0, sizeof script) });
    }
}

static void
test_a_block_keeps_only_the_bits_that_vary (void)
{
  guint64 rows[WEFT_BLOCK_ROWS][2];
  const WeftBlock *block;
  WeftArena arena;

  for (guint64 i = 0; i < WEFT_BLOCK_ROWS; i++)
    {
      rows[i][0] = 5000000000 + 8 * i;
      rows[i][1] = i % 3 == 0 ? G_MAXUINT64 : i % 2;
    }
  g_assert_true (weft_arena_init (&arena, NULL));
  block = weft_arena_at (
      &arena, weft_block_pack (&arena, &(WeftRowLayout){ 2, { 0, 1 } }, rows[0], WEFT_BLOCK_ROWS));
  g_assert_cmpuint (block->widths[0], ==, 7);
  g_assert_cmpuint (block->widths[1], ==, 2);
  weft_arena_clear (&arena);
}

typedef struct
{
  WeftArena arena;
  WeftPackedColumn columns[2];
} Growing;

#define N_GROWING_ROWS 30000

static gpointer
read_newest_rows (gpointer data)
{
  const Growing *self = data;

  for (guint64 length = 0, row[2]; length < N_GROWING_ROWS;)
    {
      length = weft_packed_column_length (&self->columns[0]);
      for (guint64 i = length - MIN (length, 200); i < length; i += 7)
        {
          weft_packed_column_read (&self->arena, &self->columns[0], 2, i, row);
          g_assert_cmpuint (row[0], ==, i);
          g_assert_cmpuint (row[1], ==, i * i);
        }
    }
  return NULL;
}

/* The second column takes over the rings that the first gives up. */
static void
test_rows_are_read_while_they_are_packed (void)
{
  static const WeftRowLayout layout = { 2 };
  Growing growing = { 0 };
  GThread *reader;

  g_assert_true (weft_arena_init (&growing.arena, NULL));
  reader = g_thread_new ("reader", read_newest_rows, &growing);
  for (guint64 i = 0; i < N_GROWING_ROWS; i++)
    for (guint64 which = 0; which < 2; which++)
      {
        weft_packed_column_append (&growing.arena, &growing.columns[which], &layout,
                                   (guint64[]){ i, i * i + which });
        if (i % 101 == which)
          weft_packed_column_close (&growing.arena, &growing.columns[which], &layout);
      }
  g_thread_join (reader);
  weft_arena_clear (&growing.arena);
}

static void
test_radix_sort_is_stable (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  WeftSortItem items[1000], spare[G_N_ELEMENTS (items)];
  guint32 keys[G_N_ELEMENTS (items)];

  for (guint bits = 0; bits <= 32; bits++)
    {
      guint32 largest = (guint32) (((guint64) 1 << bits) - 1);
      guint32 n = (guint32) g_rand_int_range (rand, 0, G_N_ELEMENTS (items));
      const WeftSortItem *sorted;

      for (guint32 i = 0; i < n; i++)
        items[i] = (WeftSortItem){ keys[i] = g_rand_int (rand) & largest, i };
      sorted = weft_radix_sort (items, spare, n, largest);
      for (guint32 i = 0; i < n; i++)
        {
          g_assert_cmpuint (sorted[i].key, ==, keys[sorted[i].value]);
          g_assert_true (
              i == 0 || sorted[i - 1].key < sorted[i].key
              || (sorted[i - 1].key == sorted[i].key && sorted[i - 1].value < sorted[i].value));
        }
    }
}

static void
test_scanning_agrees_with_the_c_library (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();

  for (guint round = 0; round < 3000; round++)
    {
      static const char common[] = "0123456789 ", rare[] = ":/\xb0\xfa-";
      char text[49] = "", eight[9] = "";
      gint32 n_common = g_rand_int_range (rand, 1, sizeof common);
      guint64 value;
      guint n_digits;

      for (gsize i = 0; i + 1 < sizeof text; i++)
        text[i] = *(g_rand_int_range (rand, 0, 15) == 0
                        ? &rare[g_rand_int_range (rand, 0, sizeof rare - 1)]
                        : &common[g_rand_int_range (rand, 0, n_common)]);
      g_assert_true (weft_scan_bytes (text, text + 48, FALSE, ':', '-', '\xfa')
                     == text + strcspn (text, ":-\xfa"));
      g_assert_true (weft_scan_bytes (text, text + 48, TRUE, '0', '1', '1')
                     == text + strspn (text, "01"));

      memcpy (eight, text, 8);
      n_digits = weft_scan_eight_digits (text, &value);
      g_assert_cmpuint (n_digits, ==, strspn (eight, "0123456789"));
      if (n_digits > 0)
        g_assert_cmpuint (value, ==, g_ascii_strtoull (eight, NULL, 10));
    }
}

static void
assert_index_equals_scan (const WeftTrace *trace, guint type, WeftRange range)
{
  WeftEventIter iter = weft_event_iter (trace, type, range);

  for (guint64 i = 0; i < weft_trace_count_events (trace); i++)
    {
      WeftEvent event = weft_trace_get_event (trace, i);

      if (event.type != type || event.time < range.start || event.time > range.end)
        continue;
      g_assert_true (weft_event_iter_next (&iter));
      g_assert_cmpuint (iter.index, ==, i);
      g_assert_cmpuint (iter.event.place, ==, event.place);
    }
  g_assert_false (weft_event_iter_next (&iter));
}

static void
test_the_index_finds_each_type (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (WeftTrace) trace = weft_test_load ("forms-v7-zstd.dat");
  gint32 n_events = (gint32) weft_trace_count_events (trace);

  for (guint type = 0; type <= weft_trace_count_event_types (trace); type++)
    {
      gint32 first = g_rand_int_range (rand, 0, n_events);
      gint32 last = g_rand_int_range (rand, first, n_events);

      assert_index_equals_scan (trace, type, WEFT_RANGE_ALL);
      assert_index_equals_scan (trace, type,
                                (WeftRange){ weft_trace_get_event (trace, (guint64) first).time,
                                             weft_trace_get_event (trace, (guint64) last).time });
    }
}

/* "#" marks a number. */
static char *
dup_schema (WeftTrace *trace, const char *type)
{
  g_autoptr (WeftSchema) schema =
      weft_trace_ref_schema (trace, weft_trace_find_event_type (trace, type), NULL, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < schema->fields->len; i++)
    {
      const WeftSchemaField *field = schema->fields->pdata[i];

      g_string_append_printf (text, "%s%.*s%s", i > 0 ? " " : "", (int) field->name.length,
                              field->name.data, field->is_number ? "#" : "");
    }
  return g_string_free (text, FALSE);
}

static void
test_every_format_has_the_same_schema (void)
{
  const char *expected = "comm pid# prio# target_cpu#";

  for (const char *const *name =
           (const char *const[]){ "forms-default.txt.zst", "forms-v6.dat.zst", "forms-v7-zstd.dat",
                                  "forms-tracefs.tar.gz", NULL };
       *name != NULL; name++)
    {
      g_autoptr (WeftTrace) trace = weft_test_load (*name);

      weft_assert_text (dup_schema (trace, "sched_waking"), expected);
      weft_assert_text (dup_schema (trace, "no_such_event"), "");
    }
}

static void
test_a_schema_of_text_comes_from_all_events (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (EVENT ("100", "fan: speed=1 mode=2"),
                            EVENT ("200", "fan: speed=2.5 mode=auto load={1 2}"), NULL);

  weft_assert_text (dup_schema (trace, "fan"), "speed# mode load0# load1#");
}

#define STACK(time, frames) EVENT (time, "<stack trace>") frames

static void
test_stacks_share_their_frames (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      STACK ("100", " => schedule\n => read\n => entry\n"), EVENT ("150", "fan: speed=1"),
      STACK ("200", " => schedule\n => poll\n => entry\n"),
      STACK ("300", " => schedule\n => read\n => entry\n"), NULL);
  WeftFrameId first = weft_trace_find_stack (trace, 0)->innermost[WEFT_STACK_KERNEL];
  WeftFrame frame = weft_trace_get_frame (trace, first);

  g_assert_cmpuint (weft_trace_count_stacks (trace), ==, 3);
  g_assert_cmpuint (weft_trace_count_frames (trace), ==, 5);
  g_assert_null (weft_trace_find_stack (trace, 1));
  g_assert_cmpuint (weft_trace_find_stack (trace, 2)->innermost[WEFT_STACK_KERNEL], !=, first);
  g_assert_cmpuint (weft_trace_find_stack (trace, 3)->innermost[WEFT_STACK_KERNEL], ==, first);
  g_assert_cmpstr (frame.name, ==, "schedule");
  g_assert_cmpstr (weft_trace_get_frame (trace, frame.caller).name, ==, "read");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/store/blocks-give-back-their-rows", test_blocks_give_back_their_rows);
  g_test_add_func ("/store/a-block-keeps-only-the-bits-that-vary",
                   test_a_block_keeps_only_the_bits_that_vary);
  g_test_add_func ("/store/rows-are-read-while-they-are-packed",
                   test_rows_are_read_while_they_are_packed);
  g_test_add_func ("/store/radix-sort-is-stable", test_radix_sort_is_stable);
  g_test_add_func ("/store/scanning-agrees-with-the-c-library",
                   test_scanning_agrees_with_the_c_library);
  g_test_add_func ("/store/the-index-finds-each-type", test_the_index_finds_each_type);
  g_test_add_func ("/store/every-format-has-the-same-schema",
                   test_every_format_has_the_same_schema);
  g_test_add_func ("/store/a-schema-of-text-comes-from-all-events",
                   test_a_schema_of_text_comes_from_all_events);
  g_test_add_func ("/store/stacks-share-their-frames", test_stacks_share_their_frames);

  return g_test_run ();
}
