/* SPDX-License-Identifier: MIT */

/* The program is real. The maps, the kernels and the stored symbols are simulated. */

#include "base/weft-symbol.h"
#include "import/loader/weft-cache.h"
#include "import/perfetto/weft-proto.h"
#include "model/weft-stack.h"
#include "weft-test-program.h"

#include <fcntl.h>

static void
write_file (const char *name, const char *content)
{
  g_object_unref (weft_test_write (name, weft_text_of (content)));
}

static void
assert_inlines_are_found (const char *path)
{
  g_autoptr (WeftSymbolizer) symbolizer = map_program (symbolizer_new (), path, ID);

  assert_frames (symbolizer, "inner; middle; outer", find_call ("inlined"));
  g_assert_null (weft_symbolizer_dup_description (symbolizer));
}

static void
test_names_are_bare (void)
{
  static const char *const pairs[][2] = {
    { "_ZNK3app5Shape4areaEv", "app::Shape::area" },
    { "_ZN3app3maxIiEET_S1_S1_.cold", "app::max<int>" },
    { "_ZdlPv@plt", "operator delete@plt" },
    { "_ZN4core3ptr13drop_in_place17h0123456789abcdefE", "core::ptr::drop_in_place" },
    { "_ZN4core3ptr13drop_in_place17h0123456789abcdefE.llvm.42", "core::ptr::drop_in_place" },
    { "_RNvNtCs1234_5paint5tiles5blend", "paint::tiles::blend" },
    { "memcpy@@GLIBC_2.14", "memcpy" },
    { "Shape::draw(void (*)(int)) const", "Shape::draw" },
    { "Less::operator()(int)", "Less::operator()" },
    { "Less::operator()", "Less::operator()" },
    { "JS:*run (main.js)", "JS:*run (main.js)" },
    { "_Znonsense", "_Znonsense" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (pairs); i++)
    weft_assert_text (weft_dup_bare_symbol (weft_text_of (pairs[i][0])), pairs[i][1]);
}

static void
test_names_do_not_explode (void)
{
  g_autoptr (GString) name = g_string_new ("_Z1fI1PIiiE"), parameters = g_string_new ("_Z1f1A");

  /* Each type is a pair of the one before. */
  for (int i = '1'; i <= 'Z'; i = i == '9' ? 'A' : i + 1)
    {
      g_string_append_printf (name, "S0_IS%c_S%c_E", i, i);
      g_string_append (parameters, "S_S_");
    }
  g_string_append (name, "Evv");
  weft_assert_text (weft_dup_bare_symbol (weft_text_of_string (name)), name->str);
  weft_assert_text (weft_dup_bare_symbol (weft_text_of_string (parameters)), "f");
}

static void
test_maps_overlap_and_fork (void)
{
  g_autoptr (WeftSymbolizer) symbolizer = symbolizer_new ();
  const guint64 probes[] = { 0x1100, 0x2100, 0x3100, 0x9000, 0 };

  map_file (symbolizer, PID, 0x1000, 0x3000, 0x10000, "/no/a");
  weft_symbolizer_fork (symbolizer, PID, 8);
  weft_assert_text (dup_frames (symbolizer, PID, probes),
                    "0x10100 (a); 0x11100 (a); 0x12100 (a); 0x9000");
  map_file (symbolizer, PID, 0x2000, 0x1000, 0, "/no/b");
  weft_assert_text (dup_frames (symbolizer, PID, probes),
                    "0x10100 (a); 0x100 (b); 0x12100 (a); 0x9000");
  weft_assert_text (dup_frames (symbolizer, 8, probes),
                    "0x10100 (a); 0x11100 (a); 0x12100 (a); 0x9000");
  weft_symbolizer_exec (symbolizer, 8);
  weft_assert_text (dup_frames (symbolizer, 8, probes), "0x1100; 0x2100; 0x3100; 0x9000");
  assert_described (symbolizer,
                    "system symbols /no/a, 8 frames *\nsystem symbols-2 /no/b, 1 frame *");
}

static void
test_a_binary_names_its_frames (void)
{
  g_autoptr (WeftSymbolizer) symbolizer = NULL;
  g_autoptr (GString) list = g_string_new (NULL);
  guint64 plain;

  copy_program ();
  symbolizer = map_program (symbolizer_new (), in_folder ("full"), ID);
  assert_frames (symbolizer, "app::Shape::draw; paint::tiles::blend; inner; middle; outer",
                 find_call ("method"), find_call ("rust") + 1, find_call ("inlined") + 1);

  plain = find_call ("plain");
  g_assert_true (
      weft_symbolizer_list_frames (symbolizer, &(WeftCallChain){ PID, FALSE, &plain, 1 }).data
      == weft_symbolizer_list_frames (symbolizer,
                                      &(WeftCallChain){ PID, FALSE, &(guint64){ plain - 1 }, 1 })
             .data);
  weft_symbolizer_add_frame (symbolizer, list, weft_text_of (in_folder ("full")), ID,
                             plain - START);
  g_assert_cmpstr (list->str, ==, "1outer\tfull\n");

#if defined(__x86_64__) || defined(__aarch64__)
  for (guint64 offset = 0; offset < plain - START; offset += 16)
    weft_symbolizer_add_frame (symbolizer, list, weft_text_of (in_folder ("stripped")), ID, offset);
  g_assert_nonnull (strstr (list->str, "1printf@plt\tstripped\n"));
#endif
}

static void
test_what_is_missing_is_said (void)
{
  const struct
  {
    const char *name;
    WeftText build_id;
    const char *description;
  } cases[] = {
    { "full", OTHER_ID, "* (build id 6161*61), 1 frame without a name: *another build id\n" },
    { "gone", ID, "* (build id " ID_HEX "), 1 frame without a name: not found\n" },
    { "pipe", ID, "*: not found\n" },
    { "device", ID, "*: not found\n" },
    { "stripped", ID, "*: it is stripped*" },
    { "full", NO_TEXT, "*: the trace has no build id*" },
  };

  copy_program ();
  run_shell ("mkfifo pipe symbols/pipe && ln -s /dev/zero device && ln -s . symbols/loop");
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WeftSymbolizer) symbolizer =
          map_program (symbolizer_new (), in_folder (cases[i].name), cases[i].build_id);

      g_assert_false (names_program (symbolizer));
      assert_described (symbolizer, cases[i].description);
    }
}

static void
test_debug_files_are_found (void)
{
  g_autoptr (WeftSymbolizer) symbolizer = NULL;

  copy_program ();
  run_shell ("objcopy --add-gnu-debuglink=debug stripped linked");
  assert_inlines_are_found (in_folder ("linked"));

  run_shell ("mkdir -p symbols/a/b && cp debug symbols/a/b/anything");
  assert_inlines_are_found (in_folder ("stripped"));
  assert_inlines_are_found ("/no/such/program");

  run_shell ("rm -r symbols/a && zstd -q full -o symbols/program.zst");
  assert_inlines_are_found ("/no/such/program");

  run_shell ("rm symbols/* && mkdir -p perf/.build-id/" ID_PATH
             " && cp full perf/.build-id/" ID_PATH "/elf");
  assert_inlines_are_found ("/no/such/program");

  run_shell ("rm -r perf && objcopy --strip-debug debug mini && xz mini && "
             "objcopy --add-section .gnu_debugdata=mini.xz stripped fedora");
  symbolizer = map_program (symbolizer_new (), in_folder ("fedora"), ID);
  g_assert_true (names_program (symbolizer));
}

static gboolean
is_trusted (gboolean is_same_host, guint64 inode, gint64 trace_time)
{
  g_autoptr (WeftSymbolizer) symbolizer =
      weft_symbolizer_new (&(WeftSymbolOptions){ .trace_time = trace_time }, NULL);

  if (is_same_host)
    set_own_system (symbolizer);
  weft_symbolizer_map (symbolizer,
                       &(WeftMapping){ PID, START, 1 << 20,
                                       .path = weft_text_of (in_folder ("full")), .inode = inode });
  return names_program (symbolizer);
}

static void
test_no_build_id_needs_the_same_file (void)
{
  g_autoptr (WeftSymbolizer) symbolizer = NULL;
  struct stat status;

  copy_program ();
  g_assert_no_errno (stat (in_folder ("full"), &status));
  g_assert_true (is_trusted (TRUE, status.st_ino, status.st_ctime));
  g_assert_false (is_trusted (FALSE, status.st_ino, status.st_ctime));
  g_assert_false (is_trusted (TRUE, status.st_ino + 1, status.st_ctime));
  g_assert_false (is_trusted (TRUE, status.st_ino, status.st_ctime - 1));
  g_assert_false (is_trusted (TRUE, 0, status.st_ctime));

  run_shell ("mkdir symbols/bin && cp full symbols/bin/paint");
  symbolizer = map_program (symbolizer_new (), "/bin/paint", NO_TEXT);
  g_assert_true (names_program (symbolizer));
  assert_described (symbolizer, "*found by its path alone\n");

  run_shell ("mv symbols/bin/paint symbols");
  weft_symbolizer_free (symbolizer);
  symbolizer = map_program (symbolizer_new (), "/bin/paint", NO_TEXT);
  g_assert_true (names_program (symbolizer));
  assert_described (symbolizer, "*found by its path alone\n");
}

static void
test_a_copy_is_dated_by_its_events (void)
{
  gint64 now = g_get_real_time () / G_USEC_PER_SEC, up = g_get_monotonic_time () / G_USEC_PER_SEC;

  g_assert_cmpint (weft_bound_trace_time (now, up * WEFT_SECOND), ==, now);
  g_assert_cmpint (weft_bound_trace_time (now, up / 2 * WEFT_SECOND), <, now - up / 4);
  g_assert_cmpint (weft_bound_trace_time (now, up / 2 * WEFT_SECOND), >=, now - up + up / 2);
  /* The trace is of another clock. */
  g_assert_cmpint (weft_bound_trace_time (now, now * WEFT_SECOND), ==, now);
}

static void
test_a_jit_map_names_anonymous_code (void)
{
  g_autoptr (WeftSymbolizer) symbolizer = symbolizer_new (), elsewhere = symbolizer_new ();
  g_autofree char *own = g_strdup_printf ("/tmp/perf-%d.map", getpid ());
  const guint64 probe[] = { 0x1010, 0 };

  run_shell ("mkdir symbols");
  write_file ("symbols/perf-7.map",
              "banner\r\n1000 40 old\r\n\r\n0x1000 0x20 JS:*draw main.js:3\r\n1100 10 step");
  map_file (symbolizer, PID, 0x1000, 0x1000, 0x1000, "//anon");
  assert_frames (symbolizer, "JS:*draw main.js:3; step; 0x1031 (anon)", 0x1010, 0x1110, 0x1031);

  g_assert_true (g_file_set_contents (own, "1000 40 local\n", -1, NULL));
  set_own_system (symbolizer);
  map_file (symbolizer, getpid (), 0x1000, 0x1000, 0, "//anon");
  map_file (elsewhere, getpid (), 0x1000, 0x1000, 0, "//anon");
  weft_assert_text (dup_frames (symbolizer, getpid (), probe), "local");
  weft_assert_text (dup_frames (elsewhere, getpid (), probe), "0x1010 (anon)");
  assert_described (elsewhere, "system symbols perf-*.map, 1 frame without a name: not found*");
  g_assert_no_errno (unlink (own));
}

#define KALLSYMS                                                                                   \
  "ffffffff81000000 T _text\nffffffff81000100 t schedule\nffffffff81000200 T _etext\n"             \
  "ffffffffc0100000 t play\t[snd_pcm]\n"

static WeftSymbolizer *
kernel_symbolizer_new (guint64 start, guint64 length, const char *name, WeftText build_id)
{
  WeftSymbolizer *symbolizer = symbolizer_new ();

  weft_symbolizer_add_build_id (symbolizer, weft_text_of ("[kernel.kallsyms]"), build_id);
  map_file (symbolizer, WEFT_KERNEL_PID, start, length, start, name);
  return symbolizer;
}

static void
assert_kallsyms_gives (guint64 start, guint64 length, const char *names, const char *description)
{
  g_autoptr (WeftSymbolizer) symbolizer =
      kernel_symbolizer_new (start, length, "[kernel.kallsyms]_text", ID);

  assert_frames (symbolizer, names, WEFT_CHAIN_KERNEL, start + 0x110);
  assert_described (symbolizer, description);
}

static void
test_kallsyms_follows_kaslr (void)
{
  g_autoptr (WeftSymbolizer) symbolizer = NULL;

  copy_program ();
  write_file ("symbols/kallsyms", KALLSYMS);
  assert_kallsyms_gives (KERNEL_START, 0x200, "schedule", "*kallsyms, which has no build id*");
  assert_kallsyms_gives (0xffffffff81000000, 1 << 30, "schedule", "*no build id*");
  assert_kallsyms_gives (KERNEL_START, 0x300, "0xffffffff9a000110 ([kernel.kallsyms])",
                         "*of another kernel\n");
  write_file ("symbols/kallsyms", "0000000000000000 T _text\n0000000000000000 t schedule\n");
  assert_kallsyms_gives (KERNEL_START, 0x200, "0xffffffff9a000110 ([kernel.kallsyms])",
                         "*are hidden\n");

  run_shell ("mkdir -p perf/.build-id/" ID_PATH);
  write_file ("perf/.build-id/" ID_PATH "/kallsyms", KALLSYMS);
  symbolizer = kernel_symbolizer_new (KERNEL_START, 1 << 30, "[kernel.kallsyms]_text", ID);
  map_file (symbolizer, WEFT_KERNEL_PID, MODULE_START, 0x1000, 0, "/lib/modules/snd-pcm.ko.xz");
  map_file (symbolizer, WEFT_KERNEL_PID, MODULE_START + 0x1000, 0x1000, 0, "[snd_pcm]");
  weft_symbolizer_add_kernel_symbol (symbolizer, MODULE_START + 0x8000, 0x20,
                                     weft_text_of ("bpf_prog_1"));
  assert_frames (symbolizer, "bpf_prog_1; play; 0x10 ([snd_pcm]); schedule; 0x1000",
                 WEFT_CHAIN_KERNEL, MODULE_START + 0x8000, MODULE_START + 0x10,
                 MODULE_START + 0x1010, KERNEL_START + 0x200, WEFT_CHAIN_USER, 0x1000);
}

/* The program stands for the kernel, and its object file for a module. */
static void
test_vmlinux_and_modules_follow_kaslr (void)
{
  g_autoptr (WeftSymbolizer) symbolizer = NULL;
  g_auto (WeftOutcome) listed = { 0 };
  guint64 reference;

  copy_program ();
  run_shell (
      "cp full symbols/vmlinux && ld -r --build-id=0x6161616161616161616161616161616161616161 "
      "\"$PROGRAM.o\" -o symbols/paint.ko && xz symbols/paint.ko");
  listed = weft_test_shell ("nm full | sed -n 's/^\\(.*\\) T main$/main 0x\\1/p'; "
                            "nm \"$PROGRAM.o\" | sed -n 's/^\\(.*\\) t outer$/outer 0x\\1/p'");
  reference = KERNEL_START + (guint64) weft_text_number_after (weft_text_of (listed.out), "main");
  symbolizer = kernel_symbolizer_new (reference, 1 << 20, "[kernel.kallsyms]main", ID);
  weft_symbolizer_add_build_id (symbolizer, weft_text_of ("/lib/modules/paint.ko"), OTHER_ID);
  map_file (symbolizer, WEFT_KERNEL_PID, MODULE_START, 0x1000, 0, "/lib/modules/paint.ko");
  assert_frames (symbolizer, "outer; inner; middle; outer", WEFT_CHAIN_KERNEL,
                 MODULE_START
                     + (guint64) weft_text_number_after (weft_text_of (listed.out), "outer"),
                 find_call ("inlined") - START + KERNEL_START + 1);
}

static void
put_string (GString *out, const char *string, gboolean is_counted)
{
  if (is_counted)
    put_number (out, strlen (string) + 1, 4);
  g_string_append_len (out, string, (gssize) strlen (string) + 1);
}

/* A library whose code is at 0x5000, and at 0x4000 in its file, with a function at 0x5100. */
static void
put_stored_file (GString *out, WeftStoredSymbols kind, const char *path)
{
  gboolean is_hiperf = kind == WEFT_SYMBOLS_HIPERF;
  gsize start = out->len, part;

  if (kind == WEFT_SYMBOLS_SIMPLEPERF_PROTO)
    {
      weft_proto_put_bytes (out, 1, weft_text_of (path));
      weft_proto_put_number (out, 2, 2);
      weft_proto_put_number (out, 3, 0x5000);
      part = weft_proto_begin (out, 4);
      weft_proto_put_number (out, 1, 0x5100);
      weft_proto_put_number (out, 2, 0x20);
      weft_proto_put_bytes (out, 3, weft_text_of ("__dl__ZN1A1fEv"));
      weft_proto_end (out, part);
      part = weft_proto_begin (out, 6);
      weft_proto_put_number (out, 1, 0x4000);
      weft_proto_end (out, part);
      end_entry (out, start);
      return;
    }

  put_string (out, path, is_hiperf);
  put_number (out, 2, 4);
  put_number (out, 0x5000, 8);
  if (is_hiperf)
    {
      put_number (out, 0x4000, 8);
      put_string (out, ID_HEX, TRUE);
    }
  put_number (out, 1, 4);
  put_number (out, 0x5100, 8);
  put_number (out, 0x20, 4);
  put_string (out, is_hiperf ? "A::f(int)" : "_ZN1A1fEv", is_hiperf);
  if (!is_hiperf)
    {
      put_number (out, 0x4000, 8);
      end_entry (out, start);
    }
}

static void
test_stored_symbols_survive_damage (void)
{
  for (WeftStoredSymbols kind = WEFT_SYMBOLS_SIMPLEPERF; kind <= WEFT_SYMBOLS_HIPERF; kind++)
    {
      g_autoptr (GString) bytes = g_string_new (NULL);
      gsize first_length;

      if (kind == WEFT_SYMBOLS_HIPERF)
        put_number (bytes, 2, 4);
      put_stored_file (bytes, kind, "/no/a");
      first_length = bytes->len;
      put_stored_file (bytes, kind, "/no/b");

      for (gsize length = first_length + 1; length <= bytes->len; length++)
        {
          g_autoptr (WeftSymbolizer) symbolizer = symbolizer_new ();

          g_assert_cmpint (
              weft_symbolizer_add_stored (symbolizer, kind, (WeftText){ bytes->str, length }), ==,
              length == bytes->len);
          map_file (symbolizer, PID, 0x10000, 0x1000, 0x4000, "/no/a");
          map_file (symbolizer, PID, 0x20000, 0x1000, 0x4000, "/no/b");
          assert_frames (symbolizer, length == bytes->len ? "A::f; A::f" : "A::f; 0x4120 (b)",
                         0x10100, 0x20120);
          assert_frames (symbolizer, "0x4120 (a); A::f", 0x10120, 0x10100);
        }
    }
}

static void
test_hiperf_gives_the_kernel_no_sizes (void)
{
  g_autoptr (WeftSymbolizer) symbolizer = symbolizer_new ();
  g_autoptr (GString) bytes = g_string_new (NULL);

  put_number (bytes, 1, 4);
  put_string (bytes, "[kernel.kallsyms]", TRUE);
  put_number (bytes, 0, 4);
  put_number (bytes, G_MAXUINT64, 8);
  put_number (bytes, 0, 8);
  put_string (bytes, "", TRUE);
  put_number (bytes, 1, 4);
  put_number (bytes, KERNEL_START, 8);
  put_number (bytes, 0, 4);
  put_string (bytes, "schedule", TRUE);
  g_assert_true (
      weft_symbolizer_add_stored (symbolizer, WEFT_SYMBOLS_HIPERF, weft_text_of_string (bytes)));
  assert_frames (symbolizer, "schedule", WEFT_CHAIN_KERNEL, KERNEL_START + 0x80);
}

/* perf.data in pipe mode, with one sample in the program. */
static GFile *
write_profile (void)
{
  g_autoptr (GString) out = g_string_new ("PERFILE2");
  const guint64 head[] = {
    16,
    /* The attributes of cpu-clock, whose samples have an address, a thread and a time. */
    64 | (guint64) 80 << 48,
    1 | (guint64) 64 << 32,
    0,
    1000,
    7,
    0,
    0,
    0,
    0,
    1,
    /* A map with a build id. */
    10 | (guint64) 0x4002 << 32 | (guint64) 80 << 48,
    PID | (guint64) PID << 32,
    START,
    1 << 20,
    0,
  };
  const guint64 sample[] = { 9 | (guint64) 2 << 32 | (guint64) 32 << 48, find_call ("plain"),
                             PID | (guint64) PID << 32, 1000 };

  for (guint i = 0; i < G_N_ELEMENTS (head); i++)
    put_number (out, head[i], 8);
  put_number (out, ID.length, 4);
  g_string_append_len (out, ID.data, (gssize) ID.length);
  put_number (out, 5, 8);
  put_string (out, "/no/one", FALSE);
  for (guint i = 0; i < G_N_ELEMENTS (sample); i++)
    put_number (out, sample[i], 8);
  return weft_test_write ("perf.data", weft_text_of_string (out));
}

static void
test_the_command_line_takes_folders (void)
{
  copy_program ();
  g_object_unref (write_profile ());
  run_shell ("mkdir empty && cp debug symbols");
  weft_assert_command ("weft info perf.data", 0, "*Symbols: /no/one (build id " ID_HEX ")*", "*");
  weft_assert_command ("weft samples perf.data --symbols empty --symbols symbols", 0, "*outer*",
                       "*");
  weft_assert_command ("weft info perf.data --debuginfod", 0, "*names no server*", "*");
  weft_assert_command ("weft info perf.data --symbols gone", 2, "", "*no symbol folder “gone”*");
}

static gboolean
is_named_through_cache (GFile *file, const char *folder)
{
  WeftLoadOptions options = { .read.symbols.folders =
                                  (const char *[]){ in_folder (folder), NULL } };
  g_autoptr (WeftCacheEntry) entry = NULL;
  g_autoptr (WeftTrace) trace =
      weft_cache_load (file, &options, (WeftCacheRules){ 0, G_MAXUINT32 }, &entry, NULL, NULL);

  g_assert_true (entry == NULL || weft_cache_entry_write (entry, NULL));
  return g_str_equal (weft_trace_get_frame (trace, 1).name, "outer");
}

static void
test_the_cache_follows_the_folders (void)
{
  g_autoptr (GFile) file = NULL;

  copy_program ();
  file = write_profile ();
  g_assert_false (is_named_through_cache (file, "symbols"));
  run_shell ("cp debug symbols");
  g_assert_true (is_named_through_cache (file, "symbols"));
  g_assert_false (is_named_through_cache (file, "other"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/symbols/names-are-bare", test_names_are_bare);
  g_test_add_func ("/symbols/names-do-not-explode", test_names_do_not_explode);
  g_test_add_func ("/symbols/maps-overlap-and-fork", test_maps_overlap_and_fork);
  g_test_add_func ("/symbols/a-binary-names-its-frames", test_a_binary_names_its_frames);
  g_test_add_func ("/symbols/what-is-missing-is-said", test_what_is_missing_is_said);
  g_test_add_func ("/symbols/debug-files-are-found", test_debug_files_are_found);
  g_test_add_func ("/symbols/no-build-id-needs-the-same-file",
                   test_no_build_id_needs_the_same_file);
  g_test_add_func ("/symbols/a-copy-is-dated-by-its-events", test_a_copy_is_dated_by_its_events);
  g_test_add_func ("/symbols/a-jit-map-names-anonymous-code", test_a_jit_map_names_anonymous_code);
  g_test_add_func ("/symbols/kallsyms-follows-kaslr", test_kallsyms_follows_kaslr);
  g_test_add_func ("/symbols/vmlinux-and-modules-follow-kaslr",
                   test_vmlinux_and_modules_follow_kaslr);
  g_test_add_func ("/symbols/stored-symbols-survive-damage", test_stored_symbols_survive_damage);
  g_test_add_func ("/symbols/hiperf-gives-the-kernel-no-sizes",
                   test_hiperf_gives_the_kernel_no_sizes);
  g_test_add_func ("/symbols/the-command-line-takes-folders", test_the_command_line_takes_folders);
  g_test_add_func ("/symbols/the-cache-follows-the-folders", test_the_cache_follows_the_folders);
  return g_test_run ();
}
