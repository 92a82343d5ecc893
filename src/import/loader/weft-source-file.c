/* SPDX-License-Identifier: MIT */

#include "import/loader/weft-source-file.h"

#include "base/weft-error.h"
#include "base/weft-scratch.h"
#include "import/ctf/weft-ctf-folder.h"
#include "import/loader/weft-read-options.h"
#include "import/weft-input.h"
#include "model/weft-trace-private.h"

#include <fcntl.h>
#include <glib/gi18n.h>

#include <stdint.h>
#include <sys/stat.h>

#define CANCEL_CHECK_INTERVAL (2 * G_TIME_SPAN_MILLISECOND)

struct _WeftSourceFile
{
  WeftEventSource source;
  int fd;
  struct stat status;
  GFile *file;
  char *key;

  WeftLoadOptions options;

  GCancellable *closing;

  WeftTrace *trace;
  WeftReader *reader;

  /* The file is reopened on a separate thread, so that a cancelled job need not wait for it. */
  atomic_bool is_preparing;
  GThread *preparer;
  atomic_bool is_prepared;
  WeftEventSource *events;
  GError *failure;
};

const char *
weft_source_file_get_key (const WeftSourceFile *self)
{
  return self->key;
}

GFile *
weft_source_file_get_file (const WeftSourceFile *self)
{
  return self->file;
}

WeftEventSource *
weft_source_file_as_source (WeftSourceFile *self)
{
  return &self->source;
}

gboolean
weft_source_file_check (const WeftSourceFile *self, GError **error)
{
  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  return weft_check_unchanged (self->fd, &self->status, error);
}

static gboolean
load_again (WeftSourceFile *self, GError **error)
{
  g_autoptr (WeftTrace) trace = NULL;

  if (weft_source_file_check (self, error)
      && (trace = weft_load (self->file, &self->options, self->closing, error)) != NULL
      && weft_source_file_check (self, error)
      && (!weft_trace_has_problem (trace, WEFT_PROBLEM_INCOMPLETE)
          || weft_fail (error, WEFT_ERROR_LIMIT, _ ("There is no room to read the file again"))))
    self->trace = g_steal_pointer (&trace);
  return self->trace != NULL;
}

static WeftEventSource *
find_source (WeftSourceFile *self, GError **error)
{
  g_auto (WeftInput) input = { 0 };

  if (!weft_source_file_check (self, error)
      || !weft_input_open (&input, self->file, &self->options.read, self->closing, error))
    return NULL;
  if (!input.format->rereads_at_once)
    return load_again (self, error) ? self->trace->source : NULL;

  if (weft_byte_source_measure (input.store, error) < 0)
    return NULL;
  self->reader = input.format->open (&input, &self->options.read, error);
  return self->reader != NULL ? &self->reader->source : NULL;
}

static gpointer
prepare (gpointer data)
{
  WeftSourceFile *self = data;

  self->events = find_source (self, &self->failure);

  self->is_prepared = TRUE;
  return NULL;
}

static gboolean
read_event (WeftEventSource *source, const WeftEvent *event, const WeftEventRequest *request,
            GError **error)
{
  WeftSourceFile *self = (WeftSourceFile *) source;

  for (; !self->is_prepared; g_usleep (CANCEL_CHECK_INTERVAL))
    {
      if (g_cancellable_set_error_if_cancelled (g_cancellable_get_current (), error))
        return FALSE;
      if (!atomic_exchange (&self->is_preparing, TRUE))
        self->preparer = g_thread_new ("original", prepare, self);
    }

  return self->events != NULL ? self->events->read (self->events, event, request, error)
                              : weft_propagate_if_error (g_error_copy (self->failure), error);
}

static void
source_free (WeftEventSource *source)
{
  weft_source_file_free ((WeftSourceFile *) source);
}

void
weft_source_file_free (WeftSourceFile *self)
{
  g_cancellable_cancel (self->closing);
  g_clear_pointer (&self->preparer, g_thread_join);
  g_clear_error (&self->failure);
  g_object_unref (self->closing);
  if (self->reader != NULL)
    self->reader->source.free (&self->reader->source);
  g_clear_pointer (&self->trace, weft_trace_unref);
  close (self->fd);
  g_object_unref (self->file);
  g_free (self->key);
  weft_read_options_clear (&self->options.read);
  g_free (self);
}

/* The key includes a translated string, because a trace stores its problems' texts in the user's
 * language. It includes ctime because, unlike mtime, that cannot be set back. */
static char *
dup_key (const WeftSourceFile *self, WeftByteSource *store)
{
  g_autofree char *samples = weft_byte_source_dup_fingerprint (store);
  g_autofree char *options = weft_read_options_dup_key (&self->options.read);
  g_autofree char *facts =
      g_strdup_printf ("%s %d %zu %s %ju %jd.%09ld %jd.%09ld %s %s", weft_cache_version,
                       G_BYTE_ORDER, sizeof (gpointer), samples, (uintmax_t) self->status.st_ino,
                       (intmax_t) self->status.st_mtim.tv_sec, self->status.st_mtim.tv_nsec,
                       (intmax_t) self->status.st_ctim.tv_sec, self->status.st_ctim.tv_nsec,
                       options, _ ("There is not enough memory"));

  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, facts, -1);
}

WeftSourceFile *
weft_source_file_open (GFile *file, const WeftReadOptions *options)
{
  const char *path;
  g_autoptr (WeftSourceFile) self = NULL;
  g_autoptr (WeftByteSource) store = NULL;
  g_autoptr (GFile) folder = NULL;
  g_autofree char *own_path = NULL;
  struct stat status;
  int fd;

  g_return_val_if_fail (G_IS_FILE (file), NULL);
  g_return_val_if_fail (options != NULL, NULL);

  /* The other files of a folder could change unnoticed. */
  folder = weft_ctf_find_folder (file, NULL);
  if (folder != NULL)
    return NULL;

  path = g_file_peek_path (file);
  /* Opening a pipe would use it up, and the files of tracefs claim to be regular and empty. */
  if (path == NULL || stat (path, &status) != 0 || !S_ISREG (status.st_mode) || status.st_size == 0
      || (fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)) < 0)
    return NULL;

  own_path = weft_dup_path_of_descriptor (fd);
  self = g_new (WeftSourceFile, 1);
  *self = (WeftSourceFile){ { read_event, source_free },
                            fd,
                            status,
                            g_file_new_for_path (own_path),
                            .options.read = weft_read_options_copy (options),
                            .closing = g_cancellable_new () };
  self->options.read.symbols.trace_time = status.st_mtime;
  if ((store = weft_byte_source_open (self->file, NULL, NULL)) == NULL)
    return NULL;
  self->key = dup_key (self, store);
  return g_steal_pointer (&self);
}
