/* SPDX-License-Identifier: MIT */

/* Main thread only. */

#pragma once

#include <gio/gio.h>

static inline void
weft_enable_action (gpointer map, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (map, name)), enabled);
}
