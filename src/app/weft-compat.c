/* SPDX-License-Identifier: MIT */

#include "app/weft-compat.h"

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

void
weft_show_message (GtkWidget *parent, const char *heading, const char *body)
{
#if ADW_CHECK_VERSION(1, 5, 0)
  AdwDialog *dialog = adw_alert_dialog_new (heading, body);

  adw_alert_dialog_add_response (ADW_ALERT_DIALOG (dialog), "close", _ ("_Close"));
  adw_dialog_present (dialog, parent);
#else
  GtkWidget *dialog = adw_message_dialog_new (get_window (parent), heading, body);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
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
weft_column_view_align_last_title_to_end (GtkColumnView *view)
{
  GtkWidget *title = gtk_widget_get_last_child (gtk_widget_get_first_child (GTK_WIDGET (view)));
  GtkWidget *content = title != NULL ? gtk_widget_get_first_child (title) : NULL;

  if (GTK_IS_BOX (content))
    gtk_widget_set_halign (content, GTK_ALIGN_END);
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

/* This GTK does not say how a view is sorted. So its sorter is asked to compare two stand-ins: the
 * column that is consulted signs them, and the answer comes back reversed if it is descending. */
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
