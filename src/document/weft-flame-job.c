/* SPDX-License-Identifier: MIT */

#include "document/weft-flame-job.h"

#include "analysis/incidents/weft-late-work.h"
#include "base/weft-error.h"
#include "model/weft-sample.h"
#include "timeline/weft-navigation.h"

#include <glib/gi18n.h>

WeftFlameJob *
weft_flame_job_new (WeftDocument *document, WeftFlameMode mode, const char *event, WeftTrace *other)
{
  g_return_val_if_fail (weft_document_get_loaded_trace (document) != NULL, NULL);

  return g_memdup2 (
      &(WeftFlameJob){ weft_view_copy_without_rows (weft_document_get_view (document)),
                       g_strdup (weft_document_get_row_options (document)->search), mode,
                       g_strdup (event), other != NULL ? weft_trace_ref (other) : NULL,
                       weft_document_get_selected_incident (document) },
      sizeof (WeftFlameJob));
}

/* A frame passes from thread to thread. NULL unless a slice of some thread's is selected. */
static GArray *
list_slice_parts (const WeftView *view)
{
  g_autoptr (GArray) parts = weft_flame_parts_new ();
  WeftSpan span;

  if (weft_view_get_selected_span (view, &span) && span.track.type == WEFT_TRACK_LANE
      && span.range.start < span.range.end)
    {
      WeftWork work = weft_work_of_slice (view->trace, &span);

      weft_work_add_flame_parts (&work, view->trace, 1, parts);
    }
  return parts->len > 0 ? g_steal_pointer (&parts) : NULL;
}

static void
compare_late_work (WeftFlameJob *self, const WeftFilter *filter, GCancellable *cancellable)
{
  const WeftIncidents *incidents =
      self->view.incidents != NULL ? self->view.incidents->incidents : NULL;
  g_auto (WeftLateWork) work = { 0 };

  if (incidents == NULL)
    {
      weft_fail (&self->error, WEFT_ERROR_UNUSABLE, _ ("Late work has not been found yet"));
      return;
    }
  if (self->incident != NULL
          ? !weft_late_work_init_for_incident (&work, incidents, self->incident, &self->error)
          : !weft_late_work_init (&work, incidents, filter, &self->error))
    return;

  g_free (self->caption);
  self->caption = weft_late_work_dup_outline (&work);
  self->flame = weft_flame_new (&(WeftFlameSource){ self->view.trace, .parts = work.late },
                                &(WeftFlameSource){ self->view.trace, .parts = work.normal },
                                WEFT_FLAME_ALL_TIME, self->event, cancellable, &self->error);
}

void
weft_flame_job_run (WeftFlameJob *self, GCancellable *cancellable)
{
  WeftTrace *trace = self->view.trace;
  g_autoptr (WeftSubset) subset = weft_subset_new (&self->view, self->search, TRUE);
  g_auto (WeftFilter) filter = weft_subset_dup_filter (subset);
  g_autoptr (GArray) parts = list_slice_parts (&self->view);

  self->caption = weft_subset_dup_caption (subset);
  if (self->mode != WEFT_FLAME_MODE_DIFFERENCE)
    self->flame = weft_flame_new (
        &(WeftFlameSource){ trace, &filter, parts, self->may_prune }, NULL,
        self->mode == WEFT_FLAME_MODE_ON_CPU ? WEFT_FLAME_ON_CPU : WEFT_FLAME_OFF_CPU, self->event,
        cancellable, &self->error);
  else if (self->other == NULL)
    compare_late_work (self, &filter, cancellable);
  else
    {
      g_auto (WeftFilter) like = weft_filter_match_names (&filter, trace, self->other);

      self->flame = weft_flame_new (
          &(WeftFlameSource){ trace, &filter }, &(WeftFlameSource){ self->other, &like },
          weft_trace_count_samples (trace) > 0 ? WEFT_FLAME_ON_CPU : WEFT_FLAME_OFF_CPU,
          self->event, cancellable, &self->error);
    }
}

void
weft_flame_job_free (WeftFlameJob *self)
{
  g_clear_pointer (&self->flame, weft_flame_unref);
  g_clear_error (&self->error);
  g_free (self->caption);
  weft_set_trace (&self->other, NULL);
  g_free (self->event);
  g_free (self->search);
  weft_view_clear (&self->view);
  g_free (self);
}
