/* SPDX-License-Identifier: MIT */

/* Drives a real window with real X events, as a user would. */

#pragma once

#include "app/window/weft-window.h"
#include "weft-test.h"

typedef struct
{
  WeftWindow *window;
  WeftPage *page;
  const WeftView *view;
} WeftDriver;

#define find_label(driver, glob) weft_driver_find (driver, GTK_TYPE_LABEL, glob)
#define find_cell(driver, glob) weft_driver_find (driver, GTK_TYPE_INSCRIPTION, glob)

GtkApplication *weft_driver_make_application (void);
/* Drops the notes and the settings that earlier tests left. */
void weft_driver_forget (void);
void weft_driver_start (WeftDriver *self, GtkApplication *application);
void weft_driver_stop (WeftDriver *self);
/* Makes `page` and `view` those of the selected tab. */
void weft_driver_follow_tab (WeftDriver *self);
void weft_driver_open (WeftDriver *self, GFile *file);
/* Opens the file, and waits until it is loaded and drawn. */
void weft_driver_load (WeftDriver *self, GFile *file);

/* The test gets a new window of the application, with no notes and no settings. */
void weft_driver_add_test (const char *path,
                           void (*test) (WeftDriver *driver, gconstpointer unused));
/* Those of the whole trace. */
gboolean weft_driver_has_markers (const WeftDriver *self);
void weft_driver_load_demo (WeftDriver *self);
/* Turns the sidebar from the incidents to the findings. */
void weft_driver_show_findings (WeftDriver *self);

/* Clicks the group's button below the graph, and then the pane's tab. */
void weft_driver_show_pane (WeftDriver *self, const char *group, const char *title);

/* Words for xdotool. */
void weft_driver_send (const char *format, ...) G_GNUC_PRINTF (1, 2);
void weft_driver_point (WeftDriver *self, gpointer widget, double x, double y);
void weft_driver_click (WeftDriver *self, gpointer widget);
/* Waits for a label that can be clicked, in the window or a dialog of it, and clicks it. */
void weft_driver_press (WeftDriver *self, const char *glob);
/* Gives the keyboard to the widget's window. */
void weft_driver_focus (gpointer widget);
/* Waits for a form, types over its first row, and presses Enter. */
void weft_driver_fill_form (WeftDriver *self, const char *text);
/* Waits for the chooser of a file to save, and answers it, agreeing to replace. */
void weft_driver_choose_file (WeftDriver *self, GFile *file);

/* The first widget on show of this type and, for a label or a button, with text that matches the
 * glob. NULL if there is none. */
GtkWidget *weft_driver_find (WeftDriver *self, GType type, const char *glob);
