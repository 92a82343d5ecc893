/* SPDX-License-Identifier: MIT */

/* All that differs between the oldest GTK that Weft supports and the newest.
 *
 * Main thread only. Arguments are borrowed. Getters return what the widget owns. */

#pragma once

#include <adwaita.h>
#include <gtk/gtk.h>

/* Not called if the user chooses nothing. `receiver` is a GObject. */
typedef void (*WeftFileChosenFunc) (gpointer receiver, GFile *file);

void weft_choose_file_to_open (GtkWidget *parent, const char *title, GFileType type,
                               WeftFileChosenFunc chosen, gpointer receiver);
void weft_choose_file_to_save (GtkWidget *parent, const char *title, const char *name,
                               WeftFileChosenFunc chosen, gpointer receiver);

/* Plain text. `responses` has an id and a label for each button, and ends with NULL. Returns the
 * dialog, which emits "response" with the id; Escape gives "close". */
GObject *weft_show_message (GtkWidget *parent, const char *heading, const char *body,
                            const char *const *responses);
void weft_close_message (GObject *dialog);

/* In the file manager. If there is none, it says where the folder is. */
void weft_show_folder (GtkWidget *parent, GFile *folder);

void weft_column_view_scroll_to (GtkColumnView *view, guint row);
/* Which column a view is sorted by, and which way. NULL if it is not sorted. Each column's sorter
 * must come from weft_column_sorter_new(). */
GtkColumnViewColumn *weft_column_view_get_sort (GtkColumnView *view, GtkSortType *direction);
/* For the last column's heading: over numbers it stands at the right. `tooltip` may be NULL. */
void weft_column_view_style_last_title (GtkColumnView *view, gboolean aligns_to_end,
                                        const char *tooltip);
/* Makes a column's heading sortable, for a model that does its own sorting. */
GtkSorter *weft_column_sorter_new (GtkColumnViewColumn *column);

/* Has a screen reader say it now, where GTK can. */
void weft_announce (GtkWidget *widget, const char *text);
/* From now on a control with no text of its own is spoken of by its tooltip. */
void weft_name_controls_by_tooltip (void);

void weft_present_preferences (GtkWidget *parent, AdwPreferencesPage *page);
void weft_present_about (GtkWidget *parent, const char *first_property, ...) G_GNUC_NULL_TERMINATED;
void weft_present_shortcuts (GtkWidget *parent);
