/* SPDX-License-Identifier: MIT */

/* One recording, from making its instance to removing it. What fails has sent its error. */

#pragma once

#include "record/helper/weft-sampler.h"

#include <stdbool.h>
#include <tracefs.h>

typedef struct
{
  char name[64];
  struct tracefs_instance *instance;
  int keeper; /* `free_buffer`: tracing stops when it is closed, also by a kill */
  int n_cpus;
  int *raws; /* by CPU; -1 for one that has no buffer */
  int page_size;
  long long buffer_kb;
  bool has_marks, has_stacks;
  WeftSampler sampler;
  long long lost_marks_before, lost_marks;
} WeftTracer;

/* Clear it afterwards, also if this fails. */
bool weft_tracer_init (WeftTracer *self);
void weft_tracer_clear (WeftTracer *self);

void weft_tracer_add_event (WeftTracer *self, const char *event);
void weft_tracer_add_stacks (WeftTracer *self);
bool weft_tracer_start (WeftTracer *self);
void weft_tracer_stop (WeftTracer *self);

/* With `all`, also the pages that are not full. */
void weft_tracer_send_events (WeftTracer *self, bool all);
/* Also sends the marks. */
void weft_tracer_send_tick (WeftTracer *self, bool all);
void weft_tracer_send_names (void);
