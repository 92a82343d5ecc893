/* SPDX-License-Identifier: MIT */

#include "import/loader/weft-cache.h"

#include "base/weft-error.h"
#include "base/weft-scratch.h"
#include "import/loader/weft-source-file.h"
#include "import/symbols/weft-symbol-search.h"
#include "model/weft-description.h"
#include "model/weft-stack.h"
#include "model/weft-trace-private.h"
#include "store/weft-arena-image.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

#define SUFFIX ".trace"

struct _WeftCacheEntry
{
  WeftTrace *trace;
  char *key;
  guint64 capacity;
};

typedef struct
{
  char *path;
  struct stat status;
} CacheFile;

static char *
dup_path (const char *key)
{
  g_autofree char *folder = weft_dup_cache_folder ();

  return g_strconcat (folder, G_DIR_SEPARATOR_S, key, SUFFIX, NULL);
}

/* An entry's time is that of its last use, when this was last asked. */
static gboolean
may_have_more_symbols (const WeftTrace *trace, int fd, const WeftSymbolOptions *options)
{
  guint position = 0;
  struct stat status;
  WeftText lack;

  return weft_trace_next_described (trace, "system symbols", &position, &lack)
         && fstat (fd, &status) == 0 && weft_symbol_places_have_changed (options, &status.st_mtim);
}

/* Takes the source file if there is an entry, even one that turns out to be stale. */
static WeftTrace *
map_cached_trace (WeftSourceFile **source_file, const WeftSymbolOptions *symbols)
{
  const char *key = weft_source_file_get_key (*source_file);
  g_autofree char *path = dup_path (key);
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  WeftTrace *trace = NULL;
  WeftArena arena;

  if (fd < 0)
    return NULL;
  if (weft_arena_map_image (&arena, fd, key))
    trace = weft_trace_new_for_arena (&arena,
                                      weft_source_file_as_source (g_steal_pointer (source_file)));
  if (trace != NULL && may_have_more_symbols (trace, fd, symbols))
    g_clear_pointer (&trace, weft_trace_unref);

  if (trace != NULL)
    futimens (fd, NULL);
  else
    g_unlink (path);
  close (fd);
  return trace;
}

static gboolean
is_complete (const WeftTrace *trace)
{
  return !weft_trace_has_problem (trace, WEFT_PROBLEM_CANCELLED)
         && !weft_trace_has_problem (trace, WEFT_PROBLEM_INCOMPLETE);
}

/* The binaries may come, go or change while the trace's file stays the same. */
static gboolean
depends_on_binaries (const WeftTrace *trace)
{
  return weft_trace_has_trait (trace, WEFT_TRAIT_OUTSIDE_SYMBOLS)
         && weft_trace_count_stacks (trace) > 0;
}

WeftTrace *
weft_cache_load (GFile *file, const WeftLoadOptions *options, WeftCacheRules rules,
                 WeftCacheEntry **entry, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftSourceFile) source_file = NULL;
  WeftTrace *trace;
  gint64 start;

  g_return_val_if_fail (G_IS_FILE (file), NULL);
  g_return_val_if_fail (options != NULL, NULL);
  g_return_val_if_fail (entry != NULL, NULL);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  source_file = weft_source_file_open (file, &options->read);
  if (source_file != NULL)
    {
      if ((trace = map_cached_trace (&source_file, &options->read.symbols)) != NULL)
        return trace;
      if (source_file == NULL)
        source_file = weft_source_file_open (file, &options->read);
    }

  start = g_get_monotonic_time ();

  trace = weft_load (source_file != NULL ? weft_source_file_get_file (source_file) : file, options,
                     cancellable, error);
  if (trace != NULL && source_file != NULL && g_get_monotonic_time () - start >= rules.slow_load
      && is_complete (trace) && !depends_on_binaries (trace)
      && weft_source_file_check (source_file, NULL))
    *entry = g_memdup2 (&(WeftCacheEntry){ weft_trace_ref (trace),
                                           g_strdup (weft_source_file_get_key (source_file)),
                                           rules.capacity },
                        sizeof **entry);
  return trace;
}

gboolean
weft_cache_entry_write (WeftCacheEntry *self, GError **error)
{
  guint64 size;
  g_autofree char *path = NULL;
  g_autofree char *capacity = NULL;
  gboolean is_named;
  int fd;

  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  size = self->trace->arena.used;
  path = dup_path (self->key);
  capacity = g_format_size_full (self->capacity, G_FORMAT_SIZE_IEC_UNITS);
  if (size > self->capacity)
    return weft_fail (error, WEFT_ERROR_LIMIT, _ ("The cache holds at most %s"), capacity);
  if ((fd = weft_arena_write_image (&self->trace->arena, self->key, error)) < 0)
    return FALSE;

  fchmod (fd, S_IRUSR);
  is_named = weft_name_file (fd, path) || errno == EEXIST
             || weft_fail_errno (error, _ ("Cannot make a file in the cache folder"));
  close (fd);
  weft_cache_trim (self->capacity);
  return is_named;
}

void
weft_cache_entry_free (WeftCacheEntry *self)
{
  weft_trace_unref (self->trace);
  g_free (self->key);
  g_free (self);
}

static int
compare_newest_first (gconstpointer first, gconstpointer second)
{
  struct timespec a = ((const CacheFile *) first)->status.st_mtim,
                  b = ((const CacheFile *) second)->status.st_mtim;

  return a.tv_sec != b.tv_sec ? WEFT_COMPARE (b.tv_sec, a.tv_sec)
                              : WEFT_COMPARE (b.tv_nsec, a.tv_nsec);
}

guint64
weft_cache_trim (guint64 size)
{
  g_autofree char *folder = weft_dup_cache_folder ();
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (CacheFile));
  guint64 newer = 0, left = 0;

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      CacheFile cached = { g_build_filename (folder, name, NULL) };

      if (g_str_has_suffix (name, SUFFIX) && stat (cached.path, &cached.status) == 0)
        g_array_append_val (all, cached);
      else
        g_free (cached.path);
    }

  g_array_sort (all, compare_newest_first);
  for (guint i = 0; i < all->len; i++)
    {
      const CacheFile *cached = &g_array_index (all, CacheFile, i);

      newer += (guint64) cached->status.st_size;
      if (newer <= size || g_unlink (cached->path) != 0)
        left += (guint64) cached->status.st_size;
      g_free (cached->path);
    }
  return left;
}
