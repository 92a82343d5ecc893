/* SPDX-License-Identifier: MIT */

#include "formats/weft-batch.h"

#define FIRST_CAPACITY 256

void
weft_batch_init (WeftBatch *self)
{
  *self = (WeftBatch){ .problems = g_array_new (FALSE, FALSE, sizeof (WeftProblem)) };
}

void
weft_batch_clear (WeftBatch *self)
{
  if (self->scratch != NULL)
    self->scratch_free (self->scratch);
  g_array_unref (self->problems);
  g_free (self->records);
}

void
weft_batch_reset (WeftBatch *self)
{
  self->n_records = 0;
  self->n_cpus = 0;
  g_array_set_size (self->problems, 0);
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
