/* SPDX-License-Identifier: MIT */

#include "import/symbols/weft-symbol-report.h"

#include "base/weft-number.h"

#include <glib/gi18n.h>

#define MOST_BINARIES 8
#define LONGEST_PATH 120

typedef struct
{
  GString *text;
  guint n;
} Lines;

/* Each line needs a key of its own. */
G_GNUC_PRINTF (2, 3)
static void
add_line (Lines *lines, const char *format, ...)
{
  va_list arguments;

  g_string_append (lines->text, "system symbols");
  if (++lines->n > 1)
    g_string_append_printf (lines->text, "-%u", lines->n);
  va_start (arguments, format);
  g_string_append_vprintf (g_string_append_c (lines->text, ' '), format, arguments);
  va_end (arguments);
  g_string_append_c (lines->text, '\n');
}

static char *
dup_shown_path (const char *path)
{
  g_autofree char *utf8 = weft_text_dup_utf8 (weft_text_of (path));

  return weft_shorten (weft_dup_printable (utf8), LONGEST_PATH);
}

static const char *
describe_lack (WeftLack lack)
{
  static const char *const reasons[] = {
    [WEFT_LACK_NOT_FOUND] = N_ ("not found"),
    [WEFT_LACK_OTHER_BUILD_ID] = N_ ("the file that was found has another build id"),
    [WEFT_LACK_UNVERIFIED] = N_ ("the trace has no build id, and no file is known to be the same"),
    [WEFT_LACK_STRIPPED] = N_ ("it is stripped, and its debug file was not found"),
    [WEFT_LACK_NO_JIT_MAP] = N_ ("not found, and the code is in no file"),
    [WEFT_LACK_NOT_LISTED] = N_ ("its symbols do not cover them"),
    [WEFT_LACK_HIDDEN_KERNEL] = N_ ("the kernel’s addresses are hidden"),
    [WEFT_LACK_OTHER_KERNEL] = N_ ("the kallsyms that was found is of another kernel"),
  };

  return _ (reasons[lack]);
}

static void
add_binary (Lines *lines, const WeftModules *modules, const WeftModule *module, gsize n_frames)
{
  const char *build_id = weft_modules_get_build_id (modules, module);
  g_autofree char *name = module->lack == WEFT_LACK_NO_JIT_MAP
                              ? g_strdup_printf ("perf-%d.map", module->pid)
                              : dup_shown_path (module->path);
  g_autofree char *title =
      build_id != NULL ? g_strdup_printf (_ ("%s (build id %s)"), name, build_id) : g_strdup (name);

  /* Translators: a file, a count, and a reason such as "not found". */
  add_line (
      lines,
      ngettext ("%s, %s frame without a name: %s", "%s, %s frames without a name: %s", n_frames),
      title, weft_format_count (n_frames).text, describe_lack (module->lack));
}

static int
compare_most_frames_first (gconstpointer a, gconstpointer b, gpointer n_unnamed)
{
  gsize first = GPOINTER_TO_SIZE (g_hash_table_lookup (n_unnamed, a));
  gsize second = GPOINTER_TO_SIZE (g_hash_table_lookup (n_unnamed, b));

  return first != second ? WEFT_COMPARE (second, first)
                         : strcmp (((const WeftModule *) a)->path, ((const WeftModule *) b)->path);
}

static void
add_binaries (Lines *lines, const WeftModules *modules, GHashTable *n_unnamed)
{
  g_autoptr (GList) sorted = g_list_sort_with_data (g_hash_table_get_keys (n_unnamed),
                                                    compare_most_frames_first, n_unnamed);
  guint n_left = g_hash_table_size (n_unnamed);

  for (GList *l = sorted; l != NULL && lines->n < MOST_BINARIES; l = l->next, n_left--)
    add_binary (lines, modules, l->data,
                GPOINTER_TO_SIZE (g_hash_table_lookup (n_unnamed, l->data)));
  if (n_left > 0)
    add_line (lines,
              ngettext ("%u more binary has frames without a name",
                        "%u more binaries have frames without a name", n_left),
              n_left);
}

static void
add_line_on_path (Lines *lines, const char *format, const char *path)
{
  g_autofree char *shown = path != NULL ? dup_shown_path (path) : NULL;

  if (shown != NULL)
    add_line (lines, format, shown);
}

static guint
count_unchecked (const WeftModules *modules)
{
  GHashTableIter iter;
  gpointer module;
  guint n = 0;

  g_hash_table_iter_init (&iter, modules->all);
  while (g_hash_table_iter_next (&iter, &module, NULL))
    n += ((WeftModule *) module)->is_unchecked;
  return n;
}

char *
weft_symbol_report_dup_lines (const WeftSymbolReport *self, const WeftModules *modules)
{
  const WeftSymbolSearch *search = &modules->search;
  Lines lines = { g_string_new (NULL) };
  guint n_unchecked = count_unchecked (modules);

  add_binaries (&lines, modules, self->n_unnamed);
  add_line_on_path (&lines, _ ("Kernel names are from %s, which has no build id to check"),
                    modules->kernel_symbols.unchecked_path);
  if (n_unchecked > 0)
    add_line (
        &lines,
        ngettext ("%u binary has no build id in the trace, and was found by its path alone",
                  "%u binaries have no build id in the trace, and were found by their paths alone",
                  n_unchecked),
        n_unchecked);
  if (search->index != NULL)
    add_line_on_path (&lines, _ ("%s is too large or too deep, and was searched only in part"),
                      weft_folder_index_get_unfinished (search->index));
  if (search->download_error != NULL)
    add_line (&lines, _ ("Downloading with debuginfod failed: %s"),
              search->download_error->message);
  if (self->cannot_unwind)
    add_line (&lines, _ ("Stacks of this architecture cannot be unwound"));
  if (self->has_cut_stacks)
    add_line (&lines, _ ("Some stacks are too long, and lack their outermost frames"));
  if (self->has_too_many_maps)
    add_line (&lines, _ ("There are too many memory maps, and some were left out"));
  return g_string_free (lines.text, lines.n == 0);
}
