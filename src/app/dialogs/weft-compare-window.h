/* SPDX-License-Identifier: MIT */

/* Two of a window's traces side by side. It follows the tabs, and a click on a row shows its worst
 * case in the tab that has it. Actions: compare.swap and compare.open.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include <adwaita.h>

#define WEFT_TYPE_COMPARE_WINDOW (weft_compare_window_get_type ())

G_DECLARE_FINAL_TYPE (WeftCompareWindow, weft_compare_window, WEFT, COMPARE_WINDOW, AdwWindow)

/* `tabs` are of WeftTab. It closes with their window. */
WeftCompareWindow *weft_compare_window_new (AdwTabView *tabs);
