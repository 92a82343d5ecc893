/* SPDX-License-Identifier: MIT */

/* The formats that a perf.data carries, which are laid out as the start of a trace.dat. */

#pragma once

#include "import/binary/weft-kernel.h"

/* FALSE if it is damaged. What came before the damage is kept. */
gboolean weft_kernel_read_tracing_data (WeftKernel *self, WeftText bytes);
