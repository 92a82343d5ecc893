/* SPDX-License-Identifier: MIT */

/* Asks for the words and the colour of a bookmark or a rule, and stores it. */

#pragma once

#include "app/sidebar/weft-marker-model.h"

/* One with no id is new, and its texts may be NULL. */
void weft_ask_bookmark (WeftMarkerModel *model, const WeftBookmark *bookmark);
void weft_ask_rule (WeftMarkerModel *model, const WeftRuleNote *rule);
