/* SPDX-License-Identifier: MIT */

/* Formats a WeftWhy as plain text for the user.
 *
 * Any thread. Arguments are borrowed, and the caller frees what is returned. */

#pragma once

#include "analysis/weft-why.h"

/* "indexer held CPU 1" */
char *weft_reason_dup_text (const WeftReason *self, const WeftTrace *trace);
/* Likewise, with the slice, the class of core and the frequency. */
char *weft_share_dup_text (const WeftShare *self, const WeftTrace *trace);
/* "97 % of it, cache was ready while indexer held CPU 1": what took the most time. */
char *weft_why_dup_verdict (const WeftWhy *self);
/* One sentence, which leads with the thread and the time. */
char *weft_why_dup_sentence (const WeftWhy *self);
/* Likewise, where the time is that of something with a name of its own, such as a slice. */
char *weft_why_dup_sentence_about (const WeftWhy *self, const char *subject);
