/* SPDX-License-Identifier: MIT */

/* The tables of one domain, one at a time.
 *
 * Main thread only. Arguments are borrowed. Getters return what the widget owns. */

#pragma once

#include "app/widgets/weft-table-view.h"
#include "document/weft-document.h"

#include <adwaita.h>

#define WEFT_TYPE_DOMAIN_PANE (weft_domain_pane_get_type ())
G_DECLARE_FINAL_TYPE (WeftDomainPane, weft_domain_pane, WEFT, DOMAIN_PANE, AdwBin)

WeftDomainPane *weft_domain_pane_new (const WeftPaneInfo *info, WeftDocument *document);
void weft_domain_pane_show (WeftDomainPane *self, WeftTrace *trace, WeftRange range);
WeftTableView *weft_domain_pane_get_table (WeftDomainPane *self);
