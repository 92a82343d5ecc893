/* SPDX-License-Identifier: MIT */

/* Which rows the graph has: the filter, pins, folds and the chain of Why. */

#include "analysis/weft-thread-pattern.h"
#include "document/weft-document-private.h"
#include "timeline/weft-incident-view.h"

#include <glib/gi18n.h>

/* Rows are put in order again this often while the trace grows. */
#define ROWS_INTERVAL (500 * G_TIME_SPAN_MILLISECOND)
#define MOST_CHAIN_ROWS 10
#define MOST_CHAIN_CPUS 2
/* A CPU for which the chain waited less than this share of the time is left where it is. */
#define CHAIN_CPU_SHARE 10

typedef struct
{
  WeftTrace *trace;
  WeftRowOptions *options;
  WeftRows *rows;
} RowsJob;

static gboolean
has_track (const WeftSelection *selection)
{
  return selection->kind == WEFT_SELECTION_SPAN || selection->kind == WEFT_SELECTION_TRACK
         || selection->has_track;
}

static void
take_view (WeftRowOptions *options, const WeftView *view, const WeftTrace *trace)
{
  options->shown = view->trace == trace ? weft_view_get_range (view) : WEFT_RANGE_ALL;
  options->selected = view->trace == trace && has_track (&view->selection)
                          ? view->selection.track
                          : (WeftTrackId){ WEFT_N_TRACK_TYPES };
}

static gpointer
prepare_rows (gpointer owner)
{
  WeftDocument *self = owner;

  if (self->rows.trace == NULL)
    return NULL;
  take_view (self->rows.options, &self->view, self->rows.trace);
  return g_memdup2 (
      &(RowsJob){ weft_trace_ref (self->rows.trace), weft_row_options_copy (self->rows.options) },
      sizeof (RowsJob));
}

static void
make_rows (gpointer data, GCancellable *cancellable)
{
  RowsJob *job = data;

  job->rows = weft_rows_new (job->trace, job->options, &WEFT_FILTER_ALL);
}

static gboolean
sees_selected_row (const WeftView *view)
{
  const WeftRow *row = weft_view_get_selected_row (view);

  return row != NULL
         && weft_view_find_row (view, weft_view_get_row_y (view, row) + row->height / 2.0) == row;
}

static void
set_rows (WeftView *view, WeftRows *rows, gboolean keeps_selection)
{
  gboolean was_seen = keeps_selection && sees_selected_row (view);

  weft_view_set_rows (view, rows);
  if (was_seen && weft_view_get_selected_row (view) != NULL)
    weft_view_reveal_row (view, weft_view_get_selected_row (view));
}

static void
apply_pending_scroll (WeftView *view, const WeftPendingScroll *pending)
{
  /* Many CPUs would hide what the filter found. */
  if (pending->show_matches && view->rows->threads_y > view->height / 2)
    weft_view_set_scroll (view, view->rows->threads_y - weft_view_get_fixed_height (view));
  if (pending->scroll >= 0)
    weft_view_set_scroll (view, pending->scroll);
  if (pending->show_chain)
    weft_view_reveal_chain (view);
  if (pending->reveal_selection)
    weft_view_reveal_selection (view);
}

static void
apply_rows (gpointer owner, gpointer data, gboolean outdated)
{
  WeftDocument *self = owner;
  RowsJob *job = data;

  g_assert (job->trace == self->rows.trace);

  if (job->rows->error != NULL && self->rows.options->split_interrupts)
    {
      weft_document_report (self, _ ("The interrupts cannot be given rows"), job->rows->error);
      g_object_set (self, "split-interrupts", FALSE, NULL);
    }

  if (job->trace != self->view.trace)
    {
      WeftRange range = self->view.zoomed ? self->view.range : WEFT_RANGE_ALL;

      weft_view_reset (&self->view, job->trace, g_steal_pointer (&job->rows));
      weft_view_set_range (&self->view, range);
      weft_document_follow_trace (self);
      weft_document_selection_changed (self);
      return;
    }

  set_rows (&self->view, g_steal_pointer (&job->rows), self->rows.pending.keep_selection);
  apply_pending_scroll (&self->view, &self->rows.pending);
  if (!outdated)
    self->rows.pending = (WeftPendingScroll){ .scroll = -1 };
  weft_document_view_changed (self);
}

static void
rows_job_free (gpointer data)
{
  RowsJob *job = data;

  g_clear_pointer (&job->rows, weft_rows_free);
  weft_row_options_free (job->options);
  weft_trace_unref (job->trace);
  g_free (job);
}

void
weft_document_init_rows (WeftDocument *self)
{
  static const WeftRefresherFuncs funcs = { prepare_rows, make_rows, apply_rows, rows_job_free };

  self->rows.options = weft_row_options_new ();
  self->rows.pending.scroll = -1;
  weft_refresher_init (&self->rows.refresher, &funcs, self);
}

void
weft_document_queue_rows (WeftDocument *self)
{
  weft_refresher_queue (&self->rows.refresher);
}

void
weft_document_make_rows_sync (WeftDocument *self, const WeftFilter *filter)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));
  g_return_if_fail (self->loaded != NULL);

  weft_view_reset (&self->view, self->loaded,
                   weft_rows_new (self->loaded, self->rows.options, filter));
  weft_document_selection_changed (self);
}

const WeftRowOptions *
weft_document_get_row_options (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return self->rows.options;
}

void
weft_document_set_row_trace (WeftDocument *self, WeftTrace *trace, gboolean growing)
{
  if (trace != self->rows.trace)
    {
      /* These name things by their indices in the old trace. */
      g_array_set_size (self->rows.options->pinned, 0);
      g_array_set_size (self->rows.options->chain, 0);
      g_array_set_size (self->rows.options->toggled, 0);
      weft_refresher_stop (&self->rows.refresher);
      weft_set_trace (&self->rows.trace, trace);
      self->rows.next_time = 0;
    }

  if (!growing || g_get_monotonic_time () >= self->rows.next_time)
    {
      self->rows.next_time = g_get_monotonic_time () + ROWS_INTERVAL;
      weft_document_queue_rows (self);
    }
  weft_document_view_changed (self);
}

void
weft_document_toggle_pin (WeftDocument *self, WeftTrackId track)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  if (self->view.trace != self->rows.trace)
    return;
  track = weft_track_get_pinnable (self->rows.trace, track);
  weft_row_options_toggle_pin (self->rows.options, track);
  weft_document_queue_rows (self);
  g_signal_emit_by_name (self, "pin-toggled", &track,
                         weft_row_options_is_pinned (self->rows.options, track));
}

void
weft_document_add_pins (WeftDocument *self, const WeftTrace *trace, const GArray *tracks)
{
  if (trace != self->rows.trace || tracks->len == 0)
    return;
  for (guint i = 0; i < tracks->len; i++)
    if (!weft_row_options_is_pinned (self->rows.options, g_array_index (tracks, WeftTrackId, i)))
      weft_row_options_toggle_pin (self->rows.options, g_array_index (tracks, WeftTrackId, i));
  weft_document_queue_rows (self);
}

void
weft_document_set_place (WeftDocument *self, WeftRange range, int scroll)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  weft_view_set_range (&self->view, range);
  self->rows.pending.scroll = scroll;
  weft_document_queue_rows (self);
  weft_document_view_changed (self);
}

void
weft_document_pin (WeftDocument *self, WeftTrackId track)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  if (!weft_row_options_is_pinned (self->rows.options, track))
    weft_document_toggle_pin (self, track);
  weft_view_set_scroll (&self->view, 0);
}

void
weft_document_toggle_fold (WeftDocument *self, WeftGroupId group)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  weft_row_options_toggle_fold (self->rows.options, group);
  weft_document_queue_rows (self);
}

static void
unfold (WeftDocument *self, WeftGroupId group)
{
  if (weft_row_options_is_folded (self->rows.options, group))
    weft_document_toggle_fold (self, group);
}

void
weft_document_reveal_selection (WeftDocument *self)
{
  WeftTrackId track = self->view.selection.track;
  if (has_track (&self->view.selection) && weft_view_get_selected_row (&self->view) == NULL)
    {
      g_autoptr (WeftThreadPattern) pattern = weft_thread_pattern_new (self->rows.options->search);
      WeftTrackId owner = weft_track_get_pinnable (self->view.trace, track);
      WeftGroupId group =
          weft_rows_get_group (self->view.rows, self->rows.options, self->view.trace, track);

      self->rows.pending.reveal_selection = TRUE;
      if (self->rows.options->hide_empty)
        weft_document_queue_rows (self);
      unfold (self, group);
      if (weft_group_get_process (group) != WEFT_NO_PROCESS)
        unfold (self, weft_group_get_process (group));
      if (track.type == WEFT_TRACK_LANE && self->rows.options->hide_slices
          && !weft_row_options_is_pinned (self->rows.options, track))
        g_object_set (self, "hide-slices", FALSE, NULL);
      if (group != WEFT_GROUP_PINNED && group != WEFT_GROUP_CHAIN && owner.type == WEFT_TRACK_THREAD
          && !weft_thread_pattern_matches (pattern, self->view.trace, owner.index))
        {
          g_object_set (self, "search", "", NULL);
          weft_document_notice (self, _ ("The filter was cleared to show this thread"));
        }
    }
  weft_view_reveal_selection (&self->view);
  weft_document_selection_changed (self);
}

/* Among many CPUs, those that were waited for would be far from the chain or out of sight. */
static void
gather_cpus (WeftRowOptions *options, const WeftWhy *why)
{
  for (guint i = 0; i < why->shares->len && options->chain->len < MOST_CHAIN_CPUS; i++)
    {
      const WeftShare *share = &g_array_index (why->shares, WeftShare, i);
      WeftTrackId cpu = { WEFT_TRACK_CPU, share->reason.cpu };

      if (i > 0 && share->time < weft_range_length (why->range) / CHAIN_CPU_SHARE)
        break;
      if (cpu.index < weft_trace_count_cpus (why->trace) && share->reason.cause != WEFT_CAUSE_RAN
          && !weft_row_options_has_moved (options, cpu))
        g_array_append_val (options->chain, cpu);
    }
}

static void
show_gathered (WeftDocument *self, gboolean scrolls)
{
  if (weft_row_options_is_folded (self->rows.options, WEFT_GROUP_CHAIN))
    weft_row_options_toggle_fold (self->rows.options, WEFT_GROUP_CHAIN);
  self->rows.pending.show_chain = scrolls;
  weft_document_queue_rows (self);
}

void
weft_document_gather_tracks (WeftDocument *self, const GArray *tracks)
{
  g_array_set_size (self->rows.options->chain, 0);
  g_array_append_vals (self->rows.options->chain, tracks->data, tracks->len);
  show_gathered (self, TRUE);
}

/* Each may be NULL. */
static void
gather (WeftDocument *self, const GArray *threads, const WeftWhy *why)
{
  if (threads == NULL && self->rows.options->chain->len == 0)
    return;
  g_array_set_size (self->rows.options->chain, 0);
  if (threads != NULL && why != NULL)
    gather_cpus (self->rows.options, why);
  for (guint i = 0; threads != NULL && i < threads->len; i++)
    g_array_append_vals (
        self->rows.options->chain,
        &(WeftTrackId){ WEFT_TRACK_THREAD, g_array_index (threads, WeftThreadId, i) }, 1);
  show_gathered (self, threads != NULL);
}

void
weft_document_gather_chain (WeftDocument *self, const WeftWhy *why)
{
  g_autoptr (GArray) threads = NULL;

  g_return_if_fail (WEFT_IS_DOCUMENT (self));

  threads = why != NULL && why->trace == self->rows.trace
                ? weft_why_list_threads (why, MOST_CHAIN_ROWS)
                : NULL;
  gather (self, threads, why);
}

void
weft_document_gather_story (WeftDocument *self, const WeftIncident *incident)
{
  g_autoptr (GArray) threads = weft_incident_list_threads (incident, MOST_CHAIN_ROWS);
  self->rows.pending.reveal_selection = FALSE;
  if (self->view.trace == self->rows.trace)
    gather (self, threads, incident->why);
}
