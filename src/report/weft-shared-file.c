/* SPDX-License-Identifier: MIT */

#include "report/weft-shared-file.h"

#include "base/weft-cancel.h"
#include "base/weft-error.h"
#include "base/weft-scratch.h"
#include "report/weft-excerpt.h"
#include "report/weft-report.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define COPY_SIZE ((gsize) 256 << 10)

static WeftDisclosure *
write_report (const WeftSharing *sharing, int fd, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftReport) report = weft_report_new (sharing, cancellable, error);
  gboolean is_written = FALSE;
  FILE *out;

  if (report == NULL)
    return NULL;
  if ((out = fdopen (dup (fd), "w")) != NULL)
    {
      (sharing->format == WEFT_SHARE_HTML ? weft_report_write_html
                                          : weft_report_write_markdown) (report, out);
      is_written = !ferror (out);
      is_written &= fclose (out) == 0;
    }
  if (!is_written)
    weft_fail_errno (error, _ ("Cannot write the report"));
  return is_written ? g_steal_pointer (&report->disclosure) : NULL;
}

WeftSharedFile *
weft_shared_file_new (const WeftSharing *sharing, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftSharedFile) self = NULL;
  g_autoptr (GString) notices = g_string_new (NULL);
  WEFT_CANCEL_SCOPE (cancellable);

  g_return_val_if_fail (sharing != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  self = g_atomic_rc_box_new0 (WeftSharedFile);
  if ((self->fd = weft_open_unnamed_file (error)) < 0)
    return NULL;
  self->disclosure = sharing->format == WEFT_SHARE_EXCERPT
                         ? weft_write_excerpt (sharing, self->fd, notices, cancellable, error)
                         : write_report (sharing, self->fd, cancellable, error);
  if (self->disclosure == NULL)
    return NULL;
  self->size = (guint64) lseek (self->fd, 0, SEEK_END);
  self->notices = g_strdup (notices->str);
  return g_steal_pointer (&self);
}

WeftSharedFile *
weft_shared_file_ref (WeftSharedFile *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
shared_file_clear (gpointer data)
{
  WeftSharedFile *self = data;

  if (self->fd >= 0)
    close (self->fd);
  g_clear_pointer (&self->disclosure, weft_disclosure_free);
  g_free (self->notices);
}

void
weft_shared_file_unref (WeftSharedFile *self)
{
  g_atomic_rc_box_release_full (self, shared_file_clear);
}

gboolean
weft_shared_file_write (FILE *out, gpointer data, GError **error)
{
  const WeftSharedFile *self = data;
  g_autofree char *buffer = g_malloc (COPY_SIZE);

  for (guint64 offset = 0; offset < self->size && !ferror (out);)
    {
      gssize n = pread (self->fd, buffer, COPY_SIZE, (off_t) offset);

      if (n <= 0)
        return weft_fail_errno (error, _ ("Cannot read the temporary file"));
      fwrite (buffer, 1, (gsize) n, out);
      offset += (guint64) n;
    }
  return TRUE;
}
