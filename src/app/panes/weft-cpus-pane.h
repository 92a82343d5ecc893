/* SPDX-License-Identifier: MIT */

/* How the CPUs spent the subset's time. A domain's pane of the same name adds its pages to it.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "app/panes/weft-pane.h"

#define WEFT_CPUS_PANE_NAME "cpus"
#define WEFT_TYPE_CPUS_PANE (weft_cpus_pane_get_type ())

G_DECLARE_FINAL_TYPE (WeftCpusPane, weft_cpus_pane, WEFT, CPUS_PANE, AdwBin)

GtkWidget *weft_cpus_pane_new (WeftDocument *document);
gboolean weft_cpus_pane_applies_to (const WeftTrace *trace);
