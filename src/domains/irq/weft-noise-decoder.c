/* SPDX-License-Identifier: MIT */

/* The osnoise and timerlat tracers write one event as a handler ends, with how long it took. Where
 * the entries and exits were not recorded, these are all that shows a CPU's interrupts. */

#include "domains/irq/weft-irq-domain.h"
#include "import/decode/weft-lanes.h"

typedef struct
{
  /* For interrupts and for softirqs, by CPU */
  gint64 busy_until[2][WEFT_MAX_CPUS];
} Decoder;

/* A text has "local_timer:236 start 20.465419703 duration 3934 ns". */
static void
parse_text (WeftText text, WeftText *name, gint64 *duration)
{
  const char *start = weft_text_find (text, " start "), *colon;

  if (start == NULL || (colon = memrchr (text.data, ':', (gsize) (start - text.data))) == NULL)
    return;
  *name = weft_text_trim (weft_text_between (text.data, colon));
  *duration = weft_text_number_after (weft_text_between (start, weft_text_end (text)), "duration");
}

static void
read_event (gpointer state, WeftScope *scope, const char *event, const WeftFieldList *fields)
{
  gboolean is_soft = g_str_equal (event, "softirq_noise");
  const WeftField *string = weft_field_list_find (fields, "", "string");
  const WeftField *description = weft_field_list_find (fields, "", "desc");
  WeftText name = description != NULL ? description->text : weft_text_of ("softirq");
  gint64 duration = weft_field_list_get_number (fields, "", "duration"), end = scope->record->time;
  gint64 *busy_until;

  if (string != NULL)
    parse_text (string->text, &name, &duration);
  if (scope->cpu == NULL || duration < 0
      || weft_trace_get_clock (scope->trace) != WEFT_CLOCK_NANOSECONDS)
    return;
  busy_until = &((Decoder *) state)->busy_until[is_soft][scope->cpu->number];
  if (*busy_until == 0
      && weft_trace_get_cpu_handlers (scope->trace, scope->cpu->number, is_soft) != WEFT_NO_LANE)
    return;

  /* The event's own start is on the tracer's clock, which need not be the trace's. */
  weft_lane_set_add (
      weft_lane_set_get (scope, is_soft ? WEFT_LANE_SOFTIRQ : WEFT_LANE_INTERRUPT, WEFT_OWNER_CPU,
                         scope->cpu->number, 0),
      scope, (WeftRange){ MAX (end - duration, MAX (*busy_until, scope->trace->root->start)), end },
      (WeftSliceLabel){ weft_trace_intern (scope->trace, name) });
  *busy_until = end;
}

const WeftDecoder weft_noise_decoder = {
  .state_size = sizeof (Decoder),
  .events = WEFT_LIST (char, "irq_noise", "softirq_noise"),
  .read_event = read_event,
};
