/* SPDX-License-Identifier: MIT */

#include "import/decode/weft-named-events.h"

#include "model/weft-events.h"

#include <gio/gio.h>

#define EVENTS_BETWEEN_CHECKS 1024

/* Of those that have not ended. NULL if there is none. */
static WeftEventIter *
find_earliest (GArray *iters)
{
  WeftEventIter *earliest = NULL;

  for (guint i = 0; i < iters->len; i++)
    if (earliest == NULL || g_array_index (iters, WeftEventIter, i).index < earliest->index)
      earliest = &g_array_index (iters, WeftEventIter, i);
  return earliest;
}

void
weft_scope_read_events (WeftScope *self, const WeftDecoder *decoder, gpointer state)
{
  g_autoptr (GArray) iters = g_array_new (FALSE, FALSE, sizeof (WeftEventIter));
  g_autoptr (WeftFieldList) fields = weft_field_list_new ();
  g_autoptr (GError) error = NULL;
  WeftEventIter *iter;
  WeftRecord record;

  g_return_if_fail (self != NULL);
  g_return_if_fail (decoder != NULL);

  WEFT_FOREACH (name, decoder->events)
    {
      WeftEventIter first = weft_event_iter (
          self->trace, weft_trace_find_event_type (self->trace, name), WEFT_RANGE_ALL);

      if (weft_event_iter_next (&first))
        g_array_append_val (iters, first);
    }

  for (guint n = 0; (iter = find_earliest (iters)) != NULL
                    && (n % EVENTS_BETWEEN_CHECKS != 0 || weft_scope_make_room (self))
                    && weft_field_list_read (fields, self->trace, &iter->event, &error);
       n++)
    {
      const WeftEvent *event = &iter->event;

      record = (WeftRecord){ event->time, .cpu = (guint16) event->cpu, .context = event->context };
      self->record = &record;
      self->event = iter->index;
      self->cpu = event->cpu != WEFT_NO_CPU ? &self->cpus[event->cpu] : NULL;
      self->writer = weft_thread_id_is_real (event->thread)
                         ? self->threads.threads->pdata[event->thread]
                         : NULL;
      decoder->read_event (state, self, weft_trace_get_event_type_name (self->trace, event->type),
                           fields);
      if (!weft_event_iter_next (iter))
        g_array_remove_index (iters, (guint) (iter - (WeftEventIter *) iters->data));
    }

  self->record = NULL;
  if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    weft_trace_add_problem (
        self->trace, &(WeftProblem){ WEFT_PROBLEM_UNREADABLE_EVENT, .detail = error->message });
}
