/* SPDX-License-Identifier: MIT */

#include "weft-fuzz-targets.h"

#include "base/weft-scratch.h"
#include "import/loader/weft-cache.h"
#include "notes/weft-sent-notes.h"
#include "notes/weft-view-notes.h"
#include "query/weft-table-writer.h"
#include "weft-block-check.h"
#include "weft-exercise.h"
#include "weft-fuzz-symbols.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define PART_MARK "\n@@@@\n"

/* What the notes and the cache are about. */
static const char small_trace[] =
    "a-7 [000] d..2 1.000: sched_switch: prev_comm=i prev_pid=0 prev_prio=120 prev_state=R ==> "
    "next_comm=a next_pid=7 next_prio=120\n"
    "a-7 [000] .... 1.001: tracing_mark_write: B|7|frame 1\n"
    "a-7 [000] .... 1.002: tracing_mark_write: C|7|queue|3\n"
    "a-7 [000] d..3 1.003: sched_waking: comm=b pid=8 prio=100 target_cpu=000\n"
    "a-7 [000] .... 1.020: tracing_mark_write: E|7\n"
    "a-7 [000] d..2 1.021: sched_switch: prev_comm=a prev_pid=7 prev_prio=120 prev_state=D ==> "
    "next_comm=b next_pid=8 next_prio=100\n"
    "b-8 [000] d..2 1.030: cpu_frequency: state=800000 cpu_id=0\n";

/* It has none of the disk's delays, and the same name each time. */
static GFile *
hold (WeftText content)
{
  static int fd = -1;
  g_autofree char *path =
      weft_dup_path_of_descriptor (fd = fd >= 0 ? fd : memfd_create ("input", MFD_CLOEXEC));

  g_assert_no_errno (ftruncate (fd, 0));
  g_assert_cmpint (pwrite (fd, content.data, content.length, 0), ==, content.length);
  return g_file_new_for_path (path);
}

/* Small batches bring their seams into small inputs. */
static WeftTrace *
load (GFile *file)
{
  return weft_load (file, &(WeftLoadOptions){ .read.batch_size = 1024, .n_threads = 1 }, NULL,
                    NULL);
}

/* As the window does when it opens a trace with them. */
static void
apply_notes (WeftTrace *trace, const WeftNotes *notes)
{
  g_autoptr (GArray) pins = g_array_new (FALSE, FALSE, sizeof (WeftTrackId));

  weft_notes_find_pins (notes, trace, pins, NULL);
  weft_notes_find_selection (notes, trace, NULL);
  g_array_unref (weft_notes_find_gathered (notes, trace));
  weft_exercise (trace, notes);
}

/* The format is found from the content, so the targets of files differ in their seeds. */
static void
fuzz_file (WeftText input)
{
  g_autoptr (GFile) file = hold (input);
  g_autoptr (WeftTrace) trace = load (file);
  g_autoptr (WeftNotes) notes = trace != NULL ? weft_trace_dup_included_notes (trace, NULL) : NULL;

  if (notes != NULL)
    apply_notes (trace, notes);
  else if (trace != NULL)
    weft_exercise (trace, NULL);
}

/* The input is the files of a folder, which lets each grow and shrink. */
static void
fuzz_folder (WeftText input, const char *title, const char *const *names)
{
  g_autoptr (GFile) folder = g_file_new_build_filename (g_get_user_cache_dir (), title, NULL);
  g_autoptr (WeftTrace) trace = NULL;

  for (gsize i = 0; names[i] != NULL; i++)
    {
      g_autofree char *path = g_build_filename (g_file_peek_path (folder), names[i], NULL);
      g_autofree char *parent = g_path_get_dirname (path);
      const char *mark = weft_text_find (input, PART_MARK);
      gsize length = mark != NULL ? (gsize) (mark - input.data) : input.length;

      g_mkdir_with_parents (parent, 0700);
      g_assert_true (g_file_set_contents_full (path, input.data, (gssize) length,
                                               G_FILE_SET_CONTENTS_NONE, 0600, NULL));
      input = weft_text_after (input, MIN (length + strlen (PART_MARK), input.length));
    }
  if ((trace = load (folder)) != NULL)
    weft_exercise (trace, NULL);
}

static void
fuzz_notes (WeftText input)
{
  g_autoptr (GFile) file = hold (weft_text_of (small_trace));
  g_autoptr (WeftNotes) notes = weft_notes_parse (input, NULL), again = NULL;
  g_autoptr (WeftTrace) trace = notes != NULL ? load (file) : NULL;
  g_autofree char *saved = NULL;

  if (notes == NULL)
    return;
  apply_notes (trace, notes);

  /* What was opened and saved must open again. */
  saved = weft_notes_to_string (notes);
  again = weft_notes_parse (weft_text_of (saved), NULL);
  g_assert_nonnull (again);
}

static char *
dup_answers (const WeftTrace *trace)
{
  char *text = NULL;
  gsize size;
  FILE *out = open_memstream (&text, &size);

  for (const WeftTable *const *table = weft_table_list (); *table != NULL; table++)
    weft_table_write (*table, trace, &WEFT_FILTER_ALL, WEFT_OUTPUT_CSV, out, NULL);
  fclose (out);
  return text;
}

/* Each four bytes of the input are a place, counted from the end, and what to put there. A last odd
 * byte cuts the file. */
static void
damage_cache (WeftText input)
{
  g_autofree char *folder = weft_dup_cache_folder ();
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autofree char *path = g_build_filename (folder, g_dir_read_name (dir), NULL);
  int fd = g_chmod (path, 0600) == 0 ? open (path, O_WRONLY | O_CLOEXEC) : -1;
  off_t size = lseek (fd, 0, SEEK_END);

  for (; input.length >= 4; input = weft_text_after (input, 4))
    {
      const guchar *edit = (const guchar *) input.data;

      g_assert_cmpint (
          pwrite (fd, edit + 3, 1, size - 1 - (edit[0] << 16 | edit[1] << 8 | edit[2]) % size), ==,
          1);
    }
  if (input.length == 1)
    g_assert_no_errno (ftruncate (fd, size * (guchar) input.data[0] / 256));
  close (fd);
}

static void
fuzz_cache (WeftText input)
{
  g_autoptr (GFile) file = hold (weft_text_of (small_trace));
  WeftCacheRules rules = { 0, G_MAXUINT32 };
  g_autoptr (WeftCacheEntry) entry = NULL, unwritten = NULL;
  g_autoptr (WeftTrace) first = NULL, second = NULL;
  g_autoptr (WeftTrace) open_meanwhile = NULL;
  g_autofree char *expected = NULL, *actual = NULL, *kept = NULL;

  weft_cache_trim (0);
  first = weft_cache_load (file, &(WeftLoadOptions){ .n_threads = 1 }, rules, &entry, NULL, NULL);
  g_assert_true (weft_cache_entry_write (entry, NULL));
  open_meanwhile =
      weft_cache_load (file, &(WeftLoadOptions){ .n_threads = 1 }, rules, &unwritten, NULL, NULL);
  damage_cache (input);
  second =
      weft_cache_load (file, &(WeftLoadOptions){ .n_threads = 1 }, rules, &unwritten, NULL, NULL);
  weft_exercise (second, NULL);

  expected = dup_answers (first);
  actual = dup_answers (second);
  kept = dup_answers (open_meanwhile);
  g_assert_true (g_str_equal (actual, expected));
  g_assert_true (g_str_equal (kept, expected));
}

void
weft_fuzz (const char *name, WeftText input)
{
  if (g_str_equal (name, "pages"))
    fuzz_folder (input, name,
                 WEFT_LIST (char, "events/a/b/format", "events/header_page", "printk_formats",
                            "saved_cmdlines", "per_cpu/cpu0/stats", "per_cpu/cpu0/trace_pipe_raw"));
  else if (g_str_equal (name, "ctf"))
    fuzz_folder (
        input, name,
        WEFT_LIST (char, "kernel/metadata", "kernel/a_0", "kernel/a_1", "ust/metadata", "ust/a_0"));
  else if (g_str_equal (name, "notes"))
    fuzz_notes (input);
  else if (g_str_equal (name, "cache"))
    fuzz_cache (input);
  else if (g_str_equal (name, "symbols"))
    weft_fuzz_symbols (input);
  else if (g_str_equal (name, "blocks"))
    weft_check_blocks (input);
  else
    fuzz_file (input);
}
