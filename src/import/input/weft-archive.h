/* SPDX-License-Identifier: MIT */

/* The files of a zip or tar archive, one after another. An archive holds a reference to its store,
 * and is for one thread at a time. A path or a head is valid until the next file. */

#pragma once

#include "import/input/weft-byte-source.h"

typedef struct _WeftArchive WeftArchive;

gboolean weft_archive_recognize (WeftText head);

WeftArchive *weft_archive_open (WeftByteSource *store, GError **error);
void weft_archive_free (WeftArchive *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftArchive, weft_archive_free)

/* The path of the next regular file, after a slash. NULL at the end or, with `error` set, on
 * failure. */
const char *weft_archive_next (WeftArchive *self, GError **error);
/* The start of the current file, without using it up. */
gboolean weft_archive_peek (WeftArchive *self, WeftText *head, GError **error);
/* Reads on in the current file, as a WeftFillFunc does. */
gssize weft_archive_read (WeftArchive *self, char *buffer, gsize size, GError **error);
/* Takes the archive and makes a store of its current file. */
WeftByteSource *weft_archive_into_store (WeftArchive *self, GError **error);
