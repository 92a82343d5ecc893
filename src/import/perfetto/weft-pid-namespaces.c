/* SPDX-License-Identifier: MIT */

#include "import/perfetto/weft-pid-namespaces.h"

#include "model/weft-mark.h"

struct _WeftPidNamespaces
{
  GHashTable *pids;     /* the host's, by the host's tid */
  GHashTable *own_tids; /* by the host's tid */
  GHashTable *tids;     /* the host's, by make_key() */
  GHashTable *writers;  /* the host's pid of each */
};

WeftPidNamespaces *
weft_pid_namespaces_new (void)
{
  return g_memdup2 (
      &(WeftPidNamespaces){ g_hash_table_new (NULL, NULL), g_hash_table_new (NULL, NULL),
                            g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL),
                            g_hash_table_new (NULL, NULL) },
      sizeof (WeftPidNamespaces));
}

void
weft_pid_namespaces_free (WeftPidNamespaces *self)
{
  g_hash_table_unref (self->pids);
  g_hash_table_unref (self->own_tids);
  g_hash_table_unref (self->tids);
  g_hash_table_unref (self->writers);
  g_free (self);
}

static guint64
make_key (gint32 pid, gint64 own_tid)
{
  return weft_id_add (weft_id_add (0, (guint64) pid), (guint64) own_tid);
}

static gint32
look_up (GHashTable *table, gint32 tid)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (table, GINT_TO_POINTER (tid)));
}

/* 0 if the tree does not have it. */
static gint32
find_tid (const WeftPidNamespaces *self, gint32 pid, gint64 own_tid)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (self->tids, &(guint64){ make_key (pid, own_tid) }));
}

void
weft_pid_namespaces_add (WeftPidNamespaces *self, gint32 tid, gint32 pid, gint32 own_tid)
{
  g_hash_table_insert (self->pids, GINT_TO_POINTER (tid), GINT_TO_POINTER (pid));
  g_hash_table_insert (self->own_tids, GINT_TO_POINTER (tid), GINT_TO_POINTER (own_tid));
  g_hash_table_insert (self->tids,
                       g_memdup2 (&(guint64){ make_key (pid, own_tid) }, sizeof (guint64)),
                       GINT_TO_POINTER (tid));
}

void
weft_pid_namespaces_add_writer (WeftPidNamespaces *self, WeftRecordWriter *writer, gint32 pid)
{
  g_hash_table_insert (self->writers, writer, GINT_TO_POINTER (pid));
}

void
weft_pid_namespaces_translate_writers (WeftPidNamespaces *self)
{
  GHashTableIter iter;
  gpointer key, value;

  g_hash_table_iter_init (&iter, self->writers);
  while (g_hash_table_iter_next (&iter, &key, &value))
    {
      WeftRecordWriter *writer = key;
      gint32 pid = GPOINTER_TO_INT (value), own_pid = look_up (self->own_tids, pid);

      /* Writers share their process, so it may have been translated already. */
      if (own_pid == 0 || (writer->process->pid != own_pid && writer->process->pid != pid))
        continue;
      writer->process->pid = pid;
      if (writer->is_thread && find_tid (self, pid, writer->tid) != 0)
        writer->tid = find_tid (self, pid, writer->tid);
    }
}

WeftText
weft_pid_namespaces_translate_mark (const WeftPidNamespaces *self, gint32 tid, WeftText mark,
                                    GStringChunk *texts)
{
  gint32 pid = g_hash_table_size (self->pids) > 0 ? look_up (self->pids, tid) : 0;
  WeftText own = pid != 0 ? weft_mark_parse (mark).pid : (WeftText){ 0 };
  g_autoptr (GString) translated = NULL;

  if (own.length == 0 || weft_text_to_number (own) != look_up (self->own_tids, pid))
    return mark;

  translated = g_string_new_len (mark.data, own.data - mark.data);
  g_string_append_printf (translated, "%d", pid);
  g_string_append_len (translated, weft_text_end (own), weft_text_end (mark) - weft_text_end (own));
  return (WeftText){ g_string_chunk_insert_len (texts, translated->str, (gssize) translated->len),
                     translated->len };
}
