/* SPDX-License-Identifier: MIT */

/* A view as the bytes of a picture file. */

#pragma once

#include "graph/weft-painter.h"

typedef enum
{
  WEFT_PICTURE_PNG,
  WEFT_PICTURE_SVG,
  WEFT_PICTURE_PDF,
} WeftPictureType;

/* For "png", "svg" and "pdf", in any case. */
gboolean weft_picture_type_from_name (const char *name, WeftPictureType *type);

/* `scale` is the number of a PNG's pixels to one of the view's. */
GBytes *weft_picture_render (WeftPainter *painter, const WeftView *view, WeftPictureType type,
                             int scale, GError **error);
