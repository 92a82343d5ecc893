/* SPDX-License-Identifier: MIT */

/* What to try about an incident. */

#include "analysis/incidents/weft-incident-words.h"

#include "analysis/weft-holders.h"
#include "analysis/weft-priority.h"

#include <glib/gi18n.h>

#define DELAYED_ACK (40 * WEFT_MS)

/* Whether the thread that waited is real-time. Gives its priority and the culprit's. */
static gboolean
is_real_time_waiter (const WeftIncident *self, int *waiter, int *culprit)
{
  const WeftDelay *delay = &self->delay;

  if (self->why == NULL)
    return FALSE;
  *waiter = weft_thread_find_priority (self->why->trace, delay->thread, delay->longest.start);
  *culprit = weft_thread_find_priority (self->why->trace, delay->culprit, delay->longest.start);
  return weft_priority_is_real_time (self->why->trace, *waiter);
}

/* A program's own locks are waited for in a plain sleep. */
static gboolean
is_kernel_lock (const WeftIncident *self)
{
  const WeftDelay *delay = &self->delay;
  WeftSpan span;

  return self->why != NULL && weft_thread_id_is_real (delay->thread)
         && weft_trace_is_thread (self->why->trace, delay->thread)
         && weft_span_find (self->why->trace, (WeftTrackId){ WEFT_TRACK_THREAD, delay->thread },
                            delay->longest.start, &span)
         && span.state == WEFT_STATE_BLOCKED;
}

/* These give NULL where the cause's usual advice is right. */
static const char *
advise_on_lock (const WeftIncident *self)
{
  int waiter, holder;

  if (is_kernel_lock (self))
    return _ ("That lock is the kernel’s. Find the calls or page faults that take it, by their "
              "kernel stacks, and keep them out of the urgent work");
  if (self->delay.is_asleep)
    return _ ("Do not sleep or wait for I/O while holding that lock");
  if (is_real_time_waiter (self, &waiter, &holder)
      && weft_priority_is_lower (self->why->trace, holder, waiter))
    return _ ("Hold the lock for less time, and give it priority inheritance, since its holder is "
              "the weaker thread");
  return NULL;
}

static const char *
advise_on_work (const WeftIncident *self)
{
  if (self->hot.lacks_symbols)
    return weft_trace_has_trait (self->why->trace, WEFT_TRAIT_OUTSIDE_SYMBOLS)
               ? _ ("Name that function by giving its missing symbols, in Symbol Folders or with "
                    "--symbols. Then shorten it")
               : _ ("Name that function by recording again with its symbols. Then shorten it");
  if (self->hot.names != NULL
      && (strcasestr (self->hot.names, "spin_lock") != NULL
          || strcasestr (self->hot.names, "spinlock") != NULL))
    return _ ("That function spins for a lock. Find what kept the lock’s holder from going on, or "
              "use a lock that sleeps and has priority inheritance");
  if (self->hot.names != NULL)
    return _ ("Shorten that function, or move its work to another thread");
  return self->harm.is_last
             ? _ ("Look for an endless loop, or a spin on something that a weaker thread has to do")
             : NULL;
}

static const char *
advise_on_cpu (const WeftIncident *self)
{
  int waiter, holder;

  if (self->harm.kind == WEFT_HARM_SYSTEM)
    return _ ("Run less at once, or give the work that can wait a weaker priority");
  if (self->delay.is_boosted)
    return _ ("Shorten what that thread does at its raised priority, as while it holds a lock that "
              "a stronger thread needs");
  if (!is_real_time_waiter (self, &waiter, &holder) || waiter < 0)
    return NULL;
  if (holder == WEFT_DEADLINE_PRIORITY)
    return _ ("Give the deadline thread less runtime or other CPUs: it comes before every "
              "real-time priority");
  if (waiter == holder)
    return _ ("Raise the waiting thread’s priority: it does not preempt a thread of the same one");
  return NULL;
}

static const char *
advise_on_sleep (const WeftDelay *delay)
{
  if (delay->is_stopped)
    return _ ("Record the event “signal_generate” to see who sent SIGSTOP. A debugger stops a "
              "thread too");
  if (delay->is_asleep)
    return _ ("Do not wait for that thread here, or keep it from sleeping while it is needed");
  if (delay->ended_by_network && delay->culprit == WEFT_NO_THREAD)
    return ABS (weft_range_length (delay->longest) - DELAYED_ACK) < DELAYED_ACK / 4
               ? _ ("That is about as long as TCP’s delayed ACK, so try TCP_NODELAY")
               : _ ("Do not wait for the reply here, or find what held up its sender");
  return delay->culprit != WEFT_NO_THREAD
             ? _ ("Shorten the other thread’s work, or do not wait for it here")
             : NULL;
}

static const char *
advise_in_detail (const WeftIncident *self)
{
  const WeftDelay *delay = &self->delay;

  if (self->harm.was_demoted)
    return _ ("Find who took its priority away, as rtkit does from a thread that runs too long");
  switch (delay->cause)
    {
    case WEFT_DELAY_LOCK:
      return advise_on_lock (self);
    case WEFT_DELAY_OWN_WORK:
      return advise_on_work (self);
    case WEFT_DELAY_CPU_CONTENTION:
      return advise_on_cpu (self);
    case WEFT_DELAY_SLEEP:
      return advise_on_sleep (delay);
    case WEFT_DELAY_UNKNOWN:
      if (delay->is_ready)
        return _ ("Check its cgroup’s cpu.max, and in a virtual machine the host’s load. The event "
                  "“hrtimer_expire_entry” would show a quota");
      return self->blocked_in != NULL ? _ ("Take that call off the path that the user waits for")
                                      : NULL;
    case WEFT_DELAY_INTERRUPTS:
      return g_strcmp0 (delay->name, "local_timer") == 0
                 ? _ ("Find the timers that fire on that CPU, in the events “hrtimer_expire_entry”")
                 : NULL;
    case WEFT_DELAY_THROTTLED:
      return delay->name != NULL && !g_str_equal (delay->name, "cpu.max")
                 ? _ ("Keep real-time work within its runtime, or raise that")
                 : NULL;
    case WEFT_DELAY_MEMORY:
      return g_strcmp0 (delay->name, "cgroup reclaim") == 0
                 ? _ ("Raise its cgroup’s memory.high and memory.max, or use less memory")
                 : NULL;
    default:
      return NULL;
    }
}

const char *
weft_incident_get_advice (const WeftIncident *self)
{
  static const char *const advice[WEFT_N_DELAY_CAUSES] = {
    [WEFT_DELAY_UNKNOWN] = N_ (
        "Record again with more events, such as “irq”, “block” and kernel stacks at each switch"),
    [WEFT_DELAY_OWN_WORK] = N_ ("Profile that work, and shorten it or move it to another thread"),
    [WEFT_DELAY_SLEEP] = N_ ("Take that wait off the path that the user waits for"),
    [WEFT_DELAY_CPU_CONTENTION] = N_ (
        "Raise the waiting thread’s priority, or lower the other work’s or move it to other CPUs"),
    [WEFT_DELAY_PRIORITY_INVERSION] =
        N_ ("Use a lock with priority inheritance, or raise the thread that was waited for"),
    [WEFT_DELAY_LOCK] =
        N_ ("Hold the lock for less time, or keep the urgent thread from needing it"),
    [WEFT_DELAY_BINDER] =
        N_ ("Make the call from another thread or one-way, or speed up its server"),
    [WEFT_DELAY_IO] = N_ ("Read ahead or on another thread, and limit other I/O to that device"),
    [WEFT_DELAY_GPU] = N_ ("Draw less, or look at what else used the GPU and the compositor"),
    [WEFT_DELAY_INTERRUPTS] = N_ ("Steer that interrupt to another CPU, or lower its rate"),
    [WEFT_DELAY_PREEMPTION_OFF] =
        N_ ("Find that thread’s section in the kernel with the tracer “preemptirqsoff”"),
    [WEFT_DELAY_THROTTLED] =
        N_ ("Raise the quota, or move the work that uses it up out of the group"),
    [WEFT_DELAY_SLOW_CORE] =
        N_ ("Check the thread’s affinity, cpuset and uclamp, and the governor"),
    [WEFT_DELAY_IDLE_EXIT] = N_ ("Rule out deep idle states, as through /dev/cpu_dma_latency"),
    [WEFT_DELAY_MEMORY] = N_ ("Lock and touch the memory in advance, or ease the memory pressure"),
    [WEFT_DELAY_PLACEMENT] = N_ ("Check the affinity and the cpuset of the threads that queued"),
  };
  const char *detailed = advise_in_detail (self);

  return detailed != NULL ? detailed : _ (advice[self->delay.cause]);
}
