/* SPDX-License-Identifier: MIT */

#pragma once

#include "import/decode/weft-decoder.h"

/* Hands the decoder the events that it names, found through their index and read from the file. */
void weft_scope_read_events (WeftScope *self, const WeftDecoder *decoder, gpointer state);
