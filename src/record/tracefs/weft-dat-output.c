/* SPDX-License-Identifier: MIT */

#include "record/tracefs/weft-dat-output.h"

#include "import/binary/weft-dat-options.h"
#include "record/tracefs/weft-tracefs-protocol.h"

static const char *const buffer_names[WEFT_N_BUFFERS] = { "", "marks", "samples", "user-stacks" };

/* What is written of a chunk. */
typedef struct
{
  const WeftChunk *chunk;
  gsize skipped;
} Part;

typedef struct
{
  const WeftCapture *capture;
  GString *bytes;
} Header;

static void
set_number (const Header *self, gsize at, guint64 number, guint size)
{
  weft_set_unsigned (self->bytes->str + at, number, size, self->capture->kernel.big_endian);
}

static void
put_number (const Header *self, guint64 number, guint size)
{
  g_string_set_size (self->bytes, self->bytes->len + size);
  set_number (self, self->bytes->len - size, number, size);
}

static void
put_string (const Header *self, const char *string)
{
  g_string_append_len (self->bytes, string, (gssize) strlen (string) + 1);
}

static void
put_blob (const Header *self, WeftText text, guint size_of_length)
{
  put_number (self, text.length, size_of_length);
  g_string_append_len (self->bytes, text.data, (gssize) text.length);
}

static void
put_text (const Header *self, const char *name, guint size_of_length)
{
  put_blob (self, weft_capture_get_text (self->capture, name), size_of_length);
}

static void
put_formats (const Header *self, const GPtrArray *formats)
{
  put_number (self, formats != NULL ? formats->len : 0, 4);
  for (guint i = 0; formats != NULL && i < formats->len; i++)
    put_blob (self, weft_text_of (formats->pdata[i]), 8);
}

static void
put_metadata (const Header *self)
{
  GHashTable *formats = self->capture->formats;
  g_autoptr (GString) symbols = g_string_new (NULL);
  GHashTableIter iter;
  gpointer system, texts;

  put_string (self, "\x17\x08\x44tracing6");
  put_number (self, self->capture->kernel.big_endian != FALSE, 1);
  put_number (self, self->capture->kernel.long_size, 1);
  put_number (self, self->capture->kernel.page_size, 4);
  put_string (self, "header_page");
  put_text (self, "header_page", 8);
  put_string (self, "header_event");
  put_text (self, "header_event", 8);

  put_formats (self, g_hash_table_lookup (formats, "ftrace"));
  put_number (self, g_hash_table_size (formats) - g_hash_table_contains (formats, "ftrace"), 4);
  for (g_hash_table_iter_init (&iter, formats); g_hash_table_iter_next (&iter, &system, &texts);)
    if (!g_str_equal (system, "ftrace"))
      {
        put_string (self, system);
        put_formats (self, texts);
      }

  if (self->capture->symbols != NULL)
    weft_used_symbols_append (self->capture->symbols, symbols);
  put_blob (self, weft_text_of_string (symbols), 4);
  put_text (self, "printk_formats", 4);
  put_text (self, "saved_cmdlines", 8);
  put_number (self, self->capture->n_cpus, 4);
}

static void
put_text_option (const Header *self, guint id, const char *text)
{
  put_number (self, id, 2);
  put_blob (self, (WeftText){ text, strlen (text) + 1 }, 4);
}

static void
put_description (const Header *self, const char *more)
{
  WeftText description = weft_capture_get_text (self->capture, "description");
  const char *kernel = weft_text_find (description, "system kernel ");
  g_autoptr (GString) all = g_string_new_len (description.data, (gssize) description.length);

  if (kernel != NULL)
    {
      WeftText rest =
          weft_text_between (kernel + strlen ("system kernel "), weft_text_end (description));
      g_autofree char *uname = weft_text_dup_utf8 (weft_text_split (&rest, '\n'));

      put_text_option (self, WEFT_DAT_UNAME, uname);
    }

  g_string_append (all, more);
  for (WeftText rest = weft_capture_get_text (self->capture, "saved_tgids"); rest.length > 0;)
    {
      WeftText line = weft_text_split (&rest, '\n');

      g_string_append_printf (all, "tgid %.*s\n", (int) line.length, line.data);
    }
  put_number (self, WEFT_DAT_DESCRIPTION, 2);
  put_blob (self, weft_text_of_string (all), 4);
}

/* Gives where the table of its CPUs is, which is filled in later. */
static gsize
put_buffer (const Header *self)
{
  gsize table;

  put_string (self, "flyrecord");
  table = self->bytes->len;
  for (guint i = 0; i < 2 * self->capture->n_cpus; i++)
    put_number (self, 0, 8);
  put_text (self, "trace_clock", 8);
  return table;
}

/* A buffer that has no pages is left out, and its table stays 0. */
static void
put_buffers (const Header *self, const GArray *parts, gsize tables[WEFT_N_BUFFERS])
{
  gsize links[WEFT_N_BUFFERS] = { 0 };

  for (guint i = 0; i < parts->len; i++)
    {
      guint buffer = g_array_index (parts, Part, i).chunk->buffer;

      if (buffer == WEFT_BUFFER_EVENTS || links[buffer] != 0)
        continue;
      put_number (self, WEFT_DAT_BUFFER, 2);
      put_number (self, 8 + strlen (buffer_names[buffer]) + 1, 4);
      links[buffer] = self->bytes->len;
      put_number (self, 0, 8);
      put_string (self, buffer_names[buffer]);
    }
  put_number (self, WEFT_DAT_OPTIONS, 2);

  tables[WEFT_BUFFER_EVENTS] = put_buffer (self);
  for (guint buffer = 0; buffer < WEFT_N_BUFFERS; buffer++)
    if (links[buffer] != 0)
      {
        set_number (self, links[buffer], self->bytes->len, 8);
        tables[buffer] = put_buffer (self);
      }
  while (self->bytes->len % self->capture->kernel.page_size != 0)
    g_string_append_c (self->bytes, '\0');
}

static guint64
get_stream (const Part *part)
{
  return (guint64) part->chunk->buffer << 32 | part->chunk->cpu;
}

static int
compare_streams (gconstpointer a, gconstpointer b)
{
  return (get_stream (a) > get_stream (b)) - (get_stream (a) < get_stream (b));
}

/* By buffer and CPU, and then in order. */
static GArray *
list_parts (const WeftDatOutput *self)
{
  GArray *parts = g_array_new (FALSE, FALSE, sizeof (Part));

  for (const GList *link = self->capture->pages.chunks.head; link != NULL; link = link->next)
    {
      Part part = { link->data };

      while (part.chunk->pages != NULL && part.skipped < part.chunk->size
             && weft_capture_get_page_end (self->capture, part.chunk->pages + part.skipped)
                    < self->since)
        part.skipped += self->capture->kernel.page_size;
      if (part.skipped < part.chunk->size)
        g_array_append_val (parts, part);
    }
  g_array_sort (parts, compare_streams);
  return parts;
}

static void
fill_tables (const Header *self, const GArray *parts, const gsize tables[WEFT_N_BUFFERS])
{
  const Part *part = (const Part *) parts->data;
  guint64 offset = self->bytes->len;

  for (guint buffer = 0, i = 0; buffer < WEFT_N_BUFFERS; buffer++)
    for (gsize cpu = 0; tables[buffer] != 0 && cpu < self->capture->n_cpus; cpu++)
      {
        guint64 start = offset;

        for (; i < parts->len && part[i].chunk->buffer == buffer && part[i].chunk->cpu == cpu; i++)
          offset += part[i].chunk->size - part[i].skipped;
        set_number (self, tables[buffer] + 16 * cpu, start, 8);
        set_number (self, tables[buffer] + 16 * cpu + 8, offset - start, 8);
      }
}

gboolean
weft_dat_output_write (FILE *out, gpointer data, GError **error)
{
  const WeftDatOutput *self = data;
  g_autoptr (GString) bytes = g_string_new (NULL);
  g_autoptr (GArray) parts = list_parts (self);
  Header header = { self->capture, bytes };
  gsize tables[WEFT_N_BUFFERS] = { 0 };

  g_return_val_if_fail (self->capture->kernel.page_size > 0, FALSE);

  put_metadata (&header);
  put_string (&header, "options  ");
  put_text_option (&header, WEFT_DAT_CLOCKS, "");
  put_description (&header, self->description);
  if (self->profile != NULL)
    put_text_option (&header, WEFT_DAT_PROFILE, self->profile);
  put_buffers (&header, parts, tables);
  fill_tables (&header, parts, tables);

  fwrite (bytes->str, 1, bytes->len, out);
  for (guint i = 0; i < parts->len && !ferror (out); i++)
    if (!weft_page_store_write (&self->capture->pages, g_array_index (parts, Part, i).chunk,
                                g_array_index (parts, Part, i).skipped, out, error))
      return FALSE;
  return TRUE;
}
