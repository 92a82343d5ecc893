/* SPDX-License-Identifier: MIT */

#pragma once

#include "import/decode/weft-decoder.h"

/* How many rows are appended between two checks for memory. */
#define WEFT_ROWS_PER_CHECK 4096

/* A counting sort. Gives the indices of `threads` by thread, and otherwise in order, and sets
 * `starts` to where each thread's begin, and to the end. Ids that are no thread's are left out.
 * The caller frees both. */
guint32 *weft_order_by_thread (const WeftTrace *trace, const GArray *threads, guint32 **starts);

/* Fills the column of weft-off-cpu.h. */
void weft_scope_list_off_cpu (WeftScope *scope);

extern const WeftDecoder weft_sample_decoder;
extern const WeftTable weft_samples_table;
