/* SPDX-License-Identifier: MIT */

#include "base/weft-error.h"
#include "base/weft-heap.h"
#include "base/weft-memory.h"
#include "base/weft-save.h"
#include "base/weft-scratch.h"
#include "weft-test.h"

static void
test_column_items_stay (void)
{
  const gint64 n = 100000;
  WeftColumn column = { 0 }, other = { 0 };
  const gint64 *first = NULL;
  WeftArena arena;

  g_assert_true (weft_arena_init (&arena, NULL));
  for (gint64 i = 0; i < n; i++)
    {
      weft_column_append (&arena, &column, gint64, i * 2);
      weft_column_append (&arena, &other, guint8, 0xff);
      if (i == 0)
        first = weft_column_get (&arena, &column, gint64, 0);
    }

  g_assert_true (first == weft_column_get (&arena, &column, gint64, 0));
  for (gint64 i = 0; i < n; i++)
    g_assert_cmpint (*weft_column_get (&arena, &column, gint64, i), ==, i * 2);
  g_assert_cmpuint (weft_column_count_below (&arena, &column, n, sizeof (gint64), 501), ==, 251);
  g_assert_cmpuint (arena.used, <, n * 9 * 5 / 4 + 4096);
  weft_arena_clear (&arena);
}

/* Far enough for the older pages to be unmapped, which must spare those in memory. */
static void
test_arena_on_disk_keeps_its_bytes (void)
{
  const gsize step = 1 << 20, n_steps = 400, n_in_memory = 40;
  WeftArena arena;

  g_assert_true (weft_arena_init (&arena, NULL));
  arena.spill = weft_open_unnamed_file (NULL);
  for (gsize i = 0; i < n_steps; i++)
    {
      arena.has_spilled = i >= n_in_memory;
      g_assert_true (weft_arena_make_room (&arena, NULL));
      *(gsize *) weft_arena_at (&arena, weft_arena_alloc (&arena, step)) = i + 1;
    }

  g_assert_cmpuint (arena.in_memory, >, 0);
  g_assert_cmpuint (arena.in_memory, <, n_in_memory * step);
  g_assert_cmpuint (arena.let_go, >, arena.in_memory);
  for (gsize i = 0; i < n_steps; i++)
    g_assert_cmpuint (*(gsize *) weft_arena_at (&arena, i * step), ==, i + 1);
  weft_arena_clear (&arena);
}

static void
test_arena_can_be_moved (void)
{
  WeftArena arena, moved;
  WeftColumn *column;

  g_assert_true (weft_arena_init (&arena, NULL));
  column = weft_arena_at (&arena, weft_arena_alloc (&arena, sizeof *column));
  for (gint64 i = 0; i < 1000; i++)
    weft_column_append (&arena, column, gint64, i);

  moved = (WeftArena){ .base = g_memdup2 (arena.base, arena.used) };
  weft_arena_clear (&arena);
  g_assert_cmpint (*weft_column_get (&moved, weft_arena_at (&moved, 0), gint64, 999), ==, 999);
  g_free (moved.base);
}

static void
test_string_pool (void)
{
  WeftColumn strings = { 0 };
  WeftStringPool *pool;
  WeftArena arena;

  g_assert_true (weft_arena_init (&arena, NULL));
  pool = weft_string_pool_new (&arena, &strings);
  for (guint i = 0; i < 4000; i++)
    g_assert_cmpuint (
        weft_string_pool_intern (pool, weft_text_of (weft_format_count (i % 2000).text)), ==,
        i % 2000 + 1);

  g_assert_cmpstr (weft_string_get (&arena, &strings, 43), ==, "42");
  g_assert_cmpstr (weft_string_get (&arena, &strings,
                                    weft_string_pool_intern (pool, (WeftText){ "a\xff\0z", 4 })),
                   ==, "a\uFFFD\uFFFDz");
  g_assert_null (
      weft_string_get (&arena, &strings, weft_string_pool_intern (pool, (WeftText){ 0 })));
  weft_string_pool_free (pool);
  weft_arena_clear (&arena);
}

static void
test_heap_is_stable (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  WeftHeapEntry last = { -1 };
  WeftHeap heap = { 0 };

  for (guint i = 0; i < 1000; i++)
    weft_heap_push (&heap, (WeftHeapEntry){ g_rand_int_range (rand, 0, 50), i });
  for (guint i = 0; i < 1000; i++)
    {
      g_assert_true (weft_heap_entry_precedes (&last, &heap.entries[0]));
      last = heap.entries[0];
      weft_heap_pop (&heap);
    }
  g_assert_cmpuint (heap.length, ==, 0);
  weft_heap_clear (&heap);
}

static void
test_format_duration (void)
{
  static const struct
  {
    gint64 duration;
    const char *text;
  } cases[] = {
    { 0, "0 ns" },
    { 999, "999 ns" },
    { 1000, "1.00 µs" },
    { 53249000, "53.2 ms" },
    { 999600, "1.00 ms" },
    { 2732065000, "2.73 s" },
    { 119 * WEFT_SECOND, "119 s" },
    { 620 * WEFT_SECOND, "10 min 20 s" },
    { 125 * WEFT_MINUTE, "2 h 5 min" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    weft_assert_text (
        g_strdup (weft_format_duration (cases[i].duration, WEFT_CLOCK_NANOSECONDS).text),
        cases[i].text);
  weft_assert_text (g_strdup (weft_format_duration (3000, WEFT_CLOCK_TICKS).text), "3000 ticks");
  weft_assert_text (g_strdup (weft_format_time (1700000000000000001, WEFT_CLOCK_NANOSECONDS).text),
                    "1700000000.000000001 s");
}

static void
test_parse_time (void)
{
  static const struct
  {
    const char *text;
    gint64 time;
  } good[] = {
    { "3466292000", 3466292000 },  { "3.466292s", 3466292000 },
    { " 3.466292: ", 3466292000 }, { "+20ms", 20000007 },
    { "+1.5 µs", 1507 },           { "+5", 12 },
    { "2min", 2 * WEFT_MINUTE },   { "1700000000.000000001 s", 1700000000000000001 },
  };
  static const char *const bad[] = {
    "", "soon", "-1", "1.5x", "+", "99999999999999999999", "9999999999h", "1,5s"
  };
  gint64 time;

  for (gsize i = 0; i < G_N_ELEMENTS (good); i++)
    {
      g_assert_true (weft_parse_time (good[i].text, 7, WEFT_CLOCK_NANOSECONDS, &time, NULL));
      g_assert_cmpint (time, ==, good[i].time);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (bad); i++)
    {
      g_autoptr (GError) error = NULL;

      weft_parse_time (bad[i], 0, WEFT_CLOCK_NANOSECONDS, &time, &error);
      g_assert_error (error, WEFT_ERROR, WEFT_ERROR_USAGE);
    }
  g_assert_false (weft_parse_time ("+20ms", 0, WEFT_CLOCK_TICKS, &time, NULL));
}

static gboolean
write_word (FILE *out, gpointer word, GError **error)
{
  fputs (word != NULL ? word : "half", out);
  fflush (out);
  return word != NULL || weft_fail (error, WEFT_ERROR_USAGE, "no word");
}

static void
test_a_failed_save_harms_nothing (void)
{
  g_autoptr (GFile) file = g_file_new_build_filename (weft_test_get_folder (), "saved", NULL);
  char *text = NULL;

  g_assert_false (weft_save (file, write_word, NULL, NULL, NULL));
  g_assert_false (g_file_query_exists (file, NULL));
  g_assert_true (weft_save (file, write_word, (gpointer) "whole", NULL, NULL));
  g_assert_false (weft_save (file, write_word, NULL, NULL, NULL));
  g_assert_true (g_file_load_contents (file, NULL, &text, NULL, NULL, NULL));
  weft_assert_text (text, "whole");
}

static void
put_file (const char *name, const char *content)
{
  g_autofree char *path = g_build_filename (weft_test_get_folder (), name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (g_file_set_contents (path, content, -1, NULL));
}

static void
test_the_lowest_cgroup_limit_counts (void)
{
  const char *root = weft_test_get_folder ();

  g_assert_cmpuint (weft_read_cgroup_limit (root), ==, G_MAXUINT64);

  put_file ("proc/self/cgroup", "0::/user.slice/app.scope\n");
  put_file ("sys/fs/cgroup/user.slice/app.scope/memory.max", "max\n");
  g_assert_cmpuint (weft_read_cgroup_limit (root), ==, G_MAXUINT64);
  put_file ("sys/fs/cgroup/user.slice/memory.max", "3000\n");
  g_assert_cmpuint (weft_read_cgroup_limit (root), ==, 3000);

  /* Version 1 in a container, where the group is the top of the mount. */
  put_file ("proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/1f3a\n");
  put_file ("sys/fs/cgroup/memory/memory.limit_in_bytes", "2000\n");
  g_assert_cmpuint (weft_read_cgroup_limit (root), ==, 2000);
}

static void
test_long_text_is_shortened (void)
{
  g_autofree char *lines = g_strnfill (1000, '\n');

  weft_assert_text (weft_shorten (g_strdup ("ééé"), 3), "ééé");
  weft_assert_text (weft_shorten (g_strdup ("éééé\nab\nabcd"), 3), "ééé…\nab\nabc…");
  lines = weft_shorten (lines, 3);
  g_assert_cmpuint (strlen (lines), ==, 200 + strlen ("…"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/base/column-items-stay", test_column_items_stay);
  g_test_add_func ("/base/arena-on-disk-keeps-its-bytes", test_arena_on_disk_keeps_its_bytes);
  g_test_add_func ("/base/arena-can-be-moved", test_arena_can_be_moved);
  g_test_add_func ("/base/string-pool", test_string_pool);
  g_test_add_func ("/base/heap-is-stable", test_heap_is_stable);
  g_test_add_func ("/base/format-duration", test_format_duration);
  g_test_add_func ("/base/parse-time", test_parse_time);
  g_test_add_func ("/base/a-failed-save-harms-nothing", test_a_failed_save_harms_nothing);
  g_test_add_func ("/base/the-lowest-cgroup-limit-counts", test_the_lowest_cgroup_limit_counts);
  g_test_add_func ("/base/long-text-is-shortened", test_long_text_is_shortened);

  return g_test_run ();
}
