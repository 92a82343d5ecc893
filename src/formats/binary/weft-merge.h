/* SPDX-License-Identifier: MIT */

/* Merges the streams of a recording by time. Ties go to the lower CPU. */

#pragma once

#include "formats/binary/weft-segment.h"
#include "formats/weft-batch.h"

typedef struct _WeftMerge WeftMerge;

/* What one turn of the merge gives. Both arrays hold references to WeftSegment. */
typedef struct
{
  WeftText *payloads; /* one for each record of the batch */
  gsize capacity;
  GPtrArray *segments; /* that the events point into */
  GPtrArray *wanted;   /* that later turns will need */
} WeftMerged;

WeftMerge *weft_merge_new (const WeftRecording *recording);
void weft_merge_free (WeftMerge *self);

/* Fills `merged`, and gives `batch` its problems, its progress and records that say when and where.
 * FALSE at the end or on failure. */
gboolean weft_merge_next (WeftMerge *self, WeftMerged *merged, WeftBatch *batch, GError **error);
