/* SPDX-License-Identifier: MIT */

/* Asks in what format, and how much of it, the trace is to be exported.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "app/window/weft-export-bar.h"

/* The trace is loaded. The answer goes to `bar`. */
void weft_ask_export (WeftDocument *document, WeftExportBar *bar);
