/* SPDX-License-Identifier: MIT */

#include "import/input/weft-byte-source.h"

#include "base/weft-error.h"
#include "base/weft-scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEAD_SIZE ((gsize) 64 << 10)
#define FILL_SIZE ((gsize) 256 << 10)
/* Real traces compress by a factor of 5 to 50. */
#define MAX_COMPRESSION_RATIO 500
#define UNCHECKED_SIZE_MIB 256
/* Users' notes are stored under the fingerprint, so these values must never change. */
#define N_SAMPLES 64
#define SAMPLE_SIZE 4096
#define FINGERPRINT_LENGTH 32

struct _WeftByteSource
{
  atomic_int ref_count;
  int fd;
  WeftByteSource *parent;
  GCancellable *cancellable;
  _Atomic guint64 size; /* of a spool: so far */
  _Atomic guint64 last_read;

  gboolean in_place;
  struct stat opened_as;

  pthread_mutex_t fill_lock;
  WeftFillFunc fill; /* NULL once the spool is complete */
  gpointer fill_data;
  GDestroyNotify fill_destroy;
  GError *damage;
};

static WeftByteSource *
store_new (int fd, GCancellable *cancellable)
{
  WeftByteSource *self = g_new0 (WeftByteSource, 1);

  self->ref_count = 1;
  self->fd = fd;
  g_set_object (&self->cancellable, cancellable);
  pthread_mutex_init (&self->fill_lock, NULL);
  return self;
}

static void
stop_filling (WeftByteSource *self)
{
  if (self->fill != NULL)
    self->fill_destroy (self->fill_data);
  self->fill = NULL;
}

WeftByteSource *
weft_byte_source_ref (WeftByteSource *self)
{
  atomic_fetch_add (&self->ref_count, 1);
  return self;
}

void
weft_byte_source_unref (WeftByteSource *self)
{
  if (atomic_fetch_sub (&self->ref_count, 1) > 1)
    return;

  stop_filling (self);
  if (self->fd >= 0)
    close (self->fd);
  pthread_mutex_destroy (&self->fill_lock);
  g_clear_pointer (&self->parent, weft_byte_source_unref);
  g_clear_object (&self->cancellable);
  g_clear_error (&self->damage);
  g_free (self);
}

WeftByteSource *
weft_byte_source_spool (GCancellable *cancellable, WeftFillFunc fill, gpointer data,
                        GDestroyNotify destroy, GError **error)
{
  g_autoptr (WeftByteSource) self = NULL;

  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), NULL);
  g_return_val_if_fail (fill != NULL, NULL);
  g_return_val_if_fail (destroy != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  self = store_new (weft_open_unnamed_file (error), cancellable);
  self->fill = fill;
  self->fill_data = data;
  self->fill_destroy = destroy;
  return self->fd >= 0 ? g_steal_pointer (&self) : NULL;
}

WeftByteSource *
weft_byte_source_derive (WeftByteSource *parent, WeftFillFunc fill, gpointer data,
                         GDestroyNotify destroy, GError **error)
{
  WeftByteSource *self;

  g_return_val_if_fail (parent != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  self = weft_byte_source_spool (parent->cancellable, fill, data, destroy, error);
  if (self != NULL)
    self->parent = weft_byte_source_ref (parent);
  return self;
}

typedef struct
{
  GInputStream *stream;
  GCancellable *cancellable; /* the store's */
} Stream;

static gssize
fill_from_stream (gpointer data, char *buffer, gsize size, GError **error)
{
  Stream *source = data;
  gssize n = g_input_stream_read (source->stream, buffer, size, source->cancellable, error);

  /* Cancelling is how a pipe that never closes is ended, so what it gave must still be read. */
  if (n < 0 && g_cancellable_is_cancelled (source->cancellable))
    {
      g_clear_error (error);
      return 0;
    }
  return n;
}

static void
stream_free (gpointer data)
{
  g_object_unref (((Stream *) data)->stream);
  g_free (data);
}

static WeftByteSource *
spool_stream (GInputStream *stream, GCancellable *cancellable, GError **error)
{
  Stream source = { stream, cancellable };

  if (stream == NULL)
    return NULL;
  return weft_byte_source_spool (cancellable, fill_from_stream, g_memdup2 (&source, sizeof source),
                                 stream_free, error);
}

WeftByteSource *
weft_byte_source_open (GFile *file, GCancellable *cancellable, GError **error)
{
  const char *path;
  g_autoptr (WeftByteSource) self = NULL;
  struct stat status;

  g_return_val_if_fail (G_IS_FILE (file), NULL);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  path = g_file_peek_path (file);
  if (path == NULL)
    return spool_stream (G_INPUT_STREAM (g_file_read (file, cancellable, error)), cancellable,
                         error);

  /* A socket cannot be reopened by name. O_NONBLOCK keeps a FIFO from blocking past a cancel. */
  self =
      store_new (g_str_equal (path, "/dev/stdin") ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                  : open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK),
                 cancellable);
  if (self->fd < 0 || fstat (self->fd, &status) != 0)
    {
      weft_fail_errno (error, _ ("Cannot open the file"));
      return NULL;
    }

  /* The files of tracefs claim to be regular and empty. */
  if (!S_ISREG (status.st_mode) || status.st_size == 0)
    return spool_stream (g_unix_input_stream_new (g_steal_fd (&self->fd), TRUE), cancellable,
                         error);

  self->in_place = TRUE;
  self->size = (guint64) status.st_size;
  self->opened_as = status;
  return g_steal_pointer (&self);
}

gboolean
weft_byte_source_may_unpack (const WeftByteSource *self, guint64 size, GError **error)
{
  while (self->parent != NULL)
    self = self->parent;
  return size >> 20 < UNCHECKED_SIZE_MIB || size / MAX_COMPRESSION_RATIO < self->size
         || weft_fail (
             error, WEFT_ERROR_DAMAGED,
             _ ("It unpacks to more than %d MiB and %d times its size, which is past the limit"),
             UNCHECKED_SIZE_MIB, MAX_COMPRESSION_RATIO);
}

static gboolean
spool_more (WeftByteSource *self, char *buffer, GError **error)
{
  g_autoptr (GError) failure = NULL;
  gssize n = weft_byte_source_may_unpack (self, self->size, &failure)
                 ? self->fill (self->fill_data, buffer, FILL_SIZE, &failure)
                 : -1;

  if (n < 0 && !g_error_matches (failure, WEFT_ERROR, WEFT_ERROR_DAMAGED))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  if (n <= 0)
    {
      self->damage = g_steal_pointer (&failure);
      stop_filling (self);
    }

  for (gssize written; n > 0; n -= written, buffer += written)
    {
      written = TEMP_FAILURE_RETRY (write (self->fd, buffer, (gsize) n));
      if (written < 0)
        return weft_fail_errno (error, _ ("Cannot write the unpacked trace"));
      self->size += (guint64) written;
    }
  return TRUE;
}

static gboolean
spool_until (WeftByteSource *self, guint64 size, GError **error)
{
  g_autofree char *buffer = NULL;
  gboolean ok = TRUE;

  if (self->in_place || size <= self->size)
    return TRUE;

  buffer = g_malloc (FILL_SIZE);
  pthread_mutex_lock (&self->fill_lock);
  while (ok && self->fill != NULL && self->size < size)
    ok = (self->parent == NULL || !g_cancellable_set_error_if_cancelled (self->cancellable, error))
         && spool_more (self, buffer, error);
  pthread_mutex_unlock (&self->fill_lock);
  return ok;
}

static gssize
read_present (WeftByteSource *self, guint64 offset, char *buffer, gsize size, GError **error)
{
  guint64 present = self->size;
  gsize done = 0;

  size = offset < present ? MIN (size, present - offset) : 0;
  while (done < size)
    {
      gssize n = TEMP_FAILURE_RETRY (
          pread (self->fd, buffer + done, size - done, (off_t) (offset + done)));

      if (n < 0)
        {
          weft_fail_errno (error, _ ("Cannot read the file"));
          return -1;
        }
      if (n == 0)
        break;
      done += (gsize) n;
    }
  return (gssize) done;
}

gssize
weft_byte_source_read (WeftByteSource *self, guint64 offset, gpointer buffer, gsize size,
                       GError **error)
{
  if (offset > G_MAXINT64)
    return 0;
  if (!spool_until (self, offset + size, error))
    return -1;
  self->last_read = offset;
  return read_present (self, offset, buffer, size, error);
}

gboolean
weft_check_unchanged (int fd, const struct stat *before, GError **error)
{
  struct stat now;

  return (fstat (fd, &now) == 0 && now.st_size == before->st_size
          && now.st_mtim.tv_sec == before->st_mtim.tv_sec
          && now.st_mtim.tv_nsec == before->st_mtim.tv_nsec)
         || weft_fail (error, WEFT_ERROR_CHANGED, _ ("The file has changed since it was opened"));
}

gssize
weft_byte_source_read_again (WeftByteSource *self, guint64 offset, gpointer buffer, gsize size,
                             GError **error)
{
  if (self->in_place && !weft_check_unchanged (self->fd, &self->opened_as, error))
    return -1;
  return read_present (self, offset, buffer, size, error);
}

GBytes *
weft_byte_source_read_head (WeftByteSource *self, GError **error)
{
  g_autofree char *head = g_malloc (HEAD_SIZE);
  gssize n;

  g_return_val_if_fail (self != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  n = weft_byte_source_read (self, 0, head, HEAD_SIZE, error);
  return n < 0 ? NULL : g_bytes_new_take (g_steal_pointer (&head), (gsize) n);
}

gint64
weft_byte_source_measure (WeftByteSource *self, GError **error)
{
  g_return_val_if_fail (self != NULL, -1);
  g_return_val_if_fail (error == NULL || *error == NULL, -1);

  return spool_until (self, G_MAXUINT64, error) ? (gint64) self->size : -1;
}

char *
weft_byte_source_dup_fingerprint (WeftByteSource *self)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  char sample[SAMPLE_SIZE];
  guint64 size;

  g_return_val_if_fail (self != NULL, NULL);

  spool_until (self, G_MAXUINT64, NULL);
  size = self->size;
  g_checksum_update (checksum, (const guchar *) &(guint64){ GUINT64_TO_LE (size) }, sizeof size);
  for (guint64 i = 0; i < N_SAMPLES; i++)
    {
      guint64 offset = (size - MIN (size, SAMPLE_SIZE)) * i / (N_SAMPLES - 1);
      gssize n = read_present (self, offset, sample, SAMPLE_SIZE, NULL);

      g_checksum_update (checksum, (const guchar *) sample, MAX (n, 0));
    }
  return g_strndup (g_checksum_get_string (checksum), FINGERPRINT_LENGTH);
}

GCancellable *
weft_byte_source_get_cancellable (WeftByteSource *self)
{
  return self->cancellable;
}

double
weft_byte_source_get_progress (WeftByteSource *self)
{
  double own = self->size > 0 ? MIN ((double) self->last_read / (double) self->size, 1) : 0;
  double source;

  if (self->in_place)
    return own;
  source = self->parent != NULL ? weft_byte_source_get_progress (self->parent) : -1;
  return source < 0 ? -1 : own * source;
}

void
weft_byte_source_finish (WeftByteSource *self, GArray *problems)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (problems != NULL);

  for (; self != NULL; self = self->parent)
    {
      pthread_mutex_lock (&self->fill_lock);
      stop_filling (self);
      pthread_mutex_unlock (&self->fill_lock);

      if (self->damage != NULL)
        {
          WeftProblem problem = { .kind = WEFT_PROBLEM_DAMAGED_CONTAINER,
                                  .detail = self->damage->message };

          g_array_append_val (problems, problem);
        }
      if (self->in_place && !weft_check_unchanged (self->fd, &self->opened_as, NULL))
        g_array_append_vals (problems, &(WeftProblem){ .kind = WEFT_PROBLEM_FILE_CHANGED }, 1);
    }
}
