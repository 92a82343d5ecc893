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

typedef struct
{
  WeftRowOrder order;
  int bar_height;
  char *search;    /* words separated by commas; a thread must match one. May be NULL */
  GArray *pinned;  /* of WeftTrackId */
  GArray *chain;   /* of WeftThreadId: those that Why has brought together */
  GArray *toggled; /* of WeftGroupId: groups that differ from `fold_processes` */
  gboolean fold_processes;
  gboolean hide_slices; /* and interrupts, and the counters of processes */
} WeftRowOptions;

WeftRowOptions *weft_row_options_new (void);
WeftRowOptions *weft_row_options_copy (const WeftRowOptions *self);
void weft_row_options_free (WeftRowOptions *self);
gboolean weft_row_options_is_pinned (const WeftRowOptions *self, WeftTrackId track);
void weft_row_options_toggle_pin (WeftRowOptions *self, WeftTrackId track);
/* The group in which a track stands: that of its owner, if that is pinned or in the chain. */
WeftGroupId weft_row_options_get_group (const WeftRowOptions *self, const WeftTrace *trace,
                                        WeftTrackId track);
gboolean weft_row_options_is_folded (const WeftRowOptions *self, WeftGroupId group);
void weft_row_options_toggle_fold (WeftRowOptions *self, WeftGroupId group);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftRowOptions, weft_row_options_free)
