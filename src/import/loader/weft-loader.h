/* SPDX-License-Identifier: MIT */

/* From a file to a trace. Any thread may call these. They borrow their arguments, and the caller
 * unrefs the result. */

#pragma once

#include "import/loader/weft-load-options.h"

/* Blocks until the trace is loaded. Once there is an event it cannot fail: a cancel or an error
 * then leaves a shorter trace that has a problem to say so. */
WeftTrace *weft_load (GFile *file, const WeftLoadOptions *options, GCancellable *cancellable,
                      GError **error);

/* The file that a command line means by `argument`, where "-" is standard input. */
GFile *weft_file_for_argument (const char *argument);

/* Standard input and the like mean something else to another process, or later. */
gboolean weft_file_is_private_to_process (GFile *file);
