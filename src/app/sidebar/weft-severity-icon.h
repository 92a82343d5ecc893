/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/markers/weft-marker.h"

#include <gtk/gtk.h>

/* Each severity has its own shape, colour and spoken name. Main thread only. */
void weft_image_show_severity (GtkImage *image, WeftSeverity severity);
