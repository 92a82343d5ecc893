/* SPDX-License-Identifier: MIT */

#include "record/devices/weft-device-client.h"

#include <glib/gi18n.h>

#define LINES_QUOTED 3

static void
append_quoted (GString *command, const char *word)
{
  g_autofree char *quoted = g_shell_quote (word);

  g_string_append_printf (command, " %s", quoted);
}

WeftDeviceLink *
weft_device_client_run (const WeftDeviceClient *self, WeftRecordJob *job, const char *script,
                        const char *const *arguments, WeftDeviceOutput output, WeftSpool *spool,
                        GError **error)
{
  g_autoptr (GString) command = g_string_new ("exec sh -c");
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) argv = NULL;
  const char *address;

  g_return_val_if_fail (self != NULL && job != NULL && script != NULL, NULL);

  /* Each client hands its words to a shell on the device, without quoting them. */
  append_quoted (command, script);
  append_quoted (command, "weft");
  for (; arguments != NULL && *arguments != NULL; arguments++)
    append_quoted (command, *arguments);

  address = weft_record_job_get_options (job)->address;
  g_strv_builder_add_many (builder, self->program, self->option, NULL);
  if (address != NULL)
    g_strv_builder_add_many (builder, self->address_option, address, NULL);
  if (self->verb != NULL)
    g_strv_builder_add (builder, self->verb);
  g_strv_builder_add (builder, command->str);
  argv = g_strv_builder_end (builder);
  return weft_device_link_open ((const char *const *) argv, output, spool, error);
}

char *
weft_device_client_ask (const WeftDeviceClient *self, WeftRecordJob *job, const char *script,
                        GError **error)
{
  g_autoptr (WeftDeviceLink) link = NULL;
  g_autofree char *whole = NULL;

  g_return_val_if_fail (script != NULL, NULL);

  whole = g_strconcat (script, " && echo " WEFT_SAY_COMPLETE, NULL);
  link = weft_device_client_run (self, job, whole, NULL, WEFT_OUTPUT_MESSAGES, NULL, error);
  if (link == NULL
      || !weft_device_link_read_all (link, weft_record_job_get_cancellable (job), error))
    return NULL;
  if (link->is_complete)
    return g_strdup (link->messages->str);
  weft_device_client_fail (self, _ ("Could not ask the device what it can record"),
                           link->messages->str, error);
  return NULL;
}

gboolean
weft_device_client_fail (const WeftDeviceClient *self, const char *what, const char *messages,
                         GError **error)
{
  g_autoptr (GString) text = NULL;
  g_auto (GStrv) lines = NULL;
  guint n_lines;

  g_return_val_if_fail (self != NULL && what != NULL && messages != NULL, FALSE);

  for (const WeftDeviceFault *fault = self->faults; fault->sign != NULL; fault++)
    if (strstr (messages, fault->sign) != NULL)
      return weft_record_fail (error, "%s", _ (fault->advice));

  text = g_string_new (what);
  lines = g_strsplit (messages, "\n", -1);
  n_lines = MAX (g_strv_length (lines), 1) - 1;
  for (guint i = n_lines - MIN (n_lines, LINES_QUOTED); i < n_lines; i++)
    {
      g_autofree char *line = weft_dup_printable_name (lines[i]);

      g_string_append_printf (text, "\n%s", line);
    }
  return weft_record_fail (error, "%s", text->str);
}
