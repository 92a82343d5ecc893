/* SPDX-License-Identifier: MIT */

/* What a line of a DTrace log means to the decoders. */

#pragma once

#include "import/common/weft-staging.h"
#include "import/common/weft-string-set.h"
#include "import/dtrace/weft-dtrace-line.h"

typedef struct
{
  WeftBatch *batch;
  WeftStringSet *strings;
  WeftStringCache cache;
} WeftDtraceTranslator;

/* Fills in the batch's last record, and may add to it. FALSE if an id is past the limits. */
gboolean weft_dtrace_translate (WeftDtraceTranslator *self, const WeftDtraceLine *line);
