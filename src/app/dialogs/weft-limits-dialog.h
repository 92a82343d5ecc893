/* SPDX-License-Identifier: MIT */

/* Asks for a trace's wait budget, deadline and grid, and stores them. */

#pragma once

#include "app/sidebar/weft-marker-model.h"

void weft_ask_limits (WeftMarkerModel *model);
