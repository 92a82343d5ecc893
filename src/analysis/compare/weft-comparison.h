/* SPDX-License-Identifier: MIT */

/* The differences between two traces, such as a good run and a bad one. A comparison is
 * immutable.
 *
 * Any thread. It holds references to both sets of markers, and owns its differences. The caller
 * owns what "new", "ref" and "dup" return. */

#pragma once

#include "analysis/compare/weft-metric.h"

typedef enum
{
  WEFT_BEFORE,
  WEFT_AFTER,
  WEFT_N_SIDES,
} WeftSide;

typedef struct
{
  const WeftEntity *entities[WEFT_N_SIDES]; /* one may be NULL */
  WeftMetric metric;
  double values[WEFT_N_SIDES]; /* NaN where there is none */
  double harm;                 /* roughly the time that the change cost; less than 0 for a gain */
} WeftDifference;

typedef struct
{
  WeftMarkers *markers[WEFT_N_SIDES];
  WeftRange ranges[WEFT_N_SIDES];
  GHashTable *profiles[WEFT_N_SIDES];
  gboolean uses_rates; /* sums are given for each second, as the two differ in length */
  GArray *differences; /* what got worse by most comes first; the system and its CPUs last */
  guint evidence[WEFT_N_SIDES];       /* which kinds of event each trace has */
  gboolean was_checked[WEFT_N_SIDES]; /* for incidents */
} WeftComparison;

/* Both must have been found with the same budget. `ranges` has the part of each trace to compare,
 * or is NULL for the whole of both. */
WeftComparison *weft_comparison_new (WeftMarkers *before, WeftMarkers *after,
                                     const WeftRange *ranges, GCancellable *cancellable,
                                     GError **error);
WeftComparison *weft_comparison_ref (WeftComparison *self);
void weft_comparison_unref (WeftComparison *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftComparison, weft_comparison_unref)

/* What could not be compared and why, a line each, or NULL. */
char *weft_comparison_dup_caveats (const WeftComparison *self);

/* The first that got worse by more than `percent`, or NULL. Without a `search`, the system, its
 * CPUs and the metrics that are breakdowns are left out. */
const WeftDifference *weft_comparison_find_worse (const WeftComparison *self, double percent,
                                                  const char *search);

static inline const WeftEntity *
weft_difference_get_entity (const WeftDifference *self)
{
  return self->entities[self->entities[WEFT_AFTER] != NULL ? WEFT_AFTER : WEFT_BEFORE];
}

/* NaN if either is missing, or if it grew from 0. */
double weft_difference_get_percent (const WeftDifference *self);

/* 1 if it got worse by more than `percent` and by more than noise, -1 if likewise better, or 0. */
int weft_difference_judge (const WeftDifference *self, double percent);
/* Whether each word of `search`, which may be NULL, is part of its name, process or metric. */
gboolean weft_difference_matches (const WeftDifference *self, const char *search);

/* Returns the side that has the worst case. Sets `subject` to that case, unless the metric
 * counts findings. If it is then none, the case is that side's `worst_range`. */
WeftSide weft_difference_find_worst (const WeftDifference *self, WeftSubject *subject);
