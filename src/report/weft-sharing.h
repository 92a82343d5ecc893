/* SPDX-License-Identifier: MIT */

/* What the user has chosen to share of a trace, and how.
 *
 * For one thread at a time. It owns all that it points to, but for the incidents, which belong to
 * the view's. */

#pragma once

#include "notes/weft-notes.h"
#include "report/weft-scene.h"

typedef enum
{
  WEFT_SHARE_HTML,
  WEFT_SHARE_MARKDOWN,
  WEFT_SHARE_EXCERPT,
  WEFT_N_SHARED_FORMATS,
} WeftSharedFormat;

/* Unless others are chosen, a report tells of so many of the worst incidents. */
#define WEFT_USUAL_INCIDENTS 5

typedef struct
{
  WeftSharedFormat format;
  char *title;   /* the trace's file name */
  char *message; /* to the reader of a report; may be NULL */
  WeftNotes *notes;

  WeftView view; /* with no rows */
  WeftRowOptions *rows;
  const WeftIncident *selected; /* may be NULL */

  /* Of a report */
  GPtrArray *incidents;
  gboolean with_view;
  gboolean is_brief; /* only those and the system: no summary, and no other notes */

  /* Of an excerpt. If it is empty, as much as the selection needs. */
  WeftRange range;

  gboolean with_notes; /* the bookmarks and the rules */
  gboolean with_system;
  gboolean replaces_names;
  GStrv kept_names; /* may be NULL */
} WeftSharing;

/* With the notes and the system, and no incident yet. Takes `notes`. */
WeftSharing *weft_sharing_new (const char *title, const WeftView *view, const WeftRowOptions *rows,
                               WeftNotes *notes);
WeftSharing *weft_sharing_copy (const WeftSharing *self);
void weft_sharing_free (WeftSharing *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftSharing, weft_sharing_free)

/* The bookmarks and the rules that are shared. The caller frees them. */
WeftMarkerOptions *weft_sharing_dup_notes (const WeftSharing *self);

/* Of WeftSystemFact: those that are shared. The caller frees the array. */
GArray *weft_sharing_list_system_facts (const WeftSharing *self);

/* ".html" */
const char *weft_shared_format_get_suffix (WeftSharedFormat format);
