/* SPDX-License-Identifier: MIT */

/* One table of a domain's pane, with the chart and the filters that its WeftPanePage asks for.
 *
 * Main thread only. Arguments are borrowed. Getters return what the widget owns. */

#pragma once

#include "app/widgets/weft-table-view.h"
#include "document/weft-document.h"

#include <adwaita.h>

#define WEFT_TYPE_DOMAIN_PAGE (weft_domain_page_get_type ())
G_DECLARE_FINAL_TYPE (WeftDomainPage, weft_domain_page, WEFT, DOMAIN_PAGE, AdwBin)

WeftDomainPage *weft_domain_page_new (const WeftPanePage *page, WeftDocument *document);
WeftTableView *weft_domain_page_get_table (WeftDomainPage *self);
