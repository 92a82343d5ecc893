/* SPDX-License-Identifier: MIT */

/* Writing a thread's states, for the decoders of scheduling events. Only the thread that is
 * decoding may call these. */

#pragma once

#include "import/decode/weft-decoder.h"

static inline WeftStateValue
weft_history_get (const WeftLiveThread *thread)
{
  return thread->now;
}

/* Replaces its present state, unless it has ended. */
static inline void
weft_history_set (WeftLiveThread *thread, WeftStateValue value)
{
  if (G_LIKELY (thread->open != NULL))
    weft_item_set_value (thread->open, (thread->now = value).bits);
}

static inline void
weft_history_append (WeftTrace *trace, WeftLiveThread *thread, gint64 time, WeftStateValue value)
{
  thread->open = weft_track_append (&trace->arena, &thread->stored->states,
                                    &weft_thread_track_kind.parent, time, value.bits);
  thread->now = value;
  thread->since = time;
  thread->has_history = TRUE;
}

static inline guint64
weft_history_length (const WeftLiveThread *thread)
{
  return weft_track_length (&thread->stored->states);
}

static inline WeftStateValue
weft_thread_state (WeftState state, guint cpu)
{
  WeftStateValue value = { 0 };

  value.state = state;
  value.of_thread.cpu = cpu;
  return value;
}

static inline gboolean
weft_history_runs_on (const WeftLiveThread *thread, const WeftLiveCpu *cpu)
{
  WeftStateValue now = weft_history_get (thread);

  return now.state == WEFT_STATE_RUNNING && now.of_thread.cpu == cpu->number;
}

/* Nothing is known of a thread from its birth, or the start of the trace, to its first state. */
static inline void
weft_history_begin (WeftTrace *trace, WeftLiveThread *thread)
{
  weft_history_append (trace, thread, MAX (thread->birth, trace->root->start),
                       weft_thread_state (WEFT_STATE_UNKNOWN, WEFT_NO_CPU));
}

/* Puts a thread, whose present state is the wait `value`, in the queue of `cpu`. */
static inline void
weft_history_requeue (WeftScope *scope, WeftLiveThread *thread, WeftStateValue value, guint cpu)
{
  if (G_UNLIKELY (value.of_thread.cpu != cpu && value.of_thread.cpu != WEFT_NO_CPU))
    weft_trace_move_thread (scope->trace, thread->stored, scope->record->time, value.of_thread.cpu);
  value.of_thread.cpu = cpu;
  weft_history_set (thread, value);
}

/* The present state turns out not to have lasted, and what came instead is not known. */
static inline void
weft_history_set_unknown (WeftLiveThread *thread)
{
  weft_history_set (thread, weft_thread_state (WEFT_STATE_UNKNOWN, WEFT_NO_CPU));
  thread->began_exactly = FALSE;
}

/* A wait for a CPU becomes unknown if that CPU lost events during it. */
static inline void
weft_history_doubt_wait (const WeftScope *scope, WeftLiveThread *thread)
{
  WeftStateValue now = weft_history_get (thread);

  if (weft_state_is_waiting (now.state) && now.of_thread.cpu < scope->n_cpus
      && G_UNLIKELY (scope->cpus[now.of_thread.cpu].gap_end > thread->since))
    weft_history_set_unknown (thread);
}

typedef enum
{
  WEFT_EDGE_INFERRED = 0,
  WEFT_EDGE_ENDS_EXACTLY = 1 << 0,   /* the old state truly ended then */
  WEFT_EDGE_BEGINS_EXACTLY = 1 << 1, /* the new one truly began then */
  WEFT_EDGE_RECORDED = WEFT_EDGE_ENDS_EXACTLY | WEFT_EDGE_BEGINS_EXACTLY,
} WeftEdge;

/* An inferred `time` may lie in the past; it is moved up to the start of the present state. */
static inline void
weft_history_enter (WeftTrace *trace, WeftLiveThread *thread, gint64 time, WeftStateValue value,
                    WeftEdge edge)
{
  if (G_UNLIKELY (!thread->has_history) && time > MAX (thread->birth, trace->root->start)
      && !(thread->born_in_trace && value.state == WEFT_STATE_WOKEN))
    weft_history_begin (trace, thread);

  if (thread->has_history)
    {
      WeftStateValue old = weft_history_get (thread);

      if (old.state == WEFT_STATE_UNKNOWN && value.state == WEFT_STATE_UNKNOWN)
        return;
      old.exact = thread->began_exactly && (edge & WEFT_EDGE_ENDS_EXACTLY) != 0;
      weft_history_set (thread, old);
      time = MAX (time, thread->since);
    }
  weft_history_append (trace, thread, time, value);
  thread->began_exactly =
      (edge & WEFT_EDGE_BEGINS_EXACTLY) != 0 && value.state != WEFT_STATE_UNKNOWN;
  thread->ended = value.state == WEFT_STATE_GONE;
  if (G_UNLIKELY (thread->ended))
    weft_live_thread_close_tracks (thread, trace);
}
