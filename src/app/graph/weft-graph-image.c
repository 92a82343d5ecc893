/* SPDX-License-Identifier: MIT */

/* Saving what the graph shows as a picture. */

#include "app/graph/weft-graph-private.h"
#include "app/weft-export.h"
#include "app/weft-settings.h"

#include <glib/gi18n.h>

/* The painter, the rows and their text belong to one thread, so the job makes its own. */
typedef struct
{
  WeftView view;
  WeftRowOptions *options;
  WeftStyle style;
  char *font_family;
  WeftPictureType type;
  int scale;
} Job;

static gboolean
write_picture (FILE *out, gpointer data, GError **error)
{
  Job *job = data;
  g_autoptr (WeftPainter) painter = weft_painter_new (job->font_family);

  job->view.rows = weft_rows_new (job->view.trace, job->options, &WEFT_FILTER_ALL);
  weft_painter_set_style (painter, job->style);
  return weft_picture_write (painter, &job->view, job->type, job->scale, out, error);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  weft_view_clear (&job->view);
  weft_row_options_free (job->options);
  g_free (job->font_family);
  g_free (job);
}

void
weft_graph_save_image (WeftGraph *self, GFile *file, WeftPictureType type)
{
  Job job;

  g_return_if_fail (WEFT_IS_GRAPH (self));
  g_return_if_fail (G_IS_FILE (file));

  job = (Job){ weft_view_copy_without_rows (self->view),
               weft_row_options_copy (weft_document_get_row_options (self->document)),
               weft_get_style (),
               g_strdup (weft_graph_get_font_family (self)),
               type,
               gtk_widget_get_scale_factor (GTK_WIDGET (self)) };
  weft_export (self->document, file,
               (WeftExport){ write_picture, g_memdup2 (&job, sizeof job), job_free,
                             _ ("The image was saved"), _ ("The image cannot be saved") });
}
