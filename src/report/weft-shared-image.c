/* SPDX-License-Identifier: MIT */

#include "report/weft-shared-image.h"

#include "report/weft-renamed-trace.h"

gboolean
weft_shared_image_write (FILE *out, gpointer data, GError **error)
{
  const WeftSharedImage *self = data;
  g_autoptr (WeftPainter) painter = weft_painter_new (self->caption.font_family);
  g_autoptr (WeftTrace) renamed = NULL;
  WeftView view = *self->view;

  if (self->aliases != NULL)
    {
      renamed = weft_trace_new_renamed (view.trace, self->aliases);
      view.trace = renamed;
      /* These have texts of their own, with the real names. */
      view.markers = NULL;
      view.incidents = NULL;
      view.selection.has_marker = FALSE;
    }
  weft_painter_set_style (painter, self->caption.style);
  return weft_picture_write (painter, &view, self->caption.markup != NULL ? &self->caption : NULL,
                             self->type, self->scale, out, error);
}
