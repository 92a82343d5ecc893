/* SPDX-License-Identifier: MIT */

#pragma once

#include <stdint.h>

/* The stack follows it. */
typedef struct
{
  uint64_t start; /* of the program */
  uint64_t registers[3];
} Snapshot;

/* perf's numbers for rbp, rsp and rip. */
#define SNAPSHOT_MASK (1 << 6 | 1 << 7 | 1 << 8)
