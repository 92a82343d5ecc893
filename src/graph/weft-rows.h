/* SPDX-License-Identifier: MIT */

/* Which rows the graph has, in what order and at what heights. A set of rows never changes, so it
 * can be made off the main thread and swapped in. */

#pragma once

#include "analysis/weft-filter.h"

#define WEFT_BAR_HEIGHT 16
#define WEFT_ROW_HEIGHT 20
#define WEFT_HEADING_HEIGHT 24
#define WEFT_ACTIVITY_PARTS 1024

/* A process, or one of these. */
typedef guint32 WeftGroupId;

#define WEFT_GROUP_NO_PROCESS WEFT_NO_PROCESS
#define WEFT_GROUP_CPUS (WEFT_NO_PROCESS - 1)
#define WEFT_GROUP_PINNED (WEFT_NO_PROCESS - 2)
#define WEFT_GROUP_NO_MATCH (WEFT_NO_PROCESS - 3)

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
  char *search;    /* words parted by commas; a thread must match one. May be NULL */
  GArray *pinned;  /* of WeftTrackId */
  GArray *toggled; /* of WeftGroupId: groups that differ from `fold_processes` */
  gboolean fold_processes;
} WeftRowOptions;

WeftRowOptions *weft_row_options_new (void);
WeftRowOptions *weft_row_options_copy (const WeftRowOptions *self);
void weft_row_options_free (WeftRowOptions *self);
gboolean weft_row_options_is_pinned (const WeftRowOptions *self, WeftTrackId track);
void weft_row_options_toggle_pin (WeftRowOptions *self, WeftTrackId track);
gboolean weft_row_options_is_folded (const WeftRowOptions *self, WeftGroupId group);
void weft_row_options_toggle_fold (WeftRowOptions *self, WeftGroupId group);

/* Whether the thread matches the search. */
gboolean weft_row_options_finds (const WeftRowOptions *self, const WeftTrace *trace,
                                 WeftThreadId thread);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftRowOptions, weft_row_options_free)

typedef struct
{
  int y;
  int height;
  WeftGroupId group;
  WeftTrackId track; /* unless it is a heading */
  guint n_members;   /* of a heading */
  guint is_heading : 1;
  guint folded : 1;
  guint stands_alone : 1; /* a process's only thread needs no heading */
} WeftRow;

typedef struct
{
  GArray *rows; /* of WeftRow; the pinned ones come first */
  int height;
  int pinned_height;
  int threads_y;           /* where the CPUs end */
  GArray *row_of_track[2]; /* by WeftTrackType, then index: the row plus 1, or 0 */

  WeftRange activity_range;
  float activity[WEFT_ACTIVITY_PARTS];
} WeftRows;

/* `filter` picks the tracks, and its range is what "busiest" is measured over. */
WeftRows *weft_rows_new (const WeftTrace *trace, const WeftRowOptions *options,
                         const WeftFilter *filter);
void weft_rows_free (WeftRows *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftRows, weft_rows_free)

/* Each gives NULL if there is no such row. */
const WeftRow *weft_rows_get (const WeftRows *self, gint64 index);
const WeftRow *weft_rows_find_at (const WeftRows *self, int y);
const WeftRow *weft_rows_find_track (const WeftRows *self, WeftTrackId track);
const WeftRow *weft_rows_find_heading (const WeftRows *self, WeftGroupId group);
const WeftRow *weft_rows_step (const WeftRows *self, const WeftRow *row, int step);

WeftGroupId weft_group_of_track (const WeftTrace *trace, WeftTrackId track);
