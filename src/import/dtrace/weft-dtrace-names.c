/* SPDX-License-Identifier: MIT */

#include "import/dtrace/weft-dtrace-names.h"

#include "base/weft-number.h"
#include "model/weft-lane.h"

/* More names than this would make a process's title unreadable. */
#define MAX_NAMES 16

typedef struct
{
  gint32 tid;
  gint32 pid; /* negative until a record shows it */
  WeftText name;
  gboolean is_idle; /* as its latest switch had it */
  gboolean was_switched;
} Thread;

typedef struct
{
  const Thread *thread;
  const char *name;
} NameChange;

struct _WeftDtraceNames
{
  GHashTable *threads;
  Thread *recent[256];
  GArray *name_changes; /* each time that a thread had a new name */
  GStringChunk *texts;
};

WeftDtraceNames *
weft_dtrace_names_new (void)
{
  WeftDtraceNames *self = g_new0 (WeftDtraceNames, 1);

  self->threads = g_hash_table_new_full (g_int_hash, g_int_equal, g_free, NULL);
  self->name_changes = g_array_new (FALSE, FALSE, sizeof (NameChange));
  self->texts = g_string_chunk_new (1024);
  return self;
}

void
weft_dtrace_names_free (WeftDtraceNames *self)
{
  g_hash_table_unref (self->threads);
  g_array_unref (self->name_changes);
  g_string_chunk_free (self->texts);
  g_free (self);
}

/* NULL for no thread. */
static inline Thread *
update_thread (WeftDtraceNames *self, gint64 tid, gint64 pid, WeftText name)
{
  Thread **recent = &self->recent[(guint64) tid % G_N_ELEMENTS (self->recent)];
  Thread fresh = { (gint32) tid, -1 };

  if (tid <= 0)
    return NULL;
  if ((*recent == NULL || (*recent)->tid != tid)
      && (*recent = g_hash_table_lookup (self->threads, &fresh)) == NULL)
    g_hash_table_add (self->threads, *recent = g_memdup2 (&fresh, sizeof fresh));

  if ((*recent)->pid < 0)
    (*recent)->pid = (gint32) pid;
  if (name.data != NULL && !weft_text_equal (name, (*recent)->name))
    {
      g_autofree char *copy = g_strndup (name.data, name.length);

      (*recent)->name = weft_text_of (g_string_chunk_insert_const (self->texts, copy));
      g_array_append_vals (self->name_changes, &(NameChange){ *recent, (*recent)->name.data }, 1);
    }
  return *recent;
}

/* Gives the tid that the decoders are to see. */
static inline gint64
update_switched_thread (WeftDtraceNames *self, gint64 tid, gint64 priority, WeftText name)
{
  Thread *thread = update_thread (self, tid, -1, name);

  if (thread == NULL)
    return 0;
  thread->was_switched = TRUE;
  thread->is_idle = priority == 0 && weft_text_is (name, "kernel_task");
  return thread->is_idle ? 0 : tid;
}

static gboolean
needs_thread (const WeftRecord *record)
{
  return record->kind == WEFT_RECORD_PROGRAM && record->program.owner_type == WEFT_OWNER_THREAD
         && record->program.phase != WEFT_PHASE_VSYNC;
}

void
weft_dtrace_names_learn (WeftDtraceNames *self, WeftRecord *record)
{
  const Thread *writer;

  if (record->kind == WEFT_RECORD_SWITCH)
    {
      record->sched_switch.prev_pid =
          update_switched_thread (self, record->sched_switch.prev_pid,
                                  record->sched_switch.prev_prio, record->sched_switch.prev_comm);
      record->sched_switch.next_pid =
          update_switched_thread (self, record->sched_switch.next_pid,
                                  record->sched_switch.next_prio, record->sched_switch.next_comm);
      record->tid = (gint32) record->sched_switch.prev_pid;
      return;
    }

  /* What an interrupt does carries the ids of the thread that it landed on, which may be idle. A
   * kernel thread that no switch has shown yet gets no row for being interrupted. */
  writer = update_thread (self, record->tid, record->pid, record->comm);
  if (writer != NULL && writer->is_idle && !needs_thread (record))
    record->tid = 0;
  else if (writer != NULL && !writer->was_switched && record->pid == 0
           && record->kind == WEFT_RECORD_PROGRAM && record->cpu != WEFT_NO_CPU)
    record->tid = -1;
  if (record->kind == WEFT_RECORD_SIGNAL)
    update_thread (self, record->task.pid, record->task.process, record->task.comm);
}

static void
list_thread_cb (gpointer key, gpointer value, gpointer batch)
{
  const Thread *thread = key;

  if (thread->pid >= 0)
    g_array_append_vals (((WeftBatch *) batch)->tasks,
                         &(WeftListedThread){ thread->tid, thread->pid }, 1);
}

void
weft_dtrace_names_list (WeftDtraceNames *self, WeftBatch *batch)
{
  g_autoptr (GHashTable) histories =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  GHashTableIter iter;
  gpointer pid, names;

  g_return_if_fail (self != NULL);
  g_return_if_fail (batch != NULL);

  g_hash_table_foreach (self->threads, list_thread_cb, batch);

  for (guint i = 0; i < self->name_changes->len; i++)
    {
      const NameChange *sighting = &g_array_index (self->name_changes, NameChange, i);

      pid = GINT_TO_POINTER (sighting->thread->pid);
      if (sighting->thread->pid < 0)
        continue;
      if ((names = g_hash_table_lookup (histories, pid)) == NULL)
        g_hash_table_insert (histories, pid,
                             names = g_ptr_array_new_null_terminated (1, NULL, TRUE));
      if (((GPtrArray *) names)->len < MAX_NAMES && !g_ptr_array_find (names, sighting->name, NULL))
        g_ptr_array_add (names, (gpointer) sighting->name);
    }

  for (g_hash_table_iter_init (&iter, histories); g_hash_table_iter_next (&iter, &pid, &names);)
    {
      g_autofree char *history = g_strjoinv ("->", (char **) ((GPtrArray *) names)->pdata);

      g_array_append_vals (
          batch->tasks,
          &(WeftListedThread){ 0, GPOINTER_TO_INT (pid),
                               weft_text_of (g_string_chunk_insert (self->texts, history)), TRUE },
          1);
    }
}
