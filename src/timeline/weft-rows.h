/* SPDX-License-Identifier: MIT */

/* Which rows the graph has, in what order and at what heights. A set of rows never changes, so it
 * can be made off the main thread and swapped in.
 *
 * Any thread. The set owns the rows that it returns. The caller frees what "new" and "dup"
 * return. */

#pragma once

#include "timeline/weft-row-options.h"
#include "timeline/weft-row-sum.h"

/* The default heights. */
#define WEFT_BAR_INSET 2
#define WEFT_ROW_HEIGHT (WEFT_BAR_HEIGHT + 2 * WEFT_BAR_INSET)
#define WEFT_HEADING_HEIGHT 24
#define WEFT_COUNTER_HEIGHT 32
/* Below a CPU's runs is a band with its interrupts and its softirqs. */
#define WEFT_BAND_HEIGHT 13
/* At the foot of a thread's row */
#define WEFT_SAMPLE_HEIGHT 4
#define WEFT_ACTIVITY_PARTS 1024

typedef struct
{
  int y;
  int height;
  WeftGroupId group;
  WeftTrackId track;     /* unless it is a heading */
  WeftLaneId interrupts; /* in a CPU's band; each may be WEFT_NO_LANE */
  WeftLaneId softirqs;
  WeftRowSum *sum; /* of a heading; may be NULL */
  guint n_members; /* of a heading */
  guint is_heading : 1;
  guint folded : 1;
  guint has_band : 1;
  guint is_nested : 1;    /* below the row of its thread or its CPU */
  guint continues : 1;    /* the row above is another level of the same track */
  guint stands_alone : 1; /* a process's only thread needs no heading */
} WeftRow;

typedef struct
{
  GArray *rows; /* of WeftRow; the pinned ones come first */
  int height;
  int bar_height;
  int pinned_height;
  int chain_end;             /* where the chain's rows end; 0 if there are none */
  int threads_y;             /* where the CPUs end */
  gboolean has_only_samples; /* and no switches, so the ticks fill their rows */
  GHashTable *row_of_track[WEFT_N_TRACK_TYPES]; /* by index: the row plus 1 */

  GHashTable *name_groups; /* by thread, for those that are merged */
  gboolean hides_empty;
  GError *error; /* why some rows are missing, or NULL */
  WeftRange activity_range;
  float activity[WEFT_ACTIVITY_PARTS];
} WeftRows;

/* `filter` picks the tracks, and its range is what "busiest" is measured over. */
WeftRows *weft_rows_new (WeftTrace *trace, const WeftRowOptions *options, const WeftFilter *filter);
void weft_rows_free (WeftRows *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftRows, weft_rows_free)

/* Of a thread's row, or a CPU's without its band. */
static inline int
weft_rows_get_row_height (const WeftRows *self)
{
  return self->bar_height + 2 * WEFT_BAR_INSET;
}

/* From the top of a CPU's row. */
static inline int
weft_rows_get_band_y (const WeftRows *self)
{
  return weft_rows_get_row_height (self) - 1;
}

/* Each gives NULL if there is no such row. */
const WeftRow *weft_rows_get (const WeftRows *self, gint64 index);
const WeftRow *weft_rows_find_at (const WeftRows *self, int y);
const WeftRow *weft_rows_find_track (const WeftRows *self, WeftTrackId track);
const WeftRow *weft_rows_find_heading (const WeftRows *self, WeftGroupId group);
const WeftRow *weft_rows_step (const WeftRows *self, const WeftRow *row, int step);

/* As weft_row_options_get_group(), but it knows which threads are merged by name. */
WeftGroupId weft_rows_get_group (const WeftRows *self, const WeftRowOptions *options,
                                 const WeftTrace *trace, WeftTrackId track);
