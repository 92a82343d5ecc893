/* SPDX-License-Identifier: MIT */

/* A stack as perf records it. */

#pragma once

#include "base/weft-text.h"

/* A marker says whose the next addresses are. The first after it is no return address. */
#define WEFT_CHAIN_FIRST_MARKER ((guint64) -4095)
#define WEFT_CHAIN_KERNEL ((guint64) -128)
#define WEFT_CHAIN_USER ((guint64) -512)
#define WEFT_CHAIN_USER_DEFERRED ((guint64) -640)

/* What `perf record --call-graph dwarf` keeps of a thread. */
typedef struct
{
  gboolean is_32_bit;
  guint64 mask;             /* which of perf's registers there are */
  const guint64 *registers; /* in the host's byte order */
  WeftText stack;           /* the bytes in use, from the stack pointer up */
} WeftUserState;

typedef struct
{
  gint32 pid;
  gboolean starts_in_kernel; /* until a marker says otherwise */
  /* Innermost first, in the host's byte order, with perf's context markers. */
  const guint64 *addresses;
  gsize n_addresses;
  const WeftUserState *user; /* may be NULL */
} WeftCallChain;
