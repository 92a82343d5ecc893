/* SPDX-License-Identifier: MIT */

#include "timeline/weft-subset.h"

#include "analysis/weft-facts.h"
#include "analysis/weft-thread-pattern.h"
#include "model/weft-time-display.h"
#include "timeline/weft-navigation.h"

#include <glib/gi18n.h>

static void
find_owner (WeftSubset *self, const WeftView *view)
{
  const WeftSelection *selection = &view->selection;
  WeftTrackId track;

  if (selection->kind == WEFT_SELECTION_HEADING && weft_group_is_process (selection->group))
    self->process = selection->group;
  if (selection->kind == WEFT_SELECTION_EVENT
      && weft_thread_id_is_real (weft_trace_get_event (view->trace, selection->index).thread))
    self->thread = weft_trace_get_event (view->trace, selection->index).thread;
  if (self->thread != WEFT_NO_THREAD
      || (selection->kind != WEFT_SELECTION_TRACK && selection->kind != WEFT_SELECTION_SPAN))
    return;

  track = weft_track_get_pinnable (view->trace, selection->track);
  if (track.type == WEFT_TRACK_CPU)
    self->cpu = track.index;
  else if (weft_group_is_process (weft_group_of_track (view->trace, track)))
    self->process = weft_group_of_track (view->trace, track);
}

WeftSubset *
weft_subset_new (const WeftView *view, const char *search, gboolean with_span)
{
  const WeftSelection *selection = &view->selection;
  WeftSubset *self;
  WeftRange range;

  g_return_val_if_fail (view->trace != NULL, NULL);

  self = g_atomic_rc_box_new (WeftSubset);
  *self = (WeftSubset){ weft_trace_ref (view->trace),
                        WEFT_RANGE_ALL,
                        weft_view_get_selected_thread (view),
                        WEFT_NO_PROCESS,
                        WEFT_NO_CPU,
                        .namesake = WEFT_NO_THREAD };
  find_owner (self, view);
  if (selection->kind == WEFT_SELECTION_HEADING && weft_group_is_name (selection->group))
    self->namesake = selection->group - WEFT_FIRST_NAME_GROUP;
  if (search != NULL && search[strspn (search, " ,")] != '\0')
    self->search = g_strdup (search);
  if ((with_span || selection->kind == WEFT_SELECTION_RANGE || selection->has_marker
       || selection->is_incident)
      && weft_view_get_selected_range (view, &range) && range.start < range.end)
    self->range = range;
  return self;
}

WeftSubset *
weft_subset_with_thread (const WeftSubset *self, WeftThreadId thread)
{
  WeftSubset *copy = g_atomic_rc_box_new (WeftSubset);

  *copy = *self;

  weft_trace_ref (copy->trace);
  copy->search = g_strdup (self->search);
  copy->thread = thread;
  if (thread != WEFT_NO_THREAD)
    copy->cpu = WEFT_NO_CPU;
  return copy;
}

WeftSubset *
weft_subset_ref (WeftSubset *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftSubset *self = data;

  g_free (self->search);
  weft_trace_unref (self->trace);
}

void
weft_subset_unref (WeftSubset *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

void
weft_set_subset (WeftSubset **holder, WeftSubset *subset)
{
  WeftSubset *old = *holder;

  *holder = subset != NULL ? weft_subset_ref (subset) : NULL;
  if (old != NULL)
    weft_subset_unref (old);
}

gboolean
weft_subset_equal (const WeftSubset *a, const WeftSubset *b)
{
  return a->trace == b->trace && a->range.start == b->range.start && a->range.end == b->range.end
         && a->thread == b->thread && a->process == b->process && a->cpu == b->cpu
         && a->namesake == b->namesake && g_strcmp0 (a->search, b->search) == 0;
}

gboolean
weft_subset_is_all (const WeftSubset *self)
{
  return weft_subset_equal (self, &(WeftSubset){ self->trace, WEFT_RANGE_ALL, WEFT_NO_THREAD,
                                                 WEFT_NO_PROCESS, WEFT_NO_CPU,
                                                 .namesake = WEFT_NO_THREAD });
}

static gboolean
is_in_name_group (const WeftTrace *trace, WeftThreadId thread, const char *wanted)
{
  g_autofree char *own = weft_dup_merged_name (trace, thread);

  return g_strcmp0 (own, wanted) == 0;
}

WeftFilter
weft_subset_dup_filter (const WeftSubset *self)
{
  g_autoptr (WeftThreadPattern) pattern = weft_thread_pattern_new (self->search);
  g_autofree char *name =
      self->namesake != WEFT_NO_THREAD ? weft_dup_merged_name (self->trace, self->namesake) : NULL;
  WeftFilter filter = { self->range };

  if (self->cpu != WEFT_NO_CPU)
    g_array_append_vals (filter.cpus = g_array_new (FALSE, FALSE, sizeof (gint64)),
                         &(gint64){ self->cpu }, 1);
  if (self->thread == WEFT_NO_THREAD && self->process == WEFT_NO_PROCESS && self->search == NULL
      && self->namesake == WEFT_NO_THREAD)
    return filter;

  filter.threads = g_hash_table_new (NULL, NULL);
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (self->trace); thread++)
    if (self->thread != WEFT_NO_THREAD ? thread == self->thread
        : self->process != WEFT_NO_PROCESS
            ? weft_trace_get_thread_process (self->trace, thread) == self->process
            : (name == NULL || is_in_name_group (self->trace, thread, name))
                  && weft_thread_pattern_matches (pattern, self->trace, thread))
      g_hash_table_add (filter.threads, GUINT_TO_POINTER (thread));
  return filter;
}

static char *
dup_owner_name (const WeftSubset *self)
{
  g_autofree char *name = NULL, *cpu = NULL;

  if (self->thread != WEFT_NO_THREAD)
    return weft_dup_thread_title (self->trace, self->thread);
  if (self->process != WEFT_NO_PROCESS || self->namesake != WEFT_NO_THREAD)
    {
      gboolean is_process = self->process != WEFT_NO_PROCESS;

      name = weft_dup_group_title (
          self->trace, is_process ? self->process : WEFT_FIRST_NAME_GROUP + self->namesake);
      return g_strdup_printf (is_process ? _ ("The threads of %s") : _ ("The threads called %s"),
                              name);
    }

  cpu = self->cpu != WEFT_NO_CPU ? weft_dup_cpu_title (self->trace, self->cpu) : NULL;
  if (self->search == NULL)
    return g_strdup (cpu != NULL ? cpu : _ ("All threads"));
  name = weft_dup_printable_name (self->search);
  return cpu != NULL ? g_strdup_printf (_ ("The threads that match “%s” on %s"), name, cpu)
                     : g_strdup_printf (_ ("The threads that match “%s”"), name);
}

char *
weft_subset_dup_caption (const WeftSubset *self)
{
  g_autofree char *owner = dup_owner_name (self);

  if (self->range.end == WEFT_TIME_MAX)
    return g_strdup_printf (_ ("%s, in the whole trace"), owner);
  return g_strdup_printf (
      _ ("%s, in the %s from %s"), owner,
      weft_format_duration (weft_range_length (self->range), weft_trace_get_clock (self->trace))
          .text,
      weft_trace_format_time (self->trace, self->range.start).text);
}
