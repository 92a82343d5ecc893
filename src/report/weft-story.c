/* SPDX-License-Identifier: MIT */

#include "report/weft-story.h"

#include "analysis/incidents/weft-incident-links.h"
#include "analysis/incidents/weft-incident-words.h"
#include "analysis/weft-facts.h"
#include "analysis/weft-why-words.h"
#include "model/weft-events.h"
#include "model/weft-time-display.h"
#include "timeline/weft-why-question.h"

#include <glib/gi18n.h>

#define MOST_SHARES 8
#define MOST_STRETCHES 3
#define MOST_OTHERS 5
#define MOST_NOTES 8
/* That are quoted of one instant. */
#define MOST_EVENTS 2
#define LEAST_SHARE 0.005

typedef struct
{
  WeftStory *story;
  const WeftTrace *trace;
  const WeftIncident *incident;
  const WeftWhy *why;
  WeftDisclosure *disclosure;
} Telling;

char *
weft_dup_extent (const WeftTrace *trace, WeftRange range)
{
  WeftLabel start = weft_trace_format_time (trace, range.start);

  if (range.start == range.end)
    return g_strdup_printf (_ ("At %s"), start.text);
  return g_strdup_printf (
      _ ("%s from %s"),
      weft_format_duration (weft_range_length (range), weft_trace_get_clock (trace)).text,
      start.text);
}

static WeftLabel
format_duration (const Telling *self, gint64 duration)
{
  return weft_format_duration (duration, weft_trace_get_clock (self->trace));
}

static void
tell_lost_time (Telling *self)
{
  g_autoptr (GArray) parts = weft_incident_list_parts (self->incident);
  GArray *lines = weft_passages_add (self->story->passages, self->incident->harm.n_normal > 0
                                                                ? _ ("Longer Than Normal")
                                                                : _ ("Where the Time Went"));

  for (guint i = 0; i < parts->len && g_array_index (parts, WeftLostPart, i).share >= LEAST_SHARE;
       i++)
    {
      const WeftLostPart *part = &g_array_index (parts, WeftLostPart, i);

      weft_lines_add (lines, (WeftLine){ g_strdup (weft_delay_cause_get_title (part->cause)),
                                         .duration = format_duration (self, part->time),
                                         .share = part->share });
    }
}

static void
disclose_share (const Telling *self, const WeftShare *share)
{
  weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_SLICES, share->slice);
  weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_SLICES, share->reason.detail);
  weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_SYMBOLS, share->function);
  for (const WeftWaitLink *wait = share->reason.wait; wait != NULL; wait = wait->outer)
    weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_SLICES, wait->name);
}

static void
tell_why (Telling *self)
{
  GArray *lines = weft_passages_add (self->story->passages, _ ("Why, Step by Step"));
  const GArray *shares = self->why->shares;
  gint64 whole = MAX (weft_range_length (self->why->range), 1), rest = 0;

  for (guint i = 0; i < shares->len; i++)
    {
      const WeftShare *share = &g_array_index (shares, WeftShare, i);
      double part = (double) share->time / (double) whole;

      if (i >= MOST_SHARES || (i > 0 && part < LEAST_SHARE))
        {
          rest += share->time;
          continue;
        }
      disclose_share (self, share);
      weft_lines_add (lines,
                      (WeftLine){ weft_share_dup_text (share, self->trace),
                                  .duration = format_duration (self, share->time), .share = part });
    }
  if (rest > 0)
    weft_lines_add (lines, (WeftLine){ g_strdup (_ ("Smaller steps, together")),
                                       .duration = format_duration (self, rest),
                                       .share = (double) rest / (double) whole });
  weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_SYMBOLS, self->why->blocked_in);
  self->story->why = lines;
}

/* Much as ftrace prints it. */
static char *
dup_event_line (const Telling *self, const WeftEvent *event)
{
  g_autofree char *text = weft_disclosure_add_event (self->disclosure, self->trace, event, NULL);
  g_autofree char *writer = weft_dup_thread_title (self->trace, event->thread);
  const char *name = weft_trace_get_event_type_name (self->trace, event->type);
  GString *line = g_string_new (weft_trace_format_time (self->trace, event->time).text);

  if (event->cpu != WEFT_NO_CPU)
    g_string_append_printf (line, "  [%03u]", event->cpu);
  if (event->thread != WEFT_NO_THREAD)
    g_string_append_printf (line, "  %s", writer);
  g_string_append_printf (line, "  %s: %s", name,
                          text != NULL ? g_strstrip (text) : _ ("(it cannot be read again)"));
  return weft_shorten (g_string_free (line, FALSE), WEFT_LONGEST_PARAGRAPH);
}

static void
quote_instant (const Telling *self, gint64 time, GPtrArray *lines)
{
  WeftEventIter iter =
      weft_event_iter (self->trace, WEFT_ANY_EVENT_TYPE, (WeftRange){ time, time });

  for (guint n = 0; n < MOST_EVENTS && weft_event_iter_next (&iter); n++)
    g_ptr_array_add (lines, dup_event_line (self, &iter.event));
}

/* Takes `text`. A stretch may be only the end of a wait, so the wait's own start is quoted too. */
static void
add_evidence (const Telling *self, GArray *lines, char *text, WeftThreadId thread,
              WeftRange stretch)
{
  GPtrArray *events = g_ptr_array_new_with_free_func (g_free);
  WeftSpan state;

  if (weft_thread_id_is_real (thread)
      && weft_span_find (self->trace, (WeftTrackId){ WEFT_TRACK_THREAD, thread }, stretch.start,
                         &state)
      && state.state != WEFT_STATE_UNKNOWN && state.range.start < stretch.start)
    quote_instant (self, state.range.start, events);
  quote_instant (self, stretch.start, events);
  if (stretch.end > stretch.start)
    quote_instant (self, stretch.end, events);
  weft_lines_add (
      lines, (WeftLine){ text, g_strdup (weft_trace_format_time (self->trace, stretch.start).text),
                         format_duration (self, weft_range_length (stretch)), .events = events });
}

static GArray *
begin_evidence (Telling *self)
{
  return weft_passages_add (self->story->passages,
                            _ ("Evidence: the Longest Stretches, and the Events Around Them"));
}

static void
tell_links (Telling *self, const GArray *links, WeftLinkKind kind, GArray *lines)
{
  guint n = 0;

  for (guint i = 0; i < links->len; i++)
    {
      const WeftIncidentLink *link = &g_array_index (links, WeftIncidentLink, i);

      if (link->kind != kind || n++ >= MOST_OTHERS)
        continue;
      if (kind == WEFT_LINK_STEP)
        add_evidence (self, lines, g_strdup (link->text), link->place.thread, link->place.range);
      else if (kind == WEFT_LINK_REPEAT)
        weft_lines_add (lines, (WeftLine){ g_strdup (link->text),
                                           .duration = format_duration (self, link->time) });
      else
        {
          weft_lines_add (lines, (WeftLine){ g_strdup (link->text) });
          weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_SLICES, link->other->harm.name);
        }
    }
  if (n > MOST_OTHERS)
    weft_lines_add (lines, (WeftLine){ g_strdup_printf (
                               ngettext ("and %s more", "and %s more", n - MOST_OTHERS),
                               weft_format_count (n - MOST_OTHERS).text) });
}

static void
disclose_incident (const Telling *self)
{
  const WeftIncident *incident = self->incident;

  weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_SLICES, incident->harm.name);
  weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_SLICES, incident->delay.name);
  weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_SLICES, incident->slice);
  weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_SYMBOLS, incident->hot.names);
  weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_SYMBOLS, incident->blocked_in);
  weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_SYMBOLS, incident->waited_in);
}

static void
tell_incident (Telling *self)
{
  WeftStory *story = self->story;
  g_autoptr (GArray) links = weft_incident_list_links (self->incident, self->trace);
  g_autofree char *cause = weft_incident_dup_cause (self->incident, self->trace);

  story->headline = weft_incident_dup_headline (self->incident, self->trace);
  story->sentence = g_strdup_printf (_ ("Why: %s"), cause);
  story->severity = self->incident->harm.severity;
  disclose_incident (self);

  weft_lines_add (weft_passages_add (story->passages, _ ("Who Did It")),
                  (WeftLine){ weft_incident_dup_verdict (self->incident, self->trace) });
  weft_lines_add (weft_passages_add (story->passages, _ ("What to Try")),
                  (WeftLine){ g_strdup (weft_incident_get_advice (self->incident)) });
  tell_lost_time (self);
  if (self->why != NULL)
    tell_why (self);
  tell_links (self, links, WEFT_LINK_STEP, begin_evidence (self));
  tell_links (self, links, WEFT_LINK_EFFECT, weft_passages_add (story->passages, _ ("Meanwhile")));
  tell_links (self, links, WEFT_LINK_REPEAT,
              weft_passages_add (story->passages, _ ("Other Times")));
}

static void
tell_selection (Telling *self, const WeftScene *scene)
{
  WeftSpan span;
  const char *slice = weft_view_get_selected_slice (&scene->view, &span)
                          ? weft_trace_get_string (self->trace, span.value.of_slice.name)
                          : NULL;
  g_autofree char *name = slice != NULL ? weft_dup_printable_name (slice) : NULL;
  g_autofree char *thread = NULL;
  GArray *evidence;

  weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_SLICES, slice);
  if (self->why == NULL)
    {
      self->story->headline = g_strdup (name != NULL        ? name
                                        : scene->is_as_seen ? _ ("The View")
                                                            : _ ("The Graph"));
      return;
    }

  thread = weft_dup_thread_title (self->trace, self->why->thread);
  if (weft_range_length (scene->view.selection.late) > 0)
    self->story->headline =
        g_strdup_printf (_ ("For comparison, work of %s that was on time"), thread);
  else if (name != NULL)
    self->story->headline = g_strdup_printf (_ ("“%s” of %s"), name, thread);
  else
    self->story->headline = g_strdup_printf (_ ("Where the time of %s went"), thread);
  self->story->sentence = name != NULL ? weft_why_dup_sentence_about (self->why, name)
                                       : weft_why_dup_sentence (self->why);
  tell_why (self);

  evidence = begin_evidence (self);
  for (guint i = 0; i < MIN (weft_scene_count_main_shares (scene), MOST_STRETCHES); i++)
    {
      const WeftShare *share = &g_array_index (self->why->shares, WeftShare, i);

      add_evidence (self, evidence, weft_share_dup_text (share, self->trace), share->reason.thread,
                    share->longest);
    }
}

static void
add_notes (Telling *self, const WeftScene *scene, const GArray *bookmarks, WeftRenaming *renaming)
{
  GPtrArray *notes = self->story->notes;

  for (guint i = 0; i < bookmarks->len && notes->len < MOST_NOTES; i++)
    {
      const WeftBookmark *bookmark = &g_array_index (bookmarks, WeftBookmark, i);

      if (*bookmark->note == '\0' || !weft_scene_has_bookmark (scene, bookmark))
        continue;
      g_ptr_array_add (notes, weft_aliases_dup_text (renaming->aliases, bookmark->note));
      weft_disclosure_add (self->disclosure, WEFT_DISCLOSES_NOTES, notes->pdata[notes->len - 1]);
    }
}

static void
disclose_words (const WeftStory *self, WeftDisclosure *disclosure)
{
  weft_disclosure_scan (disclosure, self->headline);
  weft_disclosure_scan (disclosure, self->sentence);
  for (guint i = 0; i < self->passages->len; i++)
    {
      const GArray *lines = g_array_index (self->passages, WeftPassage, i).lines;

      for (guint j = 0; j < lines->len; j++)
        {
          const WeftLine *line = &g_array_index (lines, WeftLine, j);

          weft_disclosure_scan (disclosure, line->text);
          for (guint k = 0; line->events != NULL && k < line->events->len; k++)
            weft_disclosure_scan (disclosure, line->events->pdata[k]);
        }
    }
}

WeftStory *
weft_story_new (const WeftScene *scene, const GArray *bookmarks, WeftRenaming *renaming,
                WeftDisclosure *disclosure)
{
  WeftStory *self = g_new0 (WeftStory, 1);
  WeftRange range = scene->view.why != NULL && scene->incident == NULL
                        ? scene->view.why->range
                        : weft_scene_get_range (scene);
  Telling telling = { self, renaming->trace,
                      weft_renaming_copy_incident (renaming, scene->incident),
                      weft_renaming_copy_why (renaming, scene->view.why), disclosure };

  self->severity = WEFT_NO_SEVERITY;
  self->time = weft_trace_format_time (renaming->trace, range.start);
  self->extent = weft_dup_extent (renaming->trace, range);
  self->notes = g_ptr_array_new_with_free_func (g_free);
  self->passages = weft_passages_new ();

  if (scene->incident != NULL)
    tell_incident (&telling);
  else
    tell_selection (&telling, scene);
  add_notes (&telling, scene, bookmarks, renaming);
  disclose_words (self, disclosure);
  return self;
}

void
weft_story_free (WeftStory *self)
{
  g_free (self->headline);
  g_free (self->extent);
  g_free (self->sentence);
  g_ptr_array_unref (self->notes);
  g_array_unref (self->passages);
  weft_scene_picture_clear (&self->picture);
  g_free (self);
}
