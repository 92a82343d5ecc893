/* SPDX-License-Identifier: MIT */

#include "export/weft-perfetto-output.h"
#include "model/weft-sample.h"

static void
write_system_info (GString *text)
{
  gsize packet = weft_perfetto_begin_packet (text), info, names;

  weft_proto_put_number (text, PB_PACKET_SEQUENCE_FLAGS, PB_SEQUENCE_CLEARED);
  info = weft_proto_begin (text, PB_PACKET_SYSTEM_INFO);
  names = weft_proto_begin (text, PB_SYSTEM_UTSNAME);
  weft_proto_put_bytes (text, PB_UTSNAME_SYSNAME, weft_text_of ("Linux"));
  weft_proto_put_bytes (text, PB_UTSNAME_RELEASE, weft_text_of (WEFT_PERFETTO_RELEASE));
  weft_proto_end (text, names);
  weft_proto_end (text, info);
  weft_proto_end (text, packet);
}

static void
write_description (GString *text, const char *lines)
{
  gsize packet = weft_perfetto_begin_packet (text);

  weft_proto_put_bytes (text, PB_PACKET_WEFT_DESCRIPTION, weft_text_of (lines));
  weft_proto_end (text, packet);
}

static void
write_process (GString *text, const WeftTrace *trace, WeftProcessId process)
{
  const char *name = weft_trace_get_process_name (trace, process);
  gsize entry = weft_proto_begin (text, PB_TREE_PROCESS);

  weft_proto_put_number (text, PB_TREE_PROCESS_PID, (guint64) weft_trace_get_pid (trace, process));
  if (name != NULL)
    weft_proto_put_bytes (text, PB_TREE_PROCESS_CMDLINE, weft_text_of (name));
  weft_proto_end (text, entry);
}

static void
write_thread (GString *text, const WeftTrace *trace, WeftThreadId thread)
{
  const char *name = weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX);
  gsize entry = weft_proto_begin (text, PB_TREE_THREAD);

  weft_proto_put_number (text, PB_TREE_THREAD_TID, (guint64) weft_trace_get_tid (trace, thread));
  weft_proto_put_number (text, PB_TREE_THREAD_TGID,
                         (guint64) weft_trace_get_thread_pid (trace, thread));
  if (name != NULL)
    weft_proto_put_bytes (text, PB_TREE_THREAD_NAME, weft_text_of (name));
  weft_proto_end (text, entry);
}

static gboolean
is_kernel_id (gint64 id)
{
  return id > 0 && id <= G_MAXINT32;
}

static gboolean
is_listed (const WeftOutput *out, WeftThreadId thread)
{
  return out->conversion->listed == NULL
         || g_hash_table_contains (out->conversion->listed, GUINT_TO_POINTER (thread));
}

/* A set of WeftProcessId: those that have threads, but no listed one. */
static GHashTable *
find_unlisted_processes (const WeftOutput *out)
{
  GHashTable *processes = g_hash_table_new (NULL, NULL);
  guint n_threads = weft_trace_count_threads (out->trace);

  for (WeftThreadId thread = 0; thread < n_threads; thread++)
    g_hash_table_add (processes,
                      GUINT_TO_POINTER (weft_trace_get_thread_process (out->trace, thread)));
  for (WeftThreadId thread = 0; thread < n_threads; thread++)
    if (is_listed (out, thread))
      g_hash_table_remove (processes,
                           GUINT_TO_POINTER (weft_trace_get_thread_process (out->trace, thread)));
  return processes;
}

static void
write_process_tree (const WeftOutput *out)
{
  const WeftTrace *trace = out->trace;
  g_autoptr (GHashTable) unlisted = find_unlisted_processes (out);
  gsize packet = weft_perfetto_begin_packet (out->text), tree;

  weft_proto_put_number (out->text, PB_PACKET_TIMESTAMP, (guint64) out->range.start);
  tree = weft_proto_begin (out->text, PB_PACKET_PROCESS_TREE);
  for (WeftProcessId process = 0; process < weft_trace_count_processes (trace); process++)
    if (is_kernel_id (weft_trace_get_pid (trace, process))
        && !g_hash_table_contains (unlisted, GUINT_TO_POINTER (process)))
      write_process (out->text, trace, process);
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (is_listed (out, thread) && is_kernel_id (weft_trace_get_tid (trace, thread))
        && is_kernel_id (weft_trace_get_thread_pid (trace, thread))
        && weft_range_overlaps (weft_trace_get_thread_life (trace, thread), out->range))
      write_thread (out->text, trace, thread);
  weft_proto_end (out->text, tree);
  weft_proto_end (out->text, packet);
}

gboolean
weft_write_perfetto (WeftOutput *out, GError **error)
{
  WeftRange progress = out->progress;

  write_system_info (out->text);
  if (out->conversion->description != NULL)
    write_description (out->text, out->conversion->description);
  if (weft_trace_count_cpus (out->trace) > 0 || weft_trace_has_event (out->trace, "process_stats")
      || weft_trace_has_event (out->trace, "frame_end")
      || weft_trace_count_samples (out->trace) > 0)
    write_process_tree (out);

  out->progress.end = weft_trace_count_cpus (out->trace) > 0
                          ? progress.end - weft_range_length (progress) / 10
                          : progress.start;
  if (!weft_perfetto_write_kernel_events (out, error))
    return FALSE;
  out->progress.start = out->progress.end;
  if (!weft_perfetto_write_packet_events (out, error) || !weft_perfetto_write_samples (out, error))
    return FALSE;
  out->progress.end = progress.end;
  return weft_perfetto_write_track_events (out, error);
}
