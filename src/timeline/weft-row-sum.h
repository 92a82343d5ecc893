/* SPDX-License-Identifier: MIT */

/* How many of a group's threads run, and how many wait for a CPU, across a range. It visits every
 * thread, so it is made with the rows and not while painting.
 *
 * Any thread. Arguments are borrowed. */

#pragma once

#include "model/weft-span.h"

#define WEFT_SUM_PARTS 2048

typedef enum
{
  WEFT_SUM_RUNNING,
  WEFT_SUM_WAITING,
  WEFT_N_SUM_SIDES,
} WeftSumSide;

typedef struct
{
  GArray *threads; /* of WeftThreadId */
  WeftRange range;
  /* The greatest mean of any part, rounded up. */
  guint peaks[WEFT_N_SUM_SIDES];
  /* Each part's mean, where G_MAXUINT8 is the peak. It is 0 only if there is nothing. */
  guint8 levels[WEFT_N_SUM_SIDES][WEFT_SUM_PARTS];
} WeftRowSum;

WeftRowSum *weft_row_sum_new (const WeftTrace *trace, GArray *threads, WeftRange range);
void weft_row_sum_free (WeftRowSum *self);

/* "At 3.4 s: 3 running, 1 waiting for a CPU". The caller frees it. */
char *weft_row_sum_dup_moment (const WeftRowSum *self, const WeftTrace *trace, gint64 time);
