/* SPDX-License-Identifier: MIT */

/* What the user has said about incidents: the focus, what is muted, and deadlines. It is hidden
 * while there is nothing. Main thread only. */

#pragma once

#include "document/weft-document.h"

#include <adwaita.h>

#define WEFT_TYPE_SCOPE_LIST (weft_scope_list_get_type ())
G_DECLARE_FINAL_TYPE (WeftScopeList, weft_scope_list, WEFT, SCOPE_LIST, GtkBox)

void weft_scope_list_update (WeftScopeList *self, WeftDocument *document);
