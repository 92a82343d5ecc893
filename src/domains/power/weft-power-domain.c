/* SPDX-License-Identifier: MIT */

/* The events of frequency and idle state name a CPU, which need not be the one that
 * wrote them, so they cannot be decoded in the first phase. */

#include "domains/power/weft-power-domain.h"

#include "model/weft-description.h"

#include <glib/gi18n.h>

typedef struct
{
  WeftLaneWriter frequency[WEFT_MAX_CPUS];
  WeftLaneWriter idle[WEFT_MAX_CPUS];
  gint64 max_khz[WEFT_MAX_CPUS]; /* declared, or else the highest limit; like the next, 0 if none */
  gint64 capacity[WEFT_MAX_CPUS];
  gboolean has_declared_max;
} Power;

static inline void
sample (WeftLaneWriter *lanes, WeftScope *scope, const char *name, gint64 value)
{
  guint64 cpu = (guint64) scope->record->power.cpu;

  if (cpu >= WEFT_MAX_CPUS)
    return;
  if (G_UNLIKELY (lanes[cpu].stored == NULL))
    lanes[cpu] = weft_lane_writer (scope->trace, WEFT_LANE_COUNTER, WEFT_OWNER_CPU, (guint32) cpu,
                                   weft_trace_intern (scope->trace, weft_text_of (name)));
  weft_lane_writer_sample (&lanes[cpu], scope->trace, scope->record->time, weft_number_of (value));
}

static void
on_frequency (gpointer state, WeftScope *scope)
{
  sample (((Power *) state)->frequency, scope, WEFT_COUNTER_FREQUENCY, scope->record->power.state);
}

static void
on_idle (gpointer state, WeftScope *scope)
{
  sample (((Power *) state)->idle, scope, WEFT_COUNTER_IDLE,
          weft_idle_state_of (scope->record->power.state));
}

static void
read_event (gpointer state, WeftScope *scope, const char *name, const WeftFieldList *fields)
{
  Power *self = state;
  gboolean is_declared = g_str_equal (name, "cpu_info");
  guint64 cpu = (guint64) weft_field_list_get_number (fields, "", "cpu_id");
  gint64 max_khz = MAX (weft_field_list_get_number (fields, "", "max"),
                        weft_field_list_get_number (fields, "", "max_freq"));

  if (cpu >= WEFT_MAX_CPUS)
    return;
  if (is_declared)
    self->capacity[cpu] = weft_field_list_get_number (fields, "", "capacity");
  self->has_declared_max |= is_declared && max_khz > 0;
  self->max_khz[cpu] = MAX (self->max_khz[cpu], max_khz);
}

static WeftCpuInfo
describe_cpu (Power *self, const WeftTrace *trace, guint cpu)
{
  WeftCpuInfo info = WEFT_CPU_INFO_UNKNOWN;
  double top = (double) self->max_khz[cpu];

  if (self->frequency[cpu].stored != NULL)
    {
      WeftTrackView view = weft_trace_view_lane (trace, info.frequency = self->frequency[cpu].id);

      top = MAX (top, weft_counter_track_sum (&view, WEFT_RANGE_ALL).most);
    }
  if (top > 0 && top < G_MAXINT32)
    info.max_khz = (gint64) top;
  if (self->capacity[cpu] > 0)
    info.capacity = self->capacity[cpu];
  return info;
}

/* WEFT_UNKNOWN unless it is at least `least`. */
static gint64
take_number (WeftText *values, gint64 least)
{
  gint64 number = weft_text_to_number (weft_text_split (values, ' '));

  return number >= least && number < G_MAXINT32 ? number : WEFT_UNKNOWN;
}

/* The recorder's word goes before what the events suggest. */
static void
apply_description (Power *self, const WeftTrace *trace, GArray *cpus)
{
  WeftText values;

  for (guint position = 0; weft_trace_next_described (trace, "cpu", &position, &values);)
    {
      guint64 cpu = (guint64) take_number (&values, 0);
      gint64 capacity = take_number (&values, 1);
      gint64 max_khz = take_number (&values, 1);
      WeftCpuInfo *info;

      if (cpu >= cpus->len)
        continue;
      info = &g_array_index (cpus, WeftCpuInfo, cpu);
      info->capacity = capacity;
      info->max_khz = max_khz != WEFT_UNKNOWN ? max_khz : info->max_khz;
      info->core = take_number (&values, 0);
      info->package = take_number (&values, 0);
      self->has_declared_max |= max_khz != WEFT_UNKNOWN;
    }
}

static void
finish (gpointer state, WeftScope *scope)
{
  g_autoptr (GArray) cpus = g_array_new (FALSE, FALSE, sizeof (WeftCpuInfo));

  for (guint cpu = 0; cpu < scope->n_cpus; cpu++)
    g_array_append_vals (cpus, (WeftCpuInfo[]){ describe_cpu (state, scope->trace, cpu) }, 1);
  apply_description (state, scope->trace, cpus);
  if (cpus->len > 0)
    weft_find_clusters (scope->trace, cpus, ((Power *) state)->has_declared_max);
  for (guint cpu = 0; cpu < cpus->len && weft_scope_make_room (scope); cpu++)
    weft_trace_append (scope->trace, cpu_infos, WeftCpuInfo,
                       g_array_index (cpus, WeftCpuInfo, cpu));
}

static const WeftDecoder decoder = {
  .state_size = sizeof (Power),
  .handlers = {
    [WEFT_RECORD_FREQUENCY] = on_frequency,
    [WEFT_RECORD_IDLE] = on_idle,
  },
  .events = WEFT_LIST (char, "cpu_info", "cpu_frequency_limits"),
  .read_event = read_event,
  .finish = finish,
};

static gboolean
has_clusters (const WeftTrace *trace)
{
  return weft_trace_get_cpu_info (trace, 0).cluster != WEFT_UNKNOWN;
}

/* By its name, it is a page of the window's own CPUs pane. */
static const WeftPanePage page = { &weft_cpus_table, N_ ("Clusters"), "max_khz" };
static const WeftPaneInfo pane = { "cpus", N_ ("CPUs"), has_clusters,
                                   WEFT_LIST (WeftPanePage, &page) };

const WeftDomain weft_power_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &decoder),
  .tables = WEFT_LIST (WeftTable, &weft_cpus_table),
  .pane = &pane,
  .find_harms = weft_find_slow_core_harms,
};
