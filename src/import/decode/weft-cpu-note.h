/* SPDX-License-Identifier: MIT */

/* What the per-CPU phase of decoding finds out about a record, for the phase that merges CPUs. */

#pragma once

#include "model/weft-state.h"
#include "store/weft-string-pool.h"
#include <stdbool.h>

typedef enum
{
  /* The event only shows that the CPU's last writer is still running. With no other flag set, the
   * second phase can skip it. */
  WEFT_CPU_IS_LOCAL = 1 << 0,

  WEFT_CPU_IS_COPY = 1 << 1,  /* a duplicate: another buffer is used for this kind of event */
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
  bool is_flagged; /* its entry had the irq flags set, so flags are reliable */

  guint8 flags; /* WeftCpuFlags */

  /* Used only when per-CPU streams are merged */
  guint32 position;    /* among all the events of its batch */
  WeftThreadId writer; /* set by the second phase */
} WeftCpuNote;
