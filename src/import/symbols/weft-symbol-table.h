/* SPDX-License-Identifier: MIT */

/* Names by address, and the two lists of them that are text. A table borrows its names. */

#pragma once

#include "base/weft-text.h"

#define WEFT_MAX_SYMBOLS (1 << 23)
#define WEFT_LONGEST_SYMBOL 4096

typedef struct
{
  guint64 address;
  guint64 size;  /* 0 if it lasts until the next */
  WeftText name; /* in kallsyms, with the tab and the "[module]" that may follow */
  /* A symbol hides those of a lower rank that start in it. One of rank 0 only ends the last. */
  guint32 rank;
} WeftSymbol;

typedef struct _WeftSymbolTable WeftSymbolTable;

/* Keeps `names` alive, which may be NULL. */
WeftSymbolTable *weft_symbol_table_new (GBytes *names);
void weft_symbol_table_free (WeftSymbolTable *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftSymbolTable, weft_symbol_table_free)

/* FALSE if the table is full. A longer name than WEFT_LONGEST_SYMBOL is cut. */
gboolean weft_symbol_table_add (WeftSymbolTable *self, WeftSymbol symbol);
gboolean weft_symbol_table_is_empty (const WeftSymbolTable *self);
/* `self` may be NULL. */
const WeftSymbol *weft_symbol_table_find (WeftSymbolTable *self, guint64 address);
/* 0 if there is none. Ask before the first find, which drops aliases. */
guint64 weft_symbol_table_get_address (const WeftSymbolTable *self, const char *name);

/* These skip the lines that they cannot read, and then clear `is_whole`, which may be NULL. */
WeftSymbolTable *weft_parse_kallsyms (GBytes *text, gboolean *is_whole);
WeftSymbolTable *weft_parse_jit_map (GBytes *text, gboolean *is_whole);
