/* SPDX-License-Identifier: MIT */

#include "formats/binary/weft-expression.h"

#include "formats/binary/weft-print-format.h"

/* libtraceevent recurses once for each operator, and has buffers of fixed size. */
#define MAX_DEPTH 64
#define MAX_OPERATORS 2048
#define MAX_WIDTH 256
#define MAX_FORMAT_LENGTH 32768
#define MAX_SPECIFICATION_FLAGS 5

typedef enum
{
  VALUE_BAD,
  VALUE_CONSTANT,
  VALUE_NUMBER,
  VALUE_NAME, /* an enum that the kernel did not resolve */
  VALUE_STRING,
  VALUE_ARRAY,
} ValueType;

typedef struct
{
  ValueType type;
  guint64 constant;
  const WeftKernelField *field; /* if it is that and nothing more */
} Value;

typedef struct
{
  WeftText rest;
  const WeftEventFormat *format; /* may be NULL */
  guint depth;
  guint n_operators;
} Parser;

#define BAD ((Value){ VALUE_BAD })

static Value parse_expression (Parser *self);
static Value parse_unary (Parser *self);

static gboolean
is_numeric (Value value)
{
  return value.type == VALUE_CONSTANT || value.type == VALUE_NUMBER;
}

static gboolean
sees (Parser *self, const char *token)
{
  while (self->rest.length > 0 && self->rest.data[0] == ' ')
    self->rest = weft_text_after (self->rest, 1);
  return weft_text_has_prefix (self->rest, token);
}

static gboolean
take (Parser *self, const char *token)
{
  return sees (self, token) && weft_text_take (&self->rest, token);
}

static WeftText
take_word (Parser *self)
{
  WeftText word = { sees (self, "") ? self->rest.data : "", 0 };

  while (word.length < self->rest.length
         && (g_ascii_isalnum (word.data[word.length]) || word.data[word.length] == '_'))
    word.length++;
  self->rest = weft_text_after (self->rest, word.length);
  return word;
}

static Value
parse_literal (Parser *self)
{
  WeftText word = take_word (self);
  g_autofree char *digits = g_strndup (word.data, word.length);
  char *end;
  guint64 number = g_ascii_strtoull (digits, &end, 0);

  return end > digits && end[strspn (end, "uUlL")] == '\0' ? (Value){ VALUE_CONSTANT, number }
                                                           : BAD;
}

static const WeftKernelField *
take_field (Parser *self)
{
  WeftText name = take_word (self);

  return self->format != NULL ? weft_event_format_find (self->format, name) : NULL;
}

static Value
parse_member (Parser *self)
{
  const WeftKernelField *field = take (self, "->") ? take_field (self) : NULL;
  Value index;

  if (field == NULL
      || (field->storage != WEFT_STORED_IN_PLACE
          && !(field->storage == WEFT_STORED_TO_END && field->type == WEFT_KERNEL_STRING)))
    return BAD;
  if (weft_kernel_field_is_number (field))
    return (Value){ VALUE_NUMBER, .field = field };
  if (!take (self, "["))
    return (Value){ field->type == WEFT_KERNEL_STRING ? VALUE_STRING : VALUE_ARRAY,
                    .field = field };

  index = parse_literal (self);
  return index.type == VALUE_CONSTANT && field->type == WEFT_KERNEL_ARRAY
                 && index.constant < field->size / field->element_size && take (self, "]")
             ? (Value){ VALUE_NUMBER }
             : BAD;
}

static gboolean
take_string (Parser *self)
{
  return sees (self, "\"") && weft_take_c_string (&self->rest).data != NULL;
}

/* `, { 1, "ONE" }, ...` and the closing bracket. */
static Value
parse_table (Parser *self)
{
  do
    {
      Value key = take (self, ",") && take (self, "{") ? parse_expression (self) : BAD;

      if ((key.type != VALUE_CONSTANT && key.type != VALUE_NAME) || !take (self, ","))
        return BAD;
      if (!(take_string (self) || take (self, "((void *)0)")) || !take (self, "}"))
        return BAD;
    }
  while (!take (self, ")"));
  return (Value){ VALUE_STRING };
}

/* `array, length)`, where the length cannot pass the array's. */
static Value
parse_hex (Parser *self)
{
  Value array = parse_unary (self);
  Value length =
      array.field != NULL && !is_numeric (array) && take (self, ",") ? parse_unary (self) : BAD;
  gboolean fits = length.type == VALUE_CONSTANT
                      ? length.constant <= array.field->size
                      : length.type == VALUE_NUMBER && length.field == array.field;

  return fits && take (self, ")") ? (Value){ VALUE_STRING } : BAD;
}

static Value
parse_call (Parser *self, WeftText function)
{
  const WeftKernelField *field;

  if (weft_text_is (function, "__print_symbolic"))
    return is_numeric (parse_expression (self)) ? parse_table (self) : BAD;
  if (weft_text_is (function, "__print_flags"))
    return is_numeric (parse_expression (self)) && take (self, ",") && take_string (self)
               ? parse_table (self)
               : BAD;
  if (weft_text_is (function, "__print_hex") || weft_text_is (function, "__print_hex_str"))
    return parse_hex (self);

  field = take_field (self);
  if (field == NULL || field->size != 4 || !take (self, ")")
      || !weft_text_take (&function, field->storage == WEFT_STORED_REL_LOC    ? "__get_rel_"
                                     : field->storage == WEFT_STORED_DATA_LOC ? "__get_"
                                                                              : "?"))
    return BAD;
  if (weft_text_is (function, "str") || weft_text_is (function, "bitmask"))
    return (Value){ VALUE_STRING };
  if (weft_text_is (function, "dynamic_array"))
    return (Value){ VALUE_ARRAY, .field = field };
  return weft_text_is (function, "dynamic_array_len") ? (Value){ VALUE_NUMBER, .field = field }
                                                      : BAD;
}

/* "unsigned long)" or "struct page *)", if an operand follows. */
static gboolean
take_cast (Parser *self)
{
  Parser ahead = *self;
  WeftText first = take_word (&ahead);

  if (first.length == 0 || weft_is_digit (first.data[0]) || weft_text_is (first, "REC"))
    return FALSE;
  if (weft_text_is (first, "unsigned") || weft_text_is (first, "struct")
      || weft_text_is (first, "long") || weft_text_is (first, "const"))
    for (guint i = 0; i < 2; i++)
      take_word (&ahead);
  take (&ahead, "*");
  if (!take (&ahead, ")") || !sees (&ahead, "") || ahead.rest.length == 0
      || !(g_ascii_isalnum (ahead.rest.data[0]) || sees (&ahead, "(") || sees (&ahead, "_")))
    return FALSE;
  *self = ahead;
  return TRUE;
}

static Value
parse_operand (Parser *self)
{
  WeftText word;
  Value value;

  if (take (self, "("))
    {
      gboolean is_cast = take_cast (self);

      value = is_cast ? parse_unary (self) : parse_expression (self);
      return (is_cast ? is_numeric (value) || value.type == VALUE_NAME : take (self, ")"))
                 ? (Value){ value.type, value.constant }
                 : BAD;
    }
  if (take_string (self))
    return (Value){ VALUE_STRING };
  if (self->rest.length > 0 && weft_is_digit (self->rest.data[0]))
    return parse_literal (self);

  word = take_word (self);
  if (word.length == 0)
    return BAD;
  if (weft_text_is (word, "REC"))
    return parse_member (self);
  if (take (self, "("))
    return parse_call (self, word);
  /* libtraceevent knows its functions by name alone. */
  return weft_text_has_prefix (word, "__print") || weft_text_has_prefix (word, "__get")
                 || weft_text_has_prefix (word, "__builtin") || weft_text_is (word, "sizeof")
             ? BAD
             : (Value){ VALUE_NAME };
}

static Value
parse_unary (Parser *self)
{
  char sign = take (self, "-") ? '-' : take (self, "~") ? '~' : take (self, "!") ? '!' : 0;
  Value value = ++self->depth <= MAX_DEPTH ? parse_operand (self) : BAD;

  self->depth--;
  if (sign == 0)
    return value;
  if (!is_numeric (value) && value.type != VALUE_NAME)
    return BAD;
  return (Value){ value.type, sign == '-'   ? -value.constant
                              : sign == '~' ? ~value.constant
                                            : !value.constant };
}

/* Longer tokens first. */
static const struct
{
  const char *token;
  guint precedence;
} operators[] = {
  { "||", 1 }, { "&&", 2 }, { "==", 6 }, { "!=", 6 }, { "<=", 7 }, { ">=", 7 },
  { "<<", 8 }, { ">>", 8 }, { "|", 3 },  { "^", 4 },  { "&", 5 },  { "<", 7 },
  { ">", 7 },  { "+", 9 },  { "-", 9 },  { "*", 10 }, { "/", 10 }, { "%", 10 },
};

static Value
combine (Value left, const char *token, Value right)
{
  guint64 a = left.constant, b = right.constant;
  Value result = { MAX (left.type, right.type) };

  if (left.type == VALUE_BAD || right.type == VALUE_BAD || result.type > VALUE_NAME)
    return BAD;
  if (result.type != VALUE_CONSTANT)
    return result;

  if (g_str_equal (token, "<<") && b < 64)
    result.constant = a << b;
  else if (g_str_equal (token, ">>") && b < 64)
    result.constant = a >> b;
  else if (g_str_equal (token, "|"))
    result.constant = a | b;
  else if (g_str_equal (token, "&"))
    result.constant = a & b;
  else if (g_str_equal (token, "+"))
    result.constant = a + b;
  else if (g_str_equal (token, "-"))
    result.constant = a - b;
  else if (g_str_equal (token, "*"))
    result.constant = a * b;
  else
    result.type = VALUE_NUMBER;
  return result;
}

/* A literal that is not 0 and ends its expression: libtraceevent's own precedence is not C's. */
static Value
parse_divisor (Parser *self)
{
  Value divisor = parse_literal (self);

  return divisor.constant > 0 && divisor.constant <= G_MAXINT32
                 && (sees (self, ")") || sees (self, ",") || self->rest.length == 0)
             ? divisor
             : BAD;
}

static Value
parse_binary (Parser *self, guint least_precedence)
{
  Value left = parse_unary (self);

  while (left.type != VALUE_BAD)
    {
      gsize i = 0;

      while (i < G_N_ELEMENTS (operators) && !sees (self, operators[i].token))
        i++;
      if (i == G_N_ELEMENTS (operators) || operators[i].precedence < least_precedence)
        break;
      if (++self->n_operators > MAX_OPERATORS)
        return BAD;

      take (self, operators[i].token);
      left = combine (left, operators[i].token,
                      strchr ("/%", *operators[i].token) != NULL
                          ? parse_divisor (self)
                          : parse_binary (self, operators[i].precedence + 1));
    }
  return left;
}

static Value
parse_expression (Parser *self)
{
  Value value = parse_binary (self, 0), yes, no;

  if (!is_numeric (value) || !take (self, "?"))
    return value;
  if (++self->depth > MAX_DEPTH)
    return BAD;

  yes = parse_expression (self);
  no = take (self, ":") ? parse_expression (self) : BAD;
  self->depth--;
  if (is_numeric (yes) && is_numeric (no))
    return (Value){ VALUE_NUMBER };
  return yes.type == VALUE_STRING && no.type == VALUE_STRING ? (Value){ VALUE_STRING } : BAD;
}

static Value
parse (WeftText expression, const WeftEventFormat *format)
{
  Parser parser = { .rest = weft_text_trim (expression), .format = format };
  Value value = parse_expression (&parser);

  return parser.rest.length == 0 ? value : BAD;
}

gint64
weft_evaluate_constant (WeftText expression)
{
  Value value = parse (expression, NULL);

  return value.type == VALUE_CONSTANT ? (gint64) value.constant : WEFT_UNKNOWN;
}

/* These read this many bytes at the field, whatever its size. */
static gboolean
is_safe_address (WeftText suffix, Value value)
{
  static const struct
  {
    const char *suffix;
    guint size;
  } forms[] = { { "I4", 4 }, { "I6", 16 }, { "I6c", 16 }, { "M", 6 },
                { "U", 16 }, { "Ub", 16 }, { "Ul", 16 } };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    if (weft_text_is (suffix, forms[i].suffix))
      return value.field != NULL && !is_numeric (value)
             && value.field->storage == WEFT_STORED_IN_PLACE && value.field->size == forms[i].size;
  return FALSE;
}

static gboolean
is_safe_argument (const WeftConversion *conversion, Value value)
{
  if (conversion->width < -1 || conversion->width > MAX_WIDTH || conversion->precision < -1
      || conversion->precision > MAX_WIDTH || conversion->flags.length > MAX_SPECIFICATION_FLAGS
      || conversion->length.length > 2 || conversion->type == '\0')
    return FALSE;

  if (conversion->type == 's')
    return conversion->length.length == 0
           && (value.type == VALUE_STRING
               || (value.field != NULL && value.field->type == WEFT_KERNEL_STRING_POINTER));
  if (conversion->type == 'p' && conversion->suffix.length > 0)
    return conversion->suffix.length == 1 && weft_conversion_is_symbol (conversion)
               ? is_numeric (value)
               : is_safe_address (conversion->suffix, value);
  if (conversion->type == 'c')
    return conversion->length.length == 0 && value.field != NULL
           && value.field->type == WEFT_KERNEL_INTEGER;
  return strchr ("diuxXop", conversion->type) != NULL && is_numeric (value);
}

static gboolean
has_signed_operator (WeftText expression)
{
  while (expression.length > 0)
    if (weft_take_c_string (&expression).data == NULL && !weft_text_take (&expression, "->")
        && !weft_text_take (&expression, "<<"))
      {
        if (strchr ("<>/%", expression.data[0]) != NULL)
          return TRUE;
        expression = weft_text_after (expression, 1);
      }
  return FALSE;
}

gboolean
weft_event_format_heeds_sign (const WeftEventFormat *format, const WeftKernelField *field)
{
  g_autoptr (GArray) arguments = weft_print_format_split (format->print_format);
  g_autofree char *member = g_strconcat ("REC->", field->name, NULL);

  for (guint i = 0; arguments != NULL && i < arguments->len; i++)
    {
      WeftText expression = g_array_index (arguments, WeftPrintArgument, i).expression;

      if (weft_text_find (expression, member) != NULL && has_signed_operator (expression))
        return TRUE;
    }
  return FALSE;
}

gboolean
weft_event_format_is_safe_to_print (const WeftEventFormat *format)
{
  g_autoptr (GArray) arguments = strlen (format->print_format) <= MAX_FORMAT_LENGTH
                                     ? weft_print_format_split (format->print_format)
                                     : NULL;

  for (guint i = 0; arguments != NULL && i < arguments->len; i++)
    {
      const WeftPrintArgument *argument = &g_array_index (arguments, WeftPrintArgument, i);

      if (!is_safe_argument (&argument->conversion, parse (argument->expression, format)))
        return FALSE;
    }
  return arguments != NULL;
}
