/* SPDX-License-Identifier: MIT */

/* Main thread only. The caller owns what "new" returns. */

#pragma once

#include <adwaita.h>

#define WEFT_TYPE_APPLICATION (weft_application_get_type ())

G_DECLARE_FINAL_TYPE (WeftApplication, weft_application, WEFT, APPLICATION, AdwApplication)

WeftApplication *weft_application_new (void);
