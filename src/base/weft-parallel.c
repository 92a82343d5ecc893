/* SPDX-License-Identifier: MIT */

#include "base/weft-parallel.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct
{
  atomic_uint next;
  guint n;
  void (*func) (guint index, gpointer data);
  gpointer data;
} Work;

static gpointer
work (gpointer data)
{
  Work *self = data;

  for (guint index; (index = atomic_fetch_add (&self->next, 1)) < self->n;)
    self->func (index, self->data);
  return NULL;
}

void
weft_parallel_for (guint n, void (*func) (guint index, gpointer data), gpointer data)
{
  guint n_threads = MIN (n, g_get_num_processors ()), n_helpers = 0;
  g_autofree pthread_t *helpers = g_new (pthread_t, n_threads);
  Work self = { 0, n, func, data };

  g_return_if_fail (func != NULL);

  while (n_helpers + 1 < n_threads && pthread_create (&helpers[n_helpers], NULL, work, &self) == 0)
    n_helpers++;
  work (&self);
  while (n_helpers > 0)
    pthread_join (helpers[--n_helpers], NULL);
}
