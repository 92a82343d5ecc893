/* SPDX-License-Identifier: MIT */

/* Whether a track has nothing to show in a range.
 *
 * Any thread. Arguments are borrowed. */

#pragma once

#include "timeline/weft-lane-index.h"

/* A thread is empty while it sleeps or is unknown, unless it has slices or samples. A counter is
 * empty while it is 0 or unknown. A CPU never is, for that it idles is worth seeing. */
gboolean weft_track_is_empty (const WeftTrace *trace, const WeftLaneIndex *lanes, WeftTrackId track,
                              WeftRange range);
