/* SPDX-License-Identifier: MIT */

/* Recomputes something on another thread. One job runs at a time; requests that come meanwhile are
 * merged into one more job. Main thread only. */

#pragma once

#include <gio/gio.h>

typedef struct
{
  /* On the main thread: copies what the work needs. NULL if there is nothing to do. */
  gpointer (*prepare) (gpointer owner);
  /* On another thread. It may not touch the owner. */
  void (*work) (gpointer job, GCancellable *cancellable);
  /* On the main thread again, unless the refresher was stopped. `outdated` if it was asked since.
   */
  void (*apply) (gpointer owner, gpointer job, gboolean outdated);
  GDestroyNotify free_job;
} WeftRefresherFuncs;

/* Lives inside its owner. */
typedef struct
{
  const WeftRefresherFuncs *funcs;
  gpointer owner;
  GCancellable *running;
  gboolean asked_again;
} WeftRefresher;

void weft_refresher_init (WeftRefresher *self, const WeftRefresherFuncs *funcs, gpointer owner);
void weft_refresher_queue (WeftRefresher *self);
/* Cancels the running job and drops its result. The owner calls this as it is disposed. */
void weft_refresher_stop (WeftRefresher *self);
