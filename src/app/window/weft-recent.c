/* SPDX-License-Identifier: MIT */

#include "app/window/weft-recent.h"

#include "document/weft-document.h"
#include "import/loader/weft-loader.h"

#define GROUP "weft"
#define MOST_RECENT 8

void
weft_recent_add (GFile *file)
{
  g_autofree char *uri = NULL;
  g_autofree char *name = NULL;
  g_autofree char *content_type = NULL;
  GtkRecentData data;

  g_return_if_fail (G_IS_FILE (file));

  uri = g_file_get_uri (file);
  name = g_file_get_basename (file);
  content_type = g_content_type_guess (name, NULL, 0, NULL);
  data = (GtkRecentData){ .mime_type = content_type,
                          .app_name = (char *) "Weft",
                          .app_exec = (char *) "weft %u",
                          .groups = (char *[]){ (char *) GROUP, NULL } };

  if (!g_str_equal (uri, WEFT_DEMO_URI) && !weft_file_is_private_to_process (file))
    gtk_recent_manager_add_full (gtk_recent_manager_get_default (), uri, &data);
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  return g_date_time_compare (gtk_recent_info_get_modified ((GtkRecentInfo *) b),
                              gtk_recent_info_get_modified ((GtkRecentInfo *) a));
}

/* Many traces are called trace.dat, so the folder is shown too, unless it is the document
 * portal's. */
static char *
dup_label (const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);
  g_autofree char *place = g_file_get_parse_name (file);
  g_autofree char *name = g_filename_display_basename (place);
  g_autofree char *folder = g_path_get_dirname (place);
  g_autofree char *folder_name = g_filename_display_basename (folder);

  return g_str_has_prefix (place, g_get_user_runtime_dir ())
             ? g_steal_pointer (&name)
             : g_strdup_printf ("%s (%s)", name, folder_name);
}

GMenuModel *
weft_recent_menu_new (void)
{
  g_autolist (GtkRecentInfo) all = g_list_sort (
      gtk_recent_manager_get_items (gtk_recent_manager_get_default ()), compare_newest_first);
  GMenu *menu = g_menu_new ();

  for (const GList *link = all;
       link != NULL && g_menu_model_get_n_items (G_MENU_MODEL (menu)) < MOST_RECENT;
       link = link->next)
    if (gtk_recent_info_has_group (link->data, GROUP))
      {
        g_autoptr (GString) label = g_string_new (NULL);
        g_autofree char *plain = dup_label (gtk_recent_info_get_uri (link->data));
        g_autoptr (GMenuItem) item = NULL;

        g_string_replace (g_string_assign (label, plain), "_", "__", 0);
        item = g_menu_item_new (label->str, NULL);
        g_menu_item_set_action_and_target (item, "win.open-recent", "s",
                                           gtk_recent_info_get_uri (link->data));
        g_menu_append_item (menu, item);
      }
  return G_MENU_MODEL (menu);
}
