/* SPDX-License-Identifier: MIT */

/* trace_printk(), which records its format's address and its arguments, packed. */

#pragma once

#include "import/binary/weft-kernel.h"

/* Stops, with "…", where the arguments run out. */
void weft_bprint_append (WeftKernel *kernel, const char *format, WeftText arguments, GString *out);
