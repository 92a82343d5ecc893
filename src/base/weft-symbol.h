/* SPDX-License-Identifier: MIT */

/* Names of C++ functions, for people. The caller frees the result. Any thread may call it. */

#pragma once

#include "base/weft-text.h"

/* Demangles a symbol and escapes control characters. In "module`symbol+0x10" only the symbol is
 * demangled. */
char *weft_dup_readable_symbol (const char *utf8);
