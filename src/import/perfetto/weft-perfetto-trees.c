/* SPDX-License-Identifier: MIT */

/* The recorder's lists of processes and threads. */

#include "import/perfetto/weft-perfetto-private.h"

static void
list_task (WeftPerfettoReader *self, guint64 tid, guint64 pid, WeftText name, gboolean is_process)
{
  const char *kept = name.length > 0 ? weft_perfetto_keep (self, name) : NULL;

  if ((gint32) tid > 0 && (gint32) pid > 0)
    g_array_append_vals (self->batch->tasks,
                         &(WeftListedThread){ (gint32) tid, (gint32) pid,
                                              kept != NULL ? weft_text_of (kept) : (WeftText){ 0 },
                                              is_process && kept != NULL },
                         1);
}

/* The last of a task's ids is the one in its own namespace. */
static void
take_own_id (WeftPerfettoReader *self, WeftText task, guint32 field, guint64 tid, guint64 pid)
{
  WeftProtoNumbers ids = { task, field };
  guint64 id, own = 0;

  while (weft_proto_numbers_next (&ids, &id))
    own = id;
  if (own != 0)
    weft_pid_namespaces_add (self->namespaces, (gint32) tid, (gint32) pid, (gint32) own);
}

static void
take_process (WeftPerfettoReader *self, WeftText process, gboolean is_generic)
{
  WeftProtoField part, fields[PB_TREE_PROCESS_PID + 1];
  guint64 pid;

  weft_proto_index (process, fields, G_N_ELEMENTS (fields));
  pid = fields[PB_TREE_PROCESS_PID].value;
  take_own_id (self, process, PB_TREE_PROCESS_NSPID, pid, pid);

  /* The first word of its command line is its name. */
  do
    part = (WeftProtoField){ 0 };
  while (weft_proto_take (&process, &part) && part.number != PB_TREE_PROCESS_CMDLINE);
  list_task (self, pid, pid,
             is_generic && part.bytes.length > 0 ? weft_text_split (&part.bytes, ' ') : part.bytes,
             TRUE);
}

void
weft_perfetto_take_process_tree (WeftPerfettoReader *self, WeftText message)
{
  WeftProtoField entry, fields[PB_TREE_THREAD_TGID + 1];

  while (weft_proto_take (&message, &entry))
    if (entry.number == PB_TREE_PROCESS)
      take_process (self, entry.bytes, FALSE);
    else if (entry.number == PB_TREE_THREAD)
      {
        weft_proto_index (entry.bytes, fields, G_N_ELEMENTS (fields));
        list_task (self, fields[PB_TREE_THREAD_TID].value, fields[PB_TREE_THREAD_TGID].value,
                   fields[PB_TREE_THREAD_NAME].bytes, FALSE);
        take_own_id (self, entry.bytes, PB_TREE_THREAD_NSTID, fields[PB_TREE_THREAD_TID].value,
                     fields[PB_TREE_THREAD_TGID].value);
      }
}

void
weft_perfetto_take_generic_tree (WeftPerfettoReader *self, WeftText message)
{
  WeftProtoField entry, fields[PB_GENERIC_THREAD_IS_IDLE + 1];

  while (weft_proto_take (&message, &entry))
    if (entry.number == PB_TREE_PROCESS)
      take_process (self, entry.bytes, TRUE);
    else if (entry.number == PB_TREE_THREAD)
      {
        weft_proto_index (entry.bytes, fields, G_N_ELEMENTS (fields));
        list_task (self, fields[PB_GENERIC_THREAD_TID].value, fields[PB_GENERIC_THREAD_PID].value,
                   fields[PB_GENERIC_THREAD_COMM].bytes, FALSE);
        if (fields[PB_GENERIC_THREAD_IS_IDLE].value != 0)
          g_hash_table_add (self->idle_tids,
                            GSIZE_TO_POINTER (fields[PB_GENERIC_THREAD_TID].value));
      }
}
