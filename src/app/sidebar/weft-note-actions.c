/* SPDX-License-Identifier: MIT */

#include "app/sidebar/weft-note-actions.h"

#include "analysis/weft-rhythm.h"
#include "app/dialogs/weft-deadline-dialog.h"
#include "app/dialogs/weft-limits-dialog.h"
#include "app/dialogs/weft-note-dialog.h"
#include "app/sidebar/weft-notes-exchange.h"
#include "document/weft-actions.h"
#include "notes/weft-note-entries.h"
#include "timeline/weft-navigation.h"

typedef struct
{
  WeftDocument *document;
  GtkWidget *parent;
} Context;

static void
edit_note (const Context *context, const char *id)
{
  g_autoptr (WeftMarkerOptions) options = weft_document_dup_marker_options (context->document);

  for (guint i = 0; i < options->bookmarks->len; i++)
    if (g_str_equal (g_array_index (options->bookmarks, WeftBookmark, i).id, id))
      weft_ask_bookmark (context->parent, context->document,
                         &g_array_index (options->bookmarks, WeftBookmark, i));
  for (guint i = 0; i < options->rules->len; i++)
    if (g_str_equal (g_array_index (options->rules, WeftRuleNote, i).id, id))
      weft_ask_rule (context->parent, context->document,
                     &g_array_index (options->rules, WeftRuleNote, i));
}

static void
edit_cb (GSimpleAction *action, GVariant *id, gpointer data)
{
  const Context *context = data;

  edit_note (context, g_variant_get_string (id, NULL));
}

/* The selection, or with none what is visible. */
static void
bookmark_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const Context *context = data;
  const WeftView *view = weft_document_get_view (context->document);
  WeftBookmark bookmark = { .range = weft_view_get_range (view) };

  weft_bookmark_set_row (&bookmark, view->trace, weft_view_get_selected_thread (view));
  weft_view_get_selected_range (view, &bookmark.range);
  if (weft_document_get_selected_bookmark (context->document) != NULL)
    edit_note (context, weft_document_get_selected_bookmark (context->document));
  else
    weft_ask_bookmark (context->parent, context->document, &bookmark);
}

/* Suggests a rule that matches things like the selection. */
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
add_rule_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const Context *context = data;
  g_autofree char *match = dup_suggested_rule (weft_document_get_view (context->document));

  weft_ask_rule (context->parent, context->document,
                 &(WeftRuleNote){ .match = match, .hue = WEFT_HUE_PURPLE });
}

static void
limits_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const Context *context = data;

  weft_ask_limits (context->parent, context->document);
}

static void
add_deadline_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const Context *context = data;

  weft_ask_deadline (context->parent, context->document, NULL, 0);
}

static void
edit_deadline_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const Context *context = data;
  const char *key;
  gint64 suggested;

  g_variant_get (parameter, "(&sx)", &key, &suggested);
  weft_ask_deadline (context->parent, context->document, key, suggested);
}

static void
import_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const Context *context = data;

  weft_ask_notes_to_import (context->parent, context->document);
}

static void
export_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const Context *context = data;

  weft_ask_where_to_export_notes (context->parent, context->document);
}

static const GActionEntry entries[] = {
  { "bookmark", bookmark_cb },
  { "add-rule", add_rule_cb },
  { "edit", edit_cb, "s" },
  { "limits", limits_cb },
  { "import", import_cb },
  { "export", export_cb },
  { "add-deadline", add_deadline_cb },
  { "edit-deadline", edit_deadline_cb, "(sx)" },
};

static void
update_cb (GActionMap *actions, WeftDocument *document)
{
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    weft_enable_action (actions, entries[i].name, weft_document_get_notebook (document) != NULL);
}

GActionGroup *
weft_note_actions_new (GtkWidget *parent, WeftDocument *document)
{
  GActionMap *actions;
  Context *context;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), NULL);
  g_return_val_if_fail (GTK_IS_WIDGET (parent), NULL);

  actions = G_ACTION_MAP (g_simple_action_group_new ());
  context = g_memdup2 (&(Context){ document, parent }, sizeof (Context));

  g_object_set_data_full (G_OBJECT (actions), "context", context, g_free);
  g_action_map_add_action_entries (actions, entries, G_N_ELEMENTS (entries), context);
  g_signal_connect_object (document, "markers-changed", G_CALLBACK (update_cb), actions,
                           G_CONNECT_SWAPPED);
  update_cb (actions, document);
  return G_ACTION_GROUP (actions);
}
