/* SPDX-License-Identifier: MIT */

/* Formats lines of ftrace text, so that no string from a trace can break their syntax.
 *
 * For the thread that runs the export. Arguments are borrowed. */

#pragma once

#include "export/weft-kernel-lines.h"

/* What stands before an event's name. */
typedef struct
{
  const char *comm; /* may be NULL */
  gint64 tid;
  gint64 pid; /* 0 or less if it is not known */
  guint cpu;
  WeftContext context;
  gint64 time;
  WeftClock clock;
  gboolean for_chrome;
} WeftFtracePrefix;

WeftFtracePrefix weft_ftrace_prefix (const WeftTrace *trace, const WeftKernelLine *line);

/* Ends with the space after the event's name. */
void weft_append_ftrace_prefix (GString *out, const WeftFtracePrefix *prefix, const char *event);

/* Appends nothing if `lost` is 0. */
void weft_append_ftrace_loss (GString *out, guint cpu, guint32 lost);
/* With any notice of a loss before it, and its line end. */
void weft_append_ftrace_line (GString *out, const WeftFtracePrefix *prefix,
                              const WeftKernelLine *line);

void weft_append_ftrace_header (GString *out, const WeftTrace *trace);

/* A thread's name, which may be NULL. As one word, it has neither a space nor "=". */
void weft_append_comm (GString *out, const char *name, gboolean as_one_word);

/* Control characters become spaces. */
void weft_append_one_line (GString *out, WeftText text);

/* Sets a thread's "comm", "pid" and "prio". With `for_chrome`, as strict readers need them. */
void weft_set_task_fields (WeftFieldList *fields, const char *prefix, const char *comm, gint64 pid,
                           int priority, gboolean for_chrome);

void weft_set_idle_fields (WeftFieldList *fields, const char *prefix, const WeftTrace *trace,
                           guint cpu);
