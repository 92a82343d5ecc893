/* SPDX-License-Identifier: MIT */

/* Interrupts, softirqs and timers: slices on their CPU. Those under way give a wake-up its cause,
 * and its context where the trace has no flags. */

#include "decoders/weft-decoder.h"
#include "model/weft-kernel-threads.h"

#include <glib/gi18n.h>

static const char *const softirq_names[] = { "HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                             "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU" };

typedef struct
{
  WeftString softirqs[G_N_ELEMENTS (softirq_names)];
  WeftString timer;
  const WeftRecordType *last_vector;
  WeftString last_vector_name;
  gint64 handler_balance; /* how many more handlers had their exit than lacked it */
  gboolean has_softirq_exits;
  guint n_suspended; /* threads that left their CPU inside a softirq */
} Interrupts;

/* When one whose end was not recorded ended is unknown, so its slice lasts no time. */
static inline void
close_down_to (Interrupts *self, WeftScope *scope, guint n_left, gboolean last_is_recorded)
{
  WeftLiveCpu *cpu = scope->cpu;

  while (cpu->n_interrupts > n_left)
    {
      const WeftOpenInterrupt *open = &cpu->interrupts[--cpu->n_interrupts];
      gboolean exact = last_is_recorded && cpu->n_interrupts == n_left;

      if (open->exit == WEFT_RECORD_IRQ_EXIT)
        self->handler_balance += exact ? 1 : -1;
      if (open->lane != NULL)
        weft_lane_writer_end (open->lane, scope->trace, exact ? scope->record->time : 0, exact);
    }
}

/* Ends the innermost interrupt of this kind, and whatever lost its own end inside it. `irq` is
 * WEFT_UNKNOWN for any. */
static inline void
close_interrupt (Interrupts *self, WeftScope *scope, WeftRecordKind exit, gint64 irq,
                 gboolean is_recorded)
{
  for (guint i = scope->cpu->n_interrupts; i > 0; i--)
    {
      const WeftOpenInterrupt *open = &scope->cpu->interrupts[i - 1];

      if (open->exit == exit && (irq == WEFT_UNKNOWN || open->irq == irq))
        {
          close_down_to (self, scope, i - 1, is_recorded);
          return;
        }
    }
}

static inline WeftLaneWriter *
choose_lane (WeftScope *scope, gboolean is_soft)
{
  WeftLiveCpu *cpu = scope->cpu;
  WeftLaneWriter *lane = is_soft ? &cpu->soft_lane : cpu->hard_lanes;

  while (!is_soft && lane->open != NULL)
    lane++;
  if (G_LIKELY (lane->stored != NULL))
    return lane;

  if (!is_soft && lane != cpu->hard_lanes)
    *lane = weft_lane_writer_below (lane - 1, scope->trace, TRUE);
  else
    {
      *lane = weft_lane_writer (scope->trace, is_soft ? WEFT_LANE_SOFTIRQ : WEFT_LANE_INTERRUPT,
                                WEFT_OWNER_CPU, cpu->number, 0);
      weft_trace_row (scope->trace, cpus, WeftCpu, cpu->number)->handlers[is_soft] = lane->id;
    }
  return lane;
}

static inline void
open_interrupt (Interrupts *self, WeftScope *scope, WeftRecordKind exit, WeftContext context,
                WeftString cause, gint64 irq)
{
  WeftLiveCpu *cpu = scope->cpu;
  WeftLaneWriter *lane = NULL;

  if (G_UNLIKELY (cpu->n_interrupts == WEFT_MAX_OPEN_INTERRUPTS))
    {
      if (exit == WEFT_RECORD_IRQ_EXIT && self->handler_balance > 0)
        weft_scope_report (scope, WEFT_PROBLEM_LIMIT, _ ("interrupts nested too deeply"));
      close_down_to (self, scope, WEFT_MAX_OPEN_INTERRUPTS - 1, FALSE);
    }
  if (exit != WEFT_RECORD_TIMER_EXIT)
    {
      lane = choose_lane (scope, exit == WEFT_RECORD_SOFTIRQ_EXIT);
      weft_lane_writer_begin (lane, scope->trace, scope->record->time, cause, 0);
    }
  cpu->interrupts[cpu->n_interrupts++] =
      (WeftOpenInterrupt){ exit, context, cause, scope->record->context >= WEFT_CONTEXT_SOFTIRQ,
                           irq,  lane };
}

static inline WeftString
intern_once (WeftString *cache, WeftTrace *trace, const char *text)
{
  if (*cache == 0)
    *cache = weft_trace_intern (trace, weft_text_of (text));
  return *cache;
}

/* A handler that demultiplexes runs others inside itself, but never its own irq. Where exits are
 * mostly missing, an open handler has more likely ended. */
static void
on_irq (gpointer state, WeftScope *scope)
{
  Interrupts *self = state;
  gint64 irq = scope->record->irq.number;

  scope->has_irq_handlers = TRUE;
  close_interrupt (self, scope, WEFT_RECORD_IRQ_EXIT,
                   self->handler_balance >= 0 ? irq : WEFT_UNKNOWN, FALSE);
  open_interrupt (self, scope, WEFT_RECORD_IRQ_EXIT, WEFT_CONTEXT_IRQ,
                  weft_trace_intern (scope->trace, scope->record->irq.name), irq);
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
  close_interrupt (self, scope, WEFT_RECORD_VECTOR_EXIT, WEFT_UNKNOWN, FALSE);
  open_interrupt (self, scope, WEFT_RECORD_VECTOR_EXIT, WEFT_CONTEXT_IRQ, self->last_vector_name,
                  WEFT_UNKNOWN);
}

static void
on_softirq (gpointer state, WeftScope *scope)
{
  Interrupts *self = state;
  guint64 vector = (guint64) scope->record->irq.number;

  close_down_to (self, scope, 0, FALSE);
  open_interrupt (self, scope, WEFT_RECORD_SOFTIRQ_EXIT, WEFT_CONTEXT_SOFTIRQ,
                  vector < G_N_ELEMENTS (softirq_names)
                      ? intern_once (&self->softirqs[vector], scope->trace, softirq_names[vector])
                      : 0,
                  WEFT_UNKNOWN);
}

static void
on_timer (gpointer state, WeftScope *scope)
{
  WeftLiveCpu *cpu = scope->cpu;
  WeftContext context = scope->record->context;

  if (context < WEFT_CONTEXT_SOFTIRQ)
    context =
        cpu->n_interrupts > 0 ? cpu->interrupts[cpu->n_interrupts - 1].context : WEFT_CONTEXT_IRQ;
  open_interrupt (state, scope, WEFT_RECORD_TIMER_EXIT, context,
                  intern_once (&((Interrupts *) state)->timer, scope->trace, "hrtimer"),
                  WEFT_UNKNOWN);
}

static void
on_end (gpointer state, WeftScope *scope)
{
  const WeftRecord *record = scope->record;
  Interrupts *self = state;

  self->has_softirq_exits |= record->kind == WEFT_RECORD_SOFTIRQ_EXIT;
  close_interrupt (self, scope, record->kind,
                   record->kind == WEFT_RECORD_IRQ_EXIT ? record->irq.number : WEFT_UNKNOWN, TRUE);
}

static void
close_all (gpointer state, WeftScope *scope)
{
  close_down_to (state, scope, 0, FALSE);
}

/* On PREEMPT_RT a thread can leave its CPU inside a softirq, which goes on when it returns. */
static void
suspend_softirq (Interrupts *self, WeftScope *scope)
{
  WeftLiveCpu *cpu = scope->cpu;
  WeftLiveThread *thread = cpu->tid == scope->record->sched_switch.prev_pid ? cpu->thread : NULL;

  if (thread == NULL || cpu->interrupts[0].exit != WEFT_RECORD_SOFTIRQ_EXIT
      || !(self->has_softirq_exits
           || weft_comm_serves_softirqs (
               weft_trace_get_thread_name (scope->trace, thread->id, WEFT_TIME_MAX))))
    return;

  self->n_suspended += !thread->is_in_softirq;
  thread->is_in_softirq = TRUE;
  thread->softirq = cpu->interrupts[0].cause;
  close_down_to (self, scope, 0, TRUE);
}

static void
resume_softirq (Interrupts *self, WeftScope *scope)
{
  WeftLiveThread *thread =
      weft_thread_table_find (&scope->threads, scope->record->sched_switch.next_pid);

  if (thread == NULL || !thread->is_in_softirq)
    return;

  self->n_suspended--;
  thread->is_in_softirq = FALSE;
  /* If events were lost meanwhile, its end may be among them. */
  if (thread->open == NULL || scope->gap_end > thread->open->start)
    return;
  open_interrupt (self, scope, WEFT_RECORD_SOFTIRQ_EXIT, WEFT_CONTEXT_SOFTIRQ, thread->softirq,
                  WEFT_UNKNOWN);
}

/* No other interrupt outlasts a switch, so one that lacks its end cannot hide wakers for long. */
static void
on_switch (gpointer state, WeftScope *scope)
{
  Interrupts *self = state;

  if (G_UNLIKELY (scope->cpu->n_interrupts > 0))
    {
      suspend_softirq (self, scope);
      close_all (self, scope);
    }
  if (G_UNLIKELY (self->n_suspended > 0))
    resume_softirq (self, scope);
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
    [WEFT_RECORD_SWITCH] = on_switch,
  },
  .lose = close_all,
};
