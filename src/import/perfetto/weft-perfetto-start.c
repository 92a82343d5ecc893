/* SPDX-License-Identifier: MIT */

/* Where a trace starts. logcat hands over the lines that it already had, a power rail may give an
 * old reading, and polled counters outlast the kernel's events in a ring buffer. */

#include "import/perfetto/weft-perfetto-private.h"

/* What is older than this at the start would stretch the trace. */
#define OLDEST WEFT_SECOND

typedef enum
{
  SOURCE_OTHER,
  SOURCE_POLL,
  SOURCE_RAIL,
  SOURCE_LOG,
  SOURCE_CPU_LIST,
  N_SOURCES,
} Source;

static Source
get_source (guint32 number)
{
  return number == WEFT_PERFETTO_LOG_EVENT         ? SOURCE_LOG
         : number == WEFT_PERFETTO_CPU_EVENT       ? SOURCE_CPU_LIST
         : number == WEFT_PERFETTO_RAIL_EVENT      ? SOURCE_RAIL
         : weft_perfetto_event_is_reading (number) ? SOURCE_POLL
                                                   : SOURCE_OTHER;
}

/* 0 for an event that is not listed. */
static guint32
get_number (const WeftStaging *staging, gsize index)
{
  const WeftKernelBody *body = weft_staging_get_body (staging, &staging->events[index]);

  return body->parent.type <= WEFT_BODY_COMPACT ? body->number : 0;
}

/* WEFT_TIME_MAX if there is only the list of CPUs. */
static gint64
find_start (const WeftStaging *staging)
{
  gboolean has_switches = FALSE;
  gint64 first[N_SOURCES];
  Source source;

  for (source = 0; source < N_SOURCES; source++)
    first[source] = WEFT_TIME_MAX;
  for (gsize i = 0; weft_staging_has_event_at (staging, i); i++)
    {
      guint32 number = get_number (staging, i);

      has_switches |= number == PB_EVENT_SWITCH;
      source = get_source (number);
      first[source] = MIN (first[source], staging->events[i].time);
    }

  /* Other events than switches may be rare, and come long after the recording began. */
  if (!has_switches)
    first[SOURCE_OTHER] =
        MIN (first[SOURCE_OTHER],
             first[first[SOURCE_POLL] != WEFT_TIME_MAX ? SOURCE_POLL : SOURCE_RAIL]);
  return first[first[SOURCE_OTHER] != WEFT_TIME_MAX ? SOURCE_OTHER : SOURCE_LOG];
}

static gboolean
may_have_early_packets (const WeftPerfettoReader *self)
{
  for (guint32 number = WEFT_PERFETTO_PACKET_EVENT (0); number < WEFT_PERFETTO_MAX_LISTED; number++)
    if (self->listed[number] != NULL && get_source (number) != SOURCE_OTHER)
      return TRUE;
  return FALSE;
}

void
weft_perfetto_trim_early_packets (WeftPerfettoReader *self)
{
  WeftStaging *staging = &self->staging;
  gsize kept = 0;
  gint64 start;

  if (!may_have_early_packets (self))
    return;

  start = find_start (staging);
  for (gsize i = 0; start != WEFT_TIME_MAX && weft_staging_has_event_at (staging, i); i++)
    {
      WeftStagedEvent event = staging->events[i];

      if (get_number (staging, i) == WEFT_PERFETTO_CPU_EVENT)
        event.time = start;
      if (event.time >= start - OLDEST)
        staging->events[kept++] = event;
    }

  if (kept < staging->n_events && start != WEFT_TIME_MAX)
    weft_batch_add_problem (
        self->batch, (WeftProblem){ WEFT_PROBLEM_OLD_LOGS, .count = staging->n_events - kept });
  staging->n_events = kept;
}
