/* SPDX-License-Identifier: MIT */

/* Where what is too large for memory goes. */

#pragma once

#include <glib.h>

char *weft_dup_cache_folder (void);

/* A file with no name, which is gone when it is closed or the program is killed. -1 on failure. */
int weft_open_unnamed_file (GError **error);

/* One in the cache folder and nowhere else. These two leave the cause of a failure in errno. */
int weft_open_in_cache_folder (void);
/* Names a file that was opened with O_TMPFILE. */
gboolean weft_name_file (int fd, const char *path);

/* Opens the same file again, even if it has been renamed or deleted. */
char *weft_dup_path_of_descriptor (int fd);
