/* SPDX-License-Identifier: MIT */

/* Waits for locks: Android's monitors, the kernel's locks, and mutexes built on futexes. */

#pragma once

#include "import/decode/weft-decoder.h"
#include "model/weft-slice-table.h"

typedef enum
{
  WEFT_LOCK_MONITOR,
  WEFT_LOCK_FUTEX,
  WEFT_LOCK_MUTEX,
  WEFT_LOCK_RWSEM,
  WEFT_LOCK_SPINLOCK,
  WEFT_LOCK_RTMUTEX,
} WeftLockKind;

typedef struct
{
  WeftSliceRow row;
  WeftLockKind kind;
  WeftThreadId owner;       /* may be WEFT_NO_THREAD */
  gint64 owner_tid;         /* which the trace may name though that thread has no event */
  WeftString name;          /* the lock's name or address; for a monitor, the owner's method */
  WeftString waiter_method; /* may be 0 */
} WeftLockWait;

extern const WeftDomain weft_locks_domain;
extern const WeftDecoder weft_lock_decoder;
extern const WeftLaneKindInfo weft_lock_slices;
extern const WeftTable weft_locks_table;

/* The word in tables, which scripts rely on. */
const char *weft_lock_kind_get_name (WeftLockKind kind);

/* Appends a WeftLockWait for each that the Android runtime marked. */
void weft_find_runtime_lock_waits (WeftScope *scope, GArray *waits);
