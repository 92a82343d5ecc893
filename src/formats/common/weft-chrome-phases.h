/* SPDX-License-Identifier: MIT */

/* The phase letters of Chrome's events, which Perfetto's legacy events share. */

#pragma once

#include "model/weft-lane.h"

/* Weft's exports give this category to what it works out itself, such as findings. */
#define WEFT_DERIVED_CATEGORY "weft.derived"

/* And under this key they give, in nanoseconds, what was taken off all times. */
#define WEFT_ORIGIN_KEY "weftOriginNs"

/* The names of the types of event, by phase. */
extern const char *const weft_phase_names[WEFT_N_PHASES];

/* Fills in the phase and where the record goes. It already has its writer, name and category.
 * `id` is as the event gave it; with `is_local` it holds only within the process. FALSE for a
 * letter that is not shown. */
gboolean weft_chrome_phase_apply (WeftProgramRecord *record, char letter, guint64 id,
                                  gboolean is_local);

gboolean weft_chrome_phase_is_known (char letter);
