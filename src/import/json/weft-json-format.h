/* SPDX-License-Identifier: MIT */

/* Chrome's trace-event JSON, as a bare array or as an object. */

#pragma once

#include "import/weft-format.h"

extern const WeftFormat weft_json_format;

/* Whether the text starts as JSON does. An object's events may lie past its head. */
gboolean weft_json_format_may_be (WeftText head);
