/* SPDX-License-Identifier: MIT */

/* One table of the Latency or the CPUs pane, under a line that sums it up or says what the trace
 * lacks.
 *
 * Main thread only. Arguments are borrowed. Getters return what the widget owns. */

#pragma once

#include "app/widgets/weft-residency-chart.h"
#include "app/widgets/weft-table-view.h"
#include "document/weft-document.h"

typedef struct
{
  const WeftTable *table;
  const char *title;       /* untranslated */
  const char *sort_column; /* as weft_table_view_set_table() takes it */
  /* These may be NULL, as may the headline. */
  char *(*dup_headline) (const WeftTableModel *model);
  const WeftResidencyColumns *chart;
  const char *for_threads; /* untranslated: the headline if the subset names threads */
  const char *if_empty;    /* untranslated: the headline if there is no row */
  /* What a row does, if not weft_document_show() */
  void (*show) (WeftDocument *document, const WeftSubject *subject);
} WeftSummaryPageInfo;

#define WEFT_TYPE_SUMMARY_PAGE (weft_summary_page_get_type ())

G_DECLARE_FINAL_TYPE (WeftSummaryPage, weft_summary_page, WEFT, SUMMARY_PAGE, AdwBin)

/* Adds a new page to the stack, under its table's name. The stack owns it. */
WeftSummaryPage *weft_summary_page_add (GtkStack *stack, const WeftSummaryPageInfo *info,
                                        WeftDocument *document);
void weft_summary_page_show (WeftSummaryPage *self, WeftSubset *subset);
WeftTableView *weft_summary_page_get_table (WeftSummaryPage *self);
