/* SPDX-License-Identifier: MIT */

#include "import/ctf/weft-ctf-session.h"

#include "base/weft-error.h"
#include "base/weft-memory.h"
#include "model/weft-event-source.h"

#include <glib/gi18n.h>

#define MAX_STREAMS 16384
/* Each tracer measures the clock's offset for itself, and they differ by tens of nanoseconds. */
#define OFFSET_NOISE WEFT_US

/* What a file's first packet says. */
typedef struct
{
  const WeftCtfFile *file;
  guint64 stream; /* a hash of all that identifies it */
  guint64 time;
} Beginning;

void
weft_ctf_session_free (WeftCtfSession *self)
{
  g_ptr_array_unref (self->streams);
  g_array_unref (self->files);
  g_ptr_array_unref (self->traces);
  weft_event_names_free (self->names);
  weft_byte_source_unref (self->store);
  g_array_unref (self->problems);
  g_string_free (self->description, TRUE);
  g_string_chunk_free (self->texts);
  g_free (self);
}

static const char *
keep_name (WeftCtfSession *self, const char *path)
{
  g_autofree char *valid = weft_text_dup_utf8 (weft_text_of (path + (path[0] == '/')));
  g_autofree char *printable = weft_dup_printable_name (*valid != '\0' ? valid : ".");

  return g_string_chunk_insert (self->texts, printable);
}

G_GNUC_PRINTF (3, 4)
static void
report (WeftCtfSession *self, WeftProblemKind kind, const char *format, ...)
{
  g_autofree char *detail = NULL;
  va_list arguments;

  va_start (arguments, format);
  detail = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_array_append_vals (
      self->problems, &(WeftProblem){ kind, .detail = g_string_chunk_insert (self->texts, detail) },
      1);
}

static WeftCtfTrace *
read_trace (WeftCtfSession *self, const WeftMember *member, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (member->path), *text = NULL;
  gssize n;

  if (member->size > (guint64) WEFT_CTF_MAX_METADATA_MIB << 20)
    {
      weft_fail (error, WEFT_ERROR_LIMIT, _ ("it is larger than %d MiB"),
                 WEFT_CTF_MAX_METADATA_MIB);
      return NULL;
    }
  text = g_malloc (member->size + 1);
  n = weft_byte_source_read (self->store, member->offset, text, member->size, error);
  return n >= 0 && weft_check_memory_left (0.5, error)
             ? weft_ctf_trace_new (folder, (WeftText){ text, (gsize) n }, self->names, error)
             : NULL;
}

static gboolean
is_metadata (const WeftMember *member)
{
  return g_str_has_suffix (member->path, "/metadata");
}

static gboolean
is_of_kernel (const WeftCtfTrace *trace)
{
  return trace->dialect.tracer != WEFT_CTF_FROM_PROGRAM;
}

static int
compare_traces (gconstpointer a, gconstpointer b)
{
  const WeftCtfTrace *first = *(WeftCtfTrace *const *) a, *second = *(WeftCtfTrace *const *) b;
  int order = is_of_kernel (second) - is_of_kernel (first);

  return order != 0 ? order : strcmp (first->folder, second->folder);
}

/* One unreadable metadata file does not keep the other traces from being read. */
static gboolean
read_traces (WeftCtfSession *self, const GArray *members, GHashTable *folders, GError **error)
{
  g_autoptr (GError) first_failure = NULL;

  for (guint i = 0; i < members->len; i++)
    {
      const WeftMember *member = &g_array_index (members, WeftMember, i);
      g_autoptr (GError) failure = NULL;
      WeftCtfTrace *trace;

      if (!is_metadata (member)
          || !g_hash_table_insert (folders, g_path_get_dirname (member->path), NULL))
        continue;
      if (g_cancellable_set_error_if_cancelled (weft_byte_source_get_cancellable (self->store),
                                                error))
        return FALSE;
      if ((trace = read_trace (self, member, &failure)) != NULL)
        {
          g_ptr_array_add (self->traces, trace);
          continue;
        }
      report (self, WEFT_PROBLEM_SKIPPED_PART, "%s: %s", keep_name (self, member->path),
              failure->message);
      g_prefix_error (&failure, _ ("Cannot read “%s”: "), keep_name (self, member->path));
      if (first_failure == NULL)
        first_failure = g_steal_pointer (&failure);
    }

  g_ptr_array_sort (self->traces, compare_traces);
  return self->traces->len > 0
         || (weft_propagate_if_error (g_steal_pointer (&first_failure), error)
             && weft_fail (
                 error, WEFT_ERROR_UNUSABLE,
                 _ ("The trace’s file “metadata” is missing, so its events cannot be read")));
}

/* LTTng's clock has the id of the boot. */
static gboolean
share_clock (const WeftCtfTrace *a, const WeftCtfTrace *b)
{
  if (a->clock.frequency != b->clock.frequency)
    return FALSE;
  if (a->clock.uuid != NULL && b->clock.uuid != NULL)
    return g_str_equal (a->clock.uuid, b->clock.uuid);
  return g_str_equal (a->clock.name, b->clock.name)
         && g_str_equal (weft_ctf_metadata_get_setting (a->metadata, "hostname"),
                         weft_ctf_metadata_get_setting (b->metadata, "hostname"));
}

/* Whether it lies beside one of the first `n_kept` traces that is a kernel's, or below that. */
static gboolean
is_beside_kernel (const WeftCtfSession *self, guint n_kept, const WeftCtfTrace *trace)
{
  for (guint i = 0; i < n_kept && is_of_kernel (self->traces->pdata[i]); i++)
    {
      const char *folder = ((WeftCtfTrace *) self->traces->pdata[i])->folder;

      if (strncmp (trace->folder, folder, (gsize) (strrchr (folder, '/') + 1 - folder)) == 0)
        return TRUE;
    }
  return FALSE;
}

/* The chunks and snapshots of one session have the same uuid. */
static gboolean
is_same_recording (const WeftCtfSession *self, guint n_kept, const WeftCtfTrace *trace)
{
  const WeftCtfTrace *first = weft_ctf_session_get_main_trace (self);

  if (is_of_kernel (trace))
    return first->metadata->uuid != NULL
           && g_strcmp0 (first->metadata->uuid, trace->metadata->uuid) == 0;
  return !is_of_kernel (first) || is_beside_kernel (self, n_kept, trace);
}

/* The wall clock may have been set between two measurements of the offset. */
static void
align_clocks (WeftCtfTrace *trace, const WeftCtfClock *clock)
{
  WeftCtfStreamClass *class;
  GHashTableIter iter;
  gint64 own, wanted;

  if (!weft_ctf_clock_convert (&trace->clock, 0, &own)
      || !weft_ctf_clock_convert (clock, 0, &wanted) || ABS (own - wanted) <= OFFSET_NOISE
      || clock->uuid == NULL || trace->clock.uuid == NULL)
    return;
  g_hash_table_iter_init (&iter, trace->streams);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &class))
    if (g_strcmp0 (class->clock.uuid, clock->uuid) == 0)
      class->clock = *clock;
}

static void
choose_traces (WeftCtfSession *self, GHashTable *folders)
{
  const WeftCtfTrace *first = weft_ctf_session_get_main_trace (self);

  for (guint i = 0; i < self->traces->len;)
    {
      WeftCtfTrace *trace = self->traces->pdata[i];
      const char *name = keep_name (self, trace->folder);

      if (i > 0 && !(is_same_recording (self, i, trace) && share_clock (first, trace)))
        {
          report (self, WEFT_PROBLEM_SKIPPED_PART,
                  is_same_recording (self, i, trace)
                      ? _ ("“%s” is not on the clock of “%s”, so open it by itself")
                      : _ ("“%s” is another recording than “%s”, so open it by itself"),
                  name, keep_name (self, first->folder));
          g_ptr_array_remove_index (self->traces, i);
          continue;
        }
      if (trace->damage != NULL)
        report (self, WEFT_PROBLEM_BAD_METADATA, "%s/metadata: %s", name, trace->damage);
      align_clocks (trace, &first->clock);
      g_hash_table_insert (folders, g_strdup (trace->folder), trace);
      self->n_slots = MAX (self->n_slots, trace->n_slots);
      i++;
    }
}

static gboolean
starts_packet (WeftCtfSession *self, guint64 offset)
{
  char magic[4];

  return weft_byte_source_read (self->store, offset, magic, sizeof magic, NULL) == sizeof magic
         && weft_ctf_starts_packet ((WeftText){ magic, sizeof magic });
}

static void
list_files (WeftCtfSession *self, const GArray *members, GHashTable *folders)
{
  for (guint i = 0; i < members->len; i++)
    {
      const WeftMember *member = &g_array_index (members, WeftMember, i);
      g_autofree char *folder = g_path_get_dirname (member->path);
      WeftCtfFile file = { g_hash_table_lookup (folders, folder), keep_name (self, member->path),
                           member->offset, member->offset + member->size };

      if (member->size == 0 || is_metadata (member))
        continue;
      if (file.trace != NULL)
        g_array_append_val (self->files, file);
      else if (!g_hash_table_contains (folders, folder) && starts_packet (self, file.start))
        report (self, WEFT_PROBLEM_SKIPPED_PART, _ ("“%s” has no metadata beside it"), file.name);
    }
}

/* The files of one stream have the same trace, class, instance and CPU. */
static guint64
identify_stream (const WeftCtfPacket *packet)
{
  const WeftCtfTrace *trace = packet->file->trace;
  const WeftCtfMachine *head = &packet->head;
  guint64 id = weft_id_add_text (
      packet->class->id,
      weft_text_of (trace->metadata->uuid != NULL ? trace->metadata->uuid : trace->folder));

  id = weft_id_add (id, packet->class->id);
  if (weft_ctf_machine_has_met (head, WEFT_CTF_ROLE_STREAM))
    return weft_id_add (id, head->roles[WEFT_CTF_ROLE_STREAM]);
  return weft_id_add (id, weft_ctf_machine_has_met (head, WEFT_CTF_ROLE_CPU)
                              ? head->roles[WEFT_CTF_ROLE_CPU]
                              : ~packet->file->start);
}

static int
compare_beginnings (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const Beginning *) a)->time, ((const Beginning *) b)->time);
}

static gboolean
sort_streams (WeftCtfSession *self, GError **error)
{
  g_autoptr (GArray) beginnings = g_array_new (FALSE, FALSE, sizeof (Beginning));
  g_autoptr (GHashTable) by_id = g_hash_table_new (weft_id_hash, g_int64_equal);
  g_auto (WeftCtfCursor) cursor = { 0 };

  weft_ctf_cursor_init (&cursor, self->store, self->n_slots);
  for (guint i = 0; i < self->files->len; i++)
    {
      const WeftCtfFile *file = &g_array_index (self->files, WeftCtfFile, i);

      self->size += file->end - file->start;
      cursor.machine.roles[WEFT_CTF_ROLE_TIME] = 0;
      if (file->end * 8 >> WEFT_PLACE_BITS != 0)
        return weft_fail (error, WEFT_ERROR_LIMIT, _ ("The trace is larger than 128 GiB"));
      if (weft_ctf_cursor_find_packet (&cursor, file, file->start))
        g_array_append_vals (beginnings,
                             &(Beginning){ file, identify_stream (&cursor.packet),
                                           cursor.machine.roles[WEFT_CTF_ROLE_TIME] },
                             1);
      else
        report (self,
                starts_packet (self, file->start) ? WEFT_PROBLEM_SKIPPED_PART
                                                  : WEFT_PROBLEM_UNREAD_DATA,
                _ ("“%s” has no packet that can be read"), file->name);
    }

  g_array_sort (beginnings, compare_beginnings);
  for (guint i = 0; i < beginnings->len; i++)
    {
      Beginning *beginning = &g_array_index (beginnings, Beginning, i);
      GPtrArray *files = g_hash_table_lookup (by_id, &beginning->stream);

      if (files == NULL)
        {
          g_ptr_array_add (self->streams, files = g_ptr_array_new ());
          g_hash_table_insert (by_id, &beginning->stream, files);
        }
      g_ptr_array_add (files, (gpointer) beginning->file);
    }
  return weft_propagate_if_error (g_steal_pointer (&cursor.error), error)
         && (self->streams->len <= MAX_STREAMS
             || weft_fail (error, WEFT_ERROR_LIMIT, _ ("The trace has more than %d streams"),
                           MAX_STREAMS));
}

static void
describe (WeftCtfSession *self, const char *key, const char *value)
{
  g_autofree char *name = weft_dup_printable_name (key), *line = weft_dup_printable_name (value);

  if (*value != '\0')
    g_string_append_printf (self->description, "system %s %s\n", name, g_strstrip (line));
}

static void
describe_environment (WeftCtfSession *self, const WeftCtfTrace *trace)
{
  static const char *const told[] = { "sysname",           "kernel_release",
                                      "release",           "tracer_name",
                                      "tracer_major",      "tracer_minor",
                                      "tracer_patchlevel", NULL };
  const WeftCtfMetadata *metadata = trace->metadata;
  guint version = trace->dialect.version;
  g_autofree char *kernel = g_strjoin (" ", weft_ctf_metadata_get_setting (metadata, "sysname"),
                                       trace->dialect.release, NULL);
  g_autoptr (GString) recorder =
      g_string_new (weft_ctf_metadata_get_setting (metadata, "tracer_name"));

  if (version > 0)
    g_string_append_printf (recorder, " %u.%u", version / 10000, version / 100 % 100);
  if (version > 0 && *weft_ctf_metadata_get_setting (metadata, "tracer_patchlevel") != '\0')
    g_string_append_printf (recorder, ".%u", version % 100);
  describe (self, "kernel", g_strstrip (kernel));
  describe (self, "recorder", recorder->str);
  for (guint i = 0; i < metadata->environment->len; i++)
    {
      const WeftCtfSetting *setting = &g_array_index (metadata->environment, WeftCtfSetting, i);

      if (!g_strv_contains (told, setting->key))
        describe (self, setting->key, setting->value);
    }
}

WeftCtfSession *
weft_ctf_session_open (WeftByteSource *store, const GArray *members, GError **error)
{
  /* Each folder that has metadata, with its trace if that is read. */
  g_autoptr (GHashTable) folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (WeftCtfSession) self = g_new0 (WeftCtfSession, 1);

  self->store = weft_byte_source_ref (store);
  self->names = weft_event_names_new ();
  self->traces = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_ctf_trace_free);
  self->files = g_array_new (FALSE, FALSE, sizeof (WeftCtfFile));
  self->streams = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  self->problems = g_array_new (FALSE, FALSE, sizeof (WeftProblem));
  self->description = g_string_new (NULL);
  self->texts = g_string_chunk_new (1024);

  if (!read_traces (self, members, folders, error))
    return NULL;
  choose_traces (self, folders);
  list_files (self, members, folders);
  describe_environment (self, weft_ctf_session_get_main_trace (self));
  return sort_streams (self, error) ? g_steal_pointer (&self) : NULL;
}
