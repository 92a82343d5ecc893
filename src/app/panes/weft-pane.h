/* SPDX-License-Identifier: MIT */

/* What every pane below the graph does. To add one, implement this and list it in
 * weft-pane-types.c. Main thread only. */

#pragma once

#include "app/widgets/weft-table-model-view.h"
#include "document/weft-document.h"

#define WEFT_TYPE_PANE (weft_pane_get_type ())

G_DECLARE_INTERFACE (WeftPane, weft_pane, WEFT, PANE, GtkWidget)

/* Each function may be NULL. */
struct _WeftPaneInterface
{
  GTypeInterface parent;

  /* Called while the pane is on show, for each new subset, and when times are to be written in
   * another way. */
  void (*show_subset) (WeftPane *self, WeftSubset *subset);
  /* The table that Copy and Save mean. The pane owns it. May give NULL. */
  WeftTableModelView *(*get_rows) (WeftPane *self);
  /* What a copy of that table starts with. */
  const char *(*get_headline) (WeftPane *self);
};

void weft_pane_show_subset (WeftPane *self, WeftSubset *subset);
WeftTableModelView *weft_pane_get_rows (WeftPane *self);
const char *weft_pane_get_headline (WeftPane *self);
