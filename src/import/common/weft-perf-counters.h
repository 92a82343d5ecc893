/* SPDX-License-Identifier: MIT */

/* The kernel's generic perf events. Each recorder has its own spelling of them, and Weft uses
 * perf's for all, so that any two profiles can be compared. Any thread. */

#pragma once

#include <glib.h>
#include <linux/perf_event.h>

/* As in a perf_event_attr. */
typedef struct
{
  guint32 type;
  guint64 config;
} WeftPerfCounter;

/* NULL if it is not generic. */
const char *weft_perf_counter_get_name (WeftPerfCounter counter);
