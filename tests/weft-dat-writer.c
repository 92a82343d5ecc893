/* SPDX-License-Identifier: MIT */

#include "weft-dat-writer.h"

#include "import/binary/weft-event-format.h"

#include <zlib.h>
#include <zstd.h>

#define N_CPUS 2
#define MAX_INSTANCES 2
#define PAGES_PER_CHUNK 2

typedef struct
{
  GString *pages;
  gsize page_start;
  guint64 time;
} Cpu;

struct _WeftDatWriter
{
  WeftDatStyle style;
  GPtrArray *formats;
  GString *options;
  const char *kallsyms, *printk_formats, *latency_text;
  Cpu cpus[MAX_INSTANCES][N_CPUS];
  guint instance;
};

WeftDatWriter *
weft_dat_writer_new (WeftDatStyle style)
{
  WeftDatWriter *self = g_new0 (WeftDatWriter, 1);

  *self = (WeftDatWriter){ style, g_ptr_array_new_with_free_func (g_free), g_string_new (NULL), "",
                           "" };
  for (guint i = 0; i < MAX_INSTANCES * N_CPUS; i++)
    self->cpus[i / N_CPUS][i % N_CPUS].pages = g_string_new (NULL);
  return self;
}

void
weft_dat_writer_free (WeftDatWriter *self)
{
  for (guint i = 0; i < MAX_INSTANCES * N_CPUS; i++)
    g_string_free (self->cpus[i / N_CPUS][i % N_CPUS].pages, TRUE);
  g_ptr_array_unref (self->formats);
  g_string_free (self->options, TRUE);
  g_free (self);
}

static void
pad_to (GString *out, gsize length)
{
  while (out->len < length)
    g_string_append_c (out, '\0');
}

static void
align (GString *out, gsize alignment)
{
  pad_to (out, (out->len + alignment - 1) / alignment * alignment);
}

static void
put_at (const WeftDatWriter *self, GString *out, gsize offset, guint size, guint64 number)
{
  pad_to (out, offset + size);
  for (guint i = 0; i < size; i++)
    out->str[offset + (self->style.big_endian ? size - 1 - i : i)] = (char) (number >> 8 * i);
}

static void
put (const WeftDatWriter *self, GString *out, guint size, guint64 number)
{
  put_at (self, out, out->len, size, number);
}

static void
put_string (GString *out, const char *string)
{
  g_string_append_len (out, string, (gssize) strlen (string) + 1);
}

static void
put_blob (const WeftDatWriter *self, GString *out, guint length_size, WeftText blob)
{
  put (self, out, length_size, blob.length);
  g_string_append_len (out, blob.data, (gssize) blob.length);
}

static WeftText
text_of (const GString *string)
{
  return (WeftText){ string->str, string->len };
}

void
weft_dat_writer_add_format (WeftDatWriter *self, const char *text)
{
  g_ptr_array_add (self->formats, g_strdup (text));
}

void
weft_dat_writer_set_texts (WeftDatWriter *self, const char *kallsyms, const char *printk_formats)
{
  self->kallsyms = kallsyms;
  self->printk_formats = printk_formats;
}

void
weft_dat_writer_set_latency_text (WeftDatWriter *self, const char *text)
{
  self->latency_text = text;
}

void
weft_dat_writer_add_option (WeftDatWriter *self, guint id, gconstpointer content, gsize size)
{
  put (self, self->options, 2, id);
  put_blob (self, self->options, 4, (WeftText){ content, size });
}

void
weft_dat_writer_add_instance (WeftDatWriter *self)
{
  self->instance++;
}

static void
put_value (const WeftDatWriter *self, GString *payload, const WeftKernelField *field,
           WeftText value)
{
  g_autoptr (GString) bytes = g_string_new (NULL);
  gsize offset = field->offset;
  gint64 byte;

  if (weft_kernel_field_is_number (field))
    {
      put_at (self, payload, offset, field->size, (guint64) weft_text_to_number (value));
      return;
    }

  if (!weft_text_take (&value, "x:"))
    g_string_append_c (g_string_append_len (bytes, value.data, (gssize) value.length), '\0');
  else
    for (gsize i = 0;
         i < value.length && weft_scan_hex (value.data + i, value.data + i + 2, &byte) != NULL;
         i += 2)
      g_string_append_c (bytes, (char) byte);

  if (field->storage == WEFT_STORED_IN_PLACE)
    g_string_truncate (bytes, field->size);
  else if (field->storage != WEFT_STORED_TO_END)
    {
      offset = payload->len;
      put_at (self, payload, field->offset, 4,
              bytes->len << 16
                  | (offset - (field->storage == WEFT_STORED_REL_LOC ? field->offset + 4 : 0)));
    }
  g_string_overwrite_len (payload, offset, bytes->str, (gssize) bytes->len);
}

static GString *
make_payload (const WeftDatWriter *self, WeftText values)
{
  g_autoptr (WeftEventFormat) format = weft_event_format_parse (
      weft_text_of (self->formats->pdata[self->formats->len - 1]), self->style.long_size);
  GString *payload = g_string_new (NULL);

  for (guint i = 0; i < format->fields->len; i++)
    pad_to (payload, g_array_index (format->fields, WeftKernelField, i).offset
                         + g_array_index (format->fields, WeftKernelField, i).size);
  put_at (self, payload, 0, 2, (guint64) format->id);

  while (values.length > 0)
    {
      WeftText value = weft_text_split (&values, ',');
      const WeftKernelField *field = weft_event_format_find (format, weft_text_split (&value, '='));

      if (field != NULL)
        put_value (self, payload, field, value);
    }
  align (payload, 4);
  return payload;
}

static void
put_record_header (const WeftDatWriter *self, GString *out, guint type, guint64 delta)
{
  put (self, out, 4, self->style.big_endian ? (guint64) type << 27 | delta : delta << 5 | type);
}

void
weft_dat_writer_add_event (WeftDatWriter *self, guint number, guint64 time, const char *values)
{
  g_autoptr (GString) payload = make_payload (self, weft_text_of (values));
  Cpu *cpu = &self->cpus[self->instance][number];
  gsize header_size = 8 + self->style.long_size;
  GString *pages = cpu->pages;

  if (pages->len == 0 || pages->len + 16 + payload->len > cpu->page_start + self->style.page_size)
    {
      align (pages, self->style.page_size);
      cpu->page_start = pages->len;
      put (self, pages, 8, cpu->time = time);
      put (self, pages, self->style.long_size, 0);
    }
  if ((time - cpu->time) >> 27 != 0)
    {
      put_record_header (self, pages, 30, (time - cpu->time) & ((1 << 27) - 1));
      put (self, pages, 4, (time - cpu->time) >> 27);
      cpu->time = time;
    }

  put_record_header (self, pages, payload->len <= 112 ? (guint) payload->len / 4 : 0,
                     time - cpu->time);
  if (payload->len > 112)
    put (self, pages, 4, payload->len + 4);
  g_string_append_len (pages, payload->str, (gssize) payload->len);
  put_at (self, pages, cpu->page_start + 8, self->style.long_size,
          pages->len - cpu->page_start - header_size);
  cpu->time = time;
}

static void
put_part (const WeftDatWriter *self, GString *out, guint id)
{
  guint header_size = 8 + self->style.long_size;
  g_autofree char *header =
      g_strdup_printf ("\tfield: u64 timestamp;\toffset:0;\tsize:8;\n\tfield: local_t "
                       "commit;\toffset:8;\tsize:%u;\n\tfield: char data;\toffset:%u;\tsize:%u;\n",
                       self->style.long_size, header_size, self->style.page_size - header_size);

  if (id == 16)
    {
      put_string (out, "header_page");
      put_blob (self, out, 8, weft_text_of (header));
      put_string (out, "header_event");
      put (self, out, 8, 0);
    }
  else if (id == 17)
    put (self, out, 4, 0);
  else if (id == 18)
    {
      put (self, out, 4, 1);
      put_string (out, "system");
      put (self, out, 4, self->formats->len);
      for (guint i = 0; i < self->formats->len; i++)
        put_blob (self, out, 8, weft_text_of (self->formats->pdata[i]));
    }
  else
    put_blob (self, out, id == 21 ? 8 : 4,
              weft_text_of (id == 19   ? self->kallsyms
                            : id == 20 ? self->printk_formats
                                       : "99 from cmdlines\n"));
}

static void
put_v6_buffer (WeftDatWriter *self, GString *out, guint instance)
{
  gsize table;

  put_string (out, "flyrecord");
  table = out->len;
  pad_to (out, table + N_CPUS * 16 + 8);
  for (guint cpu = 0; cpu < N_CPUS; cpu++)
    {
      GString *pages = self->cpus[instance][cpu].pages;

      align (out, self->style.page_size);
      put_at (self, out, table + cpu * 16, 8, out->len);
      put_at (self, out, table + cpu * 16 + 8, 8, pages->len);
      g_string_append_len (out, pages->str, (gssize) pages->len);
    }
}

static void
put_v6 (WeftDatWriter *self, GString *out)
{
  gsize instance_option;

  for (guint id = 16; id <= 21; id++)
    put_part (self, out, id);
  put (self, out, 4, N_CPUS);
  put_string (out, "options  ");

  instance_option = out->len + self->options->len + 6;
  if (self->instance > 0)
    weft_dat_writer_add_option (self, 3, "........other", 14);
  g_string_append_len (out, self->options->str, (gssize) self->options->len);
  put (self, out, 2, 0);

  if (self->latency_text != NULL)
    {
      put_string (out, "latency  ");
      g_string_append (out, self->latency_text);
      return;
    }
  put_v6_buffer (self, out, 0);
  if (self->instance > 0)
    {
      put_at (self, out, instance_option, 8, out->len);
      put_v6_buffer (self, out, 1);
    }
}

static gboolean
is_packed (const WeftDatWriter *self)
{
  return !g_str_equal (self->style.packing, "none");
}

static void
put_packed (const WeftDatWriter *self, GString *out, WeftText plain)
{
  uLongf size = plain.length * 2 + 256;
  g_autofree char *packed = g_malloc (size);

  if (g_str_equal (self->style.packing, "zlib"))
    compress ((Bytef *) packed, &size, (const Bytef *) plain.data, plain.length);
  else
    size = ZSTD_compress (packed, size, plain.data, plain.length, 1);
  put (self, out, 4, size);
  put (self, out, 4, plain.length);
  g_string_append_len (out, packed, (gssize) size);
}

/* Returns its offset. */
static gsize
begin_section (const WeftDatWriter *self, GString *out, guint id)
{
  put (self, out, 2, id);
  put (self, out, 2, is_packed (self));
  pad_to (out, out->len + 12);
  return out->len - 16;
}

static void
end_section (const WeftDatWriter *self, GString *out, gsize section)
{
  put_at (self, out, section + 8, 8, out->len - section - 16);
}

static gsize
put_section (const WeftDatWriter *self, GString *out, guint id, const GString *content)
{
  gsize section = begin_section (self, out, id);

  if (is_packed (self))
    put_packed (self, out, text_of (content));
  else
    g_string_append_len (out, content->str, (gssize) content->len);
  end_section (self, out, section);
  return section;
}

static void
put_data (const WeftDatWriter *self, GString *out, WeftText data)
{
  gsize chunk = (gsize) PAGES_PER_CHUNK * self->style.page_size;

  if (!is_packed (self))
    {
      g_string_append_len (out, data.data, (gssize) data.length);
      return;
    }
  put (self, out, 4, (data.length + chunk - 1) / chunk);
  for (gsize done = 0; done < data.length; done += chunk)
    put_packed (self, out, (WeftText){ data.data + done, MIN (chunk, data.length - done) });
}

static void
put_v7_buffer (WeftDatWriter *self, GString *out, guint instance)
{
  g_autoptr (GString) option = g_string_new (NULL);
  guint id = self->latency_text != NULL ? 22 : 3;
  gsize section = begin_section (self, out, id);

  put (self, option, 8, section);
  put_string (option, instance > 0 ? "other" : "");
  put_string (option, "local");
  put (self, option, 4, self->style.page_size);
  put (self, option, 4, N_CPUS);

  if (self->latency_text != NULL)
    put_data (self, out, weft_text_of (self->latency_text));
  for (guint cpu = 0; cpu < N_CPUS && self->latency_text == NULL; cpu++)
    {
      gsize start;

      align (out, self->style.page_size);
      start = out->len;
      put_data (self, out, text_of (self->cpus[instance][cpu].pages));
      put (self, option, 4, cpu);
      put (self, option, 8, start);
      put (self, option, 8, out->len - start);
    }
  end_section (self, out, section);
  weft_dat_writer_add_option (self, id, option->str, option->len);
}

static void
put_v7 (WeftDatWriter *self, GString *out)
{
  gsize first_options;

  put_string (out, self->style.packing);
  put_string (out, "1");
  first_options = out->len;
  put (self, out, 8, 0);

  for (guint id = 16; id <= 21; id++)
    {
      g_autoptr (GString) content = g_string_new (NULL);

      put_part (self, content, id);
      put (self, self->options, 2, id);
      put (self, self->options, 4, 8);
      put (self, self->options, 8, put_section (self, out, id, content));
    }
  for (guint instance = 0; instance <= self->instance; instance++)
    put_v7_buffer (self, out, instance);

  weft_dat_writer_add_option (self, 0, (const char[8]){ 0 }, 8);
  put_at (self, out, first_options, 8, put_section (self, out, 0, self->options));
}

GBytes *
weft_dat_writer_finish (WeftDatWriter *self)
{
  GString *out = g_string_new ("\x17\x08\x44tracing");

  for (guint i = 0; i < MAX_INSTANCES * N_CPUS; i++)
    align (self->cpus[i / N_CPUS][i % N_CPUS].pages, self->style.page_size);

  put_string (out, self->style.version == 6 ? "6" : "7");
  put (self, out, 1, self->style.big_endian);
  put (self, out, 1, self->style.long_size);
  put (self, out, 4, self->style.page_size);
  (self->style.version == 6 ? put_v6 : put_v7) (self, out);
  return g_string_free_to_bytes (out);
}
