/* SPDX-License-Identifier: MIT */

#include "analysis/weft-search.h"

#include "analysis/weft-slice-walk.h"
#include "model/weft-task.h"

gboolean
weft_text_matches (const char *utf8, const char *sought)
{
  g_autofree char *folded = NULL, *folded_sought = NULL;

  if (utf8 == NULL)
    return FALSE;
  if (g_str_is_ascii (sought))
    return strcasestr (utf8, sought) != NULL;

  folded = g_utf8_casefold (utf8, -1);
  folded_sought = g_utf8_casefold (sought, -1);
  return strstr (folded, folded_sought) != NULL;
}

char *
weft_dup_with_numbers_as (const char *name, const char *sign)
{
  GString *out = g_string_new (NULL);

  for (const char *p = name; *p != '\0'; p++)
    if (!weft_is_digit (*p))
      g_string_append_c (out, *p);
    else if (!weft_is_digit (p[1]))
      g_string_append (out, sign);
  return g_string_free (out, FALSE);
}

gboolean
weft_event_matches (const WeftTrace *trace, const WeftEvent *event, const char *sought,
                    GError **error)
{
  g_autofree char *text = NULL;

  if (weft_text_matches (weft_trace_get_event_type_name (trace, event->type), sought))
    return TRUE;
  text = weft_trace_dup_event_text (trace, event, error);
  return weft_text_matches (text, sought);
}

static gboolean
name_matches (const char *name, gconstpointer sought)
{
  return weft_text_matches (name, sought);
}

static int
compare_subjects (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const WeftSubject *) a)->time, ((const WeftSubject *) b)->time);
}

void
weft_find_names (const WeftTrace *trace, const char *sought, GArray *found,
                 GCancellable *cancellable)
{
  g_auto (WeftSliceWalk) walk =
      weft_slice_walk (trace, weft_lane_kind_has_slices, name_matches, sought, cancellable);
  WeftSpan slice;
  gint64 tid;

  g_return_if_fail (trace != NULL);
  g_return_if_fail (sought != NULL);
  g_return_if_fail (found != NULL);

  tid = weft_text_to_number (weft_text_of (sought));
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (weft_trace_is_thread_or_task (trace, thread)
        && ((tid != WEFT_UNKNOWN && weft_trace_get_own_id (trace, thread) == tid)
            || weft_text_matches (weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX),
                                  sought)))
      g_array_append_vals (
          found, &(WeftSubject){ WEFT_SUBJECT_TRACK, { WEFT_TRACK_THREAD, thread }, .time = -1 },
          1);

  while (found->len < WEFT_MAX_FOUND && weft_slice_walk_next (&walk, &slice))
    g_array_append_vals (found, (WeftSubject[]){ weft_subject_of_span (&slice) }, 1);
  g_array_sort (found, compare_subjects);
}

/* Whether the event begins one of the slices from `*next` on. Events come in order. */
static gboolean
begins_slice (const WeftTrace *trace, const WeftEvent *event, const GArray *found, guint n_names,
              guint *next)
{
  const WeftSubject *subjects = (const WeftSubject *) found->data;
  WeftSpan slice;

  while (*next < n_names && subjects[*next].time < event->time)
    ++*next;
  for (guint i = *next; i < n_names && subjects[i].time == event->time; i++)
    if (weft_span_get (trace, subjects[i].track, subjects[i].index, &slice)
        && (slice.cpu != WEFT_NO_CPU
                ? slice.cpu == event->cpu
                : slice.thread == event->thread || slice.thread == WEFT_NO_THREAD))
      return TRUE;
  return FALSE;
}

gboolean
weft_find_events (const WeftTrace *trace, const char *sought, gint64 from, guint most,
                  GArray *found, GCancellable *cancellable, GError **error)
{
  guint n_names, next_name = 0;
  guint64 first, n_events;
  GError *failure = NULL;

  g_return_val_if_fail (trace != NULL, FALSE);
  g_return_val_if_fail (sought != NULL, FALSE);
  g_return_val_if_fail (found != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  n_names = found->len;
  first = weft_trace_count_events_before (trace, from);
  n_events = weft_trace_count_events (trace);
  for (guint64 n = 0; n < n_events && failure == NULL && found->len < most
                      && !g_cancellable_set_error_if_cancelled (cancellable, &failure);
       n++)
    {
      guint64 i = (first + n) % n_events;
      WeftEvent event = weft_trace_get_event (trace, i);

      next_name = i > 0 ? next_name : 0;

      if (!begins_slice (trace, &event, found, n_names, &next_name)
          && weft_event_matches (trace, &event, sought, &failure))
        g_array_append_vals (
            found, &(WeftSubject){ WEFT_SUBJECT_EVENT, .index = i, .time = event.time }, 1);
    }
  g_array_sort (found, compare_subjects);
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}
