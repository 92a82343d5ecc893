/* SPDX-License-Identifier: MIT */

/* Made-up ftrace text of a machine that schedules at random. */

#pragma once

#include <glib.h>

typedef struct
{
  guint n_cpus;
  guint n_threads;
  guint n_events;
  gboolean untidy; /* with losses, junk, stacks, blank lines and names that hold a line end */
  gboolean distinct_times; /* so that shuffled lines have only one right order */
} WeftSimulation;

char *weft_simulate (GRand *rand, WeftSimulation simulation);
