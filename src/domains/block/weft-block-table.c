/* SPDX-License-Identifier: MIT */

#include "domains/block/weft-block-domain.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

#define SECTOR_SIZE 512
#define EXACT_COLUMN 12

static const WeftTableColumn columns[] = {
  { "device", N_ ("Device"), WEFT_CELL_TEXT },
  { "operation", N_ ("Operation"), WEFT_CELL_TEXT },
  { "start_ns", N_ ("Start"), WEFT_CELL_TIME },
  { "end_ns", NULL, WEFT_CELL_TIME },
  { "latency_ns", N_ ("Latency"), WEFT_CELL_DURATION, EXACT_COLUMN },
  { "queued_ns", N_ ("Queued"), WEFT_CELL_DURATION },
  { "bytes", N_ ("Bytes"), WEFT_CELL_COUNT },
  { "sector", N_ ("Sector"), WEFT_CELL_ID },
  { "rwbs", NULL, WEFT_CELL_TEXT },
  { "tid", NULL, WEFT_CELL_ID },
  { "name", N_ ("Thread"), WEFT_CELL_TEXT },
  { "error", N_ ("Error"), WEFT_CELL_ID },
  [EXACT_COLUMN] = { "exact", NULL, WEFT_CELL_BOOLEAN },
};

static gint64
subtract (gint64 later, gint64 earlier)
{
  return later != WEFT_UNKNOWN && earlier != WEFT_UNKNOWN ? later - earlier : WEFT_UNKNOWN;
}

static const WeftBlockRequest *
next_request (WeftCursor *cursor)
{
  while (cursor->position < weft_block_count_requests (cursor->trace))
    {
      const WeftBlockRequest *request = weft_block_get_request (cursor->trace, cursor->position++);

      if (weft_range_overlaps (
              (WeftRange){ request->issued, MAX (request->completed, request->issued) },
              cursor->filter->range)
          && weft_filter_matches_thread (cursor->filter, cursor->trace, request->thread))
        return request;
    }
  return NULL;
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftTrace *trace = cursor->trace;
  const WeftBlockRequest *request = next_request (cursor);

  if (request == NULL)
    return FALSE;

  cursor->subject = (WeftSubject){ WEFT_SUBJECT_NONE };
  if (request->lane != WEFT_NO_LANE
      && weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_LANE, request->lane }, request->issued,
                         &cursor->span))
    cursor->subject = weft_subject_of_span (&cursor->span);

  (row++)->text = weft_cursor_keep (cursor, weft_block_dup_device_name (trace, request->device));
  (row++)->text = weft_block_request_get_operation (request);
  (row++)->number = request->issued;
  (row++)->number = request->completed;
  (row++)->number = subtract (request->completed, request->issued);
  (row++)->number = subtract (request->issued, request->inserted);
  (row++)->number = request->n_sectors >= 0 && request->n_sectors <= G_MAXUINT32
                        ? request->n_sectors * SECTOR_SIZE
                        : WEFT_UNKNOWN;
  (row++)->number = request->n_sectors > 0 ? request->sector : WEFT_UNKNOWN;
  (row++)->text = request->rwbs;
  (row++)->number = weft_trace_get_tid (trace, request->thread);
  (row++)->text = weft_trace_get_thread_name (trace, request->thread, WEFT_TIME_MAX);
  (row++)->number = request->error;
  row->number = weft_block_request_is_exact (request, trace);
  return TRUE;
}

static const char *
get_caveat (const WeftTrace *trace)
{
  return weft_trace_has_event (trace, "block_rq_issue")
             ? NULL
             : _ ("The trace has no block_rq_issue events");
}

const WeftTable weft_block_table = {
  "block", N_ ("Each request to a disk, and how long it took"),
  columns, G_N_ELEMENTS (columns),
  next,    .get_caveat = get_caveat,
};
