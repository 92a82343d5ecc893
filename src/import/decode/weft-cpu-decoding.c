/* SPDX-License-Identifier: MIT */

#include "import/decode/weft-cpu-decoding.h"

#include "base/weft-memory.h"
#include "import/decode/weft-interrupts.h"

/* The tid of a CPU whose thread is not known. No record has it. */
#define NO_TID G_MAXINT64

/* All zeros before its first event. */
typedef struct
{
  /* Two buffers can hold the same events, so each kind is taken only from the first buffer that has
   * it on this CPU. This is that instance plus 1, or 0. */
  _Alignas(WEFT_CACHE_LINE) guint8 instances[WEFT_N_RECORD_KINDS];

  bool has_events;
  /* A bit for each kind that is taken from `usual_instance` with no further checks. */
  guint8 usual_instance;
  guint64 usual_kinds;
  gint64 tid;           /* of the thread that was last switched in */
  gint64 confirmed_tid; /* the same, if it is idle's or wrote the last event */
  gint64 local_until;

  WeftInterrupts interrupts;

} Cpu;

struct _WeftCpuDecoding
{
  WeftTrace *trace;
  Cpu *cpus;
};

WeftCpuDecoding *
weft_cpu_decoding_new (WeftTrace *trace)
{
  WeftCpuDecoding *self;

  g_return_val_if_fail (trace != NULL, NULL);

  self = g_new (WeftCpuDecoding, 1);
  *self = (WeftCpuDecoding){ trace, weft_sparse_alloc (WEFT_MAX_CPUS * sizeof (Cpu)) };
  return self;
}

void
weft_cpu_decoding_free (WeftCpuDecoding *self)
{
  weft_sparse_free (self->cpus, WEFT_MAX_CPUS * sizeof (Cpu));
  g_free (self);
}

static inline gboolean
observes (const Cpu *cpu, const WeftRecord *record)
{
  return cpu->instances[WEFT_RECORD_SWITCH] == record->instance + 1
         || cpu->instances[WEFT_RECORD_SWITCH] == 0;
}

/* A mark is written to one buffer only, so it is never a copy. */
static inline gboolean
is_duplicate (Cpu *cpu, const WeftRecord *record)
{
  guint8 *instance = &cpu->instances[record->kind];

  if (G_LIKELY (*instance == record->instance + 1))
    return FALSE;
  if (*instance == 0)
    *instance = record->instance + 1;
  return *instance != record->instance + 1 && record->kind != WEFT_RECORD_MARK;
}

static void
handle_lost_events (WeftCpuDecoding *self, Cpu *cpu)
{
  cpu->tid = cpu->confirmed_tid = NO_TID;
  weft_interrupts_lose (&cpu->interrupts, self->trace);
}

static inline void
follow_switch (WeftCpuDecoding *self, Cpu *cpu, const WeftRecord *record, WeftCpuNote *note)
{
  gint64 next = record->sched_switch.next_pid;

  if (G_UNLIKELY (!weft_interrupts_are_over (&cpu->interrupts)))
    weft_interrupts_switch (&cpu->interrupts, self->trace, record,
                            cpu->tid == record->sched_switch.prev_pid, note);
  cpu->tid = next >= 0 ? next : NO_TID;
  cpu->confirmed_tid = next == 0 ? 0 : NO_TID;
}

static inline gboolean
is_interrupt (WeftRecordKind kind)
{
  return kind >= WEFT_RECORD_IRQ_ENTRY && kind <= WEFT_RECORD_TIMER_EXIT;
}

static inline gboolean
is_unusual (const WeftRecord *record)
{
  return (record->lost | record->has_frames) != 0
         || atomic_load_explicit (&record->type->number, memory_order_relaxed) == 0;
}

G_NO_INLINE static WeftCpuFlags
compute_flags (WeftCpuDecoding *self, Cpu *cpu, const WeftRecord *record)
{
  WeftCpuFlags flags = observes (cpu, record) ? 0 : WEFT_CPU_IS_BLIND;

  if ((record->lost > 0 && flags == 0) || !cpu->has_events)
    handle_lost_events (self, cpu);
  cpu->has_events = TRUE;

  flags |= is_duplicate (cpu, record) ? WEFT_CPU_IS_COPY : 0;
  if (flags != 0 || record->has_frames)
    cpu->confirmed_tid = NO_TID;

  if (flags == 0 && record->instance != cpu->usual_instance)
    cpu->usual_kinds = 0;
  if (flags == 0 && record->kind != WEFT_RECORD_STACK)
    {
      cpu->usual_instance = record->instance;
      cpu->usual_kinds |= G_GUINT64_CONSTANT (1) << record->kind;
    }
  return flags
         | (is_unusual (record) || record->kind == WEFT_RECORD_STACK ? WEFT_CPU_IS_UNUSUAL : 0);
}

static inline void
decode (WeftCpuDecoding *self, Cpu *cpu, const WeftRecord *record, WeftCpuNote *note)
{
  WeftRecordKind kind = record->kind;
  gint64 confirmed_tid;

  note->local_until = cpu->local_until;
  note->cause = 0;
  note->context = WEFT_CONTEXT_UNKNOWN;
  note->flags = 0;
  if (G_UNLIKELY ((cpu->usual_kinds >> kind & 1) == 0 || record->instance != cpu->usual_instance
                  || is_unusual (record))
      && ((note->flags = compute_flags (self, cpu, record)) & WEFT_CPU_IS_COPY))
    return;

  if (kind == WEFT_RECORD_SWITCH)
    {
      follow_switch (self, cpu, record, note);
      return;
    }

  confirmed_tid = cpu->confirmed_tid;
  cpu->confirmed_tid = record->tid == cpu->tid ? cpu->tid : NO_TID;
  if (is_interrupt (kind))
    weft_interrupts_feed (&cpu->interrupts, self->trace, record, note);
  else if (kind != WEFT_RECORD_OTHER)
    {
      weft_interrupts_describe (&cpu->interrupts, note);
      return;
    }

  if (record->tid == confirmed_tid)
    {
      note->flags |= WEFT_CPU_IS_LOCAL;
      cpu->local_until = record->time;
    }
}

void
weft_cpu_decoding_feed (WeftCpuDecoding *self, const WeftRecord *records, gsize n_records,
                        WeftCpuNote *notes)
{
  Cpu *cpu = &self->cpus[records->cpu];

  for (const WeftRecord *record = records; record < records + n_records; record++)
    decode (self, cpu, record, notes++);
}

WeftStoredLane *
weft_cpu_decoding_get_new_lane (const WeftCpuDecoding *self, const WeftRecord *record, guint depth)
{
  const WeftInterrupts *interrupts = &self->cpus[record->cpu].interrupts;

  return record->kind == WEFT_RECORD_SOFTIRQ_ENTRY ? interrupts->soft_lane.stored
                                                   : interrupts->hard_lanes[depth].stored;
}

void
weft_cpu_decoding_lose_tail (WeftCpuDecoding *self, const WeftRecord *record, WeftCpuNote *note)
{
  Cpu *cpu = &self->cpus[record->cpu];

  *note =
      (WeftCpuNote){ cpu->local_until, .flags = observes (cpu, record) ? 0 : WEFT_CPU_IS_BLIND };
  if (note->flags == 0)
    handle_lost_events (self, cpu);
}
