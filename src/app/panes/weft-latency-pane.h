/* SPDX-License-Identifier: MIT */

/* How long the subset's threads waited for a CPU: figures and charts, the worst cases, and who had
 * the CPU meanwhile.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "app/panes/weft-pane.h"

#define WEFT_TYPE_LATENCY_PANE (weft_latency_pane_get_type ())

G_DECLARE_FINAL_TYPE (WeftLatencyPane, weft_latency_pane, WEFT, LATENCY_PANE, AdwBin)

GtkWidget *weft_latency_pane_new (WeftDocument *document);
