/* SPDX-License-Identifier: MIT */

/* Version 7: sections, perhaps packed, that lie anywhere and are found through a chain of options.
 */

#include "base/weft-error.h"
#include "import/binary/weft-dat-private.h"

#include <glib/gi18n.h>

#define SECTION_PACKED 1
#define MAX_SECTIONS 4096

typedef struct
{
  guint id;
  gboolean packed;
  guint64 start;
  guint64 end;
} Section;

typedef struct
{
  WeftDat *dat;
  guint64 parts[WEFT_DAT_TEXT_BUFFER + 1]; /* by id: where the section is, or 0 */
  GHashTable *visited_options;
  GHashTable *described_buffers;
} Index;

static gboolean
read_section (const WeftDat *dat, guint64 offset, Section *section)
{
  WeftDatCursor cursor = weft_dat_cursor_at (dat, offset);
  guint64 size;

  section->id = (guint) weft_dat_take_number (&cursor, 2);
  section->packed = weft_dat_take_number (&cursor, 2) & SECTION_PACKED;
  weft_dat_take_number (&cursor, 4);
  size = weft_dat_take_number (&cursor, 8);
  section->start = cursor.offset;
  /* A recorder that was stopped early has not filled the size in. */
  section->end = cursor.overrun || size == 0 || size > dat->file_size - cursor.offset
                     ? dat->file_size
                     : cursor.offset + size;
  return !cursor.overrun;
}

/* `*unpacked` receives what the cursor reads from, if the section is packed. */
static WeftDatCursor
open_section (const WeftDat *dat, guint64 offset, guint id, char **unpacked)
{
  WeftDatCursor cursor = weft_dat_cursor_at (dat, offset);
  g_autoptr (GBytes) packed = NULL;
  guint64 packed_size, size;
  Section section;

  cursor.overrun = !read_section (dat, offset, &section) || section.id != id;
  cursor.offset = section.start;
  cursor.end = section.end;
  if (!section.packed)
    return cursor;

  packed_size = weft_dat_take_number (&cursor, 4);
  size = weft_dat_take_number (&cursor, 4);
  packed = weft_dat_take_bytes (&cursor, packed_size);
  if (cursor.overrun || !weft_is_plausibly_packed (packed_size, size))
    return (WeftDatCursor){ .overrun = TRUE };

  *unpacked = g_malloc (size + 1);
  return (WeftDatCursor){ NULL,
                          dat->recording->kernel.big_endian,
                          *unpacked,
                          0,
                          size,
                          !weft_unpack_exactly (dat->recording->packing,
                                                weft_text_of_bytes (packed), *unpacked, size) };
}

static gboolean
add_offset (GHashTable *set, guint64 offset)
{
  return g_hash_table_add (set, g_memdup2 (&offset, sizeof offset));
}

/* Follows the chain from `offset`. FALSE if it breaks. */
static gboolean
read_options (Index *self, guint64 offset)
{
  while (offset != 0 && add_offset (self->visited_options, offset))
    {
      g_autofree char *unpacked = NULL;
      WeftDatCursor cursor = open_section (self->dat, offset, WEFT_DAT_OPTIONS, &unpacked);

      for (guint id = G_MAXUINT; id != WEFT_DAT_OPTIONS;)
        {
          g_autoptr (GBytes) content = NULL;
          WeftBytes bytes;

          id = (guint) weft_dat_take_number (&cursor, 2);
          content = weft_dat_take_blob (&cursor, 4);
          if (cursor.overrun || g_hash_table_size (self->visited_options) > MAX_SECTIONS)
            return FALSE;

          bytes =
              (WeftBytes){ weft_text_of_bytes (content), self->dat->recording->kernel.big_endian };
          offset = weft_bytes_take_number (&bytes, 8);
          if (id >= WEFT_DAT_HEADERS && id <= WEFT_DAT_TEXT_BUFFER)
            self->parts[id] = offset;
          else
            weft_dat_apply_option (self->dat, id, content);
        }
    }
  return TRUE;
}

/* Sections are written one after another, so a file whose end is missing can still be walked. */
static void
find_sections (Index *self, guint64 offset, GArray *buffers)
{
  Section section;

  for (guint i = 0; i < MAX_SECTIONS && read_section (self->dat, offset, &section);
       i++, offset = section.end)
    if (section.id == WEFT_DAT_OPTIONS)
      read_options (self, offset);
    else if (section.id == WEFT_DAT_BUFFER)
      g_array_append_val (buffers, section);
    else if (section.id >= WEFT_DAT_HEADERS && section.id <= WEFT_DAT_CMDLINES
             && self->parts[section.id] == 0)
      self->parts[section.id] = offset;
}

static gboolean
read_parts (Index *self, GError **error)
{
  for (guint id = WEFT_DAT_HEADERS; id <= WEFT_DAT_CMDLINES; id++)
    {
      g_autofree char *unpacked = NULL;
      WeftDatCursor cursor;

      if (self->parts[id] == 0 && id != WEFT_DAT_HEADERS)
        continue;

      cursor = open_section (self->dat, self->parts[id], id, &unpacked);
      if (weft_dat_read_part (&self->dat->recording->kernel, id, &cursor,
                              id == WEFT_DAT_HEADERS ? error : NULL))
        continue;
      if (id == WEFT_DAT_HEADERS)
        return FALSE;
      weft_recording_report (self->dat->recording, WEFT_PROBLEM_BAD_METADATA,
                             (gint64) MIN (self->parts[id], G_MAXINT64),
                             _ ("a section of formats, symbols or names"));
    }
  return TRUE;
}

/* trace-cmd packs ten pages at a time. */
#define MAX_CHUNK_SIZE (2 * WEFT_MAX_PAGE_SIZE)

/* Uses the chunk count, not the stated size, which trace-cmd gives without the count's own
 * bytes. */
guint64
weft_dat_add_chunks (WeftDat *self, guint64 offset)
{
  WeftDatCursor cursor = weft_dat_cursor_at (self, offset);

  for (guint64 n = weft_dat_take_number (&cursor, 4); n > 0 && !cursor.overrun; n--)
    {
      guint64 packed_size = weft_dat_take_number (&cursor, 4);
      guint64 size = weft_dat_take_number (&cursor, 4);

      cursor.overrun |= !weft_is_plausibly_packed (packed_size, size) || size == 0
                        || size > MAX_CHUNK_SIZE || packed_size > cursor.end - cursor.offset
                        || (self->chunk_bytes += packed_size + 8) > self->file_size;
      if (cursor.overrun)
        break;
      weft_recording_add_extent (self->recording, cursor.offset, (guint32) size,
                                 (guint32) packed_size);
      cursor.offset += packed_size;
    }
  if (cursor.overrun)
    weft_recording_cut_stream (self->recording, MIN (cursor.offset, self->file_size));
  return cursor.overrun ? self->file_size : cursor.offset;
}

static void
read_buffer (Index *self, GBytes *content, guint instance)
{
  WeftRecording *recording = self->dat->recording;
  WeftBytes option = { weft_text_of_bytes (content), recording->kernel.big_endian };
  guint64 section_offset = weft_bytes_take_number (&option, 8);
  WeftText name = weft_bytes_take_string (&option), clock = weft_bytes_take_string (&option);
  guint64 page_size = weft_bytes_take_number (&option, 4);
  Section section = { 0 };

  if (!read_section (self->dat, section_offset, &section))
    section.packed = recording->packing != WEFT_PACKED_NOT;
  add_offset (self->described_buffers, section.start);

  for (guint64 n = weft_bytes_take_number (&option, 4); n > 0 && !option.overrun; n--)
    {
      guint64 cpu = weft_bytes_take_number (&option, 4);
      guint64 offset = weft_bytes_take_number (&option, 8);
      guint64 size = weft_bytes_take_number (&option, 8);

      if (size == 0
          || weft_recording_add_stream (recording, cpu, name.length == 0 ? 0 : instance, page_size)
                 == NULL)
        continue;
      if (section.packed)
        weft_dat_add_chunks (self->dat, offset);
      else
        weft_recording_add_pages (recording, offset, size);
      weft_recording_use_clock (recording, clock);
    }
  if (option.overrun)
    weft_recording_report (recording, WEFT_PROBLEM_BAD_METADATA, -1, _ ("an instance's buffer"));
}

static gboolean
read_text (WeftDat *dat, guint64 offset, GError **error)
{
  Section section;

  if (!read_section (dat, offset, &section)
      || weft_recording_add_stream (dat->recording, 0, 0, dat->page_size) == NULL)
    return weft_dat_fail_cut (error);
  if (section.packed)
    weft_dat_add_chunks (dat, section.start);
  else
    weft_recording_add_pages (dat->recording, section.start, section.end - section.start);
  return dat->is_text = TRUE;
}

static gboolean
read_packing (WeftRecording *recording, WeftDatCursor *cursor, GError **error)
{
  static const char *const names[] = {
    [WEFT_PACKED_NOT] = "none", [WEFT_PACKED_ZLIB] = "zlib", [WEFT_PACKED_ZSTD] = "zstd"
  };
  g_autofree char *name = weft_dat_take_string (cursor);
  g_autofree char *valid = g_utf8_make_valid (name, -1);
  g_autofree char *printable = weft_dup_printable (valid);

  g_free (weft_dat_take_string (cursor));
  if (cursor->overrun)
    return weft_dat_fail_cut (error);
  for (recording->packing = 0; recording->packing < G_N_ELEMENTS (names); recording->packing++)
    if (g_str_equal (name, names[recording->packing]))
      return TRUE;
  return weft_fail (error, WEFT_ERROR_UNUSABLE,
                    _ ("This trace.dat is compressed with “%s”. Weft reads zlib and zstd"),
                    printable);
}

gboolean
weft_dat_read_v7 (WeftDat *self, WeftDatCursor *cursor, GError **error)
{
  g_autoptr (GHashTable) visited =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr (GHashTable) described =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr (GArray) found_buffers = g_array_new (FALSE, FALSE, sizeof (Section));
  Index index = { self, .visited_options = visited, .described_buffers = described };
  gboolean whole;

  if (!read_packing (self->recording, cursor, error))
    return FALSE;

  whole = read_options (&index, weft_dat_take_number (cursor, 8));
  if (!whole)
    weft_recording_report (self->recording, WEFT_PROBLEM_TRUNCATED, (gint64) self->file_size, NULL);
  if (!whole || self->buffers->len == 0)
    find_sections (&index, cursor->offset, found_buffers);
  if (!read_parts (&index, error))
    return FALSE;

  for (guint i = 0; i < self->buffers->len; i++)
    read_buffer (&index, self->buffers->pdata[i], i + 1);
  for (guint i = 0; i < found_buffers->len; i++)
    {
      const Section *section = &g_array_index (found_buffers, Section, i);

      if (!g_hash_table_contains (described, &section->start))
        weft_dat_salvage (self, section->start, section->end, section->packed,
                          self->buffers->len + i + 1);
    }
  return self->recording->streams->len > 0 || index.parts[WEFT_DAT_TEXT_BUFFER] == 0
         || read_text (self, index.parts[WEFT_DAT_TEXT_BUFFER], error);
}
