/* SPDX-License-Identifier: MIT */

/* Keeps notes attached to a recording that has been appended to. Appending changes the
 * fingerprint, so Weft remembers how long each file was when it was last opened. All of these
 * may block.
 *
 * Any thread. Arguments are borrowed, and the caller frees what is returned. */

#pragma once

#include <gio/gio.h>

/* Returns `fingerprint`, unless it has no notes and `file` starts with a shorter trace that has
 * some: then that trace's. */
char *weft_dup_fingerprint_with_notes (const char *fingerprint, GFile *file);

/* Makes the notes of that shorter trace the file's own, and remembers the file as it is now. Notes
 * that cannot be written are reported where they are used. */
void weft_keep_notes_with_file (const char *fingerprint, GFile *file);
