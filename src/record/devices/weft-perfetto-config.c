/* SPDX-License-Identifier: MIT */

#include "record/devices/weft-perfetto-config.h"

#include "record/devices/weft-categories.h"
#include "record/devices/weft-device-plan.h"

#define MB 1024
/* The device unwinds each stack itself, which takes about a millisecond. */
#define SAMPLE_HZ "200"
#define SOURCE(name, rest) "data_sources { config { name: \"" name "\" " rest "} } "
/* Names are written seldom, so they have a buffer where events do not push them out. */
#define WITH_NAMES "target_buffer: 1 "

static void
append_ftrace (GString *config, const char *const *categories, gint64 sdk)
{
  g_string_append (config, "data_sources { config { name: \"linux.ftrace\" ftrace_config { "
                           "buffer_size_kb: 8192 drain_period_ms: 250 atrace_apps: \"*\" ");
  if (sdk >= WEFT_ANDROID_11)
    g_string_append (config, "compact_sched { enabled: true } ");
  if (sdk >= WEFT_ANDROID_12)
    g_string_append (config, "symbolize_ksyms: true ");

  for (; *categories != NULL; categories++)
    {
      g_autofree char *name = g_strdelimit (g_strdup (*categories), ":", '/');

      g_string_append_printf (
          config, "%s: \"%s\" ",
          weft_category_is_event (*categories) ? "ftrace_events" : "atrace_categories", name);
    }
  g_string_append (config, "} } } ");
}

static void
append_profilers (GString *config, gint64 sdk, gboolean is_debug_build)
{
  static const char *const timebases[] = {
    ("counter: SW_CPU_CLOCK frequency: " SAMPLE_HZ),
    "period: 1 tracepoint { name: \"sched/sched_switch\" filter: \"prev_state & 3\" }",
    "period: 1 tracepoint { name: \"sched/sched_waking\" filter: \"common_pid != 0\" }",
  };

  if (sdk == WEFT_ANDROID_11)
    g_string_append (
        config, SOURCE ("linux.perf",
                        "perf_event_config { all_cpus: true sampling_frequency: " SAMPLE_HZ " } "));

  /* Each sample has a copy of its thread's stack, so the buffers are large and read often. */
  for (gsize i = 0; sdk >= WEFT_ANDROID_12 && i < G_N_ELEMENTS (timebases); i++)
    g_string_append_printf (
        config,
        SOURCE ("linux.perf", "perf_event_config { timebase { %s %s} callstack_sampling { %s} "
                              "ring_buffer_pages: 1024 ring_buffer_read_period_ms: 50 "
                              "max_enqueued_footprint_kb: 131072 } "),
        timebases[i], sdk >= WEFT_ANDROID_13 ? "timestamp_clock: PERF_CLOCK_BOOTTIME " : "",
        is_debug_build ? "kernel_frames: true " : "");
}

/* A field that the device does not know makes it refuse the whole config. A data source that it
 * does not know is only left out. */
char *
weft_dup_perfetto_config (const WeftRecordOptions *options, const char *const *categories,
                          gint64 sdk, gboolean is_debug_build, const char *session)
{
  GString *config;

  g_return_val_if_fail (options != NULL && categories != NULL && session != NULL, NULL);

  config = g_string_new (NULL);
  g_string_append_printf (
      config,
      "unique_session_name: \"%s\" buffers { size_kb: %u fill_policy: RING_BUFFER } "
      "buffers { size_kb: 8192 fill_policy: RING_BUFFER } flush_period_ms: 5000 ",
      session,
      options->ring > 0 ? weft_size_device_buffer (options, 4 * MB, 16 * MB, 256 * MB) : 64 * MB);
  if (options->ring == 0)
    g_string_append (config, "write_into_file: true file_write_period_ms: 500 ");
  else if (sdk >= WEFT_ANDROID_11)
    g_string_append (config, "incremental_state_config { clear_period_ms: 1000 } ");

  append_ftrace (config, categories, sdk);
  if (options->stacks)
    append_profilers (config, sdk, is_debug_build);
  g_string_append (config, SOURCE ("linux.process_stats", WITH_NAMES
                                   "process_stats_config { scan_all_processes_on_start: true } "));
  g_string_append (config, SOURCE ("linux.system_info", WITH_NAMES));
  g_string_append (config, SOURCE ("android.surfaceflinger.frametimeline", ""));
  g_string_append (config, SOURCE ("android.log", ""));
  g_string_append (config,
                   SOURCE ("android.power", "android_power_config { battery_poll_ms: 250 "
                                            "battery_counters: BATTERY_COUNTER_CAPACITY_PERCENT "
                                            "battery_counters: BATTERY_COUNTER_CHARGE "
                                            "battery_counters: BATTERY_COUNTER_CURRENT "
                                            "collect_power_rails: true } "));
  return g_string_free (config, FALSE);
}
