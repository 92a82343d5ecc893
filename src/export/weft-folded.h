/* SPDX-License-Identifier: MIT */

/* Folded stacks, which other flame graph tools read: "thread;main;draw 250000" on each line. */

#pragma once

#include "analysis/flame/weft-flame.h"

#include <stdio.h>

/* With a baseline, each line has that weight and then its own. Any thread may call it. */
void weft_flame_write_folded (const WeftFlame *flame, FILE *out);
