/* SPDX-License-Identifier: MIT */

/* How much memory Weft may take. Any thread may call these. */

#pragma once

#include <glib.h>

/* A third of the machine's memory, or of what `ulimit -d` or a cgroup leaves of it. */
gsize weft_get_memory_allowance (void);

/* Running out of memory is fatal: GLib aborts, and a cgroup kills the process. So code that grows
 * with a trace calls this between batches. It fails if less than `allowances` times
 * weft_get_memory_allowance() is left under the limits. */
gboolean weft_check_memory_left (double allowances, GError **error);

/* Zeroed memory for a large table of which little is used. Pages cost nothing until they are
 * touched, where calloc() may clear them all. */
gpointer weft_sparse_alloc (gsize size);
void weft_sparse_free (gpointer memory, gsize size);

/* The lowest memory limit of this process's cgroup and those above it, or G_MAXUINT64. `root` is
 * the folder that has `proc` and `sys`. */
guint64 weft_read_cgroup_limit (const char *root);
