/* SPDX-License-Identifier: MIT */

#include "cli/weft-terminal.h"

#include <glib-unix.h>
#include <signal.h>
#include <stdio.h>

struct _WeftMeter
{
  const char *label;
  const _Atomic int *permille;
  GAsyncQueue *stop;
  GThread *thread;
};

static gpointer
show (gpointer data)
{
  WeftMeter *self = data;

  for (guint64 wait = WEFT_PROGRESS_DELAY; g_async_queue_timeout_pop (self->stop, wait) == NULL;
       wait = WEFT_PROGRESS_INTERVAL)
    fprintf (stderr, WEFT_CLEAR_LINE "%s: %d %%", self->label, *self->permille / 10);
  fputs (WEFT_CLEAR_LINE, stderr);
  return NULL;
}

WeftMeter *
weft_meter_start (const char *label, const _Atomic int *permille)
{
  WeftMeter *self;

  g_return_val_if_fail (label != NULL, NULL);
  g_return_val_if_fail (permille != NULL, NULL);

  self = isatty (STDERR_FILENO)
             ? g_memdup2 (&(WeftMeter){ label, permille, g_async_queue_new () }, sizeof *self)
             : NULL;
  if (self != NULL)
    self->thread = g_thread_new ("meter", show, self);
  return self;
}

void
weft_meter_stop (WeftMeter *self)
{
  g_async_queue_push (self->stop, self);
  g_thread_join (self->thread);
  g_async_queue_unref (self->stop);
  g_free (self);
}

static gboolean
cancel_cb (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  return G_SOURCE_REMOVE;
}

static gpointer
wait_for_signal (gpointer context)
{
  for (;;)
    g_main_context_iteration (context, TRUE);
  return NULL;
}

gboolean
weft_signal_is_ignored (int number)
{
  struct sigaction action;

  return sigaction (number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void
weft_cancel_on_signals (GCancellable *cancellable)
{
  static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
  /* Not the default one, whose callbacks belong on the main thread. */
  GMainContext *context = g_main_context_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    {
      g_autoptr (GSource) source = NULL;

      if (weft_signal_is_ignored (signals[i]))
        continue;
      source = g_unix_signal_source_new (signals[i]);
      g_source_set_callback (source, cancel_cb, g_object_ref (cancellable), g_object_unref);
      g_source_attach (source, context);
    }
  /* A write past `ulimit -f` then fails instead of killing the process, so the temporary file is
   * deleted. */
  signal (SIGXFSZ, SIG_IGN);
  g_thread_unref (g_thread_new ("signals", wait_for_signal, context));
}
