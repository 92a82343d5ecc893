/* SPDX-License-Identifier: MIT */

/* Naming the events of lines that do not simply have "name:" after their time. */

#pragma once

#include "import/text/weft-event-line.h"

/* Sets the line's name and payload from `rest`, which is what follows the time. */
void weft_event_line_name_bare (WeftEventLine *line, WeftText rest);

gboolean weft_text_is_made_of (WeftText text, const char *characters);
