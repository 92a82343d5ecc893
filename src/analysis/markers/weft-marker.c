/* SPDX-License-Identifier: MIT */

#include "analysis/markers/weft-marker.h"

#include "analysis/weft-facts.h"

#include <glib/gi18n.h>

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
    return weft_marker_kind_get_index (a->kind) < weft_marker_kind_get_index (b->kind) ? -1 : 1;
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

  if (self->kind->describe == NULL)
    return g_steal_pointer (&detail);
  return self->kind->describe (self,
                               &(WeftMarkerStrings){ trace, victim, culprit, duration, detail });
}

char *
weft_marker_dup_label (const WeftMarker *self, const WeftTrace *trace)
{
  if (self->note_id != NULL)
    return weft_marker_dup_sentence (self, trace);
  return g_strjoin (
      " · ", weft_marker_get_title (self),
      weft_format_duration (weft_range_length (self->range), weft_trace_get_clock (trace)).text,
      NULL);
}

gboolean
weft_marker_kinds_have (WeftMarkerKinds self, const WeftMarkerKind *kind)
{
  for (WeftText rest = weft_text_of (self.hidden != NULL ? self.hidden : ""); rest.length > 0;)
    if (weft_text_is (weft_text_split (&rest, ' '), kind->name))
      return FALSE;
  return (self.only == NULL || self.only == kind)
         && (self.with_any == 0 || kind->flags & self.with_any) && !(kind->flags & self.without);
}

const WeftMarkerKind *
weft_marker_kind_find (const char *name)
{
  g_return_val_if_fail (name != NULL, NULL);

  WEFT_FOREACH (kind, weft_registry.marker_kinds)
    if (g_str_equal (kind->name, name))
      return kind;
  return NULL;
}

guint
weft_marker_kind_get_index (const WeftMarkerKind *kind)
{
  return weft_list_find (weft_registry.marker_kinds, kind);
}

const char *
weft_marker_kind_get_title (const WeftMarkerKind *kind)
{
  return _ (kind->title);
}

const char *
weft_marker_get_title (const WeftMarker *self)
{
  return _ (self->kind->get_title != NULL ? self->kind->get_title (self) : self->kind->title);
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
