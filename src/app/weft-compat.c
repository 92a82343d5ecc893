/* SPDX-License-Identifier: MIT */

#include "app/weft-compat.h"

typedef struct
{
  GtkWindow *parent;
  WeftFileChosenFunc chosen;
} Choice;

static Choice *
choice_new (GtkWindow *parent, WeftFileChosenFunc chosen)
{
  return g_memdup2 (&(Choice){ g_object_ref (parent), chosen }, sizeof (Choice));
}

/* Takes `file`, which may be NULL. */
static void
choice_finish (Choice *self, GFile *file)
{
  if (file != NULL && gtk_widget_get_visible (GTK_WIDGET (self->parent)))
    self->chosen (self->parent, file);
  g_clear_object (&file);
  g_object_unref (self->parent);
  g_free (self);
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
weft_choose_file_to_open (GtkWindow *parent, const char *title, GFileType type,
                          WeftFileChosenFunc chosen)
{
  g_autoptr (GtkFileDialog) dialog = gtk_file_dialog_new ();

  gtk_file_dialog_set_title (dialog, title);
  if (type == G_FILE_TYPE_DIRECTORY)
    gtk_file_dialog_select_folder (dialog, parent, NULL, folder_selected_cb,
                                   choice_new (parent, chosen));
  else
    gtk_file_dialog_open (dialog, parent, NULL, opened_cb, choice_new (parent, chosen));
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

void
weft_choose_file_to_open (GtkWindow *parent, const char *title, GFileType type,
                          WeftFileChosenFunc chosen)
{
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new (
      title, parent,
      type == G_FILE_TYPE_DIRECTORY ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                    : GTK_FILE_CHOOSER_ACTION_OPEN,
      NULL, NULL);

  g_signal_connect (dialog, "response", G_CALLBACK (response_cb), choice_new (parent, chosen));
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (dialog), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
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
