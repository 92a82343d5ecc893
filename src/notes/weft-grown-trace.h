/* SPDX-License-Identifier: MIT */

/* Notes on a recording that has grown since. Its fingerprint is then another, so Weft remembers for
 * each path how long the file was when it was last opened. All of these may block. */

#pragma once

#include <gio/gio.h>

/* `fingerprint`, unless that has no notes and `file` still starts with a trace that has. */
char *weft_dup_fingerprint_with_notes (const char *fingerprint, GFile *file);

/* Makes the notes of that shorter trace the file's own, and remembers the file as it is now. Notes
 * that cannot be written are reported where they are used. */
void weft_keep_notes_with_file (const char *fingerprint, GFile *file);
