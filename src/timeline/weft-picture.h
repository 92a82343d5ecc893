/* SPDX-License-Identifier: MIT */

/* A view as a picture file.
 *
 * Call it on the thread that made the painter. Arguments are borrowed. */

#pragma once

#include "timeline/weft-painter.h"

#include <stdio.h>

typedef enum
{
  WEFT_PICTURE_PNG,
  WEFT_PICTURE_SVG,
  WEFT_PICTURE_PDF,
} WeftPictureType;

/* For "png", "svg" and "pdf", in any case. */
gboolean weft_picture_type_from_name (const char *name, WeftPictureType *type);

const char *weft_picture_type_get_name (WeftPictureType type);

/* Text below the graph. */
typedef struct
{
  const char *markup;      /* Pango's */
  const char *font_family; /* may be NULL */
  WeftStyle style;
} WeftCaption;

/* `scale` is the number of a PNG's pixels to one of the view's. `caption` may be NULL. */
gboolean weft_picture_write (WeftPainter *painter, const WeftView *view, const WeftCaption *caption,
                             WeftPictureType type, int scale, FILE *out, GError **error);
