/* SPDX-License-Identifier: MIT */

/* The C expressions in a `print fmt`: parsed once, and evaluated for each record as the kernel's
 * compiler would have. libtraceevent is not used, because its precedence and signs are not C's.
 *
 * The caller frees a parsed expression. Any thread may evaluate it. */

#pragma once

#include "import/binary/weft-event-format.h"

typedef enum
{
  WEFT_EXPRESSION_CONSTANT,
  WEFT_EXPRESSION_NAME, /* an enum that the kernel did not resolve */
  WEFT_EXPRESSION_FIELD,
  WEFT_EXPRESSION_LENGTH, /* of a field, in bytes */
  WEFT_EXPRESSION_ELEMENT,
  WEFT_EXPRESSION_CAST,
  WEFT_EXPRESSION_UNARY,
  WEFT_EXPRESSION_BINARY,
  WEFT_EXPRESSION_CHOICE,
  WEFT_EXPRESSION_STRING,
  WEFT_EXPRESSION_SYMBOLIC, /* a value, and then pairs of a key and a string */
  WEFT_EXPRESSION_FLAGS,    /* a value, a separator, and then likewise */
  WEFT_EXPRESSION_HEX,
  WEFT_EXPRESSION_HEX_STRING,
  WEFT_EXPRESSION_ARRAY,
  WEFT_EXPRESSION_BITMASK,
} WeftExpressionKind;

/* A C integer type, or with no bits something else. */
typedef struct
{
  guint8 bits;
  guint8 is_signed;
} WeftIntegerType;

typedef struct
{
  WeftExpressionKind kind;
  WeftIntegerType type;
  char op[3];
  guint64 constant;
  char *string; /* NULL for a null pointer */
  const WeftKernelField *field;
  GPtrArray *operands;
} WeftExpression;

/* NULL if it is not understood. `format` may be NULL, and otherwise must outlive it. */
WeftExpression *weft_expression_parse (WeftText text, const WeftEventFormat *format,
                                       guint long_size);
void weft_expression_free (WeftExpression *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftExpression, weft_expression_free)

static inline const WeftExpression *
weft_expression_get_operand (const WeftExpression *self, guint index)
{
  return self->operands->pdata[index];
}

/* The value, extended to 64 bits by its sign. FALSE if it has none: it is no number, divides by
 * zero, has an unresolved name, or reaches outside the payload. */
gboolean weft_expression_evaluate (const WeftExpression *self, WeftText payload,
                                   gboolean big_endian, guint64 *value);
/* WEFT_UNKNOWN if it is no constant. */
gint64 weft_evaluate_constant (WeftText text);

/* The common type of two operands, by C's usual arithmetic conversions. */
static inline WeftIntegerType
weft_integer_type_join (WeftIntegerType a, WeftIntegerType b)
{
  guint8 bits = MAX (MAX (a.bits, b.bits), 32);

  return (WeftIntegerType){ bits,
                            (a.is_signed || a.bits < bits) && (b.is_signed || b.bits < bits) };
}
