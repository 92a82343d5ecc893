/* SPDX-License-Identifier: MIT */

#include "weft-driver.h"

#include "app/dialogs/weft-form.h"
#include "app/weft-application.h"
#include "app/weft-settings.h"
#include "notes/weft-notes-file.h"

#include <gdk/x11/gdkx.h>

#ifdef __SANITIZE_ADDRESS__
#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>

/* GTK 4.22's file chooser leaks the error of a listing that it cancelled, as when a path is typed
 * quickly. A suppression cannot name it, since the fast unwinder stops in g_malloc(). Weft itself
 * never calls this function. */
GFileEnumerator *
g_file_enumerate_children_finish (GFile *file, GAsyncResult *result, GError **error)
{
  __typeof__ (g_file_enumerate_children_finish) *finish = dlsym (RTLD_NEXT, G_STRFUNC);
  GFileEnumerator *enumerator = finish (file, result, error);

  if (error != NULL && *error != NULL)
    __lsan_ignore_object (*error);
  return enumerator;
}
#endif

static void
set_true_cb (GObject *source, GAsyncResult *result, gpointer flag)
{
  *(gboolean *) flag = TRUE;
}

void
weft_driver_send (const char *format, ...)
{
  g_autoptr (GSubprocess) process = NULL;
  g_auto (GStrv) arguments = NULL;
  g_autoptr (GString) words = g_string_new ("xdotool ");
  gboolean done = FALSE;
  va_list values;

  va_start (values, format);
  g_string_append_vprintf (words, format, values);
  va_end (values);

  g_assert_true (g_shell_parse_argv (words->str, NULL, &arguments, NULL));
  process = g_subprocess_newv ((const char *const *) arguments, G_SUBPROCESS_FLAGS_NONE, NULL);
  g_assert_nonnull (process);
  g_subprocess_wait_async (process, NULL, set_true_cb, &done);
  weft_wait_until (done);
  g_assert_true (g_subprocess_get_successful (process));

  gdk_display_sync (gdk_display_get_default ());
  while (g_main_context_iteration (NULL, FALSE))
    ;
}

static gulong
get_xid (gpointer window)
{
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  return gdk_x11_surface_get_xid (gtk_native_get_surface (window));
  G_GNUC_END_IGNORE_DEPRECATIONS
}

/* There is no window manager to do it. */
static void
focus (gpointer window)
{
  weft_wait_until (gtk_widget_get_width (window) > 0);
  weft_driver_send ("mousemove 1590 1190 windowfocus --sync %lu", get_xid (window));
  weft_wait_until (gtk_window_is_active (window));
}

void
weft_driver_focus (gpointer widget)
{
  focus (gtk_widget_get_root (widget));
}

static GtkWindow *
find_form (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *item = windows; item != NULL; item = item->next)
    if (WEFT_IS_FORM (item->data))
      return item->data;
  return NULL;
}

void
weft_driver_fill_form (WeftDriver *self, const char *text)
{
  weft_wait_until (find_form () != NULL);
  focus (find_form ());
  weft_driver_send ("type '%s'", text);
  weft_driver_send ("key Return");
  weft_wait_until (find_form () == NULL);
  focus (self->window);
}

static GtkWindow *
find_shown (const char *type_name)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *item = windows; item != NULL; item = item->next)
    if (gtk_widget_get_mapped (item->data)
        && g_str_equal (G_OBJECT_TYPE_NAME (item->data), type_name))
      return item->data;
  return NULL;
}

void
weft_driver_choose_file (WeftDriver *self, GFile *file)
{
  GtkWindow *chooser, *question = NULL;

  weft_wait_until ((chooser = find_shown ("GtkFileChooserDialog")) != NULL);
  focus (chooser);
  weft_driver_send ("key ctrl+a type --delay 0 '%s'", g_file_peek_path (file));
  weft_driver_send ("key Return");
  weft_wait_until (find_shown ("GtkFileChooserDialog") == NULL
                   || (question = find_shown ("GtkMessageDialog")) != NULL);
  /* The default is Replace, whose response differs between versions of GTK. */
  if (question != NULL)
    g_signal_emit_by_name (gtk_window_get_default_widget (question), "clicked");
  weft_wait_until (find_shown ("GtkFileChooserDialog") == NULL);
}

GtkApplication *
weft_driver_make_application (void)
{
  GtkApplication *application = GTK_APPLICATION (weft_application_new ());

  g_application_register (G_APPLICATION (application), NULL, NULL);
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, NULL);
  return application;
}

void
weft_driver_forget (void)
{
  g_autoptr (GFile) notes = weft_notes_locate ("any");
  g_autoptr (GFile) folder = g_file_get_parent (notes);
  g_autoptr (GFileEnumerator) files =
      g_file_enumerate_children (folder, "", G_FILE_QUERY_INFO_NONE, NULL, NULL);
  g_autoptr (GSettingsSchema) schema = NULL;
  g_auto (GStrv) keys = NULL;

  for (GFile *file;
       files != NULL && g_file_enumerator_iterate (files, NULL, &file, NULL, NULL) && file != NULL;)
    g_file_delete (file, NULL, NULL);

  g_object_get (weft_get_settings (), "settings-schema", &schema, NULL);
  keys = g_settings_schema_list_keys (schema);
  for (char **key = keys; *key != NULL; key++)
    g_settings_reset (weft_get_settings (), *key);
  gtk_recent_manager_purge_items (gtk_recent_manager_get_default (), NULL);
}

void
weft_driver_start (WeftDriver *self, GtkApplication *application)
{
  self->window = weft_window_new (application);

  g_object_add_weak_pointer (G_OBJECT (self->window), (gpointer *) &self->window);

  gtk_window_present (GTK_WINDOW (self->window));
  focus (self->window);
}

void
weft_driver_stop (WeftDriver *self)
{
  if (self->window != NULL)
    gtk_window_destroy (GTK_WINDOW (self->window));
  weft_wait_until (self->window == NULL);
}

void
weft_driver_follow_tab (WeftDriver *self)
{
  self->page = weft_window_get_page (self->window);
  self->view = weft_document_get_view (weft_page_get_document (self->page));
}

void
weft_driver_open (WeftDriver *self, GFile *file)
{
  weft_window_open (self->window, file);
  weft_driver_follow_tab (self);
}

void
weft_driver_load (WeftDriver *self, GFile *file)
{
  weft_driver_open (self, file);
  weft_wait_until (!weft_document_is_loading (weft_page_get_document (self->page)));
  weft_wait_until (self->view->trace != NULL && self->view->width > 0
                   && self->view->rows->activity_range.end
                          == weft_trace_get_range (self->view->trace).end);
  weft_wait_until (weft_driver_has_markers (self));
}

void
weft_driver_load_demo (WeftDriver *self)
{
  g_autoptr (GFile) demo = g_file_new_for_path (g_getenv ("WEFT_DEMO"));

  weft_driver_load (self, demo);
}

void
weft_driver_point (WeftDriver *self, gpointer widget, double x, double y)
{
  GtkNative *window = GTK_NATIVE (gtk_widget_get_root (widget));
  graphene_point_t point;
  double left, top;

  g_assert_true (gtk_widget_compute_point (widget, GTK_WIDGET (window),
                                           &GRAPHENE_POINT_INIT ((float) x, (float) y), &point));
  gtk_native_get_surface_transform (window, &left, &top);
  weft_driver_send ("mousemove --window %lu %d %d", get_xid (window), (int) (point.x + left),
                    (int) (point.y + top));
}

void
weft_driver_click (WeftDriver *self, gpointer widget)
{
  GdkFrameClock *clock;
  gint64 frame;

  g_assert_nonnull (widget);
  clock = gtk_widget_get_frame_clock (GTK_WIDGET (gtk_widget_get_root (widget)));
  frame = gdk_frame_clock_get_frame_counter (clock);
  /* It may be about to move. */
  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_PAINT);
  weft_wait_until (gdk_frame_clock_get_frame_counter (clock) > frame
                   && gtk_widget_get_width (widget) > 0);
  weft_driver_point (self, widget, gtk_widget_get_width (widget) / 2.0,
                     gtk_widget_get_height (widget) / 2.0);
  weft_driver_send ("click 1");
}

void
weft_driver_press (WeftDriver *self, const char *glob)
{
  GtkWidget *label;

  weft_wait_until ((label = find_label (self, glob)) != NULL && gtk_widget_is_sensitive (label));
  weft_driver_focus (label);
  weft_driver_click (self, label);
}

void
weft_driver_show_pane (WeftDriver *self, const char *group, const char *title)
{
  weft_driver_press (self, group);
  weft_driver_press (self, title);
}

static const char *
get_text (GtkWidget *widget)
{
  const char *text = GTK_IS_LABEL (widget) ? gtk_label_get_text (GTK_LABEL (widget))
                     : GTK_IS_INSCRIPTION (widget)
                         ? gtk_inscription_get_text (GTK_INSCRIPTION (widget))
                         : NULL;

  return text != NULL ? text : "";
}

static GtkWidget *
find_below (GtkWidget *widget, GType type, const char *glob)
{
  GtkWidget *found = NULL;

  if (!gtk_widget_get_mapped (widget))
    return NULL;
  if (G_TYPE_CHECK_INSTANCE_TYPE (widget, type) && g_pattern_match_simple (glob, get_text (widget)))
    return widget;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_below (child, type, glob);
  return found;
}

static gboolean
is_dialog_of (GtkWindow *dialog, gpointer window)
{
  while (dialog != NULL && (dialog = gtk_window_get_transient_for (dialog)) != window)
    continue;
  return dialog != NULL;
}

GtkWidget *
weft_driver_find (WeftDriver *self, GType type, const char *glob)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();
  GtkWidget *found = find_below (GTK_WIDGET (self->window), type, glob);

  for (const GList *link = windows; link != NULL && found == NULL; link = link->next)
    if (is_dialog_of (link->data, self->window))
      found = find_below (link->data, type, glob);
  return found;
}

gboolean
weft_driver_has_markers (const WeftDriver *self)
{
  return self->view->markers != NULL && !weft_markers_are_early (self->view->markers);
}

static void
set_up (WeftDriver *self, gconstpointer unused)
{
  weft_driver_forget ();
  weft_driver_start (self, GTK_APPLICATION (g_application_get_default ()));
}

static void
tear_down (WeftDriver *self, gconstpointer unused)
{
  weft_driver_stop (self);
  weft_notebooks_flush ();
}

void
weft_driver_add_test (const char *path, void (*test) (WeftDriver *driver, gconstpointer unused))
{
  g_test_add (path, WeftDriver, NULL, set_up, test, tear_down);
}

void
weft_driver_show_findings (WeftDriver *self)
{
  GtkWidget *list;

  weft_driver_click (self, find_label (self, "Findings"));
  weft_wait_until ((list = weft_driver_find (self, g_type_from_name ("WeftFindingsList"), "*"))
                       != NULL
                   && gtk_widget_get_height (list) > 0);
}
