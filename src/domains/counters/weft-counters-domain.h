/* SPDX-License-Identifier: MIT */

/* Counters of memory, power, clocks and temperature, from the kernel's events and from a recorder's
 * polls. For the thread that is decoding. */

#pragma once

#include "import/decode/weft-lanes.h"

/* These kinds have no slices. Each is the heading of some counters. */
extern const WeftLaneKindInfo weft_power_heading;
extern const WeftLaneKindInfo weft_memory_heading;
extern const WeftLaneKindInfo weft_pressure_heading;
extern const WeftLaneKindInfo weft_clock_heading;
extern const WeftLaneKindInfo weft_temperature_heading;

extern const WeftDecoder weft_device_counter_decoder;
extern const WeftDecoder weft_process_counter_decoder;

/* Sets the counter of that name under a heading, from the time of the event. */
void weft_sample_device (WeftScope *scope, const WeftLaneKindInfo *heading, WeftNumber value,
                         const char *name_format, ...) G_GNUC_PRINTF (4, 5);

/* Counters that show how fast a total grows between one reading of it and the next. */
typedef struct _WeftSlopes WeftSlopes;

typedef struct
{
  const WeftLaneKindInfo *heading;
  const char *name;
  gint64 id;    /* tells apart those of one name */
  double scale; /* the value to show if the total grows by 1 in a nanosecond */
} WeftSlopeInfo;

WeftSlopes *weft_slopes_new (void);
void weft_slopes_free (WeftSlopes *self);
void weft_slopes_add (WeftSlopes *self, WeftScope *scope, const WeftSlopeInfo *info, gint64 total);
/* Makes each unknown after its last reading. */
void weft_slopes_finish (WeftSlopes *self, WeftScope *scope);

/* A field's number, which a text may follow with `unit`. WEFT_UNKNOWN if it has none. */
gint64 weft_get_quantity (const WeftFieldList *fields, const char *name, const char *unit);
