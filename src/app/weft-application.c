/* SPDX-License-Identifier: MIT */

#include "app/weft-application.h"

#include "app/weft-window.h"
#include "config.h"
#include "loader/weft-loader.h"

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

void
weft_application_open_file (WeftApplication *self, GFile *file)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (self));

  if (!WEFT_IS_WINDOW (window) || !weft_window_is_vacant (WEFT_WINDOW (window)))
    window = GTK_WINDOW (weft_window_new (GTK_APPLICATION (self)));
  weft_window_open (WEFT_WINDOW (window), file);
  gtk_window_present (window);
}

static void
new_window_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_window_present (GTK_WINDOW (weft_window_new (self)));
}

static void
quit_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  GList *windows;

  while ((windows = gtk_application_get_windows (self)) != NULL)
    gtk_window_destroy (windows->data);
}

static void
weft_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = {
    { "new-window", new_window_cb },
    { "quit", quit_cb },
  };
  static const struct
  {
    const char *action;
    const char *keys[3];
  } accelerators[] = {
    { "app.new-window", { "<Control>n" } },
    { "app.quit", { "<Control>q" } },
    { "window.close", { "<Control>w" } },
    { "win.open", { "<Control>o" } },
    { "win.open-folder", { "<Control><Shift>o" } },
    { "page.ask-time", { "<Control>g" } },
    { "page.sidebar", { "F9" } },
    { "page.find", { "<Control>f" } },
    { "page.focus-filter", { "<Control>l" } },
    { "graph.zoom-all", { "<Control>0", "<Control>KP_0" } },
    { "graph.go-back", { "<Alt>Left" } },
  };

  G_APPLICATION_CLASS (weft_application_parent_class)->startup (application);

  g_set_application_name (_ ("Weft"));
  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   application);
  for (gsize i = 0; i < G_N_ELEMENTS (accelerators); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (application), accelerators[i].action,
                                           accelerators[i].keys);
}

static void
weft_application_shutdown (GApplication *application)
{
  weft_notebooks_flush ();

  G_APPLICATION_CLASS (weft_application_parent_class)->shutdown (application);
}

static void
weft_application_activate (GApplication *application)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (application));

  gtk_window_present (
      window != NULL ? window : GTK_WINDOW (weft_window_new (GTK_APPLICATION (application))));
}

static void
weft_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  for (int i = 0; i < n_files; i++)
    weft_application_open_file (WEFT_APPLICATION (application), files[i]);
}

/* Standard input and the like mean something else in the instance that is already running. */
static gboolean
is_private_to_process (GFile *file)
{
  const char *path = g_file_peek_path (file);

  return path != NULL && (g_str_has_prefix (path, "/dev/") || g_str_has_prefix (path, "/proc/"));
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
      if (is_private_to_process (files->pdata[files->len - 1]))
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
