/* SPDX-License-Identifier: MIT */

/* Long uninterruptible sleeps: for I/O, or for something else where the kernel says so. */

#include "analysis/flame/weft-hot-functions.h"
#include "analysis/incidents/weft-delay.h"
#include "analysis/markers/weft-marker-search.h"
#include "analysis/weft-devices.h"
#include "analysis/weft-priority.h"
#include "analysis/weft-rhythm.h"
#include "analysis/weft-wake-links.h"
#include "domains/sched/weft-sched-domain.h"
#include "model/weft-off-cpu.h"

#include <glib/gi18n.h>

#define LEAST_POLLS 3
#define MOST_AWAKE_SHARE 20
#define USUAL_RATIO 3

/* Kept in a marker's amount. */
enum
{
  EVIDENCE_NONE,
  EVIDENCE_POLLING,
  EVIDENCE_IO,
  EVIDENCE_DEVICE,
  EVIDENCE_UNREAD, /* there are block events, but their text cannot be had */
};

/* One thread's sleeps that have no sign of I/O. */
typedef struct
{
  GArray *markers;
  GArray *starts;
} Suspects;

static gboolean
has_sign_of_io (const WeftTrace *trace, const WeftSpan *blocked)
{
  WeftSpan woken;

  return blocked->value.of_blocked.io_wait == WEFT_IO_WAIT_YES
         || weft_delay_cause_from_stack (trace, blocked) == WEFT_DELAY_IO
         || (weft_span_find_woken (trace, blocked, &woken)
             && g_strcmp0 (weft_trace_get_wakeup_detail (trace, woken.value.of_thread.cause),
                           "BLOCK")
                    == 0);
}

static gboolean
has_user_stacks (const WeftTrace *trace)
{
  for (guint64 i = 0; i < weft_trace_count_off_cpu (trace); i++)
    if (weft_trace_get_off_cpu (trace, i)->frames[WEFT_STACK_USER] != 0)
      return TRUE;
  return FALSE;
}

/* `off` may be NULL. */
static gboolean
begins_in_kthread (const WeftTrace *trace, const WeftOffCpu *off)
{
  for (WeftFrameId id = off != NULL ? off->frames[WEFT_STACK_KERNEL] : 0; id != 0;
       id = weft_trace_get_frame (trace, id).caller)
    if (g_strcmp0 (weft_trace_get_frame (trace, id).name, "kthread") == 0)
      return TRUE;
  return FALSE;
}

/* With no symbols, it still shows by having no program's stack where others have one. */
static gboolean
is_of_kernel_thread (const WeftTrace *trace, const WeftMarker *marker)
{
  const WeftOffCpu *off = weft_trace_find_off_cpu (trace, marker->victim, marker->range.start);

  return begins_in_kthread (trace, off)
         || (off != NULL && off->frames[WEFT_STACK_KERNEL] != 0 && off->frames[WEFT_STACK_USER] == 0
             && has_user_stacks (trace));
}

/* A kernel thread that calls msleep() means to wait. */
static gboolean
is_kernel_thread_pause (const WeftTrace *trace, const WeftSpan *blocked)
{
  return weft_delay_cause_from_stack (trace, blocked) == WEFT_DELAY_SLEEP
         && begins_in_kthread (
             trace, weft_trace_find_off_cpu (trace, blocked->thread, blocked->range.start));
}

/* A driver's thread that wakes only to block again waits there for work. Unless it is known to be
 * the kernel's, it must be seen to do so twice, and for most of the trace. */
static gboolean
is_parked (const WeftTrace *trace, const GArray *markers)
{
  const WeftMarker *all = (const WeftMarker *) markers->data;
  WeftTrackView view;
  WeftStateSummary sum;

  if (markers->len == 0)
    return FALSE;
  view = weft_trace_view_thread (trace, all->victim);
  sum = weft_state_track_sum (&view, WEFT_RANGE_ALL);
  if (sum.time[WEFT_STATE_SLEEPING] > 0
      || sum.time[WEFT_STATE_RUNNING] >= sum.time[WEFT_STATE_BLOCKED] / MOST_AWAKE_SHARE)
    return FALSE;
  return (markers->len > 1
          && sum.time[WEFT_STATE_BLOCKED] > weft_range_length (weft_trace_get_range (trace)) / 2)
         || is_of_kernel_thread (trace, all);
}

/* The median of an ordinary thread that often sleeps so, as a driver does for its device. Else 0.
 */
static gint64
get_usual_sleep (const WeftTrace *trace, const GArray *markers)
{
  const WeftMarker *all = (const WeftMarker *) markers->data;
  g_autofree gint64 *costs = g_new (gint64, markers->len + 1);

  if (markers->len < LEAST_POLLS
      || weft_thread_get_urgency (trace, all->victim, all->range.start) > WEFT_URGENCY_NORMAL)
    return 0;
  for (guint i = 0; i < markers->len; i++)
    costs[i] = all[i].cost;
  qsort (costs, markers->len, sizeof *costs, weft_compare_times);
  return costs[markers->len / 2];
}

static void
judge_suspects (WeftMarkerSearch *search, Suspects *self)
{
  gint64 period = self->starts->len >= LEAST_POLLS ? weft_find_steady_period (self->starts) : 0;
  gboolean parks = period == 0 && is_parked (search->trace, self->markers);
  gint64 usual = get_usual_sleep (search->trace, self->markers);

  for (guint i = 0; i < self->markers->len; i++)
    {
      WeftMarker marker = g_array_index (self->markers, WeftMarker, i);

      /* A sleep that is much longer than the thread's usual period is still a stall. */
      if (marker.cost <= period + period / 2)
        marker.amount = EVIDENCE_POLLING;
      if (marker.amount == EVIDENCE_POLLING || parks || marker.cost / USUAL_RATIO <= usual)
        marker.severity = WEFT_SEVERITY_INFO;
      weft_marker_search_add (search, marker);
    }
  g_array_set_size (self->markers, 0);
  g_array_set_size (self->starts, 0);
}

static void
examine_sleep (WeftMarkerSearch *search, const WeftSpan *blocked, gpointer data)
{
  Suspects *suspects = data;
  g_autoptr (GError) error = NULL;
  g_autofree char *device = NULL;
  WeftMarker marker = weft_marker_over (blocked->range);

  if ((blocked->value.of_blocked.io_wait == WEFT_IO_WAIT_NO)
      != (search->kind == &weft_blocked_markers))
    return;

  device = weft_span_dup_awaited_device (search->trace, blocked, &error);

  if (suspects->markers->len > 0
      && g_array_index (suspects->markers, WeftMarker, 0).victim != blocked->thread)
    judge_suspects (search, suspects);

  marker.severity = weft_marker_search_get_severity (search, marker.cost);
  marker.victim = blocked->thread;
  marker.is_open = weft_span_is_open (blocked, search->trace);
  marker.detail = device != NULL
                      ? device
                      : weft_trace_get_string (search->trace, blocked->value.of_blocked.reason);
  if (marker.detail == NULL)
    marker.detail = weft_span_find_kernel_function (search->trace, blocked);
  if (is_kernel_thread_pause (search->trace, blocked))
    marker.severity = WEFT_SEVERITY_INFO;
  marker.amount = device != NULL  ? EVIDENCE_DEVICE
                  : error != NULL ? EVIDENCE_UNREAD
                  : search->kind == &weft_io_wait_markers && has_sign_of_io (search->trace, blocked)
                      ? EVIDENCE_IO
                      : EVIDENCE_NONE;
  if (marker.amount != EVIDENCE_NONE)
    weft_marker_search_add (search, marker);
  else
    {
      g_array_append_val (suspects->markers, marker);
      g_array_append_val (suspects->starts, marker.range.start);
    }
}

static void
find (WeftMarkerSearch *search)
{
  g_autoptr (GArray) markers = g_array_new (FALSE, FALSE, sizeof (WeftMarker));
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (gint64));
  Suspects suspects = { markers, starts };

  weft_marker_search_long_spans (search, 1U << WEFT_STATE_BLOCKED, examine_sleep, &suspects);
  judge_suspects (search, &suspects);
}

static char *
describe (const WeftMarker *marker, const WeftMarkerStrings *words)
{
  if (marker->amount == EVIDENCE_POLLING)
    return g_strdup_printf (
        _ ("%s was blocked for %s at a steady pace and with no sign of I/O, so it is polling"),
        words->victim, words->duration);
  if (marker->kind == &weft_blocked_markers)
    return g_strdup_printf (words->detail != NULL
                                ? _ ("%s was blocked for %s in %s, and not for I/O")
                                : _ ("%s was blocked for %s, and not for I/O"),
                            words->victim, words->duration, words->detail);
  if (marker->amount == EVIDENCE_UNREAD)
    return g_strdup_printf (_ ("%s was blocked for %s, and its I/O events cannot be read again"),
                            words->victim, words->duration);
  if (words->detail == NULL)
    return g_strdup_printf (marker->amount == EVIDENCE_IO
                                ? _ ("%s was blocked for %s on I/O")
                                : _ ("%s was blocked for %s, and the trace does not say on what"),
                            words->victim, words->duration);
  return g_strdup_printf (marker->amount == EVIDENCE_DEVICE
                              ? _ ("%s was blocked for %s on device %s")
                              : _ ("%s was blocked for %s in %s"),
                          words->victim, words->duration, words->detail);
}

static const char *
get_io_title (const WeftMarker *marker)
{
  return marker->amount == EVIDENCE_IO || marker->amount == EVIDENCE_DEVICE
             ? weft_io_wait_markers.title
             : weft_blocked_markers.title;
}

const WeftMarkerKind weft_io_wait_markers = {
  "io-wait",
  N_ ("I/O wait"),
  find,
  .get_title = get_io_title,
  .describe = describe,
  .flags = WEFT_MARKERS_USE_BUDGET,
  .needs = WEFT_EVIDENCE_OF_WAITS | WEFT_EVIDENCE_BLOCKED_REASONS,
};

const WeftMarkerKind weft_blocked_markers = {
  "blocked",
  N_ ("Uninterruptible sleep"),
  find,
  .describe = describe,
  .flags = WEFT_MARKERS_USE_BUDGET,
  .needs = WEFT_EVIDENCE_OF_WAITS | WEFT_EVIDENCE_BLOCKED_REASONS,
};
