/* SPDX-License-Identifier: MIT */

#include "import/weft-batch.h"

#define FIRST_CAPACITY 256

void
weft_batch_init (WeftBatch *self)
{
  *self = (WeftBatch){ .problems = g_array_new (FALSE, FALSE, sizeof (WeftProblem)),
                       .lost_tails = g_array_new (FALSE, FALSE, sizeof (WeftLostTail)),
                       .wide_losses = g_array_new (FALSE, FALSE, sizeof (WeftWideLoss)),
                       .tasks = g_array_new (FALSE, FALSE, sizeof (WeftListedThread)),
                       .call_means = g_array_new (FALSE, FALSE, sizeof (WeftListedCall)) };
}

void
weft_batch_clear (WeftBatch *self)
{
  if (self->scratch != NULL)
    self->scratch_free (self->scratch);
  g_array_unref (self->problems);
  g_array_unref (self->lost_tails);
  g_array_unref (self->wide_losses);
  g_array_unref (self->tasks);
  g_array_unref (self->call_means);
  g_free (self->records);
}

void
weft_batch_reset (WeftBatch *self)
{
  if (self->scratch_reset != NULL)
    self->scratch_reset (self->scratch);
  self->n_records = 0;
  self->n_cpus = 0;
  self->description = (WeftText){ 0 };
  g_array_set_size (self->problems, 0);
  g_array_set_size (self->lost_tails, 0);
  g_array_set_size (self->wide_losses, 0);
  g_array_set_size (self->tasks, 0);
  g_array_set_size (self->call_means, 0);
}

void
weft_batch_lose_tail (WeftBatch *self, guint cpu, guint instance)
{
  g_array_append_vals (self->lost_tails, &(WeftLostTail){ cpu, instance }, 1);
}

void
weft_batch_widen_loss (WeftBatch *self, guint cpu, gint64 since)
{
  g_array_append_vals (self->wide_losses, &(WeftWideLoss){ cpu, since }, 1);
}

void
weft_batch_grow (WeftBatch *self)
{
  self->capacity = MAX (self->capacity * 2, FIRST_CAPACITY);
  self->records = g_renew (WeftRecord, self->records, self->capacity);
}

void
weft_batch_add_problem (WeftBatch *self, WeftProblem problem)
{
  g_array_append_val (self->problems, problem);
}
