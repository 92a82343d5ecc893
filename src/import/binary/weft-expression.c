/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-expression.h"

#include "import/binary/weft-print-format.h"

/* Parsing and evaluating recurse, once for each bracket and for each operator. */
#define MAX_DEPTH 64
#define MAX_OPERATORS 2048

#define INT ((WeftIntegerType){ 32, TRUE })
#define NO_NUMBER ((WeftIntegerType){ 0 })

typedef struct
{
  WeftText rest;
  const WeftEventFormat *format;
  guint8 long_bits;
  guint depth;
  guint n_operators;
} Parser;

static WeftExpression *parse_choice (Parser *self);
static WeftExpression *parse_unary (Parser *self);

void
weft_expression_free (WeftExpression *self)
{
  g_clear_pointer (&self->operands, g_ptr_array_unref);
  g_free (self->string);
  g_free (self);
}

static WeftExpression *
make (WeftExpressionKind kind, WeftIntegerType type)
{
  return g_memdup2 (&(WeftExpression){ kind, type }, sizeof (WeftExpression));
}

/* Takes `operand`. FALSE if there is none. */
static gboolean
add (WeftExpression *self, WeftExpression *operand)
{
  if (self->operands == NULL)
    self->operands = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_expression_free);
  if (operand != NULL)
    g_ptr_array_add (self->operands, operand);
  return operand != NULL;
}

static gboolean
peek (Parser *self, const char *token)
{
  self->rest = weft_text_trim (self->rest);
  return weft_text_has_prefix (self->rest, token);
}

static gboolean
take (Parser *self, const char *token)
{
  return peek (self, token) && weft_text_take (&self->rest, token);
}

static WeftText
take_word (Parser *self)
{
  WeftText word = { peek (self, "") ? self->rest.data : "", 0 };

  while (word.length < self->rest.length
         && (g_ascii_isalnum (word.data[word.length]) || word.data[word.length] == '_'))
    word.length++;
  self->rest = weft_text_after (self->rest, word.length);
  return word;
}

static WeftExpression *
make_constant (guint64 value, WeftIntegerType type)
{
  WeftExpression *constant = make (WEFT_EXPRESSION_CONSTANT, type);

  constant->constant = value;
  return constant;
}

static WeftExpression *
parse_literal (Parser *self, WeftText word)
{
  g_autofree char *digits = g_ascii_strdown (word.data, (gssize) word.length);
  char *suffix;
  guint64 value = g_ascii_strtoull (digits, &suffix, 0);
  WeftIntegerType type = { strstr (suffix, "ll") != NULL  ? 64
                           : strchr (suffix, 'l') != NULL ? self->long_bits
                                                          : 32,
                           strchr (suffix, 'u') == NULL };

  if (suffix[strspn (suffix, "ul")] != '\0')
    return NULL;
  /* As in C, a large decimal literal becomes a wider signed type; a hexadecimal or octal one
   * becomes unsigned first. */
  if (type.bits == 32 && value > (digits[0] == '0' || !type.is_signed ? G_MAXUINT32 : G_MAXINT32))
    type.bits = 64;
  type.is_signed &= value >> (type.bits - 1) == 0;
  return make_constant (value, type);
}

/* One string, or several side by side. */
static WeftExpression *
parse_string (Parser *self)
{
  g_autoptr (WeftExpression) string = make (WEFT_EXPRESSION_STRING, NO_NUMBER);

  string->string = weft_dup_c_strings (&self->rest);
  return string->string != NULL ? g_steal_pointer (&string) : NULL;
}

static WeftExpression *
parse_field (Parser *self, WeftExpressionKind kind)
{
  WeftText name = take_word (self);
  const WeftKernelField *field =
      self->format != NULL ? weft_event_format_find (self->format, name) : NULL;
  WeftExpression *expression = field != NULL ? make (kind, NO_NUMBER) : NULL;

  if (expression == NULL)
    return NULL;
  expression->field = field;
  if (kind == WEFT_EXPRESSION_LENGTH)
    expression->type = (WeftIntegerType){ 32, FALSE };
  else if (kind == WEFT_EXPRESSION_FIELD && weft_kernel_field_is_number (field))
    expression->type = (WeftIntegerType){ (guint8) (field->size * 8), (guint8) field->is_signed };
  return expression;
}

static WeftExpression *
parse_member (Parser *self)
{
  g_autoptr (WeftExpression) member =
      take (self, "->") ? parse_field (self, WEFT_EXPRESSION_FIELD) : NULL;
  const WeftKernelField *field = member != NULL ? member->field : NULL;

  if (member == NULL || !take (self, "["))
    return g_steal_pointer (&member);
  if (field->type != WEFT_KERNEL_ARRAY && field->type != WEFT_KERNEL_STRING)
    return NULL;

  member->kind = WEFT_EXPRESSION_ELEMENT;
  member->type =
      (WeftIntegerType){ (guint8) (field->type == WEFT_KERNEL_ARRAY ? field->element_size * 8 : 8),
                         (guint8) field->is_signed };
  return add (member, parse_choice (self)) && take (self, "]") ? g_steal_pointer (&member) : NULL;
}

/* The arguments of a call, where `{ KEY, "NAME" }` counts as two. */
static WeftExpression *
parse_arguments (Parser *self, WeftExpressionKind kind, guint least)
{
  g_autoptr (WeftExpression) call = make (kind, NO_NUMBER);

  do
    if (!take (self, "{") ? !add (call, parse_choice (self))
                          : !take (self, "}")
                                && !(add (call, parse_choice (self)) && take (self, ",")
                                     && add (call, parse_choice (self)) && take (self, "}")))
      return NULL;
  while (take (self, ","));
  return call->operands != NULL && call->operands->len >= least ? g_steal_pointer (&call) : NULL;
}

static WeftExpression *
parse_call (Parser *self, WeftText function)
{
  static const struct
  {
    const char *name;
    WeftExpressionKind kind;
    guint n_arguments; /* at least; 0 if the argument is a field's name */
  } functions[] = {
    { "__print_symbolic", WEFT_EXPRESSION_SYMBOLIC, 1 },
    { "__print_symbolic_u64", WEFT_EXPRESSION_SYMBOLIC, 1 },
    { "__print_flags", WEFT_EXPRESSION_FLAGS, 2 },
    { "__print_flags_u64", WEFT_EXPRESSION_FLAGS, 2 },
    { "__print_hex", WEFT_EXPRESSION_HEX, 2 },
    { "__print_hex_str", WEFT_EXPRESSION_HEX_STRING, 2 },
    { "__print_array", WEFT_EXPRESSION_ARRAY, 3 },
    { "__get_str", WEFT_EXPRESSION_FIELD },
    { "__get_rel_str", WEFT_EXPRESSION_FIELD },
    { "__get_dynamic_array", WEFT_EXPRESSION_FIELD },
    { "__get_rel_dynamic_array", WEFT_EXPRESSION_FIELD },
    { "__get_dynamic_array_len", WEFT_EXPRESSION_LENGTH },
    { "__get_rel_dynamic_array_len", WEFT_EXPRESSION_LENGTH },
    { "__get_bitmask", WEFT_EXPRESSION_BITMASK },
    { "__get_rel_bitmask", WEFT_EXPRESSION_BITMASK },
    { "__get_cpumask", WEFT_EXPRESSION_BITMASK },
    { "__get_rel_cpumask", WEFT_EXPRESSION_BITMASK },
  };
  g_autoptr (WeftExpression) call = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++)
    if (weft_text_is (function, functions[i].name))
      call = functions[i].n_arguments > 0
                 ? parse_arguments (self, functions[i].kind, functions[i].n_arguments)
                 : parse_field (self, functions[i].kind);
  return take (self, ")") ? g_steal_pointer (&call) : NULL;
}

/* Applies one word of a type's name. A typedef that is not known leaves the type as it is. */
static void
apply_type_word (const Parser *self, WeftText word, WeftIntegerType *type, gboolean *is_long)
{
  WeftText width = word;

  weft_text_take (&width, "__");
  if (weft_text_is (word, "unsigned") || weft_text_is (word, "signed")
      || weft_text_is (word, "int"))
    *type = (WeftIntegerType){ type->bits > 0 ? type->bits : 32,
                               word.data[0] != 'u' && (type->bits == 0 || type->is_signed) };
  else if (weft_text_is (word, "long") || weft_text_is (word, "short")
           || weft_text_is (word, "char"))
    {
      *type = (WeftIntegerType){ word.data[0] == 'c'   ? 8
                                 : word.data[0] == 's' ? 16
                                 : *is_long            ? 64
                                                       : self->long_bits,
                                 type->bits == 0 || type->is_signed };
      *is_long = TRUE;
    }
  else if (weft_text_is (word, "bool"))
    *type = (WeftIntegerType){ 1, FALSE };
  else if (weft_text_is (word, "size_t") || weft_text_is (word, "loff_t"))
    *type = word.data[0] == 's' ? (WeftIntegerType){ self->long_bits, FALSE }
                                : (WeftIntegerType){ 64, TRUE };
  else if (weft_text_take (&width, "uint") || weft_text_take (&width, "int")
           || weft_text_take (&width, "u") || weft_text_take (&width, "s"))
    {
      gint64 bits = weft_text_to_number (weft_text_split (&width, '_'));

      if (bits == 8 || bits == 16 || bits == 32 || bits == 64)
        *type = (WeftIntegerType){ (guint8) bits, memchr (word.data, 'u', word.length) == NULL };
    }
}

/* "unsigned long)" or "struct page *)", if an operand follows. */
static gboolean
take_cast (Parser *self, WeftIntegerType *type)
{
  Parser ahead = *self;
  gboolean is_long = FALSE;
  WeftText word = take_word (&ahead);

  if (word.length == 0 || weft_is_digit (word.data[0]) || weft_text_is (word, "REC"))
    return FALSE;
  for (*type = NO_NUMBER; word.length > 0; word = take_word (&ahead))
    apply_type_word (self, word, type, &is_long);
  while (take (&ahead, "*"))
    *type = (WeftIntegerType){ self->long_bits, FALSE };

  if (!take (&ahead, ")") || !peek (&ahead, "") || ahead.rest.length == 0
      || !(g_ascii_isalnum (ahead.rest.data[0])
           || strchr (type->bits > 0 ? "(_~!-" : "(_~!", ahead.rest.data[0]) != NULL))
    return FALSE;
  *self = ahead;
  return TRUE;
}

static WeftExpression *
parse_brackets (Parser *self)
{
  WeftIntegerType type;
  gboolean is_cast = take_cast (self, &type);
  g_autoptr (WeftExpression) inner = is_cast ? parse_unary (self) : parse_choice (self);
  WeftExpression *cast;

  if (inner == NULL || (!is_cast && !take (self, ")")))
    return NULL;
  /* Casting an array to a pointer changes nothing. */
  if (!is_cast || type.bits == 0 || inner->type.bits == 0)
    return g_steal_pointer (&inner);

  cast = make (WEFT_EXPRESSION_CAST, type);
  add (cast, g_steal_pointer (&inner));
  return cast;
}

/* Old kernels leave these unresolved in the events of softirqs. */
static WeftExpression *
parse_name (WeftText word)
{
  static const char *const softirqs[] = {
    "HI_SOFTIRQ",           "TIMER_SOFTIRQ",   "NET_TX_SOFTIRQ", "NET_RX_SOFTIRQ",  "BLOCK_SOFTIRQ",
    "BLOCK_IOPOLL_SOFTIRQ", "TASKLET_SOFTIRQ", "SCHED_SOFTIRQ",  "HRTIMER_SOFTIRQ", "RCU_SOFTIRQ"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (softirqs); i++)
    if (weft_text_is (word, softirqs[i]))
      return make_constant (i, INT);
  return make (WEFT_EXPRESSION_NAME, INT);
}

static WeftExpression *
parse_operand (Parser *self)
{
  WeftText word;

  if (take (self, "("))
    return parse_brackets (self);
  if (peek (self, "\""))
    return parse_string (self);
  if (peek (self, "'") && self->rest.length >= strlen ("'c'") && self->rest.data[2] == '\'')
    {
      self->rest = weft_text_after (self->rest, strlen ("'c'"));
      return make_constant ((guchar) self->rest.data[-2], INT);
    }

  if ((word = take_word (self)).length == 0)
    return NULL;
  if (weft_is_digit (word.data[0]))
    return parse_literal (self, word);
  if (weft_text_is (word, "REC"))
    return parse_member (self);
  return take (self, "(") ? parse_call (self, word) : parse_name (word);
}

static WeftExpression *
parse_unary (Parser *self)
{
  char op = take (self, "-") ? '-' : take (self, "~") ? '~' : take (self, "!") ? '!' : '\0';
  WeftExpression *operand = NULL, *unary;

  if (++self->depth <= MAX_DEPTH)
    operand = op != '\0' ? parse_unary (self) : parse_operand (self);
  self->depth--;
  if (op == '\0' || operand == NULL)
    return operand;

  unary =
      make (WEFT_EXPRESSION_UNARY, op == '!' ? INT : weft_integer_type_join (operand->type, INT));
  unary->op[0] = op;
  add (unary, operand);
  return unary;
}

typedef enum
{
  GIVES_COMMON_TYPE,
  GIVES_LEFT_TYPE,
  GIVES_TRUTH,
} Result;

/* Longer tokens first. */
static const struct
{
  const char *token;
  guint precedence;
  Result result;
} operators[] = {
  { "||", 1, GIVES_TRUTH },
  { "&&", 2, GIVES_TRUTH },
  { "==", 6, GIVES_TRUTH },
  { "!=", 6, GIVES_TRUTH },
  { "<=", 7, GIVES_TRUTH },
  { ">=", 7, GIVES_TRUTH },
  { "<<", 8, GIVES_LEFT_TYPE },
  { ">>", 8, GIVES_LEFT_TYPE },
  { "|", 3 },
  { "^", 4 },
  { "&", 5 },
  { "<", 7, GIVES_TRUTH },
  { ">", 7, GIVES_TRUTH },
  { "+", 9 },
  { "-", 9 },
  { "*", 10 },
  { "/", 10 },
  { "%", 10 },
};

static WeftExpression *
parse_binary (Parser *self, guint least_precedence)
{
  g_autoptr (WeftExpression) left = parse_unary (self);

  while (left != NULL)
    {
      WeftExpression *right, *binary;
      gsize i = 0;

      while (i < G_N_ELEMENTS (operators) && !peek (self, operators[i].token))
        i++;
      if (i == G_N_ELEMENTS (operators) || operators[i].precedence < least_precedence)
        break;

      take (self, operators[i].token);
      if (++self->n_operators > MAX_OPERATORS
          || (right = parse_binary (self, operators[i].precedence + 1)) == NULL)
        return NULL;
      binary =
          make (WEFT_EXPRESSION_BINARY,
                operators[i].result == GIVES_TRUTH
                    ? INT
                    : weft_integer_type_join (
                        left->type, operators[i].result == GIVES_LEFT_TYPE ? INT : right->type));
      g_strlcpy (binary->op, operators[i].token, sizeof binary->op);
      add (binary, left);
      add (binary, right);
      left = binary;
    }
  return g_steal_pointer (&left);
}

static WeftExpression *
parse_choice (Parser *self)
{
  WeftExpression *condition = parse_binary (self, 0);
  g_autoptr (WeftExpression) choice = NULL;
  WeftIntegerType yes, no;
  gboolean is_whole;

  if (condition == NULL || !take (self, "?"))
    return condition;

  add (choice = make (WEFT_EXPRESSION_CHOICE, NO_NUMBER), condition);
  is_whole = ++self->depth <= MAX_DEPTH && add (choice, parse_choice (self)) && take (self, ":")
             && add (choice, parse_choice (self));
  self->depth--;
  if (!is_whole)
    return NULL;

  yes = weft_expression_get_operand (choice, 1)->type;
  no = weft_expression_get_operand (choice, 2)->type;
  if (yes.bits > 0 && no.bits > 0)
    choice->type = weft_integer_type_join (yes, no);
  return g_steal_pointer (&choice);
}

WeftExpression *
weft_expression_parse (WeftText text, const WeftEventFormat *format, guint long_size)
{
  Parser parser = { text, format, long_size == 4 ? 32 : 64 };
  g_autoptr (WeftExpression) expression = parse_choice (&parser);

  return weft_text_trim (parser.rest).length == 0 ? g_steal_pointer (&expression) : NULL;
}
