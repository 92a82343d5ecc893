/* SPDX-License-Identifier: MIT */

/* Reads an event of a DTrace log again. */

#pragma once

#include "import/input/weft-byte-source.h"
#include "model/weft-event-source.h"

gboolean weft_dtrace_read_again (WeftByteSource *store, guint64 place,
                                 const WeftEventRequest *request, GError **error);
