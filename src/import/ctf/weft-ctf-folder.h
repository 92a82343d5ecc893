/* SPDX-License-Identifier: MIT */

/* Finds CTF traces in folders. These block, on any thread. A path is as in weft-bundle.h. */

#pragma once

#include <gio/gio.h>

gboolean weft_ctf_is_metadata (GFile *folder, const char *path, GCancellable *cancellable);
/* The trace's folder, if `file` is its metadata or one of its streams. Else NULL. */
GFile *weft_ctf_find_folder (GFile *file, GCancellable *cancellable);
/* A stream may have any name, so this removes the paths that lie in no trace's folder. */
void weft_ctf_keep_files_of_traces (GFile *folder, GPtrArray *paths, GCancellable *cancellable);
