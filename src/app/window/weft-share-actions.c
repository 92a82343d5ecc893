/* SPDX-License-Identifier: MIT */

#include "app/window/weft-share-actions.h"

#include "app/dialogs/weft-share-dialog.h"
#include "app/weft-export.h"
#include "app/weft-settings.h"
#include "document/weft-actions.h"
#include "report/weft-shared-file.h"
#include "timeline/weft-navigation.h"

#include <glib/gi18n.h>

typedef struct
{
  GtkWidget *page;
  WeftDocument *document;
} Context;

static WeftSharing *
sharing_new (WeftDocument *document, WeftSharedFormat format)
{
  g_autofree char *title = weft_document_dup_title (document);
  WeftSharing *sharing = weft_sharing_new (title, weft_document_get_view (document),
                                           weft_document_get_row_options (document),
                                           weft_document_dup_notes (document));

  sharing->format = format;
  sharing->selected = weft_document_get_selected_incident (document);
  return sharing;
}

/* The sidebar's list is grouped by process. */
static void
choose_worst (GPtrArray *chosen, const WeftScopedIncidents *list)
{
  const GPtrArray *ranked = list->incidents->entries;

  for (guint i = 0; i < ranked->len && chosen->len < WEFT_USUAL_INCIDENTS; i++)
    if (g_ptr_array_find (list->entries, ranked->pdata[i], NULL))
      g_ptr_array_add (chosen, ranked->pdata[i]);
}

/* It suggests what the user is looking at, and else the worst incidents. */
static void
share_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const Context *context = data;
  WeftSharing *sharing = sharing_new (context->document, WEFT_SHARE_HTML);
  const WeftIncident *open = weft_document_get_chosen_incident (context->document);
  gboolean has_selection = sharing->view.selection.kind != WEFT_SELECTION_NONE;

  if (open != NULL && sharing->view.incidents != NULL)
    g_ptr_array_add (sharing->incidents, (gpointer) open);
  else if (!has_selection && sharing->view.incidents != NULL)
    choose_worst (sharing->incidents, sharing->view.incidents);
  sharing->with_view = sharing->incidents->len == 0 || (has_selection && sharing->selected != open);
  weft_ask_sharing (context->page, context->document, sharing);
}

static void
share_excerpt_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const Context *context = data;
  WeftSharing *sharing = sharing_new (context->document, WEFT_SHARE_EXCERPT);

  sharing->with_view = TRUE;
  weft_ask_sharing (context->page, context->document, sharing);
}

static gboolean
write_markdown (FILE *out, gpointer sharing, GError **error)
{
  g_autoptr (WeftSharedFile) file = weft_shared_file_new (sharing, NULL, error);

  return file != NULL && weft_shared_file_write (out, file, error);
}

static const char *
describe_copy (const WeftSharing *sharing)
{
  if (sharing->with_system)
    return sharing->replaces_names
               ? _ ("Copied as Markdown, with the system’s description and other names replaced")
               : _ ("Copied as Markdown, with real names and the system’s description");
  return sharing->replaces_names ? _ ("Copied as Markdown, with other processes’ names replaced")
                                 : _ ("Copied as Markdown, with the processes’ real names");
}

static void
copy_markdown_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeftDocument *document = ((const Context *) data)->document;
  g_autoptr (WeftSharing) sharing = sharing_new (document, WEFT_SHARE_MARKDOWN);
  const WeftIncident *open = weft_document_get_chosen_incident (document);
  const char *success;

  sharing->is_brief = TRUE;
  sharing->replaces_names = g_settings_get_boolean (weft_get_settings (), "share-replaces-names");
  sharing->with_system = g_settings_get_boolean (weft_get_settings (), "share-system");
  sharing->with_view =
      sharing->selected != NULL
      || (open == NULL && weft_view_get_selected_thread (&sharing->view) != WEFT_NO_THREAD);
  if (!sharing->with_view && (open == NULL || sharing->view.incidents == NULL))
    {
      weft_document_notice (document,
                            _ ("Open an incident, or select a thread’s time, to copy it"));
      return;
    }

  if (!sharing->with_view)
    g_ptr_array_add (sharing->incidents, (gpointer) open);
  success = describe_copy (sharing);
  weft_export (document, NULL,
               (WeftExport){ write_markdown, g_steal_pointer (&sharing),
                             (GDestroyNotify) weft_sharing_free, success,
                             _ ("It cannot be copied") });
}

static const GActionEntry entries[] = {
  { "share", share_cb },
  { "share-excerpt", share_excerpt_cb },
  { "copy-markdown", copy_markdown_cb },
};

static void
update_cb (GActionMap *actions, WeftDocument *document)
{
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    weft_enable_action (actions, entries[i].name, weft_document_get_notebook (document) != NULL);
}

void
weft_add_share_actions (GActionMap *actions, GtkWidget *page, WeftDocument *document)
{
  static const char *const settings[] = { "image-caption", "share-replaces-names", "share-system" };
  Context *context;

  g_return_if_fail (G_IS_ACTION_MAP (actions));
  g_return_if_fail (GTK_IS_WIDGET (page));
  g_return_if_fail (WEFT_IS_DOCUMENT (document));

  context = g_memdup2 (&(Context){ page, document }, sizeof (Context));
  g_object_set_data_full (G_OBJECT (actions), "share-context", context, g_free);
  g_action_map_add_action_entries (actions, entries, G_N_ELEMENTS (entries), context);
  for (gsize i = 0; i < G_N_ELEMENTS (settings); i++)
    {
      g_autoptr (GAction) action = g_settings_create_action (weft_get_settings (), settings[i]);

      g_action_map_add_action (actions, action);
    }
  g_signal_connect_object (document, "markers-changed", G_CALLBACK (update_cb), actions,
                           G_CONNECT_SWAPPED);
  update_cb (actions, document);
}
