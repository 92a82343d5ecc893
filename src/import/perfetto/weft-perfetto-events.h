/* SPDX-License-Identifier: MIT */

/* The kernel events that have their own protobuf messages in Perfetto. Import and export share this
 * constant table. */

#pragma once

#include "base/weft-text.h"

/* Every field's number is below this, and so is every event's. */
#define WEFT_PERFETTO_MAX_FIELDS 32
#define WEFT_PERFETTO_MAX_LISTED 2304
#define WEFT_PERFETTO_PACKET_EVENT(packet_field) (2048 + (packet_field))
#define WEFT_PERFETTO_LOG_EVENT WEFT_PERFETTO_PACKET_EVENT (39)
#define WEFT_PERFETTO_CPU_EVENT WEFT_PERFETTO_PACKET_EVENT (67)
/* `field` is that of FrameTimelineEvent. */
#define WEFT_PERFETTO_FRAME_EVENT(field) WEFT_PERFETTO_PACKET_EVENT (240 + (field))
#define WEFT_PERFETTO_N_FRAME_EVENTS 5
#define WEFT_PERFETTO_PROCESS_EVENT WEFT_PERFETTO_PACKET_EVENT (9)
#define WEFT_PERFETTO_BATTERY_EVENT WEFT_PERFETTO_PACKET_EVENT (38)
#define WEFT_PERFETTO_RAIL_EVENT WEFT_PERFETTO_PACKET_EVENT (40)
/* `field` is that of SysStats, and is below 20. */
#define WEFT_PERFETTO_SYS_EVENT(field) WEFT_PERFETTO_PACKET_EVENT (220 + (field))

/* Each is the letter that follows a field's name in the table. */
typedef enum
{
  WEFT_PERFETTO_UINT = 'u', /* also where there is none */
  WEFT_PERFETTO_INT = 'i',
  WEFT_PERFETTO_INT32 = 'n', /* some writers do not extend its sign */
  WEFT_PERFETTO_HEX = 'x',
  WEFT_PERFETTO_HERTZ = 'k', /* given as kHz */
  WEFT_PERFETTO_FLOAT = 'f',
  WEFT_PERFETTO_REPEATED = 'r',
  WEFT_PERFETTO_STRING = 's',
  WEFT_PERFETTO_BYTES = 'b',
  WEFT_PERFETTO_SYMBOL = 'y', /* an id into the sequence's kernel symbols, or an address */
  WEFT_PERFETTO_STATE = 't',  /* the kernel's bits for a task's state */
  WEFT_PERFETTO_DEVICE = 'd', /* packed as by makedev() */
} WeftPerfettoType;

typedef struct
{
  guint32 number;
  const char *name;
  const char *fields; /* in the order of their numbers from 1, with "-" for one that is not used */
} WeftPerfettoEvent;

/* After a tracepoint's name, for a stack whose event is not in the trace. */
#define WEFT_LONE_STACK_SUFFIX "_callstack"

extern const WeftPerfettoEvent weft_perfetto_events[];
extern const guint weft_perfetto_n_events;

typedef struct
{
  WeftText name; /* no text if there is no field of this number */
  WeftPerfettoType type;
} WeftPerfettoField;

typedef struct
{
  guint n_fields;                                     /* the highest number, plus 1 */
  WeftPerfettoField fields[WEFT_PERFETTO_MAX_FIELDS]; /* by number */
} WeftPerfettoSchema;

static inline WeftPerfettoSchema
weft_perfetto_event_get_schema (const WeftPerfettoEvent *self)
{
  WeftPerfettoSchema schema = { 1 };

  for (WeftText rest = weft_text_of (self->fields); rest.length > 0; schema.n_fields++)
    {
      WeftText type = weft_text_split (&rest, ' '), name = weft_text_split (&type, ':');

      if (!weft_text_is (name, "-"))
        schema.fields[schema.n_fields] =
            (WeftPerfettoField){ name, type.length > 0 ? type.data[0] : WEFT_PERFETTO_UINT };
    }
  return schema;
}

static inline gboolean
weft_perfetto_type_is_bytes (WeftPerfettoType type)
{
  return type == WEFT_PERFETTO_STRING || type == WEFT_PERFETTO_BYTES;
}

/* Whether the event is a polled value of a counter. */
static inline gboolean
weft_perfetto_event_is_reading (guint32 number)
{
  return number == WEFT_PERFETTO_PROCESS_EVENT || number == WEFT_PERFETTO_BATTERY_EVENT
         || number == WEFT_PERFETTO_RAIL_EVENT
         || (number > WEFT_PERFETTO_SYS_EVENT (0) && number < WEFT_PERFETTO_FRAME_EVENT (0));
}
