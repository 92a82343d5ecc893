/* SPDX-License-Identifier: MIT */

/* Which rows the graph has, in what order and at what heights. A set of rows never changes, so it
 * can be made off the main thread and swapped in. */

#pragma once

#include "analysis/weft-filter.h"

/* The usual heights. A bar has a line for each bit of a shape. */
#define WEFT_BAR_HEIGHT 16
#define WEFT_BAR_INSET 2
#define WEFT_ROW_HEIGHT (WEFT_BAR_HEIGHT + 2 * WEFT_BAR_INSET)
#define WEFT_HEADING_HEIGHT 24
#define WEFT_COUNTER_HEIGHT 32
/* Below a CPU's runs: its interrupts, and then its softirqs. */
#define WEFT_N_BANDS 2
#define WEFT_BAND_HEIGHT 3
#define WEFT_ACTIVITY_PARTS 1024

/* A process, or one of these. */
typedef guint32 WeftGroupId;

#define WEFT_GROUP_NO_PROCESS WEFT_NO_PROCESS
#define WEFT_GROUP_CPUS (WEFT_NO_PROCESS - 1)
#define WEFT_GROUP_PINNED (WEFT_NO_PROCESS - 2)
#define WEFT_GROUP_NO_MATCH (WEFT_NO_PROCESS - 3)
#define WEFT_GROUP_CHAIN (WEFT_NO_PROCESS - 4)

/* These three start folded. */
#define WEFT_GROUP_RUN_QUEUES (WEFT_NO_PROCESS - 6)
#define WEFT_GROUP_FREQUENCIES (WEFT_NO_PROCESS - 7)
#define WEFT_GROUP_IDLE_STATES (WEFT_NO_PROCESS - 8)

/* From here on, a group is the tasks of one process that have the label of one task. */
#define WEFT_FIRST_LABEL_GROUP (1U << 31)

/* From here on, it is the devices that have the heading of one kind of lane. */
#define WEFT_FIRST_DEVICE_GROUP (5U << 29)
/* From here on, it is the counters of one process's tasks. It starts folded. */
#define WEFT_FIRST_COUNTS_GROUP (3U << 30)

static inline gboolean
weft_group_is_process (WeftGroupId group)
{
  return group < WEFT_FIRST_LABEL_GROUP;
}

static inline gboolean
weft_group_is_label (WeftGroupId group)
{
  return group >= WEFT_FIRST_LABEL_GROUP && group - WEFT_FIRST_LABEL_GROUP < WEFT_MAX_THREADS;
}

static inline gboolean
weft_group_is_devices (WeftGroupId group)
{
  return group >= WEFT_FIRST_DEVICE_GROUP && group < WEFT_FIRST_COUNTS_GROUP;
}

static inline gboolean
weft_group_is_counts (WeftGroupId group)
{
  return group >= WEFT_FIRST_COUNTS_GROUP && group < WEFT_GROUP_IDLE_STATES;
}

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
  char *search;    /* words parted by commas; a thread must match one. May be NULL */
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

typedef struct
{
  int y;
  int height;
  WeftGroupId group;
  WeftTrackId track;              /* unless it is a heading */
  WeftLaneId bands[WEFT_N_BANDS]; /* of a CPU; either may be WEFT_NO_LANE */
  guint n_members;                /* of a heading */
  guint is_heading : 1;
  guint folded : 1;
  guint stands_alone : 1; /* a process's only thread needs no heading */
} WeftRow;

typedef struct
{
  GArray *rows; /* of WeftRow; the pinned ones come first */
  int height;
  int bar_height;
  int pinned_height;
  int chain_end; /* where the chain's rows end; 0 if there are none */
  int threads_y; /* where the CPUs end */
  GHashTable *row_of_track[WEFT_N_TRACK_TYPES]; /* by index: the row plus 1 */

  WeftRange activity_range;
  float activity[WEFT_ACTIVITY_PARTS];
} WeftRows;

/* `filter` picks the tracks, and its range is what "busiest" is measured over. */
WeftRows *weft_rows_new (const WeftTrace *trace, const WeftRowOptions *options,
                         const WeftFilter *filter);
void weft_rows_free (WeftRows *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftRows, weft_rows_free)

/* Of a thread's row, or a CPU's without its bands. */
static inline int
weft_rows_get_row_height (const WeftRows *self)
{
  return self->bar_height + 2 * WEFT_BAR_INSET;
}

/* Each gives NULL if there is no such row. */
const WeftRow *weft_rows_get (const WeftRows *self, gint64 index);
const WeftRow *weft_rows_find_at (const WeftRows *self, int y);
const WeftRow *weft_rows_find_track (const WeftRows *self, WeftTrackId track);
const WeftRow *weft_rows_find_heading (const WeftRows *self, WeftGroupId group);
const WeftRow *weft_rows_step (const WeftRows *self, const WeftRow *row, int step);

/* Slices are pinned with their thread, and interrupts with their CPU. */
WeftTrackId weft_track_get_pinnable (const WeftTrace *trace, WeftTrackId track);
WeftGroupId weft_group_of_track (const WeftTrace *trace, WeftTrackId track);
char *weft_dup_group_title (const WeftTrace *trace, WeftGroupId group);
