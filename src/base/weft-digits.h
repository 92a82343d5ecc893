/* SPDX-License-Identifier: MIT */

/* Separators between the thousands of a number that people read. Any thread may call these. */

#pragma once

#include <glib.h>

/* From now on, there are separators even if the locale has none. It holds for the whole program,
 * so it is not for one whose output scripts read. */
void weft_always_group_digits (void);

/* "-5332000.25" becomes "-5,332,000.25". The caller frees it. */
char *weft_dup_grouped_digits (const char *number);
