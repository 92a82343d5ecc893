/* SPDX-License-Identifier: MIT */

#include "export/weft-derived.h"

#include "analysis/weft-facts.h"
#include "import/common/weft-chrome-phases.h"
#include "model/weft-task.h"

#include <glib/gi18n.h>

/* Markers past this many at once, of one kind, are left out. */
#define MAX_MARKER_LANES 64

static void
collect_cb (const WeftMarker *marker, gpointer markers)
{
  g_array_append_vals (markers, marker, 1);
}

static gboolean
is_wanted (const WeftOutput *out, const WeftMarker *marker)
{
  return weft_range_overlaps (marker->range, out->range)
         && (marker->victim == WEFT_NO_THREAD
                 ? weft_output_has_cpu_rows (out)
                 : weft_filter_matches_thread (out->filter, out->trace, marker->victim));
}

static gboolean
visit_markers (const WeftOutput *out, const WeftMarkerKind *kind, WeftDerivedFunc func,
               gpointer data, GError **error)
{
  g_autoptr (GArray) markers = g_array_new (FALSE, FALSE, sizeof (WeftMarker));
  gint64 busy_until[MAX_MARKER_LANES] = { 0 };

  weft_markers_query (out->conversion->markers, WEFT_KIND (kind), out->range, WEFT_EVERY_MARKER,
                      collect_cb, markers);
  for (guint i = 0; i < markers->len; i++)
    {
      const WeftMarker *marker = &g_array_index (markers, WeftMarker, i);
      WeftRange range = weft_range_intersect (marker->range, out->range);
      g_autofree char *sentence = NULL, *label = NULL;
      guint lane = 0;

      if (g_cancellable_set_error_if_cancelled (out->conversion->cancellable, error))
        return FALSE;

      while (lane < MAX_MARKER_LANES && busy_until[lane] > range.start)
        lane++;
      if (!is_wanted (out, marker))
        continue;
      if (lane == MAX_MARKER_LANES)
        {
          out->conversion->omissions |= WEFT_OMITS_MARKERS;
          continue;
        }

      busy_until[lane] = range.end;
      sentence = weft_marker_dup_sentence (marker, out->trace);
      label = weft_marker_dup_label (marker, out->trace);
      if (!func (
              &(WeftDerivedSlice){
                  (guint64) (weft_marker_kind_get_index (kind) * MAX_MARKER_LANES + lane) << 32
                      | G_MAXUINT32,
                  kind->name, WEFT_NO_PROCESS, range, label, sentence, WEFT_DERIVED_CATEGORY },
              data, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
visit_task (const WeftOutput *out, WeftThreadId task, WeftDerivedFunc func, gpointer data,
            GError **error)
{
  g_autofree char *title = weft_dup_thread_title (out->trace, task);
  WeftSpan span;

  for (guint64 i = 0; weft_span_get (out->trace, (WeftTrackId){ WEFT_TRACK_THREAD, task }, i, &span)
                      && span.range.start <= out->range.end;)
    {
      g_autofree char *worker =
          weft_task_state_is_run (span.state)
              ? weft_dup_thread_title (out->trace, span.value.of_task_run.worker)
              : NULL;

      i = weft_task_span_widen (out->trace, &span);
      if (span.state != WEFT_STATE_UNKNOWN && weft_range_overlaps (span.range, out->range)
          && !func (&(WeftDerivedSlice){ task, title,
                                         weft_trace_get_thread_process (out->trace, task),
                                         weft_range_intersect (span.range, out->range),
                                         weft_task_state_get_name (span.state),
                                         span.state == WEFT_STATE_BLOCKED ? weft_trace_get_string (
                                             out->trace, span.value.of_blocked.reason)
                                                                          : worker,
                                         WEFT_DERIVED_CATEGORY },
                    data, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
weft_output_visit_derived (const WeftOutput *out, WeftDerivedFunc func, gpointer data,
                           GError **error)
{
  WeftMarkerKinds kinds = { .without = out->conversion->with_notes ? 0 : WEFT_MARKERS_FROM_NOTES };

  if (weft_trace_is_partial (out->trace)
      && !func (&(WeftDerivedSlice){ G_MAXUINT64, "problems", WEFT_NO_PROCESS, out->range,
                                     _ ("The trace could be read only in part"), NULL,
                                     WEFT_PARTIAL_CATEGORY },
                data, error))
    return FALSE;

  WEFT_FOREACH (kind, weft_registry.marker_kinds)
    if (weft_marker_kinds_have (kinds, kind) && !visit_markers (out, kind, func, data, error))
      return FALSE;

  for (WeftThreadId task = 0; task < weft_trace_count_threads (out->trace); task++)
    if (weft_trace_get_task (out->trace, task) != NULL
        && weft_filter_matches_thread (out->filter, out->trace, task)
        && !visit_task (out, task, func, data, error))
      return FALSE;
  return TRUE;
}
