/* SPDX-License-Identifier: MIT */

/* One reading of the input, which makes one generation of the trace. */

#pragma once

#include "import/decode/weft-decoding.h"
#include "import/loader/weft-load-options.h"
#include "import/loader/weft-sorter.h"

typedef enum
{
  WEFT_PASS_IN_ORDER,  /* hopes that the input is sorted, as it nearly always is */
  WEFT_PASS_SURVEYING, /* has found that it is not, and leaves late records out */
  WEFT_PASS_SORTING,
} WeftPassMode;

typedef struct
{
  const WeftLoadOptions *options;
  WeftSorter *sorter;
  WeftPassMode mode;
  WeftTrace *shown; /* instead of its own until it is complete; may be NULL */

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
