/* SPDX-License-Identifier: MIT */

/* Finds, in pages as they arrive, a wait for a CPU of a named thread that is longer than a limit.
 * For one thread at a time. */

#pragma once

#include "base/weft-time.h"
#include "record/tracefs/weft-capture.h"

typedef struct _WeftLateWatch WeftLateWatch;

/* Borrows the capture. NULL if that lacks the scheduler's events. */
WeftLateWatch *weft_late_watch_new (const WeftCapture *capture, const char *name, gint64 limit);
void weft_late_watch_free (WeftLateWatch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftLateWatch, weft_late_watch_free)

void weft_late_watch_scan (WeftLateWatch *self, WeftText pages);
/* Forgets the waits that are under way, whose ends may be among lost events. */
void weft_late_watch_lose_events (WeftLateWatch *self);
/* All events until `time` have been scanned. Gives the longest wait that is newly found to be over
 * the limit, or an empty range. */
WeftRange weft_late_watch_judge (WeftLateWatch *self, gint64 time);
/* No wait that is still to be found began before this. */
gint64 weft_late_watch_get_earliest_start (const WeftLateWatch *self);
/* Whether a thread of that name has run. */
gboolean weft_late_watch_has_seen (const WeftLateWatch *self);
