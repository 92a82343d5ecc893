/* SPDX-License-Identifier: MIT */

/* Why a file in which no event was found cannot be shown, and what to do about it. */

#pragma once

#include "base/weft-text.h"

/* Sets `error` and returns TRUE if `head` starts something that is plainly not ftrace text. */
gboolean weft_refuse_other_format (WeftText head, GError **error);
/* Always sets `error`. */
void weft_refuse_text (WeftText head, gboolean has_header, GError **error);
