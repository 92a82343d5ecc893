/* SPDX-License-Identifier: MIT */

#include "base/weft-arena-image.h"

#include "base/weft-error.h"
#include "base/weft-scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <lzma.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct
{
  guint64 used;
  guint64 checksum; /* of the key, `used` and the blocks' checksums */
} Trailer;

struct _WeftImage
{
  guint64 *checksums;
  gsize n_blocks;
  _Atomic guint8 *is_sound; /* each block by itself */
  pthread_mutex_t mending;
  WeftRemakeFunc remake;
  gpointer data;
};

static gsize
count_blocks (guint64 used)
{
  return (gsize) ((used + WEFT_ARENA_BLOCK - 1) / WEFT_ARENA_BLOCK);
}

static guint64
sum_block (const WeftArena *arena, gsize block)
{
  return lzma_crc64 ((const guint8 *) arena->base + block * WEFT_ARENA_BLOCK, WEFT_ARENA_BLOCK, 0);
}

static guint64
sum_up (const char *key, guint64 used, const guint64 *checksums)
{
  return lzma_crc64 ((const guint8 *) checksums, count_blocks (used) * sizeof *checksums,
                     lzma_crc64 ((const guint8 *) key, strlen (key), used));
}

static gboolean
write_at (int fd, gconstpointer bytes, gsize size, gsize offset)
{
  for (gssize written, done = 0; (gsize) done < size; done += written)
    if ((written = TEMP_FAILURE_RETRY (
             pwrite (fd, (const char *) bytes + done, size - (gsize) done, (off_t) offset + done)))
        < 0)
      return FALSE;
  return TRUE;
}

int
weft_arena_write_image (const WeftArena *self, const char *key, GError **error)
{
  gsize n_blocks = count_blocks (self->used), size = n_blocks * WEFT_ARENA_BLOCK;
  gsize table_size = n_blocks * sizeof (guint64);
  g_autofree guint64 *checksums = g_malloc (table_size);
  /* What has spilled is in its place already. */
  int fd =
      self->has_spilled ? fcntl (self->spill, F_DUPFD_CLOEXEC, 0) : weft_open_in_cache_folder ();

  for (gsize block = 0; fd >= 0 && block < n_blocks; block++)
    checksums[block] = sum_block (self, block);
  if (fd >= 0 && ftruncate (fd, (off_t) size) == 0
      && write_at (fd, self->base, MIN (self->in_memory, size), 0)
      && write_at (fd, checksums, table_size, size)
      && write_at (fd, &(Trailer){ self->used, sum_up (key, self->used, checksums) },
                   sizeof (Trailer), size + table_size))
    return fd;

  weft_fail_errno (error, _ ("Cannot write in the cache folder"));
  if (fd >= 0)
    close (fd);
  return -1;
}

static guint64 *
read_checksums (int fd, const char *key, Trailer *trailer)
{
  g_autofree guint64 *checksums = NULL;
  struct stat status;
  gsize n_blocks;

  if (fstat (fd, &status) != 0 || (guint64) status.st_size > G_MAXSIZE / 2
      || pread (fd, trailer, sizeof *trailer, status.st_size - (off_t) sizeof *trailer)
             != sizeof *trailer
      || trailer->used == 0 || trailer->used > (guint64) status.st_size)
    return NULL;

  n_blocks = count_blocks (trailer->used);
  if ((gsize) status.st_size != n_blocks * (WEFT_ARENA_BLOCK + sizeof *checksums) + sizeof *trailer)
    return NULL;
  checksums = g_new (guint64, n_blocks);
  return pread (fd, checksums, n_blocks * sizeof *checksums, (off_t) (n_blocks * WEFT_ARENA_BLOCK))
                     == (gssize) (n_blocks * sizeof *checksums)
                 && sum_up (key, trailer->used, checksums) == trailer->checksum
             ? g_steal_pointer (&checksums)
             : NULL;
}

gboolean
weft_arena_map_image (WeftArena *self, int fd, const char *key, WeftRemakeFunc remake,
                      gpointer data)
{
  Trailer trailer;
  g_autofree guint64 *checksums = read_checksums (fd, key, &trailer);
  gsize n_blocks = checksums != NULL ? count_blocks (trailer.used) : 0,
        size = n_blocks * WEFT_ARENA_BLOCK;
  /* A block of zeros follows, to which a wrong offset leads. */
  char *base = mmap (NULL, size + WEFT_ARENA_BLOCK, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  if (base == MAP_FAILED)
    return FALSE;
  *self = (WeftArena){ .base = base, .reserved = size + WEFT_ARENA_BLOCK };
  if (checksums == NULL || mmap (base, size, PROT_READ, MAP_SHARED | MAP_FIXED, fd, 0) == MAP_FAILED
      || sum_block (self, 0) != checksums[0])
    {
      weft_arena_clear (self);
      return FALSE;
    }

  self->used = (gsize) trailer.used;
  self->is_usable = g_malloc0 (n_blocks);
  self->image =
      g_memdup2 (&(WeftImage){ g_steal_pointer (&checksums), n_blocks, g_malloc0 (n_blocks),
                               PTHREAD_MUTEX_INITIALIZER, remake, data },
                 sizeof (WeftImage));
  return TRUE;
}

void
weft_image_free (WeftImage *self)
{
  g_free (self->checksums);
  g_free ((gpointer) self->is_sound);
  g_free (self);
}

/* Nobody has used the block yet, so it can be replaced where it lies. */
static void
mend (const WeftArena *arena, gsize block)
{
  WeftImage *image = arena->image;
  char *place = arena->base + block * WEFT_ARENA_BLOCK;
  const WeftArena *good;

  pthread_mutex_lock (&image->mending);
  if (!image->is_sound[block])
    {
      good = image->remake (image->data);
      if (good == NULL || good->used != arena->used
          || sum_block (good, block) != image->checksums[block]
          || mmap (place, WEFT_ARENA_BLOCK, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0)
                 == MAP_FAILED)
        {
          /* The caller cannot be refused, and any bytes that it were given would be a lie. */
          g_printerr ("%s\n", _ ("The cached trace was damaged, and its file can no longer be "
                                 "read. Open it again"));
          _exit (EXIT_FAILURE);
        }
      memcpy (place, good->base + block * WEFT_ARENA_BLOCK, WEFT_ARENA_BLOCK);
      image->is_sound[block] = TRUE;
    }
  pthread_mutex_unlock (&image->mending);
}

void *
weft_arena_check (const WeftArena *self, WeftOffset offset)
{
  WeftImage *image = self->image;
  gsize first = (gsize) (offset / WEFT_ARENA_BLOCK);

  if (offset >= self->used)
    return self->base + image->n_blocks * WEFT_ARENA_BLOCK;

  for (gsize block = first; block < MIN (first + 2, image->n_blocks); block++)
    if (image->is_sound[block] || sum_block (self, block) == image->checksums[block])
      image->is_sound[block] = TRUE;
    else
      mend (self, block);
  self->is_usable[first] = TRUE;
  return self->base + offset;
}
