/* SPDX-License-Identifier: MIT */

/* A list of every event, or of those that pass the pane's filters. It follows the document's
 * selection.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "app/panes/weft-pane.h"

#define WEFT_TYPE_EVENTS_PANE (weft_events_pane_get_type ())

G_DECLARE_FINAL_TYPE (WeftEventsPane, weft_events_pane, WEFT, EVENTS_PANE, AdwBin)

GtkWidget *weft_events_pane_new (WeftDocument *document);
