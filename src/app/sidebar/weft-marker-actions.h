/* SPDX-License-Identifier: MIT */

/* The "markers" actions: bookmarks, rules, limits, hidden kinds, and notes to and from files. */

#pragma once

#include "app/sidebar/weft-marker-model.h"

GActionGroup *weft_marker_actions_new (WeftMarkerModel *model);

/* A check item for each kind. */
GMenuModel *weft_marker_kinds_menu_new (void);
