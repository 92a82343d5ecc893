/* SPDX-License-Identifier: MIT */

/* `markers` and `why`, and the options that say what a marker is. */

#include "analysis/markers/weft-rule.h"
#include "analysis/weft-rhythm.h"
#include "analysis/weft-why-words.h"
#include "base/weft-error.h"
#include "cli/weft-command.h"
#include "model/weft-task.h"
#include "model/weft-time-display.h"
#include "notes/weft-grown-trace.h"
#include "notes/weft-incident-notes.h"
#include "notes/weft-note-entries.h"
#include "notes/weft-notes-file.h"
#include "notes/weft-sent-notes.h"
#include "query/sql/weft-kept-queries.h"
#include "query/weft-answer-models.h"

#include <glib/gi18n.h>

static gboolean
parse_length (const char *option, const char *text, WeftClock clock, gint64 *length, GError **error)
{
  return text == NULL
         || (weft_parse_duration (text, clock, length, error)
             && (*length > 0
                 || weft_fail (error, WEFT_ERROR_USAGE, _ ("%s must be more than 0"), option)));
}

static gboolean
parse_severity (const char *word, WeftSeverity *severity, GError **error)
{
  for (*severity = 0; *severity < WEFT_N_SEVERITIES; (*severity)++)
    if (word == NULL || g_str_equal (word, weft_severity_get_name (*severity)))
      return TRUE;
  return weft_fail (error, WEFT_ERROR_USAGE,
                    _ ("There is no severity “%s”. Choose info, warning or critical"), word);
}

gboolean
weft_marker_arguments_check (const WeftMarkerArguments *self, GError **error)
{
  WeftSeverity severity;
  gint64 length;

  for (char **text = self->rules; text != NULL && *text != NULL; text++)
    {
      g_autoptr (WeftRule) rule = weft_rule_parse (*text, error);

      if (rule == NULL)
        return FALSE;
    }
  if (self->offset != NULL && self->period == NULL && self->frames == NULL)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("--offset needs --period"));
  if (self->with_notes && self->no_notes)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("Give --with-notes or --no-notes, not both"));
  return parse_length ("--budget", self->budget, WEFT_CLOCK_NANOSECONDS, &length, error)
         && parse_length ("--period", self->period, WEFT_CLOCK_NANOSECONDS, &length, error)
         && parse_severity (self->fail_on, &severity, error);
}

static WeftNotes *
load_own_notes (const WeftRequest *request, GError **error)
{
  g_autoptr (GFile) source = weft_file_for_argument (request->path);
  g_autofree char *fingerprint =
      weft_dup_fingerprint_with_notes (weft_trace_get_fingerprint (request->trace), source);
  g_autoptr (WeftNotes) own = weft_notes_update (fingerprint, NULL, error);
  g_autoptr (GError) damage = NULL;
  WeftNotes *included = own != NULL && weft_notes_are_empty (own)
                            ? weft_trace_dup_included_notes (request->trace, &damage)
                            : NULL;

  if (damage != NULL)
    {
      g_prefix_error (&damage, "%s: ", _ ("The notes in the excerpt cannot be read"));
      weft_print_stderr (damage->message);
    }
  return included != NULL ? included : g_steal_pointer (&own);
}

WeftNotes *
weft_request_load_notes (const WeftRequest *self, GError **error)
{
  g_autoptr (GFile) file = NULL;

  if (self->markers.notes == NULL)
    return self->markers.no_notes ? weft_notes_new ("") : load_own_notes (self, error);
  file = weft_file_for_argument (self->markers.notes);
  return weft_notes_load (file, error);
}

/* Only bookmarks and rules are taken from the user's own notes, and those never warn. So a
 * script's markers do not depend on what was last done in the window. Incidents, which pass
 * `terms`, are what the window shows. */
static WeftMarkerOptions *
read_own_notes (const WeftRequest *request, GStrv *terms)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (WeftNotes) notes = load_own_notes (request, &failure);
  WeftMarkerOptions *options;

  if (notes != NULL && terms != NULL)
    {
      *terms = weft_notes_list_terms (notes);
      options = weft_notes_dup_marker_options (notes);
      if (options->budget > 0 || options->frames != NULL
          || options->deadlines->len + options->slice_deadlines->len > 0)
        weft_print_stderr (
            _ ("The budget and the deadlines are those in your notes. --no-notes leaves them out"));
      return options;
    }

  options = weft_marker_options_new ();
  if (notes != NULL)
    weft_notes_add_to_options (notes, options);
  else
    weft_print_stderr (failure->message);

  /* An exported file is meant for other people, so it includes the user's notes only on request. */
  if (request->output != NULL && !request->markers.with_notes && !request->with_caption
      && options->bookmarks->len + options->rules->len > 0)
    {
      weft_print_stderr (_ ("Your bookmarks and rules are left out. --with-notes writes them too"));
      g_array_set_size (options->bookmarks, 0);
      g_array_set_size (options->rules, 0);
    }
  return options;
}

static WeftMarkerOptions *
read_notes (const WeftRequest *request, GStrv *terms, GError **error)
{
  g_autoptr (WeftNotes) notes = NULL;
  WeftMarkerOptions *options;

  if (request->markers.notes == NULL)
    return request->markers.no_notes ? weft_marker_options_new () : read_own_notes (request, terms);

  if ((notes = weft_request_load_notes (request, error)) == NULL)
    return NULL;
  if (!weft_notes_belong_to (notes, request->trace))
    weft_print_stderr (_ ("These notes were made on another trace"));

  if (terms != NULL)
    *terms = weft_notes_list_terms (notes);
  options = weft_notes_dup_marker_options (notes);
  for (guint i = 0; i < options->rules->len; i++)
    g_array_index (options->rules, WeftRuleNote, i).is_required = request->markers.fail_on != NULL;
  return options;
}

static gboolean
suggest_period (const WeftTrace *trace, WeftMarkerOptions *options, GError **error)
{
  g_autoptr (GArray) rhythms = weft_find_rhythms (trace, NULL);
  g_autofree char *notice = NULL;

  for (guint i = 0; i < rhythms->len; i++)
    if (g_str_equal (g_array_index (rhythms, WeftRhythm, i).name, options->frames))
      options->period = g_array_index (rhythms, WeftRhythm, i).period;
  if (options->period == 0)
    return weft_fail (error, WEFT_ERROR_USAGE,
                      _ ("No slice “%s” repeats steadily, so give --period"), options->frames);

  notice = g_strdup_printf (
      _ ("Taking the period to be %s"),
      weft_format_exact (options->period, options->period, weft_trace_get_clock (trace)).text);
  weft_print_stderr (notice);
  return TRUE;
}

static gboolean
apply_arguments (const WeftRequest *request, WeftMarkerOptions *options, GError **error)
{
  const WeftMarkerArguments *words = &request->markers;
  WeftClock clock = weft_trace_get_clock (request->trace);
  gint64 start = weft_trace_get_range (request->trace).start;

  for (guint i = 0; words->rules != NULL && words->rules[i] != NULL; i++)
    g_array_append_vals (options->rules,
                         &(WeftRuleNote){ g_strdup_printf ("%u", i), g_strdup (""),
                                          g_strdup (words->rules[i]), .is_required = TRUE },
                         1);
  options->run_query = weft_query_markers;
  if (words->frames != NULL)
    {
      g_free (options->frames);
      options->frames = g_strdup (words->frames);
    }
  else if (words->period != NULL && options->frames == NULL)
    options->offset = start;

  return parse_length ("--budget", words->budget, clock, &options->budget, error)
         && parse_length ("--period", words->period, clock, &options->period, error)
         && (words->offset == NULL
             || weft_parse_time (words->offset, start, clock, &options->offset, error))
         && (options->frames == NULL || options->period > 0
             || suggest_period (request->trace, options, error));
}

/* `terms` may be NULL. */
static WeftMarkers *
find_markers (const WeftRequest *self, GStrv *terms, GError **error)
{
  g_autoptr (WeftMarkerOptions) options = read_notes (self, terms, error);
  g_autoptr (WeftMarkers) markers = NULL;

  if (options == NULL || !apply_arguments (self, options, error))
    return NULL;
  markers = weft_markers_ref (
      weft_document_find_markers_sync (self->document, g_steal_pointer (&options)));
  return weft_markers_check_rules (markers, error) ? g_steal_pointer (&markers) : NULL;
}

WeftMarkers *
weft_request_find_markers (const WeftRequest *self, GError **error)
{
  return find_markers (self, NULL, error);
}

WeftMarkers *
weft_request_find_incident_markers (const WeftRequest *self, GStrv *terms, GError **error)
{
  WeftMarkers *markers = find_markers (self, terms, error);

  if (*terms == NULL)
    *terms = g_new0 (char *, 1);
  return markers;
}

WeftMarkers *
weft_request_find_plain_markers (const WeftRequest *self, WeftTrace *trace, GError **error)
{
  g_autoptr (WeftMarkerOptions) options = weft_marker_options_new ();

  return apply_arguments (self, options, error)
             ? weft_markers_find (trace, g_steal_pointer (&options), NULL, NULL)
             : NULL;
}

static void
suggest_deadline (const WeftTrace *trace)
{
  g_autoptr (GArray) rhythms = weft_find_rhythms (trace, NULL);
  const WeftRhythm *rhythm = rhythms->len > 0 ? &g_array_index (rhythms, WeftRhythm, 0) : NULL;
  g_autofree char *notice =
      rhythm != NULL ? g_strdup_printf (
          _ ("“%s” repeats every %s. “incidents” explains the late ones, and --frames marks them"),
          rhythm->name, weft_format_duration (rhythm->period, weft_trace_get_clock (trace)).text)
                     : NULL;

  weft_print_stderr (notice);
}

gboolean
weft_request_check_fail_on (const WeftRequest *self, int worst, gboolean could_judge,
                            GError **error)
{
  WeftSeverity severity;

  if (self->markers.fail_on == NULL || !parse_severity (self->markers.fail_on, &severity, NULL))
    return TRUE;
  if (worst >= (int) severity)
    return weft_fail (error, WEFT_ERROR_CONDITION, _ ("There are %s of the severity “%s” or worse"),
                      self->command.name, self->markers.fail_on);
  if (!could_judge)
    return weft_fail (error, WEFT_ERROR_UNUSABLE,
                      _ ("What was asked could not be judged, so --fail-on has no answer"));
  return weft_check_trace_complete (self->trace, "--fail-on", error);
}

gboolean
weft_run_markers (const WeftRequest *request, GError **error)
{
  g_autoptr (WeftMarkers) markers = NULL;
  g_autoptr (WeftFindings) findings = NULL;
  g_autoptr (WeftTableModel) model = NULL;
  g_autofree char *caveats = NULL;

  if ((request->markers.fail_on != NULL && !weft_request_check_filter (request, error))
      || (markers = weft_request_find_markers (request, error)) == NULL)
    return FALSE;
  caveats = weft_markers_dup_caveats (markers);
  weft_print_stderr (caveats);
  if (request->format == WEFT_OUTPUT_TEXT && weft_markers_get_options (markers)->frames == NULL)
    suggest_deadline (request->trace);

  findings = weft_findings_new (markers, &request->filter, WEFT_ALL_KINDS,
                                request->markers.all ? 0 : WEFT_MARKERS_USE_BUDGET);
  model = weft_marker_model_new (findings);
  return weft_print_table (request, &model->table, error)
         && weft_request_check_fail_on (request, weft_findings_get_worst_severity (findings),
                                        weft_markers_could_judge (markers), error);
}

static void
mention_tid_reuse (const WeftTrace *trace, WeftThreadId thread)
{
  WeftRange life = weft_trace_get_thread_life (trace, thread);
  g_autofree char *notice =
      g_strdup_printf (_ ("Several threads had this tid. This is the one from %s to %s"),
                       weft_trace_format_time (trace, life.start).text,
                       weft_trace_format_time (trace, life.end).text);

  for (WeftThreadId other = 0; other < weft_trace_count_threads (trace); other++)
    if (other != thread && weft_trace_is_thread (trace, other)
        && weft_trace_get_tid (trace, other) == weft_trace_get_tid (trace, thread))
      {
        weft_print_stderr (notice);
        return;
      }
}

WeftThreadId
weft_request_find_thread (const WeftRequest *request, GError **error)
{
  const WeftFilter *filter = &request->filter;
  gint64 id = g_array_index (filter->gids != NULL ? filter->gids : filter->tids, gint64, 0);
  WeftThreadId thread =
      filter->gids != NULL
          ? weft_trace_find_task (request->trace, g_array_index (filter->pids, gint64, 0), id)
          : weft_find_thread (request->trace, id, filter->range);

  if (thread == WEFT_NO_THREAD)
    weft_fail (error, WEFT_ERROR_USAGE,
               filter->gids != NULL
                   ? _ ("That process has no task %s. “weft-cli tasks” lists them")
                   : _ ("The trace has no thread %s. “weft-cli threads” lists them"),
               weft_number_format (weft_number_of (id)).text);
  return thread;
}

gboolean
weft_run_why (const WeftRequest *request, GError **error)
{
  WeftTrace *trace = request->trace;
  WeftThreadId thread = weft_request_find_thread (request, error);
  WeftRange whole = weft_trace_get_range (trace), range = request->filter.range;
  g_autoptr (WeftWhy) why = NULL;
  g_autoptr (WeftTableModel) steps = NULL;

  if (thread == WEFT_NO_THREAD
      || !weft_check_overlap (whole, range, weft_trace_get_clock (trace), error))
    return FALSE;

  range.start = request->from != NULL
                    ? MAX (range.start, whole.start)
                    : MIN (weft_trace_get_thread_life (trace, thread).start, range.end);
  range.end = request->to != NULL
                  ? MIN (range.end, whole.end)
                  : MAX (weft_trace_get_thread_life (trace, thread).end, range.start);
  mention_tid_reuse (trace, thread);
  why = weft_why_new (trace, thread, range, NULL);
  if (request->format == WEFT_OUTPUT_TEXT)
    {
      g_autofree char *sentence = weft_why_dup_sentence (why);
      g_autoptr (WeftTableModel) shares = weft_share_model_new (why);

      printf ("%s\n\n", sentence);
      weft_print_table (request, &shares->table, NULL);
      putchar ('\n');
    }
  steps = weft_step_model_new (why);
  return weft_print_table (request, &steps->table, error);
}
