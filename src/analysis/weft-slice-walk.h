/* SPDX-License-Identifier: MIT */

/* Iterates over the slices that have certain names, lane by lane and in order of time.
 *
 * Any thread, but only one at a time for each walk. A walk borrows its trace. */

#pragma once

#include "model/weft-slice-table.h"

#include <gio/gio.h>

typedef gboolean (*WeftLaneKindFunc) (WeftLaneKind kind);
/* Called once for each distinct name. */
typedef gboolean (*WeftNameFunc) (const char *name, gconstpointer data);

typedef struct
{
  const WeftTrace *trace;
  WeftLaneKindFunc wants_kind;
  WeftNameFunc wants;
  gconstpointer data;
  GCancellable *cancellable;
  GArray *verdicts; /* by string */
  WeftLaneId next_lane;
  WeftRangeIter iter;
} WeftSliceWalk;

gboolean weft_lane_kind_has_slices (WeftLaneKind kind);
gboolean weft_lane_kind_is_marked (WeftLaneKind kind);

WeftSliceWalk weft_slice_walk (const WeftTrace *trace, WeftLaneKindFunc wants_kind,
                               WeftNameFunc wants, gconstpointer data, GCancellable *cancellable);
/* FALSE also once it is cancelled. */
gboolean weft_slice_walk_next (WeftSliceWalk *self, WeftSpan *slice);
static inline void
weft_slice_walk_skip_lane (WeftSliceWalk *self)
{
  self->iter = (WeftRangeIter){ 0 };
}

void weft_slice_walk_clear (WeftSliceWalk *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftSliceWalk, weft_slice_walk_clear)

/* For a walk over all that have a name. */
gboolean weft_slice_name_is_set (const char *name, gconstpointer unused);

/* A value for each kind of slice: those whose names differ only in a number at the end share it. */
typedef struct
{
  const WeftTrace *trace;
  gsize value_size;
  GHashTable *by_stem; /* owns the stems and the values */
  GPtrArray *by_string;
} WeftSliceGroups;

WeftSliceGroups weft_slice_groups_new (const WeftTrace *trace, gsize value_size,
                                       GDestroyNotify free_value);
void weft_slice_groups_clear (WeftSliceGroups *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftSliceGroups, weft_slice_groups_clear)

/* It starts zeroed. */
gpointer weft_slice_groups_get (WeftSliceGroups *self, const WeftSpan *slice);

typedef struct
{
  WeftSliceRow row;
  const char *name; /* the trace's */
  gboolean has_end;
} WeftNamedSlice;

/* Of WeftNamedSlice, in the order of their starts: the slices and instants that programs marked
 * with a name that `wants`. The caller frees the array. */
GArray *weft_trace_list_slices (const WeftTrace *trace, WeftNameFunc wants);
guint weft_named_slices_count_before (const GArray *slices, gint64 time);
