/* SPDX-License-Identifier: MIT */

/* Reads several tracks side by side. Each function gives what holds at the start of `range`, and
 * shortens the range to the time for which that lasts. The start may not go back from one call to
 * the next.
 *
 * Any thread, but only one at a time for each reader. A reader borrows its trace. */

#pragma once

#include "model/weft-span.h"

/* One that is zeroed reads an empty track. */
typedef struct
{
  WeftRangeIter iter;
  WeftPiece item;
} WeftTrackReader;

/* `lane` may be WEFT_NO_LANE. */
WeftTrackReader weft_lane_reader (const WeftTrace *trace, WeftLaneId lane);
/* `cpu` may be one that the trace does not have. */
WeftTrackReader weft_run_reader (const WeftTrace *trace, guint cpu);
/* NULL where the track has no item. */
const WeftPiece *weft_track_reader_read (WeftTrackReader *self, WeftRange *range);

/* What has a CPU. An interrupt goes before a softirq, and both before what they interrupted. */
typedef enum
{
  WEFT_OCCUPANT_INTERRUPT,
  WEFT_OCCUPANT_SOFTIRQ,
  WEFT_OCCUPANT_THREAD,
  WEFT_OCCUPANT_IDLE,
  WEFT_OCCUPANT_UNKNOWN,
} WeftOccupantKind;

typedef struct
{
  WeftOccupantKind kind;
  guint32 id; /* a handler's name as a WeftString, or a WeftThreadId; else 0 */
  WeftTrackId track;
  WeftPiece item;
} WeftOccupant;

static inline gboolean
weft_occupant_kind_is_handler (WeftOccupantKind kind)
{
  return kind <= WEFT_OCCUPANT_SOFTIRQ;
}

/* The word in tables, which scripts rely on. */
const char *weft_occupant_kind_get_name (WeftOccupantKind kind);
/* As a trace would print it. The trace owns it. NULL if it is not known. */
const char *weft_occupant_get_name (const WeftOccupant *self, const WeftTrace *trace);

/* The same for each run of one thread or handler, for a hash table. */
static inline guint32
weft_occupant_get_key (const WeftOccupant *self)
{
  return self->id << 3 | self->kind;
}

typedef struct
{
  guint cpu;
  WeftLaneId lanes[2];
  WeftTrackReader handlers[2];
  WeftTrackReader runs;
} WeftOccupantReader;

WeftOccupantReader weft_occupant_reader (const WeftTrace *trace, guint cpu);
/* A thread, idle or unknown, whether or not it is interrupted. */
WeftOccupant weft_occupant_reader_read_run (WeftOccupantReader *self, WeftRange *range);
WeftOccupant weft_occupant_reader_read (WeftOccupantReader *self, WeftRange *range);
