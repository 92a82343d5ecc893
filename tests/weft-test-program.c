/* SPDX-License-Identifier: MIT */

#include "weft-test-program.h"

#include <sys/utsname.h>

void
run_shell (const char *command)
{
  weft_assert_command (command, 0, "*", "*");
}

const char *
in_folder (const char *name)
{
  char *path = g_build_filename (weft_test_get_folder (), name, NULL);

  g_test_queue_free (path);
  return path;
}

void
copy_program (void)
{
  g_setenv ("PROGRAM",
            g_test_get_filename (G_TEST_BUILT, "..", "src", "import", "symbols",
                                 "test-symbols-program", NULL),
            TRUE);
  g_setenv ("PERF_BUILDID_DIR", in_folder ("perf"), TRUE);
  run_shell ("cp \"$PROGRAM\" full && objcopy --strip-all full stripped && "
             "objcopy --only-keep-debug full debug && mkdir symbols");
}

guint64
find_call (const char *name)
{
  g_auto (WeftOutcome) outcome = weft_test_shell ("\"$PROGRAM\"");
  gint64 offset = weft_text_number_after (weft_text_of (outcome.out), name);

  g_assert_cmpint (offset, >, 0);
  return START + (guint64) offset - 1;
}

WeftSymbolizer *
symbolizer_new (void)
{
  return weft_symbolizer_new (
      &(WeftSymbolOptions){ (const char *[]){ in_folder ("symbols"), NULL } }, NULL);
}

void
map_file (WeftSymbolizer *symbolizer, gint32 pid, guint64 start, guint64 length, guint64 offset,
          const char *path)
{
  weft_symbolizer_map (symbolizer,
                       &(WeftMapping){ pid, start, length, offset, 0, weft_text_of (path) });
}

WeftSymbolizer *
map_program (WeftSymbolizer *symbolizer, const char *path, WeftText build_id)
{
  weft_symbolizer_map (symbolizer,
                       &(WeftMapping){ PID, START, 1 << 20, 0, 0, weft_text_of (path), build_id });
  return symbolizer;
}

void
set_own_system (WeftSymbolizer *symbolizer)
{
  struct utsname own;

  g_assert_no_errno (uname (&own));
  weft_symbolizer_set_system (symbolizer, weft_text_of (own.nodename), weft_text_of (own.machine),
                              weft_text_of ("another"));
}

char *
dup_names (WeftText list)
{
  GString *names = g_string_new (NULL);

  while (list.length > 0)
    {
      WeftText line = weft_text_after (weft_text_split (&list, '\n'), 1);
      WeftText name = weft_text_split (&line, '\t');

      g_string_append_printf (names, "%s%.*s", names->len > 0 ? "; " : "", (int) name.length,
                              name.data);
    }
  return g_string_free (names, FALSE);
}

char *
dup_frames (WeftSymbolizer *symbolizer, gint32 pid, const guint64 *addresses)
{
  WeftCallChain chain = { pid, FALSE, addresses };

  while (addresses[chain.n_addresses] != 0)
    chain.n_addresses++;
  return dup_names (weft_symbolizer_list_frames (symbolizer, &chain));
}

gboolean
names_program (WeftSymbolizer *symbolizer)
{
  g_autofree char *names = dup_frames (symbolizer, PID, (guint64[]){ find_call ("plain"), 0 });

  g_assert_true (g_str_equal (names, "outer") || g_str_has_prefix (names, "0x"));
  return g_str_equal (names, "outer");
}

void
put_number (GString *out, guint64 number, gsize size)
{
  number = GUINT64_TO_LE (number);
  g_string_append_len (out, (const char *) &number, (gssize) size);
}

void
end_entry (GString *out, gsize start)
{
  guint32 length = GUINT32_TO_LE ((guint32) (out->len - start));

  g_string_insert_len (out, (gssize) start, (const char *) &length, sizeof length);
}
