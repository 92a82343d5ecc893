/* SPDX-License-Identifier: MIT */

/* Three caches lie in front of the symbols. A chain that was seen with the same maps gives its list
 * at once. For a new one, each address gives its frames, whichever process it is in. And chains
 * that differ only within their functions share one list. All are keyed by 64-bit hashes. */

#include "import/symbols/weft-symbolizer.h"

#include "base/weft-id-map.h"
#include "base/weft-symbol.h"
#include "import/symbols/weft-symbol-report.h"
#include "import/symbols/weft-unwinder.h"
#include "model/weft-stack.h"

#define SIMPLEPERF_JIT_PROTECTION 0x4000
#define MOST_CACHED_CHAINS (1 << 20)
#define LONGEST_LIST (256 << 10)

/* What one address comes to: a frame, after any that were inlined into it. */
typedef struct
{
  guint64 id; /* of its text */
  WeftText text;
  WeftModule *unnamed; /* where it lies, if it has no name */
  gsize n_uses;        /* outside of lists */
} Place;

typedef struct
{
  WeftText text;
  gsize n_uses;
  guint n_unnamed;
  WeftModule *unnamed[];
} List;

/* It repeats what each sample needs of its list, to spare a miss of the processor's cache. */
typedef struct
{
  List *list;
  const char *text;
  guint32 length;
  guint32 n_uses; /* that the list does not know of yet */
} Chain;

struct _WeftSymbolizer
{
  WeftModules modules;
  WeftProcesses *processes;
  WeftProcesses *kernel; /* its modules, as the maps of one process */
  gboolean is_64_bit;
  WeftUnwinder *unwinder;
  WeftSymbolReport report;

  WeftIdMap chains;        /* of Chain */
  WeftIdMap lists, places; /* of pointers to a List and a Place, which they own */
  GStringChunk *texts;

  /* Kept to spare allocations. */
  GArray *names, *unwound;
  GPtrArray *path;
  GString *text;
};

WeftSymbolizer *
weft_symbolizer_new (const WeftSymbolOptions *options, GCancellable *cancellable)
{
  WeftSymbolizer *self = g_new0 (WeftSymbolizer, 1);

  weft_modules_init (&self->modules, options, cancellable);
  self->processes = weft_processes_new ();
  self->kernel = weft_processes_new ();
  self->chains = weft_id_map_new (sizeof (Chain));
  self->lists = weft_id_map_new (sizeof (gpointer));
  self->places = weft_id_map_new (sizeof (gpointer));
  self->texts = g_string_chunk_new (1 << 16);
  self->names = g_array_new (FALSE, FALSE, sizeof (WeftText));
  self->unwound = g_array_new (FALSE, FALSE, sizeof (guint64));
  self->path = g_ptr_array_new ();
  self->text = g_string_new (NULL);
  return self;
}

void
weft_symbolizer_free (WeftSymbolizer *self)
{
  g_clear_pointer (&self->unwinder, weft_unwinder_free);
  weft_processes_free (self->processes);
  weft_processes_free (self->kernel);
  weft_modules_clear (&self->modules);
  weft_id_map_clear (&self->chains, NULL);
  weft_id_map_clear (&self->lists, g_free);
  weft_id_map_clear (&self->places, g_free);
  g_string_chunk_free (self->texts);
  g_array_unref (self->names);
  g_array_unref (self->unwound);
  g_ptr_array_unref (self->path);
  g_string_free (self->text, TRUE);
  g_free (self);
}

void
weft_symbolizer_set_system (WeftSymbolizer *self, WeftText host, WeftText architecture,
                            WeftText release)
{
  weft_symbol_search_set_system (&self->modules.search, host, release);
  g_clear_pointer (&self->unwinder, weft_unwinder_free);
  self->unwinder = weft_unwinder_new (&self->modules, architecture);
  self->is_64_bit = weft_text_find (architecture, "64") != NULL;
}

void
weft_symbolizer_add_build_id (WeftSymbolizer *self, WeftText path, WeftText build_id)
{
  weft_modules_add_build_id (&self->modules, path, build_id);
}

gboolean
weft_symbolizer_add_stored (WeftSymbolizer *self, WeftStoredSymbols kind, WeftText bytes)
{
  WeftKernelSymbols *kernel = &self->modules.kernel_symbols;
  g_autoptr (GBytes) copy = NULL;
  gboolean is_whole;

  if (bytes.length > WEFT_LARGEST_SYMBOL_FILE)
    return FALSE;
  copy = g_bytes_new (bytes.data, bytes.length);
  if (kind == WEFT_SYMBOLS_SIMPLEPERF)
    return weft_stored_files_add_simpleperf (self->modules.stored, copy);
  if (kind == WEFT_SYMBOLS_SIMPLEPERF_PROTO)
    return weft_stored_files_add_simpleperf_proto (self->modules.stored, copy);
  if (kind == WEFT_SYMBOLS_HIPERF)
    return weft_stored_files_add_hiperf (self->modules.stored, copy);

  g_clear_pointer (&kernel->stored, weft_symbol_table_free);
  kernel->stored = weft_parse_kallsyms (copy, &is_whole);
  return is_whole;
}

static void
add_map (WeftSymbolizer *self, gint32 pid, guint64 length, WeftMap map)
{
  map.end = map.start + MIN (length, ~map.start);
  if (map.start < map.end
      && !weft_processes_map (pid == WEFT_KERNEL_PID ? self->kernel : self->processes, pid, map))
    self->report.has_too_many_maps = TRUE;
}

/* The kernel has no map of its own: many recorders give it all addresses, or none. */
static void
place_kernel (WeftSymbolizer *self, const WeftMapping *mapping, WeftText reference)
{
  WeftKernelSymbols *kernel = &self->modules.kernel_symbols;

  weft_modules_add_build_id (&self->modules, mapping->path, mapping->build_id);
  if (reference.length == 0)
    return;
  g_free (kernel->reference);
  kernel->reference = g_strndup (reference.data, reference.length);
  kernel->reference_address = mapping->offset != 0 ? mapping->offset : mapping->start;
  kernel->length = mapping->length;
}

static gboolean
is_anonymous (WeftText path)
{
  static const char *const prefixes[] = { "//anon", "/anon_hugepage", "/dev/zero", "/memfd:",
                                          "/SYSV",  "[anon",          "[heap]",    "[stack" };

  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (weft_text_has_prefix (path, prefixes[i]))
      return TRUE;
  return path.length == 0
         || (weft_text_has_prefix (path, "/tmp/perf-") && weft_text_has_suffix (path, ".map"));
}

void
weft_symbolizer_map (WeftSymbolizer *self, const WeftMapping *mapping)
{
  WeftMap map = { mapping->start, .offset = mapping->offset,
                  .is_absolute = (mapping->protection & SIMPLEPERF_JIT_PROTECTION) != 0 };
  WeftModuleKind kind = WEFT_MODULE_BINARY;
  guint64 owner = mapping->inode;
  WeftText rest = mapping->path;

  if (weft_text_take (&rest, WEFT_KERNEL_PATH))
    {
      place_kernel (self, mapping, rest);
      return;
    }
  if (weft_text_has_prefix (rest, "[guest."))
    return;

  if (mapping->pid == WEFT_KERNEL_PID)
    kind = WEFT_MODULE_KERNEL_MODULE;
  else if (map.is_absolute || (is_anonymous (rest) && mapping->build_id.length == 0))
    {
      kind = WEFT_MODULE_JIT;
      owner = (guint32) mapping->pid;
    }
  /* A 32-bit program's is another file under the same name. */
  else if (weft_text_is (rest, "[vdso]") && mapping->start <= G_MAXUINT32 && self->is_64_bit)
    rest = weft_text_of ("[vdso32]");
  map.module = weft_modules_get (&self->modules, kind, rest, mapping->build_id, owner);
  add_map (self, mapping->pid, mapping->length, map);
}

void
weft_symbolizer_fork (WeftSymbolizer *self, gint32 parent_pid, gint32 child_pid)
{

  weft_processes_fork (self->processes, parent_pid, child_pid);
}

void
weft_symbolizer_exec (WeftSymbolizer *self, gint32 pid)
{

  weft_processes_exec (self->processes, pid);
}

void
weft_symbolizer_add_kernel_symbol (WeftSymbolizer *self, guint64 address, guint64 length,
                                   WeftText name)
{
  WeftModule *module =
      weft_modules_get (&self->modules, WEFT_MODULE_KERNEL_FUNCTION, name, (WeftText){ 0 }, 0);

  add_map (self, WEFT_KERNEL_PID, length, (WeftMap){ address, .module = module });
}

static WeftText
keep_text (WeftSymbolizer *self)
{
  return (
      WeftText){ g_string_chunk_insert_len (self->texts, self->text->str, (gssize) self->text->len),
                 self->text->len };
}

static WeftText
get_module_name (const WeftModule *module)
{
  if (module->kind != WEFT_MODULE_KERNEL_FUNCTION)
    return weft_text_of (module->path);
  return weft_text_of (g_str_has_prefix (module->path, "bpf_") ? "[bpf]" : WEFT_KERNEL_PATH);
}

/* `map` may be NULL. */
static Place *
place_new (WeftSymbolizer *self, const WeftMap *map, WeftStackKind kind, guint64 address,
           gboolean is_return)
{
  Place *place = g_new0 (Place, 1);

  g_string_truncate (self->text, 0);
  g_array_set_size (self->names, 0);
  if (map == NULL)
    weft_frame_list_add_address (self->text, kind, address, (WeftText){ 0 });

  else if (!weft_modules_find_names (&self->modules, map, address, is_return, self->names))
    {
      place->unnamed = map->module;
      weft_frame_list_add_address (self->text, kind,
                                   map->module->kind == WEFT_MODULE_KERNEL_MODULE
                                       ? address - map->start
                                       : weft_map_get_place (map, address),
                                   get_module_name (map->module));
    }

  for (guint i = 0; map != NULL && i < self->names->len; i++)
    {
      g_autofree char *name = weft_dup_bare_symbol (g_array_index (self->names, WeftText, i));

      weft_frame_list_add (self->text, kind, weft_text_of (name), get_module_name (map->module));
    }
  place->text = keep_text (self);
  place->id = weft_id_add_text (place->unnamed != NULL ? place->unnamed->id : 0, place->text);
  return place;
}

static inline Place *
get_place (WeftSymbolizer *self, const WeftMap *map, WeftStackKind kind, guint64 address,
           gboolean is_return)
{
  guint64 id =
      weft_id_mix (map != NULL ? map->module->id : 1, (guint64) kind << 1 | (guint64) is_return);
  Place *place;

  id = weft_id_finish (weft_id_mix (id, map != NULL ? weft_map_get_place (map, address) : address));
  if ((place = weft_id_map_get (&self->places, id)) == NULL)
    {
      place = place_new (self, map, kind, address, is_return);
      weft_id_map_add (&self->places, id, &place);
    }
  return place;
}

static List *
list_new (WeftSymbolizer *self, Place *const *places, guint n_places)
{
  guint n_unnamed = 0;
  List *list;

  for (guint i = 0; i < n_places; i++)
    n_unnamed += places[i]->unnamed != NULL;
  list = g_malloc0 (sizeof (List) + n_unnamed * sizeof (WeftModule *));

  g_string_truncate (self->text, 0);
  for (guint i = 0; i < n_places; i++)
    {
      if (self->text->len > LONGEST_LIST)
        {
          self->report.has_cut_stacks = TRUE;
          break;
        }
      g_string_append_len (self->text, places[i]->text.data, (gssize) places[i]->text.length);
      if (places[i]->unnamed != NULL)
        list->unnamed[list->n_unnamed++] = places[i]->unnamed;
    }
  list->text = keep_text (self);
  return list;
}

static List *
resolve_chain (WeftSymbolizer *self, const WeftCallChain *chain)
{
  const WeftAddressSpace *kernel = weft_processes_get (self->kernel, WEFT_KERNEL_PID);
  const WeftAddressSpace *user = weft_processes_get (self->processes, chain->pid);
  const WeftMap whole_kernel = { .module = self->modules.kernel };
  guint64 context = chain->starts_in_kernel ? WEFT_CHAIN_KERNEL : WEFT_CHAIN_USER, id = 0;
  gboolean is_return = FALSE;
  const WeftMap *map = NULL;
  guint n_places = 0;
  Place **places;
  List *list;

  if (self->path->len < chain->n_addresses)
    g_ptr_array_set_size (self->path, (int) chain->n_addresses);
  places = (Place **) self->path->pdata;
  for (gsize i = 0; i < chain->n_addresses; i++)
    {
      guint64 address = chain->addresses[i], inside = address - is_return;
      gboolean is_kernel = context == WEFT_CHAIN_KERNEL;

      if (address >= WEFT_CHAIN_FIRST_MARKER)
        {
          context = address;
          is_return = FALSE;
          map = NULL;
        }
      /* What follows the marker of a deferred stack is its cookie. */
      if (address == context || address == 0 || context == WEFT_CHAIN_USER_DEFERRED)
        continue;

      /* The maps of a guest or a hypervisor are not known. */
      if ((is_kernel || context == WEFT_CHAIN_USER)
          && (map == NULL || inside < map->start || inside >= map->end))
        map = weft_address_space_find (is_kernel ? kernel : user, inside);
      places[n_places] =
          get_place (self, map == NULL && is_kernel ? &whole_kernel : map,
                     is_kernel ? WEFT_STACK_KERNEL : WEFT_STACK_USER, address, is_return);
      id = weft_id_mix (id, places[n_places++]->id);
      is_return = TRUE;
    }

  id = weft_id_finish (id);
  if ((list = weft_id_map_get (&self->lists, id)) == NULL)
    {
      list = list_new (self, places, n_places);
      weft_id_map_add (&self->lists, id, &list);
    }
  return list;
}

/* The kernel's part of the chain, and then the callers that the copy of the stack gives. */
static WeftCallChain
unwind (WeftSymbolizer *self, const WeftCallChain *chain, const WeftAddressSpace *user)
{
  gboolean is_kernel = chain->starts_in_kernel;
  guint n_kernel, n_user = 0;

  self->report.cannot_unwind |= self->unwinder == NULL;
  g_array_set_size (self->unwound, 0);
  for (gsize i = 0; i < chain->n_addresses; i++)
    {
      if (chain->addresses[i] >= WEFT_CHAIN_FIRST_MARKER)
        is_kernel = chain->addresses[i] == WEFT_CHAIN_KERNEL;
      else
        n_user += !is_kernel;
      if (is_kernel)
        g_array_append_vals (self->unwound, &chain->addresses[i], 1);
    }

  n_kernel = self->unwound->len;
  /* With more, the recorder has found the callers itself. */
  if (self->unwinder != NULL && n_user <= 1)
    weft_unwinder_unwind (self->unwinder, user, chain->user, self->unwound);
  if (self->unwound->len == n_kernel)
    return *chain;
  return (WeftCallChain){ chain->pid, chain->starts_in_kernel, (guint64 *) self->unwound->data,
                          self->unwound->len };
}

static void
pass_on_uses (WeftSymbolizer *self)
{
  gsize position = 0;

  for (Chain *chain; (chain = weft_id_map_next (&self->chains, &position)) != NULL;)
    {
      chain->list->n_uses += chain->n_uses;
      chain->n_uses = 0;
    }
}

static Chain *
add_chain (WeftSymbolizer *self, guint64 id, List *list)
{
  /* By then most are of maps that have changed since. */
  if (self->chains.n_used == MOST_CACHED_CHAINS)
    {
      pass_on_uses (self);
      weft_id_map_clear (&self->chains, NULL);
      self->chains = weft_id_map_new (sizeof (Chain));
    }
  return weft_id_map_add (&self->chains, id,
                          &(Chain){ list, list->text.data, (guint32) list->text.length });
}

guint64
weft_symbolizer_identify_chain (WeftSymbolizer *self, const WeftCallChain *chain)
{
  const WeftAddressSpace *kernel = weft_processes_get (self->kernel, WEFT_KERNEL_PID);
  const WeftAddressSpace *user = weft_processes_get (self->processes, chain->pid);
  guint64 id = weft_id_mix (weft_id_mix (1, user->version),
                            kernel->version << 1 | (chain->starts_in_kernel != 0));

  for (gsize i = 0; i < chain->n_addresses; i++)
    id = weft_id_mix (id, chain->addresses[i]);
  id = weft_id_finish (id);
  weft_id_map_prefetch (&self->chains, id);
  return id;
}

WeftText
weft_symbolizer_look_up_chain (WeftSymbolizer *self, const WeftCallChain *chain, guint64 id)
{
  Chain *known = weft_id_map_find (&self->chains, id);

  if (known == NULL)
    known = add_chain (self, id, resolve_chain (self, chain));
  known->n_uses++;
  return (WeftText){ known->text, known->length };
}

WeftText
weft_symbolizer_list_frames (WeftSymbolizer *self, const WeftCallChain *chain)
{
  WeftCallChain unwound;

  if (chain->user != NULL && chain->user->mask != 0 && chain->user->stack.length > 0)
    {
      unwound = unwind (self, chain, weft_processes_get (self->processes, chain->pid));
      chain = &unwound;
    }
  return weft_symbolizer_look_up_chain (self, chain, weft_symbolizer_identify_chain (self, chain));
}

void
weft_symbolizer_add_frame (WeftSymbolizer *self, GString *list, WeftText path, WeftText build_id,
                           guint64 file_offset)
{
  WeftMap map = { .module =
                      weft_modules_get (&self->modules, WEFT_MODULE_BINARY, path, build_id, 0) };
  Place *place = get_place (self, &map, WEFT_STACK_USER, file_offset, FALSE);

  place->n_uses++;
  g_string_append_len (list, place->text.data, (gssize) place->text.length);
}

static void
count_unnamed (GHashTable *counts, WeftModule *module, gsize n)
{
  if (module != NULL && n > 0)
    g_hash_table_insert (
        counts, module,
        GSIZE_TO_POINTER (GPOINTER_TO_SIZE (g_hash_table_lookup (counts, module)) + n));
}

char *
weft_symbolizer_dup_description (WeftSymbolizer *self)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (NULL, NULL);
  WeftSymbolReport report = self->report;
  gsize position = 0;

  pass_on_uses (self);
  for (List **list; (list = weft_id_map_next (&self->lists, &position)) != NULL;)
    for (guint i = 0; i < (*list)->n_unnamed; i++)
      count_unnamed (counts, (*list)->unnamed[i], (*list)->n_uses);
  position = 0;
  for (Place **place; (place = weft_id_map_next (&self->places, &position)) != NULL;)
    count_unnamed (counts, (*place)->unnamed, (*place)->n_uses);
  report.n_unnamed = counts;
  return weft_symbol_report_dup_lines (&report, &self->modules);
}
