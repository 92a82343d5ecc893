/* SPDX-License-Identifier: MIT */

#include "import/symbols/weft-modules.h"

static void
module_free (gpointer data)
{
  WeftModule *module = data;

  g_clear_pointer (&module->image, weft_program_image_free);
  g_clear_pointer (&module->jit_map, weft_symbol_table_free);
  g_free (module->path);
  g_free (module->build_id);
  g_free (module);
}

void
weft_modules_init (WeftModules *self, const WeftSymbolOptions *options, GCancellable *cancellable)
{
  *self = (WeftModules){
    .stored = weft_stored_files_new (),
    .all = g_hash_table_new_full (weft_id_hash, g_int64_equal, module_free, NULL),
    .build_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
  };
  weft_symbol_search_init (&self->search, options, cancellable);
  self->kernel = weft_modules_get (self, WEFT_MODULE_KERNEL, weft_text_of (WEFT_KERNEL_PATH),
                                   (WeftText){ 0 }, 0);
}

void
weft_modules_clear (WeftModules *self)
{
  g_clear_pointer (&self->all, g_hash_table_unref);
  g_clear_pointer (&self->build_ids, g_hash_table_unref);
  g_clear_pointer (&self->stored, weft_stored_files_free);
  weft_kernel_symbols_clear (&self->kernel_symbols);
  weft_symbol_search_clear (&self->search);
}

static char *
dup_path (WeftText path)
{
  return path.length > 0 ? g_strndup (path.data, MIN (path.length, PATH_MAX)) : g_strdup ("");
}

WeftModule *
weft_modules_get (WeftModules *self, WeftModuleKind kind, WeftText path, WeftText build_id,
                  guint64 owner)
{
  guint64 id = weft_id_add_text (weft_id_add_text (weft_id_add (kind, owner), path), build_id);
  WeftModule *module = g_hash_table_lookup (self->all, &id);

  if (module != NULL)
    return module;
  module = g_new (WeftModule, 1);
  *module = (WeftModule){ id,    kind,          dup_path (path), weft_dup_build_id (build_id),
                          owner, (gint32) owner };
  g_hash_table_add (self->all, module);
  return module;
}

void
weft_modules_add_build_id (WeftModules *self, WeftText path, WeftText build_id)
{
  char *hex = weft_dup_build_id (build_id);
  /* perf lists the kernel under the name of its vmlinux, if it has found one. */
  gboolean is_kernel =
      weft_text_has_prefix (path, WEFT_KERNEL_PATH) || weft_text_find (path, "/vmlinux") != NULL;

  if (hex != NULL)
    g_hash_table_insert (self->build_ids, is_kernel ? g_strdup (WEFT_KERNEL_PATH) : dup_path (path),
                         hex);
}

const char *
weft_modules_get_build_id (const WeftModules *self, const WeftModule *module)
{
  return module->build_id != NULL ? module->build_id
                                  : g_hash_table_lookup (self->build_ids, module->path);
}

static void
load_binary (WeftModules *self, WeftModule *module)
{
  WeftText recorded = weft_text_of (module->path);
  gsize suffix = weft_text_has_suffix (recorded, " (deleted)") ? strlen (" (deleted)") : 0;
  g_autofree char *path = g_strndup (recorded.data, recorded.length - suffix);
  WeftFoundFiles found = weft_symbol_search_find (
      &self->search,
      &(WeftWantedFiles){ path, weft_modules_get_build_id (self, module), module->inode });

  module->lack = found.lack;
  module->is_unchecked = found.is_unchecked;
  if (found.debug != NULL)
    module->image = weft_program_image_new (&found, &self->search);
}

static void
load_jit_map (WeftModules *self, WeftModule *module)
{
  g_autoptr (GBytes) text = weft_symbol_search_read_jit_map (&self->search, module->pid);

  module->jit_map = text != NULL ? weft_parse_jit_map (text, NULL) : NULL;
  module->lack = text != NULL ? WEFT_LACK_NOT_LISTED : WEFT_LACK_NO_JIT_MAP;
}

static void
load (WeftModules *self, WeftModule *module)
{
  if (module->is_loaded)
    return;
  module->is_loaded = TRUE;
  if (module->kind == WEFT_MODULE_KERNEL)
    {
      weft_kernel_symbols_load (&self->kernel_symbols, &self->search,
                                weft_modules_get_build_id (self, module));
      module->lack = self->kernel_symbols.lack;
    }
  else if (module->kind == WEFT_MODULE_JIT)
    load_jit_map (self, module);
  else
    load_binary (self, module);

  if (weft_stored_files_get (self->stored, module->path) != NULL)
    module->lack = WEFT_LACK_NOT_LISTED;
}

static gboolean
add_name (GArray *names, const WeftSymbol *symbol)
{
  if (symbol != NULL)
    g_array_append_vals (names, &symbol->name, 1);
  return symbol != NULL;
}

static gboolean
find_in_stored_file (WeftModules *self, const WeftMap *map, guint64 address, GArray *names)
{
  const WeftStoredFile *file = weft_stored_files_get (self->stored, map->module->path);

  if (file == NULL)
    return FALSE;
  /* simpleperf makes an ELF file of what a JIT has compiled, with the addresses that it ran at. */
  if (file->origin != WEFT_FROM_ZERO && !map->is_absolute)
    address += file->bias - map->start + (file->origin == WEFT_FROM_FILE_START ? map->offset : 0);
  return add_name (names, weft_symbol_table_find (file->symbols, address));
}

static gboolean
find_stored (WeftModules *self, const WeftMap *map, guint64 address, GArray *names)
{
  WeftModuleKind kind = map->module->kind;

  if (find_in_stored_file (self, map, address, names))
    return TRUE;
  return (kind == WEFT_MODULE_KERNEL || kind == WEFT_MODULE_KERNEL_MODULE)
         && (find_in_stored_file (self, &(WeftMap){ .module = self->kernel }, address, names)
             || weft_kernel_symbols_find_stored (&self->kernel_symbols, address, names));
}

static gboolean
to_image_address (const WeftMap *map, guint64 *address)
{
  const WeftModule *module = map->module;
  guint64 offset = *address - map->start + (module->kind == WEFT_MODULE_BINARY ? map->offset : 0);

  return module->image != NULL && weft_program_image_to_address (module->image, offset, address);
}

static gboolean
find_in_files (WeftModules *self, const WeftMap *map, guint64 address, GArray *names)
{
  WeftModule *module = map->module;
  guint64 linked = address;

  load (self, module);
  if (module->kind == WEFT_MODULE_KERNEL)
    return weft_kernel_symbols_find (&self->kernel_symbols, address, names);
  if (module->kind == WEFT_MODULE_JIT)
    return add_name (names, weft_symbol_table_find (module->jit_map, address));
  if (to_image_address (map, &linked)
      && weft_program_image_find_names (module->image, linked, names))
    return TRUE;
  if (module->kind != WEFT_MODULE_KERNEL_MODULE)
    return FALSE;

  load (self, self->kernel);
  return weft_kernel_symbols_find_in_module (&self->kernel_symbols, module->path, map->start,
                                             address, names);
}

gboolean
weft_modules_find_names (WeftModules *self, const WeftMap *map, guint64 address, gboolean is_return,
                         GArray *names)
{
  const char *const *folders = self->search.options.folders;
  /* A symbol folder may have the DWARF, which says more than what the trace has stored. */
  gboolean prefers_files = folders != NULL && *folders != NULL
                           && map->module->kind == WEFT_MODULE_BINARY
                           && weft_modules_get_build_id (self, map->module) != NULL;
  /* A call may be the last instruction of its function. */
  guint64 call = address - is_return;

  if (map->module->kind == WEFT_MODULE_KERNEL_FUNCTION)
    return add_name (names, &(WeftSymbol){ .name = weft_text_of (map->module->path) });
  if (prefers_files && find_in_files (self, map, call, names))
    return TRUE;
  /* For an interpreted method, simpleperf has the address of the call itself. */
  if (find_stored (self, map, call, names) || find_stored (self, map, address, names))
    return TRUE;
  return !prefers_files && find_in_files (self, map, call, names);
}

Dwarf_Frame *
weft_modules_dup_frame (WeftModules *self, const WeftMap *map, guint64 address)
{
  if (map->module->kind != WEFT_MODULE_BINARY)
    return NULL;
  load (self, map->module);
  return to_image_address (map, &address)
             ? weft_program_image_dup_frame (map->module->image, address)
             : NULL;
}
