/* SPDX-License-Identifier: MIT */

#include "analysis/weft-arrivals.h"

#include "model/weft-schema.h"

struct _WeftArrivals
{
  const WeftTrace *trace;
  GHashTable *tids;
  GArray *waits; /* of WeftRange, by start. The file is read only for events within one */
  guint next_wait;
  gint64 waits_until;
  gboolean is_found;
};

static void
add_waits (WeftArrivals *self, WeftThreadId thread, WeftRange range)
{
  WeftTrackView view = weft_trace_view_thread (self->trace, thread);
  WeftRangeIter iter = weft_range_iter (&view, range, WEFT_RESOLUTION_ITEMS);
  gboolean was_waiting = FALSE;

  for (WeftPiece piece; weft_range_iter_next (&iter, &piece);)
    {
      WeftState state = (WeftStateValue){ piece.value }.state;

      if (weft_state_is_waiting (state))
        g_array_append_val (self->waits, piece.range);
      else if (state == WEFT_STATE_RUNNING && !was_waiting)
        g_array_append_vals (self->waits, &(WeftRange){ piece.range.start, piece.range.start }, 1);
      was_waiting = weft_state_is_waiting (state);
    }
}

WeftArrivals *
weft_arrivals_new (const WeftTrace *trace, const WeftFilter *filter)
{
  WeftArrivals *self = g_new (WeftArrivals, 1);

  *self = (WeftArrivals){ trace, g_hash_table_new (NULL, NULL),
                          g_array_new (FALSE, FALSE, sizeof (WeftRange)), .waits_until = -1 };
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (weft_trace_is_thread (trace, thread) && weft_filter_matches_thread (filter, trace, thread))
      {
        g_hash_table_add (self->tids, GINT_TO_POINTER (weft_trace_get_tid (trace, thread)));
        add_waits (self, thread, filter->range);
      }
  g_array_sort (self->waits, weft_compare_times);
  return self;
}

void
weft_arrivals_free (WeftArrivals *self)
{
  g_hash_table_unref (self->tids);
  g_array_unref (self->waits);
  g_free (self);
}

static gboolean
is_during_wait (WeftArrivals *self, gint64 time)
{
  const WeftRange *waits = (const WeftRange *) self->waits->data;

  for (; self->next_wait < self->waits->len && waits[self->next_wait].start <= time;
       self->next_wait++)
    self->waits_until = MAX (self->waits_until, waits[self->next_wait].end);
  return time <= self->waits_until;
}

static void
check_field_cb (const WeftField *field, gpointer data)
{
  WeftArrivals *self = data;

  WEFT_FOREACH (name, WEFT_LIST (char, "pid", "next_pid", "tid", "next_tid"))
    if (weft_text_is (field->name, name) && field->number.type == WEFT_NUMBER_WHOLE)
      self->is_found |= g_hash_table_contains (self->tids, GINT_TO_POINTER (field->number.whole));
}

gboolean
weft_arrivals_have (WeftArrivals *self, const WeftEvent *event, GError **error)
{
  self->is_found = FALSE;
  return is_during_wait (self, event->time)
         && g_str_has_prefix (weft_trace_get_event_type_name (self->trace, event->type), "sched_")
         && weft_event_visit_fields (self->trace, event,
                                     &(WeftFieldVisitor){ check_field_cb, NULL, self }, error)
         && self->is_found;
}
