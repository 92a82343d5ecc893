/* SPDX-License-Identifier: MIT */

/* The counters that are no process's. A name says its unit, where the trace tells it. */

#include "domains/counters/weft-counters-domain.h"

#define MW_PER_UJ_PER_NS 1e6
#define PERCENT 100

typedef struct
{
  WeftSlopes *slopes;
} Decoder;

/* FALSE if the event lacks a field that it needs. */
typedef gboolean (*ReadFunc) (Decoder *self, WeftScope *scope, const WeftFieldList *fields);

static void
init (gpointer state)
{
  ((Decoder *) state)->slopes = weft_slopes_new ();
}

static void
clear (gpointer state)
{
  weft_slopes_free (((Decoder *) state)->slopes);
}

static gint64
get_number (const WeftFieldList *fields, const char *name)
{
  return weft_field_list_get_number (fields, "", name);
}

/* NULL if it is missing or empty. */
static char *
dup_text (const WeftFieldList *fields, const char *name)
{
  const WeftField *field = weft_field_list_find (fields, "", name);
  WeftLabel buffer;
  WeftText text = field != NULL ? weft_field_get_text (field, &buffer) : (WeftText){ 0 };

  return text.length > 0 ? weft_text_dup_utf8 (text) : NULL;
}

static gboolean
read_rail (Decoder *self, WeftScope *scope, const WeftFieldList *fields)
{
  gint64 index = get_number (fields, "index"), energy = get_number (fields, "energy_uws");
  g_autofree char *rail = dup_text (fields, "rail_name");
  g_autofree char *subsystem = dup_text (fields, "subsys_name");
  g_autofree char *name = NULL;

  if (energy < 0)
    return FALSE;
  if (rail == NULL)
    name = g_strdup_printf ("power.rail%" G_GINT64_FORMAT " (mean mW)", index);
  else
    name = g_strdup_printf ("power.%s%s%s (mean mW)", subsystem != NULL ? subsystem : "",
                            subsystem != NULL ? "." : "", rail);
  weft_slopes_add (self->slopes, scope,
                   &(WeftSlopeInfo){ &weft_power_heading, name, index, MW_PER_UJ_PER_NS }, energy);
  return TRUE;
}

static gboolean
read_battery (Decoder *self, WeftScope *scope, const WeftFieldList *fields)
{
  static const char *const names[][2] = {
    { "charge_counter_uah", "charge_uah" }, { "capacity_percent", "capacity_pct" },
    { "current_ua", "current_ua" },         { "current_avg_ua", "current.avg_ua" },
    { "energy_counter_uwh", "energy_uwh" }, { "voltage_uv", "voltage_uv" },
  };
  g_autofree char *battery = dup_text (fields, "name");

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      const WeftField *field = weft_field_list_find (fields, "", names[i][0]);

      if (field != NULL)
        weft_sample_device (scope, &weft_power_heading, field->number, "batt.%s%s%s",
                            battery != NULL ? battery : "", battery != NULL ? "." : "",
                            names[i][1]);
    }
  return TRUE;
}

static gboolean
sample_by_name (WeftScope *scope, const WeftFieldList *fields, const WeftLaneKindInfo *heading,
                const char *prefix, const char *suffix)
{
  g_autofree char *name = dup_text (fields, "name");
  gint64 value = get_number (fields, "value");

  if (name == NULL || value == WEFT_UNKNOWN)
    return FALSE;
  weft_sample_device (scope, heading, weft_number_of (value), "%s%s%s", prefix, name, suffix);
  return TRUE;
}

static gboolean
read_meminfo (Decoder *self, WeftScope *scope, const WeftFieldList *fields)
{
  return sample_by_name (scope, fields, &weft_memory_heading, "", " (kB)");
}

static gboolean
read_vmstat (Decoder *self, WeftScope *scope, const WeftFieldList *fields)
{
  return sample_by_name (scope, fields, &weft_memory_heading, "vmstat.", "");
}

/* It is whatever the driver shows in sysfs, which is Hz for some and kHz for others. */
static gboolean
read_devfreq (Decoder *self, WeftScope *scope, const WeftFieldList *fields)
{
  return sample_by_name (scope, fields, &weft_clock_heading, "devfreq.", "");
}

static gboolean
read_psi (Decoder *self, WeftScope *scope, const WeftFieldList *fields)
{
  g_autofree char *resource = dup_text (fields, "name");
  g_autofree char *name = g_strconcat ("psi.", resource, " (% stalled)", NULL);
  gint64 total = get_number (fields, "total_ns");

  if (resource == NULL || total < 0)
    return FALSE;
  weft_slopes_add (self->slopes, scope,
                   &(WeftSlopeInfo){ &weft_pressure_heading, name, 0, PERCENT }, total);
  return TRUE;
}

static gboolean
sample_speed (WeftScope *scope, const char *device, gint64 id, WeftNumber khz)
{
  if (id >= 0)
    weft_sample_device (scope, &weft_clock_heading, khz, "%sfreq.%" G_GINT64_FORMAT " (kHz)",
                        device, id);
  return id >= 0;
}

/* A poll gives 0 for a CPU that is offline, or whose speed cannot be read. */
static gboolean
read_cpufreq (Decoder *self, WeftScope *scope, const WeftFieldList *fields)
{
  gint64 khz = get_number (fields, "khz");

  return sample_speed (scope, "cpu", get_number (fields, "cpu_id"),
                       khz > 0 ? weft_number_of (khz) : (WeftNumber){ 0 });
}

static gboolean
read_gpufreq (Decoder *self, WeftScope *scope, const WeftFieldList *fields)
{
  gint64 mhz = get_number (fields, "mhz");

  return mhz >= 0 && mhz <= G_MAXINT32
         && sample_speed (scope, "gpu", get_number (fields, "gpu_id"), weft_number_of (mhz * 1000));
}

/* Qualcomm's driver has its own name for the field. */
static gboolean
read_gpu_frequency (Decoder *self, WeftScope *scope, const WeftFieldList *fields)
{
  gint64 khz = MAX (get_number (fields, "state"), weft_get_quantity (fields, "gpu_freq", "Khz"));

  return khz >= 0
         && sample_speed (scope, "gpu", get_number (fields, "gpu_id"), weft_number_of (khz));
}

static gboolean
sample_temperature (WeftScope *scope, const WeftFieldList *fields, const char *zone_field,
                    double steps_per_degree)
{
  g_autofree char *zone = dup_text (fields, zone_field);
  gint64 steps = get_number (fields, "temp");

  if (zone == NULL || steps == WEFT_UNKNOWN)
    return FALSE;
  weft_sample_device (scope, &weft_temperature_heading,
                      weft_number_of_real ((double) steps / steps_per_degree), "thermal.%s (°C)",
                      zone);
  return TRUE;
}

/* A poll leaves out the temperature of a zone that is switched off. */
static gboolean
read_thermal_zone (Decoder *self, WeftScope *scope, const WeftFieldList *fields)
{
  return get_number (fields, "temp") == WEFT_UNKNOWN
         || sample_temperature (scope, fields, "type", 1)
         || sample_temperature (scope, fields, "name", 1);
}

static gboolean
read_temperature (Decoder *self, WeftScope *scope, const WeftFieldList *fields)
{
  return sample_temperature (scope, fields, "thermal_zone", 1000);
}

static void
read_event (gpointer state, WeftScope *scope, const char *name, const WeftFieldList *fields)
{
  static const struct
  {
    const char *name;
    ReadFunc read;
  } readers[] = {
    { "power_rail", read_rail },
    { "battery", read_battery },
    { "sys_meminfo", read_meminfo },
    { "sys_vmstat", read_vmstat },
    { "sys_devfreq", read_devfreq },
    { "sys_psi", read_psi },
    { "sys_cpufreq", read_cpufreq },
    { "sys_gpufreq", read_gpufreq },
    { "sys_thermal_zone", read_thermal_zone },
    { "gpu_frequency", read_gpu_frequency },
    { "thermal_temperature", read_temperature },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++)
    if (g_str_equal (name, readers[i].name) && !readers[i].read (state, scope, fields))
      weft_scope_report (scope, WEFT_PROBLEM_UNREADABLE_EVENT, readers[i].name);
}

static void
finish (gpointer state, WeftScope *scope)
{
  weft_slopes_finish (((Decoder *) state)->slopes, scope);
}

const WeftDecoder weft_device_counter_decoder = {
  .state_size = sizeof (Decoder),
  .init = init,
  .clear = clear,
  .events = WEFT_LIST (char, "power_rail", "battery", "sys_meminfo", "sys_vmstat", "sys_devfreq",
                       "sys_psi", "sys_cpufreq", "sys_gpufreq", "sys_thermal_zone", "gpu_frequency",
                       "thermal_temperature"),
  .read_event = read_event,
  .finish = finish,
};
