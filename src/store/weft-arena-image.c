/* SPDX-License-Identifier: MIT */

#include "store/weft-arena-image.h"

#include "base/weft-error.h"
#include "base/weft-parallel.h"
#include "base/weft-scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <lzma.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* The checksum is taken piece by piece, on all cores. */
#define PIECE_SIZE ((gsize) 8 << 20)
/* SIGURG is ignored by default, so a stray signal does no harm. */
#define LEASE_SIGNAL SIGURG

typedef struct
{
  guint64 size;
  guint64 checksum; /* of the key, the size and the bytes */
} Trailer;

/* A write to a mapped file would change the answers, and cutting it would raise SIGBUS. A lease
 * makes the kernel hold up whoever opens the file for writing, until a thread of ours has moved the
 * mapping to a copy. Copying at the start would make opening several times as slow. */
struct _WeftImage
{
  int fd;
  char *base;
  gsize size;
  pthread_t lease_thread;
  gboolean has_lease_thread;
  sem_t has_tried;
  gboolean has_lease;
  atomic_bool is_closing;
};

typedef struct
{
  const char *bytes;
  gsize size;
  guint64 *checksums;
} Pieces;

static void
sum_piece_cb (guint index, gpointer data)
{
  const Pieces *self = data;
  gsize start = index * PIECE_SIZE;

  self->checksums[index] =
      lzma_crc64 ((const guint8 *) self->bytes + start, MIN (self->size - start, PIECE_SIZE), 0);
}

static guint64
compute_checksum (const char *key, const char *bytes, gsize size)
{
  guint n_pieces = (guint) ((size + PIECE_SIZE - 1) / PIECE_SIZE);
  g_autofree guint64 *checksums = g_new (guint64, n_pieces);

  weft_parallel_for (n_pieces, sum_piece_cb, &(Pieces){ bytes, size, checksums });
  return lzma_crc64 ((const guint8 *) checksums, n_pieces * sizeof *checksums,
                     lzma_crc64 ((const guint8 *) key, strlen (key), size));
}

static gboolean
write_all (int fd, gconstpointer bytes, gsize size)
{
  for (gssize written, done = 0; (gsize) done < size; done += written)
    if ((written =
             TEMP_FAILURE_RETRY (write (fd, (const char *) bytes + done, size - (gsize) done)))
        < 0)
      return FALSE;
  return TRUE;
}

int
weft_arena_write_image (const WeftArena *self, const char *key, GError **error)
{
  int fd = weft_open_in_cache_folder ();

  g_return_val_if_fail (self != NULL, -1);
  g_return_val_if_fail (self->base != NULL, -1);
  g_return_val_if_fail (key != NULL, -1);
  g_return_val_if_fail (error == NULL || *error == NULL, -1);

  if (fd >= 0 && write_all (fd, self->base, self->used)
      && write_all (fd, &(Trailer){ self->used, compute_checksum (key, self->base, self->used) },
                    sizeof (Trailer)))
    return fd;

  weft_fail_errno (error, _ ("Cannot write in the cache folder"));
  if (fd >= 0)
    close (fd);
  return -1;
}

/* Takes `copy`, an empty file or -1. */
static gboolean
move_to (const WeftImage *self, int copy)
{
  off_t offset = 0;
  gboolean has_moved;

  if (copy < 0)
    return FALSE;
  while ((gsize) offset < self->size
         && TEMP_FAILURE_RETRY (sendfile (copy, self->fd, &offset, self->size - (gsize) offset))
                > 0)
    ;
  has_moved =
      (gsize) offset == self->size
      && mmap (self->base, self->size, PROT_READ, MAP_SHARED | MAP_FIXED, copy, 0) != MAP_FAILED;
  close (copy);
  return has_moved;
}

static gboolean
move_to_copy (const WeftImage *self)
{
  return move_to (self, weft_open_unnamed_file (NULL))
         || move_to (self, memfd_create ("weft-image", MFD_CLOEXEC));
}

static gpointer
lease_thread (gpointer data)
{
  WeftImage *self = data;
  gboolean has_lease;
  sigset_t signals;

  sigemptyset (&signals);
  sigaddset (&signals, LEASE_SIGNAL);
  pthread_sigmask (SIG_BLOCK, &signals, NULL);
  self->has_lease = has_lease =
      fcntl (self->fd, F_SETSIG, LEASE_SIGNAL) == 0
      && fcntl (self->fd, F_SETOWN_EX, &(struct f_owner_ex){ F_OWNER_TID, gettid () }) == 0
      && fcntl (self->fd, F_SETLEASE, F_RDLCK) == 0;
  sem_post (&self->has_tried);

  while (has_lease && !self->is_closing && fcntl (self->fd, F_GETLEASE) == F_RDLCK)
    sigwaitinfo (&signals, NULL);
  if (has_lease && (self->is_closing || move_to_copy (self)))
    fcntl (self->fd, F_SETLEASE, F_UNLCK);
  return NULL;
}

/* There is no lease while someone has the file open for writing, or on some file systems. */
static gboolean
take_lease_or_copy (WeftImage *self)
{
  sem_init (&self->has_tried, FALSE, 0);
  self->has_lease_thread = pthread_create (&self->lease_thread, NULL, lease_thread, self) == 0;
  if (self->has_lease_thread)
    TEMP_FAILURE_RETRY (sem_wait (&self->has_tried));
  return self->has_lease || move_to_copy (self);
}

static void
image_free (WeftImage *self)
{
  self->is_closing = TRUE;
  if (self->has_lease)
    pthread_kill (self->lease_thread, LEASE_SIGNAL);
  if (self->has_lease_thread)
    pthread_join (self->lease_thread, NULL);
  sem_destroy (&self->has_tried);
  if (self->fd >= 0)
    close (self->fd);
  g_free (self);
}

gboolean
weft_arena_map_image (WeftArena *self, int fd, const char *key)
{
  Trailer trailer;
  struct stat status;
  char *base;

  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (fd >= 0, FALSE);
  g_return_val_if_fail (key != NULL, FALSE);

  if (fstat (fd, &status) != 0 || (guint64) status.st_size > G_MAXSIZE / 2
      || pread (fd, &trailer, sizeof trailer, status.st_size - (off_t) sizeof trailer)
             != sizeof trailer
      || trailer.size != (guint64) status.st_size - sizeof trailer
      || (base = mmap (NULL, (gsize) trailer.size, PROT_READ, MAP_SHARED, fd, 0)) == MAP_FAILED)
    return FALSE;

  *self = (WeftArena){ base, (gsize) trailer.size, .used = (gsize) trailer.size,
                       .image = g_new0 (WeftImage, 1), .free_image = image_free };
  self->image->fd = fcntl (fd, F_DUPFD_CLOEXEC, 0);
  self->image->base = base;
  self->image->size = self->used;

  /* The file may have been truncated just before the lease was taken. */
  if (take_lease_or_copy (self->image) && lseek (fd, 0, SEEK_END) == status.st_size
      && compute_checksum (key, base, self->used) == trailer.checksum)
    return TRUE;
  weft_arena_clear (self);
  return FALSE;
}
