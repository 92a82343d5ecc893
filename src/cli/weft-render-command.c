/* SPDX-License-Identifier: MIT */

#include "base/weft-error.h"
#include "cli/weft-command.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

#define MOST_FITTED_HEIGHT 2000

static gboolean
is_same_file (const char *a, const char *b)
{
  struct stat first, second;

  return stat (a, &first) == 0 && stat (b, &second) == 0 && first.st_dev == second.st_dev
         && first.st_ino == second.st_ino;
}

static gboolean
write_picture (const WeftRequest *request, GBytes *picture, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (request->output);
  WeftText bytes = weft_text_of_bytes (picture);

  if (g_str_equal (request->output, "-"))
    return fwrite (bytes.data, 1, bytes.length, stdout) == bytes.length
           || weft_fail_errno (error, _ ("Cannot write the answer"));
  if (is_same_file (request->output, request->path))
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("The picture would replace the trace"));
  return g_file_replace_contents (file, bytes.data, bytes.length, NULL, FALSE, G_FILE_CREATE_NONE,
                                  NULL, NULL, error);
}

gboolean
weft_run_render (const WeftRequest *request, GError **error)
{
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();
  g_autoptr (WeftPainter) painter = weft_painter_new (NULL);
  g_autoptr (GBytes) picture = NULL;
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

  weft_painter_set_dark (painter, request->dark);
  picture = weft_picture_render (painter, &view, request->picture_type, request->scale, error);
  return picture != NULL && write_picture (request, picture, error);
}
