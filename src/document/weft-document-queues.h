/* SPDX-License-Identifier: MIT */

/* Shows a queue beside the CPUs that could have taken its threads. Main thread only. */

#pragma once

#include "document/weft-document.h"

/* As weft_document_show(), for a wait or a CPU's count of threads. It also gathers that CPU and
 * those that idled most meanwhile, each with its queue. */
void weft_document_show_queue (WeftDocument *self, const WeftSubject *subject);
