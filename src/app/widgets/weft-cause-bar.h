/* SPDX-License-Identifier: MIT */

/* A bar that splits lost time by cause. Main thread only. Arguments are borrowed. */

#pragma once

#include "analysis/incidents/weft-incident-links.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_CAUSE_BAR (weft_cause_bar_get_type ())
G_DECLARE_FINAL_TYPE (WeftCauseBar, weft_cause_bar, WEFT, CAUSE_BAR, GtkWidget)

void weft_cause_bar_show (WeftCauseBar *self, const WeftLostPart *parts, guint n_parts);
