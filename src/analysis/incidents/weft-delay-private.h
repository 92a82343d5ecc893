/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/incidents/weft-delay.h"

typedef struct
{
  const WeftTrace *trace;
  const WeftWhy *why;
  int victim_priority;

  /* What is known of the last wait for a CPU, which many steps may share */
  WeftSpan wait;
  int priority;
  const char *quota;
  WeftThreadId quota_user;
  gboolean had_idle_cpu;
  int had_server; /* -1 until it is needed */
} WeftDelaySorter;

/* For a step in which a thread was ready. */
void weft_delay_sorter_sort_cpu_wait (WeftDelaySorter *self, const WeftStep *step,
                                      WeftDelay *delay);
