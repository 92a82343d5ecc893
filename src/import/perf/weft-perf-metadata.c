/* SPDX-License-Identifier: MIT */

/* The records that the recorder writes among the kernel's. */

#include "import/perf/weft-perf-features.h"

#include <glib/gi18n.h>

#define UPDATE_OF_NAME 2

static void
take_attr (WeftPerfFile *self, WeftBytes *bytes)
{
  WeftBytes ahead = *bytes;
  guint64 size;
  WeftText attr;

  weft_bytes_take (&ahead, 4);
  size = weft_bytes_take_number (&ahead, 4);
  attr = weft_bytes_take (bytes, MAX (size, PERF_ATTR_SIZE_VER0));
  if (!bytes->overrun)
    weft_perf_events_add_ids (&self->events,
                              weft_perf_events_add (&self->events, attr, self->big_endian), *bytes);
}

/* Old pipes name events by their config alone. Generic events need no name. */
static void
take_event_type (WeftPerfFile *self, WeftBytes *bytes)
{
  guint64 config = weft_bytes_take_number (bytes, 8);

  for (guint i = 0; i < self->events.all->len; i++)
    {
      WeftPerfEvent *event = weft_perf_events_get (&self->events, i);

      if (event->config == config && event->given_name == NULL)
        weft_perf_event_give_name (event, bytes->rest);
    }
}

static void
take_event_update (WeftPerfFile *self, WeftBytes *bytes)
{
  guint64 kind = weft_bytes_take_number (bytes, 8);
  const WeftPerfId *id =
      weft_perf_events_find_id (&self->events, weft_bytes_take_number (bytes, 8));

  if (kind == UPDATE_OF_NAME && id != NULL)
    weft_perf_event_give_name (id->event, bytes->rest);
}

/* For each id: its buffer, its CPU and its thread. */
static void
take_id_index (WeftPerfFile *self, WeftBytes *bytes)
{
  for (guint64 n = weft_bytes_take_number (bytes, 8); n > 0 && !bytes->overrun; n--)
    {
      WeftPerfId *id = weft_perf_events_find_id (&self->events, weft_bytes_take_number (bytes, 8));
      gint32 cpu;

      weft_bytes_take (bytes, 8);
      cpu = (gint32) weft_bytes_take_number (bytes, 8);
      weft_bytes_take (bytes, 8);
      if (id != NULL && !bytes->overrun)
        id->cpu = cpu;
    }
}

/* Pairs of an event's index and an id. */
static void
take_simpleperf_ids (WeftPerfFile *self, WeftBytes *bytes)
{
  for (guint64 n = weft_bytes_take_number (bytes, 8); n > 0 && !bytes->overrun; n--)
    {
      WeftPerfEvent *event =
          weft_perf_events_get (&self->events, weft_bytes_take_number (bytes, 8));

      weft_perf_events_add_ids (&self->events, event,
                                (WeftBytes){ weft_bytes_take (bytes, 8), self->big_endian });
    }
}

static WeftText
take_blob (WeftBytes *bytes)
{
  return weft_bytes_take (bytes, weft_bytes_take_number (bytes, 4));
}

static gboolean
is_known (guint32 type)
{
  return type <= WEFT_PERF_LAST_RECORDER_TYPE
         || (type >= WEFT_SIMPLEPERF_FIRST_TYPE && type <= WEFT_SIMPLEPERF_LAST_TYPE);
}

void
weft_perf_file_take_metadata (WeftPerfFile *self, const WeftPerfRecord *record)
{
  WeftBytes bytes = weft_perf_record_get_bytes (record);
  guint64 number;

  switch (record->type)
    {
    case WEFT_PERF_ATTR:
      take_attr (self, &bytes);
      break;
    case WEFT_PERF_EVENT_TYPE:
      take_event_type (self, &bytes);
      break;
    case WEFT_PERF_EVENT_UPDATE:
      take_event_update (self, &bytes);
      break;
    case WEFT_PERF_ID_INDEX:
      take_id_index (self, &bytes);
      break;
    case WEFT_PERF_THREAD_MAP:
      /* Where whole CPUs are recorded, its one thread is -1. */
      self->follows_threads |=
          weft_bytes_take_number (&bytes, 8) > 0 && (gint32) weft_bytes_take_number (&bytes, 8) > 0;
      break;
    case WEFT_PERF_FEATURE:
      number = weft_bytes_take_number (&bytes, 8);
      weft_perf_file_add_feature (self, number, bytes.rest);
      break;
    case WEFT_PERF_BUILD_ID:
      weft_perf_file_add_feature (self, WEFT_FEATURE_BUILD_IDS,
                                  weft_text_between (record->body.data - WEFT_PERF_HEADER_SIZE,
                                                     weft_text_end (record->body)));
      break;
    case WEFT_PERF_TRACING_DATA:
    case WEFT_SIMPLEPERF_TRACING_DATA:
      weft_perf_file_add_feature (self, WEFT_FEATURE_TRACING_DATA, take_blob (&bytes));
      break;
    case WEFT_SIMPLEPERF_KALLSYMS:
      weft_perf_file_set_kallsyms (self, take_blob (&bytes));
      break;
    case WEFT_SIMPLEPERF_IDS:
      take_simpleperf_ids (self, &bytes);
      break;
    case WEFT_PERF_AUXTRACE:
      weft_perf_file_report (self, WEFT_PROBLEM_UNREAD_DATA, record->place,
                             _ ("a processor’s own trace, such as Intel PT"));
      break;
    case WEFT_PERF_STAT:
      weft_perf_file_report (self, WEFT_PROBLEM_UNREAD_DATA, record->place,
                             _ ("the counts of “perf stat”"));
      break;
    default:
      if (!is_known (record->type))
        weft_perf_file_report (self, WEFT_PROBLEM_UNKNOWN_RECORD, record->place, NULL);
    }
  if (bytes.overrun)
    weft_perf_file_report (self, WEFT_PROBLEM_BAD_METADATA, record->place, NULL);
}
