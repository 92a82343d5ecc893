/* SPDX-License-Identifier: MIT */

#include "import/symbols/weft-kernel-symbols.h"

#include "import/binary/weft-bytes.h"

#define MOST_KALLSYMS_TRIED 16
/* Some compilers put a few bytes before each function. */
#define FIRST_FUNCTION 64

void
weft_kernel_symbols_clear (WeftKernelSymbols *self)
{
  g_clear_pointer (&self->reference, g_free);
  g_clear_pointer (&self->stored, weft_symbol_table_free);
  g_clear_pointer (&self->vmlinux, weft_program_image_free);
  g_clear_pointer (&self->kallsyms, weft_symbol_table_free);
  g_clear_pointer (&self->unchecked_path, g_free);
}

static GBytes *
read_own (const char *path)
{
  char *text;
  gsize length;

  return g_file_get_contents (path, &text, &length, NULL) ? g_bytes_new_take (text, length) : NULL;
}

static char *
dup_own_build_id (void)
{
  g_autoptr (GBytes) notes = read_own ("/sys/kernel/notes");
  WeftBytes bytes = { .big_endian = G_BYTE_ORDER == G_BIG_ENDIAN };

  if (notes != NULL)
    bytes.rest.data = g_bytes_get_data (notes, &bytes.rest.length);
  while (bytes.rest.length > 0)
    {
      guint64 name_size = weft_bytes_take_number (&bytes, 4);
      guint64 size = weft_bytes_take_number (&bytes, 4);
      guint64 type = weft_bytes_take_number (&bytes, 4);
      WeftText name = weft_bytes_take (&bytes, (name_size + 3) / 4 * 4);
      WeftText content = weft_bytes_take (&bytes, (size + 3) / 4 * 4);

      if (type == NT_GNU_BUILD_ID && weft_text_has_prefix (name, "GNU"))
        return weft_dup_build_id (content);
    }
  return NULL;
}

/* Takes `text`, which may be NULL. */
static gboolean
use_kallsyms (WeftKernelSymbols *self, GBytes *text)
{
  g_autoptr (WeftSymbolTable) table = NULL;
  guint64 address;

  if (text == NULL)
    return FALSE;
  table = weft_parse_kallsyms (text, NULL);
  g_bytes_unref (text);
  if ((address = weft_symbol_table_get_address (table, self->reference)) == 0)
    {
      self->lack =
          weft_symbol_table_is_empty (table) ? WEFT_LACK_HIDDEN_KERNEL : WEFT_LACK_OTHER_KERNEL;
      return FALSE;
    }
  g_clear_pointer (&self->kallsyms, weft_symbol_table_free);
  self->kallsyms = g_steal_pointer (&table);
  self->kallsyms_shift = address - self->reference_address;
  return TRUE;
}

static gboolean
use_verified_kallsyms (WeftKernelSymbols *self, WeftSymbolSearch *search, const char *build_id)
{
  g_autofree char *cached = NULL, *own_id = NULL;

  if (build_id == NULL)
    return search->is_same_kernel && use_kallsyms (self, read_own ("/proc/kallsyms"));

  cached = weft_dup_build_id_cache_path (build_id, "kallsyms");
  if (use_kallsyms (self, weft_read_symbol_file (cached)))
    return TRUE;
  own_id = dup_own_build_id ();
  return g_strcmp0 (own_id, build_id) == 0 && use_kallsyms (self, read_own ("/proc/kallsyms"));
}

/* perf's map of the kernel ends at one of these two. */
static gboolean
has_recorded_length (const WeftKernelSymbols *self)
{
  guint64 end = self->reference_address + self->kallsyms_shift + self->length;

  return weft_symbol_table_get_address (self->kallsyms, "_etext") == end
         || weft_symbol_table_get_address (self->kallsyms, "_edata") == end;
}

/* In a copy of perf's cache, the folder is named after the build id, or all but its first byte. */
static char *
dup_build_id_of_folder (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (folder);
  gsize length = strspn (name, G_CSET_DIGITS "abcdef");

  return name[length] == '\0' && (length == 38 || length == 40) ? g_steal_pointer (&name) : NULL;
}

/* A kallsyms has no build id. The best is one of the recorded length, and next one that starts at
 * the recorded address. */
static void
use_kallsyms_of_folders (WeftKernelSymbols *self, WeftSymbolSearch *search, const char *build_id)
{
  const GSList *paths = weft_folder_index_list_kallsyms (weft_symbol_search_get_index (search));
  const char *best = NULL;
  guint best_fit = 0, n_tried = 0;

  for (const GSList *l = paths; l != NULL; l = l->next)
    {
      g_autofree char *named = build_id != NULL ? dup_build_id_of_folder (l->data) : NULL;
      guint fit;

      if ((named != NULL ? !g_str_has_suffix (build_id, named) : ++n_tried > MOST_KALLSYMS_TRIED)
          || !use_kallsyms (self, weft_read_symbol_file (l->data)))
        continue;
      if (named != NULL)
        return;

      self->lack = WEFT_LACK_OTHER_KERNEL;
      fit = has_recorded_length (self) * 2 + (self->kallsyms_shift == 0);
      if (fit > best_fit)
        best = l->data;
      best_fit = MAX (best_fit, fit);
      if (fit == 3 || (l->next == NULL && best == l->data))
        {
          self->unchecked_path = g_strdup (best);
          return;
        }
    }

  g_clear_pointer (&self->kallsyms, weft_symbol_table_free);
  if (best != NULL && use_kallsyms (self, weft_read_symbol_file (best)))
    self->unchecked_path = g_strdup (best);
}

static void
use_vmlinux (WeftKernelSymbols *self, WeftSymbolSearch *search, const char *build_id)
{
  const char *release = search->release != NULL ? search->release : "";
  g_auto (GStrv) paths = g_new0 (char *, 5);
  WeftFoundFiles found;
  guint64 address;

  paths[0] = g_strdup_printf ("/usr/lib/debug/boot/vmlinux-%s", release);
  paths[1] = g_strdup_printf ("/usr/lib/debug/lib/modules/%s/vmlinux", release);
  paths[2] = g_strdup_printf ("/lib/modules/%s/build/vmlinux", release);
  paths[3] = g_strdup_printf ("/boot/vmlinux-%s", release);
  /* It would add only the inlined frames, for a download of hundreds of megabytes. */
  found = weft_symbol_search_find (
      search, &(WeftWantedFiles){ "vmlinux", build_id, .other_paths = (const char *const *) paths,
                                  .is_local_only = self->kallsyms != NULL });
  if (found.debug == NULL)
    {
      if (self->lack == WEFT_LACK_NOT_FOUND)
        self->lack = found.lack;
      return;
    }

  self->vmlinux = weft_program_image_new (&found, search);
  address = weft_program_image_get_address (self->vmlinux, self->reference);
  self->vmlinux_shift = address - self->reference_address;
  if (address == 0)
    g_clear_pointer (&self->vmlinux, weft_program_image_free);
}

void
weft_kernel_symbols_load (WeftKernelSymbols *self, WeftSymbolSearch *search, const char *build_id)
{
  if (self->is_loaded)
    return;
  self->is_loaded = TRUE;
  if (self->reference == NULL || self->reference_address == 0)
    {
      self->lack = WEFT_LACK_HIDDEN_KERNEL;
      return;
    }

  if (!use_verified_kallsyms (self, search, build_id))
    use_kallsyms_of_folders (self, search, build_id);
  if (build_id != NULL)
    use_vmlinux (self, search, build_id);
  if (self->vmlinux != NULL || self->kallsyms != NULL)
    self->lack = WEFT_LACK_NOT_LISTED;
}

/* Such as "[ext4]". Empty for the kernel's own code. */
static WeftText
get_module (const WeftSymbol *symbol)
{
  WeftText rest = symbol != NULL ? symbol->name : weft_text_of ("");

  weft_text_split (&rest, '[');
  return weft_text_split (&rest, ']');
}

static gboolean
add_name (GArray *names, const WeftSymbol *symbol)
{
  WeftText name;

  if (symbol == NULL)
    return FALSE;
  name = symbol->name;
  name = weft_text_trim_end (weft_text_split (&name, '['));
  g_array_append_val (names, name);
  return TRUE;
}

gboolean
weft_kernel_symbols_find_stored (WeftKernelSymbols *self, guint64 address, GArray *names)
{
  return add_name (names, weft_symbol_table_find (self->stored, address));
}

gboolean
weft_kernel_symbols_find (WeftKernelSymbols *self, guint64 address, GArray *names)
{
  const WeftSymbol *symbol;

  if (self->vmlinux != NULL)
    return weft_program_image_find_names (self->vmlinux, address + self->vmlinux_shift, names);
  symbol = weft_symbol_table_find (self->kallsyms, address + self->kallsyms_shift);
  return get_module (symbol).length == 0 && add_name (names, symbol);
}

static gboolean
is_in_module (WeftKernelSymbols *self, const char *name, guint64 address)
{
  return weft_text_is (get_module (weft_symbol_table_find (self->kallsyms, address)), name);
}

gboolean
weft_kernel_symbols_find_in_module (WeftKernelSymbols *self, const char *path, guint64 module_start,
                                    guint64 address, GArray *names)
{
  /* "/lib/modules/…/snd-pcm.ko.xz" and "[snd_pcm]" both become "snd_pcm". */
  g_autofree char *name = g_strdelimit (g_path_get_basename (path + (*path == '[')), "-", '_');

  name[strcspn (name, ".]")] = '\0';
  /* Each module is put somewhere else when it is loaded, so it must start where it did. */
  return *name != '\0' && is_in_module (self, name, module_start + FIRST_FUNCTION)
         && !is_in_module (self, name, module_start - 1) && is_in_module (self, name, address)
         && add_name (names, weft_symbol_table_find (self->kallsyms, address));
}
