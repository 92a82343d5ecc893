/* SPDX-License-Identifier: MIT */

#include "document/weft-load-task.h"

#include "base/weft-handover.h"

#include "import/loader/weft-cache.h"
#include "import/loader/weft-loader.h"
#include "import/loader/weft-read-options.h"

#include <pthread.h>

/* The first poll comes early, so that the first picture does. */
#define FIRST_POLL_MS 10
#define POLL_INTERVAL_MS 100

/* Shared with the loader, which may outlive the task. */
typedef struct
{
  GFile *file;
  WeftReadOptions options;
  pthread_mutex_t lock;
  WeftTrace *trace;
  double progress;
  WeftCacheEntry *entry; /* once it is loaded; may be NULL */
} Load;

struct _WeftLoadTask
{
  GObject parent_instance;

  Load *load;
  GCancellable *cancellable;
  guint poll_source; /* while loading */
  gboolean is_caching;
  WeftTrace *trace;
  double progress;
  GError *error;
};

G_DEFINE_FINAL_TYPE (WeftLoadTask, weft_load_task, G_TYPE_OBJECT)

static guint changed_signal;
static guint cache_failed_signal;

static void
load_clear (gpointer data)
{
  Load *load = data;

  weft_handover ();
  g_object_unref (load->file);
  weft_read_options_clear (&load->options);
  weft_set_trace (&load->trace, NULL);
  g_clear_pointer (&load->entry, weft_cache_entry_free);
  pthread_mutex_destroy (&load->lock);
}

static void
load_unref (gpointer load)
{
  weft_handover ();
  g_atomic_rc_box_release_full (load, load_clear);
}

static void
progress_cb (WeftTrace *trace, double fraction, gpointer data)
{
  Load *load = data;

  pthread_mutex_lock (&load->lock);
  weft_set_trace (&load->trace, trace);
  load->progress = fraction;
  pthread_mutex_unlock (&load->lock);
}

static void
load_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Load *load = data;
  WeftLoadOptions options = { .progress = progress_cb, .progress_data = load };
  GError *error = NULL;
  WeftTrace *trace;

  weft_handover ();
  options.read = load->options;
  trace =
      weft_cache_load (load->file, &options, WEFT_CACHE_RULES, &load->entry, cancellable, &error);
  weft_handover ();
  if (trace != NULL)
    g_task_return_pointer (task, trace, (GDestroyNotify) weft_trace_unref);
  else
    g_task_return_error (task, error);
}

static gboolean
poll_cb (gpointer data)
{
  WeftLoadTask *self = data;

  pthread_mutex_lock (&self->load->lock);
  weft_set_trace (&self->trace, self->load->trace);
  self->progress = self->load->progress;
  pthread_mutex_unlock (&self->load->lock);

  self->poll_source =
      g_timeout_add (self->trace != NULL ? POLL_INTERVAL_MS : FIRST_POLL_MS, poll_cb, self);
  g_signal_emit (self, changed_signal, 0);
  return G_SOURCE_REMOVE;
}

static GTask *
task_new (WeftLoadTask *self, GAsyncReadyCallback callback)
{
  GWeakRef *weak = g_new (GWeakRef, 1);

  g_weak_ref_init (weak, self);
  return g_task_new (NULL, self->cancellable, callback, weak);
}

/* Gets the object from the data that task_new() passes to its callback. NULL if it has been
 * finalized. */
static WeftLoadTask *
take_self (GWeakRef *weak)
{
  WeftLoadTask *self = g_weak_ref_get (weak);

  weft_handover ();

  g_weak_ref_clear (weak);
  g_free (weak);
  return self;
}

static void
cache_thread (GTask *task, gpointer source, gpointer entry, GCancellable *cancellable)
{
  gboolean is_written;
  GError *error = NULL;

  weft_handover ();
  is_written = weft_cache_entry_write (entry, &error);
  weft_handover ();
  if (is_written)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
cached_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (WeftLoadTask) self = take_self (data);
  g_autoptr (GError) error = NULL;

  if (self == NULL)
    return;

  self->is_caching = FALSE;
  if (!g_task_propagate_boolean (G_TASK (result), &error)
      && !g_cancellable_is_cancelled (self->cancellable))
    g_signal_emit (self, cache_failed_signal, 0, error);
}

static void
entry_free (gpointer entry)
{
  weft_handover ();
  weft_cache_entry_free (entry);
}

static void
write_cache (WeftLoadTask *self)
{
  g_autoptr (GTask) task = task_new (self, cached_cb);

  self->is_caching = TRUE;
  g_task_set_source_tag (task, write_cache);
  g_task_set_task_data (task, g_steal_pointer (&self->load->entry), entry_free);
  weft_handover ();
  g_task_run_in_thread (task, cache_thread);
}

static void
loaded_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (WeftLoadTask) self = take_self (data);

  if (self == NULL)
    return;

  g_clear_handle_id (&self->poll_source, g_source_remove);
  weft_set_trace (&self->trace, NULL);
  self->trace = g_task_propagate_pointer (G_TASK (result), &self->error);
  if (self->load->entry != NULL)
    write_cache (self);
  g_signal_emit (self, changed_signal, 0);
}

WeftLoadTask *
weft_load_task_new (GFile *file, const WeftReadOptions *options)
{
  WeftLoadTask *self;
  g_autoptr (GTask) task = NULL;

  g_return_val_if_fail (G_IS_FILE (file), NULL);

  self = g_object_new (WEFT_TYPE_LOAD_TASK, NULL);
  task = task_new (self, loaded_cb);

  self->load->file = g_object_ref (file);
  if (options != NULL)
    self->load->options = weft_read_options_copy (options);
  self->poll_source = g_timeout_add (FIRST_POLL_MS, poll_cb, self);

  g_task_set_source_tag (task, weft_load_task_new);
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, g_atomic_rc_box_acquire (self->load), load_unref);
  weft_handover ();
  g_task_run_in_thread (task, load_thread);
  return self;
}

WeftLoadTask *
weft_load_task_new_sync (GFile *file, const WeftLoadOptions *options, gboolean use_cache)
{
  WeftLoadTask *self;

  g_return_val_if_fail (G_IS_FILE (file), NULL);

  self = g_object_new (WEFT_TYPE_LOAD_TASK, NULL);
  self->load->file = g_object_ref (file);
  self->trace = use_cache ? weft_cache_load (file, options, WEFT_CACHE_RULES, &self->load->entry,
                                             NULL, &self->error)
                          : weft_load (file, options, NULL, &self->error);
  if (self->load->entry != NULL)
    write_cache (self);
  return self;
}

GFile *
weft_load_task_get_file (WeftLoadTask *self)
{
  g_return_val_if_fail (WEFT_IS_LOAD_TASK (self), NULL);

  return self->load->file;
}

void
weft_load_task_cancel (WeftLoadTask *self)
{
  g_return_if_fail (WEFT_IS_LOAD_TASK (self));

  g_cancellable_cancel (self->cancellable);
}

gboolean
weft_load_task_is_caching (WeftLoadTask *self)
{
  g_return_val_if_fail (WEFT_IS_LOAD_TASK (self), FALSE);

  return self->is_caching;
}

WeftTrace *
weft_load_task_get_trace (WeftLoadTask *self)
{
  g_return_val_if_fail (WEFT_IS_LOAD_TASK (self), NULL);

  return self->trace;
}

gboolean
weft_load_task_is_loading (WeftLoadTask *self)
{
  g_return_val_if_fail (WEFT_IS_LOAD_TASK (self), FALSE);

  return self->poll_source != 0;
}

double
weft_load_task_get_progress (WeftLoadTask *self)
{
  g_return_val_if_fail (WEFT_IS_LOAD_TASK (self), -1);

  return self->progress;
}

const GError *
weft_load_task_get_error (WeftLoadTask *self)
{
  g_return_val_if_fail (WEFT_IS_LOAD_TASK (self), NULL);

  return self->error;
}

static void
weft_load_task_finalize (GObject *object)
{
  WeftLoadTask *self = WEFT_LOAD_TASK (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_handle_id (&self->poll_source, g_source_remove);
  g_object_unref (self->cancellable);
  load_unref (self->load);
  weft_set_trace (&self->trace, NULL);
  g_clear_error (&self->error);

  G_OBJECT_CLASS (weft_load_task_parent_class)->finalize (object);
}

static void
weft_load_task_class_init (WeftLoadTaskClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_load_task_finalize;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
  cache_failed_signal = g_signal_new ("cache-failed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST,
                                      0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void
weft_load_task_init (WeftLoadTask *self)
{
  self->cancellable = g_cancellable_new ();
  self->load = g_atomic_rc_box_new0 (Load);
  self->load->progress = self->progress = -1;
  pthread_mutex_init (&self->load->lock, NULL);
}
