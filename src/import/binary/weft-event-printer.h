/* SPDX-License-Identifier: MIT */

/* Prints an event as the kernel would, or as "name=value" where its print format cannot be
 * followed: it calls a function of the kernel's, or has a name that was left unresolved. It never
 * changes, so any thread may use it. */

#pragma once

#include "import/binary/weft-kernel.h"

typedef struct _WeftEventPrinter WeftEventPrinter;

/* `format` must outlive it. */
WeftEventPrinter *weft_event_printer_new (const WeftEventFormat *format, guint long_size);
void weft_event_printer_free (WeftEventPrinter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftEventPrinter, weft_event_printer_free)

void weft_event_printer_append (const WeftEventPrinter *self, WeftKernel *kernel, WeftText payload,
                                GString *out);
