/* SPDX-License-Identifier: MIT */

#include "query/weft-event-registry.h"

#include "base/weft-error.h"

#include <glib/gi18n.h>

struct _WeftEventRegistry
{
  GHashTable *tables; /* by name and by word */
};

/* The names are those that users of TRAPpy know. */
static const WeftEventTable built_in[] = {
  { "thermal", "thermal_temperature", "thermal_zone" },
  { "thermal_governor", "thermal_power_allocator", "thermal_zone_id" },
  { "pid_controller", "thermal_power_allocator_pid", "thermal_zone_id" },
  { "cpu_in_power", "thermal_power_cpu_get_power", "cpus" },
  { "cpu_out_power", "thermal_power_cpu_limit", "cpus" },
  { "devfreq_in_power", "thermal_power_devfreq_get_power", "type" },
  { "devfreq_out_power", "thermal_power_devfreq_limit", "type" },
  { "sched_contrib_scale_factor", "sched_contrib_scale_f", "cpu" },
  { "print_", "print" },
  { "tracing_mark_write", "tracing_mark_write" },
  { "cpu_frequency", "cpu_frequency", "cpu_id" },
  { "cpu_idle", "cpu_idle", "cpu_id" },
  { "clock_set_rate", "clock_set_rate", "clk_name" },
};

WeftEventRegistry *
weft_event_registry_new (void)
{
  WeftEventRegistry *self = g_new (WeftEventRegistry, 1);
  GError *error = NULL;

  self->tables = g_hash_table_new (g_str_hash, g_str_equal);
  for (gsize i = 0; i < G_N_ELEMENTS (built_in); i++)
    {
      weft_event_registry_add (self, &built_in[i], &error);
      g_assert_no_error (error);
    }
  return self;
}

void
weft_event_registry_free (WeftEventRegistry *self)
{
  g_hash_table_unref (self->tables);
  g_free (self);
}

gboolean
weft_event_registry_add (WeftEventRegistry *self, const WeftEventTable *table, GError **error)
{
  const char *keys[2];

  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (table != NULL && table->name != NULL && table->word != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  keys[0] = table->name;
  keys[1] = table->word;
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      const WeftEventTable *other = g_hash_table_lookup (self->tables, keys[i]);

      if (other != NULL)
        return weft_fail (error, WEFT_ERROR_USAGE,
                          _ ("The event tables “%s” (%s) and “%s” (%s) both claim “%s”"),
                          other->name, other->word, table->name, table->word, keys[i]);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    g_hash_table_insert (self->tables, (gpointer) keys[i], (gpointer) table);
  return TRUE;
}

static char *
dup_without_colon (const char *asked)
{
  return g_strndup (asked, strlen (asked) - g_str_has_suffix (asked, ":"));
}

const WeftEventTable *
weft_event_registry_find (const WeftEventRegistry *self, const char *asked)
{
  g_autofree char *bare = dup_without_colon (asked);

  return g_hash_table_lookup (self->tables, bare);
}

char *
weft_event_registry_dup_word (const WeftEventRegistry *self, const char *asked)
{
  const WeftEventTable *table = weft_event_registry_find (self, asked);

  return table != NULL ? g_strdup (table->word) : dup_without_colon (asked);
}
