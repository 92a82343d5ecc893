/* SPDX-License-Identifier: MIT */

#include "record/devices/weft-spool.h"

#include "base/weft-error.h"
#include "base/weft-scratch.h"
#include "base/weft-time.h"

#include <glib/gi18n.h>
#include <unistd.h>

/* A ring forgets one part at a time, so it holds up to one part too much. */
#define PARTS_IN_RING 8
#define BLOCK_SIZE (64 << 10)

typedef struct
{
  FILE *file;
  gint64 size;
  gint64 start; /* on the monotonic clock */
} Part;

struct _WeftSpool
{
  GQueue parts;
  gint64 ring; /* in microseconds */
  gint64 size;
};

WeftSpool *
weft_spool_new (gint64 ring)
{
  g_return_val_if_fail (ring >= 0, NULL);

  return g_memdup2 (&(WeftSpool){ .ring = ring / WEFT_US }, sizeof (WeftSpool));
}

static void
part_free (gpointer data)
{
  Part *part = data;

  fclose (part->file);
  g_free (part);
}

void
weft_spool_free (WeftSpool *self)
{
  g_queue_clear_full (&self->parts, part_free);
  g_free (self);
}

static gboolean
fail_to_keep (GError **error)
{
  return weft_fail_errno (error, _ ("Could not keep the recording in the cache folder"));
}

static Part *
add_part (WeftSpool *self, gint64 now, GError **error)
{
  Part part = { .start = now };
  int fd = weft_open_unnamed_file (error);

  if (fd < 0)
    return NULL;
  if ((part.file = fdopen (fd, "w")) == NULL)
    {
      fail_to_keep (error);
      close (fd);
      return NULL;
    }
  g_queue_push_tail (&self->parts, g_memdup2 (&part, sizeof part));

  while (self->parts.length > 1
         && ((Part *) g_queue_peek_nth (&self->parts, 1))->start <= now - self->ring)
    {
      Part *oldest = g_queue_pop_head (&self->parts);

      self->size -= oldest->size;
      part_free (oldest);
    }
  return g_queue_peek_tail (&self->parts);
}

gboolean
weft_spool_append (WeftSpool *self, WeftText data, gboolean may_be_first, GError **error)
{
  gint64 now = g_get_monotonic_time ();
  Part *part;

  g_return_val_if_fail (self != NULL, FALSE);

  part = g_queue_peek_tail (&self->parts);
  if (part == NULL
      || (may_be_first && self->ring > 0 && now - part->start > self->ring / PARTS_IN_RING))
    part = add_part (self, now, error);
  if (part == NULL)
    return FALSE;
  if (fwrite (data.data, 1, data.length, part->file) != data.length)
    return fail_to_keep (error);
  part->size += (gint64) data.length;
  self->size += (gint64) data.length;
  return TRUE;
}

gint64
weft_spool_get_size (const WeftSpool *self)
{
  g_return_val_if_fail (self != NULL, 0);

  return self->size;
}

gboolean
weft_spool_write (FILE *out, gpointer spool, GError **error)
{
  g_autofree char *block = g_malloc (BLOCK_SIZE);
  WeftSpool *self = spool;

  g_return_val_if_fail (out != NULL && self != NULL, FALSE);

  for (GList *link = self->parts.head; link != NULL; link = link->next)
    {
      const Part *part = link->data;
      gssize n;

      if (fflush (part->file) != 0)
        return fail_to_keep (error);
      for (off_t at = 0; (n = pread (fileno (part->file), block, BLOCK_SIZE, at)) > 0; at += n)
        fwrite (block, 1, (gsize) n, out);
      if (n < 0)
        return fail_to_keep (error);
    }
  return TRUE;
}
