/* SPDX-License-Identifier: MIT */

/* Every event, or those that pass its filters, in step with a graph's selection. */

#pragma once

#include "app/widgets/weft-table-model-view.h"
#include "document/weft-document.h"

#include <adwaita.h>

#define WEFT_TYPE_EVENTS_PANE (weft_events_pane_get_type ())

G_DECLARE_FINAL_TYPE (WeftEventsPane, weft_events_pane, WEFT, EVENTS_PANE, AdwBin)

/* `graph` must outlive the pane's work. */
WeftEventsPane *weft_events_pane_new (WeftDocument *document);
/* Lists the graph's trace anew, once the pane is on show. */
void weft_events_pane_reload (WeftEventsPane *self);
WeftTableModelView *weft_events_pane_get_rows (WeftEventsPane *self);
