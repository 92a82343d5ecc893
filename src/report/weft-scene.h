/* SPDX-License-Identifier: MIT */

/* One place in a trace that is worth telling of: an incident, a bookmark, or what the user sees.
 *
 * For one thread at a time. A scene has references to its trace, and borrows its incident. */

#pragma once

#include "report/weft-aliases.h"
#include "timeline/weft-view.h"

typedef struct
{
  WeftView view; /* with no rows. Its `why` explains the selection, if anything does */
  WeftRowOptions *rows;
  const WeftIncident *incident; /* that is selected; may be NULL */
  gboolean is_as_seen;          /* and not only the rows that tell the story */
} WeftScene;

WeftScene *weft_scene_new_for_incident (WeftTrace *trace, const WeftIncident *incident);
/* These ask Why, so they may block. `thread` may be WEFT_NO_THREAD, and `incident` NULL. */
WeftScene *weft_scene_new_for_range (WeftTrace *trace, WeftThreadId thread, WeftRange range,
                                     GCancellable *cancellable);
WeftScene *weft_scene_new_for_view (const WeftView *view, const WeftRowOptions *rows,
                                    const WeftIncident *incident, GCancellable *cancellable);
void weft_scene_free (WeftScene *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftScene, weft_scene_free)

/* The selected time, or else that in view. */
WeftRange weft_scene_get_range (const WeftScene *self);
/* How many of Why's shares are large enough to be part of the answer. */
guint weft_scene_count_main_shares (const WeftScene *self);
/* Adds the threads that the story is about to a set of WeftThreadId. */
void weft_scene_add_involved (const WeftScene *self, GHashTable *threads);
/* Whether the bookmark bears on the story. */
gboolean weft_scene_has_bookmark (const WeftScene *scene, const WeftBookmark *bookmark);
/* For all but the processes that are involved. */
WeftAliases *weft_scene_dup_aliases (const WeftScene *self);
