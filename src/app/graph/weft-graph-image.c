/* SPDX-License-Identifier: MIT */

/* Saving what the graph shows as a picture. */

#include "app/graph/weft-graph-private.h"
#include "app/weft-compat.h"
#include "app/weft-export.h"
#include "app/weft-settings.h"
#include "report/weft-caption.h"
#include "report/weft-shared-image.h"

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
  gboolean replaces_names;
  const WeftIncident *incident; /* of the view's; may be NULL */
  WeftMarkerOptions *notes;     /* NULL if no caption is wanted */
} Job;

static gboolean
write_picture (FILE *out, gpointer data, GError **error)
{
  Job *job = data;
  g_autoptr (WeftScene) scene =
      job->notes != NULL || job->replaces_names
          ? weft_scene_new_for_view (&job->view, job->options, job->incident, NULL)
          : NULL;
  g_autoptr (WeftAliases) aliases = job->replaces_names ? weft_scene_dup_aliases (scene) : NULL;
  g_autofree char *markup =
      job->notes != NULL ? weft_scene_dup_caption (scene, job->notes->bookmarks, aliases) : NULL;

  job->view.rows = weft_rows_new (job->view.trace, job->options, &WEFT_FILTER_ALL);
  return weft_shared_image_write (
      out,
      &(WeftSharedImage){
          &job->view, { markup, job->font_family, job->style }, aliases, job->type, job->scale },
      error);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  weft_view_clear (&job->view);
  weft_row_options_free (job->options);
  g_clear_pointer (&job->notes, weft_marker_options_free);
  g_free (job->font_family);
  g_free (job);
}

void
weft_graph_save_image (WeftGraph *self, GFile *file, WeftPictureType type, gboolean replaces_names)
{
  Job job;

  g_return_if_fail (WEFT_IS_GRAPH (self));
  g_return_if_fail (G_IS_FILE (file));

  job = (Job){ weft_view_copy_without_rows (self->view),
               weft_row_options_copy (weft_document_get_row_options (self->document)),
               weft_get_style (),
               g_strdup (weft_graph_get_font_family (self)),
               type,
               gtk_widget_get_scale_factor (GTK_WIDGET (self)),
               replaces_names,
               weft_document_get_selected_incident (self->document) };
  if (g_settings_get_boolean (weft_get_settings (), "image-caption"))
    job.notes = weft_document_dup_marker_options (self->document);
  weft_export (self->document, file,
               (WeftExport){ write_picture, g_memdup2 (&job, sizeof job), job_free,
                             _ ("The image was saved"), _ ("The image cannot be saved") });
}

static void
file_chosen_cb (gpointer data, GFile *file)
{
  WeftGraph *self = data;
  g_autofree char *name = g_file_get_basename (file);
  const char *dot = strrchr (name, '.');
  WeftPictureType named;

  if (self->view->trace != NULL)
    weft_graph_save_image (
        self, file,
        dot != NULL && weft_picture_type_from_name (dot + 1, &named) ? named : self->image_type,
        self->image_replaces_names);
}

static void
names_chosen_cb (GObject *dialog, const char *response, WeftGraph *self)
{
  g_autofree char *name =
      g_strconcat ("timeline.", weft_picture_type_get_name (self->image_type), NULL);

  self->image_replaces_names = g_str_equal (response, "replace");
  if (self->image_replaces_names || g_str_equal (response, "keep"))
    weft_choose_file_to_save (GTK_WIDGET (self), _ ("Save as Image"), name, file_chosen_cb, self);
}

void
weft_graph_ask_save_image (WeftGraph *self, WeftPictureType type)
{
  const char *const responses[] = {
    "close", _ ("_Cancel"), "replace", _ ("_Replace Other Names"), "keep", _ ("_Keep Names"), NULL
  };

  g_return_if_fail (WEFT_IS_GRAPH (self));

  self->image_type = type;
  g_signal_connect_object (
      weft_show_message (GTK_WIDGET (self), _ ("Keep the Names in the Image?"),
                         _ ("It shows the names of the processes, threads and slices in view, "
                            "and your notes on them. Replacing the names of the processes that "
                            "are not involved also leaves out the markers."),
                         responses),
      "response", G_CALLBACK (names_chosen_cb), self, 0);
}
