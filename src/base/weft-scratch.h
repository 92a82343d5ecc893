/* SPDX-License-Identifier: MIT */

/* The cache folder, and temporary files for data that is too large for memory. The caller frees the
 * strings and closes the descriptors. Any thread may call these. */

#pragma once

#include <glib.h>

char *weft_dup_cache_folder (void);

/* A file with no name, which is gone when it is closed or the program is killed. -1 on failure. */
int weft_open_unnamed_file (GError **error);

/* Like weft_open_unnamed_file(), without the fallback to the temporary folder. This and the next
 * function set errno on failure. */
int weft_open_in_cache_folder (void);
/* Names a file that was opened with O_TMPFILE. */
gboolean weft_name_file (int fd, const char *path);

/* A path in /proc that opens the same file, even after it is renamed or deleted. */
char *weft_dup_path_of_descriptor (int fd);
