/* SPDX-License-Identifier: MIT */

/* Interrupts, softirqs and timers: slices on their CPU. Those under way give a wake-up its cause,
 * and its context where the trace has no flags. */

#include "decoders/weft-decoder.h"

static const char *const softirq_names[] = { "HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                             "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU" };

typedef struct
{
  WeftString softirqs[G_N_ELEMENTS (softirq_names)];
  WeftString timer;
  const WeftRecordType *last_vector;
  WeftString last_vector_name;
} Interrupts;

/* When one whose end was not recorded ended is unknown, so its slice lasts no time. */
static inline void
close_down_to (WeftScope *scope, guint n_left, gboolean last_is_recorded)
{
  WeftLiveCpu *cpu = scope->cpu;

  while (cpu->n_interrupts > n_left)
    {
      WeftLaneWriter *lane = cpu->interrupts[--cpu->n_interrupts].lane;
      gboolean exact = last_is_recorded && cpu->n_interrupts == n_left;

      if (lane != NULL)
        weft_lane_writer_end (lane, scope->trace, exact ? scope->record->time : 0, exact);
    }
}

/* Ends the innermost interrupt of this kind, and whatever lost its own end inside it. */
static inline void
close_interrupt (WeftScope *scope, WeftRecordKind exit, gboolean is_recorded)
{
  for (guint i = scope->cpu->n_interrupts; i > 0; i--)
    if (scope->cpu->interrupts[i - 1].exit == exit)
      {
        close_down_to (scope, i - 1, is_recorded);
        return;
      }
}

static inline WeftLaneWriter *
choose_lane (WeftScope *scope, gboolean is_soft)
{
  WeftLiveCpu *cpu = scope->cpu;
  WeftLaneWriter *lane =
      is_soft ? &cpu->soft_lane : &cpu->hard_lanes[cpu->hard_lanes[0].open != NULL];

  if (G_LIKELY (lane->stored != NULL))
    return lane;
  if (lane == &cpu->hard_lanes[1])
    *lane = weft_lane_writer_below (cpu->hard_lanes, scope->trace, TRUE);
  else
    {
      *lane = weft_lane_writer (scope->trace, is_soft ? WEFT_LANE_SOFTIRQ : WEFT_LANE_INTERRUPT,
                                WEFT_OWNER_CPU, cpu->number, 0);
      weft_trace_row (scope->trace, cpus, WeftCpu, cpu->number)->handlers[is_soft] = lane->id;
    }
  return lane;
}

static inline void
open_interrupt (WeftScope *scope, WeftRecordKind exit, WeftContext context, WeftString cause)
{
  WeftLiveCpu *cpu = scope->cpu;
  WeftLaneWriter *lane = NULL;

  close_down_to (scope, WEFT_MAX_OPEN_INTERRUPTS - 1, FALSE);
  /* Only timers nest within their own kind, a hard one in a soft one. */
  if (exit != WEFT_RECORD_TIMER_EXIT)
    {
      close_interrupt (scope, exit, FALSE);
      lane = choose_lane (scope, exit == WEFT_RECORD_SOFTIRQ_EXIT);
      weft_lane_writer_begin (lane, scope->trace, scope->record->time, cause, 0);
    }
  cpu->interrupts[cpu->n_interrupts++] = (WeftOpenInterrupt){ exit, context, cause, lane };
}

static inline WeftString
intern_once (WeftString *cache, WeftTrace *trace, const char *text)
{
  if (*cache == 0)
    *cache = weft_trace_intern (trace, weft_text_of (text));
  return *cache;
}

static void
on_irq (gpointer state, WeftScope *scope)
{
  open_interrupt (scope, WEFT_RECORD_IRQ_EXIT, WEFT_CONTEXT_IRQ,
                  weft_trace_intern (scope->trace, scope->record->irq.name));
}

static void
on_vector (gpointer state, WeftScope *scope)
{
  Interrupts *self = state;
  const WeftRecordType *type = scope->record->type;

  if (type != self->last_vector)
    {
      self->last_vector = type;
      self->last_vector_name = weft_trace_intern (
          scope->trace, (WeftText){ type->name, strlen (type->name) - strlen ("_entry") });
    }
  open_interrupt (scope, WEFT_RECORD_VECTOR_EXIT, WEFT_CONTEXT_IRQ, self->last_vector_name);
}

static void
on_softirq (gpointer state, WeftScope *scope)
{
  Interrupts *self = state;
  guint64 vector = (guint64) scope->record->irq.number;

  close_down_to (scope, 0, FALSE);
  open_interrupt (scope, WEFT_RECORD_SOFTIRQ_EXIT, WEFT_CONTEXT_SOFTIRQ,
                  vector < G_N_ELEMENTS (softirq_names)
                      ? intern_once (&self->softirqs[vector], scope->trace, softirq_names[vector])
                      : 0);
}

static void
on_timer (gpointer state, WeftScope *scope)
{
  WeftLiveCpu *cpu = scope->cpu;
  WeftContext context = scope->record->context;

  if (context == WEFT_CONTEXT_UNKNOWN)
    context =
        cpu->n_interrupts > 0 ? cpu->interrupts[cpu->n_interrupts - 1].context : WEFT_CONTEXT_IRQ;
  open_interrupt (scope, WEFT_RECORD_TIMER_EXIT, context,
                  intern_once (&((Interrupts *) state)->timer, scope->trace, "hrtimer"));
}

static void
on_end (gpointer state, WeftScope *scope)
{
  close_interrupt (scope, scope->record->kind, TRUE);
}

/* No interrupt outlasts a switch, so one whose end was not recorded cannot hide wakers for long. */
static void
close_all (gpointer state, WeftScope *scope)
{
  close_down_to (scope, 0, FALSE);
}

const WeftDecoder weft_irq_decoder = {
  .state_size = sizeof (Interrupts),
  .handlers = {
    [WEFT_RECORD_IRQ_ENTRY] = on_irq,
    [WEFT_RECORD_IRQ_EXIT] = on_end,
    [WEFT_RECORD_VECTOR_ENTRY] = on_vector,
    [WEFT_RECORD_VECTOR_EXIT] = on_end,
    [WEFT_RECORD_SOFTIRQ_ENTRY] = on_softirq,
    [WEFT_RECORD_SOFTIRQ_EXIT] = on_end,
    [WEFT_RECORD_TIMER_ENTRY] = on_timer,
    [WEFT_RECORD_TIMER_EXIT] = on_end,
    [WEFT_RECORD_SWITCH] = close_all,
  },
  .lose = close_all,
};
