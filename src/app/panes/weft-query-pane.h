/* SPDX-License-Identifier: MIT */

/* SQL over the document's trace. Actions: query.run, query.cancel, query.use (with the text of a
 * query), query.keep-rule and query.keep-counter.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "app/panes/weft-pane.h"

#define WEFT_TYPE_QUERY_PANE (weft_query_pane_get_type ())

G_DECLARE_FINAL_TYPE (WeftQueryPane, weft_query_pane, WEFT, QUERY_PANE, AdwBin)

GtkWidget *weft_query_pane_new (WeftDocument *document);
