/* SPDX-License-Identifier: MIT */

#include "domains/counters/weft-counters-domain.h"

#include <glib/gi18n.h>

#define FLAGS (WEFT_SLICES_ARE_DERIVED | WEFT_ROWS_START_FOLDED)

const WeftLaneKindInfo weft_power_heading = { "power", FLAGS, N_ ("Power") };
const WeftLaneKindInfo weft_memory_heading = { "memory", FLAGS, N_ ("Memory") };
const WeftLaneKindInfo weft_pressure_heading = { "pressure", FLAGS, N_ ("Pressure") };
const WeftLaneKindInfo weft_clock_heading = { "clock", FLAGS, N_ ("Clocks") };
const WeftLaneKindInfo weft_temperature_heading = { "temperature", FLAGS, N_ ("Temperatures") };

gint64
weft_get_quantity (const WeftFieldList *fields, const char *name, const char *unit)
{
  const WeftField *field = weft_field_list_find (fields, "", name);
  gint64 number = weft_field_list_get_number (fields, "", name);
  const char *end, *rest;

  if (number != WEFT_UNKNOWN || field == NULL || field->text.length == 0)
    return number;
  end = weft_text_end (field->text);
  rest = weft_scan_digits (field->text.data, end, &number);
  return rest != NULL && weft_text_is (weft_text_between (rest, end), unit) ? number : WEFT_UNKNOWN;
}

const WeftDomain weft_counters_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &weft_device_counter_decoder, &weft_process_counter_decoder),
  .lane_kinds = WEFT_LIST (WeftLaneKindInfo, &weft_power_heading, &weft_memory_heading,
                           &weft_pressure_heading, &weft_clock_heading, &weft_temperature_heading),
};
