/* SPDX-License-Identifier: MIT */

/* What to record for each kind of problem, in each target's own terms. Any thread may read them. */

#pragma once

#include <glib.h>

typedef struct
{
  const char *name;
  const char *title; /* this and the summary are untranslated */
  const char *summary;
  /* Each is parted by spaces. An event with a "?" in front is one that many kernels lack, and is
   * not missed. */
  const char *events;  /* SYSTEM:NAME */
  const char *atrace;  /* Android's categories */
  const char *hitrace; /* OpenHarmony's */
} WeftPreset;

/* The first is the default, and the last has no name. */
extern const WeftPreset weft_presets[];

/* NULL if there is none. */
const WeftPreset *weft_preset_find (const char *name);
