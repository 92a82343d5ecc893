/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/weft-text.h"

/* Builds a packed column from any bytes, and asserts that it reads back what a plain array has.
 * The bytes choose the rows, when the column is closed, and which of the processor's instructions
 * pack and read it. */
void weft_check_blocks (WeftText script);
