/* SPDX-License-Identifier: MIT */

#pragma once

#include "tables/weft-table.h"

#include <stdio.h>

typedef enum
{
  WEFT_OUTPUT_TEXT,
  WEFT_OUTPUT_CSV,
  WEFT_OUTPUT_JSON,
} WeftOutputFormat;

/* Stops early once `out` has an error, which the caller checks. */
void weft_table_write (const WeftTable *table, const WeftTrace *trace, const WeftFilter *filter,
                       WeftOutputFormat format, FILE *out);

/* NULL is written as null, and as an empty field. */
void weft_write_json_text (FILE *out, const char *text);
void weft_write_csv_text (FILE *out, const char *text);
