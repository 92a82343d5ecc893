/* SPDX-License-Identifier: MIT */

#include "notes/weft-grown-trace.h"

#include "notes/weft-notes-file.h"

#include <glib/gstdio.h>

#define N_SAMPLES 64

/* The same for every trace that begins with the same `n_events` events. */
static char *
dup_checksum (const WeftTrace *trace, guint64 n_events)
{
  g_autoptr (GString) samples = g_string_new (weft_trace_get_format (trace));

  for (guint64 i = 0; i < N_SAMPLES && n_events > 0; i++)
    {
      WeftEvent event = weft_trace_get_event (trace, (n_events - 1) * i / (N_SAMPLES - 1));

      g_string_append_printf (samples, "\n%" G_GINT64_FORMAT " %u %" G_GINT64_FORMAT " %s",
                              event.time, event.cpu, weft_trace_get_tid (trace, event.thread),
                              weft_trace_get_event_type_name (trace, event.type));
    }
  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, samples->str, -1);
}

/* A key file with a group for each fingerprint, shared by the traces of one first event. */
static char *
dup_index_path (const WeftTrace *trace)
{
  g_autofree char *name = dup_checksum (trace, MIN (weft_trace_count_events (trace), 1));

  return g_build_filename (g_get_user_data_dir (), "weft", "recordings", name, NULL);
}

static gboolean
has_notes (const char *fingerprint)
{
  g_autoptr (GFile) file = weft_notes_locate (fingerprint);

  return g_file_query_exists (file, NULL);
}

static void
add_to_index (const WeftTrace *trace)
{
  const char *fingerprint = weft_trace_get_fingerprint (trace);
  g_autofree char *path = dup_index_path (trace), *folder = g_path_get_dirname (path);
  g_autofree char *checksum = dup_checksum (trace, weft_trace_count_events (trace));
  g_autoptr (GKeyFile) index = g_key_file_new ();

  g_key_file_load_from_file (index, path, G_KEY_FILE_NONE, NULL);
  if (g_key_file_has_group (index, fingerprint) || g_mkdir_with_parents (folder, 0700) != 0)
    return;

  g_key_file_set_uint64 (index, fingerprint, "events", weft_trace_count_events (trace));
  g_key_file_set_string (index, fingerprint, "checksum", checksum);
  g_key_file_save_to_file (index, path, NULL);
}

char *
weft_dup_fingerprint_with_notes (const WeftTrace *trace)
{
  const char *best = weft_trace_get_fingerprint (trace);
  g_autofree char *path = dup_index_path (trace);
  g_autoptr (GKeyFile) index = g_key_file_new ();
  g_auto (GStrv) fingerprints = NULL;
  guint64 most = 0;

  if (has_notes (best))
    {
      add_to_index (trace);
      return g_strdup (best);
    }

  g_key_file_load_from_file (index, path, G_KEY_FILE_NONE, NULL);
  fingerprints = g_key_file_get_groups (index, NULL);
  for (char **other = fingerprints; *other != NULL; other++)
    {
      guint64 n_events = g_key_file_get_uint64 (index, *other, "events", NULL);
      g_autofree char *theirs = g_key_file_get_string (index, *other, "checksum", NULL);
      g_autofree char *ours = n_events >= most && n_events <= weft_trace_count_events (trace)
                                  ? dup_checksum (trace, n_events)
                                  : NULL;

      if (ours != NULL && g_strcmp0 (ours, theirs) == 0 && has_notes (*other))
        {
          best = *other;
          most = n_events;
        }
    }
  return g_strdup (best);
}

void
weft_keep_notes_with_trace (const WeftTrace *trace)
{
  const char *own = weft_trace_get_fingerprint (trace);
  g_autofree char *found = weft_dup_fingerprint_with_notes (trace);
  g_autoptr (WeftNotes) earlier =
      g_str_equal (found, own) ? NULL : weft_notes_update (found, NULL, NULL);
  g_autoptr (WeftNotes) none = NULL, copy = NULL;
  g_autoptr (GArray) edits = NULL;

  if (earlier == NULL)
    return;

  none = weft_notes_new (own);
  edits = weft_edits_new ();
  for (WeftSection section = 0; section < WEFT_N_SECTIONS; section++)
    {
      JsonObjectIter iter;
      const char *key;
      JsonNode *entry;

      for (json_object_iter_init (&iter, weft_notes_get_section (earlier, section));
           json_object_iter_next (&iter, &key, &entry);)
        weft_notes_plan (none, section, key, json_node_dup_object (entry), edits);
    }

  if ((copy = weft_notes_update (own, edits, NULL)) != NULL)
    add_to_index (trace);
}
