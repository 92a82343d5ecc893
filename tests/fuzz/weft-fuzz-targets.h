/* SPDX-License-Identifier: MIT */

/* What each fuzzer does with an input. They write in the cache folder. */

#pragma once

#include "base/weft-text.h"

/* Aborts on a fault. `name` is one of those in tests/fuzz/meson.build. */
void weft_fuzz (const char *name, WeftText input);
