/* SPDX-License-Identifier: MIT */

/* The columns of a line of text that is an event. Its texts point into the line. */

#pragma once

#include "base/weft-time.h"
#include "model/weft-record.h"

typedef struct
{
  WeftText instance;
  WeftText comm;
  gint32 tid;
  gint32 pid;
  gint64 cpu;
  WeftContext context;
  gint64 time;
  WeftClock clock;
  const char
      *name_prefix; /* for a system call, which is not printed by its event's name; else NULL */
  WeftText name;
  WeftText payload;
  gboolean has_blank_flags; /* they say that interrupts were on, and that none was under way */
  gboolean is_perf_record;
} WeftEventLine;
