/* SPDX-License-Identifier: MIT */

/* Titled lists of lines, of which stories and reports are made. The texts are plain.
 *
 * For one thread at a time. An array owns its lines, and a line its texts. */

#pragma once

#include "model/weft-time-display.h"

typedef struct
{
  char *text;
  char *label;        /* what the text is, or when it was; may be NULL */
  WeftLabel duration; /* may be empty */
  double share;       /* from 0 to 1, or 0 if it is none */
  GPtrArray *events;  /* lines that are quoted from the trace; may be NULL */
} WeftLine;

typedef struct
{
  const char *title; /* translated, and static */
  GArray *lines;     /* of WeftLine */
} WeftPassage;

/* "97 %" */
WeftLabel weft_line_format_share (const WeftLine *self);

/* An empty array for WeftPassage. */
GArray *weft_passages_new (void);
/* Gives its lines. A passage that has none is not written. */
GArray *weft_passages_add (GArray *passages, const char *title);
/* Takes what `line` points to. */
void weft_lines_add (GArray *lines, WeftLine line);
