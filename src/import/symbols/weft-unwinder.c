/* SPDX-License-Identifier: MIT */

#include "import/symbols/weft-unwinder.h"

#include "base/weft-id-map.h"
#include "import/binary/weft-bytes.h"

#include <dwarf.h>

#define MAX_FRAMES 1024
#define MAX_REGISTERS 33
#define MAX_OPERANDS 16
#define NONE G_MAXUINT8

/* Registers have DWARF's numbers. */
typedef struct
{
  guint8 word_size, n_registers;
  guint8 pc, sp;
  guint8 fp;                  /* it points to the caller's, which the return address follows */
  guint64 code_mask;          /* without Thumb's bit, or the signature of a pointer */
  const guint8 *perf_numbers; /* NULL if they are the same */
} Machine;

static const Machine x86_64 = {
  8,
  17,
  16,
  7,
  6,
  G_MAXUINT64,
  (const guint8[]){ 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8 },
};
static const Machine x86 = {
  4, 9, 8, 4, 5, G_MAXUINT32, (const guint8[]){ 0, 2, 3, 1, 7, 6, 4, 5, 8 }
};
static const Machine arm64 = { 8, 33, 32, 31, 29, G_MAXUINT64 >> 16 };
static const Machine arm = { 4, 16, 15, 13, NONE, G_MAXUINT32 - 1 };

typedef struct
{
  guint64 values[MAX_REGISTERS];
  guint64 known; /* a bit for each */
} Registers;

typedef struct
{
  guint8 target; /* a register, or NONE for the canonical frame address */
  gsize n_ops;
  Dwarf_Op *ops;
} Expression;

/* How to get from one address to its caller. */
typedef struct
{
  guint8 return_address;    /* the register; NONE in the outermost frame */
  gboolean is_signal;       /* the caller was interrupted, and made no call */
  guint n_expressions;      /* 0 if the rule is not known */
  Expression expressions[]; /* the first is for the canonical frame address */
} Rule;

struct _WeftUnwinder
{
  WeftModules *modules;
  const Machine *wide, *narrow;
  WeftIdMap rules;
};

typedef struct
{
  const Machine *machine;
  WeftText stack;
  guint64 stack_address;
  Registers registers;
  guint64 cfa;
} Walk;

static void
rule_free (gpointer data)
{
  Rule *rule = data;

  for (guint i = 0; i < rule->n_expressions; i++)
    g_free (rule->expressions[i].ops);
  g_free (rule);
}

WeftUnwinder *
weft_unwinder_new (WeftModules *modules, WeftText architecture)
{
  WeftUnwinder self = { modules, &arm64, &arm };

  if (weft_text_has_prefix (architecture, "x86")
      || (weft_text_has_prefix (architecture, "i") && weft_text_has_suffix (architecture, "86")))
    self = (WeftUnwinder){ modules, &x86_64, &x86 };
  else if (!weft_text_is (architecture, "aarch64")
           && (!weft_text_has_prefix (architecture, "arm")
               || weft_text_has_suffix (architecture, "b")))
    return NULL;
  self.rules = weft_id_map_new (sizeof (gpointer));
  return g_memdup2 (&self, sizeof self);
}

void
weft_unwinder_free (WeftUnwinder *self)
{
  weft_id_map_clear (&self->rules, rule_free);
  g_free (self);
}

static Expression
make_expression (guint8 target, const Dwarf_Op *ops, gsize n_ops)
{
  return (Expression){ target, n_ops, g_memdup2 (ops, n_ops * sizeof *ops) };
}

/* `frame` may be NULL. A register with no rule keeps its value: compilers rely on that. */
static Rule *
rule_new (const Machine *machine, Dwarf_Frame *frame)
{
  Rule *rule = g_malloc0 (sizeof (Rule) + (MAX_REGISTERS + 1) * sizeof (Expression));
  Dwarf_Op memory[3], *ops;
  bool is_signal = false;
  int link = dwarf_frame_info (frame, NULL, NULL, &is_signal);
  gsize n_ops;

  if (link >= 0 && link < machine->n_registers && dwarf_frame_cfa (frame, &ops, &n_ops) == 0)
    {
      rule->return_address = (guint8) link;
      rule->is_signal = is_signal;
      rule->expressions[rule->n_expressions++] = make_expression (NONE, ops, n_ops);
    }
  for (guint8 i = 0; rule->n_expressions > 0 && i < machine->n_registers; i++)
    {
      gboolean is_read = dwarf_frame_register (frame, i, memory, &ops, &n_ops) == 0;

      if (is_read && n_ops > 0)
        rule->expressions[rule->n_expressions++] = make_expression (i, ops, n_ops);
      else if (i == link && (!is_read || ops != NULL))
        rule->return_address = NONE;
    }
  return g_realloc (rule, sizeof (Rule) + rule->n_expressions * sizeof (Expression));
}

static const Rule *
get_rule (WeftUnwinder *self, const Machine *machine, const WeftMap *map, guint64 address)
{
  guint64 id = weft_id_finish (weft_id_mix (weft_id_mix (map->module->id, machine->word_size),
                                            weft_map_get_place (map, address)));
  Rule *rule = weft_id_map_get (&self->rules, id);

  if (rule == NULL)
    {
      Dwarf_Frame *frame = weft_modules_dup_frame (self->modules, map, address);

      rule = rule_new (machine, frame);
      weft_id_map_add (&self->rules, id, &rule);
      free (frame);
    }
  return rule;
}

static gboolean
get_register (const Registers *self, guint64 number, guint64 *value)
{
  if (number >= MAX_REGISTERS || (self->known >> number & 1) == 0)
    return FALSE;
  *value = self->values[number];
  return TRUE;
}

static void
set_register (Registers *self, guint number, guint64 value, gboolean is_known)
{
  self->values[number] = value;
  self->known = (self->known & ~((guint64) 1 << number)) | (guint64) is_known << number;
}

static gboolean
read_word (const Walk *self, guint64 address, guint64 *value)
{
  guint size = self->machine->word_size;
  guint64 offset = (address - self->stack_address) & (G_MAXUINT64 >> (64 - 8 * size));

  if (self->stack.length < size || offset > self->stack.length - size)
    return FALSE;
  *value = weft_get_unsigned (self->stack.data + offset, size, FALSE);
  return TRUE;
}

/* For an operation that takes nothing from the stack of operands. */
static gboolean
get_operand (const Walk *self, const Dwarf_Op *op, guint64 *value)
{
  guint64 addend = 0;
  gboolean is_known = TRUE;

  if (op->atom == DW_OP_call_frame_cfa)
    *value = self->cfa;
  else if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx)
    {
      is_known = get_register (&self->registers, op->number, value);
      addend = op->atom == DW_OP_bregx ? op->number2 : 0;
    }
  else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
    {
      is_known = get_register (&self->registers, op->atom - DW_OP_breg0, value);
      addend = op->number;
    }
  else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
    *value = op->atom - DW_OP_lit0;
  else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
    *value = op->number;
  else
    return FALSE;
  if (is_known)
    *value += addend;
  return is_known;
}

/* The operations that signal frames, PLTs and functions that align their stack use. */
static gboolean
combine (guint8 atom, guint64 *a, guint64 b)
{
  if (atom == DW_OP_plus)
    *a += b;
  else if (atom == DW_OP_minus)
    *a -= b;
  else if (atom == DW_OP_mul)
    *a *= b;
  else if (atom == DW_OP_and)
    *a &= b;
  else if (atom == DW_OP_shl && b < 64)
    *a <<= b;
  else if (atom == DW_OP_ge)
    *a = (gint64) *a >= (gint64) b;
  else
    return FALSE;
  return TRUE;
}

static gboolean
evaluate (const Walk *self, const Expression *expression, guint64 *result)
{
  guint64 operands[MAX_OPERANDS];
  gboolean is_value = expression->target == NONE;
  guint n = 0;

  for (const Dwarf_Op *op = expression->ops; op < expression->ops + expression->n_ops; op++)
    {
      is_value |= op->atom == DW_OP_stack_value || op->atom == DW_OP_regx;
      if (n > 0 && op->atom == DW_OP_plus_uconst)
        operands[n - 1] += op->number;
      else if (n < MAX_OPERANDS && get_operand (self, op, &operands[n]))
        n++;
      else if ((n > 0 && op->atom == DW_OP_drop)
               || (n > 1 && combine (op->atom, &operands[n - 2], operands[n - 1])))
        n--;
      else if (op->atom != DW_OP_stack_value
               && (op->atom != DW_OP_deref || n == 0
                   || !read_word (self, operands[n - 1], &operands[n - 1])))
        return FALSE;
    }
  if (n == 0)
    return FALSE;
  *result = operands[n - 1];
  return is_value || read_word (self, *result, result);
}

static gboolean
follow_rule (Walk *self, const Rule *rule)
{
  const Machine *machine = self->machine;
  guint64 values[MAX_REGISTERS + 1], known = 0, cfa, pc;

  if (rule->n_expressions == 0 || !evaluate (self, &rule->expressions[0], &cfa))
    return FALSE;
  self->cfa = cfa;

  /* Each is in terms of the old registers. */
  for (guint i = 1; i < rule->n_expressions; i++)
    {
      values[i] = 0;
      known |= (guint64) evaluate (self, &rule->expressions[i], &values[i]) << i;
    }
  set_register (&self->registers, machine->sp, cfa, TRUE);
  for (guint i = 1; i < rule->n_expressions; i++)
    {
      guint8 target = rule->expressions[i].target;
      gboolean is_known = (known >> i & 1) != 0;

      /* An epilogue has popped what its rule still places below the stack pointer. */
      if (is_known || target == rule->return_address || target == machine->sp)
        set_register (&self->registers, target, values[i], is_known);
    }

  if (!get_register (&self->registers, rule->return_address, &pc))
    return FALSE;
  set_register (&self->registers, machine->pc, pc & machine->code_mask, TRUE);
  return TRUE;
}

/* JITs have no rules, but keep a frame pointer. */
static gboolean
follow_frame_pointer (Walk *self)
{
  const Machine *machine = self->machine;
  guint64 frame, outer, pc;

  if (!get_register (&self->registers, machine->fp, &frame) || !read_word (self, frame, &outer)
      || !read_word (self, frame + machine->word_size, &pc))
    return FALSE;
  set_register (&self->registers, machine->fp, outer, TRUE);
  set_register (&self->registers, machine->sp, frame + 2 * machine->word_size, TRUE);
  set_register (&self->registers, machine->pc, pc & machine->code_mask, TRUE);
  return TRUE;
}

static void
load_registers (Walk *self, const WeftUserState *state)
{
  const Machine *machine = self->machine;

  for (guint i = 0; i < machine->n_registers; i++)
    {
      guint number = machine->perf_numbers != NULL ? machine->perf_numbers[i] : i;
      guint64 bit = (guint64) 1 << number;

      /* A 64-bit kernel has the program counter of a 32-bit program in its own place. */
      if (machine == &arm && i == arm.pc && (state->mask >> arm64.pc & 1) != 0)
        bit = (guint64) 1 << arm64.pc;
      if ((state->mask & bit) != 0)
        set_register (&self->registers, i,
                      state->registers[__builtin_popcountll (state->mask & (bit - 1))]
                          & (G_MAXUINT64 >> (64 - 8 * machine->word_size)),
                      TRUE);
    }
}

void
weft_unwinder_unwind (WeftUnwinder *self, const WeftAddressSpace *space, const WeftUserState *state,
                      GArray *addresses)
{
  const Machine *machine = state->is_32_bit ? self->narrow : self->wide;
  Walk walk = { machine, state->stack };
  guint64 pc, sp, last_sp = 0;
  gboolean is_exact = TRUE, was_exact = TRUE;

  load_registers (&walk, state);
  walk.stack_address = walk.registers.values[machine->sp];
  for (guint n = 0; n < MAX_FRAMES && get_register (&walk.registers, machine->pc, &pc)
                    && get_register (&walk.registers, machine->sp, &sp);
       n++)
    {
      const WeftMap *map = weft_address_space_find (space, pc - !is_exact);
      const Rule *rule = NULL;

      /* Only a function that was interrupted can have no frame of its own. */
      if (n > 0 && (map == NULL || sp < last_sp || (sp == last_sp && !was_exact)))
        return;
      if (is_exact)
        g_array_append_vals (addresses, &(guint64){ WEFT_CHAIN_USER }, 1);
      g_array_append_val (addresses, pc);
      if (map == NULL)
        return;

      if (map->module->kind != WEFT_MODULE_JIT)
        rule = get_rule (self, machine, map, pc - !is_exact);
      if (rule != NULL ? !follow_rule (&walk, rule) : !follow_frame_pointer (&walk))
        return;
      last_sp = sp;
      was_exact = is_exact;
      is_exact = rule != NULL && rule->is_signal;
    }
}
