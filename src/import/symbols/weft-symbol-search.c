/* SPDX-License-Identifier: MIT */

#include "import/symbols/weft-symbol-search.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

#define DEBUG_FOLDER "/usr/lib/debug"

/* A Flatpak has the host's /usr under the second, if it may see it at all. */
static const char *const roots[] = { "", "/run/host" };

typedef struct
{
  WeftSymbolSearch *search;
  char *build_id;
  WeftFoundFiles found;
} Query;

void
weft_symbol_search_init (WeftSymbolSearch *self, const WeftSymbolOptions *options,
                         GCancellable *cancellable)
{
  *self = (WeftSymbolSearch){ weft_symbol_options_copy (options) };
  g_set_object (&self->cancellable, cancellable);
  if (self->options.trace_time == 0)
    self->options.trace_time = g_get_real_time () / G_USEC_PER_SEC;
}

void
weft_symbol_search_clear (WeftSymbolSearch *self)
{
  g_clear_pointer (&self->debuginfod, weft_debuginfod_free);
  g_clear_pointer (&self->index, weft_folder_index_free);
  g_clear_pointer (&self->release, g_free);
  g_clear_error (&self->download_error);
  g_clear_object (&self->cancellable);
  weft_symbol_options_clear (&self->options);
}

void
weft_symbol_search_set_system (WeftSymbolSearch *self, WeftText host, WeftText release)
{
  struct utsname own;

  g_free (self->release);
  self->release = g_strndup (release.data, release.length);
  self->is_same_host = uname (&own) == 0 && host.length > 0 && weft_text_is (host, own.nodename);
  self->is_same_kernel = self->is_same_host && g_strcmp0 (self->release, own.release) == 0;
}

const WeftFolderIndex *
weft_symbol_search_get_index (WeftSymbolSearch *self)
{
  if (self->index == NULL)
    self->index = weft_folder_index_new (self->options.folders, self->cancellable);
  return self->index;
}

void
weft_found_files_clear (WeftFoundFiles *self)
{
  g_clear_pointer (&self->code, weft_elf_file_unref);
  g_clear_pointer (&self->debug, weft_elf_file_unref);
}

static char *
dup_build_id_cache (void)
{
  const char *chosen = g_getenv ("PERF_BUILDID_DIR");

  return chosen != NULL ? g_build_filename (chosen, ".build-id", NULL)
                        : g_build_filename (g_get_home_dir (), ".debug", ".build-id", NULL);
}

char *
weft_dup_build_id_cache_path (const char *build_id, const char *name)
{
  g_autofree char *cache = dup_build_id_cache ();

  return g_strdup_printf ("%s/%.2s/%s%s%s", cache, build_id, build_id + 2, *name != '\0' ? "/" : "",
                          name);
}

static guint
count_kinds_of_symbols (const WeftElfFile *file)
{
  return file != NULL ? weft_elf_file_has_symbols (file) * 2 + weft_elf_file_has_dwarf (file) : 0;
}

static gboolean
has_all_symbols (const Query *self)
{
  return count_kinds_of_symbols (self->found.debug) == 3;
}

static gboolean
is_over (const Query *self)
{
  return (self->found.code != NULL && has_all_symbols (self))
         || g_cancellable_is_cancelled (self->search->cancellable);
}

static void
keep_file (Query *self, WeftElfFile *file)
{
  WeftFoundFiles *found = &self->found;

  if (found->code == NULL && weft_elf_file_has_code (file))
    found->code = weft_elf_file_ref (file);
  if (found->debug == NULL || count_kinds_of_symbols (file) > count_kinds_of_symbols (found->debug))
    {
      g_clear_pointer (&found->debug, weft_elf_file_unref);
      found->debug = weft_elf_file_ref (file);
    }
}

/* Takes `file`, which may be NULL. */
static void
offer (Query *self, WeftElfFile *file)
{
  if (file == NULL)
    return;
  if (g_strcmp0 (file->build_id, self->build_id) == 0)
    keep_file (self, file);
  else
    self->found.lack = WEFT_LACK_OTHER_BUILD_ID;
  weft_elf_file_unref (file);
}

G_GNUC_PRINTF (2, 3)
static void
try_path (Query *self, const char *format, ...)
{
  g_autofree char *path = NULL;
  va_list arguments;

  if (is_over (self))
    return;
  va_start (arguments, format);
  path = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  offer (self, weft_elf_file_open (path));
}

static WeftElfFile *
open_own_vdso (void)
{
  const ElfW (Ehdr) *header = (gconstpointer) getauxval (AT_SYSINFO_EHDR);

  if (header == NULL)
    return NULL;
  return weft_elf_file_new (
      g_bytes_new (header, header->e_shoff + (gsize) header->e_shnum * header->e_shentsize));
}

static gboolean
is_unchanged (const WeftSymbolSearch *self, const WeftWantedFiles *wanted, const WeftElfFile *file)
{
  /* The device is not compared: on btrfs and overlayfs the kernel records another than stat gives.
   * An inode is soon used again, which is why the time counts. */
  return file->path != NULL && file->status.st_ctime <= self->options.trace_time
         && (wanted->inode != 0 ? self->is_same_host && wanted->inode == file->status.st_ino
                                : self->is_same_kernel);
}

/* For a binary whose build id the trace does not give. */
static WeftElfFile *
open_by_path (Query *self, const WeftWantedFiles *wanted)
{
  const WeftSymbolSearch *search = self->search;
  WeftElfFile *file = NULL;

  if (g_str_equal (wanted->path, "[vdso]"))
    return search->is_same_kernel ? open_own_vdso () : NULL;
  if (*wanted->path != '/')
    return NULL;

  for (guint i = 0; search->is_same_host && i < G_N_ELEMENTS (roots); i++)
    {
      g_autofree char *path = g_strconcat (roots[i], wanted->path, NULL);

      if ((file = weft_elf_file_open (path)) != NULL && is_unchanged (search, wanted, file))
        return file;
      g_clear_pointer (&file, weft_elf_file_unref);
    }

  if (search->options.folders == NULL || strstr (wanted->path, "/../") != NULL)
    return NULL;
  for (const char *const *folder = search->options.folders; file == NULL && *folder != NULL;
       folder++)
    {
      g_autofree char *path = g_strconcat (*folder, wanted->path, NULL);
      g_autofree char *by_name = g_strconcat (*folder, strrchr (wanted->path, '/'), NULL);

      if ((file = weft_elf_file_open (path)) == NULL)
        file = weft_elf_file_open (by_name);
    }
  self->found.is_unchecked = file != NULL;
  return file;
}

static void
try_recorded_path (Query *self, const WeftWantedFiles *wanted)
{
  if (g_str_equal (wanted->path, "[vdso]"))
    offer (self, open_own_vdso ());
  for (guint i = 0; i < G_N_ELEMENTS (roots); i++)
    {
      if (*wanted->path == '/')
        try_path (self, "%s%s", roots[i], wanted->path);
      for (const char *const *path = wanted->other_paths; path != NULL && *path != NULL; path++)
        try_path (self, "%s%s", roots[i], *path);
    }
}

static void
try_build_id (Query *self)
{
  const char *id = self->build_id;
  /* Old versions of perf have the binary itself where new ones have a folder. */
  static const char *const cached[] = { "elf", "debug", "vdso", "" };

  for (guint i = 0; i < G_N_ELEMENTS (roots); i++)
    {
      try_path (self, "%s" DEBUG_FOLDER "/.build-id/%.2s/%s.debug", roots[i], id, id + 2);
      try_path (self, "%s/usr/lib/.build-id/%.2s/%s", roots[i], id, id + 2);
    }
  for (guint i = 0; i < G_N_ELEMENTS (cached); i++)
    {
      g_autofree char *path = weft_dup_build_id_cache_path (id, cached[i]);

      try_path (self, "%s", path);
    }
}

static void
try_debug_link (Query *self, const char *binary)
{
  static const char *const places[][2] = { { "", "" }, { "", "/.debug" }, { DEBUG_FOLDER, "" } };
  GElf_Word crc = 0;
  const char *name =
      self->found.code != NULL ? dwelf_elf_gnu_debuglink (self->found.code->elf, &crc) : NULL;
  g_autofree char *folder = g_path_get_dirname (binary);

  for (guint i = 0; name != NULL && i < G_N_ELEMENTS (places) && !is_over (self); i++)
    {
      g_autofree char *path = g_strconcat (places[i][0], folder, places[i][1], "/", name, NULL);
      g_autoptr (WeftElfFile) file = weft_elf_file_open (path);

      if (file != NULL && (self->build_id != NULL || weft_elf_file_compute_crc (file) == crc))
        offer (self, g_steal_pointer (&file));
    }
}

static void
try_folders (Query *self, const char *binary)
{
  g_autofree char *name = g_path_get_basename (binary);
  const WeftFolderIndex *index;

  if (is_over (self))
    return;
  index = weft_symbol_search_get_index (self->search);
  for (const GSList *l = weft_folder_index_find_build_id (index, self->build_id); l != NULL;
       l = l->next)
    try_path (self, "%s", (const char *) l->data);

  name[strlen (name) - weft_measure_packed_suffix (name)] = '\0';
  for (const GSList *l = weft_folder_index_find_name (index, name); l != NULL; l = l->next)
    try_path (self, "%s", (const char *) l->data);
}

/* One failure ends the downloads, or a server that is down would be waited for again and again. */
static void
try_download (Query *self, WeftDownload kind)
{
  WeftSymbolSearch *search = self->search;
  g_autofree char *path = NULL;

  if (!search->options.uses_debuginfod || search->download_error != NULL || is_over (self))
    return;
  if (search->debuginfod == NULL)
    search->debuginfod = weft_debuginfod_new (search->cancellable, &search->download_error);
  if (search->debuginfod != NULL)
    path =
        weft_debuginfod_fetch (search->debuginfod, kind, self->build_id, &search->download_error);
  if (path != NULL)
    try_path (self, "%s", path);
}

WeftFoundFiles
weft_symbol_search_find (WeftSymbolSearch *self, const WeftWantedFiles *wanted)
{
  Query query = { self, g_strdup (wanted->build_id) };

  if (wanted->build_id != NULL)
    try_recorded_path (&query, wanted);
  else
    {
      WeftElfFile *file = open_by_path (&query, wanted);

      if (file == NULL)
        return (WeftFoundFiles){ .lack = WEFT_LACK_UNVERIFIED };
      query.build_id = g_strdup (file->build_id);
      offer (&query, file);
    }

  if (query.build_id != NULL)
    try_build_id (&query);
  try_debug_link (&query, wanted->path);
  if (query.build_id != NULL)
    try_folders (&query, wanted->path);
  if (query.build_id != NULL && !wanted->is_local_only)
    {
      if (!has_all_symbols (&query))
        try_download (&query, WEFT_DOWNLOAD_DEBUG_FILE);
      /* Only the binary has what unwinding needs, and a kernel is not unwound. */
      if (query.found.code == NULL && *wanted->path == '/')
        try_download (&query, WEFT_DOWNLOAD_EXECUTABLE);
    }

  if (query.found.debug != NULL)
    query.found.lack =
        weft_elf_file_has_symbols (query.found.debug) ? WEFT_LACK_NOT_LISTED : WEFT_LACK_STRIPPED;
  g_free (query.build_id);
  return query.found;
}

/* Anyone may write in /tmp, and a later process may have had the same pid. */
static gboolean
is_recorded_jit_map (const WeftSymbolSearch *self, const char *path)
{
  struct statx status;

  return self->is_same_host
         && statx (AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_UID | STATX_BTIME, &status) == 0
         && (status.stx_uid == geteuid () || status.stx_uid == 0)
         && ((status.stx_mask & STATX_BTIME) == 0
             || status.stx_btime.tv_sec <= self->options.trace_time);
}

GBytes *
weft_symbol_search_read_jit_map (WeftSymbolSearch *self, gint32 pid)
{
  g_autofree char *name = g_strdup_printf ("perf-%d.map", pid);
  g_autofree char *path = g_strconcat ("/tmp/", name, NULL);
  const GSList *named = weft_folder_index_find_name (weft_symbol_search_get_index (self), name);

  if (named != NULL)
    return weft_read_symbol_file (named->data);
  return is_recorded_jit_map (self, path) ? weft_read_symbol_file (path) : NULL;
}

gboolean
weft_symbol_places_have_changed (const WeftSymbolOptions *options, const struct timespec *time)
{
  g_autofree char *cache = dup_build_id_cache ();

  for (const char *const *folder = options->folders; folder != NULL && *folder != NULL; folder++)
    if (weft_folder_has_changed (*folder, time))
      return TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (roots); i++)
    {
      g_autofree char *folder = g_strconcat (roots[i], DEBUG_FOLDER "/.build-id", NULL);

      if (weft_folder_has_changed (folder, time))
        return TRUE;
    }
  return weft_folder_has_changed (cache, time);
}
