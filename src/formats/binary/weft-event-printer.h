/* SPDX-License-Identifier: MIT */

/* Prints events as the kernel would: with libtraceevent where the print format is safe for it,
 * and as "name=value" where it is not. It may be used from any thread. */

#pragma once

#include "formats/binary/weft-kernel.h"

typedef struct _WeftEventPrinter WeftEventPrinter;

/* `kernel`, and every format that it is given, must outlive it. */
WeftEventPrinter *weft_event_printer_new (WeftKernel *kernel);
void weft_event_printer_free (WeftEventPrinter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftEventPrinter, weft_event_printer_free)

void weft_event_printer_append (WeftEventPrinter *self, const WeftEventFormat *format,
                                WeftText payload, GString *out);
