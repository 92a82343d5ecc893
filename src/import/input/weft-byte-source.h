/* SPDX-License-Identifier: MIT */

/* The bytes of a trace, readable at any offset and from any thread.
 *
 * A plain file is read in place, with pread(): people record over a file that is open, and a
 * mapping that shrinks raises SIGBUS. Anything else (a pipe, unpacked or converted bytes) is
 * spooled to an unnamed file as far as it is asked for, so loading starts before unpacking ends.
 *
 * The caller unrefs or frees what is returned, except the cancellable. */

#pragma once

#include "base/weft-text.h"
#include "model/weft-problem.h"

#include <gio/gio.h>
#include <sys/stat.h>

typedef struct _WeftByteSource WeftByteSource;

/* Yields the next bytes of a spool: how many, 0 at the end, or -1 with `error` set. A
 * WEFT_ERROR_DAMAGED ends the store there and becomes a problem, not a failure. */
typedef gssize (*WeftFillFunc) (gpointer data, char *buffer, gsize size, GError **error);

/* `cancellable` interrupts spooling, in this store and those made from it. */
WeftByteSource *weft_byte_source_open (GFile *file, GCancellable *cancellable, GError **error);
/* A store whose bytes `fill` makes. Takes `data`, also on failure. */
WeftByteSource *weft_byte_source_spool (GCancellable *cancellable, WeftFillFunc fill, gpointer data,
                                        GDestroyNotify destroy, GError **error);
/* Likewise, from those of `parent`. */
WeftByteSource *weft_byte_source_derive (WeftByteSource *parent, WeftFillFunc fill, gpointer data,
                                         GDestroyNotify destroy, GError **error);

WeftByteSource *weft_byte_source_ref (WeftByteSource *self);
void weft_byte_source_unref (WeftByteSource *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftByteSource, weft_byte_source_unref)

/* Reads fewer than `size` bytes only at the end. -1 on failure. */
gssize weft_byte_source_read (WeftByteSource *self, guint64 offset, gpointer buffer, gsize size,
                              GError **error);
/* For bytes that were loaded before: never waits for a pipe, and fails if the file has changed. */
gssize weft_byte_source_read_again (WeftByteSource *self, guint64 offset, gpointer buffer,
                                    gsize size, GError **error);
/* The first bytes, from which the format is detected. */
GBytes *weft_byte_source_read_head (WeftByteSource *self, GError **error);
/* Spools everything. -1 on failure. */
gint64 weft_byte_source_measure (WeftByteSource *self, GError **error);

/* Identifies the content, as docs/user/notes.md describes. Spools everything, unless it is
 * cancelled. */
char *weft_byte_source_dup_fingerprint (WeftByteSource *self);

/* The one that it was opened with. May be NULL. */
GCancellable *weft_byte_source_get_cancellable (WeftByteSource *self);

/* How far into the file the last read was, from 0 to 1, or -1 for a pipe. */
double weft_byte_source_get_progress (WeftByteSource *self);
/* Stops spooling, and appends what went wrong in this store and its parents to `problems`, an
 * array of WeftProblem whose texts the store owns. */
void weft_byte_source_finish (WeftByteSource *self, GArray *problems);

/* Guards against decompression bombs: fails if `size` is too large for the original file's size. */
gboolean weft_byte_source_may_unpack (const WeftByteSource *self, guint64 size, GError **error);

/* Fails if the file's size or time is no longer what it was. */
gboolean weft_check_unchanged (int fd, const struct stat *before, GError **error);

static inline WeftText
weft_text_of_bytes (GBytes *bytes)
{
  gsize size = g_bytes_get_size (bytes);

  return (WeftText){ size > 0 ? g_bytes_get_data (bytes, NULL) : "", size };
}
