/* SPDX-License-Identifier: MIT */

/* One pass over the input, which builds one trace. Unsorted input needs a second pass. It borrows
 * the options, the sorter and `shown`, and owns what running it makes. It is for one thread at a
 * time. */

#pragma once

#include "import/decode/weft-decoding.h"
#include "import/loader/weft-load-options.h"
#include "import/loader/weft-sorter.h"

typedef enum
{
  WEFT_PASS_IN_ORDER,  /* assumes sorted input, which is nearly always right */
  WEFT_PASS_SURVEYING, /* found unsorted input, and skips late records */
  WEFT_PASS_SORTING,
} WeftPassMode;

typedef struct
{
  const WeftLoadOptions *options;
  WeftSorter *sorter;
  WeftPassMode mode;
  WeftTrace *shown; /* reported as progress in place of `trace`; may be NULL */

  /* What running it makes */
  WeftReader *reader; /* the trace's */
  WeftTrace *trace;
  WeftDecoding *decoding; /* not finished yet */
  GError *stop;           /* why it ended early */
} WeftPass;

/* Fails only if it cannot start. */
gboolean weft_pass_run (WeftPass *self, const WeftInput *input, GCancellable *cancellable,
                        GError **error);
void weft_pass_clear (WeftPass *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftPass, weft_pass_clear)
