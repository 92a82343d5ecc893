/* SPDX-License-Identifier: MIT */

/* A file is one or more parts, each behind a header. A part of the plugins' kind is a series of
 * messages, each behind its length. */

#include "import/openharmony/weft-profiler-private.h"
#include "import/perfetto/weft-proto.h"

#define HEADER_SIZE 1024
#define HEADER_LENGTH 8
#define HEADER_KIND 56
#define HEADER_BOOT_TIME 60
#define HEADER_REAL_TIME 68
#define HEADER_MONOTONIC_TIME 84
#define HEADER_PLUGIN_NAME 108
#define PLUGIN_NAME_SIZE 128
#define KIND_PLUGINS 0
#define KIND_HIPERF 1

#define LENGTH_SIZE 4
#define BLOCK_SIZE ((gsize) 256 << 10)
#define LARGEST_MESSAGE ((gsize) 64 << 20)

/* How the messages that Weft reads begin: with the field of their plugin's name. */
#define FTRACE_START "\n\015ftrace-plugin"
#define HILOG_START "\n\014hilog-plugin"

/* Fewer bytes at the end of the file, and none on failure. They last until the next call. */
static WeftText
peek (WeftProfilerReader *self, guint64 offset, gsize size, GError **error)
{
  GByteArray *window = self->window;

  size = MIN (size, self->size - MIN (offset, self->size));
  if (size == 0 || *error != NULL)
    return weft_text_of ("");

  if (offset < self->window_offset || offset + size > self->window_offset + window->len)
    {
      gssize n;

      g_byte_array_set_size (window, (guint) MIN (MAX (2 * size, BLOCK_SIZE), self->size - offset));
      n = weft_byte_source_read (self->store, offset, window->data, window->len, error);
      g_byte_array_set_size (window, (guint) MAX (n, 0));
      self->window_offset = offset;
      size = MIN (size, window->len);
    }
  return (WeftText){ (const char *) window->data + (offset - self->window_offset), size };
}

static gint64
get_time (WeftText header, gsize offset)
{
  guint64 time = weft_get_unsigned (header.data + offset, 8, FALSE);

  return time < WEFT_TIME_MAX ? (gint64) time : 0;
}

static void
read_header (WeftProfilerReader *self, GError **error)
{
  WeftText header = peek (self, self->offset, HEADER_SIZE, error), name;
  guint64 length, kind;

  if (header.length < HEADER_SIZE)
    {
      self->is_cut = TRUE;
      self->offset = self->size;
      return;
    }

  length =
      CLAMP (weft_get_unsigned (header.data + HEADER_LENGTH, 8, FALSE), HEADER_SIZE, G_MAXINT64);
  kind = weft_get_unsigned (header.data + HEADER_KIND, 4, FALSE);
  self->stated_end = self->offset + length;
  if (self->clocks.real == 0)
    self->clocks = (WeftProfilerClocks){ get_time (header, HEADER_BOOT_TIME),
                                         get_time (header, HEADER_REAL_TIME),
                                         get_time (header, HEADER_MONOTONIC_TIME) };

  /* A profiler that was killed has not filled in the length, so messages are read without it. */
  self->offset += kind == KIND_PLUGINS ? HEADER_SIZE : length;
  name = (WeftText){ header.data + HEADER_PLUGIN_NAME,
                     strnlen (header.data + HEADER_PLUGIN_NAME, PLUGIN_NAME_SIZE) };
  if (kind != KIND_PLUGINS)
    weft_profiler_count_unread (self, kind == KIND_HIPERF ? weft_text_of ("hiperf") : name);
}

/* The first place from `offset` on where reading can go on after damage, or the end of the file. */
static guint64
find_next_start (WeftProfilerReader *self, guint64 offset, GError **error)
{
  for (WeftText text;
       (text = peek (self, offset, LENGTH_SIZE + sizeof FTRACE_START, error)).length > LENGTH_SIZE;
       offset++)
    if (weft_text_has_prefix (text, WEFT_PROFILER_MAGIC)
        || weft_text_has_prefix (weft_text_after (text, LENGTH_SIZE), FTRACE_START)
        || weft_text_has_prefix (weft_text_after (text, LENGTH_SIZE), HILOG_START))
      return offset;
  return self->size;
}

static gboolean
is_whole (WeftText message, guint64 length)
{
  WeftProtoField unused;

  return message.length == length && weft_text_has_prefix (message, "\n")
         && weft_proto_index (message, &unused, 1);
}

static void
read_message (WeftProfilerReader *self, GError **error)
{
  guint64 length = weft_bytes_take_number (
      &(WeftBytes){ peek (self, self->offset, LENGTH_SIZE, error) }, LENGTH_SIZE);
  guint64 start = self->offset + LENGTH_SIZE, end = start + length;
  WeftText message = peek (self, start, MIN (length, LARGEST_MESSAGE), error);
  gboolean is_damaged = !is_whole (message, length), is_cut = FALSE;

  /* The length itself may be what is wrong. */
  if (is_damaged)
    {
      guint64 next = find_next_start (self, self->offset + 1, error);

      is_cut = next == self->size && end > self->size;
      end = next;
      message = peek (self, start, MIN (MAX (end, start) - start, LARGEST_MESSAGE), error);
    }

  is_damaged |= !weft_profiler_take_message (self, message);
  if (is_damaged && !is_cut)
    weft_profiler_report (self, WEFT_PROBLEM_BAD_METADATA);
  self->is_cut |= is_cut;
  self->offset = end;
}

gboolean
weft_profiler_scan (gpointer reader, WeftBatch *batch, GError **error)
{
  WeftProfilerReader *self = reader;
  guint64 end = MIN (self->offset + BLOCK_SIZE, self->size);

  self->batch = batch;
  while (self->offset < end && *error == NULL)
    if (weft_text_is (peek (self, self->offset, strlen (WEFT_PROFILER_MAGIC), error),
                      WEFT_PROFILER_MAGIC))
      read_header (self, error);
    else
      read_message (self, error);

  batch->progress = (double) MIN (self->offset, self->size) / (double) self->size;
  if (self->offset < self->size || *error != NULL)
    return *error == NULL;

  self->offset = self->size;
  self->is_cut |= self->stated_end > self->size;
  if (self->is_cut)
    weft_profiler_report (self, WEFT_PROBLEM_TRUNCATED);
  return FALSE;
}
