/* SPDX-License-Identifier: MIT */

/* Which marks are a task's, and the task's own stack of slices. */

#include "domains/ffrt/weft-ffrt-decoder.h"
#include "import/decode/weft-call-stack.h"

typedef enum
{
  BEGIN_SLICE,
  BEGIN_SILENT, /* written by the runtime; its end mark is ignored */
  BEGIN_REASON, /* likewise, and the recovered text moves that end */
} Begin;

static guint
hash_key (gconstpointer key)
{
  return weft_text_hash ((WeftText){ key, sizeof (WeftTaskKey) });
}

static gboolean
keys_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (WeftTaskKey)) == 0;
}

static void
task_free (gpointer data)
{
  g_clear_pointer (&((WeftLiveTask *) data)->begins, g_byte_array_unref);
  g_free (data);
}

static void
worker_free (gpointer data)
{
  if (data != NULL)
    g_array_unref (((WeftLiveWorker *) data)->held);
  g_free (data);
}

/* The state stays zeroed until a mark looks like one of FFRT's. */
static void
start (WeftFfrt *self, WeftScope *scope)
{

  *self = (WeftFfrt){ g_hash_table_new_full (hash_key, keys_equal, task_free, NULL),
                      g_hash_table_new_full (hash_key, keys_equal, g_free, NULL),
                      g_ptr_array_new_with_free_func (worker_free), g_hash_table_new (NULL, NULL) };
  weft_scope_listen (scope, WEFT_RECORD_SWITCH, weft_ffrt_follow_switch, self);
}

static void
clear (gpointer state)
{
  WeftFfrt *self = state;

  if (self->tasks == NULL)
    return;
  g_hash_table_unref (self->tasks);
  g_hash_table_unref (self->labels);
  g_ptr_array_unref (self->workers);
  g_hash_table_unref (self->recovered);
}

static void
note_begin (WeftLiveTask *task, Begin begin)
{
  if (task->begins == NULL)
    task->begins = g_byte_array_new ();
  g_byte_array_append (task->begins, (const guint8[]){ begin }, 1);
}

static void
begin_slice (WeftLiveTask *task, WeftScope *scope, const WeftHeldBegin *begin)
{
  note_begin (task, BEGIN_SLICE);
  weft_call_stack_push (task->thread, scope, (WeftRange){ begin->time, G_MAXINT64 }, begin->label);
}

void
weft_worker_release_begins (WeftLiveWorker *self, WeftScope *scope)
{
  for (guint i = 0; i < self->held->len; i++)
    begin_slice (self->task, scope, &g_array_index (self->held, WeftHeldBegin, i));
  g_array_set_size (self->held, 0);
  if (self->phase == WEFT_WORKER_ENTERING)
    self->phase = WEFT_WORKER_INSIDE;
}

static void
take_begin (WeftLiveWorker *worker, WeftScope *scope, const WeftMark *mark)
{
  WeftHeldBegin begin = { scope->record->time, scope->event, weft_label_mark (scope->trace, mark) };

  if (worker->held->len == WEFT_MAX_DEPTH)
    weft_worker_release_begins (worker, scope);
  if (worker->phase == WEFT_WORKER_ENTERING)
    g_array_append_val (worker->held, begin);
  else
    begin_slice (worker->task, scope, &begin);
}

static void
take_end (WeftLiveWorker *worker, WeftScope *scope, gboolean is_exact)
{
  WeftLiveTask *task = worker->task;
  Begin begin;

  if (worker->phase == WEFT_WORKER_LEAVING)
    {
      weft_ffrt_note_role (scope, scope->event, WEFT_TASK_ROLE_IGNORED, task);
      return;
    }
  if (task->begins == NULL || task->begins->len == 0)
    return;

  begin = task->begins->data[task->begins->len - 1];
  g_byte_array_set_size (task->begins, task->begins->len - 1);
  if (begin == BEGIN_SLICE)
    weft_call_stack_pop (task->thread, scope->trace, scope->record->time, is_exact);
  else if (begin == BEGIN_REASON)
    weft_ffrt_note_role (scope, scope->event, WEFT_TASK_ROLE_IGNORED, task);
}

/* Around a fence the runtime ends a task's slices and begins them again. They stay whole here. */
static void
take_fence (WeftLiveWorker *worker, WeftScope *scope)
{
  for (guint i = 0; i < worker->held->len; i++)
    weft_ffrt_note_role (scope, g_array_index (worker->held, WeftHeldBegin, i).event,
                         WEFT_TASK_ROLE_IGNORED, worker->task);
  g_array_set_size (worker->held, 0);
  weft_ffrt_note_role (scope, scope->event, WEFT_TASK_ROLE_IGNORED, worker->task);
  worker->phase = worker->phase >= WEFT_WORKER_BLOCKING ? WEFT_WORKER_LEAVING : WEFT_WORKER_INSIDE;
}

static gboolean
take_in_run (WeftLiveWorker *worker, WeftScope *scope, const WeftMark *mark,
             const WeftFfrtMark *meaning, gboolean is_exact)
{
  gboolean is_own_reason =
      meaning->kind == WEFT_FFRT_REASON && meaning->gid == worker->task->key.gid;

  if (meaning->kind == WEFT_FFRT_FENCE)
    take_fence (worker, scope);
  else if (mark->letter == 'B' && meaning->kind == WEFT_FFRT_NONE)
    take_begin (worker, scope, mark);
  else
    weft_worker_release_begins (worker, scope);

  if (meaning->kind == WEFT_FFRT_RUN || meaning->kind == WEFT_FFRT_JOB)
    return FALSE;

  if (mark->letter == 'E')
    take_end (worker, scope, is_exact);
  else if (mark->letter == 'B' && meaning->kind != WEFT_FFRT_NONE)
    note_begin (worker->task, is_own_reason ? BEGIN_REASON : BEGIN_SILENT);

  if (is_own_reason)
    {
      worker->phase = WEFT_WORKER_BLOCKING;
      weft_ffrt_note_role (scope, scope->event, WEFT_TASK_ROLE_REASON, worker->task);
    }
  return mark->letter == 'B' || mark->letter == 'E';
}

static gboolean
interpret (WeftFfrt *self, WeftScope *scope, const WeftMark *mark, gboolean is_exact)
{
  WeftLiveWorker *worker = weft_ffrt_find_worker (self, scope->writer);
  WeftFfrtMark meaning = weft_ffrt_mark_parse (mark);
  gboolean taken = worker != NULL && worker->task != NULL
                   && take_in_run (worker, scope, mark, &meaning, is_exact);
  gint64 pid = meaning.kind != WEFT_FFRT_NONE ? weft_text_to_number (mark->pid) : 0;

  if (pid > 0 && pid <= G_MAXINT32)
    weft_ffrt_apply (self, scope, &meaning,
                     weft_thread_table_ensure_process (&scope->threads, (gint32) pid));
  return taken;
}

WeftLiveThread *
weft_ffrt_get_actor (WeftFfrt *self, WeftLiveThread *thread)
{
  const WeftLiveWorker *worker = weft_ffrt_find_worker (self, thread);

  return worker != NULL && worker->task != NULL ? worker->task->thread : thread;
}

/* The kernel writes these for a text that was paged out. OpenHarmony's tools take it for an end. */
static gboolean
is_faulted_end (const WeftScope *scope)
{
  WeftText text = scope->record->mark.text;

  return (weft_text_is (text, "<faulted>") || weft_text_is (text, "?"))
         && weft_trace_process_has_tasks (scope->trace, scope->writer->stored->process);
}

static gboolean
take_mark (gpointer state, WeftScope *scope, WeftMarkOffer *offer)
{
  WeftFfrt *self = state;

  if (self->tasks == NULL)
    {
      if (!weft_mark_may_be_ffrt (&offer->mark)
          || weft_ffrt_mark_parse (&offer->mark).kind == WEFT_FFRT_NONE)
        return FALSE;
      start (self, scope);
    }
  if (is_faulted_end (scope))
    {
      offer->mark = (WeftMark){ 'E' };
      offer->is_exact = FALSE;
      weft_scope_report (scope, WEFT_PROBLEM_FAULTED_MARK, NULL);
    }
  if (interpret (self, scope, &offer->mark, offer->is_exact))
    return TRUE;

  offer->actor = weft_ffrt_get_actor (self, scope->writer);
  return FALSE;
}

/* Newer runtimes give a label only with the first run, so until the end one may yet come. */
static void
join_unlabelled_cb (gpointer key, gpointer value, gpointer self)
{
  WeftLiveTask *task = key;

  if (!task->thread->named && !task->stored->is_job)
    weft_ffrt_join_label (self, task, 0);
}

static void
finish (gpointer state, WeftScope *scope)
{
  WeftFfrt *self = state;

  if (self->tasks == NULL)
    return;
  for (guint i = 0; i < self->workers->len; i++)
    if (self->workers->pdata[i] != NULL)
      weft_worker_release_begins (self->workers->pdata[i], scope);
  g_hash_table_foreach (self->tasks, join_unlabelled_cb, self);
  weft_count_tasks (scope);
}

const WeftDecoder weft_ffrt_decoder = {
  .state_size = sizeof (WeftFfrt),
  .clear = clear,
  .take_mark = take_mark,
  .finish = finish,
};
