/* SPDX-License-Identifier: MIT */

/* What a row of a query's result is about, as far as its columns tell. Any thread may ask. */

#pragma once

#include "model/weft-span.h"

/* The row's values of these names. A number that it lacks is WEFT_UNKNOWN, and a text NULL. */
typedef struct
{
  gint64 start_ns, end_ns, time_ns;
  gint64 tid, cpu, depth;
  const char *name, *state;
} WeftRowClues;

/* The slice that the row describes; else its thread at its time; else the event at that time. */
WeftSubject weft_find_row_subject (const WeftTrace *trace, const WeftRowClues *clues);
