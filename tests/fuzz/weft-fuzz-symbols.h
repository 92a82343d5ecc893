/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/weft-text.h"

/* Reads the input as each kind of stored symbols, as a JIT's map, and as a mangled name. */
void weft_fuzz_symbols (WeftText input);
