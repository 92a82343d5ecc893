/* SPDX-License-Identifier: MIT */

/* All that a report says, before it is HTML or Markdown. The texts are plain.
 *
 * Any thread. Making one blocks. A report owns what it points to. */

#pragma once

#include "report/weft-sharing.h"
#include "report/weft-story.h"

typedef struct
{
  char *title;     /* NULL if the report is brief, and then it has no summary */
  char *outline;   /* "4 CPUs · 2.73 s · 56,882 events" */
  char *message;   /* may be NULL */
  char *verdict;   /* how many incidents there are, and how many of them it tells of */
  char *checked;   /* may be NULL */
  GArray *caveats; /* of WeftPassage: what could not be checked, and the trace's problems */
  GPtrArray *stories;
  GArray *appendix; /* of WeftPassage: the notes and the system */
  char *colophon;
  WeftDisclosure *disclosure;
} WeftReport;

WeftReport *weft_report_new (const WeftSharing *sharing, GCancellable *cancellable, GError **error);
void weft_report_free (WeftReport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftReport, weft_report_free)

/* The caller checks `out` for errors. */
void weft_report_write_html (const WeftReport *self, FILE *out);
void weft_report_write_markdown (const WeftReport *self, FILE *out);
