/* SPDX-License-Identifier: MIT */

#include "base/weft-error.h"
#include "cli/weft-command.h"

#include <glib/gi18n.h>

#define MOST_FITTED_HEIGHT 2000

typedef struct
{
  const WeftRequest *request;
  const WeftView *view;
} Picture;

static gboolean
write_picture (FILE *out, gpointer data, GError **error)
{
  const Picture *picture = data;
  g_autoptr (WeftPainter) painter = weft_painter_new (NULL);

  weft_painter_set_style (painter, picture->request->dark ? WEFT_STYLE_DARK : 0);
  return weft_picture_write (painter, picture->view, picture->request->picture_type,
                             picture->request->scale, out, error);
}

gboolean
weft_run_render (const WeftRequest *request, GError **error)
{
  WeftDocument *document = request->document;
  const WeftView *view = weft_document_get_view (document);
  g_autoptr (WeftMarkers) markers = NULL;
  WeftRange whole = weft_trace_get_range (request->trace), asked = request->filter.range;
  if (!weft_check_overlap (whole, asked, weft_trace_get_clock (request->trace), error))
    return FALSE;

  weft_document_make_rows_sync (document, &request->filter);
  markers = weft_request_find_markers (request, error);
  if (markers == NULL)
    return FALSE;
  weft_document_set_size (
      document, request->width,
      request->height > 0
          ? request->height
          : MIN (WEFT_ROWS_TOP + view->rows->height + WEFT_LEGEND_HEIGHT, MOST_FITTED_HEIGHT));
  weft_document_set_range (
      document, (WeftRange){ MAX (asked.start, whole.start), MIN (asked.end, whole.end) });

  return weft_request_write (request, write_picture, &(Picture){ request, view }, error);
}
