/* SPDX-License-Identifier: MIT */

/* Asks for the words and the colour of a bookmark or a rule, and stores it.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "document/weft-document.h"

#include <adwaita.h>

/* One with no id is new, and its texts may be NULL. */
void weft_ask_bookmark (GtkWidget *parent, WeftDocument *document, const WeftBookmark *bookmark);
void weft_ask_rule (GtkWidget *parent, WeftDocument *document, const WeftRuleNote *rule);
