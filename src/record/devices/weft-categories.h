/* SPDX-License-Identifier: MIT */

/* Which of the wanted categories a device has. These are used on the job's thread, and the caller
 * frees what they return. */

#pragma once

#include "record/weft-record-job.h"

/* Sorted, from lines like "  gfx - Graphics" and "sched:sched_switch". Others are skipped. */
GStrv weft_categories_parse (const char *listing);

/* Those of `of_preset`, which is parted by spaces, and of the picked events that are `offered`. It
 * tells the user of the others, and fails if none is left. */
GStrv weft_categories_choose (WeftRecordJob *job, const char *of_preset, const char *const *offered,
                              GError **error);

/* Whether it is a kernel's event, SYSTEM:NAME. */
gboolean weft_category_is_event (const char *name);
