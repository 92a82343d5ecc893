/* SPDX-License-Identifier: MIT */

#include "app/weft-compat.h"

#include "app/window/weft-shortcuts.h"

#include <adwaita.h>
#include <glib/gi18n.h>

typedef struct
{
  GtkWidget *parent;
  WeftFileChosenFunc chosen;
  GObject *receiver;
} Choice;

static Choice *
choice_new (GtkWidget *parent, WeftFileChosenFunc chosen, gpointer receiver)
{
  return g_memdup2 (&(Choice){ g_object_ref (parent), chosen, g_object_ref (receiver) },
                    sizeof (Choice));
}

/* Takes `file`, which may be NULL. */
static void
choice_finish (Choice *self, GFile *file)
{
  if (file != NULL && gtk_widget_get_mapped (self->parent))
    self->chosen (self->receiver, file);
  g_clear_object (&file);
  g_object_unref (self->receiver);
  g_object_unref (self->parent);
  g_free (self);
}

static GtkWindow *
get_window (GtkWidget *widget)
{
  return GTK_WINDOW (gtk_widget_get_root (widget));
}

static GObject *
present_dialog (gpointer dialog, GtkWidget *parent)
{
#if ADW_CHECK_VERSION(1, 5, 0)
  if (ADW_IS_DIALOG (dialog))
    {
      adw_dialog_present (dialog, parent);
      return dialog;
    }
#endif
  gtk_window_set_transient_for (dialog, get_window (parent));
  gtk_window_set_modal (dialog, TRUE);
  gtk_window_set_destroy_with_parent (dialog, TRUE);
  gtk_window_present (dialog);
  return dialog;
}

GObject *
weft_show_message (GtkWidget *parent, const char *heading, const char *body,
                   const char *const *responses)
{
#if ADW_CHECK_VERSION(1, 5, 0)
  gpointer dialog = adw_alert_dialog_new (heading, body);

  for (; *responses != NULL; responses += 2)
    adw_alert_dialog_add_response (dialog, responses[0], responses[1]);
#else
  gpointer dialog = adw_message_dialog_new (NULL, heading, body);

  for (; *responses != NULL; responses += 2)
    adw_message_dialog_add_response (dialog, responses[0], responses[1]);
#endif
  return present_dialog (dialog, parent);
}

void
weft_close_message (GObject *dialog)
{
#if ADW_CHECK_VERSION(1, 5, 0)
  adw_dialog_close (ADW_DIALOG (dialog));
#else
  gtk_window_close (GTK_WINDOW (dialog));
#endif
}

static void
say_where (GtkWidget *parent, GFile *folder)
{
  g_autofree char *name = g_file_get_parse_name (folder);

  weft_show_message (parent, _ ("No File Manager Opened the Folder"), name,
                     (const char *[]){ "close", _ ("_Close"), NULL });
}

static void
folder_shown_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  Choice *choice = data;
  GFile *folder = G_FILE (choice->receiver);
#if GTK_CHECK_VERSION(4, 10, 0)
  g_autoptr (GError) error = NULL;
  gboolean has_failed =
      !gtk_file_launcher_launch_finish (GTK_FILE_LAUNCHER (source), result, &error)
      && !g_error_matches (error, GTK_DIALOG_ERROR, GTK_DIALOG_ERROR_DISMISSED);
#else
  gboolean has_failed = !gtk_show_uri_full_finish (GTK_WINDOW (source), result, NULL);
#endif

  if (has_failed && gtk_widget_get_mapped (choice->parent))
    say_where (choice->parent, folder);
  choice_finish (choice, NULL);
}

void
weft_show_folder (GtkWidget *parent, GFile *folder)
{
  Choice *choice = choice_new (parent, NULL, folder);
#if GTK_CHECK_VERSION(4, 10, 0)
  g_autoptr (GtkFileLauncher) launcher = gtk_file_launcher_new (folder);

  gtk_file_launcher_launch (launcher, get_window (parent), NULL, folder_shown_cb, choice);
#else
  g_autofree char *uri = g_file_get_uri (folder);

  gtk_show_uri_full (get_window (parent), uri, GDK_CURRENT_TIME, NULL, folder_shown_cb, choice);
#endif
}

void
weft_column_view_scroll_to (GtkColumnView *view, guint row)
{
#if GTK_CHECK_VERSION(4, 12, 0)
  gtk_column_view_scroll_to (view, row, NULL, GTK_LIST_SCROLL_NONE, NULL);
#else
  gtk_widget_activate_action (gtk_widget_get_last_child (GTK_WIDGET (view)), "list.scroll-to-item",
                              "u", row);
#endif
}

/* No GTK has a call for this. If its widgets are arranged otherwise, the heading stays as it is. */
void
weft_column_view_style_last_title (GtkColumnView *view, gboolean aligns_to_end, const char *tooltip)
{
  GtkWidget *title = gtk_widget_get_last_child (gtk_widget_get_first_child (GTK_WIDGET (view)));
  GtkWidget *content = title != NULL ? gtk_widget_get_first_child (title) : NULL;

  if (title != NULL)
    gtk_widget_set_tooltip_text (title, tooltip);
  if (!aligns_to_end || !GTK_IS_BOX (content))
    return;
  gtk_widget_set_halign (content, GTK_ALIGN_END);
  /* The sorting arrow takes room even when it is not drawn. */
  gtk_box_reorder_child_after (GTK_BOX (content), gtk_widget_get_last_child (content), NULL);
}

#if GTK_CHECK_VERSION(4, 10, 0)

static void
folder_selected_cb (GObject *dialog, GAsyncResult *result, gpointer choice)
{
  choice_finish (choice,
                 gtk_file_dialog_select_folder_finish (GTK_FILE_DIALOG (dialog), result, NULL));
}

static void
opened_cb (GObject *dialog, GAsyncResult *result, gpointer choice)
{
  choice_finish (choice, gtk_file_dialog_open_finish (GTK_FILE_DIALOG (dialog), result, NULL));
}

void
weft_choose_file_to_open (GtkWidget *parent, const char *title, GFileType type,
                          WeftFileChosenFunc chosen, gpointer receiver)
{
  g_autoptr (GtkFileDialog) dialog = gtk_file_dialog_new ();

  gtk_file_dialog_set_title (dialog, title);
  if (type == G_FILE_TYPE_DIRECTORY)
    gtk_file_dialog_select_folder (dialog, get_window (parent), NULL, folder_selected_cb,
                                   choice_new (parent, chosen, receiver));
  else
    gtk_file_dialog_open (dialog, get_window (parent), NULL, opened_cb,
                          choice_new (parent, chosen, receiver));
}

static void
saved_cb (GObject *dialog, GAsyncResult *result, gpointer choice)
{
  choice_finish (choice, gtk_file_dialog_save_finish (GTK_FILE_DIALOG (dialog), result, NULL));
}

void
weft_choose_file_to_save (GtkWidget *parent, const char *title, const char *name,
                          WeftFileChosenFunc chosen, gpointer receiver)
{
  g_autoptr (GtkFileDialog) dialog = gtk_file_dialog_new ();

  gtk_file_dialog_set_title (dialog, title);
  gtk_file_dialog_set_initial_name (dialog, name);
  gtk_file_dialog_save (dialog, get_window (parent), NULL, saved_cb,
                        choice_new (parent, chosen, receiver));
}

GtkSorter *
weft_column_sorter_new (GtkColumnViewColumn *column)
{
  return GTK_SORTER (gtk_custom_sorter_new (NULL, NULL, NULL));
}

GtkColumnViewColumn *
weft_column_view_get_sort (GtkColumnView *view, GtkSortType *direction)
{
  GtkColumnViewSorter *sorter = GTK_COLUMN_VIEW_SORTER (gtk_column_view_get_sorter (view));

  *direction = gtk_column_view_sorter_get_primary_sort_order (sorter);
  return gtk_column_view_sorter_get_primary_sort_column (sorter);
}

#else

static void
response_cb (GtkFileChooser *dialog, int response, gpointer choice)
{
  choice_finish (choice,
                 response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (dialog) : NULL);
  g_object_unref (dialog);
}

static void
show_chooser (GtkFileChooserNative *dialog, Choice *choice)
{
  g_signal_connect (dialog, "response", G_CALLBACK (response_cb), choice);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (dialog), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}

void
weft_choose_file_to_open (GtkWidget *parent, const char *title, GFileType type,
                          WeftFileChosenFunc chosen, gpointer receiver)
{
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new (
      title, get_window (parent),
      type == G_FILE_TYPE_DIRECTORY ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                    : GTK_FILE_CHOOSER_ACTION_OPEN,
      NULL, NULL);

  show_chooser (dialog, choice_new (parent, chosen, receiver));
}

void
weft_choose_file_to_save (GtkWidget *parent, const char *title, const char *name,
                          WeftFileChosenFunc chosen, gpointer receiver)
{
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new (
      title, get_window (parent), GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);

  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), name);
  show_chooser (dialog, choice_new (parent, chosen, receiver));
}

/* This GTK has no API for a view's sort order. So its sorter is made to compare two dummy
 * objects: the column that is consulted tags them, and the result is reversed if the order is
 * descending. */
#define SIGNATURE "weft-consulted-column"

static int
sign_cb (gconstpointer first, gconstpointer second, gpointer column)
{
  g_object_set_data ((GObject *) first, SIGNATURE, column);
  return GTK_ORDERING_SMALLER;
}

GtkSorter *
weft_column_sorter_new (GtkColumnViewColumn *column)
{
  return GTK_SORTER (gtk_custom_sorter_new (sign_cb, column, NULL));
}

GtkColumnViewColumn *
weft_column_view_get_sort (GtkColumnView *view, GtkSortType *direction)
{
  g_autoptr (GObject) first = g_object_new (G_TYPE_OBJECT, NULL);
  g_autoptr (GObject) second = g_object_new (G_TYPE_OBJECT, NULL);

  *direction =
      gtk_sorter_compare (gtk_column_view_get_sorter (view), first, second) == GTK_ORDERING_LARGER
          ? GTK_SORT_DESCENDING
          : GTK_SORT_ASCENDING;
  return g_object_get_data (first, SIGNATURE);
}

#endif

void
weft_announce (GtkWidget *widget, const char *text)
{
#if GTK_CHECK_VERSION(4, 14, 0)
  gtk_accessible_announce (GTK_ACCESSIBLE (widget), text,
                           GTK_ACCESSIBLE_ANNOUNCEMENT_PRIORITY_MEDIUM);
#endif
}

#if GTK_CHECK_VERSION(4, 12, 0)

void
weft_name_controls_by_tooltip (void)
{
}

#else

static void
set_accessible_name (GtkWidget *widget, const char *name)
{
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static gboolean
mapped_cb (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  GtkWidget *widget = g_value_get_object (values);
  const char *tooltip = gtk_widget_get_tooltip_text (widget);
  gboolean wraps_button = GTK_IS_MENU_BUTTON (widget) || GTK_IS_DROP_DOWN (widget);

  if (tooltip == NULL)
    return TRUE;
  if (wraps_button
      || (GTK_IS_BUTTON (widget) && gtk_button_get_label (GTK_BUTTON (widget)) == NULL))
    set_accessible_name (widget, tooltip);
  if (wraps_button)
    set_accessible_name (gtk_widget_get_first_child (widget), tooltip);
  return TRUE;
}

/* This GTK would give such controls the accessible name "GtkImage". */
void
weft_name_controls_by_tooltip (void)
{
  g_autoptr (GTypeClass) widget_class = g_type_class_ref (GTK_TYPE_WIDGET);

  g_signal_add_emission_hook (g_signal_lookup ("map", GTK_TYPE_WIDGET), 0, mapped_cb, NULL, NULL);
}

#endif

void
weft_present_preferences (GtkWidget *parent, AdwPreferencesPage *page)
{
#if ADW_CHECK_VERSION(1, 5, 0)
  gpointer dialog = adw_preferences_dialog_new ();

  /* With its default height, the dialog cuts off the last row. */
  adw_dialog_set_content_height (dialog, 520);
  adw_preferences_dialog_add (dialog, page);
#else
  gpointer dialog = g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "search-enabled", FALSE, NULL);

  adw_preferences_window_add (dialog, page);
#endif
  present_dialog (dialog, parent);
}

void
weft_present_about (GtkWidget *parent, const char *first_property, ...)
{
  va_list properties;

  va_start (properties, first_property);
#if ADW_CHECK_VERSION(1, 5, 0)
  present_dialog (g_object_new_valist (ADW_TYPE_ABOUT_DIALOG, first_property, properties), parent);
#else
  present_dialog (g_object_new_valist (ADW_TYPE_ABOUT_WINDOW, first_property, properties), parent);
#endif
  va_end (properties);
}

#if ADW_CHECK_VERSION(1, 8, 0)

void
weft_present_shortcuts (GtkWidget *parent)
{
  AdwDialog *dialog = adw_shortcuts_dialog_new ();

  for (const WeftShortcut *shortcut = weft_list_shortcuts (); shortcut->title != NULL;)
    {
      AdwShortcutsSection *section = adw_shortcuts_section_new (_ (shortcut->title));

      for (shortcut++; shortcut->keys != NULL; shortcut++)
        {
          g_autofree char *keys = weft_shortcut_dup_shown_keys (shortcut);

          adw_shortcuts_section_add (section, adw_shortcuts_item_new (_ (shortcut->title), keys));
        }
      adw_shortcuts_dialog_add (ADW_SHORTCUTS_DIALOG (dialog), section);
    }
  present_dialog (dialog, parent);
}

#else

/* GtkShortcutsWindow cannot scroll, and would not fit a small screen. */
void
weft_present_shortcuts (GtkWidget *parent)
{
  gpointer window =
      g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "title", _ ("Keyboard Shortcuts"), NULL);
  gpointer page = adw_preferences_page_new ();

  for (const WeftShortcut *shortcut = weft_list_shortcuts (); shortcut->title != NULL;)
    {
      gpointer group =
          g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (shortcut->title), NULL);

      for (shortcut++; shortcut->keys != NULL; shortcut++)
        {
          g_autofree char *keys = weft_shortcut_dup_shown_keys (shortcut);
          gpointer row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ (shortcut->title), NULL);

          adw_action_row_add_suffix (row, g_object_new (GTK_TYPE_SHORTCUT_LABEL, "accelerator",
                                                        keys, "valign", GTK_ALIGN_CENTER, NULL));
          adw_preferences_group_add (group, row);
        }
      adw_preferences_page_add (page, group);
    }
  adw_preferences_window_add (window, page);
  present_dialog (window, parent);
}

#endif
