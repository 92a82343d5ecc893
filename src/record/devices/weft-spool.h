/* SPDX-License-Identifier: MIT */

/* What has arrived from a device, in files with no name. One thread at a time. */

#pragma once

#include "base/weft-text.h"

#include <stdio.h>

typedef struct _WeftSpool WeftSpool;

/* It keeps at least what arrived in the last `ring` nanoseconds, or all if that is 0. */
WeftSpool *weft_spool_new (gint64 ring);
void weft_spool_free (WeftSpool *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftSpool, weft_spool_free)

/* `may_be_first` is whether the data would make sense without what came before. */
gboolean weft_spool_append (WeftSpool *self, WeftText data, gboolean may_be_first, GError **error);
gint64 weft_spool_get_size (const WeftSpool *self);
/* A WeftWriteFunc. */
gboolean weft_spool_write (FILE *out, gpointer spool, GError **error);
