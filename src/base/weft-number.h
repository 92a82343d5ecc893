/* SPDX-License-Identifier: MIT */

/* A number as a trace gives it: whole and exact, or real. Numbers are passed by value, on any
 * thread. */

#pragma once

#include "base/weft-text.h"
#include "base/weft-time.h"

/* -1, 0 or 1, for sorting. */
#define WEFT_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef enum
{
  WEFT_NUMBER_NONE,
  WEFT_NUMBER_WHOLE,
  WEFT_NUMBER_REAL,
} WeftNumberType;

typedef struct
{
  WeftNumberType type;
  gint64 whole;
  double real; /* set for a whole number too */
} WeftNumber;

static inline WeftNumber
weft_number_of (gint64 whole)
{
  return (WeftNumber){ whole != WEFT_UNKNOWN ? WEFT_NUMBER_WHOLE : WEFT_NUMBER_NONE, whole,
                       (double) whole };
}

/* Whole if it has no fraction; none if it is not finite. */
WeftNumber weft_number_of_real (double real);
/* All of `text`: decimal, hexadecimal after 0x, or with a point. Never octal. */
WeftNumber weft_number_parse (WeftText text);
/* Formats it as a JSON number, whatever the locale. */
WeftLabel weft_number_format (WeftNumber number);
