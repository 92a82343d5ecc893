/* SPDX-License-Identifier: MIT */

/* Puts a trace through everything that lies behind a parser. */

#pragma once

#include "notes/weft-note-entries.h"

/* `notes` may be NULL. */
void weft_exercise (WeftTrace *trace, const WeftNotes *notes);
