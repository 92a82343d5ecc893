/* SPDX-License-Identifier: MIT */

#include "document/weft-document-queues.h"

#include "document/weft-document-private.h"

#define MOST_IDLE_CPUS 4

typedef struct
{
  gint64 busy; /* the time in which it did not idle */
  guint cpu;
} Load;

static void
add_idle_cpus (GArray *tracks, const WeftTrace *trace, const WeftSpan *queued)
{
  g_autoptr (GArray) loads = g_array_new (FALSE, FALSE, sizeof (Load));

  for (guint cpu = 0; cpu < weft_trace_count_cpus (trace); cpu++)
    {
      WeftTrackView view = weft_trace_view_cpu (trace, cpu);
      gint64 idle = weft_state_track_sum (&view, queued->range).time[WEFT_STATE_SLEEPING];
      Load load = { weft_range_length (queued->range) - idle, cpu };

      if (idle > 0 && cpu != queued->cpu)
        g_array_append_val (loads, load);
    }
  g_array_sort (loads, weft_compare_times);
  for (guint i = 0; i < MIN (loads->len, MOST_IDLE_CPUS); i++)
    g_array_append_vals (tracks,
                         &(WeftTrackId){ WEFT_TRACK_CPU, g_array_index (loads, Load, i).cpu }, 1);
}

void
weft_document_show_queue (WeftDocument *self, const WeftSubject *subject)
{
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (WeftTrackId));
  WeftSpan queued;

  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  g_object_set (self, "nest-queues", TRUE, NULL);
  if (self->view.trace == self->rows.trace && subject->kind == WEFT_SUBJECT_SPAN
      && weft_span_get (self->view.trace, subject->track, subject->index, &queued))
    {
      if (queued.track.type == WEFT_TRACK_THREAD)
        g_array_append_val (tracks, queued.track);
      if (queued.cpu < weft_trace_count_cpus (self->view.trace))
        g_array_append_vals (tracks, &(WeftTrackId){ WEFT_TRACK_CPU, queued.cpu }, 1);
      add_idle_cpus (tracks, self->view.trace, &queued);
      weft_document_gather_tracks (self, tracks);
    }
  weft_document_show (self, subject);
}
