/* SPDX-License-Identifier: MIT */

/* The programs and libraries that a recording's stacks point into. For one thread at a time. */

#pragma once

#include "base/weft-text.h"

#include <gio/gio.h>

typedef struct _WeftBinaryTable WeftBinaryTable;

WeftBinaryTable *weft_binary_table_new (void);
void weft_binary_table_free (WeftBinaryTable *self);

/* A number for weft_binary_table_make_frame(), or 0. A file has either a build id or an inode. */
guint weft_binary_table_add (WeftBinaryTable *self, WeftText path, WeftText build_id,
                             guint64 inode);
/* A frame as weft-dat-profile.h has them. */
guint64 weft_binary_table_make_frame (WeftBinaryTable *self, guint binary, guint64 offset);

/* Appends the lines of WEFT_DAT_PROFILE. If the binaries are this machine's, it looks up their
 * functions, so that the trace keeps its names when they are rebuilt. That may take seconds. */
void weft_binary_table_append (WeftBinaryTable *self, gboolean is_local, GCancellable *cancellable,
                               GString *out);
