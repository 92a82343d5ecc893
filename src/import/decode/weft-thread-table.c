/* SPDX-License-Identifier: MIT */

#include "import/decode/weft-thread-table.h"

#include "model/weft-kernel-threads.h"

#include <glib/gi18n.h>

static void
thread_free (gpointer data)
{
  g_clear_pointer (&((WeftLiveThread *) data)->calls, g_array_unref);
  g_free (data);
}

void
weft_thread_table_init (WeftThreadTable *self, WeftTrace *trace)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (trace != NULL);

  *self = (WeftThreadTable){ .trace = trace };
  self->by_large_tid = g_hash_table_new (NULL, NULL);
  self->processes = g_hash_table_new (NULL, NULL);
  self->threads = g_ptr_array_new_with_free_func (thread_free);
}

void
weft_thread_table_clear (WeftThreadTable *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->by_small_tid); i++)
    g_free (self->by_small_tid[i]);
  g_hash_table_unref (self->by_large_tid);
  g_hash_table_unref (self->processes);
  g_ptr_array_unref (self->threads);
}

static WeftLiveThread *
add_thread (WeftThreadTable *self, gint64 tid, gboolean is_task, WeftProcessId process)
{
  WeftLiveThread *thread;

  if (self->threads->len >= WEFT_MAX_THREADS)
    {
      weft_trace_add_problem (self->trace, &(WeftProblem){ .kind = WEFT_PROBLEM_LIMIT,
                                                           .detail = _ ("too many threads") });
      return NULL;
    }

  weft_trace_append (
      self->trace, threads, WeftThread,
      (WeftThread){ .tid = tid, .is_task = is_task, .process = process, .calls = WEFT_NO_LANE });
  thread = g_new0 (WeftLiveThread, 1);
  thread->id = self->threads->len;
  thread->stored = weft_trace_row (self->trace, threads, WeftThread, thread->id);
  self->trace->root->n_tids += !is_task;
  thread->comm_length = WEFT_COMM_SIZE + 1;
  thread->last_cpu = WEFT_NO_CPU;
  thread->has_process = process != WEFT_NO_PROCESS;
  g_ptr_array_add (self->threads, thread);
  return thread;
}

WeftLiveThread *
weft_thread_table_add_task (WeftThreadTable *self, WeftProcessId process, gint64 time)
{
  WeftLiveThread *task = add_thread (self, WEFT_UNKNOWN, TRUE, process);

  if (task != NULL)
    task->birth = time;
  return task;
}

WeftLiveThread *
weft_thread_table_add (WeftThreadTable *self, gint64 tid, gint64 time)
{
  WeftLiveThread *thread =
      tid > 0 && tid <= G_MAXINT32 ? add_thread (self, tid, FALSE, WEFT_NO_PROCESS) : NULL;

  /* perf prints an exiting thread's -1 without its sign. */
  if (tid > G_MAXINT32 && tid != G_MAXUINT32)
    weft_trace_add_problem (self->trace,
                            &(WeftProblem){ WEFT_PROBLEM_OUT_OF_RANGE, WEFT_WHERE_TIME, time });
  if (thread == NULL)
    return NULL;

  thread->tid = (gint32) tid;
  /* A reused tid means that its previous thread has exited. */
  if (weft_thread_table_find (self, tid) != NULL)
    thread->birth = time;

  if (tid < WEFT_SMALL_TIDS)
    {
      WeftLiveThread ***page = &self->by_small_tid[tid / WEFT_TIDS_PER_PAGE];

      if (*page == NULL)
        *page = g_new0 (WeftLiveThread *, WEFT_TIDS_PER_PAGE);
      (*page)[tid % WEFT_TIDS_PER_PAGE] = thread;
    }
  else
    g_hash_table_insert (self->by_large_tid, GINT_TO_POINTER (tid), thread);
  return thread;
}

void
weft_thread_table_rename (WeftThreadTable *self, WeftLiveThread *thread, gint64 time, WeftText name)
{
  WeftString string =
      weft_trace_intern (self->trace, (WeftText){ name.data, strnlen (name.data, name.length) });
  const WeftChange *last = weft_arena_at (&self->trace->arena, thread->stored->naming);

  /* The kernel prints this for a tid that it has forgotten. */
  if (weft_text_is (name, "<...>"))
    return;

  /* A name from a line's prefix is the tid's final name, so it is not kept in the history of
   * names. */
  if (!thread->named || last->value != string)
    weft_trace_rename_thread (self->trace, thread->stored,
                              thread->named && last->time >= 0 ? time : 0, string);
  thread->named = TRUE;
  thread->is_irq_thread =
      weft_comm_is_harmony_irq_thread (weft_trace_get_string (self->trace, string));
  thread->comm_length = MIN (name.length, WEFT_COMM_SIZE + 1);
  memcpy (thread->comm, name.data, MIN (name.length, WEFT_COMM_SIZE));
}

void
weft_thread_table_find_shared_names (WeftThreadTable *self)
{
  g_autoptr (GHashTable) first_by_name = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->threads->len; i++)
    {
      WeftThread *thread = ((WeftLiveThread *) self->threads->pdata[i])->stored, *first;
      /* Names are interned, so those that are alike have one address. */
      const char *name = weft_trace_get_thread_name (self->trace, i, WEFT_TIME_MAX);

      if (thread->is_task)
        continue;
      if ((first = g_hash_table_lookup (first_by_name, name)) != NULL)
        first->shares_name = thread->shares_name = TRUE;
      else
        g_hash_table_insert (first_by_name, (gpointer) name, thread);
    }
}

void
weft_thread_table_hint (WeftThreadTable *self, WeftLiveThread *thread, WeftText name, gint64 pid)
{
  if (!thread->named && name.data != NULL)
    {
      weft_trace_rename_thread (self->trace, thread->stored, -1,
                                weft_trace_intern (self->trace, name));
      thread->named = TRUE;
    }
  if (!thread->has_process && pid > 0 && pid <= G_MAXINT32)
    weft_thread_table_join_process (self, thread,
                                    weft_thread_table_ensure_process (self, (gint32) pid));
}

static WeftProcessId
add_process (WeftThreadTable *self, gint32 pid)
{
  WeftProcessId process = weft_trace_count_processes (self->trace);
  const WeftLiveThread *main_thread = weft_thread_table_find (self, pid);

  weft_trace_append (self->trace, processes, WeftProcess,
                     (WeftProcess){ pid, main_thread != NULL ? main_thread->id : WEFT_NO_THREAD });
  g_hash_table_insert (self->processes, GINT_TO_POINTER (pid), GUINT_TO_POINTER (process));
  return process;
}

WeftProcessId
weft_thread_table_ensure_process (WeftThreadTable *self, gint32 pid)
{
  gpointer process;

  if (g_hash_table_lookup_extended (self->processes, GINT_TO_POINTER (pid), NULL, &process))
    return GPOINTER_TO_UINT (process);
  return add_process (self, pid);
}

WeftProcessId
weft_thread_table_ensure_given_process (WeftThreadTable *self, WeftRecordProcess *process)
{
  if (process == NULL)
    return WEFT_NO_PROCESS;
  if (process->number != 0)
    return process->number - 1;

  if (process->pid >= 0 && process->pid <= G_MAXINT32)
    process->number = weft_thread_table_ensure_process (self, (gint32) process->pid) + 1;
  else
    {
      weft_trace_append (self->trace, processes, WeftProcess,
                         (WeftProcess){ process->pid, WEFT_NO_THREAD });
      process->number = weft_trace_count_processes (self->trace);
    }
  if (process->name != NULL)
    weft_trace_row (self->trace, processes, WeftProcess, process->number - 1)->name =
        weft_trace_intern (self->trace, weft_text_of (process->name));
  return process->number - 1;
}

/* It is the kernel's thread of that tid, unless that one is another process's. */
static WeftLiveThread *
add_given (WeftThreadTable *self, const WeftRecordWriter *writer, gint64 time)
{
  WeftProcessId process = weft_thread_table_ensure_given_process (self, writer->process);
  WeftLiveThread *thread = weft_thread_table_find (self, writer->tid);

  if (thread == NULL && writer->tid > 0 && writer->tid <= G_MAXINT32)
    thread = weft_thread_table_add (self, writer->tid, time);
  else if (thread == NULL
           || (thread->has_process && process != WEFT_NO_PROCESS
               && thread->stored->process != process))
    thread = add_thread (self, writer->tid, FALSE, WEFT_NO_PROCESS);
  if (thread == NULL)
    return NULL;

  if (process != WEFT_NO_PROCESS)
    weft_thread_table_join_process (self, thread, process);
  if (writer->name != NULL)
    weft_thread_table_hint (self, thread, weft_text_of (writer->name), 0);
  return thread;
}

WeftLiveThread *
weft_thread_table_ensure_given (WeftThreadTable *self, WeftRecordWriter *writer, gint64 time)
{
  WeftLiveThread *thread;

  if (writer == NULL || !writer->is_thread)
    return NULL;
  if (writer->number == 0 && (thread = add_given (self, writer, time)) != NULL)
    writer->number = thread->id + 1;
  return writer->number != 0 ? self->threads->pdata[writer->number - 1] : NULL;
}

void
weft_thread_table_start_process (WeftThreadTable *self, WeftLiveThread *thread)
{
  weft_thread_table_join_process (self, thread, add_process (self, thread->tid));
}

void
weft_thread_table_join_process (WeftThreadTable *self, WeftLiveThread *thread,
                                WeftProcessId process)
{
  WeftProcess *stored = weft_trace_row (self->trace, processes, WeftProcess, process);

  if (stored->pid == thread->stored->tid && stored->pid != WEFT_UNKNOWN)
    stored->main_thread = thread->id;
  thread->stored->process = process;
  thread->has_process = TRUE;
}

void
weft_live_thread_close_tracks (WeftLiveThread *self, WeftTrace *trace)
{
  self->open = NULL;
  weft_track_close (&trace->arena, &self->stored->states, &weft_thread_track_kind.parent);
  for (guint depth = 0; self->calls != NULL && depth < self->calls->len; depth++)
    {
      const WeftLaneWriter *lane = &g_array_index (self->calls, WeftCall, depth).lane;

      if (lane->open == NULL)
        weft_track_close (&trace->arena, &lane->stored->track, &weft_cpu_track_kind.parent);
    }
}
