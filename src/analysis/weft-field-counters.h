/* SPDX-License-Identifier: MIT */

/* Counters that are made from a field of an event.
 *
 * Any thread. Arguments are borrowed, and the caller frees what is returned. */

#pragma once

#include "model/weft-lane.h"
#include <gio/gio.h>

#define WEFT_MAX_SERIES 256

/* Makes a counter of `field` in the events of `type`, or one for each value of `split` if that is
 * not NULL. Gives their WeftLaneId, in the order of those values. A lane's origin is the event, the
 * field and any split, a line each. */
GArray *weft_derive_field_counters (WeftTrace *trace, guint type, const char *field,
                                    const char *split, GCancellable *cancellable, GError **error);
