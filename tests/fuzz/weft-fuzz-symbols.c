/* SPDX-License-Identifier: MIT */

#include "weft-fuzz-symbols.h"

#include "base/weft-symbol.h"
#include "import/symbols/weft-symbol-table.h"
#include "import/symbols/weft-symbolizer.h"

/* Where the seeds have their symbols. */
static const guint64 addresses[] = { 0x1000, 0x1101, 0x5100, WEFT_CHAIN_KERNEL, 0x1000, 0x5101 };

static void
fuzz_stored (WeftStoredSymbols kind, WeftText input)
{
  g_autoptr (WeftSymbolizer) symbolizer = weft_symbolizer_new (&(WeftSymbolOptions){ 0 }, NULL);
  WeftCallChain chain = { 1, FALSE, addresses, G_N_ELEMENTS (addresses) };
  WeftText list;
  guint n_frames = 0;

  weft_symbolizer_add_stored (symbolizer, kind, input);
  weft_symbolizer_map (symbolizer, &(WeftMapping){ 1, 0, 1 << 20, .path = weft_text_of ("a") });
  list = weft_symbolizer_list_frames (symbolizer, &chain);
  g_assert_true (g_utf8_validate_len (list.data, list.length, NULL));
  for (; list.length > 0; n_frames++)
    weft_text_split (&list, '\n');
  g_assert_cmpuint (n_frames, ==, G_N_ELEMENTS (addresses) - 1);
  g_free (weft_symbolizer_dup_description (symbolizer));
}

void
weft_fuzz_symbols (WeftText input)
{
  g_autoptr (GBytes) bytes = g_bytes_new (input.data, input.length);
  g_autoptr (WeftSymbolTable) jit_map = weft_parse_jit_map (bytes, NULL);

  for (WeftStoredSymbols kind = WEFT_SYMBOLS_KALLSYMS; kind <= WEFT_SYMBOLS_HIPERF; kind++)
    fuzz_stored (kind, input);
  for (guint i = 0; i < G_N_ELEMENTS (addresses); i++)
    {
      const WeftSymbol *symbol = weft_symbol_table_find (jit_map, addresses[i]);

      g_assert_true (symbol == NULL || addresses[i] - symbol->address < symbol->size);
    }
  g_free (weft_dup_bare_symbol (input));
}
