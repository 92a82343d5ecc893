/* SPDX-License-Identifier: MIT */

/* Names of C++ functions, for people. */

#pragma once

#include "base/weft-text.h"

/* Fit for one line. In "module`symbol+0x10" only the symbol is changed. */
char *weft_dup_readable_symbol (const char *utf8);
