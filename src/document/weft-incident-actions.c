/* SPDX-License-Identifier: MIT */

/* The "incidents" actions: going to an incident and its evidence, and changing the scope. */

#include "analysis/incidents/weft-incident-words.h"
#include "document/weft-actions.h"
#include "document/weft-document-private.h"
#include "notes/weft-incident-notes.h"
#include "notes/weft-note-entries.h"
#include "timeline/weft-navigation.h"

#include <glib/gi18n.h>

static void
show_cb (GSimpleAction *action, GVariant *index, gpointer self)
{
  weft_document_show_incident (self, g_variant_get_uint32 (index));
}

static void
step_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeftDocument *self = data;
  GPtrArray *entries = self->incidents.list->entries;
  gboolean forward = g_str_equal (g_action_get_name (G_ACTION (action)), "next");
  guint index;

  if (!g_ptr_array_find (entries, self->incidents.chosen, &index))
    weft_document_show_incident (self, 0);
  else if (forward ? index + 1 < entries->len : index > 0)
    weft_document_show_incident (self, forward ? index + 1 : index - 1);
  else if (weft_document_get_selected_incident (self) != self->incidents.chosen)
    weft_document_show_incident (self, index);
  else
    weft_document_notice (self, forward ? _ ("This is the last incident")
                                        : _ ("This is the first incident"));
}

static void
close_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_document_close_incident (self);
}

static void
follow_cb (GSimpleAction *action, GVariant *index, gpointer self)
{
  weft_document_follow_link (self, g_variant_get_uint32 (index));
}

static void
compare_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const char *lack = weft_incident_explain_no_normal (weft_document_get_chosen_incident (self));

  if (lack != NULL)
    weft_document_notice (self, lack);
  else
    weft_document_compare_incident (self);
}

/* Takes `entry`. Returns whether there is anything to undo. */
static gboolean
put_setting (WeftDocument *self, const char *key, JsonObject *entry)
{
  WeftNotebook *notebook = weft_document_get_notebook (self);
  g_autofree char *before =
      weft_notes_dup_entry (weft_notebook_get_notes (notebook), WEFT_SECTION_SETTINGS, key);
  gboolean changes = (before != NULL) != (entry != NULL);

  if (changes)
    weft_notebook_replace (notebook, WEFT_SECTION_SETTINGS, key, before, entry);
  else
    g_clear_pointer (&entry, json_object_unref);
  return changes;
}

static void
add_term (WeftDocument *self, const char *term)
{
  WeftTermKind kind = term != NULL ? weft_term_parse (term, NULL) : WEFT_N_TERM_KINDS;
  g_autofree char *subject = NULL, *text = NULL;

  if (kind == WEFT_N_TERM_KINDS)
    return;
  subject = weft_term_dup_subject (term);
  text = g_strdup_printf (kind == WEFT_MUTE_THREAD || kind == WEFT_MUTE_CAUSE
                              ? _ ("“%s” is muted")
                              : _ ("The focus is on “%s”"),
                          subject);
  weft_document_send_notice (
      self, &(WeftNotice){ text, .offers_undo = put_setting (self, term, json_object_new ()) });
}

/* An action's parameter may belong to a widget that the action destroys, so each makes a copy. */
static void
add_term_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *term = g_variant_dup_string (parameter, NULL);

  add_term (self, term);
}

static char *
dup_selections_term (WeftDocument *self, const char *action)
{
  WeftThreadId thread =
      self->view.trace != NULL ? weft_view_get_selected_thread (&self->view) : WEFT_NO_THREAD;

  if (thread == WEFT_NO_THREAD)
    return NULL;
  return g_str_equal (action, "focus-thread")
             ? weft_term_new (WEFT_FOCUS_THREAD, self->view.trace, thread)
             : weft_term_new (WEFT_FOCUS_PROCESS, self->view.trace,
                              weft_trace_get_thread_process (self->view.trace, thread));
}

static void
focus_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *term = dup_selections_term (self, g_action_get_name (G_ACTION (action)));

  add_term (self, term);
}

static void
set_common (WeftDocument *self, const char *term, gboolean is_common)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) terms = NULL;

  for (char **other = self->incidents.common_terms; *other != NULL; other++)
    if (!g_str_equal (*other, term))
      g_strv_builder_add (builder, *other);
  if (is_common)
    g_strv_builder_add (builder, term);
  terms = g_strv_builder_end (builder);
  g_object_set (self, "common-terms", terms, NULL);
}

static void
toggle_common_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *term = g_variant_dup_string (parameter, NULL);

  if (weft_term_parse (term, NULL) == WEFT_N_TERM_KINDS)
    return;
  /* What no longer holds for all traces still holds for this one. */
  weft_notebook_put (weft_document_get_notebook (self), WEFT_SECTION_SETTINGS, term,
                     json_object_new ());
  set_common (self, term, !weft_document_is_common_term (self, term));
}

static void
remove_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *key = g_variant_dup_string (parameter, NULL);
  gboolean is_deadline = weft_deadline_key_parse (key, NULL) < WEFT_N_DEADLINE_KINDS;

  if (!is_deadline && weft_term_parse (key, NULL) == WEFT_N_TERM_KINDS)
    return;
  if (weft_document_is_common_term (self, key))
    set_common (self, key, FALSE);
  if (put_setting (self, key, NULL) && is_deadline)
    weft_document_send_notice (
        self, &(WeftNotice){ _ ("Your deadline was deleted"), .offers_undo = TRUE });
}

static const GActionEntry entries[] = {
  { "show", show_cb, "u" },         { "next", step_cb },
  { "previous", step_cb },          { "close", close_cb },
  { "follow", follow_cb, "u" },     { "compare", compare_cb },
  { "add-term", add_term_cb, "s" }, { "focus-thread", focus_cb },
  { "focus-process", focus_cb },    { "toggle-common", toggle_common_cb, "s" },
  { "remove", remove_cb, "s" },
};

static gboolean
is_possible (WeftDocument *self, const GActionEntry *entry)
{
  const WeftDocumentIncidents *state = &self->incidents;
  g_autofree char *term = NULL;

  if (entry->activate == show_cb || entry->activate == step_cb)
    return state->list != NULL && state->list->entries->len > 0;
  if (entry->activate == close_cb || entry->activate == follow_cb)
    return state->chosen != NULL;
  if (entry->activate == compare_cb)
    return state->chosen != NULL
           && (state->chosen->harm.n_normal > 0
               || weft_incident_explain_no_normal (state->chosen) != NULL);
  if (weft_document_get_notebook (self) == NULL)
    return FALSE;
  term = entry->activate == focus_cb ? dup_selections_term (self, entry->name) : NULL;
  return entry->activate != focus_cb || term != NULL;
}

void
weft_document_update_incident_actions (WeftDocument *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    weft_enable_action (self->incident_actions, entries[i].name, is_possible (self, &entries[i]));
}

void
weft_document_init_incident_actions (WeftDocument *self)
{
  self->incident_actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->incident_actions), entries,
                                   G_N_ELEMENTS (entries), self);
  weft_document_update_incident_actions (self);
}

GActionGroup *
weft_document_get_incident_actions (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return G_ACTION_GROUP (self->incident_actions);
}
