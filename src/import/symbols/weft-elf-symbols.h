/* SPDX-License-Identifier: MIT */

/* The functions of an ELF file, by the addresses that it was linked for. Those of a kernel module
 * count from the start of its code. The names belong to the file. */

#pragma once

#include "import/symbols/weft-symbol-file.h"
#include "import/symbols/weft-symbol-table.h"

void weft_add_elf_symbols (WeftSymbolTable *table, const WeftElfFile *file);
/* Adds "memcpy@plt" and the like, with their names in `names`. */
void weft_add_plt_symbols (WeftSymbolTable *table, const WeftElfFile *file, GStringChunk *names);
