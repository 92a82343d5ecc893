/* SPDX-License-Identifier: MIT */

/* The three wake-up events and migration: when a thread became ready, who made it so, and where
 * it queued. The kernel writes sched_waking where the waker runs, and sched_wakeup a little later,
 * often on the CPU that the thread was given. Recorders enable either or both. */

#include "domains/sched/weft-sched-domain.h"
#include "import/decode/weft-run-queue.h"
#include "model/weft-stack.h"

/* The events of one wake-up, and the migration that is part of it, lie closer together than this.
 */
#define LONGEST_WAKEUP (100 * WEFT_US)

static guint64
add_signal (WeftScope *scope, const WeftLiveThread *thread, WeftThreadId waker)
{
  guint64 index = weft_scope_add_wakeup (
      scope, thread->id, waker, scope->record->context,
      weft_trace_intern (scope->trace, weft_text_of (scope->record->task.primitive)));

  if (scope->record->task.address != 0)
    weft_trace_append (scope->trace, wakeup_addresses, WeftWakeupAddress,
                       (WeftWakeupAddress){ (gint64) index, scope->record->task.address });
  return index;
}

/* The index of the new wake-up. */
static inline guint64
add_wakeup (WeftScope *scope, const WeftLiveThread *thread)
{
  const WeftLiveCpu *cpu = scope->cpu;
  const WeftCpuNote *interrupt = scope->note;
  WeftContext context = scope->record->context;
  WeftThreadId waker = WEFT_NO_THREAD;

  if (interrupt->context != WEFT_CONTEXT_UNKNOWN
      && (context == WEFT_CONTEXT_UNKNOWN
          || (context == WEFT_CONTEXT_TASK && !interrupt->is_flagged)))
    context = interrupt->context;
  else if (G_UNLIKELY (thread->is_irq_thread))
    context = WEFT_CONTEXT_IRQ;
  /* On this kernel every interrupt has the events of a handler. */
  else if (context == WEFT_CONTEXT_UNKNOWN && scope->has_irq_handlers
           && weft_trace_has_trait (scope->trace, WEFT_TRAIT_HARMONY_KERNEL))
    context = WEFT_CONTEXT_TASK;

  /* perf script prints no flags. */
  else if (context == WEFT_CONTEXT_UNKNOWN && scope->record->has_frames)
    context = weft_frame_list_find_context (scope->record->frames);

  /* In interrupt context, the current thread is not the waker. */
  if (scope->writer != NULL && (context == WEFT_CONTEXT_TASK || context == WEFT_CONTEXT_UNKNOWN)
      && !weft_live_cpu_doubts_writer (cpu, scope->record))
    waker = scope->writer->id;

  if (G_UNLIKELY (scope->record->kind == WEFT_RECORD_SIGNAL))
    return add_signal (scope, thread, waker);
  return weft_scope_add_wakeup (scope, thread->id, waker, context,
                                interrupt->context == context ? interrupt->cause : 0);
}

/* Also when the switch to it is missing, and only its events show it. */
static inline gboolean
is_running (const WeftScope *scope, const WeftLiveThread *thread)
{
  const WeftLiveCpu *cpu = &scope->cpus[thread->other_writer_on];

  return weft_history_get (thread).state == WEFT_STATE_RUNNING
         || (cpu->other_writer == thread->tid && cpu->tid == 0
             && (!thread->has_history || thread->since <= cpu->other_writer_since));
}

static inline gboolean
is_runnable (const WeftScope *scope, const WeftLiveThread *thread)
{
  return weft_state_is_waiting (weft_history_get (thread).state) || is_running (scope, thread);
}

static inline void
wake (WeftScope *scope, WeftLiveThread *thread, guint64 wakeup)
{
  WeftStateValue value = weft_thread_state (WEFT_STATE_WOKEN, WEFT_NO_CPU);

  value.of_thread.cause = wakeup;

  weft_history_enter (scope->trace, thread, scope->record->time, value, WEFT_EDGE_RECORDED);
}

static inline void
queue (WeftScope *scope, WeftLiveThread *thread, gint64 cpu)
{
  WeftStateValue value = weft_history_get (thread);

  if (weft_state_is_waiting (value.state) && cpu >= 0 && cpu < WEFT_MAX_CPUS)
    weft_history_requeue (scope, thread, value, (guint) cpu);
  weft_run_queue_update (scope, thread);
  weft_run_queue_show (scope, scope->cpu);
}

/* A thread that is woken twice must have run in between, though no switch shows it. */
static inline void
handle_repeated_wakeup (const WeftScope *scope, WeftLiveThread *thread)
{
  WeftStateValue wait = weft_history_get (thread);

  if (G_LIKELY (wait.state != WEFT_STATE_WOKEN)
      || scope->record->time - thread->since < LONGEST_WAKEUP)
    return;

  wait.of_thread.is_off_queue = TRUE;
  weft_history_set (thread, wait);
  thread->began_exactly = FALSE;
  if (scope->gap_end > thread->since)
    weft_history_set_unknown (thread);
}

/* Switches keep a thread's name up to date, so it is compared here only until one has. */
static inline WeftLiveThread *
ensure_wakee (WeftScope *scope)
{
  WeftLiveThread *thread = weft_thread_table_find (&scope->threads, scope->record->task.pid);

  if (thread != NULL && !thread->ended && thread->last_cpu != WEFT_NO_CPU)
    return thread;
  return weft_thread_table_ensure (&scope->threads, scope->record->task.pid, scope->record->time,
                                   scope->record->task.comm);
}

void
weft_scope_decode_waking (WeftScope *scope)
{
  WeftLiveThread *thread = ensure_wakee (scope);
  guint64 wakeup;

  if (thread == NULL)
    return;

  wakeup = add_wakeup (scope, thread);
  thread->awaits_wakeup = TRUE;
  /* The kernel can trace the waking just before the switch that it cancels. */
  thread->early_wakeup = is_running (scope, thread) ? wakeup + 1 : 0;
  if (thread->early_wakeup != 0)
    return;

  handle_repeated_wakeup (scope, thread);
  weft_history_doubt_wait (scope, thread);
  if (!is_runnable (scope, thread))
    wake (scope, thread, wakeup);
}

void
weft_scope_decode_wakeup (WeftScope *scope)
{
  WeftLiveThread *thread = ensure_wakee (scope);

  if (thread == NULL)
    return;

  if (G_UNLIKELY (!scope->has_placed_wakeups) && scope->record->kind == WEFT_RECORD_WAKEUP)
    {
      weft_run_queues_flush (scope);
      scope->has_placed_wakeups = TRUE;
    }

  if (!thread->awaits_wakeup && scope->record->kind != WEFT_RECORD_SIGNAL)
    handle_repeated_wakeup (scope, thread);
  if (!thread->awaits_wakeup)
    weft_history_doubt_wait (scope, thread);
  if (!is_runnable (scope, thread))
    wake (scope, thread,
          thread->early_wakeup != 0 ? thread->early_wakeup - 1 : add_wakeup (scope, thread));
  else if (!thread->awaits_wakeup)
    add_wakeup (scope, thread);

  thread->awaits_wakeup = FALSE;
  thread->early_wakeup = 0;
  queue (scope, thread, scope->record->task.cpu);
}

static void
on_wakeup (gpointer state, WeftScope *scope)
{
  weft_scope_decode_wakeup (scope);
}

static void
on_migrate (gpointer state, WeftScope *scope)
{
  WeftLiveThread *thread = ensure_wakee (scope);
  guint64 from = (guint64) scope->record->task.orig_cpu;

  if (thread == NULL)
    return;

  /* The balancer moves a thread that was woken earlier, and so tells where it has queued so far. */
  if (!scope->has_placed_wakeups && from < scope->n_cpus
      && weft_history_get (thread).state == WEFT_STATE_WOKEN
      && weft_history_get (thread).of_thread.cpu == WEFT_NO_CPU
      && scope->record->time - thread->since >= LONGEST_WAKEUP)
    {
      weft_run_queue_count_late (scope, &scope->cpus[from], thread);
      weft_history_requeue (scope, thread, weft_history_get (thread), (guint) from);
    }
  queue (scope, thread, scope->record->task.cpu);
}

const WeftDecoder weft_wakeup_decoder = {
  .handlers = {
    
    [WEFT_RECORD_WAKEUP_NEW] = on_wakeup,
    [WEFT_RECORD_SIGNAL] = on_wakeup,
    [WEFT_RECORD_MIGRATE] = on_migrate,
  },
};
