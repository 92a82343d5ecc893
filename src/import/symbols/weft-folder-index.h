/* SPDX-License-Identifier: MIT */

/* What lies in the folders that the user has named, at any depth up to a limit. */

#pragma once

#include <gio/gio.h>

#define WEFT_DEEPEST_SYMBOL_FOLDER 16
#define WEFT_MOST_FILES_IN_SYMBOL_FOLDER 200000

typedef struct _WeftFolderIndex WeftFolderIndex;

/* Blocks. `folders` may be NULL. */
WeftFolderIndex *weft_folder_index_new (const char *const *folders, GCancellable *cancellable);
void weft_folder_index_free (WeftFolderIndex *self);

/* Each gives paths in a list that belongs to the index. A compressed file is known only by its
 * name, without the suffix. */
const GSList *weft_folder_index_find_build_id (const WeftFolderIndex *self, const char *build_id);
const GSList *weft_folder_index_find_name (const WeftFolderIndex *self, const char *name);
const GSList *weft_folder_index_list_kallsyms (const WeftFolderIndex *self);
/* A folder of which a limit has left out some part, or NULL. */
const char *weft_folder_index_get_unfinished (const WeftFolderIndex *self);

/* Whether a file was put in `folder` or below it after `time`. Blocks. */
gboolean weft_folder_has_changed (const char *folder, const struct timespec *time);
