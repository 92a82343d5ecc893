/* SPDX-License-Identifier: MIT */

#include "import/weft-input.h"

#include "base/weft-error.h"
#include "import/binary/weft-binary-formats.h"
#include "import/ctf/weft-ctf-folder.h"
#include "import/ctf/weft-ctf-format.h"
#include "import/dtrace/weft-dtrace-format.h"
#include "import/input/weft-archive.h"
#include "import/input/weft-text-converter.h"
#include "import/json/weft-json-format.h"
#include "import/openharmony/weft-openharmony-formats.h"
#include "import/perf/weft-perf-format.h"
#include "import/perfetto/weft-perfetto-format.h"
#include "import/text/weft-text-format.h"

#include <glib/gi18n.h>

#define MAX_LAYERS 8
#define LONGEST_BANNER 4096
#define ZLIB_SAMPLE 64

static const WeftFormat *const formats[] = {
  &weft_dat_format,  &weft_pages_format,  &weft_hitrace_format,  &weft_profiler_format,
  &weft_perf_format, &weft_ctf_format,    &weft_perfetto_format, &weft_json_format,
  &weft_text_format, &weft_dtrace_format,
};

typedef struct
{
  const char *magic;
  WeftCompression packing;
} Compression;

/* The file that was taken from an archive. */
typedef struct
{
  WeftByteSource *archive;
  char *path;
} Choice;

static const Compression compressions[] = {
  { "\x1f\x8b\x08", WEFT_PACKED_ZLIB },
  { "\3757zXZ", WEFT_PACKED_XZ },
  { "\x28\xb5\x2f\xfd", WEFT_PACKED_ZSTD },

};

static const Compression zlib = { NULL, WEFT_PACKED_ZLIB };

static const Compression zstd_after_skippable_frame = { NULL, WEFT_PACKED_ZSTD };

/* Any of 16 magic numbers: RFC 8878, 3.1.2. */
static gboolean
starts_skippable_frame (WeftText head)
{
  return head.length > 0 && (head.data[0] & 0xf0) == 0x50
         && weft_text_has_prefix (weft_text_after (head, 1), "\x2a\x4d\x18");
}

/* A zlib header is also valid text, so require that what follows is not. */
static gboolean
starts_zlib (WeftText text)
{
  return text.length > 2 && text.data[0] == 'x' && (0x7800 + (guchar) text.data[1]) % 31 == 0
         && !g_utf8_validate_len (text.data, MIN (text.length, ZLIB_SAMPLE), NULL)
         && (text.data[1] & 0x20) == 0;
}

/* hitrace compresses from the first byte, and atrace after its banner. */
static const Compression *
find_compression (WeftText head, guint64 *offset)
{
  const char *banner =
      weft_text_find ((WeftText){ head.data, MIN (head.length, LONGEST_BANNER) }, "TRACE:\n");

  *offset = 0;
  for (gsize i = 0; i < G_N_ELEMENTS (compressions); i++)
    if (weft_text_has_prefix (head, compressions[i].magic))
      return &compressions[i];

  if (starts_skippable_frame (head))
    return &zstd_after_skippable_frame;

  if (banner != NULL && !starts_zlib (head) && !weft_archive_recognize (head))
    *offset = (guint64) (banner - head.data) + strlen ("TRACE:\n");
  return starts_zlib (weft_text_after (head, *offset)) ? &zlib : NULL;
}

static const WeftFormat *
find_format (WeftText head)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i]->recognize != NULL && formats[i]->recognize (head))
      return formats[i];
  return NULL;
}

static const char *
encoding_from_bom (WeftText head)
{
  return weft_text_has_prefix (head, "\xff\xfe") || weft_text_has_prefix (head, "\xfe\xff")
             ? "UTF-16"
             : NULL;
}

static gboolean
is_packed (WeftText head)
{
  guint64 unused;

  return find_compression (head, &unused) != NULL || weft_archive_recognize (head);
}

/* Many files are called "metadata", so CTF is told by their content and not here. */
static const WeftFormat *
find_format_of_member (const char *path)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i] != &weft_ctf_format && formats[i]->judge_member != NULL
        && formats[i]->judge_member (path) == WEFT_MEMBER_TELLING)
      return formats[i];
  return NULL;
}

static gboolean
is_uncompressed_trace (WeftText head)
{
  return !is_packed (head) && (find_format (head) != NULL || encoding_from_bom (head) != NULL);
}

/* In a copy of tracefs, these files hold only one CPU's share. */
static gboolean
is_per_cpu_file (const char *path)
{
  return strstr (path, "/per_cpu/") != NULL;
}

/* Prefers an uncompressed trace in the archive to a compressed file, which could be anything. Sets
 * the format if the archive as a whole is the trace. */
static WeftByteSource *
open_archive (WeftInput *self, gboolean packed, GError **error)
{
  g_autoptr (WeftArchive) archive = weft_archive_open (self->store, error);
  g_autoptr (GError) failure = NULL;
  const char *path;
  WeftText head;

  if (archive == NULL)
    return NULL;

  while ((path = weft_archive_next (archive, &failure)) != NULL
         && weft_archive_peek (archive, &head, &failure))
    {
      self->format =
          weft_ctf_format.recognize (head) ? &weft_ctf_format : find_format_of_member (path);
      if (self->format != NULL)
        return weft_bundle_gather_archive (self->store, self->format->judge_member, &self->members,
                                           error);
      if (is_per_cpu_file (path) || !(packed ? is_packed (head) : is_uncompressed_trace (head)))
        continue;
      if (self->choices == NULL)
        self->choices = g_array_new (FALSE, FALSE, sizeof (Choice));
      g_array_append_vals (self->choices,
                           &(Choice){ weft_byte_source_ref (self->store), g_strdup (path) }, 1);
      return weft_archive_into_store (g_steal_pointer (&archive), error);
    }

  if (!packed)
    return open_archive (self, TRUE, error);
  if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  else
    weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("The archive holds no trace"));
  return NULL;
}

/* Takes `store`, which may be NULL after a failure. */
static gboolean
replace_store (WeftInput *self, WeftByteSource *store)
{
  g_clear_pointer (&self->store, weft_byte_source_unref);
  self->store = store;
  return store != NULL;
}

/* Falls back to text: its banner may be longer than the head, and it gives the best error
 * messages. */
static const WeftFormat *
choose_format (WeftText head)
{
  const WeftFormat *format = find_format (head);

  return format != NULL                   ? format
         : weft_json_format_may_be (head) ? &weft_json_format
                                          : &weft_text_format;
}

static gboolean
open_uncompressed (WeftInput *self, WeftText head, const WeftReadOptions *options, GError **error)
{
  const char *encoding = options->encoding != NULL ? options->encoding : encoding_from_bom (head);
  g_autoptr (GBytes) converted = NULL;

  self->format = choose_format (head);
  self->unprepared = weft_byte_source_ref (self->store);
  if (self->format->is_text && encoding != NULL)
    {
      if (!replace_store (self, weft_byte_source_to_utf8 (self->store, encoding, error))
          || (converted = weft_byte_source_read_head (self->store, error)) == NULL)
        return FALSE;
      self->format = choose_format (weft_text_of_bytes (converted));
    }
  return self->format->prepare == NULL
         || replace_store (self, self->format->prepare (self->store, error));
}

/* The first file that tells a format decides. */
static gboolean
open_folder (WeftInput *self, GFile *folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) paths = weft_bundle_list_folder (folder, cancellable, error);

  if (paths == NULL)
    return FALSE;
  for (guint i = 0; i < paths->len && self->format == NULL; i++)
    self->format = weft_ctf_is_metadata (folder, paths->pdata[i], cancellable)
                       ? &weft_ctf_format
                       : find_format_of_member (paths->pdata[i]);
  if (self->format == &weft_ctf_format)
    weft_ctf_keep_files_of_traces (folder, paths, cancellable);
  if (self->format == NULL)
    return weft_fail (error, WEFT_ERROR_UNUSABLE,
                      _ ("This folder is not a trace: it has no raw pages with their format files, "
                         "and nothing recorded by LTTng or perf"));
  return replace_store (self, weft_bundle_gather_folder (folder, paths, self->format->judge_member,
                                                         &self->members, cancellable, error));
}

gboolean
weft_input_open (WeftInput *self, GFile *file, const WeftReadOptions *options,
                 GCancellable *cancellable, GError **error)
{
  g_autoptr (GFile) folder = NULL;

  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (self->store == NULL, FALSE);
  g_return_val_if_fail (G_IS_FILE (file), FALSE);
  g_return_val_if_fail (options != NULL, FALSE);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  if ((folder = weft_ctf_find_folder (file, cancellable)) != NULL)
    return open_folder (self, folder, cancellable, error);
  if (g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, cancellable) == G_FILE_TYPE_DIRECTORY)
    return open_folder (self, file, cancellable, error);
  if (!replace_store (self, weft_byte_source_open (file, cancellable, error)))
    return FALSE;

  for (guint layer = 0; layer <= MAX_LAYERS; layer++)
    {
      g_autoptr (GBytes) bytes = weft_byte_source_read_head (self->store, error);
      const Compression *compression;
      WeftText head;
      guint64 offset;

      if (bytes == NULL)
        return FALSE;
      head = weft_text_of_bytes (bytes);

      if (!is_packed (head))
        return open_uncompressed (self, head, options, error);

      compression = find_compression (head, &offset);
      if (!replace_store (self, compression != NULL ? weft_byte_source_unpack (
                                    self->store, compression->packing, offset, error)
                                                    : open_archive (self, FALSE, error)))
        return FALSE;
      if (self->format != NULL)
        return TRUE;
    }
  return weft_fail (error, WEFT_ERROR_LIMIT, _ ("The file is packed more than %d layers deep"),
                    MAX_LAYERS);
}

static char *
dup_skipped_files (const Choice *choice)
{
  g_autoptr (WeftArchive) archive = weft_archive_open (choice->archive, NULL);
  g_autofree char *read = weft_text_dup_utf8 (weft_text_of (choice->path + 1)), *first = NULL;
  gboolean has_met_choice = FALSE;
  const char *path;
  WeftText head;
  guint n = 0;

  while (archive != NULL && (path = weft_archive_next (archive, NULL)) != NULL
         && weft_archive_peek (archive, &head, NULL))
    if (!has_met_choice && g_str_equal (path, choice->path))
      has_met_choice = TRUE;
    else if (!is_per_cpu_file (path) && (is_packed (head) || is_uncompressed_trace (head))
             && n++ == 0)
      first = weft_text_dup_utf8 (weft_text_of (path + 1));

  if (n <= 1)
    return n == 0 ? NULL
                  : g_strdup_printf (_ ("only “%s” was read from the archive, and not “%s”"), read,
                                     first);
  return g_strdup_printf (
      ngettext (
          "only “%s” was read from the archive, and not “%s” or %u other trace or packed file",
          "only “%s” was read from the archive, and not “%s” or %u other traces or packed files",
          n - 1),
      read, first, n - 1);
}

char *
weft_input_dup_skipped_files (const WeftInput *self)
{
  char *text = NULL;

  g_return_val_if_fail (self != NULL, NULL);

  for (guint i = 0; text == NULL && self->choices != NULL && i < self->choices->len; i++)
    text = dup_skipped_files (&g_array_index (self->choices, Choice, i));
  return text;
}

void
weft_input_clear (WeftInput *self)
{
  for (guint i = 0; self->choices != NULL && i < self->choices->len; i++)
    {
      weft_byte_source_unref (g_array_index (self->choices, Choice, i).archive);
      g_free (g_array_index (self->choices, Choice, i).path);
    }
  g_clear_pointer (&self->choices, g_array_unref);
  g_clear_pointer (&self->members, g_array_unref);
  g_clear_pointer (&self->unprepared, weft_byte_source_unref);
  g_clear_pointer (&self->store, weft_byte_source_unref);
}
