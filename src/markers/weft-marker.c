/* SPDX-License-Identifier: MIT */

#include "markers/weft-marker-source.h"

#include <glib/gi18n.h>

const WeftMarkerSource *const weft_marker_sources[WEFT_N_MARKER_KINDS] = {
  [WEFT_MARKER_WAKEUP_LATENCY] = &weft_wakeup_latency_source,
  [WEFT_MARKER_STARVATION] = &weft_starvation_source,
  [WEFT_MARKER_PRIORITY_INVERSION] = &weft_inversion_source,
  [WEFT_MARKER_IO_WAIT] = &weft_io_source,
  [WEFT_MARKER_BLOCKED] = &weft_blocked_source,
  [WEFT_MARKER_IDLE_WHILE_WAITING] = &weft_queue_source,
  [WEFT_MARKER_INTERRUPT_STORM] = &weft_storm_source,
  [WEFT_MARKER_MIGRATION_CHURN] = &weft_churn_source,
  [WEFT_MARKER_TASK_LATENCY] = &weft_task_latency_source,
  [WEFT_MARKER_TASK_STUCK] = &weft_task_stuck_source,
  [WEFT_MARKER_LATE_FRAME] = &weft_frame_source,
  [WEFT_MARKER_LOST_EVENTS] = &weft_loss_source,
  [WEFT_MARKER_VSYNC] = &weft_vsync_source,
  [WEFT_MARKER_PERIOD] = &weft_period_source,
  [WEFT_MARKER_RULE] = &weft_rule_source,
  [WEFT_MARKER_BOOKMARK] = &weft_bookmark_source,
};

static const struct
{
  const char *name;
  const char *title;
} severities[] = {
  [WEFT_SEVERITY_INFO] = { "info", N_ ("Information") },
  [WEFT_SEVERITY_WARNING] = { "warning", N_ ("Warning") },
  [WEFT_SEVERITY_CRITICAL] = { "critical", N_ ("Critical") },
};

gboolean
weft_marker_get_track (const WeftMarker *self, WeftTrackId *track)
{
  *track = weft_marker_get_scope (self) == WEFT_SCOPE_THREAD
               ? (WeftTrackId){ WEFT_TRACK_THREAD, self->victim }
               : (WeftTrackId){ WEFT_TRACK_CPU, self->cpu };
  return weft_marker_get_scope (self) != WEFT_SCOPE_TRACE;
}

int
weft_marker_compare (const WeftMarker *a, const WeftMarker *b)
{
  if (a->range.start != b->range.start)
    return WEFT_COMPARE (a->range.start, b->range.start);
  if (a->kind != b->kind)
    return WEFT_COMPARE (a->kind, b->kind);
  if (a->range.end != b->range.end)
    return WEFT_COMPARE (a->range.end, b->range.end);
  if (a->victim != b->victim)
    return WEFT_COMPARE (a->victim, b->victim);
  return a->cpu != b->cpu ? WEFT_COMPARE (a->cpu, b->cpu) : g_strcmp0 (a->note_id, b->note_id);
}

char *
weft_marker_dup_sentence (const WeftMarker *self, const WeftTrace *trace)
{
  g_autofree char *victim = weft_dup_thread_name (trace, self->victim);
  g_autofree char *culprit = weft_dup_thread_name (trace, self->culprit);
  g_autofree char *detail = self->detail != NULL ? weft_dup_printable_name (self->detail) : NULL;
  WeftLabel length =
      weft_format_duration (weft_range_length (self->range), weft_trace_get_clock (trace));
  g_autofree char *duration =
      g_strdup_printf (self->is_open ? _ ("at least %s") : "%s", length.text);

  if (weft_marker_sources[self->kind]->describe == NULL)
    return g_steal_pointer (&detail);
  return weft_marker_sources[self->kind]->describe (
      self, &(WeftMarkerWords){ trace, victim, culprit, duration, detail });
}

char *
weft_marker_dup_label (const WeftMarker *self, const WeftTrace *trace)
{
  if (self->note_id != NULL)
    return weft_marker_dup_sentence (self, trace);
  return g_strjoin (
      " · ", weft_marker_kind_get_title (self->kind),
      weft_format_duration (weft_range_length (self->range), weft_trace_get_clock (trace)).text,
      NULL);
}

const char *
weft_marker_kind_get_name (WeftMarkerKind kind)
{
  return weft_marker_sources[kind]->name;
}

const char *
weft_marker_kind_get_title (WeftMarkerKind kind)
{
  return _ (weft_marker_sources[kind]->title);
}

const char *
weft_severity_get_name (WeftSeverity severity)
{
  return severities[severity].name;
}

const char *
weft_severity_get_title (WeftSeverity severity)
{
  return _ (severities[severity].title);
}

const char *
weft_hue_get_name (WeftHue hue)
{
  static const char *const names[WEFT_N_HUES] = { "blue",   "green", "yellow",
                                                  "orange", "red",   "purple" };

  return names[hue];
}
