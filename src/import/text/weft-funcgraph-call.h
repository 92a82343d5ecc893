/* SPDX-License-Identifier: MIT */

/* What function_graph says of one call, as the kernel or trace-cmd prints it. A call's texts point
 * into the payload. Any thread may call these. */

#pragma once

#include "model/weft-record.h"

/* What is not printed is WEFT_UNKNOWN, or no text. */
typedef struct
{
  WeftRecordKind kind;
  WeftText name;
  WeftText module;
  WeftText arguments;
  WeftText caller;
  gint64 depth;
  gint64 duration;
  gint64 retval;
  gboolean is_raw; /* it was printed as "name=value" */
} WeftFuncgraphCall;

/* Takes "+ 18.385 us  ", or only spaces, off the front, if the bar that ends the column follows. */
gboolean weft_funcgraph_take_duration (WeftText *text, gint64 *duration);

/* `kind` is the event's: an entry or an exit. */
gboolean weft_funcgraph_call_parse (WeftText payload, WeftRecordKind kind, WeftFuncgraphCall *call);
void weft_funcgraph_call_fill (const WeftFuncgraphCall *self, WeftRecord *record);
void weft_funcgraph_call_visit (const WeftFuncgraphCall *self, const WeftFieldVisitor *visitor);
