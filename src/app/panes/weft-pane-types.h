/* SPDX-License-Identifier: MIT */

/* Every pane that there is. The bar always shows the four groups, and of the chosen group the panes
 * that the trace has data for. Main thread only. */

#pragma once

#include "app/panes/weft-pane.h"

typedef enum
{
  WEFT_PANES_DETAILS,
  WEFT_PANES_WHY,
  WEFT_PANES_SUMMARY,
  WEFT_PANES_LISTS,
  WEFT_N_PANE_GROUPS,
} WeftPaneGroup;

typedef struct
{
  const char *name;  /* for the action "panes.show" */
  const char *title; /* untranslated */
  WeftPaneGroup group;
  gboolean has_caption;                            /* the bar says which subset it shows */
  gboolean (*applies_to) (const WeftTrace *trace); /* NULL for always */
  /* One of these two */
  GtkWidget *(*create) (WeftDocument *document);
  const WeftPaneInfo *tables;
  gboolean lists_threads; /* so the subset's thread is only one of its rows */
  gboolean has_chart;     /* which needs more height than a few rows */
} WeftPaneType;

/* In the bar's order. It ends with one that has no name. */
const WeftPaneType *weft_list_pane_types (void);
GtkWidget *weft_pane_type_create (const WeftPaneType *self, WeftDocument *document);
/* `trace` may be NULL. */
gboolean weft_pane_type_applies_to (const WeftPaneType *self, const WeftTrace *trace);
const char *weft_pane_group_get_title (WeftPaneGroup group);
