/* SPDX-License-Identifier: MIT */

/* Main thread only. The settings are borrowed. */

#pragma once

#include "timeline/weft-theme.h"

#include <adwaita.h>

/* The user's preferences, and the layout of the last window. */

GSettings *weft_get_settings (void);

/* The graph's colours that suit the desktop's now. */
WeftStyle weft_get_style (void);
