/* SPDX-License-Identifier: MIT */

/* The things that a profile's addresses lie in, and the names of the code in each. A module's files
 * are looked for when it is first asked about. */

#pragma once

#include "import/symbols/weft-address-space.h"
#include "import/symbols/weft-kernel-symbols.h"
#include "import/symbols/weft-stored-files.h"

#define WEFT_KERNEL_PATH "[kernel.kallsyms]"

typedef enum
{
  WEFT_MODULE_BINARY,
  WEFT_MODULE_JIT,
  WEFT_MODULE_KERNEL,
  WEFT_MODULE_KERNEL_MODULE,
  WEFT_MODULE_KERNEL_FUNCTION, /* one that is made at run time; `path` is its name */
} WeftModuleKind;

struct _WeftModule
{
  guint64 id;
  WeftModuleKind kind;
  char *path;
  char *build_id; /* may be NULL */
  guint64 inode;
  gint32 pid; /* of a JIT */

  gboolean is_loaded;
  WeftProgramImage *image;
  WeftSymbolTable *jit_map;
  WeftLack lack;
  gboolean is_unchecked;
};

typedef struct
{
  WeftSymbolSearch search;
  WeftStoredFiles *stored;
  WeftKernelSymbols kernel_symbols;
  WeftModule *kernel;
  GHashTable *all;       /* a set, by id */
  GHashTable *build_ids; /* by path */
} WeftModules;

void weft_modules_init (WeftModules *self, const WeftSymbolOptions *options,
                        GCancellable *cancellable);
void weft_modules_clear (WeftModules *self);

/* `build_id` is raw bytes, and may have no data. `owner` is a binary's inode or 0, or a JIT's pid.
 */
WeftModule *weft_modules_get (WeftModules *self, WeftModuleKind kind, WeftText path,
                              WeftText build_id, guint64 owner);
void weft_modules_add_build_id (WeftModules *self, WeftText path, WeftText build_id);
/* NULL if the trace does not give it. */
const char *weft_modules_get_build_id (const WeftModules *self, const WeftModule *module);

/* An address in a form that every process shares: for a binary, the offset in its file. */
static inline guint64
weft_map_get_place (const WeftMap *map, guint64 address)
{
  return map->module->kind == WEFT_MODULE_BINARY ? address - map->start + map->offset : address;
}

/* Appends WeftText, innermost first and as the files have them. FALSE if there are none. */
gboolean weft_modules_find_names (WeftModules *self, const WeftMap *map, guint64 address,
                                  gboolean is_return, GArray *names);
/* NULL if there is none. The caller frees it with free(). */
Dwarf_Frame *weft_modules_dup_frame (WeftModules *self, const WeftMap *map, guint64 address);
