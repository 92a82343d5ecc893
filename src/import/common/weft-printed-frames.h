/* SPDX-License-Identifier: MIT */

/* The frames of a stack that ftrace, trace-cmd or perf printed. */

#pragma once

#include "model/weft-stack.h"

/* Appends one line's frame to a list, as weft-stack.h describes it. `record` is the event that
 * the frame follows. */
void weft_list_printed_frame (GString *list, WeftText line, const WeftRecord *record);
/* Appends the frame of a symbol such as "_ZN4Loom5weaveEi+0x10", under its bare name. */
void weft_list_printed_symbol (GString *list, WeftStackKind kind, WeftText symbol, WeftText module);

/* Appends a list of frames of one kind as ftrace prints a stack. `out` may be NULL. */
void weft_print_stack (GString *out, WeftText list);
