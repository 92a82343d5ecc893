/* SPDX-License-Identifier: MIT */

#include "report/weft-report.h"

#include "analysis/incidents/weft-coverage.h"
#include "analysis/weft-facts.h"
#include "config.h"
#include "model/weft-description.h"
#include "model/weft-sample.h"

#include <glib/gi18n.h>

/* That get a story of their own. All are listed. */
#define MOST_BOOKMARK_SCENES 10

typedef struct
{
  WeftReport *report;
  const WeftSharing *sharing;
  const WeftMarkerOptions *notes;
  WeftRenaming *renaming;
  GCancellable *cancellable;
} Writing;

static gboolean
is_in_a_scene (const GPtrArray *scenes, const WeftBookmark *bookmark)
{
  for (guint i = 0; i < scenes->len; i++)
    {
      const WeftScene *scene = scenes->pdata[i];

      if ((scene->incident != NULL || scene->view.why != NULL)
          && weft_scene_has_bookmark (scene, bookmark))
        return TRUE;
    }
  return FALSE;
}

static GPtrArray *
list_scenes (const WeftSharing *sharing, const GArray *bookmarks, GCancellable *cancellable)
{
  GPtrArray *scenes = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_scene_free);
  WeftTrace *trace = sharing->view.trace;

  for (guint i = 0; i < sharing->incidents->len; i++)
    if (!sharing->with_view || sharing->incidents->pdata[i] != sharing->selected)
      g_ptr_array_add (scenes, weft_scene_new_for_incident (trace, sharing->incidents->pdata[i]));
  if (sharing->with_view)
    g_ptr_array_insert (
        scenes, sharing->selected != NULL ? 0 : -1,
        weft_scene_new_for_view (&sharing->view, sharing->rows, sharing->selected, cancellable));

  for (guint i = 0, n = 0; i < bookmarks->len && n < MOST_BOOKMARK_SCENES && !sharing->is_brief;
       i++)
    {
      const WeftBookmark *bookmark = &g_array_index (bookmarks, WeftBookmark, i);

      if (is_in_a_scene (scenes, bookmark)
          || !weft_range_overlaps (bookmark->range, weft_trace_get_range (trace)))
        continue;
      g_ptr_array_add (scenes,
                       weft_scene_new_for_range (trace, weft_bookmark_find_row (bookmark, trace),
                                                 bookmark->range, cancellable));
      n++;
    }
  return scenes;
}

static WeftAliases *
choose_aliases (const WeftSharing *sharing, const GPtrArray *scenes)
{
  g_autoptr (GHashTable) involved = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < scenes->len; i++)
    weft_scene_add_involved (scenes->pdata[i], involved);
  return weft_aliases_new (sharing->view.trace, sharing->replaces_names ? involved : NULL,
                           (const char *const *) sharing->kept_names);
}

/* For a text that did not come through the renamed trace, and has none of Weft's own words. */
static char *
dup_shared (const Writing *self, const char *text)
{
  char *renamed = weft_aliases_dup_text (self->renaming->aliases, text);

  weft_disclosure_scan (self->report->disclosure, renamed);
  return renamed;
}

static char *
dup_shared_as (const Writing *self, WeftDisclosureKind kind, const char *text)
{
  char *renamed = dup_shared (self, text);

  weft_disclosure_add (self->report->disclosure, kind, renamed);
  return renamed;
}

/* That of a profile names a thread and a function. */
static char *
dup_empty_verdict (const Writing *self, const WeftIncidents *incidents)
{
  char *verdict =
      weft_dup_empty_verdict (self->renaming->trace, incidents->checked != NULL, self->cancellable);

  if (incidents->checked == NULL && weft_trace_has_only_samples (self->renaming->trace))
    weft_disclosure_add (self->report->disclosure, WEFT_DISCLOSES_SYMBOLS, verdict);
  return verdict;
}

static char *
dup_verdict (const Writing *self, guint n_told)
{
  const WeftScopedIncidents *found = self->sharing->view.incidents;
  guint n = found != NULL ? found->entries->len + found->n_hidden : 0;

  if (found == NULL)
    return g_strdup (_ ("The trace was not searched for incidents"));
  if (n == 0)
    return dup_empty_verdict (self, found->incidents);
  if (n_told >= n)
    return g_strdup_printf (ngettext ("Weft found %u incident", "Weft found %u incidents", n), n);
  return g_strdup_printf (ngettext ("Weft found %u incident. This report tells of %u",
                                    "Weft found %u incidents. This report tells of %u", n),
                          n, n_told);
}

/* Quotation marks differ between languages, so any mark will do. */
static gboolean
is_quotation_mark (char c)
{
  return c == '"' || c == '\'' || (guchar) c >= 0x80;
}

static void
share_quotation (const Writing *self, GString *sentence, const char *name)
{
  gsize length = name != NULL ? strlen (name) : 0;
  const char *found;

  for (gsize at = 1;
       length > 0 && at < sentence->len && (found = strstr (sentence->str + at, name)) != NULL;
       at++)
    {
      g_autofree char *shared = NULL;

      at = (gsize) (found - sentence->str);
      if (!is_quotation_mark (found[-1]) || !is_quotation_mark (found[length]))
        continue;
      shared = dup_shared_as (self, WEFT_DISCLOSES_SLICES, name);
      g_string_insert (g_string_erase (sentence, (gssize) at, (gssize) length), (gssize) at,
                       shared);
      at += strlen (shared);
    }
}

/* Replaces names only where the sentence quotes one. A process may be called "sleep", and "looks
 * like any process-7" would tell the reader so. */
static char *
dup_own_sentence (const Writing *self, const WeftIncidents *incidents, const char *text)
{
  GString *sentence = g_string_new (text);

  for (guint i = 0; i < incidents->quoted->len; i++)
    share_quotation (self, sentence, incidents->quoted->pdata[i]);
  share_quotation (self, sentence, weft_markers_get_options (incidents->markers)->frames);
  return g_string_free (sentence, FALSE);
}

static gboolean
quotes_rule (const char *gap, const GArray *rules)
{
  for (guint i = 0; i < rules->len; i++)
    {
      g_autofree char *rule = weft_dup_printable (g_array_index (rules, WeftRuleNote, i).match);
      const char *found = *rule != '\0' && *gap != '\0' ? strstr (gap + 1, rule) : NULL;

      if (found != NULL && is_quotation_mark (found[-1]))
        return TRUE;
    }
  return FALSE;
}

static char *
dup_gap (const Writing *self, const WeftIncidents *incidents, const char *gap)
{
  if (!quotes_rule (gap, weft_markers_get_options (incidents->markers)->rules))
    return dup_own_sentence (self, incidents, gap);

  /* The rule's error may repeat any part of it. */
  return self->sharing->with_notes && !self->sharing->replaces_names
             ? dup_shared_as (self, WEFT_DISCLOSES_NOTES, gap)
             : g_strdup (_ ("One of the rules could not be applied"));
}

static void
add_coverage (const Writing *self, const WeftIncidents *incidents)
{
  GArray *gaps = weft_passages_add (self->report->caveats, _ ("What Could Not Be Checked"));

  if (incidents->checked != NULL)
    self->report->checked = dup_own_sentence (self, incidents, incidents->checked);
  for (guint i = 0; i < incidents->gaps->len; i++)
    weft_lines_add (gaps, (WeftLine){ dup_gap (self, incidents, incidents->gaps->pdata[i]) });
}

static void
add_problems (const Writing *self)
{
  g_autoptr (GArray) problems = weft_trace_list_problems (self->renaming->trace);
  GArray *lines = weft_passages_add (self->report->caveats, _ ("Problems With the Trace"));

  for (guint i = 0; i < problems->len; i++)
    {
      char *message = weft_problem_dup_message (&g_array_index (problems, WeftProblem, i));

      weft_disclosure_scan (self->report->disclosure, message);
      weft_lines_add (lines, (WeftLine){ message });
    }
}

static void
add_summary (const Writing *self, guint n_incidents)
{
  const WeftSharing *sharing = self->sharing;
  WeftReport *report = self->report;

  report->title = dup_shared_as (self, WEFT_DISCLOSES_FILE_NAME, sharing->title);
  report->outline = weft_dup_trace_outline (self->renaming->trace);
  if (sharing->message != NULL && *sharing->message != '\0')
    report->message = dup_shared_as (self, WEFT_DISCLOSES_NOTES, sharing->message);
  report->verdict = dup_verdict (self, n_incidents);
  if (sharing->view.incidents != NULL)
    add_coverage (self, sharing->view.incidents->incidents);
}

static void
add_notes (const Writing *self)
{
  GArray *bookmarks = weft_passages_add (self->report->appendix, _ ("Notes"));
  GArray *rules = weft_passages_add (self->report->appendix, _ ("Rules"));

  for (guint i = 0; i < self->notes->bookmarks->len; i++)
    {
      const WeftBookmark *bookmark = &g_array_index (self->notes->bookmarks, WeftBookmark, i);

      weft_lines_add (bookmarks,
                      (WeftLine){ *bookmark->note != '\0'
                                      ? dup_shared_as (self, WEFT_DISCLOSES_NOTES, bookmark->note)
                                      : g_strdup (_ ("Bookmark")),
                                  weft_dup_extent (self->renaming->trace, bookmark->range) });
    }
  for (guint i = 0; i < self->notes->rules->len; i++)
    {
      const WeftRuleNote *rule = &g_array_index (self->notes->rules, WeftRuleNote, i);

      weft_lines_add (rules, (WeftLine){ dup_shared_as (self, WEFT_DISCLOSES_NOTES, rule->match),
                                         dup_shared_as (self, WEFT_DISCLOSES_NOTES, rule->title) });
    }
}

static void
add_system (const Writing *self)
{
  const WeftTrace *trace = self->sharing->view.trace;
  g_autoptr (GArray) facts = weft_sharing_list_system_facts (self->sharing);
  GArray *lines = weft_passages_add (self->report->appendix, _ ("The System"));

  for (guint i = 0; i < facts->len; i++)
    {
      const WeftSystemFact *fact = &g_array_index (facts, WeftSystemFact, i);

      weft_lines_add (lines, (WeftLine){ dup_shared_as (self, WEFT_DISCLOSES_SYSTEM, fact->value),
                                         g_strdup (weft_system_fact_get_title (fact)) });
    }
  if (facts->len == 0)
    weft_lines_add (lines, (WeftLine){ g_strdup (_ ("The trace does not describe it")),
                                       g_strdup (_ ("System")) });
  if (weft_trace_count_cpus (trace) > 0)
    weft_lines_add (lines,
                    (WeftLine){ g_strdup (weft_format_count (weft_trace_count_cpus (trace)).text),
                                g_strdup (_ ("CPUs")) });
  weft_lines_add (lines,
                  (WeftLine){ g_strdup (weft_trace_get_format (trace)), g_strdup (_ ("Format")) });
}

static gboolean
add_story (const Writing *self, const WeftScene *scene, GError **error)
{
  WeftDisclosure *disclosure = self->report->disclosure;
  WeftStory *story = weft_story_new (scene, self->notes->bookmarks, self->renaming, disclosure);

  g_ptr_array_add (self->report->stories, story);
  return self->sharing->format != WEFT_SHARE_HTML
         || weft_scene_picture_draw (&story->picture, scene, self->renaming->trace, disclosure,
                                     error);
}

static char *
dup_colophon (const WeftAliases *aliases)
{
  return g_strdup_printf (weft_aliases_count (aliases) > 0
                              ? _ ("Made with Weft %s. Names such as “process-7” and “thread-8” "
                                   "stand in for those of the processes that are not involved")
                              : _ ("Made with Weft %s"),
                          WEFT_VERSION);
}

WeftReport *
weft_report_new (const WeftSharing *sharing, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftMarkerOptions) notes = weft_sharing_dup_notes (sharing);
  g_autoptr (GPtrArray) scenes = list_scenes (sharing, notes->bookmarks, cancellable);
  g_auto (WeftRenaming) renaming =
      weft_renaming_new (sharing->view.trace, choose_aliases (sharing, scenes));
  g_autoptr (WeftReport) self = g_new0 (WeftReport, 1);
  Writing writing = { self, sharing, notes, &renaming, cancellable };
  guint n_incidents = 0;

  self->caveats = weft_passages_new ();
  self->stories = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_story_free);
  self->appendix = weft_passages_new ();
  self->colophon = dup_colophon (renaming.aliases);
  self->disclosure = weft_disclosure_new (renaming.aliases);

  for (guint i = 0; i < scenes->len; i++)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error)
          || !add_story (&writing, scenes->pdata[i], error))
        return NULL;
      n_incidents += ((const WeftScene *) scenes->pdata[i])->incident != NULL;
    }
  if (!sharing->is_brief)
    {
      add_summary (&writing, n_incidents);
      add_notes (&writing);
    }
  add_problems (&writing);
  if (sharing->with_system)
    add_system (&writing);
  return g_steal_pointer (&self);
}

void
weft_report_free (WeftReport *self)
{
  g_free (self->title);
  g_free (self->outline);
  g_free (self->message);
  g_free (self->verdict);
  g_free (self->checked);
  g_array_unref (self->caveats);
  g_ptr_array_unref (self->stories);
  g_array_unref (self->appendix);
  g_free (self->colophon);
  g_clear_pointer (&self->disclosure, weft_disclosure_free);
  g_free (self);
}
