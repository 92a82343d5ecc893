/* SPDX-License-Identifier: MIT */

/* `incidents`: a table for scripts, and for people a few lines about each. */

#include "analysis/incidents/weft-incident-scope.h"
#include "analysis/incidents/weft-incident-words.h"
#include "cli/weft-command.h"
#include "model/weft-time-display.h"
#include "query/weft-incident-model.h"

#include <glib/gi18n.h>

/* A smaller share of the lost time is not listed. */
#define LEAST_PERCENT 5
#define MOST_EFFECTS 3

static void
print_split (const WeftIncident *incident)
{
  gint64 lost[WEFT_N_DELAY_CAUSES], total = 0;
  guint n = 0;

  memcpy (lost, incident->lost, sizeof lost);
  for (WeftDelayCause cause = 0; cause < WEFT_N_DELAY_CAUSES; cause++)
    total += lost[cause];
  for (; total > 0; n++)
    {
      WeftDelayCause most = 0;
      double percent;

      for (WeftDelayCause cause = 0; cause < WEFT_N_DELAY_CAUSES; cause++)
        most = lost[cause] > lost[most] ? cause : most;
      if ((percent = 100.0 * (double) lost[most] / (double) total) < LEAST_PERCENT)
        break;
      printf ("%s%s %.0f %%", n > 0 ? " · " : "   ", weft_delay_cause_get_title (most), percent);
      lost[most] = 0;
    }
  if (n > 0)
    putchar ('\n');
}

static void
print_incident (const WeftIncident *incident, const WeftTrace *trace, guint number)
{
  g_autofree char *summary = weft_incident_dup_summary (incident, trace);

  printf ("%s%u. %s · %s\n   %s.\n", number > 1 ? "\n" : "", number,
          weft_severity_get_title (incident->harm.severity),
          weft_trace_format_time (trace, incident->harm.work.range.start).text, summary);
  print_split (incident);
  for (guint i = 0; i < MIN (incident->effects->len, MOST_EFFECTS); i++)
    {
      g_autofree char *effect = weft_incident_dup_headline (incident->effects->pdata[i], trace);

      printf ("   %s %s\n", _ ("Meanwhile:"), effect);
    }
  printf ("   %s %s\n", _ ("To try:"), weft_incident_get_advice (incident));
}

static gboolean
print_incidents (const WeftRequest *request, const WeftScopedIncidents *scoped, GPtrArray *listed,
                 GError **error)
{
  WeftIncidents *incidents = scoped->incidents;
  g_autoptr (WeftTableModel) model =
      weft_incident_model_new_for (incidents, listed, &WEFT_FILTER_ALL);
  g_autofree char *hidden = g_strdup_printf (
      ngettext ("The focus and the mutes in the notes hide %u incident. --no-notes shows all",
                "The focus and the mutes in the notes hide %u incidents. --no-notes shows all",
                scoped->n_hidden),
      scoped->n_hidden);
  guint n = listed->len;

  weft_print_stderr (incidents->checked);
  for (guint i = 0; i < incidents->gaps->len; i++)
    weft_print_stderr (incidents->gaps->pdata[i]);
  weft_print_stderr (scoped->n_hidden > 0 ? hidden : NULL);
  if (request->format != WEFT_OUTPUT_TEXT)
    return weft_print_table (request, &model->table, error);

  for (guint i = 0; i < n; i++)
    print_incident (listed->pdata[i], request->trace, i + 1);
  if (n == 0 && scoped->n_hidden > 0)
    puts (_ ("No incident is left to show."));
  else if (n == 0)
    printf ("%s.\n", incidents->empty_verdict);
  return TRUE;
}

/* NULL if there is no such process. */
static GHashTable *
find_threads_of (const WeftTrace *trace, const char *process, GError **error)
{
  g_autoptr (GHashTable) threads = g_hash_table_new (NULL, NULL);

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    {
      const char *name =
          weft_trace_get_process_name (trace, weft_trace_get_thread_process (trace, thread));

      if (name != NULL && strcasestr (name, process) != NULL)
        g_hash_table_add (threads, GUINT_TO_POINTER (thread));
    }
  if (g_hash_table_size (threads) > 0)
    return g_steal_pointer (&threads);
  weft_fail (error, WEFT_ERROR_USAGE, _ ("No process has “%s” in its name"), process);
  return NULL;
}

/* Threads that are asked for by an option replace the notes' focus. */
static WeftScopedIncidents *
apply_scope (WeftIncidents *incidents, GStrv terms, const WeftFilter *filter)
{
  g_autoptr (GPtrArray) kept = g_ptr_array_new ();

  for (char **term = terms; *term != NULL; term++)
    {
      WeftTermKind kind = weft_term_parse (*term, NULL);

      if (kind == WEFT_MUTE_THREAD || kind == WEFT_MUTE_CAUSE
          || !weft_filter_restricts_threads (filter))
        g_ptr_array_add (kept, *term);
    }
  g_ptr_array_add (kept, NULL);
  return weft_scoped_incidents_new (incidents, (const char *const *) kept->pdata);
}

WeftScopedIncidents *
weft_request_find_incidents (const WeftRequest *self, GPtrArray **listed, GError **error)
{
  g_autoptr (GHashTable) threads = NULL;
  g_autoptr (WeftMarkers) markers = NULL;
  g_autoptr (WeftIncidents) incidents = NULL;
  g_auto (GStrv) terms = NULL;
  WeftFilter filter = self->filter;
  WeftScopedIncidents *scoped;

  if (self->process != NULL)
    {
      threads = find_threads_of (self->trace, self->process, error);
      if (threads == NULL)
        return NULL;
      filter.threads = threads;
    }
  markers = weft_request_find_incident_markers (self, &terms, error);
  if (markers == NULL)
    return NULL;

  incidents = weft_incidents_find (markers, NULL);
  scoped = apply_scope (incidents, terms, &filter);
  *listed = g_ptr_array_new ();
  for (guint i = 0; i < scoped->entries->len; i++)
    if (weft_incident_matches (scoped->entries->pdata[i], self->trace, &filter))
      g_ptr_array_add (*listed, scoped->entries->pdata[i]);
  return scoped;
}

gboolean
weft_run_incidents (const WeftRequest *request, GError **error)
{
  g_autoptr (WeftScopedIncidents) scoped = NULL;
  g_autoptr (GPtrArray) listed = NULL;
  int worst = -1;

  if ((request->markers.fail_on != NULL && !weft_request_check_filter (request, error))
      || (scoped = weft_request_find_incidents (request, &listed, error)) == NULL)
    return FALSE;

  for (guint i = 0; i < listed->len; i++)
    worst = MAX (worst, (int) ((const WeftIncident *) listed->pdata[i])->harm.severity);
  return print_incidents (request, scoped, listed, error)
         && weft_request_check_fail_on (request, worst, scoped->incidents->checked != NULL, error);
}
