/* SPDX-License-Identifier: MIT */

/* A button that chooses any number of a trace's kinds of event.
 *
 * Signals: "changed", when the user has. Main thread only. Arguments are borrowed. */

#pragma once

#include "model/weft-trace.h"

#include <adwaita.h>

#define WEFT_TYPE_KIND_PICKER (weft_kind_picker_get_type ())

G_DECLARE_FINAL_TYPE (WeftKindPicker, weft_kind_picker, WEFT, KIND_PICKER, AdwBin)

/* What is chosen stays so, by name. */
void weft_kind_picker_set_trace (WeftKindPicker *self, WeftTrace *trace);
/* The chosen types, as guint, or NULL for all. The caller frees the array. */
GArray *weft_kind_picker_dup_types (WeftKindPicker *self);
