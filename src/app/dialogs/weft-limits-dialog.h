/* SPDX-License-Identifier: MIT */

/* Asks for a trace's wait budget, deadline and grid, and stores them.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "document/weft-document.h"

#include <adwaita.h>

void weft_ask_limits (GtkWidget *parent, WeftDocument *document);
