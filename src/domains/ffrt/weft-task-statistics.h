/* SPDX-License-Identifier: MIT */

/* What became of one FFRT task.
 *
 * Any thread. Arguments are borrowed. The caller frees what "dup" functions return; other
 * strings are borrowed. */

#pragma once

#include "model/weft-task.h"

typedef enum
{
  WEFT_FATE_FINISHED,
  WEFT_FATE_NEVER_READY,
  WEFT_FATE_NEVER_RAN,
  WEFT_FATE_NEVER_FINISHED,
} WeftTaskFate;

typedef struct
{
  gint64 on_cpu;
  gint64 execution; /* its runs, with the time that their workers were off the CPU */
  gint64 wait;      /* from each block mark to the next run */
  gint64 longest_ready;
  WeftSpan longest_ready_span; /* if that is more than 0 */

  /* Each is WEFT_UNKNOWN if one of its two marks is missing. */
  gint64 submit_to_ready;
  gint64 ready_to_run;
  gint64 run_to_finish;
  gboolean lost_mark; /* one is missing though a later one is there */
} WeftTaskStatistics;

/* `workers` may be NULL. It gets each WeftThreadId that ran the task, once. */
WeftTaskStatistics weft_task_measure (const WeftTrace *trace, WeftThreadId task, GArray *workers);

WeftTaskFate weft_task_get_fate (const WeftTrace *trace, WeftThreadId task);

/* The word in tables, and the translated one for people. */
const char *weft_task_fate_get_name (WeftTaskFate fate);
const char *weft_task_fate_get_title (WeftTaskFate fate);
