/* SPDX-License-Identifier: MIT */

#include "app/weft-file-watch.h"

#include "document/weft-refresher.h"

struct _WeftFileWatch
{
  GObject parent_instance;

  GFile *file;
  GFileMonitor *monitor;
  WeftRefresher refresher;
  gboolean has_looked;
  char *stamp;
};

typedef struct
{
  GFile *file;
  gboolean wants_monitor;
  GFileMonitor *monitor;
  char *stamp; /* NULL unless it is a regular file */
} Look;

G_DEFINE_FINAL_TYPE (WeftFileWatch, weft_file_watch, G_TYPE_OBJECT)

static guint changed_signal;

static gpointer
prepare (gpointer owner)
{
  WeftFileWatch *self = owner;

  return g_memdup2 (&(Look){ g_object_ref (self->file), !self->has_looked }, sizeof (Look));
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Look *look = data;
  g_autoptr (GFileInfo) info =
      g_file_query_info (look->file, "standard::type,standard::size,etag::value",
                         G_FILE_QUERY_INFO_NONE, cancellable, NULL);

  if (info == NULL || g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR
      || !g_file_info_has_attribute (info, G_FILE_ATTRIBUTE_ETAG_VALUE))
    return;
  look->stamp = g_strdup_printf ("%s %" G_GOFFSET_FORMAT, g_file_info_get_etag (info),
                                 g_file_info_get_size (info));
  if (look->wants_monitor)
    look->monitor = g_file_monitor_file (look->file, G_FILE_MONITOR_NONE, cancellable, NULL);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftFileWatch *self = owner;
  Look *look = data;
  gboolean has_changed = self->has_looked && g_strcmp0 (look->stamp, self->stamp) != 0;

  self->has_looked = TRUE;
  if (look->monitor != NULL)
    {
      self->monitor = g_steal_pointer (&look->monitor);
      g_signal_connect_object (self->monitor, "changed", G_CALLBACK (weft_file_watch_check), self,
                               G_CONNECT_SWAPPED);
    }

  /* While the file is gone there is nothing to reload. */
  if (look->stamp == NULL)
    return;
  g_free (self->stamp);
  self->stamp = g_steal_pointer (&look->stamp);
  if (has_changed)
    g_signal_emit (self, changed_signal, 0);
}

static void
look_free (gpointer data)
{
  Look *look = data;

  g_object_unref (look->file);
  g_clear_object (&look->monitor);
  g_free (look->stamp);
  g_free (look);
}

void
weft_file_watch_check (WeftFileWatch *self)
{
  g_return_if_fail (WEFT_IS_FILE_WATCH (self));

  weft_refresher_queue (&self->refresher);
}

WeftFileWatch *
weft_file_watch_new (GFile *file)
{
  WeftFileWatch *self;

  g_return_val_if_fail (G_IS_FILE (file), NULL);

  self = g_object_new (WEFT_TYPE_FILE_WATCH, NULL);
  self->file = g_object_ref (file);
  weft_file_watch_check (self);
  return self;
}

static void
weft_file_watch_finalize (GObject *object)
{
  WeftFileWatch *self = WEFT_FILE_WATCH (object);

  weft_refresher_stop (&self->refresher);
  g_clear_object (&self->monitor);
  g_object_unref (self->file);
  g_free (self->stamp);

  G_OBJECT_CLASS (weft_file_watch_parent_class)->finalize (object);
}

static void
weft_file_watch_class_init (WeftFileWatchClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_file_watch_finalize;
  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_file_watch_init (WeftFileWatch *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, look_free };

  weft_refresher_init (&self->refresher, &funcs, self);
}
