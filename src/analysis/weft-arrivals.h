/* SPDX-License-Identifier: MIT */

/* The events that bring a thread to a CPU: its wake-ups, its migrations and the switches to it.
 * Other threads write them, so a filter on the writer would miss them.
 *
 * Any thread, but only one at a time. It borrows its trace and its filter. */

#pragma once

#include "analysis/weft-filter.h"

typedef struct _WeftArrivals WeftArrivals;

/* Of the filter's threads, in its range. */
WeftArrivals *weft_arrivals_new (const WeftTrace *trace, const WeftFilter *filter);
void weft_arrivals_free (WeftArrivals *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftArrivals, weft_arrivals_free)

/* Ask in the order of time. It may read the file; FALSE also on failure. */
gboolean weft_arrivals_have (WeftArrivals *self, const WeftEvent *event, GError **error);
