/* SPDX-License-Identifier: MIT */

/* Finds the files of a binary that ran, and decides which may be trusted. docs/user/symbols.md has
 * the places and the rules. It blocks, and is for one thread at a time. */

#pragma once

#include "import/symbols/weft-debuginfod.h"
#include "import/symbols/weft-folder-index.h"
#include "import/symbols/weft-symbol-file.h"
#include "import/symbols/weft-symbol-options.h"

typedef struct
{
  WeftSymbolOptions options;
  GCancellable *cancellable;
  char *release; /* of the recorded kernel; may be NULL */
  gboolean is_same_host;
  gboolean is_same_kernel; /* by the host's name and the release */
  WeftFolderIndex *index;  /* made when it is first needed */
  WeftDebuginfod *debuginfod;
  GError *download_error;
} WeftSymbolSearch;

void weft_symbol_search_init (WeftSymbolSearch *self, const WeftSymbolOptions *options,
                              GCancellable *cancellable);
void weft_symbol_search_clear (WeftSymbolSearch *self);
void weft_symbol_search_set_system (WeftSymbolSearch *self, WeftText host, WeftText release);
const WeftFolderIndex *weft_symbol_search_get_index (WeftSymbolSearch *self);

/* Why a frame of a binary would have no name. */
typedef enum
{
  WEFT_LACK_NOT_FOUND,
  WEFT_LACK_OTHER_BUILD_ID,
  WEFT_LACK_UNVERIFIED,
  WEFT_LACK_STRIPPED,
  WEFT_LACK_NO_JIT_MAP,
  WEFT_LACK_NOT_LISTED,
  WEFT_LACK_HIDDEN_KERNEL,
  WEFT_LACK_OTHER_KERNEL,
} WeftLack;

typedef struct
{
  const char *path;
  const char *build_id;           /* may be NULL */
  guint64 inode;                  /* may be 0 */
  const char *const *other_paths; /* where such a file often is; may be NULL */
  gboolean is_local_only;
} WeftWantedFiles;

typedef struct
{
  WeftElfFile *code;  /* either may be NULL, and both may be the same */
  WeftElfFile *debug; /* the one that has the most symbols */
  WeftLack lack;
  gboolean is_unchecked; /* it was taken from a symbol folder, by its path alone */
} WeftFoundFiles;

WeftFoundFiles weft_symbol_search_find (WeftSymbolSearch *self, const WeftWantedFiles *wanted);
void weft_found_files_clear (WeftFoundFiles *self);

/* The path of an entry of perf's build-id cache. */
char *weft_dup_build_id_cache_path (const char *build_id, const char *name);
/* NULL if there is none. */
GBytes *weft_symbol_search_read_jit_map (WeftSymbolSearch *self, gint32 pid);

/* Whether a search might now find more than it did at `time`. */
gboolean weft_symbol_places_have_changed (const WeftSymbolOptions *options,
                                          const struct timespec *time);
