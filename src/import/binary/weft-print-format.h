/* SPDX-License-Identifier: MIT */

/* Parsing of the kernel's printf-like formats. They come from the file, so none is ever passed to
 * printf(). Returned texts point into the input; the caller frees strings and arrays. Any thread
 * may call these. */

#pragma once

#include "base/weft-text.h"

#define WEFT_FROM_ARGUMENT (-2)

typedef struct
{
  WeftText flags;
  gint64 width;     /* -1 if there is none, or WEFT_FROM_ARGUMENT */
  gint64 precision; /* likewise */
  WeftText length;  /* "ll", "h" and so on */
  char type;        /* 0 if the format ends early */
  WeftText suffix;  /* of %p: "S", "I4" and so on */
} WeftConversion;

/* `rest` starts just after a percent sign. */
WeftConversion weft_conversion_take (WeftText *rest);

static inline gboolean
weft_conversion_is_symbol (const WeftConversion *self)
{
  return self->type == 'p' && self->suffix.length > 0
         && strchr ("sSfF", self->suffix.data[0]) != NULL;
}

/* The size in bytes of the conversion's integer argument. */
guint weft_conversion_get_size (const WeftConversion *self, guint long_size);
/* Each prints as the kernel's vsnprintf() would. The width and the precision must be filled in. The
 * first gives FALSE for a type that takes no integer. */
gboolean weft_conversion_append_integer (const WeftConversion *self, guint64 number,
                                         guint long_size, GString *out);
void weft_conversion_append_string (const WeftConversion *self, WeftText text, GString *out);

typedef struct
{
  WeftConversion conversion;
  WeftText expression;
} WeftPrintArgument;

/* Pairs each conversion in a `print fmt` with its C expression, as WeftPrintArgument. NULL if they
 * do not pair up. */
GArray *weft_print_format_split (const char *print_format);

/* Takes what precedes the next comma outside brackets and quotes, and the comma, off `rest`. */
WeftText weft_take_c_argument (WeftText *rest);
/* Takes a string in quotes off `rest`, and gives what is between them. No text if there is none. */
WeftText weft_take_c_string (WeftText *rest);

/* Takes one such string, or several side by side, and undoes the escapes. NULL if there is none. */
char *weft_dup_c_strings (WeftText *rest);
