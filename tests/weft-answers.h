/* SPDX-License-Identifier: MIT */

/* Comparing what Weft says of a trace with the answers that came with it. */

#pragma once

#include "analysis/markers/weft-marker.h"
#include "weft-test.h"

#include <json-glib/json-glib.h>

/* FOLDER/STEM.truth.json */
JsonObject *weft_test_read_answers (GFile *folder, const char *stem);

/* An object for each row of a table. */
JsonArray *weft_test_query (const WeftTrace *trace, const char *table);

/* The rows whose member `key` is the string `value`, or the same in JSON. */
JsonArray *weft_test_select (JsonArray *rows, const char *key, const char *value);

/* The named members, parted by spaces, must give the same rows in any order. "a.b" is a member's
 * member. */
void weft_assert_same_rows (JsonArray *actual, const char *actual_members, JsonArray *expected,
                            const char *expected_members);

/* Likewise, for a table's rows whose `key` is `value`, or all of them if `key` is NULL. */
void weft_assert_table (const WeftTrace *trace, const char *table, const char *key,
                        const char *value, const char *columns, JsonArray *expected,
                        const char *members);

/* As weft_test_dup_rows(), but times keep their nanoseconds. */
char *weft_test_dup_query (WeftTrace *trace, const char *sql);

#define weft_assert_query(trace, sql, expected)                                                    \
  weft_assert_text (weft_test_dup_query (trace, sql), expected)

/* "severity: sentence" for each finding of one kind, worst first and parted by "; ". */
char *weft_test_dup_findings (WeftTrace *trace, const WeftMarkerKind *kind, gint64 budget);

/* "microseconds cause" for each step of Why, parted by "; ". */
char *weft_test_dup_why (WeftTrace *trace, WeftThreadId thread, WeftRange range);
