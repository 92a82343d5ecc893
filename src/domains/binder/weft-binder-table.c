/* SPDX-License-Identifier: MIT */

#include "domains/binder/weft-binder-domain.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "id", NULL, WEFT_CELL_ID },
  { "client_tid", NULL, WEFT_CELL_ID },
  { "server_tid", NULL, WEFT_CELL_ID },
  { "start_ns", N_ ("Start"), WEFT_CELL_TIME },
  { "end_ns", NULL, WEFT_CELL_TIME },
  { "server_start_ns", NULL, WEFT_CELL_TIME },
  { "server_end_ns", NULL, WEFT_CELL_TIME },
  { "oneway", N_ ("One-Way"), WEFT_CELL_BOOLEAN },
  { "name", N_ ("Call"), WEFT_CELL_TEXT },
  { "duration_ns", N_ ("Duration"), WEFT_CELL_DURATION, .leads = TRUE },
  { "queued_ns", N_ ("No Free Thread"), WEFT_CELL_DURATION },
  { "client", N_ ("Client"), WEFT_CELL_TEXT },
  { "server", N_ ("Server"), WEFT_CELL_TEXT },
  { "server_pid", NULL, WEFT_CELL_ID },
  { "code", N_ ("Code"), WEFT_CELL_ID },
};

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftTrace *trace = cursor->trace;
  const WeftBinderCall *call = weft_cursor_next_slice_row (cursor, &weft_binder_domain);

  if (call == NULL)
    return FALSE;

  (row++)->number = call->id;
  (row++)->number = weft_trace_get_tid (trace, call->row.thread);
  (row++)->number = weft_trace_get_tid (trace, call->server);
  (row++)->number = call->row.range.start;
  (row++)->number = call->has_end ? call->row.range.end : WEFT_UNKNOWN;
  (row++)->number = call->serving.start;
  (row++)->number = call->serving.end;
  (row++)->number = call->is_oneway;
  (row++)->text = weft_trace_get_string (trace, call->name);
  (row++)->number = call->has_end ? weft_range_length (call->row.range) : WEFT_UNKNOWN;
  (row++)->number = call->server == WEFT_NO_THREAD
                        ? WEFT_UNKNOWN
                        : MAX (call->queued_until - call->row.range.start, 0);
  (row++)->text = weft_cursor_name_thread (cursor, call->row.thread);
  (row++)->text = weft_cursor_name_thread (cursor, call->server);
  (row++)->number = call->server_pid;
  row->number = call->code;
  return TRUE;
}

static const char *
get_caveat (const WeftTrace *trace)
{
  return weft_trace_has_event (trace, "binder_transaction")
             ? NULL
             : _ ("The trace has no binder_transaction events");
}

const WeftTable weft_binder_table = {
  "binder", N_ ("Each binder call, who served it, and how long it took"),
  columns,  G_N_ELEMENTS (columns),
  next,     .get_caveat = get_caveat,
};
