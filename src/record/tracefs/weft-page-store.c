/* SPDX-License-Identifier: MIT */

#include "record/tracefs/weft-page-store.h"

#include "base/weft-error.h"
#include "base/weft-save.h"
#include "base/weft-scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* For the start of the trace.dat, and a chunk on its way there. */
#define RESERVE ((guint64) 2 << 20)

static void
chunk_free (gpointer data)
{
  g_free (((WeftChunk *) data)->pages);
  g_free (data);
}

gboolean
weft_page_store_open_file (WeftPageStore *self, GFile *output, GError **error)
{
  g_autoptr (GFile) folder = g_file_get_parent (output);

  if (folder != NULL && g_file_is_native (folder) && !weft_file_is_stream (output))
    self->output_folder = open (g_file_peek_path (folder), O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (self->output_folder >= 0)
    self->fd = openat (self->output_folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
  self->makes_room =
      self->fd >= 0 && fallocate (self->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, 1) == 0;
  return self->fd >= 0 || (self->fd = weft_open_unnamed_file (error)) >= 0;
}

void
weft_page_store_clear (WeftPageStore *self)
{
  g_queue_clear_full (&self->chunks, chunk_free);
  if (self->fd >= 0)
    close (self->fd);
  if (self->output_folder >= 0)
    close (self->output_folder);
}

static gboolean
has_room (int fd, guint64 size)
{
  struct statvfs disk;

  return fd < 0 || fstatvfs (fd, &disk) != 0 || disk.f_blocks == 0
         || (guint64) disk.f_bavail * disk.f_frsize >= size;
}

static gboolean
append_to_file (WeftPageStore *self, WeftText pages, GError **error)
{
  gboolean fits = has_room (self->fd, RESERVE + pages.length)
                  && (self->makes_room
                      || has_room (self->output_folder, RESERVE + self->size + 2 * pages.length));

  /* A short write sets no errno. */
  errno = ENOSPC;
  return (fits
          && pwrite (self->fd, pages.data, pages.length, (off_t) self->size)
                 == (gssize) pages.length)
         || weft_fail_errno (error, _ ("The recording was stopped early"));
}

gboolean
weft_page_store_add (WeftPageStore *self, guint buffer, guint cpu, WeftText pages, gint64 end,
                     GError **error)
{
  WeftChunk chunk = { buffer, cpu, pages.length, end, self->size };

  if (self->fd < 0)
    chunk.pages = g_memdup2 (pages.data, pages.length);
  else if (!append_to_file (self, pages, error))
    return FALSE;
  self->size += pages.length;
  g_queue_push_tail (&self->chunks, g_memdup2 (&chunk, sizeof chunk));
  return TRUE;
}

gboolean
weft_page_store_trim (WeftPageStore *self, gint64 time)
{
  gboolean has_fitted = TRUE;
  const WeftChunk *oldest;

  g_return_val_if_fail (self->fd < 0, FALSE);

  while ((oldest = g_queue_peek_head (&self->chunks)) != NULL
         && (oldest->end < time || self->size > WEFT_LARGEST_RING))
    {
      has_fitted &= oldest->end < time;
      self->size -= oldest->size;
      chunk_free (g_queue_pop_head (&self->chunks));
    }
  return has_fitted;
}

gboolean
weft_page_store_write (WeftPageStore *self, const WeftChunk *chunk, gsize skipped, FILE *out,
                       GError **error)
{
  g_autofree char *copy = chunk->pages == NULL ? g_malloc (chunk->size) : NULL;

  g_return_val_if_fail (skipped <= chunk->size, FALSE);

  if (copy != NULL)
    {
      if (pread (self->fd, copy, chunk->size, (off_t) chunk->offset) != (gssize) chunk->size)
        return weft_fail_errno (error, _ ("Cannot read the recorded events back"));
      fallocate (self->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t) chunk->offset,
                 (off_t) chunk->size);
    }
  fwrite ((copy != NULL ? copy : chunk->pages) + skipped, 1, chunk->size - skipped, out);
  return TRUE;
}
