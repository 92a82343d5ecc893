/* SPDX-License-Identifier: MIT */

/* The columns of a line of text that is an event. Its texts point into the line. */

#pragma once

#include "base/weft-time.h"
#include "model/weft-event-flags.h"
#include "model/weft-record.h"

typedef struct
{
  WeftText instance;
  WeftText comm;
  gint32 tid;
  gint32 pid;
  gint64 cpu; /* may be WEFT_NO_CPU in perf's text */
  WeftContext context;
  gint64 time;
  WeftClock clock;
  const char
      *name_prefix; /* for a system call, which is not printed by its event's name; else NULL */
  WeftText name;
  WeftText payload;
  const char *flags; /* where they start, or NULL */
  gboolean is_perf_record;
  gboolean is_sample;
  gint64 period; /* of a sample, or WEFT_UNKNOWN */
} WeftEventLine;

static inline const char *
weft_skip_blanks (const char *p, const char *end)
{
  return weft_scan_bytes (p, end, TRUE, ' ', '\t', '\t');
}

/* Returns where the flags end, or NULL. They have 3 to 7 characters, and real-time kernels insert
 * one before the context's. */
static inline const char *
weft_event_line_scan_flags (const char *start, const char *end, WeftEventLine *line)
{
  const char *p = start;

  line->context = WEFT_CONTEXT_TASK;
  for (; p < end && *p != ' ' && *p != '\t'; p++)
    if (p - start < 2)
      continue;
    else if ((*p | 0x20) == 'h' || (*p | 0x20) == 'z')
      line->context = WEFT_CONTEXT_IRQ;
    else if (*p == 's')
      line->context = WEFT_CONTEXT_SOFTIRQ;
  line->flags = p - start >= 3 && p - start <= WEFT_MAX_FLAGS ? start : NULL;
  return line->flags != NULL ? p : NULL;
}
