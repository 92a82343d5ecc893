/* SPDX-License-Identifier: MIT */

#include "app/weft-settings.h"

#include "config.h"

/* The build folder comes first, and then the prefix, which need not be in XDG_DATA_DIRS. */
static GSettingsSchemaSource *
find_schemas (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program != NULL ? program : "/");
  g_autofree char *built = g_build_filename (folder, "..", "data", "schemas", NULL);
  const char *places[] = { g_getenv ("GSETTINGS_SCHEMA_DIR"), built, WEFT_SCHEMADIR };
  GSettingsSchemaSource *system = g_settings_schema_source_get_default (), *source = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (places) && source == NULL; i++)
    if (places[i] != NULL)
      source = g_settings_schema_source_new_from_directory (places[i], system, TRUE, NULL);
  return source != NULL || system == NULL ? source : g_settings_schema_source_ref (system);
}

GSettings *
weft_get_settings (void)
{
  static GSettings *settings;

  if (settings == NULL)
    {
      g_autoptr (GSettingsSchemaSource) source = find_schemas ();
      g_autoptr (GSettingsSchema) schema =
          source != NULL ? g_settings_schema_source_lookup (source, WEFT_APP_ID, TRUE) : NULL;

      if (schema == NULL)
        g_error ("The settings schema %s is not installed", WEFT_APP_ID);
      settings = g_settings_new_full (schema, NULL, NULL);
    }
  return settings;
}

WeftStyle
weft_get_style (void)
{
  AdwStyleManager *manager = adw_style_manager_get_default ();

  return (adw_style_manager_get_dark (manager) ? WEFT_STYLE_DARK : 0)
         | (adw_style_manager_get_high_contrast (manager) ? WEFT_STYLE_HIGH_CONTRAST : 0);
}
