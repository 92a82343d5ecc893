/* SPDX-License-Identifier: MIT */

#include "app/window/weft-export-bar.h"

#include "app/weft-compat.h"
#include "config.h"

#include <glib/gi18n.h>

#define LOOK_INTERVAL_MS 100

struct _WeftExportBar
{
  GtkBox parent_instance;

  /* Template */
  GtkProgressBar *progress;

  WeftDocument *document; /* of the same page */
  WeftExportJob *job;
  guint progress_source; /* while it runs */
};

G_DEFINE_FINAL_TYPE (WeftExportBar, weft_export_bar, GTK_TYPE_BOX)

static gboolean
progress_cb (gpointer data)
{
  WeftExportBar *self = data;

  gtk_progress_bar_set_fraction (self->progress, self->job->conversion.permille / 1000.0);
  return G_SOURCE_CONTINUE;
}

static void
finished_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (WeftExportBar) self = data;
  g_autoptr (GError) error = NULL;
  gboolean has_caveat;
  g_autofree char *message = weft_export_job_run_finish (result, &has_caveat, &error);

  g_application_release (g_application_get_default ());
  g_clear_handle_id (&self->progress_source, g_source_remove);
  g_clear_pointer (&self->job, weft_export_job_unref);
  if (gtk_widget_get_root (GTK_WIDGET (self)) == NULL)
    return;

  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    weft_document_notice (self->document, _ ("The export was cancelled"));
  else if (error != NULL)
    weft_document_report (self->document, _ ("The trace cannot be exported"), error);
  else if (has_caveat)
    weft_show_message (GTK_WIDGET (self), _ ("The Trace Was Exported"), message,
                       (const char *[]){ "close", _ ("_Close"), NULL });
  else
    weft_document_notice (self->document, message);
}

static void
file_chosen_cb (gpointer data, GFile *file)
{
  WeftExportBar *self = data;

  if (self->job == NULL || self->progress_source != 0)
    return;

  /* Closing the last window must not leave half a file. */
  g_application_hold (g_application_get_default ());
  self->progress_source = g_timeout_add (LOOK_INTERVAL_MS, progress_cb, self);
  progress_cb (self);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  weft_export_job_run_async (self->job, file, finished_cb, g_object_ref (self));
}

void
weft_export_bar_begin (WeftExportBar *self, WeftDocument *document, WeftExportJob *job)
{
  g_autofree char *name = NULL;

  g_return_if_fail (WEFT_IS_EXPORT_BAR (self));
  g_return_if_fail (self->progress_source == 0);
  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (job != NULL);

  name = weft_export_job_suggest_name (job);
  g_clear_pointer (&self->job, weft_export_job_unref);
  self->job = job;
  self->document = document;
  /* The bar is still hidden, and a file chooser's result is dropped if its parent is hidden. */
  weft_choose_file_to_save (gtk_widget_get_parent (GTK_WIDGET (self)), _ ("Export the Trace"), name,
                            file_chosen_cb, self);
}

static void
cancel_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WeftExportBar *self = WEFT_EXPORT_BAR (widget);

  if (self->job != NULL)
    g_cancellable_cancel (self->job->conversion.cancellable);
}

/* An export outlives its tab, and is finished unseen. */
static void
weft_export_bar_dispose (GObject *object)
{
  WeftExportBar *self = WEFT_EXPORT_BAR (object);

  g_clear_handle_id (&self->progress_source, g_source_remove);
  g_clear_pointer (&self->job, weft_export_job_unref);
  G_OBJECT_CLASS (weft_export_bar_parent_class)->dispose (object);
}

static void
weft_export_bar_class_init (WeftExportBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_export_bar_dispose;
  gtk_widget_class_install_action (widget_class, "export.cancel", NULL, cancel_cb);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-export-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftExportBar, progress);
}

static void
weft_export_bar_init (WeftExportBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
