/* SPDX-License-Identifier: MIT */

#include "base/weft-error.h"
#include "cli/weft-command.h"
#include "report/weft-caption.h"
#include "report/weft-shared-image.h"

#include <glib/gi18n.h>

#define MOST_FITTED_HEIGHT 2000

static char *
dup_caption (const WeftRequest *request, const WeftMarkers *markers, WeftAliases *aliases)
{
  g_autoptr (WeftScene) scene = weft_request_dup_scene (request);
  char *caption =
      weft_scene_dup_caption (scene, weft_markers_get_options (markers)->bookmarks, aliases);

  if (caption == NULL)
    weft_print_stderr (_ ("There is no caption: that time has no note, and --tid names no thread"));
  return caption;
}

gboolean
weft_run_render (const WeftRequest *request, GError **error)
{
  WeftDocument *document = request->document;
  const WeftView *view = weft_document_get_view (document);
  g_autoptr (WeftMarkers) markers = NULL;
  g_autoptr (WeftAliases) aliases = NULL;
  g_autofree char *caption = NULL;
  WeftRange whole = weft_trace_get_range (request->trace), asked = request->filter.range;

  if (!weft_check_overlap (whole, asked, weft_trace_get_clock (request->trace), error))
    return FALSE;

  weft_document_make_rows_sync (document, &request->filter);
  markers = weft_request_find_markers (request, error);
  if (markers == NULL)
    return FALSE;
  weft_document_set_size (document, request->width,
                          request->height > 0 ? request->height
                                              : MIN (weft_view_get_rows_top (view)
                                                         + view->rows->height + WEFT_LEGEND_HEIGHT,
                                                     MOST_FITTED_HEIGHT));
  weft_document_set_range (
      document, (WeftRange){ MAX (asked.start, whole.start), MIN (asked.end, whole.end) });

  aliases = weft_request_dup_aliases (request);
  if (request->with_caption)
    caption = dup_caption (request, markers, aliases);
  return weft_request_write (
      request, weft_shared_image_write,
      &(WeftSharedImage){ view,
                          { caption, .style = request->dark ? WEFT_STYLE_DARK : 0 },
                          aliases,
                          request->picture_type,
                          request->scale },
      error);
}
