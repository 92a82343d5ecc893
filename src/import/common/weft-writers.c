/* SPDX-License-Identifier: MIT */

#include "import/common/weft-writers.h"

struct _WeftWriters
{
  gsize writer_size;
  GHashTable *processes;
  GHashTable *writers;
};

WeftWriters *
weft_writers_new (gsize writer_size)
{
  g_return_val_if_fail (writer_size >= sizeof (WeftRecordWriter), NULL);

  return g_memdup2 (
      &(WeftWriters){ writer_size,
                      g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, g_free),
                      g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, g_free) },
      sizeof (WeftWriters));
}

void
weft_writers_free (WeftWriters *self)
{
  g_hash_table_unref (self->processes);
  g_hash_table_unref (self->writers);
  g_free (self);
}

WeftRecordProcess *
weft_writers_get_process (WeftWriters *self, guint64 key, gint64 pid)
{
  WeftRecordProcess *process = g_hash_table_lookup (self->processes, &key);

  if (process == NULL)
    g_hash_table_insert (self->processes, g_memdup2 (&key, sizeof key),
                         process = g_memdup2 (&(WeftRecordProcess){ pid }, sizeof *process));
  return process;
}

static WeftRecordWriter *
get_writer (WeftWriters *self, guint64 key, WeftRecordWriter fresh)
{
  WeftRecordWriter *writer = g_hash_table_lookup (self->writers, &key);

  if (writer == NULL)
    {
      g_hash_table_insert (self->writers, g_memdup2 (&key, sizeof key),
                           writer = g_malloc0 (self->writer_size));
      *writer = fresh;
    }
  return writer;
}

WeftRecordWriter *
weft_writers_get_thread (WeftWriters *self, WeftRecordProcess *process, guint64 key, gint64 tid)
{
  return get_writer (self, weft_id_add (GPOINTER_TO_SIZE (process), key),
                     (WeftRecordWriter){ process, TRUE, tid });
}

/* An address is even, and the key of a thread is odd. */
WeftRecordWriter *
weft_writers_get_whole (WeftWriters *self, WeftRecordProcess *process)
{
  return get_writer (self, GPOINTER_TO_SIZE (process),
                     (WeftRecordWriter){ process, FALSE, WEFT_UNKNOWN });
}
