/* SPDX-License-Identifier: MIT */

/* Sets up the locale and the translations. Call it first in main(), before any thread starts. */

#pragma once

void weft_program_init (void);
