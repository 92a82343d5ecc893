/* SPDX-License-Identifier: MIT */

/* The Flame pane's two lists: which event's samples to sum, and what to set them against. Each is
 * shown only when it has something to say. Main thread only. */

#pragma once

#include "document/weft-flame-job.h"

#include <adwaita.h>

typedef struct
{
  GtkDropDown *events, *baselines;
  GPtrArray *event_names;
  GPtrArray *traces; /* of the other tabs that have stacks */
} WeftFlameChoices;

void weft_flame_choices_init (WeftFlameChoices *self, GtkDropDown *events, GtkDropDown *baselines);
void weft_flame_choices_clear (WeftFlameChoices *self);
/* Keeps what is chosen, if it is still there. */
void weft_flame_choices_update (WeftFlameChoices *self, WeftDocument *document, WeftFlameMode mode);

/* NULL for the main one. */
const char *weft_flame_choices_get_event (const WeftFlameChoices *self);
/* NULL for normal frames and cycles. */
WeftTrace *weft_flame_choices_get_baseline (const WeftFlameChoices *self);
