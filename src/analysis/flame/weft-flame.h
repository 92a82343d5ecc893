/* SPDX-License-Identifier: MIT */

/* A flame graph: the stacks of part of a trace, summed, and perhaps set against a baseline.
 *
 * Making one blocks. It never changes, so threads may share it. */

#pragma once

#include "analysis/flame/weft-call-tree.h"
#include "analysis/weft-filter.h"

#include <gio/gio.h>

typedef enum
{
  WEFT_FLAME_ON_CPU = 1 << 0,  /* samples, weighted by their periods */
  WEFT_FLAME_OFF_CPU = 1 << 1, /* stacks at switches, weighted by the time until the next run */
  /* All of the two that the traces have and that can be added up */
  WEFT_FLAME_ALL_TIME = WEFT_FLAME_ON_CPU | WEFT_FLAME_OFF_CPU,
} WeftFlameStacks;

/* A stretch of one thread's time. Its weights are multiplied by `scale`. */
typedef struct
{
  WeftThreadId thread;
  WeftRange range;
  double scale;
} WeftFlamePart;

/* What is summed. It borrows its members. */
typedef struct
{
  WeftTrace *trace;
  const WeftFilter *filter;
  const GArray *parts; /* of WeftFlamePart, in place of the filter; may be NULL */
  /* For a first look at a large profile. It has no effect with a baseline. */
  gboolean may_prune;
} WeftFlameSource;

typedef struct
{
  WeftTrace *trace;
  WeftCallTree *tree;
  WeftFlameStacks stacks;
  const char *event;  /* that was sampled; NULL if only off-CPU time is summed */
  gboolean is_time;   /* else the weights are amounts of `event` */
  gboolean is_scaled; /* the baseline is of another length, and was scaled to match */
  gboolean is_pruned; /* it lacks nodes that are too narrow to see until one zooms in */
} WeftFlame;

/* `event` names the samples to sum, or is NULL for the main ones. `baseline` may be NULL. Fails,
 * saying what to record, if a trace has no such stacks at all. */
WeftFlame *weft_flame_new (const WeftFlameSource *source, const WeftFlameSource *baseline,
                           WeftFlameStacks stacks, const char *event, GCancellable *cancellable,
                           GError **error);
WeftFlame *weft_flame_ref (WeftFlame *self);
void weft_flame_unref (WeftFlame *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftFlame, weft_flame_unref)

/* Whether any flame graph can be made of it. */
gboolean weft_trace_has_flame (const WeftTrace *trace);

/* Of WeftFlamePart. */
GArray *weft_flame_parts_new (void);
