/* SPDX-License-Identifier: MIT */

/* Traces that are kept and mapped back. */

#include "base/weft-cancel.h"
#include "base/weft-error.h"
#include "base/weft-scratch.h"
#include "export/weft-conversion.h"
#include "import/loader/weft-cache.h"
#include "model/weft-trace-private.h"
#include "query/weft-table-model.h"
#include "query/weft-table-writer.h"
#include "weft-simulator.h"
#include "weft-test.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define ALWAYS ((WeftCacheRules){ 0, G_MAXUINT32 })

static gboolean
is_from_cache (const WeftTrace *trace)
{
  return trace->arena.image != NULL;
}

static WeftTrace *
load_with (GFile *file, const WeftLoadOptions *options, WeftCacheRules rules)
{
  g_autoptr (WeftCacheEntry) entry = NULL;
  WeftTrace *trace = weft_cache_load (file, options, rules, &entry, NULL, NULL);

  g_assert_nonnull (trace);
  g_assert_true (entry == NULL || weft_cache_entry_write (entry, NULL));
  return trace;
}

static WeftTrace *
load (GFile *file)
{
  return load_with (file, &(WeftLoadOptions){ 0 }, ALWAYS);
}

static gboolean
opens_from_cache (GFile *file)
{
  g_autoptr (WeftTrace) trace = load (file);

  return is_from_cache (trace);
}

static GFile *
simulate (const char *name, guint n_events)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autofree char *text = weft_simulate (rand, (WeftSimulation){ 4, 30, n_events, .untidy = TRUE });

  return weft_test_write (name, weft_text_of (text));
}

static int
open_only_entry (void)
{
  g_autofree char *folder = weft_dup_cache_folder ();
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autofree char *path = g_build_filename (folder, g_dir_read_name (dir), NULL);

  g_assert_null (g_dir_read_name (dir));
  g_assert_no_errno (g_chmod (path, 0600));
  return open (path, O_RDWR | O_CLOEXEC);
}

static void
assert_same_answers (const WeftTrace *a, const WeftTrace *b)
{
  g_autofree char *problems = weft_test_dup_problems (a);

  weft_assert_same_history (a, b);
  weft_assert_problems (b, problems);
  g_assert_cmpstr (weft_trace_get_fingerprint (a), ==, weft_trace_get_fingerprint (b));
  for (guint64 i = 0; i < weft_trace_count_events (a); i += 37)
    {
      WeftEvent event = weft_trace_get_event (a, i);
      g_autofree char *text = weft_trace_dup_event_text (a, &event, NULL);

      g_assert_nonnull (text);
      weft_assert_text (weft_trace_dup_event_text (b, &event, NULL), text);
    }
}

static void
flip_a_bit (int fd, off_t place)
{
  guchar byte;

  g_assert_cmpint (pread (fd, &byte, 1, place), ==, 1);
  byte ^= 0x10;
  g_assert_cmpint (pwrite (fd, &byte, 1, place), ==, 1);
}

static void
assert_comes_back (GFile *file)
{
  g_autoptr (WeftTrace) first = load (file), second = load (file), rebuilt = NULL;
  int fd = open_only_entry ();

  g_assert_false (is_from_cache (first));
  g_assert_true (is_from_cache (second));
  flip_a_bit (fd, lseek (fd, 0, SEEK_END) / 2);
  close (fd);
  assert_same_answers (first, second);

  rebuilt = load (file);
  g_assert_false (is_from_cache (rebuilt));
  assert_same_answers (first, rebuilt);
  g_assert_true (opens_from_cache (file));
  weft_cache_trim (0);
}

static void
test_every_format_comes_back_whole_or_damaged (void)
{
  g_autoptr (WeftTrace) recorded = weft_test_load ("forms-v6.dat.zst");

  for (const char *const *name =
           (const char *const[]){ "forms-default.txt.zst", "forms-v7-zstd.dat",
                                  "forms-tracefs.tar.gz", "lost-pipe.txt.zst", NULL };
       *name != NULL; name++)
    {
      g_autoptr (GFile) file = weft_test_find (*name);

      assert_comes_back (file);
    }
  for (WeftConversionFormat format = WEFT_AS_CHROME_JSON; format <= WEFT_AS_PERFETTO; format++)
    {
      g_autoptr (GFile) file = weft_test_write ("export", weft_text_of (""));
      g_autoptr (GFile) input = weft_test_find ("forms-v6.dat.zst");

      g_ptr_array_unref (weft_conversion_save (
          &(WeftConversion){ recorded, &WEFT_FILTER_ALL, .format = format }, file, input, NULL));
      assert_comes_back (file);
    }
}

static void
test_tasks_and_dtrace_come_back (void)
{
  for (const char *const *name =
           (const char *const[]){ "simulated-ffrt.tar.gz", "simulated-dtrace.tar.gz", NULL };
       *name != NULL; name++)
    {
      g_autoptr (GFile) archive = weft_test_find (*name);
      g_autoptr (GFile) file = weft_test_write ("log", weft_text_of (""));
      g_autofree char *command = g_strdup_printf (
          "a='%s'; tar -xOf \"$a\" $(tar -tf \"$a\" | grep -v -e json -e '/$' | head -1) > log",
          g_file_peek_path (archive));
      g_auto (WeftOutcome) outcome = weft_test_shell (command);

      g_assert_cmpint (outcome.status, ==, 0);
      assert_comes_back (file);
    }
}

static void
test_a_stale_entry_is_not_used (void)
{
  g_autoptr (GFile) file = simulate ("trace", 500);
  g_autoptr (WeftTrace) in_latin = NULL;
  int fd = open (g_file_peek_path (file), O_WRONLY | O_CLOEXEC);
  struct timespec times[2] = { { 5 }, { 5 } };

  g_assert_false (opens_from_cache (file));
  g_assert_true (opens_from_cache (file));
  in_latin = load_with (file, &(WeftLoadOptions){ .read.encoding = "ISO-8859-1" }, ALWAYS);
  g_assert_false (is_from_cache (in_latin));

  g_assert_no_errno (futimens (fd, times));
  g_assert_false (opens_from_cache (file));
  g_assert_cmpint (pwrite (fd, "#", 1, 1000), ==, 1);
  g_assert_no_errno (futimens (fd, times));
  g_assert_false (opens_from_cache (file));
  close (fd);
}

static void
test_a_cut_entry_is_rebuilt (void)
{
  g_autoptr (GFile) file = simulate ("trace", 5000);

  for (int eighths = 0; eighths < 8; eighths++)
    {
      int fd;

      g_assert_false (opens_from_cache (file));
      fd = open_only_entry ();
      g_assert_no_errno (ftruncate (fd, lseek (fd, 0, SEEK_END) * eighths / 8));
      close (fd);
    }
}

static void
test_any_flipped_bit_is_seen (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (GFile) file = simulate ("trace", 500);

  for (int round = 0; round < 30; round++)
    {
      int fd;
      gint32 size;

      g_assert_false (opens_from_cache (file));
      fd = open_only_entry ();
      size = (gint32) lseek (fd, 0, SEEK_END);
      flip_a_bit (fd, round < 16 ? size - 1 - round : g_rand_int_range (rand, 0, size));
      close (fd);
    }
}

/* Once with a writer that comes later, and once with one that is there already. */
static void
test_an_open_entry_may_be_cut (void)
{
  g_autoptr (GFile) file = simulate ("trace", 5000);

  for (int is_early = 0; is_early < 2; is_early++)
    {
      g_autoptr (WeftTrace) first = load (file), mapped = NULL;
      int fd = is_early ? open_only_entry () : -1;

      mapped = load (file);
      g_assert_true (is_from_cache (mapped));
      fd = is_early ? fd : open_only_entry ();
      g_assert_no_errno (ftruncate (fd, 0));
      close (fd);
      assert_same_answers (first, mapped);
    }
}

static void
test_quick_and_cancelled_loads_are_not_kept (void)
{
  g_autoptr (GFile) file = simulate ("trace", 500);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (WeftTrace) quick = load_with (file, &(WeftLoadOptions){ 0 },
                                           (WeftCacheRules){ G_TIME_SPAN_HOUR, G_MAXUINT32 }),
                        cancelled = NULL;
  WeftCacheEntry *entry = NULL;

  g_assert_false (is_from_cache (quick));
  g_assert_cmpuint (weft_cache_trim (G_MAXUINT64), ==, 0);
  g_cancellable_cancel (cancellable);
  cancelled = weft_cache_load (file, &(WeftLoadOptions){ 0 }, ALWAYS, &entry, cancellable, NULL);
  g_assert_nonnull (cancelled);
  g_assert_null (entry);
}

static void
test_the_oldest_makes_room (void)
{
  g_autoptr (GFile) a = simulate ("a", 500), b = simulate ("b", 501), c = simulate ("c", 502);
  g_autoptr (WeftTrace) third = NULL;

  g_assert_false (opens_from_cache (a));
  g_assert_false (opens_from_cache (b));
  /* The times of files are coarse. */
  g_usleep (30 * G_TIME_SPAN_MILLISECOND);
  g_assert_true (opens_from_cache (a));
  third =
      load_with (c, &(WeftLoadOptions){ 0 }, (WeftCacheRules){ 0, weft_cache_trim (G_MAXUINT64) });
  g_assert_false (is_from_cache (third));
  g_assert_true (opens_from_cache (c));
  g_assert_true (opens_from_cache (a));
  g_assert_false (opens_from_cache (b));
}

static void
test_the_file_may_go_or_change (void)
{
  g_autoptr (GFile) file = simulate ("trace", 500);
  g_autoptr (WeftTrace) first = load (file), deleted = load (file), rewritten = load (file);
  int fd = open (g_file_peek_path (file), O_WRONLY | O_CLOEXEC);
  WeftEvent event = weft_trace_get_event (first, 0);
  g_autoptr (GError) error = NULL;

  g_assert_true (g_file_delete (file, NULL, NULL));
  g_assert_cmpuint (weft_cache_trim (0), ==, 0);
  assert_same_answers (first, deleted);

  g_assert_no_errno (ftruncate (fd, 10));
  g_assert_null (weft_trace_dup_event_text (rewritten, &event, &error));
  g_assert_error (error, WEFT_ERROR, WEFT_ERROR_CHANGED);
  close (fd);
}

static void
test_unpacking_again_can_be_cancelled_or_fail (void)
{
  g_autoptr (GFile) file = weft_test_find ("forms-default.txt.zst");
  g_autoptr (WeftTrace) first = load (file), cancelled = load (file), full = load (file);
  WeftEvent event = weft_trace_get_event (first, weft_trace_count_events (first) - 1);
  g_autofree char *text = weft_trace_dup_event_text (first, &event, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  weft_test_limit_files (100000);
  g_assert_null (weft_trace_dup_event_text (full, &event, &error));
  weft_test_limit_files (RLIM_INFINITY);
  g_assert_nonnull (strstr (error->message, "Cannot write the unpacked trace"));
  g_clear_error (&error);

  g_cancellable_cancel (cancellable);
  {
    WEFT_CANCEL_SCOPE (cancellable);

    g_assert_null (weft_trace_dup_event_text (cancelled, &event, &error));
    g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  }
  weft_assert_text (weft_trace_dup_event_text (cancelled, &event, NULL), text);
}

static void
test_a_full_disk_is_only_an_error_of_the_entry (void)
{
  g_autoptr (GFile) file = simulate ("trace", 5000), older = simulate ("older", 5000);
  g_autoptr (WeftTrace) kept = load (older);
  guint64 size = weft_cache_trim (G_MAXUINT64);
  g_autoptr (WeftCacheEntry) entry = NULL;
  g_autoptr (WeftTrace) trace = weft_cache_load (
      file, &(WeftLoadOptions){ 0 }, (WeftCacheRules){ 0, size * 3 / 2 }, &entry, NULL, NULL);
  g_autoptr (GError) error = NULL;

  weft_test_limit_files (100000);
  g_assert_false (weft_cache_entry_write (entry, &error));
  weft_test_limit_files (RLIM_INFINITY);
  g_assert_nonnull (strstr (error->message, "cache folder"));
  g_assert_false (is_from_cache (kept));
  g_assert_cmpuint (weft_cache_trim (G_MAXUINT64), ==, size);
}

static void
test_two_writers_and_a_killed_one (void)
{
  g_autoptr (GFile) file = simulate ("trace", 50000);
  g_autoptr (WeftCacheEntry) entry = NULL;
  g_autoptr (WeftTrace) trace = weft_cache_load (file, &(WeftLoadOptions){ 0 }, ALWAYS, &entry,
                                                 NULL, NULL),
                        again = NULL;
  pid_t writers[3];
  int status;

  for (gsize i = 0; i < G_N_ELEMENTS (writers); i++)
    if ((writers[i] = fork ()) == 0)
      {
        if (i == 0)
          weft_test_die_writing (1000000);
        _exit (weft_cache_entry_write (entry, NULL) ? 0 : 1);
      }
  for (gsize i = 0; i < G_N_ELEMENTS (writers); i++)
    {
      g_assert_no_errno (waitpid (writers[i], &status, 0));
      g_assert_true (i == 0 ? WIFSIGNALED (status) : status == 0);
    }

  close (open_only_entry ());
  again = load (file);
  g_assert_true (is_from_cache (again));
  assert_same_answers (trace, again);
}

static void
test_an_edit_that_keeps_the_size_and_time_is_seen (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autofree char *text = weft_simulate (rand, (WeftSimulation){ 2, 5, 8000 });
  g_autoptr (GFile) file = weft_test_write ("trace", weft_text_of (text));

  g_assert_false (opens_from_cache (file));
  g_assert_true (opens_from_cache (file));
  /* The byte is between the first two samples of the fingerprint. */
  weft_assert_command ("cp -p trace old; sleep 0.02; printf _ | dd of=trace bs=1 seek=5000 "
                       "conv=notrunc status=none; "
                       "touch -r old trace",
                       0, "", "");
  g_assert_false (opens_from_cache (file));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/cache/every-format-comes-back-whole-or-damaged",
                   test_every_format_comes_back_whole_or_damaged);
  g_test_add_func ("/cache/tasks-and-dtrace-come-back", test_tasks_and_dtrace_come_back);
  g_test_add_func ("/cache/unpacking-again-can-be-cancelled-or-fail",
                   test_unpacking_again_can_be_cancelled_or_fail);
  g_test_add_func ("/cache/a-stale-entry-is-not-used", test_a_stale_entry_is_not_used);
  g_test_add_func ("/cache/a-cut-entry-is-rebuilt", test_a_cut_entry_is_rebuilt);
  g_test_add_func ("/cache/any-flipped-bit-is-seen", test_any_flipped_bit_is_seen);
  g_test_add_func ("/cache/an-open-entry-may-be-cut", test_an_open_entry_may_be_cut);
  g_test_add_func ("/cache/quick-and-cancelled-loads-are-not-kept",
                   test_quick_and_cancelled_loads_are_not_kept);
  g_test_add_func ("/cache/the-oldest-makes-room", test_the_oldest_makes_room);
  g_test_add_func ("/cache/the-file-may-go-or-change", test_the_file_may_go_or_change);
  g_test_add_func ("/cache/a-full-disk-is-only-an-error-of-the-entry",
                   test_a_full_disk_is_only_an_error_of_the_entry);
  g_test_add_func ("/cache/two-writers-and-a-killed-one", test_two_writers_and_a_killed_one);

  g_test_add_func ("/cache/an-edit-that-keeps-the-size-and-time-is-seen",
                   test_an_edit_that_keeps_the_size_and_time_is_seen);

  return g_test_run ();
}
