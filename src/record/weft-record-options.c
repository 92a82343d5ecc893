/* SPDX-License-Identifier: MIT */

#include "record/weft-record-options.h"

#include "base/weft-error.h"
#include "base/weft-time.h"

#include <glib/gi18n.h>

#define WORD G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-"
#define LONGEST_NAME 200
#define LONGEST_COMM 15

static const struct
{
  const char *name, *suffix;
  gboolean needs_address;
} targets[WEFT_N_TARGET_KINDS] = {
  [WEFT_TARGET_LOCAL] = { "local", ".dat" },       [WEFT_TARGET_SSH] = { "ssh", ".dat", TRUE },
  [WEFT_TARGET_ADB] = { "adb", ".pftrace" },       [WEFT_TARGET_HDC] = { "hdc", ".ftrace" },
  [WEFT_TARGET_MACOS] = { "macos", ".txt", TRUE },
};

const char *
weft_target_kind_get_name (WeftTargetKind kind)
{
  g_return_val_if_fail (kind < WEFT_N_TARGET_KINDS, NULL);

  return targets[kind].name;
}

const char *
weft_target_kind_get_suffix (WeftTargetKind kind)
{
  g_return_val_if_fail (kind < WEFT_N_TARGET_KINDS, NULL);

  return targets[kind].suffix;
}

gboolean
weft_target_kind_is_tracefs (WeftTargetKind kind)
{
  return kind == WEFT_TARGET_LOCAL || kind == WEFT_TARGET_SSH;
}

WeftRecordOptions *
weft_record_options_new (void)
{
  return g_memdup2 (&(WeftRecordOptions){ .preset = weft_presets }, sizeof (WeftRecordOptions));
}

WeftRecordOptions *
weft_record_options_copy (const WeftRecordOptions *self)
{
  WeftRecordOptions *copy;

  g_return_val_if_fail (self != NULL, NULL);

  copy = g_memdup2 (self, sizeof *self);
  copy->address = g_strdup (self->address);
  copy->events = g_strdupv (self->events);
  copy->command = g_strdupv (self->command);
  copy->late_thread = g_strdup (self->late_thread);
  copy->output = self->output != NULL ? g_object_ref (self->output) : NULL;
  return copy;
}

void
weft_record_options_free (WeftRecordOptions *self)
{
  g_free (self->address);
  g_strfreev (self->events);
  g_strfreev (self->command);
  g_free (self->late_thread);
  g_clear_object (&self->output);
  g_free (self);
}

gboolean
weft_record_options_set_target (WeftRecordOptions *self, const char *text, GError **error)
{
  g_auto (GStrv) parts = NULL;

  g_return_val_if_fail (self != NULL && text != NULL, FALSE);

  parts = g_strsplit (text, ":", 2);
  for (WeftTargetKind kind = 0; kind < WEFT_N_TARGET_KINDS; kind++)
    if (g_strcmp0 (parts[0], targets[kind].name) == 0
        && (kind != WEFT_TARGET_LOCAL || parts[1] == NULL))
      {
        self->target = kind;
        g_free (self->address);
        self->address = g_strdup (parts[1]);
        return TRUE;
      }
  return weft_fail (
      error, WEFT_ERROR_USAGE,
      _ ("“%s” is no target. Give local, ssh:HOST, adb[:SERIAL], hdc[:KEY] or macos:HOST"), text);
}

gboolean
weft_record_options_set_late (WeftRecordOptions *self, const char *text, GError **error)
{
  const char *equals;

  g_return_val_if_fail (self != NULL && text != NULL, FALSE);

  equals = strrchr (text, '=');
  if (equals == NULL || equals == text)
    return weft_fail (error, WEFT_ERROR_USAGE,
                      _ ("Give a thread’s name and a limit, such as audio=2ms"));
  g_free (self->late_thread);
  /* The kernel keeps no more of a name. */
  self->late_thread = g_strndup (text, MIN ((gsize) (equals - text), LONGEST_COMM));
  return weft_parse_duration (equals + 1, WEFT_CLOCK_NANOSECONDS, &self->late_limit, error);
}

/* Such a name is safe also where another program hands it to a shell, as ssh's ProxyCommand does.
 */
static gboolean
is_plain (const char *name, const char *characters)
{
  return *name != '\0' && *name != '-' && strlen (name) <= LONGEST_NAME
         && name[strspn (name, characters)] == '\0';
}

static gboolean
is_event_name (const char *event, WeftTargetKind target)
{
  g_auto (GStrv) parts = g_strsplit (event, ":", 2);

  if (parts[0] == NULL || !is_plain (parts[0], WORD))
    return FALSE;
  return parts[1] != NULL ? is_plain (parts[1], WORD) || g_str_equal (parts[1], "*")
                          : !weft_target_kind_is_tracefs (target);
}

gboolean
weft_record_options_check (const WeftRecordOptions *self, GError **error)
{
  g_return_val_if_fail (self != NULL && self->target < WEFT_N_TARGET_KINDS, FALSE);

  if (self->address == NULL && targets[self->target].needs_address)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("Name the machine, as in %s:user@host"),
                      targets[self->target].name);
  if (self->address != NULL && !is_plain (self->address, WORD ".@:%"))
    return weft_fail (error, WEFT_ERROR_USAGE,
                      _ ("“%s” is no name of a machine or a device. It may have letters, digits "
                         "and . _ - @ : %%"),
                      self->address);
  for (char **event = self->events; event != NULL && *event != NULL; event++)
    if (!is_event_name (*event, self->target))
      return weft_fail (error, WEFT_ERROR_USAGE,
                        _ ("“%s” is no event. Give one such as sched:sched_switch, or irq:*"),
                        *event);
  if (self->preset == NULL && (self->events == NULL || *self->events == NULL))
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("Choose a preset, or at least one event"));
  if (self->late_thread != NULL && !weft_target_kind_is_tracefs (self->target))
    return weft_fail (error, WEFT_ERROR_USAGE,
                      _ ("Weft can watch for a late thread only on this machine, or over ssh"));
  if (self->keep_watching && self->late_thread == NULL)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("Name a thread to watch"));
  return TRUE;
}

GStrv
weft_record_options_dup_events (const WeftRecordOptions *self)
{
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();
  g_auto (GStrv) of_preset = NULL;

  g_return_val_if_fail (self != NULL, NULL);

  of_preset = g_strsplit (self->preset != NULL ? self->preset->events : "", " ", -1);
  for (char **event = of_preset; *event != NULL; event++)
    if (**event != '\0')
      g_strv_builder_add (all, *event);
  for (char **event = self->events; event != NULL && *event != NULL; event++)
    g_strv_builder_add (all, *event);
  if (self->late_thread != NULL)
    g_strv_builder_add_many (all, "sched:sched_switch", "sched:sched_waking", NULL);
  return g_strv_builder_end (all);
}
