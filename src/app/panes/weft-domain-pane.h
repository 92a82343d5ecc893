/* SPDX-License-Identifier: MIT */

/* The tables of one domain, one at a time.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "app/panes/weft-pane.h"

#define WEFT_TYPE_DOMAIN_PANE (weft_domain_pane_get_type ())
G_DECLARE_FINAL_TYPE (WeftDomainPane, weft_domain_pane, WEFT, DOMAIN_PANE, AdwBin)

GtkWidget *weft_domain_pane_new (const WeftPaneInfo *info, WeftDocument *document);
