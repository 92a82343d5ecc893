/* SPDX-License-Identifier: MIT */

#include "app/sidebar/weft-marker-actions.h"

#include "analysis/weft-rhythm.h"
#include "app/dialogs/weft-limits-dialog.h"
#include "app/dialogs/weft-note-dialog.h"
#include "app/sidebar/weft-notes-exchange.h"
#include "notes/weft-note-entries.h"
#include "timeline/weft-navigation.h"

#include <glib/gi18n.h>

#define SHOW_PREFIX "show-"

static const WeftView *
get_view (WeftMarkerModel *model)
{
  return weft_graph_get_view (weft_marker_model_get_graph (model));
}

static const char *
get_selected_bookmark (WeftMarkerModel *model)
{
  const WeftSelection *selection = &get_view (model)->selection;

  return selection->has_marker && selection->marker.kind->flags & WEFT_MARKERS_USE_BOOKMARKS
             ? selection->marker.note_id
             : NULL;
}

static void
edit_note (WeftMarkerModel *model, const char *id)
{
  g_autoptr (WeftMarkerOptions) options = weft_marker_model_dup_options (model);

  for (guint i = 0; i < options->bookmarks->len; i++)
    if (g_str_equal (g_array_index (options->bookmarks, WeftBookmark, i).id, id))
      weft_ask_bookmark (model, &g_array_index (options->bookmarks, WeftBookmark, i));
  for (guint i = 0; i < options->rules->len; i++)
    if (g_str_equal (g_array_index (options->rules, WeftRuleNote, i).id, id))
      weft_ask_rule (model, &g_array_index (options->rules, WeftRuleNote, i));
}

static void
edit_cb (GSimpleAction *action, GVariant *id, gpointer model)
{
  edit_note (model, g_variant_get_string (id, NULL));
}

/* The selection, or with none what is on show. */
static void
bookmark_cb (GSimpleAction *action, GVariant *parameter, gpointer model)
{
  const WeftView *view = get_view (model);
  WeftBookmark bookmark = { .range = weft_view_get_range (view) };

  weft_bookmark_set_row (&bookmark, view->trace, weft_view_get_selected_thread (view));
  weft_view_get_selected_range (view, &bookmark.range);
  if (get_selected_bookmark (model) != NULL)
    edit_note (model, get_selected_bookmark (model));
  else
    weft_ask_bookmark (model, &bookmark);
}

/* What is selected is the likeliest thing to want more of. */
static char *
dup_suggested_rule (const WeftView *view)
{
  WeftSpan span;
  const char *name;
  WeftText stem;

  if (view->selection.kind == WEFT_SELECTION_EVENT)
    return g_strconcat (
        "event ",
        weft_trace_get_event_type_name (
            view->trace, weft_trace_get_event (view->trace, view->selection.index).type),
        NULL);
  if (!weft_view_get_selected_span (view, &span) || span.track.type != WEFT_TRACK_LANE
      || weft_trace_get_lane (view->trace, span.track.index).kind == WEFT_LANE_COUNTER
      || (name = weft_trace_get_string (view->trace, span.value.of_slice.name)) == NULL)
    return NULL;
  stem = weft_slice_name_get_stem (weft_text_of (name));
  return g_strdup_printf ("slice \"%.*s\"", (int) stem.length, stem.data);
}

static void
add_rule_cb (GSimpleAction *action, GVariant *parameter, gpointer model)
{
  g_autofree char *match = dup_suggested_rule (get_view (model));

  weft_ask_rule (model, &(WeftRuleNote){ .match = match, .hue = WEFT_HUE_PURPLE });
}

static void
delete_note (WeftMarkerModel *model, const char *id)
{
  WeftNotebook *notebook = weft_marker_model_get_notebook (model);
  gboolean is_rule = json_object_has_member (
      weft_notes_get_section (weft_notebook_get_notes (notebook), WEFT_SECTION_RULES), id);

  weft_notebook_put (notebook, is_rule ? WEFT_SECTION_RULES : WEFT_SECTION_BOOKMARKS, id, NULL);
  weft_graph_offer (weft_marker_model_get_graph (model),
                    is_rule ? _ ("The rule was deleted") : _ ("The bookmark was deleted"),
                    _ ("_Undo"), "markers.undo");
}

static void
delete_cb (GSimpleAction *action, GVariant *id, gpointer model)
{
  g_autofree char *copy = g_variant_dup_string (id, NULL);

  delete_note (model, copy);
}

static void
delete_selected_cb (GSimpleAction *action, GVariant *parameter, gpointer model)
{
  delete_note (model, get_selected_bookmark (model));
}

static void
undo_cb (GSimpleAction *action, GVariant *parameter, gpointer model)
{
  weft_notebook_undo (weft_marker_model_get_notebook (model),
                      g_str_equal (g_action_get_name (G_ACTION (action)), "redo"));
}

static void
limits_cb (GSimpleAction *action, GVariant *parameter, gpointer model)
{
  weft_ask_limits (model);
}

static void
use_rhythm_cb (GSimpleAction *action, GVariant *parameter, gpointer model)
{
  const WeftRhythm *rhythm = &g_array_index (weft_marker_model_get_rhythms (model), WeftRhythm, 0);
  g_autoptr (WeftMarkerOptions) options = weft_marker_model_dup_options (model);

  g_free (options->frames);
  options->frames = g_strdup (rhythm->name);
  options->period = rhythm->period;
  weft_notebook_put (weft_marker_model_get_notebook (model), WEFT_SECTION_SETTINGS,
                     WEFT_SETTING_LIMITS, weft_marker_options_to_entry (options));
}

static void
search_cb (GSimpleAction *action, GVariant *parameter, gpointer model)
{
  weft_marker_model_search (model);
}

static void
stop_cb (GSimpleAction *action, GVariant *parameter, gpointer model)
{
  weft_marker_model_stop (model);
}

static void
import_cb (GSimpleAction *action, GVariant *parameter, gpointer model)
{
  weft_ask_notes_to_import (model);
}

static void
export_cb (GSimpleAction *action, GVariant *parameter, gpointer model)
{
  weft_ask_where_to_export_notes (model);
}

static char *
dup_show_action_name (const WeftMarkerKind *kind)
{
  return g_strconcat (SHOW_PREFIX, kind->name, NULL);
}

static void
show_kind_cb (GSimpleAction *action, GVariant *state, gpointer model)
{
  WeftNotebook *notebook = weft_marker_model_get_notebook (model);
  const char *hidden = weft_notes_get_hidden_kinds (weft_notebook_get_notes (notebook));

  weft_notebook_put (notebook, WEFT_SECTION_SETTINGS, WEFT_SETTING_HIDDEN,
                     weft_hidden_kinds_to_entry (
                         hidden, g_action_get_name (G_ACTION (action)) + strlen (SHOW_PREFIX),
                         !g_variant_get_boolean (state)));
}

static const GActionEntry entries[] = {
  { "bookmark", bookmark_cb },
  { "add-rule", add_rule_cb },
  { "edit", edit_cb, "s" },
  { "delete", delete_cb, "s" },
  { "delete-selected", delete_selected_cb },
  { "undo", undo_cb },
  { "redo", undo_cb },
  { "limits", limits_cb },
  { "use-rhythm", use_rhythm_cb },
  { "search", search_cb },
  { "stop", stop_cb },
  { "import", import_cb },
  { "export", export_cb },
};

static gboolean
is_possible (WeftMarkerModel *model, WeftNotebook *notebook, const char *name)
{
  const GArray *rhythms = weft_marker_model_get_rhythms (model);

  if (g_str_equal (name, "undo") || g_str_equal (name, "redo"))
    return weft_notebook_can_undo (notebook, g_str_equal (name, "redo"));
  if (g_str_equal (name, "use-rhythm"))
    return rhythms != NULL && rhythms->len > 0;
  return !g_str_equal (name, "delete-selected") || get_selected_bookmark (model) != NULL;
}

static void
update_cb (GActionMap *actions)
{
  WeftMarkerModel *model = g_object_get_data (G_OBJECT (actions), "model");
  WeftNotebook *notebook = weft_marker_model_get_notebook (model);
  const char *hidden =
      notebook != NULL ? weft_notes_get_hidden_kinds (weft_notebook_get_notes (notebook)) : NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    g_simple_action_set_enabled (
        G_SIMPLE_ACTION (g_action_map_lookup_action (actions, entries[i].name)),
        notebook != NULL && is_possible (model, notebook, entries[i].name));
  WEFT_FOREACH (kind, weft_registry.marker_kinds)
    {
      g_autofree char *name = dup_show_action_name (kind);
      GSimpleAction *action = G_SIMPLE_ACTION (g_action_map_lookup_action (actions, name));

      g_simple_action_set_enabled (action, notebook != NULL);
      g_simple_action_set_state (action, g_variant_new_boolean (weft_marker_kinds_have (
                                             (WeftMarkerKinds){ .hidden = hidden }, kind)));
    }
}

GActionGroup *
weft_marker_actions_new (WeftMarkerModel *model)
{
  GActionMap *actions = G_ACTION_MAP (g_simple_action_group_new ());

  g_object_set_data_full (G_OBJECT (actions), "model", g_object_ref (model), g_object_unref);
  g_action_map_add_action_entries (actions, entries, G_N_ELEMENTS (entries), model);
  WEFT_FOREACH (kind, weft_registry.marker_kinds)
    {
      g_autofree char *name = dup_show_action_name (kind);

      g_action_map_add_action_entries (
          actions, &(GActionEntry){ name, .state = "true", .change_state = show_kind_cb }, 1,
          model);
    }
  g_signal_connect_object (model, "changed", G_CALLBACK (update_cb), actions, G_CONNECT_SWAPPED);
  g_signal_connect_object (weft_marker_model_get_graph (model), "selection-changed",
                           G_CALLBACK (update_cb), actions, G_CONNECT_SWAPPED);
  update_cb (actions);
  return G_ACTION_GROUP (actions);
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
