/* SPDX-License-Identifier: MIT */

/* Writing a file whole or not at all. */

#pragma once

#include <gio/gio.h>
#include <stdio.h>

/* It need not check its writes to `out`. */
typedef gboolean (*WeftWriteFunc) (FILE *out, gpointer data, GError **error);

/* A failure or a cancel leaves no half file, and harms no old one. */
gboolean weft_save (GFile *file, WeftWriteFunc write, gpointer data, GCancellable *cancellable,
                    GError **error);

/* Fails if writing `file` would replace `input`, under whatever name. */
gboolean weft_check_not_input (GFile *file, GFile *input, GError **error);
