/* SPDX-License-Identifier: MIT */

/* Ties the stacks of switches and wake-ups to the time that threads spent off their CPUs.
 *
 * perf puts a stack in its event, and ftrace in an event that follows on the same CPU. DTrace's
 * follow on the same thread at the same time, or come from probes that fire before the switch. */

#include "domains/samples/weft-samples.h"
#include "model/weft-events.h"
#include "model/weft-off-cpu.h"
#include "model/weft-sample.h"
#include "model/weft-span.h"

/* simpleperf takes the stack in one event, and records the switch in another. */
#define LONGEST_LEAD (100 * WEFT_US)
/* A thread goes through a few states between two runs, or more if events were lost. */
#define MOST_STATES 8

typedef enum
{
  OTHER,
  SWITCH,
  WAKEUP,
  STACK,
} Role;

/* The last event of a CPU, or of a thread, that was no stack. */
typedef struct
{
  Role role;
  gint64 time;
  WeftThreadId thread;
  guint cpu;
  WeftFrameId early[WEFT_N_STACK_KINDS]; /* stacks since then that were not that event's */
} Owner;

typedef struct
{
  const WeftTrace *trace;
  gboolean goes_by_thread;
  GArray *rows;    /* of WeftOffCpu */
  GArray *threads; /* of each row */
  guint32 *last;   /* by thread: its last row, plus 1 */
} Lister;

static Role
find_role (const Lister *self, const char *name)
{
  WeftRecordKind kind = weft_record_kind_for_event (name);

  for (WeftStackKind stack = 0; stack < WEFT_N_STACK_KINDS; stack++)
    if (g_str_equal (name, weft_stack_kind_get_name (stack)))
      return STACK;
  if (self->goes_by_thread)
    return g_str_equal (name, "off") ? SWITCH : WAKEUP;
  if (kind == WEFT_RECORD_SWITCH || kind == WEFT_RECORD_PERF_SWITCH)
    return SWITCH;
  return kind == WEFT_RECORD_STACK ? STACK : weft_record_kind_is_wakeup (kind) ? WAKEUP : OTHER;
}

static void
add_frames (WeftFrameId *to, const WeftFrameId *frames)
{
  for (WeftStackKind kind = 0; kind < WEFT_N_STACK_KINDS; kind++)
    if (to[kind] == 0)
      to[kind] = frames[kind];
}

static WeftOffCpu *
get_last (const Lister *self, WeftThreadId thread)
{
  return thread < weft_trace_count_threads (self->trace) && self->last[thread] > 0
             ? &g_array_index (self->rows, WeftOffCpu, self->last[thread] - 1)
             : NULL;
}

/* `span` is the first after the run. */
static WeftOffCpu
measure (const WeftTrace *trace, WeftSpan span)
{
  WeftOffCpu off = { span.range.start, span.range.start,        span.range.start,
                     span.track.index, .waker = WEFT_NO_THREAD, .state = span.state };

  if (span.state == WEFT_STATE_GONE)
    return off;
  if (!weft_state_is_waiting (span.state))
    off.ready = span.range.end;
  for (guint i = 0; i < MOST_STATES; i++)
    {
      off.end = span.range.end;
      if (span.has_wakeup && span.range.start == off.ready)
        {
          WeftWakeup wakeup = weft_span_get_wakeup (trace, &span);

          off.waker = wakeup.waker;
          off.woken_by_interrupt = wakeup.context >= WEFT_CONTEXT_SOFTIRQ;
        }
      if (!weft_span_get (trace, span.track, span.index + 1, &span)
          || !weft_state_is_waiting (span.state))
        break;
    }
  return off;
}

static void
add_leaving (Lister *self, const Owner *owner, const WeftFrameId *frames)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, owner->thread };
  WeftOffCpu *off = get_last (self, owner->thread);
  WeftSpan span;

  if (weft_frames_are_empty (frames) || owner->thread >= weft_trace_count_threads (self->trace)
      || !weft_span_find (self->trace, track, owner->time, &span))
    return;
  if (span.state == WEFT_STATE_RUNNING
          ? span.range.start == owner->time || span.range.end > owner->time + LONGEST_LEAD
                || !weft_span_get (self->trace, track, span.index + 1, &span)
                || span.state == WEFT_STATE_RUNNING
          : span.range.start != owner->time)
    return;

  if (off == NULL || off->start != span.range.start)
    {
      g_array_set_size (self->rows, self->last[owner->thread] = self->rows->len + 1);
      g_array_append_val (self->threads, owner->thread);
      *(off = get_last (self, owner->thread)) = measure (self->trace, span);
    }
  add_frames (off->frames, frames);
}

static void
add_waking (Lister *self, const Owner *owner, const WeftFrameId *frames)
{
  guint64 first = weft_trace_count_wakeups_before (self->trace, owner->time);
  guint64 end = MIN (weft_trace_count_wakeups (self->trace), first + MOST_STATES);

  for (guint64 i = first; i < end; i++)
    {
      WeftWakeup wakeup = weft_trace_get_wakeup (self->trace, i);
      WeftOffCpu *off = get_last (self, wakeup.thread);

      if (wakeup.time != owner->time)
        break;
      if (off != NULL && off->ready == owner->time && off->ready > off->start
          && (self->goes_by_thread ? wakeup.waker == owner->thread : wakeup.cpu == owner->cpu))
        add_frames (off->waker_frames, frames);
    }
}

/* `frames` may be NULL. */
static void
read_event (Lister *self, Owner *owner, const WeftEvent *event, Role role,
            const WeftFrameId *frames)
{
  if (role != STACK)
    {
      Owner before = *owner;

      *owner = (Owner){ role, event->time, event->thread, event->cpu };
      if (role == SWITCH)
        add_leaving (self, owner, before.early);
    }

  if (frames == NULL)
    return;
  if (self->goes_by_thread && event->time != owner->time)
    {
      for (WeftStackKind kind = 0; kind < WEFT_N_STACK_KINDS; kind++)
        owner->early[kind] = frames[kind] != 0 ? frames[kind] : owner->early[kind];
    }
  else if (owner->role == SWITCH)
    add_leaving (self, owner, frames);
  else if (owner->role == WAKEUP)
    add_waking (self, owner, frames);
}

static void
read_events (Lister *self)
{
  const WeftTrace *trace = self->trace;
  guint n_types = weft_trace_count_event_types (trace);
  guint n_owners =
      self->goes_by_thread ? weft_trace_count_threads (trace) : weft_trace_count_cpus (trace);
  g_autofree Role *roles = g_new0 (Role, n_types);
  g_autofree Owner *owners = g_new0 (Owner, n_owners + 1);
  WeftEventIter iter = weft_event_iter (trace, WEFT_ANY_EVENT_TYPE, WEFT_RANGE_ALL);
  guint64 next = 0, n_stacks = weft_trace_count_stacks (trace);

  for (guint type = 0; type < n_types; type++)
    roles[type] = find_role (self, weft_trace_get_event_type_name (trace, type));
  for (guint i = 0; i < weft_trace_count_sample_types (trace); i++)
    roles[weft_trace_get_sample_type (trace, i)] = OTHER;

  while (weft_event_iter_next (&iter) && self->rows->len < WEFT_MAX_SAMPLES / sizeof (WeftOffCpu))
    {
      const WeftStack *stack = next < n_stacks ? weft_trace_get_stack (trace, next) : NULL;
      gboolean has_stack = stack != NULL && (guint64) stack->event == iter.index;

      next += has_stack;
      read_event (
          self, &owners[MIN (self->goes_by_thread ? iter.event.thread : iter.event.cpu, n_owners)],
          &iter.event, roles[iter.event.type], has_stack ? stack->innermost : NULL);
    }
}

void
weft_scope_list_off_cpu (WeftScope *scope)
{
  WeftTrace *trace = scope->trace;
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (WeftOffCpu));
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (WeftThreadId));
  g_autofree guint32 *last = NULL, *order = NULL, *starts = NULL;

  if (weft_trace_count_stacks (trace) == weft_trace_count_samples (trace))
    return;

  last = g_new0 (guint32, weft_trace_count_threads (trace) + 1);
  read_events (&(Lister){ trace, weft_trace_has_trait (trace, WEFT_TRAIT_FOREIGN_KERNEL), rows,
                          threads, last });
  order = weft_order_by_thread (trace, threads, &starts);
  for (guint i = 0; i < rows->len && (i % WEFT_ROWS_PER_CHECK != 0 || weft_scope_make_room (scope));
       i++)
    weft_trace_append (trace, off_cpu, WeftOffCpu, g_array_index (rows, WeftOffCpu, order[i]));
}
