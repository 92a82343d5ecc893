/* SPDX-License-Identifier: MIT */

/* Writes a made-up trace step by step. Times are microseconds after 1 s, and each CPU's steps are
 * given in order. */

#pragma once

#include "analysis/incidents/weft-incidents.h"

#define WEFT_SCRIPT_CPUS 8
#define WEFT_SCRIPT_TIDS 64

typedef struct
{
  GString *text;
  const char *names[WEFT_SCRIPT_TIDS];
  int priorities[WEFT_SCRIPT_TIDS];
  int running[WEFT_SCRIPT_CPUS];
} WeftScript;

WeftScript *weft_script_new (void);
void weft_script_free (WeftScript *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftScript, weft_script_free)

/* `priority` is the kernel's: 120 is nice 0, and 29 is RT 70. */
void weft_script_name (WeftScript *self, int tid, const char *name, int priority);
/* The thread that has the CPU writes it. */
void weft_script_write (WeftScript *self, int cpu, int time, const char *format, ...)
    G_GNUC_PRINTF (4, 5);
void weft_script_switch (WeftScript *self, int cpu, int time, const char *state, int next);
void weft_script_wake (WeftScript *self, int cpu, int time, int tid);
void weft_script_wake_by_interrupt (WeftScript *self, int cpu, int time, int tid);
void weft_script_wake_by_network (WeftScript *self, int cpu, int time, int tid);
WeftTrace *weft_script_load (const WeftScript *self);

WeftIncidents *weft_test_find_incidents (WeftTrace *trace);
/* Like "stall critical scp unknown - 1": the kind, severity, victim, cause, culprit and count of
 * each, parted by "; ". The summary of the first must match the glob, unless that is NULL. */
void weft_assert_incidents (WeftTrace *trace, const char *expected, const char *summary);
void weft_script_assert_incidents (const WeftScript *self, const char *expected,
                                   const char *summary);
