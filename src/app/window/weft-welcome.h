/* SPDX-License-Identifier: MIT */

/* What a window shows before it has a file.
 *
 * Main thread only. */

#pragma once

#include <adwaita.h>

#define WEFT_TYPE_WELCOME (weft_welcome_get_type ())

G_DECLARE_FINAL_TYPE (WeftWelcome, weft_welcome, WEFT, WELCOME, AdwBin)
