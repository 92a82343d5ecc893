/* SPDX-License-Identifier: MIT */

/* The table of threads. The subset's thread is the selected row, and activating a row makes its
 * thread the subset's.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "app/panes/weft-pane.h"

#define WEFT_TYPE_THREADS_PANE (weft_threads_pane_get_type ())

G_DECLARE_FINAL_TYPE (WeftThreadsPane, weft_threads_pane, WEFT, THREADS_PANE, AdwBin)

GtkWidget *weft_threads_pane_new (WeftDocument *document);
