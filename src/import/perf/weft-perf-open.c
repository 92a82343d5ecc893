/* SPDX-License-Identifier: MIT */

/* Opening: from the header to the events, the features and the places of the records. */

#include "base/weft-error.h"
#include "import/perf/weft-perf-features.h"

#include <glib/gi18n.h>

#define MAGIC "PERFILE2"
#define BIG_ENDIAN_MAGIC "2ELIFREP"
#define OBSOLETE_MAGIC "PERFFILE"
#define PIPE_HEADER_SIZE 16
#define FILE_HEADER_SIZE 104
#define SECTION_SIZE 16
#define BITMAP_SIZE (WEFT_PERF_N_FEATURES / 8)

#define KALLSYMS_MEMBER "/kcore_dir/kallsyms"

/* The file that has the header: all of the store, or `data` in a directory. */
typedef struct
{
  WeftPerfFile *file;
  WeftPerfSpan span;
  WeftPerfWindow window;
  GError *failure;
} Header;

static void
header_clear (Header *self)
{
  weft_perf_window_clear (&self->window);
  g_clear_error (&self->failure);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Header, header_clear)

gboolean
weft_perf_file_recognize (WeftText head)
{
  return weft_text_has_prefix (head, MAGIC) || weft_text_has_prefix (head, BIG_ENDIAN_MAGIC)
         || weft_text_has_prefix (head, OBSOLETE_MAGIC);
}

/* With `perf record --threads`, each thread writes one of "data.0", "data.1" and so on. */
static gboolean
is_thread_file (WeftText name)
{
  return weft_text_take (&name, "/data.") && weft_text_to_number (name) >= 0;
}

WeftMemberUse
weft_perf_file_judge_member (const char *path)
{
  if (g_str_has_suffix (path, "/data.0") || g_str_has_suffix (path, KALLSYMS_MEMBER)
      || g_str_has_suffix (path, ".data/data"))
    return WEFT_MEMBER_TELLING;
  return g_str_has_suffix (path, "/data") || is_thread_file (weft_text_of (strrchr (path, '/')))
             ? WEFT_MEMBER_WANTED
             : WEFT_MEMBER_IGNORED;
}

/* As much of it as the file has. It is valid until the next call. */
static WeftBytes
read_part (Header *self, guint64 offset, guint64 size)
{
  guint64 length = self->span.end - self->span.start;

  offset = MIN (offset, length);
  size = MIN (MIN (size, length - offset), WEFT_PERF_MAX_PART);
  weft_perf_window_move (&self->window, &self->file->stores, self->span.start + offset, size, FALSE,
                         self->failure == NULL ? &self->failure : NULL);
  return (WeftBytes){ weft_perf_window_peek (&self->window, self->window.start),
                      self->file->big_endian };
}

/* Offsets in the file, which are not checked. */
static WeftPerfSpan
take_section (WeftBytes *bytes)
{
  guint64 offset = weft_bytes_take_number (bytes, 8), size = weft_bytes_take_number (bytes, 8);

  return (WeftPerfSpan){ offset, offset + MIN (size, G_MAXUINT64 - offset) };
}

static gboolean
fail_cut (GError **error)
{
  return weft_fail (error, WEFT_ERROR_UNUSABLE,
                    _ ("This perf.data is cut short or damaged in its header, before any event"));
}

static gboolean
read_events (Header *self, WeftPerfSpan attrs, guint64 entry_size, GError **error)
{
  WeftPerfEvents *events = &self->file->events;
  /* Sections that overlap could otherwise be read over and over. */
  guint64 unread = self->span.end - self->span.start;

  if (entry_size < PERF_ATTR_SIZE_VER0 + SECTION_SIZE || entry_size > WEFT_PERF_LARGEST_RECORD)
    return fail_cut (error);

  for (; attrs.end - attrs.start >= entry_size && !events->is_past_limit; attrs.start += entry_size)
    {
      WeftBytes entry = read_part (self, attrs.start, entry_size);
      WeftText attr = weft_bytes_take (&entry, entry_size - SECTION_SIZE);
      WeftPerfSpan ids = take_section (&entry);
      WeftPerfEvent *event;

      if (entry.overrun || ids.end - ids.start > unread)
        return fail_cut (error);
      unread -= ids.end - ids.start;
      event = weft_perf_events_add (events, attr, entry.big_endian);
      weft_perf_events_add_ids (events, event, read_part (self, ids.start, ids.end - ids.start));
    }
  return TRUE;
}

/* The bitmap is made of longs, whose size matters only if they are big-endian. Nearly all of perf's
 * features have numbers below 32, which shows the half of the first 64 bits that comes first. */
static gboolean
has_feature (const char *bitmap, guint number, gboolean big_endian)
{
  guint size = __builtin_popcountll (weft_get_unsigned (bitmap, 4, TRUE))
                       > __builtin_popcountll (weft_get_unsigned (bitmap + 4, 4, TRUE))
                   ? 4
                   : 8;

  return weft_get_unsigned (bitmap + (gsize) (number / (size * 8)) * size, size, big_endian)
             >> number % (size * 8)
         & 1;
}

static void
read_features (Header *self, const char *bitmap, guint64 offset)
{
  WeftPerfFile *file = self->file;
  gboolean is_cut = FALSE;

  for (guint number = 0; number < WEFT_PERF_N_FEATURES; number++)
    {
      WeftBytes descriptor;
      WeftPerfSpan section;

      if (!has_feature (bitmap, number, file->big_endian))
        continue;
      descriptor = read_part (self, offset, SECTION_SIZE);
      section = take_section (&descriptor);
      offset += SECTION_SIZE;
      is_cut |= descriptor.overrun || section.end > self->span.end - self->span.start;

      if (section.end - section.start > WEFT_PERF_MAX_PART && !is_cut)
        weft_perf_file_report (file, WEFT_PROBLEM_LIMIT, self->span.start + section.start,
                               _ ("symbols or formats of more than 256 MiB"));
      else if (weft_perf_feature_is_wanted (number))
        weft_perf_file_add_feature (
            file, number, read_part (self, section.start, section.end - section.start).rest);
    }
  if (is_cut)
    weft_perf_file_report (
        file, WEFT_PROBLEM_TRUNCATED, self->span.end - 1,
        _ ("it ends within the formats, names and symbols that follow its records"));
}

/* `records` is set to where they are. */
static gboolean
read_file_mode (Header *self, WeftBytes header, WeftPerfSpan *records, GError **error)
{
  guint64 entry_size = weft_bytes_take_number (&header, 8),
          length = self->span.end - self->span.start;
  WeftPerfSpan attrs = take_section (&header), data = take_section (&header);
  char bitmap[BITMAP_SIZE] = { 0 };

  take_section (&header);
  weft_text_copy_out (&header.rest, bitmap, sizeof bitmap);
  if (header.overrun || data.start > length || data.start < PIPE_HEADER_SIZE)
    return fail_cut (error);
  if (!read_events (self, attrs, entry_size, error))
    return FALSE;

  *records = (WeftPerfSpan){ self->span.start + data.start, self->span.end };
  if (data.end == data.start || data.end > length)
    weft_perf_file_report (
        self->file, WEFT_PROBLEM_TRUNCATED, self->span.end - 1,
        data.end > length
            ? _ ("the formats, names and symbols that follow its records are gone too")
            : _ ("the recorder did not get to write the formats, names and symbols"));
  else
    {
      records->end = self->span.start + data.end;
      read_features (self, bitmap, data.end);
    }
  return TRUE;
}

static gboolean
read_header (Header *self, WeftPerfSpan *records, GError **error)
{
  WeftBytes header = read_part (self, 0, FILE_HEADER_SIZE);
  WeftText magic = weft_bytes_take (&header, strlen (MAGIC));
  guint64 size;

  if (weft_text_is (magic, OBSOLETE_MAGIC))
    return weft_fail (error, WEFT_ERROR_UNUSABLE,
                      _ ("This perf.data is of the first version, which Weft does not read"));

  self->file->big_endian = header.big_endian = weft_text_is (magic, BIG_ENDIAN_MAGIC);
  size = weft_bytes_take_number (&header, 8);
  if (size < PIPE_HEADER_SIZE)
    return fail_cut (error);

  self->file->is_pipe = size == PIPE_HEADER_SIZE;
  *records = (WeftPerfSpan){ self->span.start + PIPE_HEADER_SIZE, self->span.end };
  header.rest.length = MIN (header.rest.length, size - PIPE_HEADER_SIZE);
  return self->file->is_pipe || read_file_mode (self, header, records, error);
}

static WeftPerfSpan
get_span (const WeftMember *member)
{
  return (WeftPerfSpan){ member->offset, member->offset + member->size };
}

/* Gives the folder that has the first `data`, and moves to that file. NULL if there is none. */
static char *
find_directory (Header *self, const GArray *members)
{
  WeftPerfSpan first = { 0 };
  char *folder = NULL;

  for (guint i = 0; i < members->len; i++)
    {
      const WeftMember *member = &g_array_index (members, WeftMember, i);

      self->span = get_span (member);
      if (!g_str_has_suffix (member->path, "/data")
          || !weft_perf_file_recognize (read_part (self, 0, strlen (MAGIC)).rest))
        continue;
      if (folder != NULL)
        weft_perf_file_report (self->file, WEFT_PROBLEM_SKIPPED_PART, G_MAXUINT64,
                               _ ("only the first of several recordings was read"));
      else
        {
          folder = g_strndup (member->path, strlen (member->path) - strlen ("/data"));
          first = self->span;
        }
    }
  self->span = first;
  return folder;
}

static void
add_members (Header *self, const GArray *members, const char *folder, GArray *spans)
{
  for (guint i = 0; i < members->len; i++)
    {
      const WeftMember *member = &g_array_index (members, WeftMember, i);
      WeftText name = weft_text_of (member->path);

      self->span = get_span (member);
      if (!weft_text_take (&name, folder))
        continue;
      if (is_thread_file (name))
        g_array_append_val (spans, self->span);
      else if (weft_text_is (name, KALLSYMS_MEMBER))
        weft_perf_file_set_kallsyms (self->file, read_part (self, 0, member->size).rest);
    }
}

static gboolean
find_records (WeftPerfFile *file, const GArray *members, GArray *spans, GError **error)
{
  g_auto (Header) self = { file, { 0, file->stores.file_size } };
  g_autofree char *folder = members != NULL ? find_directory (&self, members) : NULL;
  g_autoptr (GError) refusal = NULL;
  WeftPerfSpan records;

  if (members != NULL && folder == NULL)
    weft_fail (&refusal, WEFT_ERROR_UNUSABLE,
               _ ("This looks like a directory of perf’s, but it lacks the file “data”"));
  else if (read_header (&self, &records, &refusal))
    {
      g_array_append_val (spans, records);
      if (members != NULL)
        add_members (&self, members, folder, spans);
      if (spans->len == 1 && weft_perf_file_has_thread_files (file))
        weft_perf_file_report (
            file, WEFT_PROBLEM_SKIPPED_PART, G_MAXUINT64,
            _ ("its samples are in files such as “data.0”, so open the folder that has them"));
    }
  /* A file that could not be read also looks cut short. */
  return weft_propagate_if_error (
      self.failure != NULL ? g_steal_pointer (&self.failure) : g_steal_pointer (&refusal), error);
}

WeftPerfFile *
weft_perf_file_open (const WeftInput *input, GError **error)
{
  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (WeftPerfSpan));
  g_autoptr (WeftPerfFile) self = NULL;
  gint64 size;

  g_return_val_if_fail (input != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  if ((size = weft_byte_source_measure (input->store, error)) < 0)
    return NULL;

  self = g_new0 (WeftPerfFile, 1);
  self->stores = (WeftPerfStores){ weft_byte_source_ref (input->store), (guint64) size };
  weft_perf_events_init (&self->events);
  weft_perf_threads_init (&self->threads);
  weft_kernel_init (&self->kernel);
  self->runs = g_array_new (FALSE, FALSE, sizeof (WeftPerfRun));
  self->deferred_chains = g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL);
  self->problems = g_array_new (FALSE, FALSE, sizeof (WeftProblem));

  if (!find_records (self, input->members, spans, error)
      || !weft_perf_file_scan (self, spans, error))
    return NULL;
  if (self->events.is_past_limit)
    {
      weft_fail (
          error, WEFT_ERROR_LIMIT,
          _ ("It has more than %d kinds of event or %d ids of events, which is past the limit"),
          WEFT_PERF_MAX_EVENTS, WEFT_PERF_MAX_IDS);
      return NULL;
    }
  weft_perf_file_apply_features (self);
  return g_steal_pointer (&self);
}
