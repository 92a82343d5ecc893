/* SPDX-License-Identifier: MIT */

/* A frame may queue behind the one before, which its render thread is still drawing. Whatever held
 * its main thread until then cost nothing. Any thread may call this. */

#pragma once

#include "analysis/weft-why.h"

/* `why` explains `parts`, which is of WeftWhyPart. If it waited for a thread of its own process
 * that had been busy for long, gives that earlier time to that thread, and returns TRUE. */
gboolean weft_why_parts_follow_backlog (GArray *parts, const WeftWhy *why);
