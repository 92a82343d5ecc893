/* SPDX-License-Identifier: MIT */

/* The queries that were run last, which are kept in the settings.
 *
 * Main thread only. Arguments are borrowed, and the caller frees what is returned. */

#pragma once

#include <gio/gio.h>

void weft_query_history_add (const char *sql);

/* The examples and then the history. Each item has `action`, with its query as the target. */
GMenuModel *weft_query_menu_new (const char *action);
