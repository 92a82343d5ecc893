/* SPDX-License-Identifier: MIT */

/* Asks in what format, and how much of it, the graph's trace is to be exported. */

#pragma once

#include "app/window/weft-export-bar.h"

/* The trace is loaded, and was read from `input`. The answer goes to `bar`. */
void weft_ask_export (WeftGraph *graph, GFile *input, WeftExportBar *bar);
