/* SPDX-License-Identifier: MIT */

#include "import/symbols/weft-symbol-table.h"

#include "base/weft-number.h"
#include "import/input/weft-byte-source.h"

/* For a symbol with no size: what lies further on is some other code. */
#define LONGEST_FUNCTION (1 << 18)

struct _WeftSymbolTable
{
  GArray *symbols;
  GBytes *names;
  gboolean is_sorted;
};

WeftSymbolTable *
weft_symbol_table_new (GBytes *names)
{
  WeftSymbolTable *self = g_new0 (WeftSymbolTable, 1);

  self->symbols = g_array_new (FALSE, FALSE, sizeof (WeftSymbol));
  self->names = names != NULL ? g_bytes_ref (names) : NULL;
  return self;
}

void
weft_symbol_table_free (WeftSymbolTable *self)
{
  g_array_unref (self->symbols);
  g_clear_pointer (&self->names, g_bytes_unref);
  g_free (self);
}

gboolean
weft_symbol_table_add (WeftSymbolTable *self, WeftSymbol symbol)
{
  if (self->symbols->len >= WEFT_MAX_SYMBOLS)
    return FALSE;
  if (symbol.name.length == 0)
    symbol.rank = 0;
  symbol.name.length = MIN (symbol.name.length, WEFT_LONGEST_SYMBOL);
  g_array_append_val (self->symbols, symbol);
  self->is_sorted = FALSE;
  return TRUE;
}

gboolean
weft_symbol_table_is_empty (const WeftSymbolTable *self)
{
  return self->symbols->len == 0;
}

static int
compare_symbols (gconstpointer first, gconstpointer second)
{
  const WeftSymbol *a = first, *b = second;

  return a->address != b->address ? WEFT_COMPARE (a->address, b->address)
                                  : WEFT_COMPARE (b->rank, a->rank);
}

static gboolean
hides (const WeftSymbol *self, const WeftSymbol *next)
{
  return next->address == self->address
         || (next->address - self->address < self->size && next->rank < self->rank);
}

static void
sort (WeftSymbolTable *self)
{
  WeftSymbol *symbols = (WeftSymbol *) self->symbols->data;
  guint n = 0;

  g_array_sort (self->symbols, compare_symbols);
  for (guint i = 0; i < self->symbols->len; i++)
    if (n == 0 || !hides (&symbols[n - 1], &symbols[i]))
      symbols[n++] = symbols[i];
  g_array_set_size (self->symbols, n);
  self->is_sorted = TRUE;
}

const WeftSymbol *
weft_symbol_table_find (WeftSymbolTable *self, guint64 address)
{
  const WeftSymbol *symbol;
  guint low = 0;

  if (self == NULL)
    return NULL;
  if (!self->is_sorted)
    sort (self);

  for (guint high = self->symbols->len; low < high;)
    {
      guint middle = (low + high) / 2;

      if (g_array_index (self->symbols, WeftSymbol, middle).address <= address)
        low = middle + 1;
      else
        high = middle;
    }
  if (low == 0)
    return NULL;

  symbol = &g_array_index (self->symbols, WeftSymbol, low - 1);
  if (symbol->rank == 0
      || address - symbol->address >= (symbol->size != 0 ? symbol->size : LONGEST_FUNCTION))
    return NULL;
  return symbol;
}

guint64
weft_symbol_table_get_address (const WeftSymbolTable *self, const char *name)
{
  WeftText wanted = weft_text_of (name);

  for (guint i = 0; i < self->symbols->len; i++)
    if (weft_text_equal (g_array_index (self->symbols, WeftSymbol, i).name, wanted))
      return g_array_index (self->symbols, WeftSymbol, i).address;
  return 0;
}

/* Takes the number and the blanks after it. */
static gboolean
take_hex (WeftText *line, guint64 *number)
{
  const char *end = weft_text_end (*line), *after;

  weft_text_take (line, "0x");
  after = weft_scan_hex (line->data, end, (gint64 *) number);
  if (after == NULL || after == end || !g_ascii_isspace (*after))
    return FALSE;
  *line = weft_text_trim (weft_text_between (after, end));
  return TRUE;
}

/* "ffffffffc0a01000 t ext4_sync_file\t[ext4]" */
static gboolean
parse_kallsyms_line (WeftText line, WeftSymbol *symbol)
{
  if (!take_hex (&line, &symbol->address) || line.length < 3 || line.data[1] != ' ')
    return FALSE;
  symbol->name = weft_text_after (line, 2);
  if (!weft_letter_is_among (line.data[0], "tTwW") || weft_text_is (symbol->name, "_etext")
      || weft_text_is (symbol->name, "_einittext"))
    symbol->rank = 0;
  /* Arm's "$x" and "$d" mark the kind of the bytes, and are no functions. */
  if (symbol->name.data[0] == '$')
    symbol->address = 0;
  return TRUE;
}

/* "7f3a10 4c LazyCompile:*draw main.js:3" */
static gboolean
parse_jit_line (WeftText line, WeftSymbol *symbol)
{
  if (!take_hex (&line, &symbol->address) || !take_hex (&line, &symbol->size))
    return FALSE;
  symbol->name = line;
  symbol->size = MAX (symbol->size, 1);
  return TRUE;
}

static WeftSymbolTable *
parse_lines (GBytes *text, gboolean (*parse) (WeftText line, WeftSymbol *symbol),
             gboolean *is_whole)
{
  WeftSymbolTable *self = weft_symbol_table_new (text);
  WeftText rest = weft_text_of_bytes (text);
  gboolean has_skipped = FALSE;
  char line_end;

  rest = weft_text_split (&rest, '\0');
  weft_text_take (&rest, WEFT_UTF8_MARK);
  line_end = weft_text_find (rest, "\n") != NULL ? '\n' : '\r';
  while (rest.length > 0)
    {
      WeftText line = weft_text_trim (weft_text_split (&rest, line_end));
      /* A later line wins: a JIT has used the memory again, and perf picks the last alias. */
      WeftSymbol symbol = { .rank = self->symbols->len + 1 };

      /* A kernel that hides its addresses gives 0 for each. */
      if (line.length > 0
          && (!parse (line, &symbol)
              || (symbol.address != 0 && !weft_symbol_table_add (self, symbol))))
        has_skipped = TRUE;
    }
  if (is_whole != NULL)
    *is_whole = !has_skipped;
  return self;
}

WeftSymbolTable *
weft_parse_kallsyms (GBytes *text, gboolean *is_whole)
{
  return parse_lines (text, parse_kallsyms_line, is_whole);
}

WeftSymbolTable *
weft_parse_jit_map (GBytes *text, gboolean *is_whole)
{
  return parse_lines (text, parse_jit_line, is_whole);
}
