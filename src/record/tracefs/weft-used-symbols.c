/* SPDX-License-Identifier: MIT */

#include "record/tracefs/weft-used-symbols.h"

#include "import/binary/weft-bytes.h"

/* Of the last function, whose end is not listed. */
#define LARGEST_FUNCTION 65536
#define N_RECENT 256

typedef struct
{
  guint64 address;
  guint32 start; /* of its line */
  guint16 length;
  guint16 is_used;
} Symbol;

struct _WeftUsedSymbols
{
  char *text;
  GArray *symbols;
  guint64 recent[N_RECENT]; /* addresses that need no second search */
};

static int
compare_addresses (gconstpointer a, gconstpointer b)
{
  guint64 first = ((const Symbol *) a)->address, second = ((const Symbol *) b)->address;

  return (first > second) - (first < second);
}

/* The kernel's own come first and in order, and mostly the modules lie above them. */
static void
sort_symbols (Symbol *symbols, guint n)
{
  guint n_sorted = 1;

  while (n_sorted < n && symbols[n_sorted - 1].address <= symbols[n_sorted].address)
    n_sorted++;
  if (n_sorted >= n)
    return;

  for (guint i = n_sorted; i < n; i++)
    while (n_sorted > 0 && symbols[n_sorted - 1].address > symbols[i].address)
      n_sorted--;
  qsort (symbols + n_sorted, n - n_sorted, sizeof *symbols, compare_addresses);
}

WeftUsedSymbols *
weft_used_symbols_new (WeftText kallsyms)
{
  g_autoptr (WeftUsedSymbols) self = g_new0 (WeftUsedSymbols, 1);

  self->text = g_memdup2 (kallsyms.data, kallsyms.length);
  self->symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));
  for (WeftText rest = kallsyms; rest.length > 0;)
    {
      WeftText line = weft_text_split (&rest, '\n');
      gint64 address = 0;
      const char *type = weft_scan_hex (line.data, weft_text_end (line), &address);

      if (type != NULL && address != 0 && weft_text_end (line) - type > 2
          && weft_letter_is_among (type[1], "tTwW") && line.length <= G_MAXUINT16)
        g_array_append_vals (self->symbols,
                             &(Symbol){ (guint64) address, (guint32) (line.data - kallsyms.data),
                                        (guint16) line.length },
                             1);
    }
  sort_symbols ((Symbol *) self->symbols->data, self->symbols->len);
  return self->symbols->len > 0 ? g_steal_pointer (&self) : NULL;
}

void
weft_used_symbols_free (WeftUsedSymbols *self)
{
  g_array_unref (self->symbols);
  g_free (self->text);
  g_free (self);
}

/* The last that is not above the address, or else the first. */
static guint
search (const WeftUsedSymbols *self, guint64 address)
{
  const Symbol *symbols = (const Symbol *) self->symbols->data;
  guint low = 0, high = self->symbols->len;

  while (high - low > 1)
    {
      guint middle = low + (high - low) / 2;

      *(symbols[middle].address <= address ? &low : &high) = middle;
    }
  return low;
}

WeftText
weft_used_symbols_find (const WeftUsedSymbols *self, guint64 address)
{
  const Symbol *symbol = &g_array_index (self->symbols, Symbol, search (self, address));
  WeftText line = { self->text + symbol->start, symbol->length };

  weft_text_split (&line, ' ');
  weft_text_split (&line, ' ');
  return address - symbol->address < LARGEST_FUNCTION ? weft_text_split (&line, '\t')
                                                      : weft_text_of ("");
}

static void
use (WeftUsedSymbols *self, guint64 address)
{
  Symbol *symbols = (Symbol *) self->symbols->data;
  guint low = search (self, address);

  self->recent[address / 16 % N_RECENT] = address;
  /* trace-cmd takes a function's end from the next one. */
  symbols[low].is_used = symbols[MIN (low + 1, self->symbols->len - 1)].is_used = TRUE;
}

static inline void
scan_as (WeftUsedSymbols *self, WeftText pages, guint long_size, gboolean big_endian)
{
  guint64 first = g_array_index (self->symbols, Symbol, 0).address;
  guint64 span = g_array_index (self->symbols, Symbol, self->symbols->len - 1).address - first
                 + LARGEST_FUNCTION;

  /* Events are aligned only to 4 bytes. */
  for (gsize i = 0; i + long_size <= pages.length; i += 4)
    {
      guint64 word = weft_get_unsigned (pages.data + i, long_size, big_endian);

      if (G_UNLIKELY (word - first < span) && self->recent[word / 16 % N_RECENT] != word)
        use (self, word);
    }
}

void
weft_used_symbols_scan (WeftUsedSymbols *self, WeftText pages, guint long_size, gboolean big_endian)
{
  if (long_size == 8 && !big_endian)
    scan_as (self, pages, 8, FALSE);
  else
    scan_as (self, pages, long_size, big_endian);
}

void
weft_used_symbols_append (const WeftUsedSymbols *self, GString *out)
{
  for (guint i = 0; i < self->symbols->len; i++)
    {
      const Symbol *symbol = &g_array_index (self->symbols, Symbol, i);

      if (symbol->is_used)
        g_string_append_c (g_string_append_len (out, self->text + symbol->start, symbol->length),
                           '\n');
    }
}
