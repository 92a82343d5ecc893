/* SPDX-License-Identifier: MIT */

#include "app/weft-application.h"

#include "app/dialogs/weft-preferences.h"
#include "app/weft-compat.h"
#include "app/widgets/weft-unit-breaks.h"
#include "app/window/weft-help-window.h"
#include "app/window/weft-shortcuts.h"
#include "app/window/weft-window.h"
#include "base/weft-digits.h"
#include "config.h"
#include "import/loader/weft-loader.h"

#include <glib/gi18n.h>
#include <stdio.h>

struct _WeftApplication
{
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE (WeftApplication, weft_application, ADW_TYPE_APPLICATION)

WeftApplication *
weft_application_new (void)
{
  return g_object_new (WEFT_TYPE_APPLICATION, "application-id", WEFT_APP_ID, "flags",
                       G_APPLICATION_HANDLES_OPEN, NULL);
}

/* The one that had the focus last, or a new one. */
static GtkWindow *
get_window (GtkApplication *self)
{
  GtkWindow *window = gtk_application_get_active_window (self);

  return window != NULL ? window : GTK_WINDOW (weft_window_new (self));
}

static void
preferences_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_show_preferences (GTK_WIDGET (get_window (self)));
}

static void
shortcuts_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_present_shortcuts (GTK_WIDGET (get_window (self)));
}

static void
help_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_present_help (get_window (self));
}

static void
about_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_present_about (GTK_WIDGET (get_window (self)), "application-name", _ ("Weft"),
                      "application-icon", WEFT_APP_ID, "version", WEFT_VERSION, "license-type",
                      GTK_LICENSE_MIT_X11, "comments", _ ("Find out why a thread was late"),
                      "translator-credits", _ ("translator-credits"), NULL);
}

static void
new_window_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_window_present (GTK_WINDOW (weft_window_new (self)));
}

static void
quit_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (self));

  for (const GList *link = windows; link != NULL; link = link->next)
    gtk_window_close (link->data);
}

static void
weft_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = {
    { "new-window", new_window_cb }, { "preferences", preferences_cb },
    { "shortcuts", shortcuts_cb },   { "help", help_cb },
    { "about", about_cb },           { "quit", quit_cb },
  };

  G_APPLICATION_CLASS (weft_application_parent_class)->startup (application);

  g_set_application_name (_ ("Weft"));
  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   application);
  gtk_window_set_default_icon_name (WEFT_APP_ID);
  weft_name_controls_by_tooltip ();
  weft_always_group_digits ();
  weft_keep_numbers_with_units ();
  weft_bind_application_keys (GTK_APPLICATION (application));
  weft_follow_preferences ();
}

static void
weft_application_shutdown (GApplication *application)
{
  weft_notebooks_flush ();
  g_settings_sync ();

  G_APPLICATION_CLASS (weft_application_parent_class)->shutdown (application);
}

static void
weft_application_activate (GApplication *application)
{
  gtk_window_present (get_window (GTK_APPLICATION (application)));
}

static void
weft_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  GtkWindow *window = get_window (GTK_APPLICATION (application));

  for (int i = 0; i < n_files; i++)
    weft_window_open (WEFT_WINDOW (window), files[i]);
  gtk_window_present (window);
}

static int
weft_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree const char **arguments = NULL;
  g_autoptr (GError) error = NULL;

  if (g_variant_dict_contains (options, "version"))
    {
      puts ("weft " WEFT_VERSION);
      return EXIT_SUCCESS;
    }

  if (g_variant_dict_contains (options, "demo"))
    g_ptr_array_add (files, g_file_new_for_uri (WEFT_DEMO_URI));
  g_variant_dict_lookup (options, G_OPTION_REMAINING, "^a&ay", &arguments);
  for (guint i = 0; arguments != NULL && arguments[i] != NULL; i++)
    {
      g_ptr_array_add (files, weft_file_for_argument (arguments[i]));
      if (weft_file_is_private_to_process (files->pdata[files->len - 1]))
        g_application_set_flags (application,
                                 g_application_get_flags (application) | G_APPLICATION_NON_UNIQUE);
    }
  if (files->len == 0)
    return -1;

  if (!g_application_register (application, NULL, &error))
    {
      g_printerr ("weft: %s\n", error->message);
      return EXIT_FAILURE;
    }
  g_application_open (application, (GFile **) files->pdata, (int) files->len, "");
  return g_application_get_is_remote (application) ? EXIT_SUCCESS : -1;
}

static void
weft_application_class_init (WeftApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->startup = weft_application_startup;
  application_class->shutdown = weft_application_shutdown;
  application_class->activate = weft_application_activate;
  application_class->open = weft_application_open;
  application_class->handle_local_options = weft_application_handle_local_options;
}

static void
weft_application_init (WeftApplication *self)
{
  static const GOptionEntry options[] = {
    { "demo", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Open the demo trace"), NULL },
    { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Print the version"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_ ("[FILE…]") },
    G_OPTION_ENTRY_NULL,
  };

  g_application_add_main_option_entries (G_APPLICATION (self), options);
}
