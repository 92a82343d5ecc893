/* SPDX-License-Identifier: MIT */

#pragma once

#include "timeline/weft-flame-layout.h"

#include <stdio.h>

/* A picture with no script, whose names are text, and whose boxes have tooltips. `title` is plain
 * text. Any thread may call it. */
void weft_flame_write_svg (const WeftFlame *flame, guint32 zoomed, const char *title, int width,
                           WeftStyle style, FILE *out);
