/* SPDX-License-Identifier: MIT */

/* How the user wants the rows: their order, the thread filter, pins and folds.
 *
 * Any thread. Options have no lock, so do not change them while they are shared. They own their
 * strings and arrays. */

#pragma once

#include "timeline/weft-row-group.h"

/* The default: one line of pixels for each bit of a WeftShape. */
#define WEFT_BAR_HEIGHT 16

typedef enum
{
  WEFT_ROW_ORDER_BUSIEST,
  WEFT_ROW_ORDER_WORST_WAIT,
  WEFT_ROW_ORDER_NAME,
  WEFT_ROW_ORDER_ID,
} WeftRowOrder;

/* Which groups are folded, unless the user has toggled them. */
typedef enum
{
  WEFT_FOLD_USUAL,
  WEFT_FOLD_ALL,
  WEFT_FOLD_NONE,
} WeftFolding;

typedef struct
{
  WeftRowOrder order;
  int bar_height;
  char *search;    /* as weft_thread_pattern_new() takes it; may be NULL */
  GArray *pinned;  /* of WeftTrackId */
  GArray *chain;   /* of WeftTrackId: the threads and CPUs that Why has brought together */
  GArray *toggled; /* of WeftGroupId: groups that differ from `folding` */
  WeftFolding folding;
  gboolean hide_slices; /* and interrupts, and the counters of processes */
  gboolean hide_empty;
  gboolean merge_names;
  gboolean sum_processes;
  gboolean split_interrupts; /* a row for each, below its CPU */
  gboolean nest_queues;      /* each CPU's is below it, and not in a group of their own */

  WeftRange shown;      /* in which rows are empty, and over which they are summed */
  WeftTrackId selected; /* keeps its row although it is empty */
} WeftRowOptions;

WeftRowOptions *weft_row_options_new (void);
WeftRowOptions *weft_row_options_copy (const WeftRowOptions *self);
void weft_row_options_free (WeftRowOptions *self);
/* Whether the rows must be made again when `shown` changes. */
static inline gboolean
weft_row_options_follow_view (const WeftRowOptions *self)
{
  return self->hide_empty || self->merge_names || self->sum_processes;
}

gboolean weft_row_options_is_pinned (const WeftRowOptions *self, WeftTrackId track);
void weft_row_options_toggle_pin (WeftRowOptions *self, WeftTrackId track);
/* Whether it is pinned or in the chain, and so not in its own group. */
gboolean weft_row_options_has_moved (const WeftRowOptions *self, WeftTrackId track);
/* The group in which a track stands: that of its owner, if that is pinned or in the chain. */
WeftGroupId weft_row_options_get_group (const WeftRowOptions *self, const WeftTrace *trace,
                                        WeftTrackId track);
gboolean weft_row_options_is_folded (const WeftRowOptions *self, WeftGroupId group);
void weft_row_options_toggle_fold (WeftRowOptions *self, WeftGroupId group);
/* Also forgets what was toggled. */
void weft_row_options_set_folding (WeftRowOptions *self, WeftFolding folding);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftRowOptions, weft_row_options_free)
