/* SPDX-License-Identifier: MIT */

/* Names of C++ and Rust functions, for people. The caller frees the result. Any thread may call it.
 */

#pragma once

#include "base/weft-text.h"

/* Demangles a symbol and escapes control characters. In "module`symbol+0x10" only the symbol is
 * demangled. */
char *weft_dup_readable_symbol (const char *utf8);

/* The name that a frame is stored under: demangled, with no parameters, Rust hash or symbol
 * version. `symbol` may be demangled already. The result is valid UTF-8. */
char *weft_dup_bare_symbol (WeftText symbol);
