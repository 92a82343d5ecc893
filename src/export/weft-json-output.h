/* SPDX-License-Identifier: MIT */

/* A file of Chrome's JSON, and the names of what is in it.
 *
 * For the thread that runs the export. Arguments are borrowed. */

#pragma once

#include "base/weft-json.h"
#include "export/weft-derived.h"
#include "export/weft-edges.h"
#include "export/weft-ids.h"

typedef struct
{
  gint32 pid;
  gint32 tid;
} WeftJsonPlace;

typedef struct
{
  WeftOutput *out;
  const WeftTrace *trace;
  WeftIds *ids;
  gint64 origin; /* is taken off every time */
  GString *event;
  GString *last_event;
  GHashTable *places; /* each WeftJsonPlace that has been named, by a key */
} WeftJsonOutput;

/* Starts an event. Members are then appended to the string, each with a comma before it. */
GString *weft_json_output_begin (WeftJsonOutput *self, char phase, const char *name,
                                 WeftJsonPlace place);
void weft_json_output_add_time (WeftJsonOutput *self, gint64 time);
void weft_json_output_add_duration (WeftJsonOutput *self, gint64 duration);
void weft_json_output_add_text (WeftJsonOutput *self, const char *key, const char *text);
void weft_json_output_end (WeftJsonOutput *self);

/* On first use, each of these writes the metadata that names the pid and tid. So do not call
 * them between begin() and end(). */
WeftJsonPlace weft_json_output_place_thread (WeftJsonOutput *self, WeftThreadId thread);
WeftJsonPlace weft_json_output_place_slice (WeftJsonOutput *self, const WeftSliceEdge *edge);
WeftJsonPlace weft_json_output_place_derived (WeftJsonOutput *self, const WeftDerivedSlice *slice);

/* Whether the lane's slices are async spans there, and not slices of a thread. */
static inline gboolean
weft_json_lane_is_async (const WeftLane *lane)
{
  return (weft_lane_kind_get_info (lane->kind)->flags & WEFT_SLICES_ARE_ASYNC) != 0;
}
