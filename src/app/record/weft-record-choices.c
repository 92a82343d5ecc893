/* SPDX-License-Identifier: MIT */

#include "app/record/weft-record-choices.h"

#include "app/weft-settings.h"
#include "base/weft-error.h"
#include "base/weft-time.h"
#include "record/weft-host.h"

#include <glib/gi18n.h>

static gboolean
accepts (WeftTargetKind kind, WeftRecordOptions options)
{
  options.target = kind;
  options.address = kind != WEFT_TARGET_LOCAL ? (char *) "any" : NULL;
  options.preset = weft_presets;
  return weft_record_options_check (&options, NULL);
}

/* The recorder is asked for what it refuses. It accepts stacks for hitrace, but records none. */
WeftTargetAbilities
weft_target_kind_get_abilities (WeftTargetKind kind)
{
  char thread[] = "any";

  return (WeftTargetAbilities){
    .stacks = kind != WEFT_TARGET_HDC,
    .ring = accepts (kind, (WeftRecordOptions){ .ring = WEFT_DEFAULT_RING }),
    .watch = accepts (kind, (WeftRecordOptions){ .late_thread = thread, .late_limit = WEFT_MS }),
  };
}

GSettings *
weft_record_choices_new (void)
{
  g_autoptr (GSettingsSchema) schema = NULL;
  GSettings *choices;

  g_object_get (weft_get_settings (), "settings-schema", &schema, NULL);
  choices = g_settings_new_full (schema, NULL, NULL);
  g_settings_delay (choices);
  return choices;
}

static WeftTargetKind
get_target (GSettings *choices)
{
  return (WeftTargetKind) g_settings_get_enum (choices, "record-target");
}

static gboolean
look_up (GSettings *choices, const char *key, const char *format, gpointer value)
{
  g_autoptr (GVariant) all = g_settings_get_value (choices, key);

  return g_variant_lookup (all, weft_target_kind_get_name (get_target (choices)), format, value);
}

static void
put (GSettings *choices, const char *key, GVariant *value)
{
  g_autoptr (GVariant) all = g_settings_get_value (choices, key);
  g_auto (GVariantDict) dictionary = G_VARIANT_DICT_INIT (all);

  g_variant_dict_insert_value (&dictionary, weft_target_kind_get_name (get_target (choices)),
                               value);
  g_settings_set_value (choices, key, g_variant_dict_end (&dictionary));
}

char *
weft_record_choices_dup_address (GSettings *choices)
{
  char *address;

  return look_up (choices, "record-addresses", "s", &address) ? address : g_strdup ("");
}

void
weft_record_choices_set_address (GSettings *choices, const char *address)
{
  put (choices, "record-addresses", g_variant_new_string (address));
}

GStrv
weft_record_choices_dup_events (GSettings *choices)
{
  GStrv events;

  return look_up (choices, "record-events", "^as", &events) ? events : g_new0 (char *, 1);
}

void
weft_record_choices_set_events (GSettings *choices, const char *const *events)
{
  put (choices, "record-events", g_variant_new_strv (events, -1));
}

const WeftPreset *
weft_record_choices_get_preset (GSettings *choices)
{
  g_autofree char *name = g_settings_get_string (choices, "record-preset");
  const WeftPreset *preset = weft_preset_find (name);

  return preset != NULL || *name == '\0' ? preset : weft_presets;
}

WeftRecordOptions *
weft_record_choices_dup_target (GSettings *choices, GError **error)
{
  g_autoptr (WeftRecordOptions) options = weft_record_options_new ();
  g_autofree char *address = g_strstrip (weft_record_choices_dup_address (choices));

  options->target = get_target (choices);
  if (options->target != WEFT_TARGET_LOCAL && *address != '\0')
    options->address = g_steal_pointer (&address);
  /* The recorder's own words for this are those of the command line. */
  if (options->address == NULL && !weft_record_options_check (options, NULL))
    {
      weft_fail (error, WEFT_ERROR_USAGE, _ ("Name the machine, such as user@host"));
      return NULL;
    }
  return weft_record_options_check (options, error) ? g_steal_pointer (&options) : NULL;
}

static gboolean
read_command (GSettings *choices, WeftRecordOptions *options, GError **error)
{
  g_autofree char *text = g_strstrip (g_settings_get_string (choices, "record-command"));
  g_autofree char *program = NULL;

  if (*text == '\0')
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("Give the command to run"));
  if (!g_shell_parse_argv (text, NULL, &options->command, error))
    return FALSE;
  program = g_find_program_in_path (options->command[0]);
  /* A sandbox does not see the host's programs. */
  return weft_is_in_sandbox () || program != NULL
         || weft_fail (error, WEFT_ERROR_USAGE, _ ("There is no program “%s”"),
                       options->command[0]);
}

static gboolean
read_watch (GSettings *choices, WeftRecordOptions *options, GError **error)
{
  g_autofree char *thread = g_strstrip (g_settings_get_string (choices, "record-late-thread"));
  g_autofree char *late = g_strdup_printf (
      "%s=%.0fus", thread, g_settings_get_double (choices, "record-late-limit-ms") * 1000);

  if (*thread == '\0')
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("Name a thread to watch"));
  options->keep_watching = g_settings_get_boolean (choices, "record-keep-watching");
  return weft_record_options_set_late (options, late, error);
}

WeftRecordOptions *
weft_record_choices_dup_options (GSettings *choices, GError **error)
{
  g_autoptr (WeftRecordOptions) options = weft_record_choices_dup_target (choices, error);
  WeftTargetAbilities can = weft_target_kind_get_abilities (get_target (choices));
  int end = g_settings_get_enum (choices, "record-end");

  if (options == NULL)
    return NULL;
  options->preset = weft_record_choices_get_preset (choices);
  options->events = weft_record_choices_dup_events (choices);
  if (*options->events == NULL)
    g_clear_pointer (&options->events, g_strfreev);
  options->stacks = can.stacks && g_settings_get_boolean (choices, "record-stacks");
  if (end == WEFT_RECORD_FOR_A_TIME)
    options->duration = g_settings_get_int (choices, "record-seconds") * WEFT_SECOND;
  if (end == WEFT_RECORD_DURING_COMMAND && !read_command (choices, options, error))
    return NULL;
  if (can.ring && g_settings_get_boolean (choices, "record-ring"))
    options->ring = g_settings_get_int (choices, "record-ring-seconds") * WEFT_SECOND;
  if (can.watch && options->ring > 0 && g_settings_get_boolean (choices, "record-watch")
      && !read_watch (choices, options, error))
    return NULL;
  return weft_record_options_check (options, error) ? g_steal_pointer (&options) : NULL;
}
