/* SPDX-License-Identifier: MIT */

/* The tokens of TSDL, the C-like language of CTF 1.8's metadata. A scanner borrows its text, and is
 * for one thread at a time. */

#pragma once

#include "base/weft-text.h"

typedef struct
{
  WeftText token; /* empty at the end, and after a failure */
  WeftText text;
  GError *error; /* the first; the caller frees it */
} WeftTsdlScanner;

/* Starts at the first token. */
WeftTsdlScanner weft_tsdl_scanner_of (WeftText text);

/* Gives the present token, and moves to the next. */
WeftText weft_tsdl_next (WeftTsdlScanner *self);
gboolean weft_tsdl_is_at_word (const WeftTsdlScanner *self);
/* Moves on only if the present token is that one. */
gboolean weft_tsdl_take (WeftTsdlScanner *self, const char *token);
/* Likewise, but anything else is a failure. */
gboolean weft_tsdl_expect (WeftTsdlScanner *self, const char *token);
/* The condition of a loop over what is in braces. Takes the closing one. */
gboolean weft_tsdl_has_more (WeftTsdlScanner *self);

/* Each fails at the present token, and returns FALSE. The second takes `error`. */
gboolean weft_tsdl_reject (WeftTsdlScanner *self);
gboolean weft_tsdl_fail (WeftTsdlScanner *self, GError *error);

/* Replaces `value` with a string's content, a signed number, or words joined by dots. */
gboolean weft_tsdl_take_value (WeftTsdlScanner *self, GString *value);
/* Decimal, octal or hexadecimal. A negative number gives its two's complement. */
guint64 weft_tsdl_parse_number (const char *value);
