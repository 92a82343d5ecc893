/* SPDX-License-Identifier: MIT */

/* Any thread. Arguments are borrowed. */

#pragma once

#include "query/weft-table.h"

#include <stdio.h>

typedef enum
{
  WEFT_OUTPUT_TEXT,
  WEFT_OUTPUT_CSV,
  WEFT_OUTPUT_JSON,
} WeftOutputFormat;

/* Fails if the trace's file cannot be read. It stops early once `out` has an error, which the
 * caller checks. */
gboolean weft_table_write (const WeftTable *table, const WeftTrace *trace, const WeftFilter *filter,
                           WeftOutputFormat format, FILE *out, GError **error);

/* NULL is written as null, and as an empty field. */
void weft_write_json_text (FILE *out, const char *text);
void weft_write_csv_text (FILE *out, const char *text);
