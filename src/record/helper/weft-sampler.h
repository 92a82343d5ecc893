/* SPDX-License-Identifier: MIT */

/* Call chains from the kernel's perf events: CPU samples, and the user's stack at each sleep and
 * wake-up. The records are passed on unread. They hold addresses and paths, and no program's
 * memory. The kernel ends the events when the helper ends, however it ends. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <tracefs.h>

typedef struct WeftPerfRing WeftPerfRing;

/* Starts zeroed, and then does nothing. */
typedef struct
{
  WeftPerfRing *rings;
  int n_rings;
  size_t ring_size;
  int page_size; /* of the replies */
  char *page;
} WeftSampler;

/* Says what the kernel allows, and sends the maps of the processes that there are. */
void weft_sampler_start (WeftSampler *self, int n_cpus, size_t ring_size, int page_size);
void weft_sampler_stop (WeftSampler *self);
void weft_sampler_clear (WeftSampler *self);

/* Sends the records, and then how their clock stands to that of `instance`. */
void weft_sampler_send (WeftSampler *self, struct tracefs_instance *instance);
