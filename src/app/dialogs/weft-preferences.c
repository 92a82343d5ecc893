/* SPDX-License-Identifier: MIT */

#include "app/dialogs/weft-preferences.h"

#include "app/weft-compat.h"
#include "app/weft-settings.h"
#include "base/weft-error.h"
#include "config.h"
#include "document/weft-refresher.h"
#include "import/loader/weft-cache.h"
#include "model/weft-time-display.h"

#include <glib/gi18n.h>

#define WEFT_TYPE_PREFERENCES (weft_preferences_get_type ())

G_DECLARE_FINAL_TYPE (WeftPreferences, weft_preferences, WEFT, PREFERENCES, AdwPreferencesPage)

struct _WeftPreferences
{
  AdwPreferencesPage parent_instance;

  /* Template */
  AdwComboRow *color_scheme;
  AdwComboRow *time_display;
  AdwComboRow *row_height;
  GtkEditable *budget;
  GtkLabel *budget_error;
  GtkListBox *symbol_folders;
  GtkSwitch *debuginfod;
  AdwActionRow *cache;

  WeftRefresher cache_keeper;
  gboolean clears_cache;
};

G_DEFINE_FINAL_TYPE (WeftPreferences, weft_preferences, ADW_TYPE_PREFERENCES_PAGE)

static void
apply_cb (GSettings *settings)
{
  static const AdwColorScheme schemes[] = { ADW_COLOR_SCHEME_DEFAULT, ADW_COLOR_SCHEME_FORCE_LIGHT,
                                            ADW_COLOR_SCHEME_FORCE_DARK };

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      schemes[g_settings_get_enum (settings, "color-scheme")]);
  weft_set_time_display (g_settings_get_enum (settings, "time-display"));
}

void
weft_follow_preferences (void)
{
  g_signal_connect (weft_get_settings (), "changed", G_CALLBACK (apply_cb), NULL);
  apply_cb (weft_get_settings ());
}

static void
chosen_cb (const char *key, GParamSpec *pspec, AdwComboRow *row)
{
  g_settings_set_enum (weft_get_settings (), key, (int) adw_combo_row_get_selected (row));
}

/* The row's items are in the order of the key's values. */
static void
offer_choice (AdwComboRow *row, const char *key)
{
  adw_combo_row_set_selected (row, (guint) g_settings_get_enum (weft_get_settings (), key));
  g_signal_connect_swapped (row, "notify::selected", G_CALLBACK (chosen_cb), (gpointer) key);
}

static void
apply_budget_cb (WeftPreferences *self)
{
  g_autoptr (GError) error = NULL;
  gint64 budget;

  if (weft_parse_duration (gtk_editable_get_text (self->budget), WEFT_CLOCK_NANOSECONDS, &budget,
                           &error)
      && ((budget > 0 && budget <= WEFT_HOUR)
          || weft_fail (&error, WEFT_ERROR_USAGE, _ ("A budget is from 1 ns to 1 h"))))
    g_settings_set_int64 (weft_get_settings (), "wait-budget-ns", budget);

  gtk_label_set_text (self->budget_error, error != NULL ? error->message : "");
  gtk_widget_set_visible (GTK_WIDGET (self->budget_error), error != NULL);
}

/* Takes `path` out of the list, and puts it at the end if it is wanted. */
static void
list_symbol_folder (const char *path, gboolean is_wanted)
{
  g_auto (GStrv) before = g_settings_get_strv (weft_get_settings (), "symbol-folders");
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) after = NULL;

  for (char **folder = before; *folder != NULL; folder++)
    if (!g_str_equal (*folder, path))
      g_strv_builder_add (builder, *folder);
  if (is_wanted)
    g_strv_builder_add (builder, path);
  after = g_strv_builder_end (builder);
  g_settings_set_strv (weft_get_settings (), "symbol-folders", (const char *const *) after);
}

static void
symbol_folder_chosen_cb (gpointer self, GFile *folder)
{
  const char *path = g_file_peek_path (folder);

  if (path != NULL && g_utf8_validate (path, -1, NULL))
    list_symbol_folder (path, TRUE);
  else
    weft_show_message (self, _ ("Cannot Use the Folder"),
                       _ ("It must be on this computer, and its name must be valid UTF-8."),
                       (const char *[]){ "close", _ ("_Close"), NULL });
}

static void
add_symbol_folder_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  weft_choose_file_to_open (widget, _ ("Add Symbol Folder"), G_FILE_TYPE_DIRECTORY,
                            symbol_folder_chosen_cb, widget);
}

static void
remove_symbol_folder_cb (GtkWidget *widget, const char *action, GVariant *path)
{
  g_autofree char *copy = g_variant_dup_string (path, NULL);

  list_symbol_folder (copy, FALSE);
}

static GtkWidget *
create_folder_row (gpointer item, gpointer data)
{
  const char *path = gtk_string_object_get_string (item);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title-lines", 2, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "list-remove-symbolic", "tooltip-text",
                    _ ("Remove Folder"), "valign", GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), path);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", path);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "preferences.remove-symbol-folder");
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), button);
  return row;
}

static void
show_symbol_folders (WeftPreferences *self)
{
  g_auto (GStrv) paths = g_settings_get_strv (weft_get_settings (), "symbol-folders");
  g_autoptr (GtkStringList) model = gtk_string_list_new ((const char *const *) paths);

  gtk_list_box_bind_model (self->symbol_folders, G_LIST_MODEL (model), create_folder_row, NULL,
                           NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->symbol_folders), *paths != NULL);
}

/* The job holds the size to trim the cache to, and afterwards the size that remains. */
static gpointer
prepare (gpointer owner)
{
  return g_memdup2 (&(guint64){ WEFT_PREFERENCES (owner)->clears_cache ? 0 : G_MAXUINT64 },
                    sizeof (guint64));
}

static void
work (gpointer size, GCancellable *cancellable)
{
  *(guint64 *) size = weft_cache_trim (*(guint64 *) size);
}

static void
apply (gpointer owner, gpointer size, gboolean outdated)
{
  g_autofree char *used = g_format_size_full (*(guint64 *) size, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *most = g_format_size_full (WEFT_CACHE_RULES.capacity, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *text = g_strdup_printf (_ ("%s of at most %s"), used, most);

  adw_action_row_set_subtitle (WEFT_PREFERENCES (owner)->cache, text);
  gtk_widget_action_set_enabled (owner, "preferences.clear-cache", *(guint64 *) size > 0);
}

static void
clear_cache_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WEFT_PREFERENCES (widget)->clears_cache = TRUE;
  weft_refresher_queue (&WEFT_PREFERENCES (widget)->cache_keeper);
}

static void
weft_preferences_dispose (GObject *object)
{
  g_signal_handlers_disconnect_by_data (weft_get_settings (), object);
  weft_refresher_stop (&WEFT_PREFERENCES (object)->cache_keeper);

  G_OBJECT_CLASS (weft_preferences_parent_class)->dispose (object);
}

void
weft_show_preferences (GtkWidget *parent)
{
  weft_present_preferences (parent, g_object_new (WEFT_TYPE_PREFERENCES, NULL));
}

static void
weft_preferences_class_init (WeftPreferencesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_preferences_dispose;

  gtk_widget_class_install_action (widget_class, "preferences.clear-cache", NULL, clear_cache_cb);
  gtk_widget_class_install_action (widget_class, "preferences.add-symbol-folder", NULL,
                                   add_symbol_folder_cb);
  gtk_widget_class_install_action (widget_class, "preferences.remove-symbol-folder", "s",
                                   remove_symbol_folder_cb);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-preferences.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftPreferences, color_scheme);
  gtk_widget_class_bind_template_child (widget_class, WeftPreferences, time_display);
  gtk_widget_class_bind_template_child (widget_class, WeftPreferences, row_height);
  gtk_widget_class_bind_template_child (widget_class, WeftPreferences, budget);
  gtk_widget_class_bind_template_child (widget_class, WeftPreferences, budget_error);
  gtk_widget_class_bind_template_child (widget_class, WeftPreferences, symbol_folders);
  gtk_widget_class_bind_template_child (widget_class, WeftPreferences, debuginfod);
  gtk_widget_class_bind_template_child (widget_class, WeftPreferences, cache);
  gtk_widget_class_bind_template_callback (widget_class, apply_budget_cb);
}

static void
weft_preferences_init (WeftPreferences *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, g_free };
  gint64 budget = g_settings_get_int64 (weft_get_settings (), "wait-budget-ns");

  gtk_widget_init_template (GTK_WIDGET (self));
  weft_refresher_init (&self->cache_keeper, &funcs, self);
  weft_refresher_queue (&self->cache_keeper);
  offer_choice (self->color_scheme, "color-scheme");
  offer_choice (self->time_display, "time-display");
  offer_choice (self->row_height, "row-height");
  g_settings_bind (weft_get_settings (), "use-debuginfod", self->debuginfod, "active",
                   G_SETTINGS_BIND_DEFAULT);
  g_signal_connect_swapped (weft_get_settings (), "changed::symbol-folders",
                            G_CALLBACK (show_symbol_folders), self);
  show_symbol_folders (self);
  gtk_editable_set_text (self->budget,
                         weft_format_exact (budget, budget, WEFT_CLOCK_NANOSECONDS).text);
}
