/* SPDX-License-Identifier: MIT */

#include "document/weft-refresher.h"

#include "base/weft-cancel.h"
#include "base/weft-handover.h"

typedef struct
{
  const WeftRefresherFuncs *funcs;
  gpointer job;
} Work;

void
weft_refresher_init (WeftRefresher *self, const WeftRefresherFuncs *funcs, gpointer owner)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (funcs != NULL && funcs->prepare != NULL && funcs->work != NULL);
  g_return_if_fail (funcs->apply != NULL && funcs->free_job != NULL);

  *self = (WeftRefresher){ .funcs = funcs, .owner = owner };
}

static void
work_free (gpointer data)
{
  Work *work = data;

  weft_handover ();
  work->funcs->free_job (work->job);
  weft_handover ();
  g_free (work);
}

static void
work_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Work *work = data;
  WEFT_CANCEL_SCOPE (cancellable);

  weft_handover ();
  work->funcs->work (work->job, cancellable);
  weft_handover ();
  g_task_return_boolean (task, TRUE);
}

/* The task has no source object, because the last reference might be dropped on the worker
 * thread, which is not allowed for a widget. */
static void
done_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  const Work *work = g_task_get_task_data (G_TASK (result));
  WeftRefresher *self = data;
  gboolean outdated;

  weft_handover ();
  /* Once cancelled, `self` may be gone. */
  if (!g_task_propagate_boolean (G_TASK (result), NULL))
    return;

  g_assert (self->running == g_task_get_cancellable (G_TASK (result)));
  g_clear_object (&self->running);
  outdated = self->asked_again;
  self->funcs->apply (self->owner, work->job, outdated);
  weft_handover ();
  if (outdated)
    weft_refresher_queue (self);
}

void
weft_refresher_queue (WeftRefresher *self)
{
  g_autoptr (GTask) task = NULL;
  Work work;

  g_return_if_fail (self->funcs != NULL);

  work = (Work){ self->funcs, NULL };
  self->asked_again = self->running != NULL;
  if (self->asked_again || (work.job = self->funcs->prepare (self->owner)) == NULL)
    return;

  self->running = g_cancellable_new ();
  task = g_task_new (NULL, self->running, done_cb, self);
  g_task_set_source_tag (task, weft_refresher_queue);
  g_task_set_task_data (task, g_memdup2 (&work, sizeof work), work_free);
  weft_handover ();
  g_task_run_in_thread (task, work_thread);
}

void
weft_refresher_stop (WeftRefresher *self)
{
  g_cancellable_cancel (self->running);
  g_clear_object (&self->running);
  self->asked_again = FALSE;
}
