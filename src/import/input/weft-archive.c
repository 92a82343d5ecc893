/* SPDX-License-Identifier: MIT */

#include "import/input/weft-archive.h"

#include "base/weft-error.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>
#include <locale.h>

#define BLOCK_SIZE ((gsize) 64 << 10)
#define TAR_HEADER_SIZE 512
#define TAR_CHECKSUM_OFFSET 148
#define TAR_CHECKSUM_SIZE 8
#define TAR_MAGIC_OFFSET 257

struct _WeftArchive
{
  struct archive *archive;
  WeftByteSource *store;
  gint64 offset;
  GError *store_error;
  char *path;
  WeftText peeked;
  char block[BLOCK_SIZE];
  char head[BLOCK_SIZE];
};

static gboolean
is_zip (WeftText head)
{
  return weft_text_has_prefix (head, "PK\3\4");
}

/* The old format has no magic. Its checksum is in octal, and counts its own field as spaces. */
static gboolean
has_tar_checksum (WeftText head)
{
  g_autofree char *stated = NULL;
  guint64 sum = ' ' * TAR_CHECKSUM_SIZE;

  if (head.length < TAR_HEADER_SIZE || head.data[TAR_MAGIC_OFFSET - 1] != '\0')
    return FALSE;
  for (gsize i = 0; i < TAR_HEADER_SIZE; i++)
    if (i < TAR_CHECKSUM_OFFSET || i >= TAR_CHECKSUM_OFFSET + TAR_CHECKSUM_SIZE)
      sum += (guchar) head.data[i];
  stated = g_strndup (head.data + TAR_CHECKSUM_OFFSET, TAR_CHECKSUM_SIZE);
  return g_ascii_strtoull (stated, NULL, 8) == sum;
}

gboolean
weft_archive_recognize (WeftText head)
{
  /* The NUL before the magic, the end of a link's name, tells it from text. */
  return is_zip (head) || has_tar_checksum (head)
         || (head.length > TAR_MAGIC_OFFSET && head.data[TAR_MAGIC_OFFSET - 1] == '\0'
             && weft_text_has_prefix (weft_text_after (head, TAR_MAGIC_OFFSET), "ustar"));
}

static la_ssize_t
read_cb (struct archive *archive, void *data, const void **block)
{
  WeftArchive *self = data;
  gssize n;

  g_clear_error (&self->store_error);
  n = weft_byte_source_read (self->store, (guint64) self->offset, self->block, BLOCK_SIZE,
                             &self->store_error);
  self->offset += MAX (n, 0);
  *block = self->block;
  return n;
}

static la_int64_t
seek_cb (struct archive *archive, void *data, la_int64_t offset, int whence)
{
  WeftArchive *self = data;
  gint64 origin = whence == SEEK_CUR ? self->offset : 0;

  g_clear_error (&self->store_error);
  if (whence == SEEK_END)
    origin = weft_byte_source_measure (self->store, &self->store_error);
  if (origin < 0 || __builtin_add_overflow (origin, offset, &origin) || origin < 0)
    return ARCHIVE_FATAL;
  return self->offset = origin;
}

static gboolean
fail (WeftArchive *self, GError **error)
{
  const char *reason = archive_error_string (self->archive);
  g_autofree char *valid = weft_text_dup_utf8 (weft_text_of (reason != NULL ? reason : ""));

  if (self->store_error == NULL)
    return weft_fail (error, WEFT_ERROR_DAMAGED, _ ("The archive cannot be read (%s)"), valid);
  g_propagate_error (error, g_steal_pointer (&self->store_error));
  return FALSE;
}

WeftArchive *
weft_archive_open (WeftByteSource *store, GError **error)
{
  g_autoptr (GBytes) head = NULL;
  g_autoptr (WeftArchive) self = NULL;

  g_return_val_if_fail (store != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  head = weft_byte_source_read_head (store, error);
  if (head == NULL)
    return NULL;

  self = g_new0 (WeftArchive, 1);
  self->store = weft_byte_source_ref (store);
  self->archive = archive_read_new ();
  if (is_zip (weft_text_of_bytes (head)))
    {
      archive_read_support_format_zip (self->archive);
      archive_read_set_seek_callback (self->archive, seek_cb);
    }
  else
    archive_read_support_format_tar (self->archive);

  if (archive_read_open (self->archive, self, NULL, read_cb, NULL) != ARCHIVE_OK)
    {
      fail (self, error);
      return NULL;
    }
  return g_steal_pointer (&self);
}

void
weft_archive_free (WeftArchive *self)
{
  archive_read_free (self->archive);
  weft_byte_source_unref (self->store);
  g_clear_error (&self->store_error);
  g_free (self->path);
  g_free (self);
}

/* libarchive converts names to the locale's encoding, and has none where that fails. */
static locale_t
get_utf8_locale (void)
{
  static locale_t locale;
  static gsize is_made;

  if (g_once_init_enter (&is_made))
    {
      locale = newlocale (LC_CTYPE_MASK, "C.UTF-8", (locale_t) 0);
      g_once_init_leave (&is_made, TRUE);
    }
  return locale;
}

const char *
weft_archive_next (WeftArchive *self, GError **error)
{
  locale_t previous = uselocale (get_utf8_locale ());
  struct archive_entry *entry;
  int status = ARCHIVE_OK;

  self->peeked = (WeftText){ 0 };
  g_clear_pointer (&self->path, g_free);
  while (self->path == NULL
         && ((status = archive_read_next_header (self->archive, &entry)) == ARCHIVE_OK
             || status == ARCHIVE_WARN))
    if (archive_entry_filetype (entry) == AE_IFREG)
      self->path = g_strconcat ("/", archive_entry_pathname (entry), NULL);
  uselocale (previous);

  if (self->path == NULL && status != ARCHIVE_EOF)
    fail (self, error);
  return self->path;
}

gssize
weft_archive_read (WeftArchive *self, char *buffer, gsize size, GError **error)
{
  gssize n;

  if (self->peeked.length > 0)
    return (gssize) weft_text_copy_out (&self->peeked, buffer, size);

  /* A read that meets damage loses all that it had gathered, so none is large. */
  n = archive_read_data (self->archive, buffer, MIN (size, BLOCK_SIZE));
  if (n < 0)
    fail (self, error);
  return MAX (n, -1);
}

gboolean
weft_archive_peek (WeftArchive *self, WeftText *head, GError **error)
{
  gssize n;

  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (self->path != NULL, FALSE);
  g_return_val_if_fail (head != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  n = weft_archive_read (self, self->head, sizeof self->head, error);
  *head = self->peeked = (WeftText){ self->head, (gsize) MAX (n, 0) };
  return n >= 0;
}

static gssize
fill (gpointer data, char *buffer, gsize size, GError **error)
{
  return weft_archive_read (data, buffer, size, error);
}

WeftByteSource *
weft_archive_into_store (WeftArchive *self, GError **error)
{
  g_return_val_if_fail (self != NULL, NULL);
  g_return_val_if_fail (self->path != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  return weft_byte_source_derive (self->store, fill, self, (GDestroyNotify) weft_archive_free,
                                  error);
}
