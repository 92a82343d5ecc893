/* SPDX-License-Identifier: MIT */

#include "base/weft-number.h"

#include <inttypes.h>
#include <math.h>

#define EXACT_IN_A_DOUBLE 9007199254740992.0

WeftNumber
weft_number_of_real (double real)
{
  if (!isfinite (real))
    return (WeftNumber){ WEFT_NUMBER_NONE };
  return fabs (real) <= EXACT_IN_A_DOUBLE && real == floor (real)
             ? weft_number_of ((gint64) real)
             : (WeftNumber){ WEFT_NUMBER_REAL, 0, real };
}

WeftNumber
weft_number_parse (WeftText text)
{
  WeftNumber whole = weft_number_of (weft_text_to_number (text));
  WeftLabel copy = { "" };
  double real;
  char *end;

  /* Sixteen hexadecimal digits are an address or a mask, and not a negative number. */
  if (whole.type == WEFT_NUMBER_WHOLE)
    return whole.whole < 0 && text.data[0] != '-' ? (WeftNumber){ WEFT_NUMBER_NONE } : whole;
  if (text.length >= sizeof copy.text || weft_text_find (text, ".") == NULL)
    return whole;

  memcpy (copy.text, text.data, text.length);
  real = g_ascii_strtod (copy.text, &end);
  return end == copy.text + text.length && strspn (copy.text, "+-.eE" G_CSET_DIGITS) == text.length
             ? weft_number_of_real (real)
             : whole;
}

WeftLabel
weft_number_format (WeftNumber number)
{
  WeftLabel label;

  if (number.type == WEFT_NUMBER_WHOLE)
    g_snprintf (label.text, sizeof label.text, "%" PRId64, number.whole);
  else if (g_ascii_strtod (g_ascii_formatd (label.text, sizeof label.text, "%.15g", number.real),
                           NULL)
           != number.real)
    g_ascii_dtostr (label.text, sizeof label.text, number.real);
  return label;
}
