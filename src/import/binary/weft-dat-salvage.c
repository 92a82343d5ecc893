/* SPDX-License-Identifier: MIT */

/* Version 7 writes the table of its CPUs last, so a file that is cut has none. Each CPU's data
 * starts on a page of its own, in order, which is enough to find them again. Their numbers are
 * right unless an earlier CPU was empty and left out, and a problem says so. */

#include "import/binary/weft-dat-private.h"

static guint64
round_up (guint64 offset, guint page_size)
{
  return (offset + page_size - 1) / page_size * page_size;
}

static guint64
read_number_at (const WeftDat *self, guint64 offset, guint size)
{
  WeftDatCursor cursor = weft_dat_cursor_at (self, offset);

  return weft_dat_take_number (&cursor, size);
}

/* A CPU's pages end where the timestamps go backwards. */
static guint64
add_rising_pages (WeftDat *self, guint64 start, guint64 end)
{
  guint64 offset = start;

  for (guint64 last = 0, time;
       offset < end
       && (time = read_number_at (self, offset + self->recording->kernel.timestamp_offset, 8))
              >= last;
       last = time)
    offset += self->page_size;
  offset = MIN (offset, end);
  weft_recording_add_pages (self->recording, start, offset - start);
  return offset;
}

void
weft_dat_salvage (WeftDat *self, guint64 start, guint64 end, gboolean packed, guint instance)
{
  WeftRecording *recording = self->recording;
  guint first_stream = recording->streams->len;
  guint cpu = 0;

  for (guint64 offset = round_up (start, self->page_size); offset < end;
       offset = round_up (offset, self->page_size))
    {
      if (weft_recording_add_stream (recording, cpu++, instance, self->page_size) == NULL)
        return;
      offset = packed ? weft_dat_add_chunks (self, offset) : add_rising_pages (self, offset, end);
    }
  if (recording->streams->len == first_stream)
    return;

  weft_recording_report (recording, WEFT_PROBLEM_INFERRED_CPUS, (gint64) start, NULL);
  if (self->clocks != NULL)
    weft_recording_use_clock (recording, weft_text_of_bytes (self->clocks));
  if (end < self->file_size)
    return;

  /* The rest of the last CPU, and all later ones, were in the part that is gone. */
  g_array_index (recording->streams, WeftStream, recording->streams->len - 1).is_cut = TRUE;
  for (WeftStream *missing;
       cpu < recording->n_cpus
       && (missing = weft_recording_add_stream (recording, cpu, instance, self->page_size)) != NULL;
       cpu++)
    missing->is_cut = TRUE;
}
