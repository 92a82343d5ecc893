/* SPDX-License-Identifier: MIT */

#include "import/decode/weft-interrupts.h"

#include "model/weft-kernel-threads.h"

static const char *const softirq_names[WEFT_N_SOFTIRQS] = {
  "HI", "TIMER", "NET_TX", "NET_RX", "BLOCK", "IRQ_POLL", "TASKLET", "SCHED", "HRTIMER", "RCU"
};

/* What the functions below share while they take one record. */
typedef struct
{
  WeftInterrupts *self;
  WeftTrace *trace;
  const WeftRecord *record;
  WeftCpuNote *note;
} Step;

/* The outermost of the closed interrupts ends at `end`. The inner ones get zero length, as it does
 * if `end` is WEFT_UNKNOWN. */
static inline void
close_down_to (WeftInterrupts *self, WeftTrace *trace, guint n_left, gint64 end)
{
  while (self->n_open > n_left)
    {
      const WeftOpenInterrupt *open = &self->open[--self->n_open];
      gboolean exact = end != WEFT_UNKNOWN && self->n_open == n_left;

      if (open->exit == WEFT_RECORD_IRQ_EXIT)
        self->handler_balance += exact ? 1 : -1;
      if (open->lane != NULL)
        weft_lane_writer_end (open->lane, trace, exact ? end : 0, exact);
    }
}

/* Ends the innermost interrupt of this kind, and whatever lost its own end inside it. `irq` is
 * WEFT_UNKNOWN for any. */
static inline void
close_interrupt (const Step *step, WeftRecordKind exit, gint64 irq, gint64 end)
{
  for (guint i = step->self->n_open; i > 0; i--)
    {
      const WeftOpenInterrupt *open = &step->self->open[i - 1];

      if (open->exit == exit && (irq == WEFT_UNKNOWN || open->irq == irq))
        {
          close_down_to (step->self, step->trace, i - 1, end);
          return;
        }
    }
}

static inline WeftLaneWriter *
choose_lane (const Step *step, gboolean is_soft)
{
  WeftLaneWriter *outermost = is_soft ? &step->self->soft_lane : step->self->hard_lanes;
  WeftLaneWriter *lane = outermost;

  while (!is_soft && lane->open != NULL)
    lane++;
  if (G_UNLIKELY (lane->stored == NULL))
    {
      *lane =
          weft_lane_writer_unlisted (step->trace, is_soft ? WEFT_LANE_SOFTIRQ : WEFT_LANE_INTERRUPT,
                                     step->record->cpu, (guint) (lane - outermost));
      step->note->flags |= WEFT_CPU_BEGINS_LANE;
    }
  return lane;
}

static inline void
open_interrupt (const Step *step, WeftRecordKind exit, WeftContext context, WeftString cause,
                gint64 irq)
{
  WeftInterrupts *self = step->self;
  WeftLaneWriter *lane = NULL;

  if (G_UNLIKELY (self->n_open == WEFT_MAX_OPEN_INTERRUPTS))
    {
      if (exit == WEFT_RECORD_IRQ_EXIT && self->handler_balance > 0)
        step->note->flags |= WEFT_CPU_NESTS_TOO_DEEPLY;
      close_down_to (self, step->trace, WEFT_MAX_OPEN_INTERRUPTS - 1, WEFT_UNKNOWN);
    }

  if (exit != WEFT_RECORD_TIMER_EXIT)
    {
      lane = choose_lane (step, exit == WEFT_RECORD_SOFTIRQ_EXIT);
      weft_lane_writer_begin (lane, step->trace, step->record->time, cause, 0);
    }

  self->open[self->n_open++] =
      (WeftOpenInterrupt){ exit,  context, step->record->context >= WEFT_CONTEXT_SOFTIRQ,
                           cause, irq,     lane };
}

/* This takes a lock, so each CPU remembers the answers. */
static WeftString
intern (const Step *step, WeftText name)
{
  WeftString string = weft_trace_intern_interrupt (step->trace, name);

  if (string == 0 && name.data != NULL)
    step->note->flags |= WEFT_CPU_HAS_TOO_MANY_NAMES;
  return string;
}

static inline WeftString
intern_once (const Step *step, WeftString *known, const char *name)
{
  if (G_UNLIKELY (*known == 0))
    *known = intern (step, weft_text_of (name));
  return *known;
}

/* A handler that demultiplexes runs others inside itself, but never its own irq. Where exits are
 * mostly missing, an open handler has more likely ended. */
static inline void
enter_handler (const Step *step)
{
  WeftInterrupts *self = step->self;
  gint64 irq = step->record->irq.number;
  WeftText name = step->record->irq.name;
  WeftString *known = &self->handlers[(guint64) irq % G_N_ELEMENTS (self->handlers)];

  if (*known == 0 || name.data == NULL
      || !weft_text_is (name, weft_trace_get_string (step->trace, *known)))
    *known = intern (step, name);

  close_interrupt (step, WEFT_RECORD_IRQ_EXIT, self->handler_balance >= 0 ? irq : WEFT_UNKNOWN,
                   WEFT_UNKNOWN);
  open_interrupt (step, WEFT_RECORD_IRQ_EXIT, WEFT_CONTEXT_IRQ, *known, irq);
}

static inline void
enter_vector (const Step *step)
{
  WeftInterrupts *self = step->self;
  const WeftRecordType *type = step->record->type;
  guint i = 0;

  while (i + 1 < G_N_ELEMENTS (self->vectors) && self->vectors[i].type != type
         && self->vectors[i].type != NULL)
    i++;
  if (G_UNLIKELY (self->vectors[i].type != type))
    {
      self->vectors[i].type = type;
      self->vectors[i].name =
          intern (step, (WeftText){ type->name, strlen (type->name) - strlen ("_entry") });
    }

  close_interrupt (step, WEFT_RECORD_VECTOR_EXIT, WEFT_UNKNOWN, WEFT_UNKNOWN);
  open_interrupt (step, WEFT_RECORD_VECTOR_EXIT, WEFT_CONTEXT_IRQ, self->vectors[i].name,
                  WEFT_UNKNOWN);
}

static inline void
enter_softirq (const Step *step)
{
  guint64 vector = (guint64) step->record->irq.number;

  close_down_to (step->self, step->trace, 0, WEFT_UNKNOWN);
  open_interrupt (step, WEFT_RECORD_SOFTIRQ_EXIT, WEFT_CONTEXT_SOFTIRQ,
                  vector < WEFT_N_SOFTIRQS
                      ? intern_once (step, &step->self->softirqs[vector], softirq_names[vector])
                      : 0,
                  WEFT_UNKNOWN);
}

static inline void
enter_timer (const Step *step)
{
  WeftInterrupts *self = step->self;
  WeftContext context = step->record->context;

  if (context < WEFT_CONTEXT_SOFTIRQ)
    context = self->n_open > 0 ? self->open[self->n_open - 1].context : WEFT_CONTEXT_IRQ;
  open_interrupt (step, WEFT_RECORD_TIMER_EXIT, context,
                  intern_once (step, &self->timer, "hrtimer"), WEFT_UNKNOWN);
}

void
weft_interrupts_feed (WeftInterrupts *self, WeftTrace *trace, const WeftRecord *record,
                      WeftCpuNote *note)
{
  const Step step = { self, trace, record, note };

  switch (record->kind)
    {
    case WEFT_RECORD_IRQ_ENTRY:
      enter_handler (&step);
      break;
    case WEFT_RECORD_VECTOR_ENTRY:
      enter_vector (&step);
      break;
    case WEFT_RECORD_SOFTIRQ_ENTRY:
      enter_softirq (&step);
      break;
    case WEFT_RECORD_TIMER_ENTRY:
      enter_timer (&step);
      break;
    default:
      self->has_softirq_exits |= record->kind == WEFT_RECORD_SOFTIRQ_EXIT;
      close_interrupt (&step, record->kind,
                       record->kind == WEFT_RECORD_IRQ_EXIT ? record->irq.number : WEFT_UNKNOWN,
                       record->time);
    }
}

/* Removes and returns the thread's suspended softirq. The result has no tid if there was none. */
static WeftSuspendedSoftirq
take_suspended (WeftInterrupts *self, gint64 tid)
{
  for (guint i = 0; i < self->n_suspended; i++)
    if (self->suspended[i].tid == tid)
      {
        WeftSuspendedSoftirq found = self->suspended[i];

        self->suspended[i] = self->suspended[--self->n_suspended];
        return found;
      }
  return (WeftSuspendedSoftirq){ 0 };
}

/* Where softirq_exit is not recorded, every softirq seems to be open at the next switch. */
static gboolean
leaves_inside_softirq (const WeftInterrupts *self, const WeftRecord *record)
{
  WeftText comm = record->sched_switch.prev_comm;
  g_autofree char *name = NULL;

  if (self->n_open == 0 || self->open[0].exit != WEFT_RECORD_SOFTIRQ_EXIT
      || record->sched_switch.prev_pid <= 0 || record->sched_switch.prev_pid > G_MAXINT32)
    return FALSE;
  if (self->has_softirq_exits)
    return TRUE;
  name = g_strndup (comm.data, comm.length);
  return weft_comm_serves_softirqs (name);
}

/* No other interrupt outlasts a switch, so one that lacks its end cannot hide wakers for long. */
void
weft_interrupts_switch (WeftInterrupts *self, WeftTrace *trace, const WeftRecord *record,
                        gboolean follows_last, WeftCpuNote *note)
{
  gboolean suspends = follows_last && leaves_inside_softirq (self, record);
  WeftSuspendedSoftirq resumed;

  if (suspends)
    {
      take_suspended (self, record->sched_switch.prev_pid);
      self->n_suspended = MIN (self->n_suspended + 1, G_N_ELEMENTS (self->suspended));
      self->suspended[self->n_suspended - 1] =
          (WeftSuspendedSoftirq){ (gint32) record->sched_switch.prev_pid, self->open[0].cause };
    }
  close_down_to (self, trace, 0, suspends ? record->time : WEFT_UNKNOWN);

  if ((resumed = take_suspended (self, record->sched_switch.next_pid)).tid != 0)
    open_interrupt (&(Step){ self, trace, record, note }, WEFT_RECORD_SOFTIRQ_EXIT,
                    WEFT_CONTEXT_SOFTIRQ, resumed.cause, WEFT_UNKNOWN);
}

void
weft_interrupts_lose (WeftInterrupts *self, WeftTrace *trace)
{
  close_down_to (self, trace, 0, WEFT_UNKNOWN);
  self->n_suspended = 0;
}
