/* SPDX-License-Identifier: MIT */

/* Reads an event of a DTrace log again. */

#pragma once

#include "import/input/weft-store.h"
#include "model/weft-event-source.h"

gboolean weft_dtrace_read_again (WeftStore *store, guint64 place, const WeftEventRequest *request,
                                 GError **error);
