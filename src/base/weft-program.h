/* SPDX-License-Identifier: MIT */

/* What both programs do first: the locale and the translations. */

#pragma once

void weft_program_init (void);
