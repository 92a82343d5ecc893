/* SPDX-License-Identifier: MIT */

/* The first phase of decoding: what depends on one CPU alone. It builds the CPU's interrupts, and
 * tells which events the second phase, which has all CPUs in order, must see.
 *
 * Different CPUs may be decoded on different threads at once. */

#pragma once

#include "model/weft-trace-private.h"
#include <stdbool.h>

typedef struct _WeftCpuDecoding WeftCpuDecoding;

typedef enum
{
  /* It says nothing of any thread, but that the one which wrote the CPU's last event runs on. With
   * no other flag, the second phase can do without it. */
  WEFT_CPU_IS_LOCAL = 1 << 0,

  WEFT_CPU_IS_COPY = 1 << 1,  /* another buffer has this kind of event too, and is believed */
  WEFT_CPU_IS_BLIND = 1 << 2, /* another buffer has the CPU's switches */
  WEFT_CPU_BEGINS_LANE = 1 << 3,
  WEFT_CPU_NESTS_TOO_DEEPLY = 1 << 4,
  WEFT_CPU_HAS_TOO_MANY_NAMES = 1 << 5,
  /* It may be the first of its type, or have a stack or a loss. */
  WEFT_CPU_IS_UNUSUAL = 1 << 6,
} WeftCpuFlags;

/* What the first phase tells the second about one record. */
typedef struct
{
  gint64 local_until; /* the time of the CPU's last local event so far, or 0 */

  /* Of the innermost interrupt under way. The context is unknown if there is none. */
  WeftString cause;
  guint8 context;
  bool is_flagged; /* the flags of its entry showed an interrupt, so they can be believed */

  guint8 flags; /* WeftCpuFlags */

  /* Where the CPUs are merged afterwards */
  guint32 position;    /* among all the events of its batch */
  WeftThreadId writer; /* set by the second phase */
} WeftCpuNote;

WeftCpuDecoding *weft_cpu_decoding_new (WeftTrace *trace);
void weft_cpu_decoding_free (WeftCpuDecoding *self);

/* Takes a kernel's records of one CPU, in the order of their times, and fills a note for each. */
void weft_cpu_decoding_feed (WeftCpuDecoding *self, const WeftRecord *records, gsize n_records,
                             WeftCpuNote *notes);

/* The same for a record that stands for the lost end of a CPU's events. */
void weft_cpu_decoding_lose_tail (WeftCpuDecoding *self, const WeftRecord *record,
                                  WeftCpuNote *note);

/* The lane that a record began, if its flags say so. It is still to be listed, and
 * `depth` is how many lanes of interrupts the CPU has that are. */
WeftStoredLane *weft_cpu_decoding_get_new_lane (const WeftCpuDecoding *self,
                                                const WeftRecord *record, guint depth);
