/* SPDX-License-Identifier: MIT */

/* The graph as an image file that is to be sent.
 *
 * Any thread. It blocks. Arguments are borrowed. */

#pragma once

#include "report/weft-aliases.h"
#include "timeline/weft-picture.h"

typedef struct
{
  const WeftView *view;
  WeftCaption caption;  /* its markup may be NULL. The graph has its font and style too */
  WeftAliases *aliases; /* NULL to keep the names, and with them the markers */
  WeftPictureType type;
  int scale;
} WeftSharedImage;

/* A WeftWriteFunc that takes a WeftSharedImage. */
gboolean weft_shared_image_write (FILE *out, gpointer data, GError **error);
