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
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();

  g_auto (WeftView) view = { .width = request->width, .height = request->height };
  WeftRange whole = weft_trace_get_range (request->trace), asked = request->filter.range;
  if (!weft_check_overlap (whole, asked, weft_trace_get_clock (request->trace), error))
    return FALSE;

  weft_view_reset (&view, request->trace,
                   weft_rows_new (request->trace, options, &request->filter));
  if ((view.markers = weft_request_find_markers (request, error)) == NULL)
    return FALSE;
  weft_view_set_range (&view,
                       (WeftRange){ MAX (asked.start, whole.start), MIN (asked.end, whole.end) });
  if (view.height == 0)
    view.height = MIN (WEFT_ROWS_TOP + view.rows->height + WEFT_LEGEND_HEIGHT, MOST_FITTED_HEIGHT);

  return weft_request_write (request, write_picture, &(Picture){ request, &view }, error);
}
