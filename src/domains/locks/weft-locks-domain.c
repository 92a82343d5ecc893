/* SPDX-License-Identifier: MIT */

#include "domains/locks/weft-locks-domain.h"

#include "analysis/weft-facts.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftWaitKind lock_wait = { "lock", N_ ("%s waited for the %s, held by %s"),
                                        N_ ("%s waited for the %s") };

const WeftLaneKindInfo weft_lock_slices = { "lock", WEFT_SLICES_ARE_DERIVED, .wait = &lock_wait };

const char *
weft_lock_kind_get_name (WeftLockKind kind)
{
  static const char *const names[] = {
    [WEFT_LOCK_MONITOR] = "monitor",   [WEFT_LOCK_FUTEX] = "futex",
    [WEFT_LOCK_MUTEX] = "mutex",       [WEFT_LOCK_RWSEM] = "rwsem",
    [WEFT_LOCK_SPINLOCK] = "spinlock", [WEFT_LOCK_RTMUTEX] = "rtmutex",
  };

  return names[kind];
}

static const WeftTableColumn columns[] = {
  { "tid", NULL, WEFT_CELL_ID },
  { "start_ns", N_ ("Start"), WEFT_CELL_TIME },
  { "end_ns", NULL, WEFT_CELL_TIME },
  { "kind", N_ ("Kind"), WEFT_CELL_TEXT },
  { "name", N_ ("Lock"), WEFT_CELL_TEXT },
  { "owner_tid", NULL, WEFT_CELL_ID },
  { "duration_ns", N_ ("Duration"), WEFT_CELL_DURATION, .leads = TRUE },
  { "thread", N_ ("Thread"), WEFT_CELL_TEXT },
  { "owner", N_ ("Owner"), WEFT_CELL_TEXT },
  { "method", N_ ("Waiting In"), WEFT_CELL_TEXT },
};

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftLockWait *wait = weft_cursor_next_slice_row (cursor, &weft_locks_domain);

  if (wait == NULL)
    return FALSE;

  (row++)->number = weft_trace_get_tid (cursor->trace, wait->row.thread);
  (row++)->number = wait->row.range.start;
  (row++)->number = wait->row.range.end;
  (row++)->text = weft_lock_kind_get_name (wait->kind);
  (row++)->text = weft_trace_get_string (cursor->trace, wait->name);
  (row++)->number = wait->owner_tid;
  (row++)->number = weft_range_length (wait->row.range);
  (row++)->text = weft_cursor_name_thread (cursor, wait->row.thread);
  (row++)->text = weft_cursor_name_thread (cursor, wait->owner);
  row->text = weft_trace_get_string (cursor->trace, wait->waiter_method);
  return TRUE;
}

static gboolean
has_waits (const WeftTrace *trace)
{
  return weft_slice_table_count (trace, &weft_locks_domain) > 0;
}

static const char *
get_caveat (const WeftTrace *trace)
{
  return has_waits (trace) ? NULL
                           : _ ("Waits for locks come from contention_begin, from futex calls, and "
                                "from Android’s category “dalvik”");
}

const WeftTable weft_locks_table = {
  "locks", N_ ("Each wait for a lock, and who held it"),
  columns, G_N_ELEMENTS (columns),
  next,    .get_caveat = get_caveat,
};

static WeftFacts *
facts_of_span (const WeftTrace *trace, const WeftSpan *span)
{
  const WeftLockWait *wait = weft_slice_table_find (trace, &weft_locks_domain, span);
  WeftFacts *facts;

  if (wait == NULL)
    return NULL;

  facts = weft_facts_of_lane_span (trace, span);
  weft_facts_take (facts, _ ("Thread"), weft_dup_thread_title (trace, wait->row.thread));
  weft_facts_take (facts, _ ("Lock held by"),
                   wait->owner != WEFT_NO_THREAD ? weft_dup_thread_title (trace, wait->owner)
                   : wait->owner_tid != WEFT_UNKNOWN
                       ? g_strdup (weft_number_format (weft_number_of (wait->owner_tid)).text)
                       : g_strdup (_ ("Unknown")));
  if (wait->waiter_method != 0)
    weft_facts_take (facts, _ ("Waiting in"),
                     weft_dup_printable (weft_trace_get_string (trace, wait->waiter_method)));
  return facts;
}

static const WeftPanePage page = { &weft_locks_table, N_ ("Locks"), "duration_ns" };
static const WeftPaneInfo pane = { "locks", N_ ("Locks"), has_waits,
                                   WEFT_LIST (WeftPanePage, &page) };

const WeftDomain weft_locks_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &weft_lock_decoder),
  .data_size = sizeof (WeftSliceTable),
  .lane_kinds = WEFT_LIST (WeftLaneKindInfo, &weft_lock_slices),
  .tables = WEFT_LIST (WeftTable, &weft_locks_table),
  .pane = &pane,
  .facts_of_span = facts_of_span,
};
