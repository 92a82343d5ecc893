/* SPDX-License-Identifier: MIT */

/* Adds a numeric field of one kind of event to the graph, as pinned counter rows.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "document/weft-document.h"
#include "query/weft-table-model.h"

#include <adwaita.h>

#define WEFT_TYPE_COUNTER_BUTTON (weft_counter_button_get_type ())

G_DECLARE_FINAL_TYPE (WeftCounterButton, weft_counter_button, WEFT, COUNTER_BUTTON, AdwBin)

/* Offers the fields of `model`, whose events are all of `type`; or none, if it is NULL. */
void weft_counter_button_offer (WeftCounterButton *self, WeftDocument *document,
                                const WeftTableModel *model, guint type);
