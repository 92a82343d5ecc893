/* SPDX-License-Identifier: MIT */

/* Version 6: the metadata in a fixed order, options, and a table of where each CPU's pages are. */

#include "import/binary/weft-dat-private.h"
#include "model/weft-state.h"

#include <glib/gi18n.h>

#define TAG_SIZE 10

static gboolean
take_tag (WeftDatCursor *cursor, const char tag[TAG_SIZE])
{
  WeftDatCursor ahead = *cursor;
  g_autoptr (GBytes) found = weft_dat_take_bytes (&ahead, TAG_SIZE);

  if (!weft_text_equal (weft_text_of_bytes (found), (WeftText){ tag, TAG_SIZE }))
    return FALSE;
  *cursor = ahead;
  return TRUE;
}

static gboolean
read_buffer (WeftDat *self, WeftDatCursor *cursor, guint n_cpus, guint instance)
{
  WeftRecording *recording = self->recording;
  guint n_extents = recording->extents->len;
  g_autoptr (GBytes) clocks = NULL;
  /* The file's header has the machine's page size, of which the buffer's may be a multiple. */
  guint page_size = recording->kernel.page_size % self->page_size == 0 ? recording->kernel.page_size
                                                                       : self->page_size;

  if (!take_tag (cursor, "flyrecord"))
    return FALSE;

  for (guint cpu = 0; cpu < n_cpus && !cursor->overrun; cpu++)
    {
      guint64 offset = weft_dat_take_number (cursor, 8);
      guint64 size = weft_dat_take_number (cursor, 8);

      if (size > 0 && weft_recording_add_stream (recording, cpu, instance, page_size) != NULL)
        weft_recording_add_pages (recording, offset, size);
    }
  if (cursor->overrun)
    return FALSE;

  /* The option is often empty, and only announces this. */
  if (self->clocks != NULL && recording->extents->len > n_extents)
    {
      clocks = weft_dat_take_blob (cursor, 8);
      weft_recording_use_clock (
          recording, weft_text_of_bytes (g_bytes_get_size (clocks) > 0 ? clocks : self->clocks));
    }
  return TRUE;
}

gboolean
weft_dat_read_v6 (WeftDat *self, WeftDatCursor *cursor, GError **error)
{
  WeftRecording *recording = self->recording;
  guint64 n_cpus;

  for (guint part = WEFT_DAT_HEADERS; part <= WEFT_DAT_CMDLINES; part++)
    if (!weft_dat_read_part (&recording->kernel, part, cursor, error))
      return FALSE;

  n_cpus = weft_dat_take_number (cursor, 4);
  if (n_cpus > WEFT_MAX_CPUS)
    return weft_dat_fail_cut (error);

  if (take_tag (cursor, "options  "))
    for (guint id; (id = (guint) weft_dat_take_number (cursor, 2)) != 0;)
      {
        g_autoptr (GBytes) content = weft_dat_take_blob (cursor, 4);

        weft_dat_apply_option (self, id, content);
      }
  recording->n_cpus = (guint) n_cpus;

  self->is_text = take_tag (cursor, "latency  ");
  if (self->is_text)
    {
      if (weft_recording_add_stream (recording, 0, 0, self->page_size) != NULL)
        weft_recording_add_pages (recording, cursor->offset, self->file_size - cursor->offset);
      return TRUE;
    }
  if (!read_buffer (self, cursor, (guint) n_cpus, 0))
    return weft_dat_fail_cut (error);

  for (guint i = 0; i < self->buffers->len && i < WEFT_MAX_CPUS; i++)
    {
      WeftBytes option = { weft_text_of_bytes (self->buffers->pdata[i]),
                           recording->kernel.big_endian };
      WeftDatCursor instance = weft_dat_cursor_at (self, weft_bytes_take_number (&option, 8));

      if (!read_buffer (self, &instance, (guint) n_cpus, i + 1))
        weft_recording_report (recording,
                               instance.offset >= self->file_size ? WEFT_PROBLEM_TRUNCATED
                                                                  : WEFT_PROBLEM_BAD_METADATA,
                               -1, _ ("an instance's buffer"));
    }
  return TRUE;
}
