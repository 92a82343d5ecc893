/* SPDX-License-Identifier: MIT */

/* Writes a capture as a trace.dat of version 6, which every reader knows. */

#pragma once

#include "record/tracefs/weft-capture.h"

typedef struct
{
  WeftCapture *capture;
  gint64 since;            /* a ring's pages that ended before this are left out */
  const char *description; /* more lines for Weft's own option */
  const char *profile;     /* the text of that option, or NULL */
} WeftDatOutput;

/* A WeftWriteFunc that takes a WeftDatOutput. */
gboolean weft_dat_output_write (FILE *out, gpointer data, GError **error);
