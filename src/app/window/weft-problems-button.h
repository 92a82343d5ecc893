/* SPDX-License-Identifier: MIT */

/* Counts a trace's problems and lists them. It is hidden while there are none.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "model/weft-trace.h"

#include <adwaita.h>

#define WEFT_TYPE_PROBLEMS_BUTTON (weft_problems_button_get_type ())

G_DECLARE_FINAL_TYPE (WeftProblemsButton, weft_problems_button, WEFT, PROBLEMS_BUTTON, AdwBin)

/* `trace` may be NULL. */
void weft_problems_button_show (WeftProblemsButton *self, const WeftTrace *trace,
                                gboolean is_brief);
