/* SPDX-License-Identifier: MIT */

/* The "markers" actions. Those that need a dialog belong to the window. */

#include "analysis/weft-rhythm.h"
#include "document/weft-actions.h"
#include "document/weft-document-private.h"
#include "notes/weft-note-entries.h"

#include <glib/gi18n.h>

#define SHOW_PREFIX "show-"

static void
delete_note (WeftDocument *self, const char *id)
{
  WeftNotebook *notebook = weft_document_get_notebook (self);
  gboolean is_rule = json_object_has_member (
      weft_notes_get_section (weft_notebook_get_notes (notebook), WEFT_SECTION_RULES), id);

  weft_notebook_put (notebook, is_rule ? WEFT_SECTION_RULES : WEFT_SECTION_BOOKMARKS, id, NULL);
  weft_document_send_notice (
      self, &(WeftNotice){ is_rule ? _ ("The rule was deleted") : _ ("The bookmark was deleted"),
                           .offers_undo = TRUE });
}

static void
delete_cb (GSimpleAction *action, GVariant *id, gpointer self)
{
  g_autofree char *copy = g_variant_dup_string (id, NULL);

  delete_note (self, copy);
}

static void
delete_selected_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  delete_note (self, weft_document_get_selected_bookmark (self));
}

static void
undo_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_notebook_undo (weft_document_get_notebook (self),
                      g_str_equal (g_action_get_name (G_ACTION (action)), "redo"));
}

static void
use_rhythm_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const WeftRhythm *rhythm = &g_array_index (weft_document_get_rhythms (self), WeftRhythm, 0);
  g_autoptr (WeftMarkerOptions) options = weft_document_dup_marker_options (self);

  g_free (options->frames);
  options->frames = g_strdup (rhythm->name);
  options->period = rhythm->period;
  weft_notebook_put (weft_document_get_notebook (self), WEFT_SECTION_SETTINGS, WEFT_SETTING_LIMITS,
                     weft_marker_options_to_entry (options));
}

static void
search_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_document_start_search (self);
}

static void
stop_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_document_stop_search (self);
}

static char *
dup_show_action_name (const WeftMarkerKind *kind)
{
  return g_strconcat (SHOW_PREFIX, kind->name, NULL);
}

static void
show_kind_cb (GSimpleAction *action, GVariant *state, gpointer self)
{
  WeftNotebook *notebook = weft_document_get_notebook (self);
  const char *hidden = weft_notes_get_hidden_kinds (weft_notebook_get_notes (notebook));

  weft_notebook_put (notebook, WEFT_SECTION_SETTINGS, WEFT_SETTING_HIDDEN,
                     weft_hidden_kinds_to_entry (
                         hidden, g_action_get_name (G_ACTION (action)) + strlen (SHOW_PREFIX),
                         !g_variant_get_boolean (state)));
}

static const GActionEntry entries[] = {
  { "delete", delete_cb, "s" }, { "delete-selected", delete_selected_cb }, { "undo", undo_cb },
  { "redo", undo_cb },          { "use-rhythm", use_rhythm_cb },           { "search", search_cb },
  { "stop", stop_cb },
};

static gboolean
is_possible (WeftDocument *self, WeftNotebook *notebook, const char *name)
{
  const GArray *rhythms = weft_document_get_rhythms (self);

  if (g_str_equal (name, "undo") || g_str_equal (name, "redo"))
    return weft_notebook_can_undo (notebook, g_str_equal (name, "redo"));
  if (g_str_equal (name, "use-rhythm"))
    return rhythms != NULL && rhythms->len > 0;
  return !g_str_equal (name, "delete-selected")
         || weft_document_get_selected_bookmark (self) != NULL;
}

void
weft_document_update_marker_actions (WeftDocument *self)
{
  GActionMap *actions = G_ACTION_MAP (self->marker_actions);
  WeftNotebook *notebook = weft_document_get_notebook (self);
  const char *hidden =
      notebook != NULL ? weft_notes_get_hidden_kinds (weft_notebook_get_notes (notebook)) : NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    weft_enable_action (actions, entries[i].name,
                        notebook != NULL && is_possible (self, notebook, entries[i].name));
  WEFT_FOREACH (kind, weft_registry.marker_kinds)
    {
      g_autofree char *name = dup_show_action_name (kind);
      GSimpleAction *action = G_SIMPLE_ACTION (g_action_map_lookup_action (actions, name));

      g_simple_action_set_enabled (action, notebook != NULL);
      g_simple_action_set_state (action, g_variant_new_boolean (weft_marker_kinds_have (
                                             (WeftMarkerKinds){ .hidden = hidden }, kind)));
    }
}

void
weft_document_init_marker_actions (WeftDocument *self)
{
  GActionMap *actions = G_ACTION_MAP (self->marker_actions = g_simple_action_group_new ());

  g_action_map_add_action_entries (actions, entries, G_N_ELEMENTS (entries), self);
  WEFT_FOREACH (kind, weft_registry.marker_kinds)
    {
      g_autofree char *name = dup_show_action_name (kind);

      g_action_map_add_action_entries (
          actions, &(GActionEntry){ name, .state = "true", .change_state = show_kind_cb }, 1, self);
    }
  weft_document_update_marker_actions (self);
}

GActionGroup *
weft_document_get_marker_actions (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return G_ACTION_GROUP (self->marker_actions);
}

GMenuModel *
weft_marker_kinds_menu_new (void)
{
  GMenu *menu = g_menu_new ();

  WEFT_FOREACH (kind, weft_registry.marker_kinds)
    {
      g_autofree char *action = g_strconcat ("markers." SHOW_PREFIX, kind->name, NULL);

      g_menu_append (menu, weft_marker_kind_get_title (kind), action);
    }
  return G_MENU_MODEL (menu);
}
