/* SPDX-License-Identifier: MIT */

/* The frames of a stack that ftrace, trace-cmd or perf printed. */

#pragma once

#include "model/weft-record.h"

/* Appends one line's frame to a list, as weft-stack.h describes it. It adds no more bytes than the
 * line has. `record` is the event that the frame follows. */
void weft_list_printed_frame (GString *list, WeftText line, const WeftRecord *record);
