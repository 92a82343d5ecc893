/* SPDX-License-Identifier: MIT */

/* What the user types to choose threads: terms that are separated by commas.
 *
 *   render, 125     part of a name, or an id, of the thread or of its process
 *   /^raster-\d$/   a regular expression for those names
 *   class:rt        a scheduling class
 *   !kworker        leaves out what the term after the "!" matches
 *
 * A thread must match one of the terms without a "!", if there are any. Case does not matter.
 *
 * A pattern never changes, so threads may share it. Arguments are borrowed. */

#pragma once

#include "model/weft-span.h"

typedef struct _WeftThreadPattern WeftThreadPattern;

/* `text` may be NULL. A term with a mistake is left out, so that the rest work as it is typed. */
WeftThreadPattern *weft_thread_pattern_new (const char *text);
void weft_thread_pattern_free (WeftThreadPattern *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftThreadPattern, weft_thread_pattern_free)

/* The first mistake, for the user, or NULL. */
const char *weft_thread_pattern_get_mistake (const WeftThreadPattern *self);

gboolean weft_thread_pattern_matches (const WeftThreadPattern *self, const WeftTrace *trace,
                                      WeftThreadId thread);
/* With `name`, which may be NULL, in place of the thread's last. */
gboolean weft_thread_pattern_matches_named (const WeftThreadPattern *self, const WeftTrace *trace,
                                            WeftThreadId thread, const char *name);
/* For a process's track, such as a counter. It has no class. */
gboolean weft_thread_pattern_matches_track (const WeftThreadPattern *self, const WeftTrace *trace,
                                            WeftProcessId process, const char *name);
