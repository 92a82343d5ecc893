/* SPDX-License-Identifier: MIT */

/* A binary event as text. Any thread may call these. They keep none of their arguments. */

#pragma once

#include "import/binary/weft-kernel.h"

/* One field's value, by its inferred type. Nothing if the payload is too short for it. */
void weft_kernel_field_append (const WeftKernelField *field, WeftKernel *kernel, WeftText payload,
                               GString *out);
/* "name=value" for each of the event's own fields. */
void weft_event_append_fields (const WeftEventFormat *format, WeftKernel *kernel, WeftText payload,
                               GString *out);

/* What `print`, `bputs` or `bprint` says, without its caller or a final line end. FALSE, and
 * nothing, for other events. */
gboolean weft_event_append_message (const WeftEventFormat *format, WeftKernel *kernel,
                                    WeftText payload, GString *out);

/* Of a `kernel_stack` or a `user_stack`, as a record's `frames`. */
void weft_event_list_frames (const WeftEventFormat *format, WeftKernel *kernel, WeftText payload,
                             GString *list);

/* A stack, a frame a line. FALSE, and nothing, for other events. */
gboolean weft_event_append_stack (const WeftEventFormat *format, WeftKernel *kernel,
                                  WeftText payload, GString *out);
