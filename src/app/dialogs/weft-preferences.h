/* SPDX-License-Identifier: MIT */

/* Main thread only. Arguments are borrowed. */

#pragma once

#include <adwaita.h>

void weft_show_preferences (GtkWidget *parent);
/* Makes the preferences that hold for the whole program take effect, now and as they change. */
void weft_follow_preferences (void);
