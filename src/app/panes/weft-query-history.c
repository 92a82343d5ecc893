/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-query-history.h"

#include "app/weft-settings.h"
#include "query/sql/weft-database.h"

#include <glib/gi18n.h>

#define KEY "query-history"
#define MOST_QUERIES 20
#define LONGEST_LABEL 70

void
weft_query_history_add (const char *sql)
{
  g_auto (GStrv) earlier = g_settings_get_strv (weft_get_settings (), KEY);
  const char *queries[MOST_QUERIES + 1] = { sql };
  guint count = 1;

  g_return_if_fail (sql != NULL);

  for (char **query = earlier; *query != NULL && count < MOST_QUERIES; query++)
    if (!g_str_equal (*query, sql))
      queries[count++] = *query;
  g_settings_set_strv (weft_get_settings (), KEY, queries);
}

static void
append (GMenu *menu, const char *title, const char *action, const char *sql)
{
  g_autofree char *start =
      g_utf8_substring (title, 0, MIN (g_utf8_strlen (title, -1), LONGEST_LABEL));
  g_autoptr (GString) label = g_string_new (g_strdelimit (start, "\t\r\n", ' '));
  g_autoptr (GMenuItem) item = NULL;

  if (label->len < strlen (title))
    g_string_append (label, "…");
  g_string_replace (label, "_", "__", 0);
  item = g_menu_item_new (label->str, NULL);
  g_menu_item_set_action_and_target (item, action, "s", sql);
  g_menu_append_item (menu, item);
}

GMenuModel *
weft_query_menu_new (const char *action)
{
  g_auto (GStrv) queries = g_settings_get_strv (weft_get_settings (), KEY);
  g_autoptr (GMenu) examples = g_menu_new (), history = g_menu_new ();
  GMenu *menu;

  g_return_val_if_fail (action != NULL, NULL);

  menu = g_menu_new ();
  for (const WeftExampleQuery *example = weft_example_queries; example->title != NULL; example++)
    append (examples, _ (example->title), action, example->sql);
  for (char **query = queries; *query != NULL; query++)
    append (history, *query, action, *query);
  g_menu_append_section (menu, _ ("Examples"), G_MENU_MODEL (examples));
  if (queries[0] != NULL)
    g_menu_append_section (menu, _ ("History"), G_MENU_MODEL (history));
  return G_MENU_MODEL (menu);
}
