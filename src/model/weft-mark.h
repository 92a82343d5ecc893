/* SPDX-License-Identifier: MIT */

/* The marks that programs write through atrace and hitrace, such as "B|400|name". A parsed mark
 * points into the text. Any thread may parse one. */

#pragma once

#include "base/weft-text.h"

/* Parts that the mark does not have are no text. */
typedef struct
{
  char letter; /* B E C S F I N G H, or NUL for free text */
  WeftText pid;
  WeftText track;
  WeftText name;   /* less hitrace's "H:" and tags */
  WeftText number; /* a counter's value, or the cookie that pairs a start with its finish */
  WeftText args;   /* what follows hitrace's tag */
  WeftText category;
} WeftMark;

WeftMark weft_mark_parse (WeftText text);
