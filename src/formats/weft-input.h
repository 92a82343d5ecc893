/* SPDX-License-Identifier: MIT */

/* Finds the trace inside a file, by content alone, through any layers of packing. */

#pragma once

#include "formats/weft-format.h"

gboolean weft_input_open (WeftInput *self, GFile *file, const WeftReadOptions *options,
                          GCancellable *cancellable, GError **error);
void weft_input_clear (WeftInput *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftInput, weft_input_clear)
