/* SPDX-License-Identifier: MIT */

/* ftrace text: tracefs' `trace` and `trace_pipe`, and `trace-cmd report`. */

#pragma once

#include "import/weft-format.h"

extern const WeftFormat weft_text_format;
