/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-expression.h"

typedef struct
{
  WeftText payload;
  gboolean big_endian;
  gboolean failed;
} Evaluation;

static guint64 evaluate (Evaluation *self, const WeftExpression *expression);

static guint64
convert (guint64 value, WeftIntegerType type)
{
  guint unused = 64 - type.bits;

  if (type.bits == 1)
    return value != 0;
  return type.is_signed ? (guint64) ((gint64) (value << unused) >> unused)
                        : value << unused >> unused;
}

static guint64
fail (Evaluation *self)
{
  self->failed = TRUE;
  return 0;
}

static guint64
compare (const char *op, guint64 a, guint64 b, gboolean is_signed)
{
  gboolean is_less = is_signed ? (gint64) a < (gint64) b : a < b;

  if (op[0] == '=' || op[0] == '!')
    return (a == b) == (op[0] == '=');
  return a == b ? op[1] == '=' : is_less == (op[0] == '<');
}

static guint64
divide (Evaluation *self, char op, guint64 a, guint64 b, gboolean is_signed)
{
  if (b == 0 || (is_signed && (gint64) a == G_MININT64))
    return fail (self);
  if (is_signed)
    return (guint64) (op == '/' ? (gint64) a / (gint64) b : (gint64) a % (gint64) b);
  return op == '/' ? a / b : a % b;
}

static guint64
shift (Evaluation *self, const WeftExpression *expression, guint64 a, guint64 b)
{
  if (b >= expression->type.bits)
    return fail (self);
  if (expression->op[0] == '<')
    return a << b;
  return expression->type.is_signed ? (guint64) ((gint64) a >> b) : a >> b;
}

static guint64
evaluate_binary (Evaluation *self, const WeftExpression *expression)
{
  const WeftExpression *left = weft_expression_get_operand (expression, 0),
                       *right = weft_expression_get_operand (expression, 1);
  WeftIntegerType common = weft_integer_type_join (left->type, right->type);
  const char *op = expression->op;
  guint64 a = evaluate (self, left), b;

  if (g_str_equal (op, "&&") || g_str_equal (op, "||"))
    return (a != 0) == (op[0] == '|') ? a != 0 : evaluate (self, right) != 0;
  b = evaluate (self, right);
  if (g_str_equal (op, "<<") || g_str_equal (op, ">>"))
    return shift (self, expression, a, b);

  a = convert (a, common);
  b = convert (b, common);
  switch (op[0])
    {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '&':
      return a & b;
    case '|':
      return a | b;
    case '^':
      return a ^ b;
    case '/':
    case '%':
      return divide (self, op[0], a, b, common.is_signed);
    default:
      return compare (op, a, b, common.is_signed);
    }
}

static guint64
read_field (Evaluation *self, const WeftExpression *expression)
{
  WeftText bytes = weft_kernel_field_get_bytes (expression->field, self->payload, self->big_endian);
  guint size = expression->type.bits / 8;
  guint64 index = expression->kind == WEFT_EXPRESSION_ELEMENT
                      ? evaluate (self, weft_expression_get_operand (expression, 0))
                      : 0;

  if (bytes.data != NULL && expression->kind == WEFT_EXPRESSION_LENGTH)
    return bytes.length;
  if (bytes.data == NULL || index >= bytes.length / size)
    return fail (self);
  return weft_get_unsigned (bytes.data + index * size, size, self->big_endian);
}

static guint64
evaluate_unconverted (Evaluation *self, const WeftExpression *expression)
{
  guint64 value;

  switch (expression->kind)
    {
    case WEFT_EXPRESSION_CONSTANT:
      return expression->constant;
    case WEFT_EXPRESSION_FIELD:
    case WEFT_EXPRESSION_LENGTH:
    case WEFT_EXPRESSION_ELEMENT:
      return read_field (self, expression);
    case WEFT_EXPRESSION_CAST:
      return evaluate (self, weft_expression_get_operand (expression, 0));
    case WEFT_EXPRESSION_UNARY:
      value = evaluate (self, weft_expression_get_operand (expression, 0));
      return expression->op[0] == '-' ? -value : expression->op[0] == '~' ? ~value : !value;
    case WEFT_EXPRESSION_BINARY:
      return evaluate_binary (self, expression);
    case WEFT_EXPRESSION_CHOICE:
      value = evaluate (self, weft_expression_get_operand (expression, 0));
      return evaluate (self, weft_expression_get_operand (expression, value != 0 ? 1 : 2));
    default:
      return fail (self);
    }
}

static guint64
evaluate (Evaluation *self, const WeftExpression *expression)
{
  return expression->type.bits > 0
             ? convert (evaluate_unconverted (self, expression), expression->type)
             : fail (self);
}

gboolean
weft_expression_evaluate (const WeftExpression *self, WeftText payload, gboolean big_endian,
                          guint64 *value)
{
  Evaluation evaluation = { payload, big_endian };

  *value = evaluate (&evaluation, self);
  return !evaluation.failed;
}

gint64
weft_evaluate_constant (WeftText text)
{
  g_autoptr (WeftExpression) expression = weft_expression_parse (text, NULL, sizeof (gint64));
  guint64 value;

  return expression != NULL && weft_expression_evaluate (expression, (WeftText){ 0 }, FALSE, &value)
             ? (gint64) value
             : WEFT_UNKNOWN;
}
