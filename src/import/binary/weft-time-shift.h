/* SPDX-License-Identifier: MIT */

/* trace.dat's options that turn the times in pages into the times to show. One thread sets them
 * while the file is opened; then any thread may apply them. */

#pragma once

#include "import/binary/weft-bytes.h"

typedef struct
{
  gboolean is_needed;
  GPtrArray *samples; /* from a guest to its host: for each CPU, an array */
  gboolean interpolates;
  guint32 multiplier; /* from TSC cycles to nanoseconds, or 0 */
  guint32 shift;
  guint64 offset;
} WeftTimeShift;

void weft_time_shift_clear (WeftTimeShift *self);

/* Each takes the content of its option, and returns FALSE if that is damaged. */
gboolean weft_time_shift_add_offset (WeftTimeShift *self, WeftText number, guint64 unit);
gboolean weft_time_shift_set_tsc (WeftTimeShift *self, WeftBytes option);
gboolean weft_time_shift_set_guest (WeftTimeShift *self, WeftBytes option);

/* Wraps around; the caller checks that the result is a time. */
guint64 weft_time_shift_apply (const WeftTimeShift *self, guint cpu, guint64 time);
