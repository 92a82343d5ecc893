/* SPDX-License-Identifier: MIT */

#include "import/perf/test-perf-writer.h"

#include <linux/perf_event.h>
#include <zstd.h>

#define PID 7
#define PERIOD 250000
#define PAGE_SIZE 4096
#define ATTR_RECORD 64
#define COMPRESSED_RECORD 81
#define HEADER_SIZE 104
#define SECTION_SIZE 16
#define SAMPLE_ID_ALL 18
/* So small that records cross the borders of the pieces. */
#define PIECE_SIZE 24

static void
put (const TestPerf *self, GString *out, guint size, guint64 value)
{
  for (guint i = 0; i < size; i++)
    g_string_append_c (
        out, (char) (value >> 8 * (self->form & TEST_PERF_BIG_ENDIAN ? size - 1 - i : i)));
}

static void
put_zeros (GString *out, gsize count)
{
  while (count-- > 0)
    g_string_append_c (out, '\0');
}

static void
put_string (GString *out, const char *text)
{
  g_string_append (out, text);
  put_zeros (out, 8 - strlen (text) % 8);
}

static void
put_record (const TestPerf *self, GString *out, guint type, guint16 misc, const char *body,
            gsize size)
{
  put (self, out, 4, type);
  put (self, out, 2, misc);
  put (self, out, 2, 8 + size);
  g_string_append_len (out, body, (gssize) size);
}

static guint64
to_nanoseconds (guint time)
{
  return time > 0 ? 1000000000 + (guint64) time * 1000 : 0;
}

static void
put_origin (const TestPerf *self, GString *out, guint time, guint cpu, guint tid)
{
  put (self, out, 4, PID);
  put (self, out, 4, tid);
  put (self, out, 8, to_nanoseconds (time));
  put (self, out, 4, cpu);
  put (self, out, 4, 0);
}

static void
add (TestPerf *self, guint type, guint16 misc, const GString *body)
{
  put_record (self, self->records, type, misc, body->str, body->len);
}

TestPerf
test_perf_begin (TestPerfForm form)
{
  return (TestPerf){ form, g_string_new (NULL) };
}

void
test_perf_clear (TestPerf *self)
{
  g_string_free (self->records, TRUE);
}

void
test_perf_name (TestPerf *self, guint tid, const char *name)
{
  g_autoptr (GString) body = g_string_new (NULL);

  put (self, body, 4, PID);
  put (self, body, 4, tid);
  put_string (body, name);
  put_origin (self, body, 0, 0, tid);
  add (self, PERF_RECORD_COMM, 0, body);
}

void
test_perf_map (TestPerf *self, guint time, guint64 start, const char *path)
{
  g_autoptr (GString) body = g_string_new (NULL);

  put (self, body, 4, PID);
  put (self, body, 4, PID);
  put (self, body, 8, start);
  put (self, body, 8, PAGE_SIZE);
  put (self, body, 8, 0);
  put_string (body, path);
  put_origin (self, body, time, 0, PID);
  add (self, PERF_RECORD_MMAP, PERF_RECORD_MISC_USER, body);
}

void
test_perf_sample (TestPerf *self, guint time, guint cpu, guint tid, const guint64 *chain)
{
  g_autoptr (GString) body = g_string_new (NULL);
  guint length = 0;

  while (chain[length] != 0)
    length++;
  put (self, body, 8, chain[0]);
  put_origin (self, body, time, cpu, tid);
  put (self, body, 8, length + 1);
  put (self, body, 8, PERF_CONTEXT_USER);
  for (guint i = 0; i < length; i++)
    put (self, body, 8, chain[i]);
  add (self, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, body);
}

void
test_perf_fork (TestPerf *self, guint time, guint parent, guint child)
{
  g_autoptr (GString) body = g_string_new (NULL);

  put (self, body, 4, PID);
  put (self, body, 4, PID);
  put (self, body, 4, child);
  put (self, body, 4, parent);
  put (self, body, 8, to_nanoseconds (time));
  put_origin (self, body, time, 0, parent);
  add (self, PERF_RECORD_FORK, 0, body);
}

void
test_perf_switch (TestPerf *self, guint time, guint cpu, guint tid, guint16 misc)
{
  g_autoptr (GString) body = g_string_new (NULL);

  put_origin (self, body, time, cpu, tid);
  add (self, PERF_RECORD_SWITCH, misc, body);
}

void
test_perf_lose (TestPerf *self, guint time, guint cpu, guint64 count)
{
  g_autoptr (GString) body = g_string_new (NULL);

  put (self, body, 8, 1);
  put (self, body, 8, count);
  put_origin (self, body, time, cpu, PID);
  add (self, PERF_RECORD_LOST, 0, body);
}

static GString *
make_attr (const TestPerf *self)
{
  GString *attr = g_string_new (NULL);

  put (self, attr, 4, PERF_TYPE_SOFTWARE);
  put (self, attr, 4, PERF_ATTR_SIZE_VER0);
  put (self, attr, 8, PERF_COUNT_SW_CPU_CLOCK);
  put (self, attr, 8, PERIOD);
  put (self, attr, 8,
       PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU
           | PERF_SAMPLE_CALLCHAIN);
  put (self, attr, 8, 0);
  put (self, attr, 8,
       (guint64) 1 << (self->form & TEST_PERF_BIG_ENDIAN ? 63 - SAMPLE_ID_ALL : SAMPLE_ID_ALL));
  put_zeros (attr, PERF_ATTR_SIZE_VER0 - attr->len);
  return attr;
}

static GString *
make_data (const TestPerf *self)
{
  gsize size = ZSTD_compressBound (self->records->len);
  g_autofree char *packed = g_malloc (size);
  GString *data = g_string_new (NULL);

  if (!(self->form & TEST_PERF_COMPRESSED))
    return g_string_append_len (data, self->records->str, (gssize) self->records->len);

  size = ZSTD_compress (packed, size, self->records->str, self->records->len, 1);
  for (gsize at = 0; at < size; at += PIECE_SIZE)
    put_record (self, data, COMPRESSED_RECORD, 0, packed + at, MIN (PIECE_SIZE, size - at));
  return data;
}

GString *
test_perf_finish (const TestPerf *self)
{
  GString *out = g_string_new (self->form & TEST_PERF_BIG_ENDIAN ? "2ELIFREP" : "PERFILE2");
  g_autoptr (GString) attr = make_attr (self), data = make_data (self);
  gsize entry_size = attr->len + SECTION_SIZE;

  if (self->form & TEST_PERF_PIPE)
    {
      put (self, out, 8, 16);
      put_record (self, out, ATTR_RECORD, 0, attr->str, attr->len);
    }
  else
    {
      put (self, out, 8, HEADER_SIZE);
      put (self, out, 8, entry_size);
      put (self, out, 8, HEADER_SIZE);
      put (self, out, 8, entry_size);
      put (self, out, 8, HEADER_SIZE + entry_size);
      put (self, out, 8, data->len);
      put_zeros (out, HEADER_SIZE - out->len);
      g_string_append_len (out, attr->str, (gssize) attr->len);
      put_zeros (out, SECTION_SIZE);
    }
  return g_string_append_len (out, data->str, (gssize) data->len);
}
