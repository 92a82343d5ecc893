/* SPDX-License-Identifier: MIT */

#include "app/weft-preferences.h"

#include "app/weft-compat.h"
#include "app/weft-settings.h"
#include "base/weft-error.h"
#include "config.h"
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

void
weft_show_preferences (GtkWidget *parent)
{
  weft_present_preferences (parent, g_object_new (WEFT_TYPE_PREFERENCES, NULL));
}

static void
weft_preferences_class_init (WeftPreferencesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-preferences.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftPreferences, color_scheme);
  gtk_widget_class_bind_template_child (widget_class, WeftPreferences, time_display);
  gtk_widget_class_bind_template_child (widget_class, WeftPreferences, row_height);
  gtk_widget_class_bind_template_child (widget_class, WeftPreferences, budget);
  gtk_widget_class_bind_template_child (widget_class, WeftPreferences, budget_error);
  gtk_widget_class_bind_template_callback (widget_class, apply_budget_cb);
}

static void
weft_preferences_init (WeftPreferences *self)
{
  gint64 budget = g_settings_get_int64 (weft_get_settings (), "wait-budget-ns");

  gtk_widget_init_template (GTK_WIDGET (self));
  offer_choice (self->color_scheme, "color-scheme");
  offer_choice (self->time_display, "time-display");
  offer_choice (self->row_height, "row-height");
  gtk_editable_set_text (self->budget,
                         weft_format_exact (budget, budget, WEFT_CLOCK_NANOSECONDS).text);
}
