/* SPDX-License-Identifier: MIT */

/* `report` and `excerpt`: a file for somebody else, and what it discloses. */

#include "cli/weft-command.h"
#include "notes/weft-note-entries.h"
#include "report/weft-shared-file.h"

#include <glib/gi18n.h>

/* Of each kind, where not all are listed. */
#define MOST_ITEMS 6

/* WEFT_N_SHARED_FORMATS if the options name none. */
static WeftSharedFormat
get_format (const WeftRequest *request)
{
  const char *output = request->output != NULL ? request->output : "-";

  if (request->command.options & WEFT_TAKES_EXCERPT)
    return WEFT_SHARE_EXCERPT;
  if (request->type == NULL)
    return g_str_has_suffix (output, weft_shared_format_get_suffix (WEFT_SHARE_MARKDOWN))
               ? WEFT_SHARE_MARKDOWN
               : WEFT_SHARE_HTML;
  return g_str_equal (request->type, "html")       ? WEFT_SHARE_HTML
         : g_str_equal (request->type, "markdown") ? WEFT_SHARE_MARKDOWN
                                                   : WEFT_N_SHARED_FORMATS;
}

gboolean
weft_share_arguments_check (const WeftRequest *request, GError **error)
{
  WeftSharedFormat format = get_format (request);

  if (format == WEFT_N_SHARED_FORMATS)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("--as takes one of these: %s"), "html, markdown");
  if (request->output == NULL && !request->share.is_dry_run)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("Name the file with -o OUT%s"),
                      weft_shared_format_get_suffix (format));
  return format != WEFT_SHARE_EXCERPT || request->share.numbers == NULL
         || request->share.numbers->len == 1
         || weft_fail (error, WEFT_ERROR_USAGE, _ ("An excerpt opens on one incident"));
}

WeftScene *
weft_request_dup_scene (const WeftRequest *self)
{
  return weft_scene_new_for_range (
      self->trace,
      weft_request_names_one_thread (self) ? weft_request_find_thread (self, NULL) : WEFT_NO_THREAD,
      self->filter.range, self->cancellable);
}

WeftAliases *
weft_request_dup_aliases (const WeftRequest *self)
{
  g_autoptr (GHashTable) involved = g_hash_table_new (NULL, NULL);
  g_autoptr (WeftScene) scene = NULL;

  if (!self->share.replaces_names)
    return NULL;
  scene = weft_request_dup_scene (self);
  weft_scene_add_involved (scene, involved);
  for (WeftThreadId thread = 0; weft_filter_restricts_threads (&self->filter)
                                && thread < weft_trace_count_threads (self->trace);
       thread++)
    if (weft_filter_matches_thread (&self->filter, self->trace, thread))
      g_hash_table_add (involved, GUINT_TO_POINTER (thread));
  return weft_aliases_new (self->trace, involved, (const char *const *) self->share.kept_names);
}

static gboolean
has_range (const WeftRequest *request)
{
  return request->from != NULL || request->to != NULL;
}

static gboolean
choose_incidents (const WeftRequest *request, const GPtrArray *listed, GPtrArray *chosen,
                  GError **error)
{
  const GArray *numbers = request->share.numbers;
  guint most =
      get_format (request) != WEFT_SHARE_EXCERPT ? WEFT_USUAL_INCIDENTS : !has_range (request);

  for (guint i = 0; numbers == NULL && i < MIN (listed->len, most); i++)
    g_ptr_array_add (chosen, listed->pdata[i]);

  for (guint i = 0; numbers != NULL && i < numbers->len; i++)
    {
      gint64 number = g_array_index (numbers, gint64, i);

      if (number < 1 || number > listed->len)
        return weft_fail (error, WEFT_ERROR_USAGE,
                          _ ("There is no incident %s. “weft-cli incidents” lists %u"),
                          weft_number_format (weft_number_of (number)).text, listed->len);
      if (!g_ptr_array_find (chosen, listed->pdata[number - 1], NULL))
        g_ptr_array_add (chosen, listed->pdata[number - 1]);
    }
  return TRUE;
}

/* In place of the window's view. */
static WeftScene *
choose_scene (const WeftRequest *request, const GPtrArray *chosen)
{
  if (get_format (request) == WEFT_SHARE_EXCERPT && chosen->len > 0)
    return weft_scene_new_for_incident (request->trace, chosen->pdata[0]);
  return weft_scene_new_for_range (request->trace,
                                   weft_request_names_one_thread (request)
                                       ? weft_request_find_thread (request, NULL)
                                       : WEFT_NO_THREAD,
                                   request->filter.range, NULL);
}

static void
apply_options (const WeftRequest *request, WeftSharing *sharing)
{
  const char *message = request->share.message;

  sharing->format = get_format (request);
  sharing->message = message != NULL ? weft_text_dup_utf8 (weft_text_of (message)) : NULL;
  sharing->with_system = !request->share.no_system;
  sharing->replaces_names = request->share.replaces_names;
  sharing->kept_names = g_strdupv (request->share.kept_names);
  sharing->with_view = has_range (request) && request->share.numbers == NULL
                       && (weft_request_names_one_thread (request) || sharing->incidents->len == 0);
  if (has_range (request))
    sharing->range = request->filter.range;
}

/* The reader is to find what these options found. */
static void
add_marker_arguments (const WeftRequest *request, const WeftMarkerOptions *used, WeftNotes *notes)
{
  char **rules = request->markers.rules;

  if (used->budget > 0 || used->frames != NULL || used->period > 0)
    weft_notes_put (notes, WEFT_SECTION_SETTINGS, WEFT_SETTING_LIMITS,
                    weft_marker_options_to_entry (used));
  for (guint i = 0; rules != NULL && rules[i] != NULL; i++)
    {
      g_autofree char *key = g_strdup_printf ("argument-%u", i);

      weft_notes_put (notes, WEFT_SECTION_RULES, key,
                      weft_rule_note_to_entry (&(WeftRuleNote){ .match = rules[i] }));
    }
}

static WeftSharing *
dup_sharing (const WeftRequest *request, GError **error)
{
  g_autoptr (GPtrArray) listed = NULL, chosen = g_ptr_array_new ();
  g_autoptr (WeftScopedIncidents) scoped = weft_request_find_incidents (request, &listed, error);
  g_autofree char *title = weft_document_dup_title (request->document);
  g_autoptr (WeftScene) scene = NULL;
  WeftSharing *sharing;
  WeftNotes *notes;

  if (scoped == NULL || !choose_incidents (request, listed, chosen, error))
    return NULL;
  if (get_format (request) == WEFT_SHARE_EXCERPT && chosen->len == 0 && !has_range (request))
    {
      weft_fail (error, WEFT_ERROR_USAGE,
                 _ ("There is no incident to cut out. Give a time with --from and --to"));
      return NULL;
    }
  if ((notes = weft_request_load_notes (request, error)) == NULL)
    return NULL;

  add_marker_arguments (request, weft_markers_get_options (scoped->incidents->markers), notes);
  scene = choose_scene (request, chosen);
  scene->view.incidents = g_steal_pointer (&scoped);
  sharing = weft_sharing_new (title, &scene->view, scene->rows, notes);
  sharing->selected = scene->incident;
  g_ptr_array_extend (sharing->incidents, chosen, NULL, NULL);
  apply_options (request, sharing);
  return sharing;
}

static void
list_disclosure (const WeftDisclosure *disclosure)
{
  for (WeftDisclosureKind kind = 0; kind < WEFT_N_DISCLOSURE_KINDS; kind++)
    if (weft_disclosure_count (disclosure, kind) > 0)
      {
        g_autofree char *title = weft_disclosure_dup_title (disclosure, kind);
        g_autofree char *items = weft_disclosure_dup_items (disclosure, kind, G_MAXUINT, "\n  ");

        printf ("%s\n  %s\n", title, items);
      }
}

static void
mention_disclosure (const WeftRequest *request, const WeftDisclosure *disclosure)
{
  weft_print_stderr (
      _ ("Besides times and IDs, the file discloses these. --dry-run lists them all"));
  for (WeftDisclosureKind kind = 0; kind < WEFT_N_DISCLOSURE_KINDS; kind++)
    if (weft_disclosure_count (disclosure, kind) > 0)
      {
        g_autofree char *title = weft_disclosure_dup_title (disclosure, kind);
        g_autofree char *items = weft_disclosure_dup_items (disclosure, kind, MOST_ITEMS, " · ");
        g_autofree char *line =
            weft_shorten (g_strdup_printf ("  %s: %s", title, items), WEFT_LONGEST_LINE);

        weft_print_stderr (line);
      }
  if (!request->share.replaces_names)
    weft_print_stderr (
        _ ("--replace-names replaces the names of the processes that are not involved"));
}

gboolean
weft_run_share (const WeftRequest *request, GError **error)
{
  g_autoptr (WeftSharing) sharing = NULL;
  g_autoptr (WeftSharedFile) file = NULL;

  if (!weft_request_check_filter (request, error)
      || (sharing = dup_sharing (request, error)) == NULL
      || (file = weft_shared_file_new (sharing, request->cancellable, error)) == NULL)
    return FALSE;

  weft_print_stderr (file->notices);
  if (sharing->format == WEFT_SHARE_EXCERPT
      && (weft_filter_restricts_threads (&request->filter) || request->filter.cpus != NULL
          || request->process != NULL))
    weft_print_stderr (_ (
        "An excerpt has every thread and CPU, since Why needs them. “export” can leave some out"));
  if (request->share.is_dry_run)
    {
      list_disclosure (file->disclosure);
      return TRUE;
    }
  mention_disclosure (request, file->disclosure);
  return weft_request_write (request, weft_shared_file_write, file, error);
}
