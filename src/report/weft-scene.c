/* SPDX-License-Identifier: MIT */

#include "report/weft-scene.h"

#include "timeline/weft-incident-view.h"
#include "timeline/weft-navigation.h"
#include "timeline/weft-why-question.h"

#define MOST_CHAIN_ROWS 4
/* A share with less than this part of the time is no part of the answer. */
#define LEAST_MAIN_SHARE 20
/* A point is shown with so much time on each side. */
#define POINT_SURROUNDINGS (5 * WEFT_MS)

static WeftScene *
scene_new (WeftTrace *trace)
{
  return g_memdup2 (&(WeftScene){ { weft_trace_ref (trace) }, weft_row_options_new () },
                    sizeof (WeftScene));
}

static void
gather_thread (WeftScene *self, WeftThreadId thread)
{
  g_array_append_vals (self->rows->chain, &(WeftTrackId){ WEFT_TRACK_THREAD, thread }, 1);
}

static void
gather (WeftScene *self, const GArray *threads)
{
  for (guint i = 0; i < threads->len; i++)
    gather_thread (self, g_array_index (threads, WeftThreadId, i));
}

static WeftWhy *
explain_selection (const WeftView *view, GCancellable *cancellable)
{
  g_auto (WeftWhyQuestion) question = weft_view_dup_why_question (view);

  return weft_why_question_answer (&question, cancellable);
}

WeftScene *
weft_scene_new_for_incident (WeftTrace *trace, const WeftIncident *incident)
{
  WeftScene *self = scene_new (trace);
  g_autoptr (GArray) threads = weft_incident_list_threads (incident, MOST_CHAIN_ROWS);

  self->incident = incident;
  self->view.why = incident->why != NULL ? weft_why_ref (incident->why) : NULL;
  weft_view_select_incident (&self->view, incident);
  weft_view_fit_incident (&self->view, incident);
  gather (self, threads);
  return self;
}

WeftScene *
weft_scene_new_for_range (WeftTrace *trace, WeftThreadId thread, WeftRange range,
                          GCancellable *cancellable)
{
  WeftScene *self = scene_new (trace);
  g_autoptr (GArray) threads = NULL;

  range = weft_range_intersect (range, weft_trace_get_range (trace));
  weft_view_select_work (&self->view, &(WeftWork){ range, thread });
  weft_view_fit (&self->view, range.start < range.end
                                  ? range
                                  : (WeftRange){ range.start - POINT_SURROUNDINGS,
                                                 range.end + POINT_SURROUNDINGS });

  self->view.why = explain_selection (&self->view, cancellable);
  if (self->view.why != NULL)
    {
      threads = weft_why_list_threads (self->view.why, MOST_CHAIN_ROWS);
      gather (self, threads);
    }
  else if (weft_thread_id_is_real (thread))
    gather_thread (self, thread);
  return self;
}

WeftScene *
weft_scene_new_for_view (const WeftView *view, const WeftRowOptions *rows,
                         const WeftIncident *incident, GCancellable *cancellable)
{
  WeftScene self = { weft_view_copy_without_rows (view), weft_row_options_copy (rows), incident,
                     .is_as_seen = TRUE };

  g_clear_pointer (&self.view.why, weft_why_unref);
  if (incident == NULL)
    self.view.why = explain_selection (view, cancellable);
  else if (incident->why != NULL)
    self.view.why = weft_why_ref (incident->why);
  return g_memdup2 (&self, sizeof self);
}

void
weft_scene_free (WeftScene *self)
{
  weft_view_clear (&self->view);
  weft_row_options_free (self->rows);
  g_free (self);
}

WeftRange
weft_scene_get_range (const WeftScene *self)
{
  WeftRange range;

  return weft_view_get_selected_range (&self->view, &range) ? range
                                                            : weft_view_get_range (&self->view);
}

guint
weft_scene_count_main_shares (const WeftScene *self)
{
  const WeftWhy *why = self->view.why;
  guint n = 0;

  while (why != NULL && n < why->shares->len
         && (n == 0
             || g_array_index (why->shares, WeftShare, n).time
                    >= weft_range_length (why->range) / LEAST_MAIN_SHARE))
    n++;
  return n;
}

static void
add_thread (GHashTable *threads, WeftThreadId thread)
{
  if (weft_thread_id_is_real (thread))
    g_hash_table_add (threads, GUINT_TO_POINTER (thread));
}

void
weft_scene_add_involved (const WeftScene *self, GHashTable *threads)
{
  add_thread (threads, weft_view_get_selected_thread (&self->view));
  if (self->incident != NULL)
    {
      add_thread (threads, self->incident->harm.work.thread);
      add_thread (threads,
                  weft_trace_get_main_thread (self->view.trace, self->incident->harm.process));
      add_thread (threads, self->incident->delay.thread);
      add_thread (threads, self->incident->delay.culprit);
      if (self->incident->load.busy > 0)
        add_thread (threads, self->incident->load.top);
    }

  for (guint i = 0; i < weft_scene_count_main_shares (self); i++)
    {
      const WeftReason *reason = &g_array_index (self->view.why->shares, WeftShare, i).reason;

      add_thread (threads, reason->thread);
      add_thread (threads, reason->culprit);
      for (const WeftWaitLink *wait = reason->wait; wait != NULL; wait = wait->outer)
        add_thread (threads, wait->holder);
    }

  for (guint i = 0; i < self->rows->pinned->len; i++)
    if (g_array_index (self->rows->pinned, WeftTrackId, i).type == WEFT_TRACK_THREAD)
      add_thread (threads, g_array_index (self->rows->pinned, WeftTrackId, i).index);
}

gboolean
weft_scene_has_bookmark (const WeftScene *scene, const WeftBookmark *bookmark)
{
  WeftRange range = weft_scene_get_range (scene);
  WeftThreadId thread = weft_bookmark_find_row (bookmark, scene->view.trace);
  g_autoptr (GHashTable) involved = g_hash_table_new (NULL, NULL);

  if (!weft_range_overlaps (range, bookmark->range))
    return FALSE;
  weft_scene_add_involved (scene, involved);
  return thread == WEFT_NO_THREAD || scene->view.why == NULL
         || g_hash_table_contains (involved, GUINT_TO_POINTER (thread));
}

WeftAliases *
weft_scene_dup_aliases (const WeftScene *self)
{
  g_autoptr (GHashTable) involved = g_hash_table_new (NULL, NULL);

  weft_scene_add_involved (self, involved);
  return weft_aliases_new (self->view.trace, involved, NULL);
}
