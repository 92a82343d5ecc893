/* SPDX-License-Identifier: MIT */

/* Writing a file atomically. These block, may be called on any thread, and borrow their
 * arguments. */

#pragma once

#include <gio/gio.h>
#include <stdio.h>

/* It need not check its writes to `out`. */
typedef gboolean (*WeftWriteFunc) (FILE *out, gpointer data, GError **error);

/* A failure or a cancellation leaves no partial file, and keeps the old one intact. */
gboolean weft_save (GFile *file, WeftWriteFunc write, gpointer data, GCancellable *cancellable,
                    GError **error);

/* Likewise, but only the file's owner can ever read it. */
gboolean weft_save_private (GFile *file, WeftWriteFunc write, gpointer data, GError **error);

/* The document portal exposes only the chosen file, so files written next to it would not reach the
 * real folder. */
gboolean weft_file_is_in_document_portal (GFile *file);

/* A pipe, a device or an open descriptor such as /dev/stdout, which weft_save() writes to and never
 * replaces. */
gboolean weft_file_is_stream (GFile *file);

/* The steps of weft_save(), for several files that belong together. A draft is a hidden file beside
 * `file`. Freeing one that was not published deletes it. */
typedef struct _WeftDraft WeftDraft;

gboolean weft_check_replaceable (GFile *file, GError **error);
WeftDraft *weft_draft_write (GFile *file, WeftWriteFunc write, gpointer data,
                             GCancellable *cancellable, GError **error);
gboolean weft_draft_publish (WeftDraft *self, GFile *file, GError **error);
void weft_draft_free (WeftDraft *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftDraft, weft_draft_free)

/* Fails if writing `file` would replace `input` or a file in that folder, under whatever name. */
gboolean weft_check_not_input (GFile *file, GFile *input, GError **error);
