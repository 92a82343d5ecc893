/* SPDX-License-Identifier: MIT */

/* A list of every event, or of those that pass the pane's filters. It follows the document's
 * selection.
 *
 * Main thread only. Arguments are borrowed. Getters return what the widget owns. */

#pragma once

#include "app/widgets/weft-table-model-view.h"
#include "document/weft-document.h"

#include <adwaita.h>

#define WEFT_TYPE_EVENTS_PANE (weft_events_pane_get_type ())

G_DECLARE_FINAL_TYPE (WeftEventsPane, weft_events_pane, WEFT, EVENTS_PANE, AdwBin)

/* `document` must outlive the pane's work. */
WeftEventsPane *weft_events_pane_new (WeftDocument *document);
/* Lists the document's trace again, once the pane is visible. */
void weft_events_pane_reload (WeftEventsPane *self);
WeftTableModelView *weft_events_pane_get_rows (WeftEventsPane *self);
