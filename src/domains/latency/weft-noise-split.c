/* SPDX-License-Identifier: MIT */

#include "domains/latency/weft-noise-split.h"

#include "analysis/weft-holders.h"
#include "model/weft-events.h"

#include <glib/gi18n.h>

/* The handlers' time is theirs, and the rest is `delay`'s. */
static void
add_range (GArray *delays, const WeftTrace *trace, WeftDelay delay, WeftRange range)
{
  for (WeftRange part = range; part.start < range.end; part = (WeftRange){ part.end, range.end })
    {
      WeftDelay handler = delay;

      handler.cause = WEFT_DELAY_INTERRUPTS;
      handler.culprit = WEFT_NO_THREAD;
      handler.name = weft_cut_at_handler (trace, delay.cpu, &part);
      weft_delays_add (delays, handler.name != NULL ? handler : delay, part);
    }
}

/* The delay that the writer of `event` made by having the CPU. */
static WeftDelay
blame_writer (const WeftHarm *harm, const WeftEvent *event, WeftDelayCause cause)
{
  WeftDelay delay = WEFT_DELAY_OF (WEFT_DELAY_UNKNOWN, harm->work.thread);

  delay.cpu = harm->cpu;
  if (event->thread == WEFT_IDLE_THREAD)
    delay.cause = WEFT_DELAY_IDLE_EXIT;
  else if (weft_thread_id_is_real (event->thread) && event->thread != harm->work.thread)
    {
      delay.cause = cause;
      delay.culprit = event->thread;
    }
  return delay;
}

static void
add_late_timer (const WeftTrace *trace, const WeftHarm *harm, GArray *delays)
{
  WeftRange range = { harm->work.range.start, harm->timer_fired };
  WeftEventIter iter = weft_event_iter (trace, weft_trace_find_event_type (trace, "timerlat"),
                                        (WeftRange){ range.start, harm->work.range.end });
  WeftEvent interrupted = { .thread = WEFT_NO_THREAD };
  WeftDelay delay;

  while (interrupted.thread == WEFT_NO_THREAD && weft_event_iter_next (&iter))
    if (iter.event.cpu == harm->cpu)
      interrupted = iter.event;
  delay = blame_writer (harm, &interrupted, WEFT_DELAY_PREEMPTION_OFF);
  delay.is_timer_late = TRUE;
  add_range (delays, trace, delay, range);
}

void
weft_split_by_noise (const WeftTrace *trace, const WeftHarm *harm, GArray *delays)
{
  WeftRange rest = { MAX (harm->work.range.start, harm->timer_fired), harm->work.range.end };
  WeftEventIter iter =
      weft_event_iter (trace, weft_trace_find_event_type (trace, "thread_noise"), rest);
  WeftDelay unknown = WEFT_DELAY_OF (WEFT_DELAY_UNKNOWN, harm->work.thread);

  if (harm->timer_fired != 0)
    add_late_timer (trace, harm, delays);

  /* A thread writes the event as it leaves the CPU. */
  while (weft_event_iter_next (&iter))
    if (iter.event.cpu == harm->cpu)
      {
        add_range (delays, trace, blame_writer (harm, &iter.event, WEFT_DELAY_CPU_CONTENTION),
                   (WeftRange){ rest.start, iter.event.time });
        rest.start = iter.event.time;
      }

  unknown.cpu = harm->cpu;
  if (harm->timer_fired == 0 && weft_trace_has_event (trace, "irq_noise"))
    {
      unknown.thread = WEFT_NO_THREAD;
      unknown.name =
          _ ("no interrupt or thread took that time, so an NMI, the firmware or a hypervisor did");
    }
  add_range (delays, trace, unknown, rest);
}
