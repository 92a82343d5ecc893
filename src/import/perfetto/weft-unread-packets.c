/* SPDX-License-Identifier: MIT */

#include "import/perfetto/weft-unread-packets.h"

#include "base/weft-number.h"

#include <glib/gi18n.h>

/* Packets with higher numbers are counted together, under 0. */
#define N_FIELDS 256
#define MAX_KINDS_NAMED 8

struct _WeftUnreadPackets
{
  guint64 n_packets;
  guint64 n_unread;
  guint64 n_with_arguments;
  guint64 counts[N_FIELDS];
};

/* From trace_packet.proto. Those that are "" describe the recording, and not what was recorded. */
static const char *const names[N_FIELDS] = {
  [4] = "inode_file_map",
  [5] = "chrome_events",
  [7] = "sys_stats in part",
  [9] = "process_stats in part",
  [33] = "",
  [35] = "",
  [36] = "",
  [37] = "profile_packet",
  [38] = "battery in part",
  [46] = "",
  [47] = "packages_list",
  [48] = "",
  [51] = "",
  [52] = "gpu_counter_event",
  [53] = "gpu_render_stage_event",
  [56] = "heap_graph",
  [57] = "graphics_frame_event",
  [62] = "vulkan_memory_event",
  [63] = "gpu_log",
  [65] = "vulkan_api_event",
  [66] = "perf_sample in part",
  [68] = "smaps_packet",
  [69] = "",
  [70] = "initial_display_state",
  [71] = "gpu_mem_total_event",
  [72] = "",
  [73] = "memory_tracker_snapshot",
  [77] = "android_energy_estimation_breakdown",
  [78] = "",
  [84] = "statsd_atom",
  [86] = "android_system_property",
  [88] = "network_packet",
  [89] = "",
  [91] = "entity_state_residency",
  [95] = "etw_events",
  [115] = "kernel_wakelock_data",
  [119] = "cpu_per_uid_data",
  [121] = "evdev_event",
  [124] = "",
  [126] = "",
  [129] = "generic_gpu_frequency_event",
  [132] = "journald_event",
  [134] = "",
  [135] = "stack_sample",
  [139] = "source_file",
  [140] = "module_disassembly",
};

WeftUnreadPackets *
weft_unread_packets_new (void)
{
  return g_new0 (WeftUnreadPackets, 1);
}

void
weft_unread_packets_free (WeftUnreadPackets *self)
{
  g_free (self);
}

void
weft_unread_packets_add (WeftUnreadPackets *self, guint32 unread_field)
{
  guint32 index = unread_field < N_FIELDS ? unread_field : 0;

  self->n_packets++;
  if (unread_field == 0 || g_strcmp0 (names[index], "") == 0)
    return;
  self->n_unread++;
  self->counts[index]++;
}

void
weft_unread_packets_add_part (WeftUnreadPackets *self, guint32 field)
{
  g_return_if_fail (field < N_FIELDS);

  self->n_unread++;
  self->counts[field]++;
}

void
weft_unread_packets_add_arguments (WeftUnreadPackets *self)
{
  self->n_with_arguments++;
}

static int
compare_most_first (gconstpointer a, gconstpointer b, gpointer counts)
{
  return WEFT_COMPARE (((const guint64 *) counts)[*(const guint *) b],
                       ((const guint64 *) counts)[*(const guint *) a]);
}

static char *
dup_kinds (const WeftUnreadPackets *self)
{
  GString *text = g_string_new (NULL);
  guint order[N_FIELDS];

  for (guint i = 0; i < N_FIELDS; i++)
    order[i] = i;
  g_qsort_with_data (order, N_FIELDS, sizeof *order, compare_most_first, (gpointer) self->counts);

  for (guint i = 0; i < MAX_KINDS_NAMED && self->counts[order[i]] > 0; i++)
    {
      g_string_append_printf (text, "%s%s ", i > 0 ? ", " : "",
                              weft_format_count (self->counts[order[i]]).text);
      if (names[order[i]] != NULL)
        g_string_append (text, names[order[i]]);
      else
        g_string_append_printf (text, order[i] != 0 ? "packet_%u" : "packet", order[i]);
    }
  if (self->counts[order[MAX_KINDS_NAMED]] > 0)
    g_string_append (text, ", …");
  return g_string_free (text, FALSE);
}

char *
weft_unread_packets_dup_text (const WeftUnreadPackets *self)
{
  g_autofree char *kinds = dup_kinds (self);
  GString *text = g_string_new (NULL);

  if (self->n_unread > 0)
    g_string_printf (text,
                     ngettext ("%s of %s packet, or %.3g %% (%s)",
                               "%s of %s packets, or %.3g %% (%s)", self->n_packets),
                     weft_format_count (self->n_unread).text,
                     weft_format_count (self->n_packets).text,
                     100.0 * (double) self->n_unread / (double) self->n_packets, kinds);
  if (self->n_with_arguments > 0)
    g_string_append_printf (g_string_append (text, text->len > 0 ? "; " : ""),
                            ngettext ("the typed arguments of %s track event",
                                      "the typed arguments of %s track events",
                                      self->n_with_arguments),
                            weft_format_count (self->n_with_arguments).text);
  return g_string_free (text, text->len == 0);
}
