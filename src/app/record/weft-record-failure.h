/* SPDX-License-Identifier: MIT */

/* Main thread only. Arguments are borrowed. */

#pragma once

#include <gtk/gtk.h>

/* Says why a target failed. A command that would grant a permission can be copied. */
void weft_show_record_failure (GtkWidget *parent, const char *heading, const GError *error);
