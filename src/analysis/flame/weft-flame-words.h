/* SPDX-License-Identifier: MIT */

/* A flame graph's figures, for people. Any thread may call these, and frees the strings. */

#pragma once

#include "analysis/flame/weft-flame.h"

/* "5,167 samples of cpu-clock · 1.29 s" */
char *weft_flame_dup_outline (const WeftFlame *self);
/* Names the heaviest thread and function. NULL if it is empty. */
char *weft_flame_dup_verdict (const WeftFlame *self);
/* The node's name, and lines on its module and its weights. */
char *weft_flame_dup_node_text (const WeftFlame *self, guint32 node);
