/* SPDX-License-Identifier: MIT */

/* What the user has chosen to record, as the settings named "record-…" hold it.
 *
 * Main thread only. Arguments are borrowed, and the caller owns what is returned. */

#pragma once

#include "record/weft-record-options.h"

typedef enum
{
  WEFT_RECORD_UNTIL_STOP,
  WEFT_RECORD_FOR_A_TIME,
  WEFT_RECORD_DURING_COMMAND,
} WeftRecordEnd;

typedef struct
{
  gboolean stacks, ring, watch;
} WeftTargetAbilities;

WeftTargetAbilities weft_target_kind_get_abilities (WeftTargetKind kind);

/* The last choices. Changes to them last only after g_settings_apply(). */
GSettings *weft_record_choices_new (void);

/* Each kind of target has its own address and events. These are of the chosen kind. */
char *weft_record_choices_dup_address (GSettings *choices);
void weft_record_choices_set_address (GSettings *choices, const char *address);
GStrv weft_record_choices_dup_events (GSettings *choices);
void weft_record_choices_set_events (GSettings *choices, const char *const *events);

/* NULL for only the events that were picked. */
const WeftPreset *weft_record_choices_get_preset (GSettings *choices);

/* Only the target and its address. */
WeftRecordOptions *weft_record_choices_dup_target (GSettings *choices, GError **error);
/* All but the output, and but what the target cannot do. */
WeftRecordOptions *weft_record_choices_dup_options (GSettings *choices, GError **error);
